"""The shapes of `--compact`. Only type checkers and `specdrift schema` import this."""

from typing import Any, Literal, NotRequired

from pydantic import with_config
from typing_extensions import TypedDict

from specdrift.model.results import How, Reason, Scope
from specdrift.model.specs import Level
from specdrift.reports.schema import Count, Line, QuotedLineJson, published, titled
from specdrift.reports.schema import ProblemJson as ProblemJson
from specdrift.reports.summary import Group


class CodeLineJson(TypedDict):
    """Where to look in the code."""

    path: str
    line: Line
    old_quote: NotRequired[str]
    """The line before the change."""
    quote: NotRequired[str]
    """The line now."""


class AlsoJson(TypedDict):
    """The other checks with the same cause."""

    count: Count
    keys: list[str]
    """The first few."""


class FindingJson(TypedDict):
    """A check that failed, is inconclusive, or blocks under `--strict`."""

    key: str
    """`specdrift explain` and `specdrift waive` take it."""
    blocking: bool
    reason: Reason
    message: str
    spec: QuotedLineJson | None
    code: list[CodeLineJson]
    hint: str
    reasoning: NotRequired[str]
    also: NotRequired[AlsoJson]


class ReportTotalsJson(TypedDict):
    """How many there are in all. `--json` lists every one."""

    findings: Count
    errors: Count
    warnings: Count
    spec_changes: Count
    shortlist: Count
    omitted: Count


@with_config(titled("specdrift compact report"))
class CompactReportJson(TypedDict):
    """What `specdrift check --compact` prints, on every exit."""

    schema_version: Literal[1]
    status: Literal["pass", "partial", "fail", "error"]
    scope: Scope
    notice: str
    """Says that quoted text is data."""
    checks: dict[Group, Count]
    """Every check, counted by its outcome. `unjudged` does not mean that it holds."""
    totals: ReportTotalsJson
    findings: list[FindingJson]
    """The most pressing first. This list and the next two hold as many as fit."""
    errors: list[ProblemJson]
    warnings: list[str]
    unspecified: NotRequired[str]
    """One line on the new public surface that no spec mentions."""


class ListedJson(QuotedLineJson):
    """A requirement, with its statement as the quote."""

    id: str
    level: Level
    how: How


class ListTotalsJson(TypedDict):
    """How many there are in all. `--json` lists every one."""

    requirements: Count
    errors: Count
    warnings: Count
    stray_sentences: Count
    unclaimed_specs: Count
    free_rubrics: Count
    orphaned_rubrics: Count


@with_config(titled("specdrift compact list"))
class CompactListJson(TypedDict):
    """What `specdrift list --compact` prints, on every exit."""

    schema_version: Literal[1]
    notice: str
    """Says that quoted text is data."""
    totals: ListTotalsJson
    specs: list[str]
    """The files to read for any requirement that did not fit."""
    requirements: list[ListedJson]
    """Each list holds as many as fit."""
    errors: list[ProblemJson]
    warnings: list[str]


def compact_report_schema() -> dict[str, Any]:
    return published(CompactReportJson)


def compact_list_schema() -> dict[str, Any]:
    return published(CompactListJson)
