"""The shortlist of `specdrift review`, for people and as JSON."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from specdrift.model.evidence import Location
from specdrift.model.results import Review, Shortlisted
from specdrift.reports.diagnostics import quote_rows, remark_rows
from specdrift.reports.json import problem_document, shortlisted_document
from specdrift.reports.json_text import dumps_by_line
from specdrift.reports.places import Quote, code_quotes, filled_lines, place
from specdrift.reports.rows import Row, detail
from specdrift.text.phrases import plural
from specdrift.text.terms import words

if TYPE_CHECKING:
    from specdrift.reports.schema import ReviewJson

# Of a requirement's text, without --verbose. An OpenSpec one may run to a hundred.
_LINES_SHOWN = 12


def as_json(review: Review) -> str:
    document: ReviewJson = {
        "schema_version": 1,
        "scope": review.scope,
        "requirements": [shortlisted_document(each) for each in review.requirements],
        "errors": [problem_document(problem) for problem in review.errors],
        "warnings": list(review.warnings),
    }
    return dumps_by_line(document)


def rows(review: Review, verbose: bool) -> Iterator[Row]:
    quoted_under: dict[Location, int] = {}
    for number, each in enumerate(review.requirements, 1):
        yield from _requirement_rows(number, each, verbose)
        quotes: list[Quote] = []
        for location in each.locations:
            first = quoted_under.setdefault(location, number)
            if first == number or verbose:
                quotes += code_quotes(location, is_changed=True)
            else:
                quotes.append(Quote(place(location.span), "", f"(quoted under {first})"))
        yield from quote_rows(quotes)
        yield Row()
    yield from remark_rows(review.warnings, review.errors)
    yield Row((), _summary(review), "bold")


def _requirement_rows(number: int, each: Shortlisted, verbose: bool) -> Iterator[Row]:
    lead = ((f"{number}. ", "dim"), (f"{each.requirement.id}  ", "bold"))
    yield Row(lead, place(each.requirement.span), "cyan")
    lines = filled_lines(each.requirement.span, each.requirement.text)
    shown = lines if verbose else _closest(each, lines)
    yield from (detail(lines[line]) for line in shown)
    if hidden := len(lines) - len(shown):
        yield detail(f"and {plural(hidden, 'more line')}; --verbose shows all", "dim")


def _closest(each: Shortlisted, lines: dict[int, str]) -> list[int]:
    """The statement, and whole scenarios: those that share most words with the change."""
    changed = {word for at in each.locations for word in words(f"{at.old or ''} {at.new or ''}")}
    scenarios = sorted(
        each.requirement.scenarios, key=lambda it: -len(changed.intersection(words(it.text)))
    )
    parts = [{n for n in lines if span.line <= n <= span.end_line} for span, _ in scenarios]
    shown = sorted(set(lines).difference(*parts))[:_LINES_SHOWN]
    for rank, part in enumerate(parts):
        if not rank or len(shown) + len(part) <= _LINES_SHOWN:
            shown += part
    return sorted(shown)


def _summary(review: Review) -> str:
    if review.requirements:
        count = plural(len(review.requirements), "requirement")
        return f"This change bears on {count}, best first. None was judged: read each against it."
    if review.errors:
        return "The change could not be reviewed."
    if review.changed_files:
        return "No requirement was found that this change bears on."
    nothing = "Nothing is staged." if review.scope == "staged" else "Nothing has changed."
    if review.scope == "range":
        return nothing
    return f"{nothing} For the last commit, run `specdrift review --diff HEAD~1..HEAD`."
