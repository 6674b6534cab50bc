"""The one place where failures end: an expected one, an interrupt, or a bug of ours."""

import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from typing import TYPE_CHECKING

from specdrift.model.problems import Problem, as_problem

if TYPE_CHECKING:
    from specdrift.model.results import Scope

_INTERRUPTED = 130


def guarded(run: Callable[[], int], arguments: list[str]) -> int:
    # A plain kill then unwinds as Ctrl-C does, and so stops whatever we started.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        try:
            return run()
        except Exception as error:
            problem, code = as_problem(error), 2
    except KeyboardInterrupt:
        problem, code = Problem("usage", "Interrupted.", retryable=True), _INTERRUPTED
    # Where even the report cannot be written, the exit code must not turn into drift's.
    with suppress(OSError):
        _report(problem, arguments)
    return code


def _report(problem: Problem, arguments: list[str]) -> None:
    from specdrift.commands.spellings import in_our_spelling
    from specdrift.reports.escaping import printable

    arguments = in_our_spelling(arguments)
    compact = _asks_for("compact", arguments)
    if compact or _asks_for("json", arguments):
        _report_as_json(problem, arguments, compact)
    else:
        print(f"error  {printable(problem.message)}", file=sys.stderr)
        if problem.hint:
            print(f"  {printable(problem.hint)}", file=sys.stderr)


def _asks_for(format: str, arguments: list[str]) -> bool:
    is_named = bool({f"--{format}", f"--format={format}"} & set(arguments))
    return is_named or ("--format", format) in pairwise(arguments)


def _report_as_json(problem: Problem, arguments: list[str], compact: bool) -> None:
    """In the schema that the command's caller reads."""
    from specdrift.model.results import Result, Review
    from specdrift.reports.output import write

    command = arguments[0]
    if command == "list":
        from specdrift.commands.list_report import print_listing
        from specdrift.pipeline.listing import RequirementList

        print_listing(RequirementList([], [], [], [], [problem], []), True, compact)
    elif command == "server":
        from specdrift.server.conformance.rendering import problem_as_json

        write(problem_as_json(problem), as_utf8=True)
    elif command == "coverage":
        from specdrift.model.coverage import Coverage
        from specdrift.reports.coverage.json import render

        write(render(Coverage(errors=(problem,))), as_utf8=True)
    elif command == "canary":
        from specdrift.canary.reporting import CanaryReport
        from specdrift.commands.printing import print_json

        print_json(CanaryReport({}, errors=[problem]).document())
    elif command == "review":
        from specdrift.reports.review import as_json

        write(as_json(Review(_scope(arguments, "HEAD"), (), 0, (problem,))), as_utf8=True)
    else:
        from specdrift.reports.formats import emit

        emit("compact" if compact else "json", Result(_scope(arguments), errors=(problem,)))


def _scope(arguments: list[str], revision: str | None = None) -> "Scope":
    from specdrift.commands.fast_path import with_default_revision
    from specdrift.pipeline.options import Options

    if "--staged" in arguments:
        return "staged"
    for argument in with_default_revision(arguments):
        if argument.startswith("--diff="):
            revision = argument.removeprefix("--diff=") or revision
    return Options(diff=revision).scope
