"""Packing what subjects need into states that they share."""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple
from zlib import crc32

from specdrift.evidence.excerpts import excerpt_size
from specdrift.evidence.requests import Query
from specdrift.evidence.tiles import file_size
from specdrift.model.evidence import Passage
from specdrift.model.text import Excerpt

_RUN_LENGTH = 24


class Need(NamedTuple):
    subject: Query
    excerpts: Sequence[Excerpt]
    passages: Sequence[Passage]


class Slice:
    """A state being filled."""

    def __init__(self) -> None:
        self.subjects: list[Query] = []
        self.excerpts: set[Excerpt] = set()
        self.passages: dict[Passage, None] = {}
        self.tokens = 0
        self._paths: set[str] = set()

    def cost(self, excerpts: Iterable[Excerpt], passages: Iterable[Passage]) -> int:
        new = [passage for passage in passages if passage not in self.passages]
        return (
            sum(excerpt_size(excerpt) for excerpt in excerpts if excerpt not in self.excerpts)
            + sum(map(file_size, {passage.span.path for passage in new} - self._paths))
            + sum(passage.tokens for passage in new)
        )

    def add(self, excerpts: Sequence[Excerpt], passages: Sequence[Passage]) -> None:
        self.tokens += self.cost(excerpts, passages)
        self.excerpts.update(excerpts)
        self.passages.update(dict.fromkeys(passages))
        self._paths.update(passage.span.path for passage in passages)

    def fill(self, rankings: Iterable[Iterable[Passage]], limit: int) -> None:
        """The rankings take turns to add their next best."""
        for passage in filter(None, chain.from_iterable(zip_longest(*rankings))):
            if passage not in self.passages:
                if self.tokens + self.cost((), [passage]) > limit:
                    return
                self.add((), [passage])


def pack(needs: Iterable[Need], limit: int) -> list[Slice]:
    """Each need goes to the slice that it adds least to, or to a new one if none has room."""
    slices: list[Slice] = []
    for subject, excerpts, passages in needs:
        costs = {part: part.cost(excerpts, passages) for part in slices[-_RUN_LENGTH:]}
        fitting = (part for part, cost in costs.items() if part.tokens + cost <= limit)
        home = min(fitting, key=costs.__getitem__, default=None)
        if home is None:
            slices.append(home := Slice())
        home.subjects.append(subject)
        home.add(excerpts, passages)
    return slices


def neighbourhoods(subjects: Iterable[Query]) -> dict[str, list[Query]]:
    """Runs of subjects, which end where their wording says, and not at a count.

    Each is packed by itself, so that one subject's move disturbs few others.
    """
    runs = {}
    run: list[Query] = []
    for subject in subjects:
        wording = subject.requirement.fingerprint if subject.requirement else subject.query
        may_end = crc32(wording.encode(errors="replace")) % _RUN_LENGTH == 0
        if len(run) >= (_RUN_LENGTH // 2 if may_end else 4 * _RUN_LENGTH):
            run = []
        run.append(subject)
        runs[subject.key] = run
    return runs
