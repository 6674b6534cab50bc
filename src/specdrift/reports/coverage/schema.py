"""The shape of `coverage --json`. Only `specdrift schema` imports this."""

from typing import Any, Literal

from pydantic import ConfigDict, with_config
from typing_extensions import TypedDict

from specdrift.model.coverage import FactStatus, Guard, Sign, TagFault
from specdrift.model.evidence import SurfaceKind
from specdrift.reports.schema import Count, Line, LocationJson, ProblemJson, SpanJson, published


class AuditedFactJson(TypedDict):
    text: str
    """As the spec has it."""
    status: FactStatus
    location: LocationJson | None
    """Its place in the code. Null where it was not found."""
    spec_line: Line
    sign: Sign | None
    """For one that is not found, what shows that the code should have it."""


class UnconfirmedJson(TypedDict):
    text: str
    spec_line: Line


class AuditedRequirementJson(TypedDict):
    key: str
    id: str
    text: str
    spec: SpanJson
    guard: Guard
    """What would notice if it broke: the first of these that applies."""
    facts: list[AuditedFactJson]
    unconfirmed: list[UnconfirmedJson]
    """Other facts that the code lacks. They may be unbuilt, or samples, or a library's."""
    tests: list[LocationJson]
    """The lines of tests that cite it."""
    code: list[LocationJson]
    """The lines of code that cite it, and then the files that are mapped to it or rank highest."""


class UnmentionedJson(TypedDict):
    kind: SurfaceKind
    name: str
    location: LocationJson


class StrayTagJson(TypedDict):
    text: str
    reason: TagFault
    """`unknown` where no requirement has the ID, and `ambiguous` where several do."""
    location: LocationJson


@with_config(ConfigDict(title="specdrift coverage", use_attribute_docstrings=True, extra="forbid"))
class CoverageJson(TypedDict):
    """What `specdrift coverage --json` prints."""

    schema_version: Literal[1]
    guarded: Count
    """The requirements whose `guard` is not `nothing`."""
    percent: float
    """`guarded` as a percentage of all `requirements`, which `--fail-under` is compared with."""
    requirements: list[AuditedRequirementJson]
    unspecified: list[UnmentionedJson]
    """What the code offers and no spec mentions."""
    stray_tags: list[StrayTagJson]
    errors: list[ProblemJson]
    """With any, the exit code is 2 and the audit may be incomplete."""
    warnings: list[str]


def coverage_schema() -> dict[str, Any]:
    return published(CoverageJson)
