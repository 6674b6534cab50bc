"""Requests to one System One endpoint, with its key. They run while the caller does other work."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from functools import partial

from specdrift.judges.http.connection import (
    CertificateError,
    Connection,
    NoReplyError,
    UnreadableError,
    bearer,
)
from specdrift.judges.http.loop import LoopThread
from specdrift.judges.http.replies import Reply
from specdrift.judges.http.retries import RETRIES, Failure, Retrier
from specdrift.judges.systemone import failures
from specdrift.judges.systemone.batches import Batch, Received
from specdrift.judges.systemone.contract import ANSWER_PATH, MODELS_PATH
from specdrift.judges.systemone.keys import Key, environment_key, find_key, saved_key
from specdrift.judges.systemone.providers import Endpoint, timeout_override
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.model.questions import Answer, Usage

# Enough to connect to most servers. One that takes longer is not waited for.
_SECONDS_TO_LEAVE = 0.1


class Client:
    def __init__(self, endpoint: Endpoint, concurrency: int, patience: float | None) -> None:
        self._endpoint = endpoint
        self._concurrency = concurrency
        # The keyring is slow to open, so a server that may need no key must ask for one first.
        self._key = find_key(endpoint) if endpoint.needs_key else environment_key(endpoint.provider)
        if self._key is None and endpoint.needs_key:
            raise SpecdriftError(*failures.missing_key(endpoint))
        self._tried_keyring = False
        override = timeout_override()
        timeout = override or endpoint.preset.timeout
        patience = patience and max(patience, override or 0)
        self._retrier = Retrier(concurrency, timeout, (RETRIES + 1) * timeout, patience)
        self._counted = 0  # of the requests that the retrier has sent
        self._departures = threading.Semaphore(0)
        self._connection = Connection(endpoint.base_url, self._departures.release)
        self._pending: dict[Future[Reply | Problem], Batch] = {}
        self._loop = LoopThread()

    def send(self, batches: Sequence[Batch]) -> None:
        """It returns once they have left, since work in the caller's thread would hold them up."""
        free_slots = self._concurrency - len(self._pending)
        while self._departures.acquire(blocking=False):
            pass  # those of earlier requests
        for batch in batches:
            self._pending[self._start(ANSWER_PATH, batch)] = batch
        for _ in range(min(len(batches), free_slots)):
            if not self._departures.acquire(timeout=_SECONDS_TO_LEAVE):
                break

    def receive(self) -> Iterator[Received]:
        """What comes of each batch that was sent, as it comes."""
        # Only now, so that pydantic loads during the round trip.
        from specdrift.judges.systemone.reading import read_answers, read_usage

        pending, self._pending = self._pending, {}
        positions = {future: position for position, future in enumerate(pending)}
        for done in self._loop.as_completed(positions):
            batch, reply = pending.pop(done), done.result()
            if isinstance(reply, Problem):
                outcomes: dict[str, Answer | Problem] = dict.fromkeys(batch.asks, reply)
                usage = Usage()
            else:
                outcomes = read_answers(reply, batch, self._endpoint)
                usage = read_usage(reply, batch, self._endpoint)
            for name, outcome in outcomes.items():
                if isinstance(outcome, Problem) and self._key:
                    outcomes[name] = outcome._replace(message=self._key.hidden_in(outcome.message))
            # A request that was never sent, since the others had failed, does not count.
            requests = self._retrier.sent - self._counted
            self._counted += requests
            yield Received(positions.pop(done), outcomes, usage._replace(requests=requests))

    def get_models(self) -> Reply | Problem:
        [done] = self._loop.as_completed([self._start(MODELS_PATH, None)])
        return done.result()

    def close(self) -> None:
        self._loop.close(self._connection.close)

    def _start(self, path: str, batch: Batch | None) -> Future[Reply | Problem]:
        return self._loop.start(self._retrier.request(partial(self._try, path, batch)))

    async def _try(self, path: str, batch: Batch | None, timeout: float) -> Reply | Failure:
        # Bodies are made only now, so that a long queue does not hold thousands of them.
        body = batch.body(self._endpoint.model).encode(errors="replace") if batch else None
        key, url = self._key, self._endpoint.base_url
        try:
            headers = bearer(key.value if key else None)
            reply = await self._connection.exchange(path, body, headers, timeout)
        except CertificateError as error:
            return Failure(error.problem(url))
        except UnreadableError as error:
            hint = "Check that the address is that of a System One server."
            return Failure(Problem("protocol", f"{url} {error}.", hint))
        except NoReplyError as error:
            return Failure(failures.unavailable(self._endpoint, str(error)))
        if reply.status == 200:
            return reply
        if key is None and failures.is_key_refused(reply) and self._key_from_keyring():
            return await self._try(path, batch, timeout)
        return Failure(failures.explain(reply, self._endpoint, key), reply)

    def _key_from_keyring(self) -> Key | None:
        if not self._tried_keyring:
            self._tried_keyring = True
            self._key = saved_key(self._endpoint.provider)
        return self._key
