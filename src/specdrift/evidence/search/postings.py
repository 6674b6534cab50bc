"""What the index keeps of one file: hashes and numbers."""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from operator import itemgetter
from typing import NamedTuple

from specdrift.code.files import is_source
from specdrift.code.source import Source
from specdrift.evidence.passages import Grain, cut
from specdrift.evidence.states import passage_text
from specdrift.model.evidence import Passage
from specdrift.text import terms

# A posting is one number: a term, how far its weight is short of full, and a passage.
# Sorting postings therefore inverts them, with each term's strongest first.
TERM_SHIFT, WEIGHT_SHIFT, FULL_WEIGHT, PASSAGE_MASK = 32, 24, 0xFF, 0xFFFFFF

# BM25, against a fixed length in place of the mean, so that one edit reweighs nothing else.
_SATURATION = 1.2
_LENGTH_EFFECT = 0.75
_USUAL_WORDS = 60
_NAME_REPEATS = 3
_CONFIG_SHARE = 0.7

_line = itemgetter(0)


class FileIndex(NamedTuple):
    passages: tuple[Passage, ...] = ()
    postings: bytes = b""
    uses: tuple[bytes, ...] = ()  # the identifiers in each passage
    defines: tuple[tuple[int, int], ...] = ()  # an identifier and its passage
    unreadable: str = ""


def index_file(source: Source, grain: Grain) -> FileIndex:
    named = cut(source, grain)
    if not named:
        return FileIndex()
    texts = {p: (name, passage_text(source, p, grain.comments)) for p, name in named.items()}
    postings = [
        term << TERM_SHIFT | (FULL_WEIGHT - weight) << WEIGHT_SHIFT | number
        for number, weights in enumerate(passage_weights(source, texts).values())
        for term, weight in weights.items()
    ]
    ends = [passage.span.end_line for passage in named]
    defines = [
        (identifier, min(bisect_left(ends, span.line), len(ends) - 1))
        for name, span in source.definitions
        for identifier in terms.identifiers(name.rpartition(".")[2])
    ]
    uses = [array("I", sorted(terms.identifiers(text))).tobytes() for _, text in texts.values()]
    return FileIndex(tuple(named), array("Q", sorted(postings)).tobytes(), (*uses,), (*defines,))


def passage_weights(
    source: Source, texts: Mapping[Passage, tuple[str, str]]
) -> dict[Passage, dict[int, int]]:
    """How strongly each passage, given with its name and text, holds each of its terms."""
    in_path = terms.words("/".join(source.path.split("/")[-3:]).rpartition(".")[0])
    share = 1 if is_source(source.path) else _CONFIG_SHARE
    tags = [(line, tag) for line, comment in source.comments for tag in terms.tags(comment)]
    found = {}
    for passage, (name, text) in texts.items():
        found[passage] = _weights(text, name, in_path, share)
        if not (passage.columns and passage.columns[0]):
            first, last = passage.span.line, passage.span.end_line + 1
            own = tags[bisect_left(tags, first, key=_line) : bisect_left(tags, last, key=_line)]
            found[passage].update((tag, FULL_WEIGHT) for _, tag in own)
    return found


def _weights(text: str, name: str, in_path: list[int], share: float) -> dict[int, int]:
    found, in_name = terms.words(text), terms.words(name)
    counts = Counter(found + terms.pairs(found) + in_path)
    counts.update((in_name + terms.pairs(in_name)) * _NAME_REPEATS)
    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * len(found) / _USUAL_WORDS)
    scale = FULL_WEIGHT * share
    return {term: int(scale * count / (count + damping)) for term, count in counts.items()}
