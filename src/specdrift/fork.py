"""A copy of this process, and the messages that pass between the two.

It has what is already in memory, which a pool's worker would have to be sent. And its input ends
when we die, so it is never left waiting.
"""

import os
import pickle
import signal
from collections.abc import Callable
from contextlib import suppress
from typing import Any

_PIPE_BYTES = 1 << 20  # Linux's usual limit; with less, a sender often waits for its reader


class Channel:
    def __init__(self, reading: int, writing: int) -> None:
        self._reading, self._writing = os.fdopen(reading, "rb"), os.fdopen(writing, "wb")

    def send(self, message: object) -> None:
        with suppress(BrokenPipeError):  # the next `receive` says so
            pickle.dump(message, self._writing, pickle.HIGHEST_PROTOCOL)
            self._writing.flush()

    def receive(self) -> Any:
        """Raises EOFError once the other end has gone."""
        try:
            return pickle.load(self._reading)
        except pickle.UnpicklingError:
            raise EOFError from None

    def is_ready(self) -> bool:
        """Whether a message has begun to arrive."""
        os.set_blocking(self._reading.fileno(), False)
        has_data = bool(self._reading.peek(1))
        os.set_blocking(self._reading.fileno(), True)
        return has_data

    def close(self) -> None:
        self._reading.close()
        with suppress(BrokenPipeError):
            self._writing.close()


class Fork(Channel):
    """It runs `serve`, and ends. The caller knows that it is safe to fork.

    Where the system has no process to spare, it has no `pid`, and has gone from the start.
    """

    def __init__(self, serve: Callable[[Channel], None]) -> None:
        (it_reads, we_write), (we_read, it_writes) = _pipe(), _pipe()
        super().__init__(we_read, we_write)
        theirs = Channel(it_reads, it_writes)
        self.pid: int | None = None
        with suppress(OSError):
            self.pid = os.fork()
        if self.pid == 0:
            try:
                super().close()
                serve(theirs)
            finally:
                os._exit(0)
        theirs.close()

    def stop(self) -> None:
        """Without waiting for it to end."""
        if self.pid:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)

    def close(self) -> None:
        self.stop()
        super().close()
        if self.pid:
            with suppress(ChildProcessError):  # a host program may reap it
                os.waitpid(self.pid, 0)
        self.pid = None


def _pipe() -> tuple[int, int]:
    import fcntl

    reading, writing = os.pipe()
    with suppress(OSError, AttributeError):
        fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    return reading, writing
