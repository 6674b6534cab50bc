"""Checks, their verdicts, and the one result that every report renders."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal, NamedTuple

from specdrift.model.evidence import FactsReport, Location, Omission, SurfaceKind
from specdrift.model.problems import Problem
from specdrift.model.questions import Answer, Question, Thresholds, Usage
from specdrift.model.specs import Level, Requirement
from specdrift.model.text import Span

if TYPE_CHECKING:  # most commits edit no spec
    from specdrift.model.spec_changes import SpecChange, SpecEdit

Kind = Literal["written", "generated", "rule", "assertion"]
Status = Literal["pass", "fail", "inconclusive", "unjudged", "waived", "error"]
Scope = Literal["full", "staged", "diff", "range"]
# The way in which a requirement is checked, if it is.
How = Literal[
    "written", "generated", "assertion", "waived", "planned", "optional", "unchecked", "retired"
]
Reason = Literal[
    "holds",  # the answer is within its threshold
    "unaffected",  # a reasoner finds that this change does not break it
    "threshold",  # the answer breaches its threshold
    "fall",  # the answer fell from its reference
    "fact",  # the code contradicts a stated fact
    "reasoner",  # a reasoning judge said so
    "known",  # it fails, as it did in the baseline or before this change
    "unbuilt",  # a new requirement that the code does not meet yet
    "uncertain",  # too close to call
    "suspect",  # a stated fact may have been lost
    "unlisted",  # the change adds a member to a set that the requirement lists
    "refused",  # too vague to judge
    "unverified",  # a reasoner's failure that its quotes do not bear out
    "proposal",  # the code follows an open proposal, and not the spec
    "no_model",
    "no_evidence",  # no code was found for it
    "unasked",  # it is off the change's shortlist, or not about the repository
    "dry_run",
    "waived",
    "error",
]
# A reasoner answered, but only its reasoning is of use.
UNSETTLED: tuple[Reason, ...] = ("refused", "unverified")


class Check(NamedTuple):
    key: str
    target: str
    id: str
    kind: Kind
    level: Level = "MUST"
    requirement: Requirement | None = None  # none for a rule, or a rubric with a free name
    spec: Span | None = None
    title: str = ""  # the requirement's statement, the rubric's question or the rule's message
    thresholds: Thresholds | None = None  # none where the question is generated


class Trial(NamedTuple):
    """One question of a check, with every sample that was taken of it."""

    question: Question
    evidence: tuple[Span, ...]
    state_tokens: int
    samples: tuple[Answer, ...] = ()
    before: tuple[Answer, ...] = ()


class Successor(NamedTuple):
    """A newer requirement that the code follows, where it contradicts an older one."""

    requirement: Requirement
    marker: str  # what to add to it to retire the older one


class Verdict(NamedTuple):
    check: Check
    status: Status
    reason: Reason
    message: str
    blocking: bool = False
    judge: str | None = None  # the resolved model, "facts", or None where nothing judged it
    cached: bool = False
    question: Question | None = None  # the one that decided
    answer: Answer | None = None  # the mean of its samples
    reference: float | None = None
    threshold: float | None = None  # the probability or score that the answer was held against
    locations: tuple[Location, ...] = ()
    spec_line: int | None = None  # the very line that states the fact, or that a reasoner cited
    sliced: bool = False
    trials: tuple[Trial, ...] = ()
    facts: FactsReport = FactsReport()
    reasoning: str = ""
    is_chosen_to_block: bool = False  # the config's `block_on` names its reason
    successor: Successor | None = None
    edits: tuple["SpecEdit", ...] = ()  # what `accept` would write, where a report asked for it

    @property
    def evidence(self) -> tuple[Span, ...]:
        return tuple(dict.fromkeys(span for trial in self.trials for span in trial.evidence))

    @property
    def state_tokens(self) -> int:
        return max((trial.state_tokens for trial in self.trials), default=0)


class Shortlisted(NamedTuple):
    """A requirement that a change bears on."""

    key: str
    requirement: Requirement
    locations: tuple[Location, ...] = ()  # the changed lines that put it there


class Unspecified(NamedTuple):
    """New public surface that no spec mentions, though the specs describe its siblings."""

    kind: SurfaceKind
    name: str
    location: Location
    blocking: bool = False


class Review(NamedTuple):
    scope: Scope
    requirements: tuple[Shortlisted, ...]  # best first
    changed_files: int
    errors: tuple[Problem, ...] = ()
    warnings: tuple[str, ...] = ()


class Result(NamedTuple):
    scope: Scope
    verdicts: tuple[Verdict, ...] = ()
    errors: tuple[Problem, ...] = ()
    warnings: tuple[str, ...] = ()
    omitted: tuple[Omission, ...] = ()
    usage: Usage = Usage()  # under a dry run, the estimate
    seconds: float = 0.0
    dry_run: bool = False
    request_bodies: tuple[str, ...] = ()  # under a verbose dry run
    sources: Mapping[str, str] | None = None  # masked code by path, where a report asked for it
    revisions: str | None = None  # what `--diff` compared, for commands that a report suggests
    spec_changes: tuple["SpecChange", ...] = ()
    shortlist: tuple[Shortlisted, ...] = ()  # of a change, best first
    unspecified: tuple[Unspecified, ...] = ()

    @property
    def status(self) -> Literal["pass", "partial", "fail", "error"]:
        if any(v.blocking for v in self.verdicts) or any(u.blocking for u in self.unspecified):
            return "fail"
        if self.errors or any(verdict.status == "error" for verdict in self.verdicts):
            return "error"
        return "pass" if all(v.status == "pass" for v in self.verdicts) else "partial"

    @property
    def exit_code(self) -> int:
        return exit_code(self.status)


def exit_code(status: str) -> int:
    """1 for a finding, 2 where the check could not be made, and otherwise 0."""
    return {"fail": 1, "drift": 1, "error": 2}.get(status, 0)
