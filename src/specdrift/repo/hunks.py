"""Applying the hunks of a unified diff to a text. git does it, away from any repository."""

import os
import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

_NAME = "file"


class Rejected(Exception):
    """`line` is where the hunk that does not fit starts; None if the hunks are malformed."""

    def __init__(self, line: int | None) -> None:
        self.line = line


def apply_hunks(text: str, hunks: str, reverse: bool = False) -> str:
    with TemporaryDirectory(prefix="specdrift-") as folder:
        file = Path(folder, _NAME)
        file.write_bytes(text.encode())
        # No repository around the folder, and no setting of the user's, has a say.
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        env |= {
            "GIT_CEILING_DIRECTORIES": os.path.dirname(os.path.realpath(folder)),
            "HOME": folder,
            "XDG_CONFIG_HOME": folder,
            "GIT_CONFIG_NOSYSTEM": "1",
            "LC_ALL": "C",
        }
        # Hunks that were edited by hand have wrong counts, and often no context at one end.
        lenient = ("--recount", "--unidiff-zero", "--whitespace=nowarn")
        done = subprocess.run(
            ["git", "apply", *lenient, *(["--reverse"] if reverse else [])],
            input=f"--- a/{_NAME}\n+++ b/{_NAME}\n{hunks}".encode(),
            cwd=folder,
            env=env,
            capture_output=True,
        )
        if done.returncode:
            place = re.search(rf"patch failed: {_NAME}:(\d+)", done.stderr.decode(errors="replace"))
            raise Rejected(int(place[1]) if place else None)
        return file.read_bytes().decode()
