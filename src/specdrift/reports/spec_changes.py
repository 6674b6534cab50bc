"""A change's edits to its specs, in the words that every report uses."""

from collections.abc import Iterator, Sequence

from specdrift.gate.spec_edits import warnings_of
from specdrift.model.results import Result
from specdrift.model.specs import Requirement, SpecChange
from specdrift.reports.places import Quote, around_difference, place
from specdrift.text.phrases import listed, plural

_VERBS = {"added": "adds", "reworded": "rewords", "removed": "removes"}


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
    if change.superseded_by:
        parts = [f"this change retires it in favour of {change.superseded_by}"]
    if change.before and change.after and change.lowers_level:
        parts.append(f"lowers it from {change.before.level} to {change.after.level}")
    if change.lost_values:
        noun = "value" if len(change.lost_values) == 1 else "values"
        parts.append(f"loses the stated {noun} {listed(change.lost_values)}")
    return ", and ".join(parts)


def quotes(change: SpecChange) -> Iterator[Quote]:
    """Its old words and its new ones, each on a line."""
    old, new = _words(change.before), _words(change.after)
    if old == new:  # the edit is in its lead-in, its table's header or a term that it uses
        old, new = _context(change.before), _context(change.after)
    old, new = around_difference(old, new)
    where = place(change.requirement.span)
    if change.before:
        yield Quote(where, "-", old)
    if change.after:
        yield Quote("" if change.before else where, "+", new)


def one_line(change: SpecChange) -> str:
    sides = {"-": "Before", "+": "After"}
    words = " ".join(f'{sides[sign]}: "{text}"' for _, sign, text in quotes(change))
    return f"{change.requirement.id}: {description(change)}. {words}"


def _words(requirement: Requirement | None) -> str:
    return " ".join(requirement.text.split()).removeprefix("- ") if requirement else ""


def _context(requirement: Requirement | None) -> str:
    excerpts = requirement.context if requirement else ()
    return " ".join(word for excerpt in excerpts for word in excerpt.text.split())
