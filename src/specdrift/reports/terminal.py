"""The report for people: one line when all is well, and diagnostics when it is not."""

from collections.abc import Iterable, Iterator, Sequence

from specdrift.model.results import UNSETTLED, Result, Verdict
from specdrift.reports.rows import Row, labelled
from specdrift.reports.summary import (
    blocks_as_unspecified,
    circumstances,
    closest_unjudged,
    grouped,
    outcome,
    unanswered_assertions,
    unspecified,
    wants_a_look,
    withheld,
)
from specdrift.text.phrases import listed

# How many of each are shown without --verbose, so that a large spec cannot flood a hook.
_DRIFTS = 20
_WARNINGS = 10
_OTHERS = 3
_SPEC_EDITS = 5


def render(result: Result, verbose: bool = False) -> str:
    return "".join(f"{row.plain}\n" for row in rows(result, verbose))


def rows(result: Result, verbose: bool = False) -> Iterator[Row]:
    quiet = not any(wants_a_look(v) or v.status == "error" for v in result.verdicts)
    blocks: list[Iterable[Row]] = []
    if result.dry_run:
        from specdrift.reports.diagnostics import evidence_blocks

        blocks += evidence_blocks(result, verbose)
    if verbose or result.exit_code or not quiet:
        blocks += _findings(result, verbose)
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


def _findings(result: Result, verbose: bool) -> Iterator[Iterable[Row]]:
    from specdrift.reports.advice import adoption_step
    from specdrift.reports.causes import by_cause
    from specdrift.reports.diagnostics import (
        diagnostic,
        headline,
        others_rows,
        problem_rows,
        reasoning_rows,
        step_row,
    )

    def in_full(verdicts: Sequence[Verdict], limit: int, what: str) -> Iterator[Iterable[Row]]:
        causes = by_cause(verdicts)
        for cause in causes if verbose else causes[:limit]:
            yield diagnostic(cause, result, verbose)
        yield _more(causes, limit, what, verbose)

    def in_brief(verdicts: Sequence[Verdict], what: str) -> Iterator[Row]:
        causes = by_cause(verdicts)
        for cause in causes[:_OTHERS]:
            yield headline(cause.verdict, True)
            yield from others_rows(cause, verbose)
        yield from _more(causes, _OTHERS, what, verbose)

    groups = grouped(result)
    yield from in_full(groups["drift"], _DRIFTS, "drifted")
    doubts = [v for v in result.verdicts if v.blocking and v.status != "fail"]
    yield from in_full([v for v in doubts if v.is_chosen_to_block], _DRIFTS, "that block_on blocks")
    strictly = [v for v in doubts if not v.is_chosen_to_block]
    yield from in_full(strictly, _OTHERS, "that --strict blocks")
    yield from in_full(groups["warning"], _OTHERS, "unmet")
    # A suspected fact has a place to look, so it goes before a model's mere doubt.
    unsure = sorted(
        (v for v in groups["inconclusive"] if not v.blocking),
        key=lambda v: v.reason not in ("suspect", "unlisted"),
    )
    if verbose:
        yield from in_full([*unsure, *groups["known"]], 0, "")
        rest = [*groups["error"], *groups["waived"], *groups["unjudged"], *groups["pass"]]
        yield [headline(v, True) for v in rest if not v.blocking and v.reason != "dry_run"]
    else:
        refused = [v for v in unsure if v.reason in UNSETTLED]
        for verdict in refused[:_WARNINGS]:
            yield [headline(verdict, True), *reasoning_rows(verdict, verbose)]
        yield _more(refused, _WARNINGS, "refused", verbose)
        unsure = [v for v in unsure if wants_a_look(v) and v.reason not in UNSETTLED]
        erred = unanswered_assertions(result)
        yield [
            *in_brief(unsure, "inconclusive"),
            *_named("known", "magenta", [verdict.check.id for verdict in groups["known"]]),
            *(headline(verdict, True) for verdict in erred[:_WARNINGS]),
            *_more(erred, _WARNINGS, "with no answer", verbose),
        ]
    yield from map(problem_rows, result.errors if verbose else result.errors[:_WARNINGS])
    yield _more(result.errors, _WARNINGS, "errors", verbose)
    if groups["drift"] and (step := adoption_step(result.scope)):
        yield [step_row(step, indent="")]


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
        yield labelled("spec", "blue", f"this change adds {listed(added, _OTHERS)}")


def _notes(result: Result, warnings: Sequence[str], verbose: bool) -> Iterator[Row]:
    for warning in warnings if verbose else warnings[:_WARNINGS]:
        yield labelled("warning", "bold yellow", warning)
    yield from _more(warnings, _WARNINGS, "warnings", verbose)
    if verbose:
        yield from (labelled("withheld", "blue", text) for text in withheld(result))
    else:
        yield from _named("withheld", "blue", withheld(result))


def _more(items: Sequence[object], limit: int, what: str, verbose: bool) -> Iterator[Row]:
    if len(items) > limit and not verbose:
        yield Row((), f"and {len(items) - limit:,} more {what}; --verbose lists all", "dim")


def _named(label: str, style: str, names: Sequence[str]) -> Iterator[Row]:
    if names:
        yield labelled(label, style, listed(names, _OTHERS))
