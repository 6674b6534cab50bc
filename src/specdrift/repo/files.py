"""Writing a file that users keep."""

import os
import shutil
from pathlib import Path

from specdrift.model.problems import SpecdriftError


def replace_file(path: Path, text: str) -> None:
    """Whole or not at all, whatever stops the process or fills the disk."""
    draft = path.with_name(f".{path.name}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        with draft.open("x", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        message = f"{path} cannot be written: {error.strerror}."
        raise SpecdriftError("usage", message, "It is as it was.") from None
    finally:
        if os.path.exists(draft):
            draft.unlink()
