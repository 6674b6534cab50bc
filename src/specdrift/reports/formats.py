"""The output formats. Each is a module here, imported only when it is used."""

import os
import sys
from importlib import import_module

from specdrift.model.problems import SpecdriftError
from specdrift.model.results import Result
from specdrift.reports.output import write

# Each has `render(result, verbose) -> str`, and the suffixes of the files that `--output` writes.
FORMATS: dict[str, tuple[str, ...]] = {
    "terminal": (".txt", ".log"),
    "json": (".json",),
    "compact": (),
    "markdown": (".md", ".markdown"),
    "github": (),
    "sarif": (".sarif", ".sarif.json"),
    "junit": (".xml",),
    "concise": (),
    "html": (".html", ".htm"),
}
# These are printed in the console's encoding. The others are documents, in UTF-8.
_FOR_CONSOLE = ("terminal", "concise")


def require_format(format: str) -> None:
    if format not in FORMATS:
        hint = f"Use one of {', '.join(FORMATS)}."
        raise SpecdriftError("usage", f"There is no format {format!r}.", hint)


def format_for_path(path: str | os.PathLike[str]) -> str | None:
    """The longest suffix decides, so that `.sarif.json` is SARIF."""
    by_suffix = {suffix: name for name, suffixes in FORMATS.items() for suffix in suffixes}
    matching = filter(os.fspath(path).lower().endswith, by_suffix)
    return by_suffix.get(max(matching, key=len, default=""))


def render(format: str, result: Result, verbose: bool = False) -> str:
    """The whole report. It can always be encoded as UTF-8."""
    require_format(format)
    module = "html.page" if format == "html" else format
    report: str = import_module(f"specdrift.reports.{module}").render(result, verbose)
    return report


def emit(format: str, result: Result, verbose: bool = False) -> None:
    """Print the report. A run that lets a commit through does not wait for rich to load."""
    worth_styling = result.exit_code != 0 or result.dry_run or verbose
    if format == "terminal" and worth_styling and sys.stdout.isatty():
        from specdrift.reports.styled import show
        from specdrift.reports.terminal import rows

        show(rows(result, verbose))
        return
    write(render(format, result, verbose), as_utf8=format not in _FOR_CONSOLE)
    if format == "github":
        from specdrift.reports.github import write_job_summary

        write_job_summary(result)
