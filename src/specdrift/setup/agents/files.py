"""The files of a checkout that an installation changes."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from specdrift.model.problems import SpecdriftError
from specdrift.repo.files import replace_file


class FileEdits:
    """Changes are gathered first, so that one refusal leaves every file as it was."""

    def __init__(self, root: str) -> None:
        self.root = Path(os.path.realpath(root))
        self._texts: dict[Path, str | None] = {}

    def real(self, name: str) -> Path:
        """Where links lead. Writing there keeps them."""
        return Path(os.path.realpath(self.root / name))

    def read(self, name: str) -> str | None:
        path = self.real(name)
        if path in self._texts:
            return self._texts[path]
        with _naming(name, "read"):
            return path.read_bytes().decode() if os.path.lexists(path) else None

    def set(self, name: str, text: str | None) -> None:
        """None deletes it."""
        if text == self.read(name):
            return
        path = self.real(name)
        if not path.is_relative_to(self.root) or ".git" in path.relative_to(self.root).parts:
            message = f"{name} leads to {path}, outside the working tree."
            raise SpecdriftError("usage", message, "Replace the link. Nothing was changed.")
        nearest = next(each for each in (path, *path.parents) if os.path.exists(each))
        if nearest != path and not nearest.is_dir():
            raise SpecdriftError("usage", f"{nearest} is not a folder.", "Nothing was changed.")
        if not (os.access(nearest, os.W_OK) and nearest.stat().st_mode & stat.S_IWUSR):
            hint = "Make it writable, and try again. Nothing was changed."
            raise SpecdriftError("usage", f"{nearest} is read-only.", hint)
        self._texts[path] = text

    def save(self) -> None:
        for path, text in self._texts.items():
            with _naming(str(path), "changed"):
                if text is None:
                    self._delete(path)
                else:
                    replace_file(path, text)

    def _delete(self, path: Path) -> None:
        path.unlink(missing_ok=True)
        with suppress(OSError):  # at the first folder that holds something else
            for folder in path.relative_to(self.root).parents[:-1]:
                (self.root / folder).rmdir()


@contextmanager
def _naming(name: str, verb: str) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError:
        raise SpecdriftError("usage", f"{name} is not UTF-8.", "Save it as UTF-8.") from None
    except OSError as error:
        raise SpecdriftError("usage", f"{name} cannot be {verb}: {error.strerror}.") from None
