"""The part of a spec that goes with a slice."""

from collections.abc import Iterable, Sequence

from specdrift.evidence.requests import Query
from specdrift.evidence.states import GAP, tokens_in_state
from specdrift.model.text import Excerpt, Span
from specdrift.text import terms

SHORT_SPEC = 400  # tokens; a spec within them goes whole with every slice
_FRAME_TOKENS = 4  # for the blank line between excerpts


def excerpt_size(excerpt: Excerpt) -> int:
    return tokens_in_state(excerpt.text) + _FRAME_TOKENS


def own_excerpts(query: Query, spec: Sequence[Excerpt], room: int) -> list[Excerpt]:
    """A requirement with its context. Any other query gets the paragraphs nearest its words."""
    if (requirement := query.requirement) is None:
        return closest(spec, query.wording, room)
    own = [*requirement.context, Excerpt(requirement.span, requirement.text)]
    return closest(own, requirement.statement, room)


def closest(spec: Sequence[Excerpt], wording: str, room: int) -> list[Excerpt]:
    """All of `spec` if it fits, or else the paragraphs that share most with `wording`."""
    if sum(map(excerpt_size, spec)) <= room:
        return list(spec)
    wanted = _terms(wording)

    def likeness(paragraph: Excerpt) -> float:
        found = _terms(paragraph.text)
        # Squared, so that a paragraph does not win just by being short.
        return len(found & wanted) ** 2 / (len(found) + 1)

    kept = []
    for paragraph in sorted(_paragraphs(spec, room), key=likeness, reverse=True):
        if (needed := excerpt_size(paragraph)) <= room:
            kept.append(paragraph)
            room -= needed
    return sorted(kept)


def _terms(text: str) -> set[int]:
    words = terms.words(text)
    return {*words, *terms.pairs(words)}


def _paragraphs(spec: Sequence[Excerpt], room: int) -> Iterable[Excerpt]:
    """One that would never fit, such as a long table, comes line by line."""
    for (path, line, _), text in spec:
        for paragraph in text.split("\n\n"):
            last = line + paragraph.count("\n")
            whole = Excerpt(Span(path, line, last), paragraph)
            if excerpt_size(whole) > room:
                for number, row in enumerate(paragraph.split("\n"), line):
                    yield _shortened(Excerpt(Span(path, number, number), row), room)
            elif paragraph.strip():
                yield whole
            line = last + 2


def _shortened(row: Excerpt, room: int) -> Excerpt:
    return row if excerpt_size(row) <= room else row._replace(text=row.text[: room // 2] + GAP)
