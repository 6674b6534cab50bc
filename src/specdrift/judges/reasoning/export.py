"""Scratch copies of the snapshot for a command to work in: only what may be sent, masked."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from specdrift.judges.http.loop import LoopThread
from specdrift.judges.reasoning.browser import CodeBrowser
from specdrift.model.problems import SpecdriftError

scratch_folder = partial(TemporaryDirectory, prefix="specdrift-", ignore_cleanup_errors=True)


class Export:
    def __init__(self, browser: CodeBrowser) -> None:
        self._scratch = scratch_folder()
        self.folder = self._scratch.name
        self.browser = browser
        try:
            self._write_files()
            self._stamps = self._current_stamps()
        except BaseException:
            self.remove()
            raise

    def reset(self) -> None:
        """Remove what a command added. A copy that it edited cannot be used again."""
        now = self._current_stamps()
        for path, stamp in self._stamps.items():
            if now.get(path) != stamp:
                raise SpecdriftError(
                    "reasoner",
                    f"The reasoner changed {path} in its copy, so it judged other code.",
                    "Run the agent in its read-only mode.",
                )
        for path in now.keys() - self._stamps.keys():
            os.remove(os.path.join(self.folder, path))

    def remove(self) -> None:
        self._scratch.cleanup()

    def _write_files(self) -> None:
        made = None
        for path, text in self.browser.files():
            if _stays_inside(path):
                file = Path(self.folder, path)
                if file.parent != made:
                    (made := file.parent).mkdir(parents=True, exist_ok=True)
                file.write_bytes(text.encode())
                if self.browser.is_executable(path):
                    file.chmod(0o755)

    def _current_stamps(self) -> dict[str, tuple[int, int]]:
        stamps = {}
        for folder, _, names in os.walk(self.folder):
            prefix = folder[len(self.folder) + 1 :]
            for name in names:
                status = os.lstat(os.path.join(folder, name))
                stamps[os.path.join(prefix, name)] = (status.st_size, status.st_mtime_ns)
        return stamps


class Exports:
    """Each running command has a copy to itself, which goes on to the next if all went well."""

    def __init__(self, loop: LoopThread) -> None:
        self._loop = loop
        self._idle: list[Export] = []

    @asynccontextmanager
    async def lend(self, browser: CodeBrowser) -> AsyncIterator[Export]:
        while self._idle and self._idle[-1].browser is not browser:
            self._idle.pop().remove()
        export = (
            self._idle.pop() if self._idle else await self._loop.in_caller(lambda: Export(browser))
        )
        try:
            yield export
        except BaseException:
            export.remove()
            raise
        self._idle.append(export)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().remove()


def _stays_inside(path: str) -> bool:
    """git checks out no such path, but a commit can be made to hold one."""
    local = PurePath(path)
    return not local.anchor and not {"..", ".git"} & {part.lower() for part in local.parts}
