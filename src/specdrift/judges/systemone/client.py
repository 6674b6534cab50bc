"""Requests to one endpoint: bounded, paced, retried, and called off once they are hopeless."""

import asyncio
import math
from collections.abc import Callable
from time import monotonic
from typing import NamedTuple

from specdrift.judges.systemone import failures
from specdrift.judges.systemone.batches import Batch
from specdrift.judges.systemone.connection import (
    ANSWER_PATH,
    Connection,
    NoReplyError,
    UnreadableError,
    bearer,
)
from specdrift.judges.systemone.keys import Key, environment_key, find_key, saved_key
from specdrift.judges.systemone.pacing import RETRIES, TRIES_IN_ALL, Pacer, Patience, backoff
from specdrift.judges.systemone.providers import Endpoint, timeout_override
from specdrift.judges.systemone.replies import Reply
from specdrift.model.problems import Problem, SpecdriftError

# This many requests that fail in a row, retries and all, are an outage.
_OUTAGE = 8


class _Try(NamedTuple):
    outcome: Reply | Problem
    wait: float | None = None  # what the server asked for
    rate_limited: bool = False


class Client:
    def __init__(
        self,
        endpoint: Endpoint,
        concurrency: int,
        patience: float | None = None,
        on_sent: Callable[[], None] = lambda: None,
    ) -> None:
        self._endpoint = endpoint
        # The keyring is slow to open, so a server that may need no key must ask for one first.
        self.key = find_key(endpoint) if endpoint.needs_key else environment_key(endpoint.provider)
        if self.key is None and endpoint.needs_key:
            raise SpecdriftError(*failures.missing_key(endpoint))
        self._tried_keyring = False
        override = timeout_override()
        self._timeout = override or endpoint.preset.timeout
        self._patience = Patience(patience and max(patience, override or 0))
        self._pacer = Pacer()
        self._rate_limited: set[object] = set()  # the requests refused since the last answer
        self._slots = asyncio.Semaphore(concurrency)
        self._connection = Connection(endpoint.base_url, on_sent)
        self._under_way: set[asyncio.Timeout] = set()
        self._failures_in_a_row = 0
        self._hopeless: Problem | None = None
        self.sent = 0  # requests, not counting their retries

    async def request(self, batch: Batch | None, path: str = ANSWER_PATH) -> Reply | Problem:
        """A 200, or why there is none. With no batch, a GET."""
        async with self._slots:
            if self._hopeless:
                return self._hopeless
            try:
                async with asyncio.timeout(None) as call_off:
                    self._under_way.add(call_off)
                    outcome = await self._with_retries(path, batch, call_off)
            except TimeoutError:
                assert self._hopeless is not None
                return self._hopeless
            finally:
                self._under_way.discard(call_off)
                self._patience.settled(call_off)
            self._take_note(outcome)
            return outcome

    async def close(self) -> None:
        await self._connection.close()

    async def _with_retries(
        self, path: str, batch: Batch | None, request: object
    ) -> Reply | Problem:
        # Bodies are made only now, so that a long queue does not hold thousands of them.
        body = batch.body(self._endpoint.model).encode(errors="replace") if batch else None
        self.sent += 1
        retries, deadline, tried = 0, math.inf, None
        while True:
            async with self._pacer.turn():
                if tried and tried.rate_limited and request not in self._rate_limited:
                    # Others were answered meanwhile: it is in a queue, and has not failed.
                    retries, deadline = 0, math.inf
                started = monotonic()
                deadline = min(deadline, started + TRIES_IN_ALL * self._timeout)
                timeout = min(self._timeout, self._patience.left, deadline - started)
                if tried and timeout <= 0:
                    return tried.outcome
                tried = await self._try(path, body, max(timeout, 0))
            if isinstance(tried.outcome, Reply) or not tried.outcome.retryable:
                return tried.outcome
            self._patience.failed(request, started)
            wait = backoff(retries) if tried.wait is None else tried.wait
            time_left = min(self._patience.left, deadline - monotonic())
            if retries == RETRIES or wait >= time_left or (tried.rate_limited and self._hopeless):
                return tried.outcome
            retries += 1
            if tried.rate_limited:
                self._rate_limited.add(request)
                await self._pacer.slow_down(wait)
            else:
                await asyncio.sleep(wait)

    async def _try(self, path: str, body: bytes | None, timeout: float) -> _Try:
        key = self.key
        try:
            headers = bearer(key.value if key else None)
            reply = await self._connection.exchange(path, body, headers, timeout)
        except UnreadableError as error:
            hint = "Check that the address is that of a System One server."
            return _Try(Problem("protocol", f"{self._endpoint.base_url} {error}.", hint))
        except NoReplyError as error:
            return _Try(failures.unavailable(self._endpoint, str(error)))
        if reply.status == 200:
            return _Try(reply)
        if key is None and failures.is_key_refused(reply) and self._key_from_keyring():
            return await self._try(path, body, timeout)
        problem = failures.explain(reply, self._endpoint, key)
        return _Try(problem, reply.retry_after, rate_limited=reply.status == 429)

    def _key_from_keyring(self) -> Key | None:
        if not self._tried_keyring:
            self._tried_keyring = True
            self.key = saved_key(self._endpoint.provider)
        return self.key

    def _take_note(self, outcome: Reply | Problem) -> None:
        if isinstance(outcome, Reply):
            self._failures_in_a_row = 0
            self._pacer.speed_up()
            while self._rate_limited:
                self._patience.settled(self._rate_limited.pop())
        elif outcome.kind in ("auth", "model"):
            self._give_up(outcome)
        elif outcome.retryable:
            self._failures_in_a_row += 1
            if self._patience.left <= 0:
                self._give_up(outcome)
            elif self._failures_in_a_row >= _OUTAGE:
                self._hopeless = outcome  # those under way may still finish

    def _give_up(self, problem: Problem) -> None:
        self._hopeless = problem
        while self._under_way:
            self._under_way.pop().reschedule(0)
