"""The session of a command, which unlike a library call may fork and show its progress."""

import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from specdrift.pipeline.options import Options
from specdrift.pipeline.session import Session
from specdrift.repo.git import Git

if TYPE_CHECKING:
    import rich.progress


@contextmanager
def open_session(
    options: Options, quiet: bool = False, label: str = "Asking the judge", git: Git | None = None
) -> Iterator[Session]:
    with closing(ProgressBar(label)) as progress:
        on_progress = None if quiet else progress.update
        with Session(
            git=git, cache=options.cache, may_fork=True, on_progress=on_progress
        ) as session:
            yield session


class ProgressBar:
    """Shows on stderr, only on a terminal and after `delay` seconds, and leaves no trace."""

    def __init__(self, label: str, delay: float = 1.0) -> None:
        self._label = label
        self._counts = (0, 0)
        self._lock = threading.Lock()
        self._bar: rich.progress.Progress | None = None
        # A timer, since a slow server sends no update to act on.
        self._timer = threading.Timer(delay, self._appear)
        self._timer.daemon = True

    def update(self, done: int, total: int) -> None:
        with self._lock:
            self._counts = (done, total)
            if self._bar is not None:
                self._bar.update(self._bar.task_ids[0], completed=done, total=total)
            elif self._timer.ident is None and sys.stderr.isatty():
                self._timer.start()

    def close(self) -> None:
        with self._lock:
            self._timer.cancel()
            if self._bar is not None:
                self._bar.stop()

    def _appear(self) -> None:
        from rich import progress
        from rich.console import Console

        console = Console(stderr=True)
        with self._lock:
            if self._timer.finished.is_set() or not console.is_interactive:
                return
            self._bar = progress.Progress(
                self._label,
                progress.BarColumn(),
                progress.MofNCompleteColumn(),
                progress.TimeElapsedColumn(),
                console=console,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            done, total = self._counts
            self._bar.add_task("", completed=done, total=total)
            self._bar.start()
