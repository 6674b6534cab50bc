"""The System One judge: the cache first, then as few requests as will do."""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from specdrift.judges.cache import AnswerCache
from specdrift.judges.systemone.batches import Batch, divide, pack
from specdrift.judges.systemone.providers import Endpoint
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.model.questions import Answer, Ask, Usage
from specdrift.store import Store

if TYPE_CHECKING:
    from specdrift.judges.systemone.replies import Reply
    from specdrift.judges.systemone.session import Session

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
        self._sent: list[Ask] = []
        self._session: Session | None = None

    def price(self, asks: Sequence[Ask]) -> Usage:
        """An estimate for what is not cached."""
        _, batches = self._look_up(asks)
        return self.endpoint.usage(sum(batch.tokens for batch in batches), len(batches))

    def bodies(self, asks: Sequence[Ask]) -> list[str]:
        _, batches = self._look_up(asks)
        return [batch.body(self.endpoint.model) for batch in batches]

    def send(self, asks: Sequence[Ask]) -> None:
        """Start on them, and return while the requests are out."""
        self._sent += asks

    def receive(self) -> Outcomes:
        """Wait for all that was sent since the last call."""
        sent, self._sent = self._sent, []
        return self.answer(sent)

    def answer(self, asks: Sequence[Ask]) -> Outcomes:
        outcomes, batches = self._look_up(asks)
        if batches:
            try:
                self._send_until_they_fit(batches, outcomes)
            except SpecdriftError as error:
                return {ask: outcomes.get(ask, error.problem) for ask in asks}
            finally:
                self._cache.flush()
        return {ask: outcomes[ask] for ask in asks}

    def close(self) -> None:
        if self._session is not None:
            self._session.close()
            self._session = None

    def _look_up(self, asks: Sequence[Ask]) -> tuple[Outcomes, list[Batch]]:
        cached: Outcomes = dict(self._cache.find(asks))
        return cached, pack((ask for ask in asks if ask not in cached), self.endpoint)

    def _send_until_they_fit(self, batches: list[Batch], outcomes: Outcomes) -> None:
        """Some models put every question in each prompt, so it may be those that are too many."""
        while batches:
            self._send(batches, outcomes)
            refused = [b for b in batches if len(b.asks) > 1 and _is_too_large(b, outcomes)]
            batches = []
            for batch in refused:
                # If one question is too much already, it is the state that has to shrink.
                shortest, *halves = divide(batch, self.endpoint)
                self._send([shortest], outcomes)
                if not _is_too_large(shortest, outcomes):
                    batches += halves

    def _send(self, batches: list[Batch], outcomes: Outcomes) -> None:
        if self._session is None:
            from specdrift.judges.systemone.session import Session

            self._session = Session(self.endpoint, self._concurrency, self._patience)
        client = self._session.client
        sent_before = client.sent
        self._on_progress(0, len(batches))
        for done, (batch, reply) in enumerate(self._session.send(batches, self._prepare), 1):
            for name, outcome in self._read(batch, reply).items():
                if isinstance(outcome, Answer):
                    self._cache.keep(batch.asks[name][0], outcome)
                elif client.key:
                    outcome = outcome._replace(message=client.key.hidden_in(outcome.message))
                outcomes.update(dict.fromkeys(batch.asks[name], outcome))
            if done % _REQUESTS_PER_FLUSH == 0:
                self._cache.flush()
            self._on_progress(done, len(batches))
        self.usage = self.usage.plus(Usage(requests=client.sent - sent_before))

    def _prepare(self) -> None:
        import_module("specdrift.judges.systemone.reading")
        self._meanwhile()

    def _read(self, batch: Batch, reply: "Reply | Problem") -> dict[str, Answer | Problem]:
        from specdrift.judges.systemone.reading import read_answers, read_usage

        if isinstance(reply, Problem):
            return dict.fromkeys(batch.asks, reply)
        billed = read_usage(reply, batch, self.endpoint)
        self.usage = self.usage.plus(billed._replace(requests=0))
        return read_answers(reply, batch, self.endpoint)


def _is_too_large(batch: Batch, outcomes: Outcomes) -> bool:
    outcome = outcomes[next(iter(batch.asks.values()))[0]]
    return isinstance(outcome, Problem) and outcome.kind == "budget"
