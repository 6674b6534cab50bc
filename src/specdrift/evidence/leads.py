"""Where to look when a subject fails."""

from collections.abc import Sequence
from itertools import chain, islice

from specdrift.code.change import quoted
from specdrift.code.codebase import Codebase
from specdrift.evidence.choosing import Chooser
from specdrift.evidence.requests import Query
from specdrift.evidence.slicing import Slicer
from specdrift.model.evidence import Evidence, Location, Passage

_MAX_CHANGED = 12


def best_leads(chooser: Chooser, subject: Query, count: int) -> tuple[Location, ...]:
    passages = dict.fromkeys(islice(chain(chooser.beside(subject), chooser.ranked(subject)), count))
    chooser.code.load(passage.span.path for passage in passages)
    return tuple(_location(chooser.code, passage) for passage in passages)


def _location(code: Codebase, passage: Passage) -> Location:
    """From its first line of code to its last, with its definition's name."""
    span = passage.span
    source = code.source(span.path)
    lines = source.lines()
    filled = [n for n in range(span.line, span.end_line + 1) if lines[n - 1]] or [span.line]
    span = span._replace(line=filled[0], end_line=filled[-1])
    names = (found.name for found in source.definitions if found.span.overlaps(span))
    return Location(span, next(filter(None, names), ""), new=quoted(lines[span.line - 1]))


def changed_leads(
    slicer: Slicer, subject: Query, main: Evidence | None, others: Sequence[Evidence]
) -> tuple[Location, ...]:
    """The changed definitions in its evidence, by their likeness to the subject."""
    chooser, changes, bearing = slicer.chooser, slicer.changes, slicer.bearing(subject)
    if changes is None:
        return ()
    places = changes.edit.locations(list(changes.files), chooser.grain.comments)
    if main and main.passages is not None:
        shown = [span for evidence in (main, *others) for span in evidence.code]
        emptied = {passage.span.path for passage in bearing.removed}
        places = [
            place
            for place in places
            if any(map(place.span.overlaps, shown))
            or (place.new is None and place.span.path in emptied)
        ]
    ranked = [passage.span for passage in chooser.ranked(subject)] if len(places) > 1 else []

    def standing(place: Location) -> tuple[bool, int]:
        concerns = any(place.span.overlaps(passage.span) for passage in bearing.added) or (
            place.new is None and any(p.span.path == place.span.path for p in bearing.removed)
        )
        ranks = (rank for rank, span in enumerate(ranked) if span.overlaps(place.span))
        return not concerns, next(ranks, len(ranked))

    return tuple(sorted(places, key=standing)[:_MAX_CHANGED])
