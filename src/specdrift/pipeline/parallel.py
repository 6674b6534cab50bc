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
from itertools import chain, takewhile
from typing import BinaryIO, TypeVar

from specdrift.model.problems import SpecdriftError
from specdrift.pipeline.session import Session

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Task = Callable[[], object]

# Each worker has a share of the memory too.
_MOST_WORKERS = 4
_MOST_BATCHES = 256


def spread(
    session: Session, work: Callable[[Item], Outcome], items: Sequence[Item]
) -> list[Outcome]:
    """`work` done on each item."""
    count = min(usable_cores(session), len(items))
    shares = [_share(items, number, count) for number in range(count)]
    with ExitStack() as workers:
        pipes = [workers.enter_context(_worker(session, work, share)) for share in shares[1:]]
        outcomes = [work(item) for share in shares[:1] for item in share]
        for pipe, share in zip(pipes, shares[1:], strict=True):
            outcomes += _collect(pipe, work, share)
    return outcomes


def cache_ahead(
    session: Session, theirs: Sequence[Task], ours: Sequence[Task] = (), modules: Sequence[str] = ()
) -> None:
    """Do the tasks, only for what they memoise. This core joins in once it has imported `modules`.

    It starts on `ours` and the others on `theirs`, and whoever runs out helps with the rest.
    A failure is left for the stage that finds nothing cached, and does the work itself.
    """
    owners = os.getpid(), os.getppid()

    def do(*queues: Iterator[Task]) -> None:
        for task in takewhile(lambda _: os.getppid() in owners, chain(*queues)):
            with suppress(SpecdriftError):
                task()

    def new_entries(_: None) -> dict[str, bytes]:
        do(their_queue, our_queue)
        return session.store.take_new()

    with _queue(theirs) as their_queue, _queue(ours) as our_queue, ExitStack() as workers:
        others = range(min(usable_cores(session) - 1, len(theirs) + len(ours)))
        pipes = [workers.enter_context(_worker(session, new_entries, [None])) for _ in others]
        for module in modules:
            import_module(module)
        do(our_queue, their_queue)
        for pipe in pipes:
            session.store.add(_collect(pipe, lambda _: dict[str, bytes](), [None])[0])


@contextmanager
def _queue(tasks: Sequence[Task]) -> Iterator[Iterator[Task]]:
    """A pipe holds a byte for each batch, so each goes to the first process that is free."""
    count = min(len(tasks), _MOST_BATCHES)
    reading, writing = os.pipe()
    os.write(writing, bytes(range(count)))
    os.close(writing)
    try:
        taken = iter(lambda: os.read(reading, 1), b"")
        yield (task for byte in taken for task in _share(tasks, byte[0], count))
    finally:
        os.close(reading)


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


def _share(items: Sequence[Item], number: int, count: int) -> Sequence[Item]:
    """Neighbours tend to share files, so each share is one stretch."""
    return items[len(items) * number // count : len(items) * (number + 1) // count]


@contextmanager
def _worker(
    session: Session, work: Callable[[Item], Outcome], share: Sequence[Item]
) -> Iterator[BinaryIO | None]:
    """The pipe that its outcomes arrive on, or None if the system has no process to spare."""
    session.store.close()  # a connection must not be open across a fork
    reading, writing = os.pipe()
    parent = os.getpid()
    try:
        pid = os.fork()
    except OSError:
        pid = None
    if pid == 0:
        try:
            os.close(reading)
            session.git.disown()
            # Looking for pydantic's plugins takes a tenth of the time of validating a config.
            os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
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
