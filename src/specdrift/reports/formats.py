"""The output formats. Each is a module here, imported only when it is used."""

import os
import sys
from importlib import import_module
from typing import NamedTuple

from specdrift.model.problems import SpecdriftError
from specdrift.model.results import Result
from specdrift.reports.output import write


class ReportFormat(NamedTuple):
    module: str  # in this package, with `render(result, verbose) -> str`
    suffixes: tuple[str, ...] = ()  # of the files that `--output` writes in this format
    for_console: bool = False  # printed in the console's encoding, where a document is UTF-8


FORMATS = {
    "terminal": ReportFormat("terminal", (".txt", ".log"), for_console=True),
    "json": ReportFormat("json", (".json",)),
    "compact": ReportFormat("compact"),
    "markdown": ReportFormat("markdown", (".md", ".markdown")),
    "github": ReportFormat("github"),
    "sarif": ReportFormat("sarif", (".sarif", ".sarif.json")),
    "junit": ReportFormat("junit", (".xml",)),
    "concise": ReportFormat("concise", for_console=True),
    "html": ReportFormat("html.page", (".html", ".htm")),
}


def format_for_path(path: str | os.PathLike[str]) -> str | None:
    """The longest suffix decides, so that `.sarif.json` is SARIF."""
    by_suffix = {suffix: name for name, format in FORMATS.items() for suffix in format.suffixes}
    matching = filter(os.fspath(path).lower().endswith, by_suffix)
    return by_suffix.get(max(matching, key=len, default=""))


def render(format: str, result: Result, verbose: bool = False) -> str:
    """The whole report. It can always be encoded as UTF-8."""
    if format not in FORMATS:
        raise SpecdriftError(
            "usage", f"There is no format {format!r}.", f"Use one of {', '.join(FORMATS)}."
        )
    module = FORMATS[format].module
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
    write(render(format, result, verbose), as_utf8=not FORMATS[format].for_console)
    if format == "github":
        from specdrift.reports.github import append_job_summary

        append_job_summary(result)
