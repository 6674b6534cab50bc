"""Using the machine's other cores.

Workers are forks, since they need the snapshot and the plan that are already in memory. A pool
would leave them waiting for ever if this process were killed; these notice, and stop.
"""

import os
import pickle
import select
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from typing import BinaryIO, TypeVar

from specdrift.pipeline.session import Session

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# Each worker has a share of the memory too.
_MOST_WORKERS = 4


def spread(
    session: Session, work: Callable[[Item], Outcome], items: Sequence[Item]
) -> list[Outcome]:
    """`work` done on each item."""
    count = min(usable_cores(session), len(items))
    # Neighbours tend to share files, so each share is one stretch.
    shares = [items[len(items) * n // count : len(items) * (n + 1) // count] for n in range(count)]
    with ExitStack() as workers:
        pipes = [workers.enter_context(_worker(session, work, share)) for share in shares[1:]]
        outcomes = [work(item) for share in shares[:1] for item in share]
        for pipe, share in zip(pipes, shares[1:], strict=True):
            outcomes += _collect(pipe, work, share)
    return outcomes


@contextmanager
def caching_ahead(session: Session, work: Callable[[], object]) -> Iterator[Callable[[], None]]:
    """Do `work` on another core, only for what it memoises. Yields a function that waits for that.

    A failure is left for this process to meet, when it finds nothing cached and does the work.
    """

    def entries(_: None) -> dict[str, bytes]:
        work()
        return session.store.take_new()

    with _worker(session, entries, [None]) as pipe:

        def wait() -> None:
            for new in _collect(pipe, lambda _: dict[str, bytes](), [None]):
                session.store.add(new)

        yield wait


def while_importing(
    session: Session, work: Callable[[Item], Outcome], item: Item, modules: Sequence[str]
) -> Outcome:
    """`work(item)` on another core, while this one imports as many of `modules` as fit the wait."""
    if usable_cores(session) == 1:
        return work(item)
    with _worker(session, work, [item]) as pipe:
        for module in modules:
            if pipe and not select.select([pipe], [], [], 0)[0]:
                import_module(module)
        return _collect(pipe, work, [item])[0]


def usable_cores(session: Session) -> int:
    # Elsewhere, and beside other threads, a fork is not safe.
    if not session.may_fork or sys.platform != "linux" or threading.active_count() > 1:
        return 1
    return min(len(os.sched_getaffinity(0)), _MOST_WORKERS)


@contextmanager
def _worker(
    session: Session, work: Callable[[Item], Outcome], share: Sequence[Item]
) -> Iterator[BinaryIO | None]:
    """The pipe that its outcomes arrive on, or None if the system has no process to spare."""
    session.close()
    reading, writing = os.pipe()
    parent = os.getpid()
    try:
        pid = os.fork()
    except OSError:
        pid = None
    if pid == 0:
        try:
            os.close(reading)
            outcomes = [work(item) for item in share if os.getppid() == parent]
            session.close()
            with os.fdopen(writing, "wb") as pipe:
                pickle.dump(outcomes, pipe)
        finally:
            os._exit(0)
    os.close(writing)
    try:
        with os.fdopen(reading, "rb") as results:
            yield results if pid else None
    finally:
        if pid:
            with suppress(ProcessLookupError, ChildProcessError):  # a host program may reap it
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)


def _collect(
    pipe: BinaryIO | None, work: Callable[[Item], Outcome], share: Sequence[Item]
) -> list[Outcome]:
    """What a worker does not deliver is done here, where its error can be raised."""
    try:
        outcomes: list[Outcome] = pickle.loads(pipe.read() if pipe else b"")
    except (EOFError, pickle.UnpicklingError):
        outcomes = [work(item) for item in share]
    return outcomes
