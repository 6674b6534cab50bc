"""Saving a repository's reasoner in the user's own config, which otherwise stays as it was."""

import json
import os
import re
import shutil
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from specdrift.config.disk import repository_name, user_config_path
from specdrift.config.loading import load_user_settings
from specdrift.model.problems import SpecdriftError
from specdrift.repo.git import Git
from specdrift.store import Store

_BOM = "\ufeff"


def save_reasoner(git: Git, agent: str) -> None:
    saved = load_user_settings(Store()).choice_for(repository_name(git))
    if saved and saved.agent == agent:
        return None
    name = saved.repository if saved else repository_name(git)
    table = f'[repositories.{json.dumps(name, ensure_ascii=False)}]\nreasoner = "{agent}"\n'
    by_hand = f"Write this in it yourself: {' and then '.join(table.splitlines())}"
    if saved and saved.model:
        message = f"{user_config_path()} gives this repository {saved.model}, for {saved.agent}."
        raise SpecdriftError("config", message, "Change `reasoner` and `model` there together.")
    path = Path(user_config_path()).resolve()  # a link into the user's dotfiles stays a link
    try:
        text = path.read_bytes().decode() if path.exists() else ""
        wanted = tomllib.loads(text.removeprefix(_BOM))
        wanted.setdefault("repositories", {})[name] = {"reasoner": agent}
        for edited in _replaced(text, saved.agent, agent) if saved else [_appended(text, table)]:
            with suppress(tomllib.TOMLDecodeError):
                if tomllib.loads(edited.removeprefix(_BOM)) == wanted:
                    return _write(path, edited.encode())
    except (OSError, UnicodeError) as error:
        raise SpecdriftError("config", f"{path} was not changed: {error}.", by_hand) from None
    message = f"{path} was not changed, since `repositories` is written inline there."
    raise SpecdriftError("config", message, by_hand)


def _replaced(text: str, old: str, new: str) -> Iterator[str]:
    """The text with each mention changed in turn. Parsing tells which was the right one."""
    for mention in re.finditer(old, text):
        yield text[: mention.start()] + new + text[mention.end() :]


def _appended(text: str, table: str) -> str:
    gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
    return text + (gap + table).replace("\n", "\r\n" if "\r\n" in text else "\n")


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        draft.write_bytes(data)
        if path.exists():
            shutil.copymode(path, draft)
        os.replace(draft, path)
