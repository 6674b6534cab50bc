"""Asking the model afresh: a cached answer would hide the very change that a canary looks for."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import NamedTuple

from specdrift.judges.systemone.judge import Outcomes, SystemOne
from specdrift.judges.systemone.providers import Endpoint
from specdrift.model.problems import SpecdriftError
from specdrift.model.questions import Ask, Usage
from specdrift.model.settings import JudgeSettings
from specdrift.pipeline.judge.spending import Spending


class Model(NamedTuple):
    endpoint: Endpoint
    settings: JudgeSettings
    on_progress: Callable[[int, int], None] | None = None

    def ask(self, asks: Sequence[Ask]) -> tuple[Outcomes, Usage]:
        judge = SystemOne(self.endpoint, None, self.settings.concurrency, None, self.on_progress)
        with closing(judge):
            if refusal := Spending(self.settings).refusal(judge.price(asks)):
                hint = "Raise it under [judge], or take fewer cases or samples."
                raise SpecdriftError("limit", refusal.message, hint)
            return judge.answer(asks), judge.usage
