"""Where a verdict points, and the lines that are quoted there."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from specdrift.evidence.quoting import QUOTE_CHARS, from_difference
from specdrift.model.evidence import Location
from specdrift.model.results import Verdict
from specdrift.model.text import Excerpt, Span
from specdrift.reports.escaping import clipped

_STATEMENT_CHARS = 400


class Quote(NamedTuple):
    place: str  # empty where it continues the line above
    sign: Literal["", "-", "+"]
    text: str


def place(span: Span) -> str:
    return f"{span.path}:{span.line}"


def extent(span: Span) -> str:
    return f"{span.path}:{line_range(span)}"


def line_range(span: Span) -> str:
    return f"{span.line}-{span.end_line}" if span.end_line > span.line else str(span.line)


def filled_lines(span: Span, text: str) -> dict[int, str]:
    return {n: line for n, line in enumerate(text.split("\n"), span.line) if line.strip()}


def spec_span(verdict: Verdict) -> Span | None:
    """The line that states the fact at issue, or else the whole requirement."""
    span, line = verdict.check.spec, verdict.spec_line
    return Span(span.path, line, line) if span and line else span


def spec_line(verdict: Verdict) -> Excerpt | None:
    """The line that states the fact at issue, as written, or else the whole statement."""
    span, requirement = spec_span(verdict), verdict.check.requirement
    if span is None:
        return None
    if requirement and verdict.spec_line:
        for where, text in (Excerpt(requirement.span, requirement.text), *requirement.context):
            if stating := filled_lines(where, text).get(verdict.spec_line):
                return Excerpt(span, stating.strip())
    return Excerpt(span, " ".join(verdict.check.title.split()))


def primary_span(verdict: Verdict) -> Span | None:
    """The one place for an annotation: the code to look at, or else the spec."""
    if verdict.locations:
        return verdict.locations[0].span
    return spec_span(verdict) or next(iter(verdict.evidence), None)


def statement(verdict: Verdict) -> str:
    """The spec's words, on one line. A rule or a freely named rubric has none."""
    requirement, line = verdict.check.requirement, verdict.spec_line
    if requirement is None:
        return ""
    text = verdict.check.title
    if line and requirement.span.end_line > requirement.span.line:
        stating = filled_lines(requirement.span, requirement.text).get(line, "").strip()
        # A fact in a scenario or a table is not in the statement. A line's end tells, since its
        # start may be a bullet or an ID. In a long statement, the fact would be lost or cut off.
        if stating and (stating[-20:] not in text or len(text) > QUOTE_CHARS):
            text = stating
    return clipped(" ".join(text.split()), _STATEMENT_CHARS)


def quotes(verdict: Verdict, limit: int | None = None) -> Iterator[Quote]:
    """The spec's line, then the code's, for the first `limit` locations."""
    if span := spec_span(verdict):
        yield Quote(place(span), "", statement(verdict))
    for location in verdict.locations[:limit]:
        yield from code_quotes(location)


def code_quotes(location: Location, is_changed: bool = False) -> Iterator[Quote]:
    """A lone line is marked as added only if it is known to be part of a change."""
    span, name, old, new = location
    if old is not None and old != new:
        yield from edit_quotes(span, old, new or "")
    else:
        text = name if new is None else new.strip()
        yield Quote(place(span), "+" if is_changed and not old else "", clipped(text, QUOTE_CHARS))


def edit_quotes(span: Span, old: str, new: str) -> Iterator[Quote]:
    old, new = (clipped(text, QUOTE_CHARS) for text in from_difference(old, new))
    if old:
        yield Quote(place(span), "-", old)
    if new:
        yield Quote("" if old else place(span), "+", new)


def split_lines(text: str) -> list[str]:
    """At the line ends of a spec. Unlike `splitlines`, a last one is followed by an empty line."""
    return re.split(r"\r\n|\r|\n", text)
