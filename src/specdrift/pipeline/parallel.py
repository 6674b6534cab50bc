"""Using the machine's other cores, through workers that are forks of this process."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from importlib import import_module
from itertools import chain, takewhile
from typing import TypeVar

from specdrift.fork import Channel, Fork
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
    with ExitStack() as stack:
        workers = [stack.enter_context(_doing(session, work, share)) for share in shares[1:]]
        outcomes = [work(item) for share in shares[:1] for item in share]
        for worker, share in zip(workers, shares[1:], strict=True):
            outcomes += _collect(worker, work, share)
    return outcomes


def cache_ahead(
    session: Session,
    ours: Sequence[Task],
    theirs: Sequence[Task] = (),
    modules: Sequence[str] = (),
    then: Callable[[Channel, Task], None] | None = None,
) -> Fork | None:
    """Do the tasks, only for what they memoise. This core joins in once it has imported `modules`.

    The first worker starts on `theirs` and all others on `ours`, and whoever runs out helps with
    the rest. A failure is left for the stage that finds nothing cached, and does the work itself.
    With `then`, the first worker runs that after `theirs`, helps when it calls the given task, and
    is returned.
    """
    owners = os.getpid(), os.getppid()

    def do(*queues: Iterator[Task]) -> int:
        done = 0
        for task in takewhile(lambda _: os.getppid() in owners, chain(*queues)):
            done += 1
            with suppress(SpecdriftError):
                task()
        return done

    def first(parent: Channel) -> None:
        def help_out() -> None:
            if done := do(our_queue):
                parent.send((done, session.store.take_new()))

        parent.send((do(their_queue), session.store.take_new()))
        if then:
            then(parent, help_out)
        else:
            help_out()

    def other(parent: Channel) -> None:
        parent.send((do(our_queue, their_queue), session.store.take_new()))

    with _queue(ours) as our_queue, _queue(theirs) as their_queue, ExitStack() as stack:
        left = len(ours) + len(theirs)
        roles = [first, *[other] * _MOST_WORKERS][: min(usable_cores(session) - 1, left)]
        workers = [
            (session.workers if then and role is first else stack).enter_context(
                _worker(session, role)
            )
            for role in roles
        ]
        for module in modules:
            import_module(module)
        left -= do(our_queue, their_queue)
        try:
            for number, worker in enumerate([*workers, *workers[:1]]):
                if number < len(workers) or left:
                    done, entries = worker.receive()
                    left -= done
                    session.store.add(entries)
        except EOFError:
            return None
    return workers[0] if then and workers else None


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
    with _doing(session, work, [item]) as worker:
        for module in takewhile(lambda _: not worker.is_ready(), modules):
            import_module(module)
        return _collect(worker, work, [item])[0]


def usable_cores(session: Session) -> int:
    # Elsewhere, and beside other threads, a fork is not safe.
    if not session.may_fork or sys.platform != "linux" or threading.active_count() > 1:
        return 1
    return min(len(os.sched_getaffinity(0)), _MOST_WORKERS)


def _share(items: Sequence[Item], number: int, count: int) -> Sequence[Item]:
    """Neighbours tend to share files, so each share is one stretch."""
    return items[len(items) * number // count : len(items) * (number + 1) // count]


def _doing(
    session: Session, work: Callable[[Item], Outcome], share: Sequence[Item]
) -> closing[Fork]:
    owner = os.getpid()

    def serve(parent: Channel) -> None:
        outcomes = [work(item) for item in share if os.getppid() == owner]
        session.close()
        parent.send(outcomes)

    return _worker(session, serve)


def _worker(session: Session, serve: Callable[[Channel], None]) -> closing[Fork]:
    def start(parent: Channel) -> None:
        session.disown()
        # Looking for pydantic's plugins takes a tenth of the time of validating a config.
        os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
        serve(parent)

    session.store.disconnect()  # a connection must not be open across a fork
    return closing(Fork(start))


def _collect(worker: Fork, work: Callable[[Item], Outcome], share: Sequence[Item]) -> list[Outcome]:
    """What a worker does not deliver is done here, where its error can be raised."""
    try:
        outcomes: list[Outcome] = worker.receive()
    except EOFError:
        outcomes = [work(item) for item in share]
    return outcomes
