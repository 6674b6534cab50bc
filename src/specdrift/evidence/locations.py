"""Where to look when a query fails."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice

from specdrift.code.change import quoted
from specdrift.code.codebase import Codebase
from specdrift.evidence.requests import Query
from specdrift.evidence.search.ranking import Search
from specdrift.evidence.slicer import Slicer
from specdrift.model.evidence import Chunk, Evidence, Location
from specdrift.model.text import Span

_MAX_CHANGED = 12  # a sweeping change would otherwise list every definition


def best_locations(search: Search, query: Query, count: int) -> tuple[Location, ...]:
    chunks = dict.fromkeys(islice(chain(search.beside(query), search.ranked(query)), count))
    search.code.load(chunk.span.path for chunk in chunks)
    return tuple(_location(search.code, chunk) for chunk in chunks)


def _location(code: Codebase, chunk: Chunk) -> Location:
    """From its first line of code to its last, with its definition's name."""
    span = chunk.span
    source = code.source(span.path)
    lines = source.lines()
    filled = [n for n in range(span.line, span.end_line + 1) if lines[n - 1]] or [span.line]
    span = span._replace(line=filled[0], end_line=filled[-1])
    names = (found.name for found in source.definitions if found.span.overlaps(span))
    return Location(span, next(filter(None, names), ""), new=quoted(lines[span.line - 1]))


def changed_locations(
    slicer: Slicer, query: Query, main: Evidence | None, others: Sequence[Evidence]
) -> tuple[Location, ...]:
    """The changed definitions in its evidence, by their likeness to the query."""
    search, changes, relevance = slicer.near, slicer.changes, slicer.relevance(query)
    if changes is None:
        return ()
    places = changes.change.locations(list(changes.files), changes.size.comments)
    shrunk = {chunk.span.path for chunk in relevance.removed}

    def touches(place: Location, spans: Iterable[Span]) -> bool:
        """Deleted code is in no span, so it counts by its file."""
        is_deletion = place.new is None and place.span.path in shrunk
        return is_deletion or any(map(place.span.overlaps, spans))

    if main and main.chunks is not None:
        shown = [span for evidence in (main, *others) for span in evidence.code]
        places = [place for place in places if touches(place, shown)]
    if len(places) < 2:  # nothing to order, so no ranking is made
        return tuple(places)
    ranked = [chunk.span for chunk in search.ranked(query)]
    relevant = [chunk.span for chunk in relevance.added]

    def order(place: Location) -> tuple[bool, int]:
        ranks = (rank for rank, span in enumerate(ranked) if span.overlaps(place.span))
        return not touches(place, relevant), next(ranks, len(ranked))

    return tuple(sorted(places, key=order)[:_MAX_CHANGED])
