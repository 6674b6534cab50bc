"""The client in a process of its own, which loads httpx while ours prepares the questions.

httpx takes as long to load as all the rest of a commit's check, and a thread would not help,
since only one runs Python at a time.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from typing import TYPE_CHECKING

from specdrift.fork import Channel, Fork
from specdrift.model.problems import Problem, SpecdriftError

if TYPE_CHECKING:
    from specdrift.judges.systemone.batches import Batch, Received
    from specdrift.judges.systemone.client import Client
    from specdrift.judges.systemone.providers import Endpoint

_LOST = Problem("internal", "The process that sends the requests has died.", "Run it again.")

_waiting: ContextVar[Fork | None] = ContextVar("waiting", default=None)


@contextmanager
def client_started_early() -> Iterator[None]:
    """Fork now, for the first client that is opened within. The caller knows that it is safe."""
    with closing(Fork(_serve)) as fork:
        token = _waiting.set(fork if fork.pid else None)
        try:
            yield
        finally:
            _waiting.reset(token)


def open_client(
    endpoint: "Endpoint", concurrency: int, patience: float | None
) -> "Client | ClientProcess":
    if fork := _waiting.get():
        _waiting.set(None)
        fork.send((endpoint, concurrency, patience))
        return ClientProcess(fork)
    from specdrift.judges.systemone.client import Client

    return Client(endpoint, concurrency, patience)


class ClientProcess:
    """It stands in for a `Client`.

    The child is told the client's arguments, and then either batches to send, or None to receive.
    To that it replies with each result and then None, or with the problem that stops it.
    """

    def __init__(self, fork: Fork) -> None:
        self._fork = fork
        self._why_stopped = _LOST

    def send(self, batches: Sequence["Batch"]) -> None:
        self._fork.send(batches)

    def receive(self) -> Iterator["Received"]:
        self._fork.send(None)
        with suppress(EOFError):
            while not isinstance(result := self._fork.receive(), Problem):
                if result is None:
                    return
                yield result
            self._why_stopped = result
        raise SpecdriftError(*self._why_stopped)

    def close(self) -> None:
        self._fork.stop()


def _serve(parent: Channel) -> None:
    # Where click happens to be installed, httpx also loads its own command line, which is slow.
    # This process only sends requests, so for it click is absent.
    sys.modules.setdefault("click", None)  # type: ignore[arg-type]
    import asyncio

    import httpcore

    from specdrift.judges.systemone.client import Client

    # httpx would leave its network layer unloaded until the requests are waiting.
    asyncio.run(httpcore.AnyIOBackend().sleep(0))
    try:
        client = Client(*parent.receive())
        while True:
            if (batches := parent.receive()) is not None:
                client.send(batches)
                continue
            for result in client.receive():
                parent.send(result)
            parent.send(None)
    except SpecdriftError as error:
        parent.send(error.problem)
