"""Requests to one server: bounded, paced, retried, and called off once they are hopeless."""

import asyncio
import math
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from time import monotonic
from typing import NamedTuple

from specdrift.judges.http.replies import Reply
from specdrift.model.problems import Problem

# As in TypeSafe's SDK. The wait is in seconds, and the jitter is the share that may be cut from it.
RETRIES = 2
FIRST_WAIT = 0.5
JITTER = 0.25

# This many requests that fail in a row, retries and all, are an outage.
_OUTAGE = 8
# No other request would fare better: a bad key, an unknown model, an untrusted certificate.
_FATAL = ("auth", "model", "config")


class Pacer:
    """Finds the rate that a service takes, which is set for each organisation and not published.

    A 429 holds every request back and halves how many may be out. Answers slowly raise that again.
    """

    def __init__(self) -> None:
        self._limit = math.inf
        self._out = 0
        self._pauses = 0
        self._changed = asyncio.Event()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        while self._pauses or self._out + 1 > self._limit:
            await self._next_change()
        self._out += 1
        try:
            yield
        finally:
            self._out -= 1
            self._changed.set()

    def speed_up(self) -> None:
        self._limit += 1 / self._limit  # one more for each full round of answers, as TCP does

    async def slow_down(self, seconds: float) -> None:
        # Requests that left together are refused together, which is one sign and not many.
        if not self._pauses:
            self._limit = max(1, (self._out + 1) / 2)
        self._pauses += 1
        try:
            await asyncio.sleep(seconds)
            while self._out:  # what the service did take still counts against its limit
                await self._next_change()
        finally:
            self._pauses -= 1
            self._changed.set()

    async def _next_change(self) -> None:
        self._changed.clear()
        await self._changed.wait()


class Patience:
    """The time allowed for failures. It runs down only while a failed request is unsettled."""

    def __init__(self, seconds: float | None) -> None:
        self._left = math.inf if seconds is None else seconds
        self._failing: set[object] = set()
        self._since = 0.0

    @property
    def left(self) -> float:
        return self._left - (monotonic() - self._since if self._failing else 0.0)

    def failed(self, request: object, tried_at: float) -> None:
        """The failed try counts too, unless its time is counted already."""
        if not self._failing:
            self._since = max(self._since, tried_at)
        self._failing.add(request)

    def settled(self, request: object) -> None:
        if self._failing == {request}:
            self._left, self._since = self.left, monotonic()
        self._failing.discard(request)


class Failure(NamedTuple):
    """Why one try was no good."""

    problem: Problem
    reply: Reply | None = None

    @property
    def is_rate_limit(self) -> bool:
        return self.reply is not None and self.reply.status == 429


# One try, given the seconds that it may take.
Try = Callable[[float], Awaitable[Reply | Failure]]


def wait_before_retry(retries_so_far: int, reply: Reply | None) -> float:
    """What the server asks for, or else twice as long as the last time."""
    if reply and (seconds := reply.retry_after) is not None:
        return seconds
    return FIRST_WAIT * 2.0**retries_so_far * (1 - JITTER * os.urandom(1)[0] / 256)


class Retrier:
    """In seconds: `timeout` for a try, `total` for a request, `patience` for all that fail."""

    def __init__(
        self, concurrency: int, timeout: float, total: float, patience: float | None = None
    ) -> None:
        self.sent = 0  # requests, not counting their retries
        self._timeout = timeout
        self._total = total
        self._patience = Patience(patience)
        self._pacer = Pacer()
        self._rate_limited: set[object] = set()  # the requests refused since the last answer
        self._slots = asyncio.Semaphore(concurrency)
        self._under_way: set[asyncio.Timeout] = set()
        self._failures_in_a_row = 0
        self._given_up: Problem | None = None  # why no more requests are sent

    async def request(self, try_once: Try) -> Reply | Problem:
        async with self._slots:
            if self._given_up:
                return self._given_up
            self.sent += 1
            try:
                # It has no deadline until `_give_up` sets one.
                async with asyncio.timeout(None) as request:
                    self._under_way.add(request)
                    outcome = await self._with_retries(try_once, request)
            except TimeoutError:
                assert self._given_up is not None
                return self._given_up
            finally:
                self._under_way.discard(request)
                self._patience.settled(request)
            self._record(outcome)
            return outcome

    async def _with_retries(self, try_once: Try, request: object) -> Reply | Problem:
        retries, deadline = 0, math.inf
        failure: Failure | None = None
        while True:
            async with self._pacer.turn():
                if failure and failure.is_rate_limit and request not in self._rate_limited:
                    # Others were answered meanwhile: it is in a queue, and has not failed.
                    retries, deadline = 0, math.inf
                started = monotonic()
                deadline = min(deadline, started + self._total)
                timeout = min(self._timeout, self._patience.left, deadline - started)
                if failure and timeout <= 0:
                    return failure.problem
                outcome = await try_once(max(timeout, 0))
            if isinstance(outcome, Reply):
                return outcome
            failure = outcome
            if not failure.problem.retryable:
                return failure.problem
            self._patience.failed(request, started)
            wait = wait_before_retry(retries, failure.reply)
            time_left = min(self._patience.left, deadline - monotonic())
            if retries == RETRIES or wait >= time_left:
                return failure.problem
            if failure.is_rate_limit and self._given_up:
                return failure.problem
            retries += 1
            if failure.is_rate_limit:
                self._rate_limited.add(request)
                await self._pacer.slow_down(wait)
            else:
                await asyncio.sleep(wait)

    def _record(self, outcome: Reply | Problem) -> None:
        """Decide from one request's outcome whether the others should go on."""
        if isinstance(outcome, Reply):
            self._failures_in_a_row = 0
            self._pacer.speed_up()
            while self._rate_limited:
                self._patience.settled(self._rate_limited.pop())
        elif outcome.kind in _FATAL:
            self._give_up(outcome)
        elif outcome.retryable:
            self._failures_in_a_row += 1
            if self._patience.left <= 0:
                self._give_up(outcome)
            elif self._failures_in_a_row >= _OUTAGE:
                self._given_up = outcome  # those under way may still finish

    def _give_up(self, problem: Problem) -> None:
        self._given_up = problem
        while self._under_way:
            self._under_way.pop().reschedule(0)
