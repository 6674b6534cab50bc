"""The System One judge: the cache first, then as few requests as will do."""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from specdrift.judges.systemone.batches import Batch, divide, pack
from specdrift.judges.systemone.cache import AnswerCache
from specdrift.judges.systemone.providers import Endpoint
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.model.questions import Answer, Ask, Usage
from specdrift.store import Store

if TYPE_CHECKING:
    from specdrift.judges.http.replies import Reply
    from specdrift.judges.systemone.session import Client

Outcomes = dict[Ask, Answer | Problem]

# A long round is saved as it goes, so that even a kill loses little.
_REQUESTS_PER_FLUSH = 50


class SystemOne:
    """`patience` is the seconds that a failing service gets, in all.

    `meanwhile` is called once a round while its requests are out: a time to import things.
    """

    def __init__(
        self,
        endpoint: Endpoint,
        store: Store | None,
        concurrency: int | None = None,
        patience: float | None = None,
        on_progress: Callable[[int, int], None] | None = None,
        meanwhile: Callable[[], object] | None = None,
    ) -> None:
        self.endpoint = endpoint
        self.usage = Usage()
        self._cache = AnswerCache(endpoint, store)
        self._concurrency = concurrency or endpoint.preset.concurrency
        self._patience = patience
        self._on_progress = on_progress or (lambda done, total: None)
        self._meanwhile = meanwhile or (lambda: None)
        self._client: Client | None = None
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
            from specdrift.judges.systemone.session import Client

            self._client = Client(self.endpoint, self._concurrency, self._patience)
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
        import_module("specdrift.judges.systemone.reading")  # pydantic loads during the round trip
        self._meanwhile()
        client, batches, self._batches = self._client, self._batches, []
        assert client is not None
        self._on_progress(0, len(batches))
        for done, (batch, reply) in enumerate(client.receive(), 1):
            for name, outcome in self._read(batch, reply).items():
                if isinstance(outcome, Answer):
                    self._cache.keep(batch.asks[name][0], outcome)
                elif client.key:
                    outcome = outcome._replace(message=client.key.hidden_in(outcome.message))
                self._outcomes |= dict.fromkeys(batch.asks[name], outcome)
            if done % _REQUESTS_PER_FLUSH == 0:
                self._cache.flush()
            self._on_progress(done, len(batches))
        self.usage = self.usage._replace(requests=client.retrier.sent)
        return batches

    def _is_too_large(self, batch: Batch) -> bool:
        first_ask = next(iter(batch.asks.values()))[0]
        outcome = self._outcomes[first_ask]
        return isinstance(outcome, Problem) and outcome.kind == "budget"

    def _read(self, batch: Batch, reply: "Reply | Problem") -> dict[str, Answer | Problem]:
        from specdrift.judges.systemone.reading import read_answers, read_usage

        if isinstance(reply, Problem):
            return dict.fromkeys(batch.asks, reply)
        billed = read_usage(reply, batch, self.endpoint)
        self.usage = self.usage.plus(billed._replace(requests=0))
        return read_answers(reply, batch, self.endpoint)
