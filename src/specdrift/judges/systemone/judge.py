"""The System One judge: the cache first, then as few requests as will do."""

import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from specdrift.judges.systemone.pins import is_lasting
from specdrift.judges.systemone.providers import Endpoint
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.model.questions import Answer, Ask, Usage
from specdrift.model.text import digest
from specdrift.store import Store

if TYPE_CHECKING:  # a run whose answers are all cached makes no request
    from specdrift.judges.systemone.batches import Batch
    from specdrift.judges.systemone.client import Client
    from specdrift.judges.systemone.client_process import ClientProcess

Outcomes = dict[Ask, Answer | Problem]

# A long round is saved as it goes, so that even a kill loses little.
_REQUESTS_PER_FLUSH = 50

ALIAS_LIFETIME = 24 * 60 * 60  # seconds; a name such as `jev-latest` may move to another model


class SystemOne:
    """`patience` is the seconds that a failing service gets, in all."""

    def __init__(
        self,
        endpoint: Endpoint,
        store: Store | None,
        concurrency: int | None = None,
        patience: float | None = None,
        on_progress: Callable[[int, int], None] | None = None,
    ) -> None:
        self.endpoint = endpoint
        self.usage = Usage()
        self._cache = AnswerCache(endpoint, store)
        self._concurrency = concurrency or endpoint.preset.concurrency
        self._patience = patience
        self._on_progress = on_progress or (lambda done, total: None)
        self._client: Client | ClientProcess | None = None
        self._asked: dict[Ask, None] = {}  # since the last `receive`, in order
        self._outcomes: Outcomes = {}
        self._batches: list[Batch] = []  # those that are out

    def price(self, asks: Sequence[Ask]) -> Usage:
        """An estimate for what is not cached."""
        _, batches = self._look_up(asks)
        return self.endpoint.usage(sum(batch.tokens for batch in batches), len(batches))

    def bodies(self, asks: Sequence[Ask]) -> list[str]:
        _, batches = self._look_up(asks)
        return [batch.body(self.endpoint.model) for batch in batches]

    def send(self, asks: Sequence[Ask]) -> None:
        """Start on those that are not cached, and return while the requests are out."""
        new = [ask for ask in asks if ask not in self._asked]
        self._asked |= dict.fromkeys(new)
        cached, batches = self._look_up(new)
        self._outcomes |= cached
        if batches:
            try:
                self._start(batches)
            except SpecdriftError as error:
                self._outcomes |= {ask: error.problem for ask in new if ask not in cached}

    def receive(self) -> Outcomes:
        """Wait for all that was sent since the last call."""
        if self._batches:
            try:
                self._wait_and_divide()
            except SpecdriftError as error:
                self._outcomes = dict.fromkeys(self._asked, error.problem) | self._outcomes
            finally:
                self._cache.flush()
        outcomes = {ask: self._outcomes[ask] for ask in self._asked}
        self._asked, self._outcomes = {}, {}
        return outcomes

    def answer(self, asks: Sequence[Ask]) -> Outcomes:
        self.send(asks)
        return self.receive()

    def close(self) -> None:
        """Requests that are still out are called off."""
        if self._client is not None:
            self._client.close()
        self._client, self._asked, self._batches = None, {}, []

    def _look_up(self, asks: Sequence[Ask]) -> tuple[Outcomes, list["Batch"]]:
        cached: Outcomes = dict(self._cache.find(asks))
        missing = [ask for ask in asks if ask not in cached]
        if not missing:
            return cached, []
        from specdrift.judges.systemone.batches import pack

        return cached, pack(missing, self.endpoint)

    def _start(self, batches: list["Batch"]) -> None:
        if self._client is None:
            from specdrift.judges.systemone.client_process import open_client

            self._client = open_client(self.endpoint, self._concurrency, self._patience)
        self._batches += batches
        self._client.send(batches)

    def _wait_and_divide(self) -> None:
        """A request that is refused as too large is sent again in parts.

        Some models put every question in each prompt, so the questions may be what is too large.
        """
        from specdrift.judges.systemone.batches import divide

        while refused := [b for b in self._wait() if len(b.asks) > 1 and self._is_too_large(b)]:
            smaller = []
            for batch in refused:
                # If one question is too much already, it is the state that has to shrink.
                shortest, *halves = divide(batch, self.endpoint)
                self._start([shortest])
                self._wait()
                if not self._is_too_large(shortest):
                    smaller += halves
            self._start(smaller)

    def _wait(self) -> list["Batch"]:
        """Note the outcomes of the batches that are out, and give those batches."""
        batches, self._batches = self._batches, []
        assert self._client is not None
        self._on_progress(0, len(batches))
        for done, (position, outcomes, usage) in enumerate(self._client.receive(), 1):
            self.usage = self.usage.plus(usage)
            for name, outcome in outcomes.items():
                asks = batches[position].asks[name]
                if isinstance(outcome, Answer):
                    self._cache.keep(asks[0], outcome)
                self._outcomes |= dict.fromkeys(asks, outcome)
            if done % _REQUESTS_PER_FLUSH == 0:
                self._cache.flush()
            self._on_progress(done, len(batches))
        return batches

    def _is_too_large(self, batch: "Batch") -> bool:
        first_ask = next(iter(batch.asks.values()))[0]
        outcome = self._outcomes[first_ask]
        return isinstance(outcome, Problem) and outcome.kind == "budget"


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
            ask: self._answer_from(ask, entries[key]) for ask, key in keys.items() if key in entries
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

    def _answer_from(self, ask: Ask, entry: tuple[float, str, tuple[float, ...]]) -> Answer | None:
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
