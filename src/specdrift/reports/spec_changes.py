"""A change's edits to its specs, in the words that every report uses."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from specdrift.gate.spec_edits import warnings_of
from specdrift.model.results import Result
from specdrift.model.spec_changes import SpecChange
from specdrift.model.specs import Requirement
from specdrift.model.text import Span
from specdrift.reports.places import Quote, edit_quotes
from specdrift.text.phrases import listed, plural

_VERBS = {"added": "adds", "reworded": "rewords", "removed": "removes"}
_PLACES = 5  # the most that are quoted of one requirement


class _EditedPlace(NamedTuple):
    span: Span
    old: str
    new: str


def other_warnings(result: Result) -> list[str]:
    """For a report that shows the edits themselves, and need not say the same twice."""
    said = set(warnings_of(result.spec_changes))
    return [warning for warning in result.warnings if warning not in said]


def most_pressing(
    changes: Sequence[SpecChange], limit: int, verbose: bool
) -> tuple[list[SpecChange], str]:
    """Those to show, and a line that counts the rest, if there are any."""
    ordered = sorted(changes, key=lambda change: (not change.weakens, change.kind == "added"))
    if verbose or len(ordered) <= limit:
        return ordered, ""
    rest = ordered[limit:]
    weaker = sum(change.weakens for change in rest)
    among = f" ({weaker:,} asking less)" if weaker else ""
    return ordered[:limit], f"and {plural(len(rest), 'more spec edit')}{among}; --verbose lists all"


def description(change: SpecChange) -> str:
    parts = [f"this change {_VERBS[change.kind]} it"]
    if (places := len(_edits(change))) > 1:
        parts[0] += f" in {places:,} places"
    if change.superseded_by:
        parts = [f"this change retires it in favour of {change.superseded_by}"]
    if change.before and change.after and change.lowers_level:
        parts.append(f"lowers it from {change.before.level} to {change.after.level}")
    if change.lost_values:
        noun = "value" if len(change.lost_values) == 1 else "values"
        parts.append(f"loses the stated {noun} {listed(change.lost_values)}")
    return ", and ".join(parts)


def quotes(change: SpecChange) -> Iterator[Quote]:
    """The old words and the new ones of each place that it edits."""
    for edit in _edits(change)[:_PLACES]:
        yield from edit_quotes(*edit)


def edited_span(change: SpecChange) -> Span:
    """The first place that it edits."""
    return _edits(change)[0].span


def one_line(change: SpecChange) -> str:
    sides = {"-": "Before", "+": "After"}
    words = " ".join(f'{sides[sign]}: "{text}"' for _, sign, text in quotes(change))
    return f"{change.requirement.id}: {description(change)}. {words}"


def _edits(change: SpecChange) -> list[_EditedPlace]:
    before, after, span = change.before, change.after, change.requirement.span
    old, new = (_on_one_line([side.text] if side else []) for side in (before, after))
    if old == new:  # the edit is in its lead-in, its table's header or a term that it uses
        return [_EditedPlace(span, _context(before), _context(after))]
    if before and after and "\n" in before.text + after.text:
        return list(_edited_lines(before, after)) or [_EditedPlace(span, old, new)]
    return [_EditedPlace(span, old, new)]


def _edited_lines(before: Requirement, after: Requirement) -> Iterator[_EditedPlace]:
    """Each run of lines that differ, so that a long requirement is not quoted from its start."""
    from specdrift.code.diff import differences

    old_lines, new_lines = before.text.split("\n"), after.text.split("\n")
    for gone, come in differences(old_lines, new_lines):
        old, new = _on_one_line(old_lines[gone]), _on_one_line(new_lines[come])
        if old != new:
            line = min(after.span.line + come.start, after.span.end_line)
            yield _EditedPlace(Span(after.span.path, line, line), old, new)


def _on_one_line(lines: list[str]) -> str:
    return " ".join(" ".join(lines).split()).removeprefix("- ")


def _context(requirement: Requirement | None) -> str:
    excerpts = requirement.context if requirement else ()
    return " ".join(word for excerpt in excerpts for word in excerpt.text.split())
