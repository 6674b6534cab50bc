"""Running a check and writing its reports, for both ways of reading the command line."""

from collections.abc import Sequence

from specdrift.commands.sessions import open_session
from specdrift.model.problems import Problem, as_problem
from specdrift.model.results import Result
from specdrift.pipeline.options import Detail, Options
from specdrift.pipeline.run import run
from specdrift.repo.git import Git
from specdrift.reports.formats import emit, render

_WITH_EDITS = {"sarif", "markdown", "github"}  # the last writes a job summary in Markdown


def run_and_report(
    options: Options, format: str, outputs: Sequence[tuple[str, str]] = (), git: Git | None = None
) -> int:
    """`outputs` are more reports to write, each as its format and path."""
    formats = {format, *(name for name, _ in outputs)}
    is_quoted = not formats <= {"terminal", "concise", "compact"} or options.verbose
    detail = Detail(sources="html" in formats, quotes_shortlist=is_quoted)
    result = Result(options.scope)
    try:
        with open_session(options, quiet=format in ("json", "compact"), git=git) as session:
            result = run(session, options, detail)
            if formats & _WITH_EDITS and any(v.reason == "fact" for v in result.verdicts):
                from specdrift.accept.offer import with_edits

                result = with_edits(session, options, result)
    except Exception as error:
        # CI waits for its reports, whatever went wrong, and drift that was found stays found.
        result = result._replace(errors=(*result.errors, as_problem(error)))
    for name, path in outputs:
        try:
            _write(path, render(name, result, options.verbose))
        except OSError as error:
            problem = Problem("usage", f"{path} cannot be written: {error.strerror}.")
            result = result._replace(errors=(*result.errors, problem))
    emit(format, result, options.verbose)
    return result.exit_code


def _write(path: str, report: str) -> None:
    from pathlib import Path

    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(report, encoding="utf-8", newline="\n")
