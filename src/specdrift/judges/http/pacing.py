"""When a request may go, and when a failing service is given up."""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic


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
    """A clock that runs only while some request has failed and is not settled yet."""

    def __init__(self, seconds: float | None) -> None:
        self._left = math.inf if seconds is None else seconds
        self._troubled: set[object] = set()
        self._since = 0.0

    @property
    def left(self) -> float:
        return self._left - (monotonic() - self._since if self._troubled else 0.0)

    def failed(self, request: object, tried_at: float) -> None:
        """The failed try counts too, unless its time is counted already."""
        if not self._troubled:
            self._since = max(self._since, tried_at)
        self._troubled.add(request)

    def settled(self, request: object) -> None:
        if self._troubled == {request}:
            self._left, self._since = self.left, monotonic()
        self._troubled.discard(request)
