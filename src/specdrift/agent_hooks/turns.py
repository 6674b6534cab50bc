"""What the hooks of one agent session remember between calls. It holds no source."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from specdrift.agent_hooks.work import StartingPoint
from specdrift.model.text import digest
from specdrift.repo.git import Git

# Less than the two weeks for which git keeps the objects that a starting point names.
_KEPT_SECONDS = 7 * 24 * 60 * 60


class Turn(NamedTuple):
    """From a user's prompt until the agent is let go."""

    start: StartingPoint
    began: float
    # What its edit tools left in each file and when, in earlier turns too.
    written: dict[str, tuple[str | None, float]]
    saw_start: bool = True
    is_open: bool = False
    times_sent_back: int = 0
    asked: tuple[str, ...] = ()  # digests of the states of its work that it was sent back for
    settled: str = ""  # the digest of the state in which it was let go
    told: tuple[str, ...] = ()  # digests of what was said after its edits
    last_edit: str = ""


class TurnFile:
    def __init__(self, git: Git, session: str) -> None:
        self._folder = os.path.join(git.directory, "specdrift", "agents")
        self._path = os.path.join(self._folder, f"{digest(session)}.json")

    def read(self) -> Turn | None:
        return _read(self._path)

    def write(self, turn: Turn) -> None:
        os.makedirs(self._folder, exist_ok=True)
        draft = f"{self._path}.{os.getpid()}"  # an agent may run several tools at once
        with open(draft, "w", encoding="ascii") as file:
            json.dump(turn._asdict(), file)
        os.replace(draft, self._path)

    def others(self) -> Iterator[Turn]:
        """Those of other sessions. One with no start may be a subagent, which never stops."""
        paths = (path for path in self._paths() if not path.startswith(self._path))
        return (turn for turn in map(_read, paths) if turn and turn.saw_start)

    def prune(self) -> None:
        for path in self._paths():
            with suppress(OSError):
                if _is_stale(path):
                    os.remove(path)

    def _paths(self) -> list[str]:
        names = os.listdir(self._folder) if os.path.isdir(self._folder) else []
        return [os.path.join(self._folder, name) for name in names]


def _is_stale(path: str) -> bool:
    return time.time() - os.path.getmtime(path) > _KEPT_SECONDS


def _read(path: str) -> Turn | None:
    """One that is damaged, or from another release, is as good as none."""
    try:
        with open(path, encoding="ascii") as file:
            turn = Turn(**json.load(file))
        return None if _is_stale(path) else turn._replace(start=StartingPoint(*turn.start))
    except (OSError, ValueError, TypeError):
        return None
