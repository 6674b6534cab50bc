"""The command lines where time counts most, read without Typer, whose import takes 5 F."""

from collections.abc import Callable, Container
from typing import TYPE_CHECKING, Any

from specdrift.model import VERSION

if TYPE_CHECKING:
    from specdrift.repo.git import Git

# The flags of `check` that hooks and agents use. A test holds these to Typer's reading.
_SWITCHES = {
    *("--staged", "--offline", "--strict", "--verbose", "--json", "--compact"),
    *("--no-cache", "--no-python-config"),
}
_REVIEW_FLAGS = {"staged", "diff", "config", "no_python_config", "verbose"}
_VALUED = {
    *("--diff", "--format", "--config", "--judge", "--model", "--base-url"),
    *("--reasoner", "--reasoner-model"),
}


def fast_command(arguments: list[str]) -> Callable[[], int] | None:
    """What to run, or None for any command line that needs the full parser."""
    match with_default_revision(arguments):
        case ["check", *flags] if (settings := _read(flags)) is not None:
            return _check(settings)
        case ["review", *flags] if (settings := _read(flags)) is not None:
            return _review(settings)
        case ["list", *flags] if (settings := _read(flags)) is not None:
            return _list(settings)
        case ["server", "test", url] if not url.startswith("-"):
            return lambda: _test_server(url)
        case ["hook", "agent", *words] if words and not {"-h", "--help"} & set(words):
            from specdrift.agent_hooks.answering import answer

            return lambda: answer(words)
        case ["--version"]:
            return print_version
    return None


def print_version() -> int:
    print(f"specdrift {VERSION}")
    return 0


def _read(flags: list[str]) -> dict[str, Any] | None:
    settings: dict[str, Any] = {"paths": ()}
    words = iter(flags)
    for word in words:
        flag, equals, attached = word.partition("=")
        if word in _SWITCHES:
            settings[_name(word)] = True
        elif not word.startswith("-"):
            settings["paths"] += (word,)
        elif flag in _VALUED and (value := attached if equals else next(words, "")):
            settings[_name(flag)] = value
        else:
            return None
    return settings


def _name(flag: str) -> str:
    return flag[2:].replace("-", "_")


def _check(settings: dict[str, Any]) -> Callable[[], int] | None:
    switches = [name for name in ("compact", "json") if settings.pop(name, False)]
    format = settings.pop("format", switches[0] if switches else "terminal")
    if format not in (switches[:1] or _formats(format)):
        return None  # the full parser words the complaint

    def run() -> int:
        git = _started_git(settings)
        from specdrift.commands.checking import run_and_report
        from specdrift.pipeline.options import options_from

        return run_and_report(options_from(settings), format, (), git)

    return run


def _formats(wanted: str) -> Container[str]:
    if wanted == "terminal":
        return [wanted]  # the table of formats can wait until git is at work
    from specdrift.reports.formats import FORMATS

    return FORMATS


def _started_git(settings: dict[str, Any]) -> "Git | None":
    """git works on another core while the pipeline loads."""
    from specdrift.repo.views import started_git

    is_range = ".." in settings.get("diff", "")
    return None if is_range else started_git(settings.get("staged", False))


def _review(settings: dict[str, Any]) -> Callable[[], int] | None:
    json = settings.pop("json", False)
    if settings.pop("paths") or not settings.keys() <= _REVIEW_FLAGS:
        return None  # the full parser words the complaint

    def run() -> int:
        git = _started_git(settings)
        from specdrift.commands.reviewing import review_and_report
        from specdrift.pipeline.options import options_from

        return review_and_report(options_from(settings), json, git)

    return run


def _list(settings: dict[str, Any]) -> Callable[[], int] | None:
    json, compact = settings.pop("json", False), settings.pop("compact", False)
    if not settings.keys() <= {"paths", "config", "no_python_config"}:
        return None  # the full parser words the complaint

    def run() -> int:
        git = _started_git(settings)
        from specdrift.commands.list_report import list_and_report
        from specdrift.pipeline.options import options_from

        return list_and_report(options_from(settings), json, compact, git)

    return run


def _test_server(url: str) -> int:
    from specdrift.commands.conformance import examine_with_defaults

    return examine_with_defaults(url)


def revision_in(arguments: list[str]) -> str | None:
    spelled = reversed(with_default_revision(arguments))
    return next((a.removeprefix("--diff=") for a in spelled if a.startswith("--diff=")), None)


def with_default_revision(arguments: list[str]) -> list[str]:
    """Spell `--diff` and `--diff REV` as `--diff=REV`: Typer has no optional values."""
    spelled: list[str] = []
    for argument in arguments:
        if spelled[-1:] == ["--diff"] and not argument.startswith("-"):
            spelled[-1] = f"--diff={argument}"
        else:
            spelled.append(argument)
    return ["--diff=HEAD" if argument == "--diff" else argument for argument in spelled]
