"""Calls to the reasoner, within the run's limits. A dry run only prices them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from specdrift.judges.reasoning.batch_judge import BatchReasoner
from specdrift.judges.reasoning.batches import ReviewBatch, fitted
from specdrift.judges.reasoning.judge import Assignment, Reasoner
from specdrift.model.opinions import Opinion
from specdrift.model.problems import Problem
from specdrift.model.questions import Usage
from specdrift.model.settings import ReasonerSettings
from specdrift.model.text import estimate_tokens
from specdrift.pipeline.case import Case
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.judge.batching import CaseBatch
from specdrift.pipeline.judge.spending import Spending

_CONCURRENCY = 8
_BATCH_TOKENS = 100_000
_FEWEST_TOKENS = 500  # a server that refuses so little will take no part of it either

Reply = Opinion | Problem | None  # none where the reasoner was not asked


class BatchReply(NamedTuple):
    """What came of one case of a batch."""

    batch: ReviewBatch
    opinion: Reply  # none in a dry run, or if it must be asked alone


class ReasonerCalls:
    def __init__(self, inputs: Inputs, settings: ReasonerSettings, spending: Spending) -> None:
        self._options = inputs.options
        self._spending = spending
        session, concurrency = inputs.session, inputs.options.concurrency or _CONCURRENCY
        self._setup = settings, session.answer_store, concurrency, session.on_progress
        self.usage = Usage()
        self.bodies: list[str] = []

    def ask_each(self, assignments: Sequence[Assignment]) -> Mapping[Assignment, Opinion | Problem]:
        if not assignments:
            return {}
        reasoner = Reasoner(*self._setup)
        if refusal := self._refusal(reasoner.bodies(assignments)):
            return dict.fromkeys(assignments, refusal)
        opinions = {} if self._options.dry_run else reasoner.answer(assignments)
        self.usage = self.usage.plus(reasoner.usage)
        return opinions

    def ask_together(self, wholes: Sequence[CaseBatch]) -> dict[Case, BatchReply]:
        """A batch that a server finds too large is asked again, in parts of half its size."""
        replies: dict[Case, BatchReply] = {}
        pending = [(whole, part) for whole in wholes for part in fitted(whole.batch, _BATCH_TOKENS)]
        while pending:
            asked, pending = pending, []
            answers = self._answer([part for _, part in asked])
            for (whole, part), outcomes in zip(asked, answers, strict=True):
                for item, outcome in zip(part.items, outcomes, strict=True):
                    replies[whole.cases[item.key]] = BatchReply(part, outcome)
                if any(isinstance(each, Problem) and each.kind == "budget" for each in outcomes):
                    pending += [(whole, smaller) for smaller in _smaller(part)]
        return replies

    def _answer(self, batches: list[ReviewBatch]) -> Sequence[Sequence[Reply]]:
        reasoner = BatchReasoner(*self._setup)
        refusal = self._refusal(reasoner.bodies(batches))
        if refusal or self._options.dry_run:
            return [[refusal] * len(batch.items) for batch in batches]
        outcomes = reasoner.answer(batches)
        self.usage = self.usage.plus(reasoner.usage)
        return outcomes

    def _refusal(self, bodies: list[str]) -> Problem | None:
        """Only first calls are priced, and what a reasoner charges is not known."""
        price = Usage(len(bodies), sum(map(estimate_tokens, bodies)))
        if not self._options.dry_run:
            return self._spending.refusal(price)
        self.usage = self.usage.plus(price)
        self.bodies += bodies if self._options.verbose else ()
        return None


def _smaller(batch: ReviewBatch) -> list[ReviewBatch]:
    parts = fitted(batch, batch.tokens // 2) if batch.tokens > _FEWEST_TOKENS else []
    return [] if parts == [batch] else parts
