"""Saving a repository's reasoner in the user's own config, which otherwise stays as it was."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from specdrift.config.disk import repository_name, user_config_path
from specdrift.config.loading import load_user_settings
from specdrift.model.problems import SpecdriftError
from specdrift.repo.files import replace_file
from specdrift.repo.git import Git
from specdrift.store import Store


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
        wanted = _parsed(text)
        wanted.setdefault("repositories", {})[name] = {"reasoner": agent}
        for edited in _replaced(text, saved.agent, agent) if saved else [_appended(text, table)]:
            with suppress(tomllib.TOMLDecodeError):
                if _parsed(edited) == wanted:
                    return replace_file(path, edited)
    except (OSError, UnicodeError) as error:
        raise SpecdriftError("config", f"{path} was not changed: {error}.", by_hand) from None
    except SpecdriftError as error:
        raise SpecdriftError("config", error.problem.message, by_hand) from None
    message = f"{path} was not changed, since `repositories` is written inline there."
    raise SpecdriftError("config", message, by_hand)


def _parsed(text: str) -> dict[str, Any]:
    """As it would be read back: a repository's name that is not UTF-8 cannot be saved."""
    return tomllib.loads(text.encode().decode("utf-8-sig"))


def _replaced(text: str, old: str, new: str) -> Iterator[str]:
    """The text with each mention changed in turn. Parsing tells which was the right one."""
    for mention in re.finditer(old, text):
        yield text[: mention.start()] + new + text[mention.end() :]


def _appended(text: str, table: str) -> str:
    gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
    return text + (gap + table).replace("\n", "\r\n" if "\r\n" in text else "\n")
