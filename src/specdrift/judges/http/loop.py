"""Async work behind a synchronous face.

The event loop has a thread of its own. So the caller may have a loop running already, keeps Ctrl-C
to itself, and is free to do other things while requests are out.
"""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Collection, Coroutine, Iterator
from concurrent.futures import Future
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")

_POLL_SECONDS = 0.2  # on Windows, Ctrl-C cannot end a wait that has no timeout


class LoopThread:
    def __init__(self) -> None:
        self._for_caller: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def start(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def as_completed(self, futures: Collection[Future[T]]) -> Iterator[Future[T]]:
        """Each as it finishes. The wait is spent on what the loop hands to `in_caller`."""
        finished: list[Future[T]] = []
        for future in futures:
            future.add_done_callback(lambda f: self._for_caller.put(partial(finished.append, f)))
        for _ in range(len(futures)):
            while not finished:
                try:
                    call = self._for_caller.get(timeout=_POLL_SECONDS)
                except Empty:
                    continue
                call()
            yield finished.pop()

    async def in_caller(self, function: Callable[[], T]) -> T:
        """Call it in the thread that waits, since snapshots and the store are not thread-safe."""
        result: Future[T] = Future()

        def call() -> None:
            if result.set_running_or_notify_cancel():
                try:
                    result.set_result(function())
                except Exception as error:
                    result.set_exception(error)

        self._for_caller.put(call)
        return await asyncio.wrap_future(result)

    def close(self, clean_up: Callable[[], Awaitable[None]] | None = None) -> None:
        """Cancel what still runs and let it end, then await `clean_up` and end the thread."""
        try:
            self.start(self._wind_down(clean_up)).result()
        finally:
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    async def _wind_down(self, clean_up: Callable[[], Awaitable[None]] | None) -> None:
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
        if clean_up:
            await clean_up()
        await self._loop.shutdown_asyncgens()
