"""What lasts from one run to the next: git, the store, and the files that were parsed."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING, Self

from specdrift.repo.git import Git
from specdrift.repo.snapshot import Snapshot
from specdrift.store import Store, cache_folder, memo_key

if TYPE_CHECKING:
    from specdrift.code.codebase import FileCache
    from specdrift.model.specs import Spec

Progress = Callable[[int, int], None]  # called with the steps done, and the steps in all


class Session:
    """One repository, opened as if from `folder`. It belongs to the thread that uses it.

    Only the command sets `may_fork`: a program that hosts us may not survive a fork.
    """

    def __init__(
        self,
        folder: str = ".",
        *,
        git: Git | None = None,
        cache: bool = True,
        may_fork: bool = False,
        on_progress: Progress | None = None,
    ) -> None:
        self.folder = folder
        if git is not None:
            self.git = git
        self.may_fork = may_fork
        self.on_progress: Progress = on_progress or (lambda done, total: None)
        self.workers = ExitStack()  # those that outlast the stage that started them
        self._cache = cache
        self._specs: dict[tuple[str, str], Spec] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def git(self) -> Git:
        return Git(self.folder)

    @cached_property
    def store(self) -> Store:
        return Store(cache_folder(self.git.common_directory) if self._cache else None)

    @property
    def answer_store(self) -> Store | None:
        """Where a model's answers are kept. With no cache, even a repeated ask is sent again."""
        return self.store if self._cache else None

    @cached_property
    def files(self) -> "FileCache":
        from specdrift.code.codebase import FileCache

        return FileCache(self.store)

    def unparsed(self, paths: Iterable[str], snapshot: Snapshot) -> list[str]:
        keys = self._unloaded(paths, snapshot)
        return [keys[key][0] for key in self.store.missing(keys)]

    def load_specs(self, paths: Iterable[str], snapshot: Snapshot) -> list["Spec"]:
        """Those that are cached, in one query of the store. It returns all that it now holds."""
        keys = self._unloaded(paths, snapshot)
        self._specs |= {keys[key]: spec for key, spec in self.store.get_many(keys).items()}
        return list(self._specs.values())

    def _unloaded(self, paths: Iterable[str], snapshot: Snapshot) -> dict[str, tuple[str, str]]:
        identities = ((path, snapshot.digest(path)) for path in paths)
        return {memo_key("spec", each): each for each in identities if each not in self._specs}

    def spec(self, path: str, snapshot: Snapshot) -> "Spec":
        identity = (path, snapshot.digest(path))
        if identity not in self._specs:
            self._specs[identity] = self.store.memo(
                ("spec", identity), lambda: _parse_spec(path, snapshot)
            )
        return self._specs[identity]

    def close(self) -> None:
        """Save the cache and stop git. Each reopens when next used, so a fork shares neither."""
        opened = vars(self)
        try:
            if "store" in opened:
                self.store.close()
        finally:
            self.workers.close()
            if "git" in opened:
                self.git.close()

    def disown(self) -> None:
        """Give up the processes and the unsaved entries, as a fork must: they are its parent's."""
        self.store.take_new()
        self.git.disown()
        self.workers = ExitStack()


def _parse_spec(path: str, snapshot: Snapshot) -> "Spec":
    from specdrift.code.secrets import mask_secrets
    from specdrift.specs.parse import parse_spec

    return parse_spec(path, mask_secrets(snapshot.document(path))[0])
