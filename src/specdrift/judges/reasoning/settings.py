"""Checking the reasoner's settings, which may come from flags and the user's config at once."""

import math
import os
import shlex
import shutil
from typing import NoReturn

from specdrift.judges.http.addresses import host_of
from specdrift.judges.reasoning.agents import find_agent
from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import ReasonerSettings

KEY_VARIABLE = "SPECDRIFT_REASONER_API_KEY"
MAX_CONSENSUS = 25
MAX_RETRIES = 20
_SHELL_OPERATORS = frozenset(("|", "||", "&&", ";", ">", "<", "2>&1", "2>/dev/null"))


def validate(settings: ReasonerSettings) -> None:
    if sum(map(bool, (settings.agent, settings.url, settings.command))) != 1:
        _refuse(
            "A reasoner is an agent, a chat endpoint or a command.",
            "Give exactly one of --reasoner, --reasoner-url and --reasoner-command.",
        )
    if settings.agent:
        find_agent(settings.agent)
    if settings.url and not settings.model:
        _refuse("The reasoner's endpoint needs a model.", "Name one with --reasoner-model.")
    if settings.url:
        completions_url(settings.url)
    if not 0 < settings.timeout < math.inf:
        _refuse(f"--reasoner-timeout is {settings.timeout:g}.", "Give a number of seconds above 0.")
    for flag, value, low, high in (
        ("--retries", settings.retries, 0, MAX_RETRIES),
        ("--consensus", settings.consensus, 1, MAX_CONSENSUS),
    ):
        if not low <= value <= high:
            _refuse(f"{flag} is {value}.", f"Give a number from {low} to {high}.")
    if not 1 <= votes_needed(settings) <= settings.consensus:
        _refuse(
            f"--agree is {settings.agree}, and --consensus is {settings.consensus}.",
            "Give --agree a number from 1 to that of --consensus.",
        )


def votes_needed(settings: ReasonerSettings) -> int:
    return settings.consensus // 2 + 1 if settings.agree is None else settings.agree


def completions_url(written: str) -> str:
    """People give a bare server, its API's base, or the endpoint itself."""
    url = written.strip().rstrip("/").removesuffix("/chat/completions")
    if host_of(url) is None:
        # The value is not shown, since it may hold a password.
        _refuse(
            "--reasoner-url is not a server's address.",
            f"Write it as http(s)://HOST[:PORT][/PATH], and put any key in {KEY_VARIABLE}.",
        )
    return f"{url}{'/v1' if url.count('/') == 2 else ''}/chat/completions"


def command_line(command: str) -> list[str]:
    """The program is found from the user's folder, since the scratch copy is not to be trusted."""
    # Backslashes are Windows' path separators, not escapes.
    escaped = command.replace("\\", "\\\\") if os.name == "nt" else command
    try:
        program, *arguments = shlex.split(escaped) or [""]
    except ValueError as error:
        _refuse(f"--reasoner-command cannot be read: {str(error).lower()}.", "Check its quotes.")
    if _SHELL_OPERATORS.intersection(arguments) or "=" in os.path.basename(program):
        _refuse(
            "--reasoner-command is run without a shell.",
            "For pipes, redirections or variables, write it as `sh -c '…'`.",
        )
    found = shutil.which(os.path.expanduser(program))
    if found is None:
        _refuse(
            f"The reasoner's program {program!r} was not found, or is not executable.",
            "Install it, or give its path in --reasoner-command.",
        )
    return [os.path.abspath(found), *map(os.path.expanduser, arguments)]


def _refuse(message: str, hint: str) -> NoReturn:
    raise SpecdriftError("usage", message, hint)
