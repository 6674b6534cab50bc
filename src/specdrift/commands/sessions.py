"""The session of a command, which unlike a library call may fork and show its progress."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from specdrift.pipeline.options import Options
from specdrift.pipeline.session import Session
from specdrift.repo.git import Git
from specdrift.reports.progress import Progress


@contextmanager
def open_session(
    options: Options, quiet: bool = False, label: str = "Asking the judge", git: Git | None = None
) -> Iterator[Session]:
    with closing(Progress(label=label)) as progress:
        on_progress = None if quiet else progress.update
        with Session(
            git=git, cache=options.cache, may_fork=True, on_progress=on_progress
        ) as session:
            yield session
