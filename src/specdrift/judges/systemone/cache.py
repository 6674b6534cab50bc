"""Answers that were paid for once, by question."""

import time
from collections.abc import Iterable
from functools import cache

from specdrift.judges.systemone.pins import is_lasting
from specdrift.judges.systemone.providers import Endpoint
from specdrift.model.questions import Answer, Ask
from specdrift.model.text import digest
from specdrift.store import Store

ALIAS_LIFETIME = 24 * 60 * 60  # seconds; a name such as `jev-latest` may move to another model


class AnswerCache:
    """An entry is the time, the model's name and the probabilities. With no store, all miss."""

    def __init__(self, endpoint: Endpoint, store: Store | None) -> None:
        self._endpoint = endpoint
        self._store = store
        self._state_digest = cache(digest)  # many asks share one large state

    def find(self, asks: Iterable[Ask]) -> dict[Ask, Answer]:
        if self._store is None:
            return {}
        keys = {ask: self._key(ask) for ask in asks}
        entries = self._store.get_many(keys.values())
        found = {
            ask: self._revive(ask, entries[key]) for ask, key in keys.items() if key in entries
        }
        return {ask: answer for ask, answer in found.items() if answer is not None}

    def keep(self, ask: Ask, answer: Answer) -> None:
        if self._store is not None:
            numbers = tuple(p for _, p in answer.probabilities) or (answer.probability,)
            self._store.put(self._key(ask), (time.time(), answer.model, numbers))

    def flush(self) -> None:
        if self._store is not None:
            self._store.flush()

    def _key(self, ask: Ask) -> str:
        """Not a memo key: answers outlive an upgrade of specdrift."""
        where = (self._endpoint.base_url, self._endpoint.model)
        state = self._state_digest(ask.state)
        return digest("answer", where, state, tuple(ask.question), ask.sample)

    def _revive(self, ask: Ask, entry: tuple[float, str, tuple[float, ...]]) -> Answer | None:
        try:
            saved_at, model, numbers = entry
            if not self._is_fresh(saved_at, model) or not all(0 <= p <= 1 for p in numbers):
                return None
            if ask.question.type == "noul":
                [probability] = numbers
                return Answer("noul", model, probability, cached=True)
            names = [name for name, _ in ask.question.criteria]
            pairs = tuple(zip(names, numbers, strict=True))
            return Answer.from_distribution(ask.question.type, model, pairs)._replace(cached=True)
        except (TypeError, ValueError, AttributeError, ZeroDivisionError):
            return None

    def _is_fresh(self, saved_at: float, model: str) -> bool:
        lasting = is_lasting(self._endpoint.model, model)
        return lasting or abs(time.time() - saved_at) < ALIAS_LIFETIME
