"""An audit as rows: what wants a look in each spec, and then the totals."""

from collections.abc import Iterator
from itertools import groupby

from specdrift.model.coverage import AuditedRequirement, Coverage
from specdrift.reports.coverage import words
from specdrift.reports.diagnostics import remark_rows
from specdrift.reports.escaping import clipped
from specdrift.reports.rows import INDENT, Row, detail, labelled

_STYLES = {"matched": "green", "contradicted": "bold red", "not_found": "yellow"}
_STATEMENT_CHARS = 100
_MOST_NOTES = 20


def rows(coverage: Coverage, verbose: bool) -> Iterator[Row]:
    for spec, group in groupby(coverage.requirements, lambda item: item.requirement.span.path):
        items = list(group)
        guarded = sum(item.guard != "nothing" for item in items)
        yield Row(((f"{spec}  ", "bold cyan"),), f"{guarded:,} of {len(items):,} guarded")
        for item in items:
            if verbose or item.guard == "nothing" or words.stale_facts(item):
                yield from _requirement(item, verbose)
        yield Row()
    yield from _notes("unspecified", list(map(words.offer_line, coverage.unspecified)), verbose)
    yield from _notes("tag", list(map(words.tag_line, coverage.stray_tags)), verbose)
    yield from remark_rows(coverage.warnings, coverage.errors)
    yield from summary_rows(coverage)


def summary_rows(coverage: Coverage) -> Iterator[Row]:
    yield Row((), words.headline(coverage), "bold")
    yield from map(detail, words.totals(coverage))


def _requirement(item: AuditedRequirement, verbose: bool) -> Iterator[Row]:
    guard = ("unguarded  ", "yellow") if item.guard == "nothing" else (f"{item.guard:9}  ", "green")
    statement = clipped(" ".join(item.requirement.statement.split()), _STATEMENT_CHARS)
    yield Row((INDENT, guard, (f"{item.requirement.id}  ", "bold")), statement)
    for fact in item.facts if verbose else words.stale_facts(item):
        status = (f"{words.status_of(fact):12}  ", _STYLES[fact.status])
        yield Row((INDENT, INDENT, status), words.fact_line(fact))
    for fact in item.unconfirmed if verbose else ():
        yield Row((INDENT, INDENT, ("unconfirmed   ", "yellow")), fact.text)
    for label, spans in (("tests", item.tests), ("code", item.code)) if verbose else ():
        if spans:
            yield Row((INDENT, INDENT, (f"{label:12}  ", "dim")), words.places(spans), "dim")


def _notes(label: str, notes: list[str], verbose: bool) -> Iterator[Row]:
    shown = notes if verbose else notes[:_MOST_NOTES]
    yield from (labelled(label, "yellow", note) for note in shown)
    if len(shown) < len(notes):
        yield detail(f"and {len(notes) - len(shown):,} more, which --verbose shows", "dim")
    if notes:
        yield Row()
