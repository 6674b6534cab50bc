"""The System One judge: the cache first, then as few requests as will do."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from specdrift.judges.systemone.batches import Batch, divide, pack
from specdrift.judges.systemone.cache import AnswerCache
from specdrift.judges.systemone.providers import Endpoint
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.model.questions import Answer, Ask, Usage
from specdrift.store import Store

if TYPE_CHECKING:
    from specdrift.judges.systemone.client import Client
    from specdrift.judges.systemone.client_process import ClientProcess

Outcomes = dict[Ask, Answer | Problem]

# A long round is saved as it goes, so that even a kill loses little.
_REQUESTS_PER_FLUSH = 50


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
                self._wait_until_they_fit()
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

    def _look_up(self, asks: Sequence[Ask]) -> tuple[Outcomes, list[Batch]]:
        cached: Outcomes = dict(self._cache.find(asks))
        return cached, pack((ask for ask in asks if ask not in cached), self.endpoint)

    def _start(self, batches: list[Batch]) -> None:
        if self._client is None:
            from specdrift.judges.systemone.client_process import open_client

            self._client = open_client(self.endpoint, self._concurrency, self._patience)
        self._batches += batches
        self._client.send(batches)

    def _wait_until_they_fit(self) -> None:
        """Some models put every question in each prompt, so it may be those that are too many."""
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

    def _wait(self) -> list[Batch]:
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

    def _is_too_large(self, batch: Batch) -> bool:
        first_ask = next(iter(batch.asks.values()))[0]
        outcome = self._outcomes[first_ask]
        return isinstance(outcome, Problem) and outcome.kind == "budget"
