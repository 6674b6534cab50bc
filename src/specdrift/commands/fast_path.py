"""The command lines where time counts most, read without Typer, whose import outlasts them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from specdrift.model import VERSION

if TYPE_CHECKING:
    from specdrift.repo.git import Git

# The flags that hooks and agents use, by command. A test holds these to Typer's reading.
_COMMON = {"--json", "--config", "--no-python-config"}
_CHANGE = {"--staged", "--diff", "--verbose"}
_CHECK = {"--compact", "--format", "--offline", "--strict", "--no-cache"}
_JUDGES = {"--judge", "--model", "--base-url", "--reasoner", "--reasoner-model"}
_FLAGS = {
    "check": {*_COMMON, *_CHANGE, *_CHECK, *_JUDGES},
    "review": {*_COMMON, *_CHANGE},
    "list": {*_COMMON, "--compact"},
}
_TAKE_A_VALUE = {*_JUDGES, "--config", "--diff", "--format"}


def fast_command(arguments: list[str]) -> Callable[[], int] | None:
    """What to run, or None for Typer, which also words every complaint."""
    match with_default_revision(arguments):
        case [name, *words] if name in _FLAGS:
            settings = _read(name, words)
            return None if settings is None else lambda: _run(name, settings)
        case ["server", "test", url] if not url.startswith("-"):
            from specdrift.commands.conformance import examine_and_report
            from specdrift.server.conformance.client import ConformanceOptions

            return lambda: examine_and_report(ConformanceOptions(url))
        case ["hook", "agent", *words] if words and not {"-h", "--help"} & set(words):
            from specdrift.agent_hooks.answering import answer

            return lambda: answer(words)
        case ["--version"]:
            return print_version
    return None


def print_version() -> int:
    print(f"specdrift {VERSION}")
    return 0


def _read(command: str, arguments: list[str]) -> dict[str, Any] | None:
    """The flags by name, as `options_from` takes them, and the format that they ask for."""
    settings: dict[str, Any] = {"paths": ()}
    words = iter(arguments)
    for word in words:
        flag, equals, attached = word.partition("=")
        name = flag[2:].replace("-", "_")
        if not word.startswith("-") and command != "review":
            settings["paths"] += (word,)
        elif word in _FLAGS[command] and word not in _TAKE_A_VALUE:
            settings[name] = True
        elif flag in _FLAGS[command] & _TAKE_A_VALUE:
            settings[name] = attached if equals else next(words, "")
        else:
            return None
    if "" in settings.values():
        return None
    switches = [name for name in ("compact", "json") if settings.pop(name, False)]
    if "format" not in settings:
        return settings | {"format": switches[0] if switches else "terminal"}
    from specdrift.reports.formats import FORMATS

    return settings if settings["format"] in (switches[:1] or FORMATS) else None


def _run(command: str, settings: dict[str, Any]) -> int:
    git = _started_git(settings)
    from specdrift.pipeline.options import options_from

    format = settings.pop("format")
    options = options_from(settings)
    if command == "review":
        from specdrift.commands.reviewing import review_and_report

        return review_and_report(options, format == "json", git)
    if command == "list":
        from specdrift.commands.list_report import list_and_report

        return list_and_report(options, format == "json", format == "compact", git)
    from specdrift.commands.checking import run_and_report

    return run_and_report(options, format, (), git)


def _started_git(settings: dict[str, Any]) -> "Git | None":
    """git works on another core while the pipeline loads."""
    from specdrift.repo.views import started_git

    is_range = ".." in settings.get("diff", "")
    return None if is_range else started_git(settings.get("staged", False))


def with_default_revision(arguments: list[str]) -> list[str]:
    """Spell `--diff` and `--diff REV` as `--diff=REV`: Typer has no optional values."""
    spelled: list[str] = []
    for argument in arguments:
        if spelled[-1:] == ["--diff"] and not argument.startswith("-"):
            spelled[-1] = f"--diff={argument}"
        else:
            spelled.append(argument)
    return ["--diff=HEAD" if argument == "--diff" else argument for argument in spelled]
