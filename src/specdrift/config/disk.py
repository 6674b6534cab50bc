"""Files that are read from the disk and not from git, such as the user's own config."""

import os
import sys

from specdrift.model.problems import SpecdriftError
from specdrift.repo.git import Git
from specdrift.repo.snapshot import MAX_FILE_BYTES, decode_document


def user_config_path() -> str:
    folder = os.environ.get("XDG_CONFIG_HOME", "")
    # A relative folder would let the repository that we run in supply the file.
    if not os.path.isabs(folder):
        roaming = os.environ.get("APPDATA") if sys.platform == "win32" else None
        folder = roaming or os.path.join(os.path.expanduser("~"), ".config")
    return os.path.join(folder, "specdrift", "config.toml")


def repository_name(git: Git) -> str:
    """What the user's config calls a repository: its main checkout, for linked worktrees too."""
    return os.path.realpath(git.common_directory).removesuffix(f"{os.sep}.git")


def is_ignored(git: Git, path: str) -> bool:
    return git.start("check-ignore", "--", f"./{path}").output_or_none() is not None


def read_document(path: str) -> str:
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        reason = str(error.strerror).lower()
        raise SpecdriftError("config", f"{path}: {reason}.", "Name a readable file.") from None
    if len(data) > MAX_FILE_BYTES:
        message = f"{path} is over the {MAX_FILE_BYTES >> 20} MiB limit."
        raise SpecdriftError("limit", message, "Check that it is the right file.")
    return decode_document(path, data)
