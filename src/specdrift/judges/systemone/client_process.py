"""The client in a process of its own, which loads httpx while ours prepares the questions.

httpx takes as long to load as all the rest of a commit's check, and a thread would not help,
since only one runs Python at a time.
"""

import os
import pickle
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TYPE_CHECKING, BinaryIO

from specdrift.model.problems import Problem, SpecdriftError

if TYPE_CHECKING:
    from specdrift.judges.systemone.batches import Batch, Received
    from specdrift.judges.systemone.client import Client
    from specdrift.judges.systemone.providers import Endpoint

_LOST = Problem("internal", "The process that sends the requests has died.", "Run it again.")

_waiting: ContextVar["ClientProcess | None"] = ContextVar("waiting", default=None)


@contextmanager
def client_started_early() -> Iterator[None]:
    """Fork now, for the first client that is opened within. The caller knows that it is safe."""
    try:
        process = ClientProcess()
    except OSError:  # the system has no process to spare
        yield
        return
    token = _waiting.set(process)
    try:
        yield
    finally:
        _waiting.reset(token)
        process.close()
        with suppress(ChildProcessError):
            os.waitpid(process.pid, 0)


def open_client(
    endpoint: "Endpoint", concurrency: int, patience: float | None
) -> "Client | ClientProcess":
    if process := _waiting.get():
        _waiting.set(None)
        process.tell((endpoint, concurrency, patience))
        return process
    from specdrift.judges.systemone.client import Client

    return Client(endpoint, concurrency, patience)


class ClientProcess:
    """It stands in for a `Client`.

    The child is told the client's arguments, and then either batches to send, or None to receive.
    To that it replies with each result and then None, or with the problem that stops it.
    """

    def __init__(self) -> None:
        self._why_stopped = _LOST
        child_reads, we_write = os.pipe()
        we_read, child_writes = os.pipe()
        self._requests, self._results = os.fdopen(we_write, "wb"), os.fdopen(we_read, "rb")
        with os.fdopen(child_reads, "rb") as requests, os.fdopen(child_writes, "wb") as results:
            self.pid = os.fork()
            if self.pid == 0:
                try:
                    self._requests.close()  # so that its input ends when we die
                    self._results.close()
                    _serve(requests, results)
                finally:
                    os._exit(0)

    def tell(self, message: object) -> None:
        with suppress(BrokenPipeError):  # `receive` finds out why
            _write(self._requests, message)

    def send(self, batches: Sequence["Batch"]) -> None:
        self.tell(batches)

    def receive(self) -> Iterator["Received"]:
        self.tell(None)
        with suppress(EOFError, pickle.UnpicklingError):
            while not isinstance(result := pickle.load(self._results), Problem):
                if result is None:
                    return
                yield result
            self._why_stopped = result
        raise SpecdriftError(*self._why_stopped)

    def close(self) -> None:
        if not self._results.closed:
            self._results.close()
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)
            with suppress(BrokenPipeError):
                self._requests.close()


def _serve(requests: BinaryIO, results: BinaryIO) -> None:
    # Where click happens to be installed, httpx also loads its own command line, which is slow.
    # This process only sends requests, so for it click is absent.
    sys.modules.setdefault("click", None)  # type: ignore[arg-type]
    import asyncio

    import httpcore

    from specdrift.judges.systemone.client import Client

    # httpx would leave its network layer unloaded until the requests are waiting.
    asyncio.run(httpcore.AnyIOBackend().sleep(0))
    try:
        client = Client(*pickle.load(requests))
        while True:
            if (batches := pickle.load(requests)) is not None:
                client.send(batches)
                continue
            for result in client.receive():
                _write(results, result)
            _write(results, None)
    except SpecdriftError as error:
        _write(results, error.problem)


def _write(pipe: BinaryIO, message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()
