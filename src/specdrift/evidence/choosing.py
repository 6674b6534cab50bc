"""The passages that each subject of a brief should see, best first."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from specdrift.code.codebase import Codebase
from specdrift.evidence.passages import Grain
from specdrift.evidence.requests import EvidenceRequest, Query
from specdrift.evidence.search.queries import SearchTerms, queries_for
from specdrift.evidence.search.ranking import Ranker, Scores
from specdrift.evidence.tiles import within
from specdrift.model.evidence import Passage

_LITTLE_CODE = 4000  # tokens
_TOP = 3


class Chooser:
    def __init__(self, code: Codebase, brief: EvidenceRequest) -> None:
        self.code = code
        self.brief = brief
        self.grain = Grain.within(brief.budget, brief.comments)
        self._scores: dict[str, Scores] = {}

    @cached_property
    def ranker(self) -> Ranker:
        return Ranker.shared(self.code, self.brief.paths, self.grain)

    @cached_property
    def beside_ranker(self) -> Ranker | None:
        beside = self.brief.beside
        return Ranker.shared(self.code, beside, self.grain) if beside else None

    @cached_property
    def queries(self) -> dict[str, SearchTerms]:
        subjects = self.brief.subjects
        queries = queries_for(subjects, self.code.store)
        return {subject.key: query for subject, query in zip(subjects, queries, strict=True)}

    def scores(self, subject: Query) -> Scores:
        if subject.key not in self._scores:
            self._scores[subject.key] = self.ranker.scores(self.queries[subject.key])
        return self._scores[subject.key]

    def top_score(self, subject: Query) -> float:
        """The mean of the first few, so that one tagged passage does not dwarf the rest."""
        top = list(islice(self.scores(subject).values(), _TOP))
        return sum(top) / len(top) if top else 0

    def ranked(self, subject: Query, share: float = 0) -> Iterator[Passage]:
        """Those that reach `share` of its top score."""
        index, least = self.ranker.index, self.top_score(subject) * share
        if self.takes_any_code(subject):
            return map(index.passage, range(len(index.tokens)))
        return (index.passage(n) for n, score in self.scores(subject).items() if score >= least)

    def needs(self, subject: Query, tokens: int, share: float = 0) -> list[Passage]:
        """The top of its ranking, and then all the rest where there is little code."""
        top, index = within(self.ranked(subject, share), tokens), self.ranker.index
        return [*top, *map(index.passage, range(len(index.tokens)))] if self._is_little else top

    def takes_any_code(self, subject: Query) -> bool:
        """It shares no word with any code, but the code is mapped to it or is all there is."""
        return self.is_narrow and not self.scores(subject)

    @property
    def is_narrow(self) -> bool:
        return self.brief.mapped or self._is_little

    @cached_property
    def _is_little(self) -> bool:
        return sum(self.ranker.index.tokens[:_LITTLE_CODE]) <= _LITTLE_CODE

    def beside(self, subject: Query) -> Iterator[Passage]:
        """Every passage of the files that the brief puts first."""
        if ranker := self.beside_ranker:
            numbers = [*ranker.scores(self.queries[subject.key]), *range(len(ranker.index.tokens))]
            yield from map(ranker.index.passage, dict.fromkeys(numbers))
