"""The report for people: one line when all is well, and diagnostics when it is not."""

from collections.abc import Iterable, Iterator, Sequence

from specdrift.model.results import Result
from specdrift.reports.rows import Row, labelled, overflow_rows, warning_row
from specdrift.reports.summary import (
    blocks_as_unspecified,
    circumstances,
    closest_unjudged,
    is_finding,
    outcome,
    unspecified,
    withheld,
)
from specdrift.text.phrases import listed

# How many of each are shown without --verbose, so that a large spec cannot flood a hook.
_WARNINGS = 10
_NAMES = 3
_SPEC_EDITS = 5


def render(result: Result, verbose: bool = False) -> str:
    return "".join(f"{row.plain}\n" for row in rows(result, verbose))


def rows(result: Result, verbose: bool = False) -> Iterator[Row]:
    has_findings = any(is_finding(v) or v.status == "error" for v in result.verdicts)
    blocks: list[Iterable[Row]] = []
    if result.dry_run:
        from specdrift.reports.diagnostics import evidence_blocks

        blocks += evidence_blocks(result, verbose)
    if verbose or result.exit_code or has_findings:
        from specdrift.reports.diagnostics import finding_blocks

        blocks += finding_blocks(result, verbose)
    warnings: Sequence[str] = result.warnings
    if result.spec_changes:
        from specdrift.reports.spec_changes import other_warnings

        warnings = other_warnings(result)
        blocks.append(_spec_edits(result, verbose))
    blocks.append(_notes(result, warnings, verbose))
    for block in map(list, blocks):
        if block:
            yield from block
            yield Row()
    if result.unspecified:
        style = "bold red" if blocks_as_unspecified(result) else "blue"
        yield labelled("new", style, unspecified(result, verbose))
    if closest := closest_unjudged(result):
        yield labelled("review", "blue", closest)
    style = {"pass": "bold green", "partial": "bold"}.get(result.status, "bold red")
    yield Row(((outcome(result), style),), " · ".join(["", *circumstances(result)]), "dim", "flow")


def _spec_edits(result: Result, verbose: bool) -> Iterator[Row]:
    from specdrift.reports.diagnostics import quote_rows
    from specdrift.reports.spec_changes import description, most_pressing, quotes

    # A new spec would fill the screen, and holds nothing to compare.
    added = [] if verbose else [c.requirement.id for c in result.spec_changes if not c.before]
    in_full = [change for change in result.spec_changes if verbose or change.before]
    shown, more = most_pressing(in_full, _SPEC_EDITS, verbose)
    for change in shown:
        label, style = ("warning", "bold yellow") if change.weakens else ("spec", "blue")
        yield labelled(label, style, description(change), change.requirement.id)
        yield from quote_rows(list(quotes(change)))
    if more:
        yield Row((), more, "dim")
    if added:
        yield labelled("spec", "blue", f"this change adds {listed(added, _NAMES)}")


def _notes(result: Result, warnings: Sequence[str], verbose: bool) -> Iterator[Row]:
    yield from map(warning_row, warnings if verbose else warnings[:_WARNINGS])
    yield from overflow_rows(warnings, _WARNINGS, "warnings", verbose)
    if verbose:
        yield from (labelled("withheld", "blue", text) for text in withheld(result))
    elif result.omitted:
        yield labelled("withheld", "blue", listed(withheld(result), _NAMES))
