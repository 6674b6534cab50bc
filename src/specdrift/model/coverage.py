"""What guards each requirement, and what the code offers that no spec mentions."""

from typing import Literal, NamedTuple

from specdrift.model.evidence import Location, SurfaceKind
from specdrift.model.problems import Problem
from specdrift.model.specs import Requirement
from specdrift.model.text import Span

FactStatus = Literal["matched", "contradicted", "not_found"]
# What would notice if a requirement broke. The first that applies is named.
Guard = Literal["fact", "test", "model", "nothing"]
# What shows that a fact which is not found is this code's to have.
Sign = Literal["removed", "neighbours", "family"]
TagFault = Literal["unknown", "ambiguous"]


class AuditedFact(NamedTuple):
    text: str  # as the spec has it
    status: FactStatus
    spec_line: int
    place: Span | None = None
    guards: bool = False  # its place is so clearly the requirement's that an edit there would block
    message: str = ""  # how the code contradicts it, or when it lost it
    sign: Sign | None = None


class AuditedRequirement(NamedTuple):
    key: str
    target: str
    requirement: Requirement
    facts: list[AuditedFact]
    tests: list[Span]
    code: list[Span]
    guard: Guard
    unconfirmed: list[AuditedFact]  # not in the code either, but with no sign


class StrayTag(NamedTuple):
    text: str
    fault: TagFault
    place: Span


class Unmentioned(NamedTuple):
    kind: SurfaceKind
    name: str
    location: Location


class Coverage(NamedTuple):
    requirements: tuple[AuditedRequirement, ...] = ()
    unspecified: tuple[Unmentioned, ...] = ()
    stray_tags: tuple[StrayTag, ...] = ()
    errors: tuple[Problem, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def guarded(self) -> int:
        return sum(item.guard != "nothing" for item in self.requirements)

    @property
    def percent(self) -> float:
        """Rounded down, so that 100 means all. It is 0 where there is no requirement."""
        return 1000 * self.guarded // max(1, len(self.requirements)) / 10

    def count_facts(self, status: FactStatus) -> int:
        return sum(fact.status == status for item in self.requirements for fact in item.facts)
