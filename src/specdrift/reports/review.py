"""The shortlist of `specdrift review`, for people and as JSON."""

from collections.abc import Iterator

from specdrift.model.results import Review, Shortlisted
from specdrift.reports.diagnostics import problem_rows, quote_rows
from specdrift.reports.json import shortlisted_document
from specdrift.reports.places import code_quotes, place
from specdrift.reports.rows import Row, detail, labelled
from specdrift.text.phrases import plural

# Of a requirement's text, without --verbose. An OpenSpec one may run to a hundred.
_LINES_SHOWN = 12


def document(review: Review) -> dict[str, object]:
    return {
        "schema_version": 1,
        "scope": review.scope,
        "requirements": [shortlisted_document(each) for each in review.requirements],
        "errors": [problem._asdict() for problem in review.errors],
        "warnings": list(review.warnings),
    }


def rows(review: Review, verbose: bool) -> Iterator[Row]:
    for number, each in enumerate(review.requirements, 1):
        yield from _requirement_rows(number, each, verbose)
        yield Row()
    yield from (labelled("warning", "bold yellow", warning) for warning in review.warnings)
    for problem in review.errors:
        yield from problem_rows(problem)
    yield Row((), _summary(review), "bold")


def _requirement_rows(number: int, each: Shortlisted, verbose: bool) -> Iterator[Row]:
    lead = ((f"{number}. ", "dim"), (f"{each.requirement.id}  ", "bold"))
    yield Row(lead, place(each.requirement.span), "cyan")
    lines = [line for line in each.requirement.text.split("\n") if line.strip()]
    shown = lines if verbose else lines[:_LINES_SHOWN]
    yield from map(detail, shown)
    if hidden := len(lines) - len(shown):
        yield detail(f"and {plural(hidden, 'more line')}; --verbose shows all", "dim")
    yield from quote_rows([quote for at in each.locations for quote in code_quotes(at)])


def _summary(review: Review) -> str:
    if review.requirements:
        count = plural(len(review.requirements), "requirement")
        return f"This change bears on {count}, best first. None was judged: read each against it."
    if review.changed_files:
        return "No requirement was found that this change bears on."
    return "Nothing is staged." if review.scope == "staged" else "Nothing has changed."
