"""`specdrift baseline`"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from specdrift.commands import shared
from specdrift.commands.printing import print_rows
from specdrift.commands.sessions import open_session
from specdrift.model.problems import Problem
from specdrift.pipeline.options import Options
from specdrift.reports.diagnostics import headline, problem_rows
from specdrift.reports.rows import Row, labelled, warning_row
from specdrift.text.phrases import plural

if TYPE_CHECKING:
    from specdrift.pipeline.recording import Lock, Recorded


@shared.with_options("paths", "targets", *shared.CONFIG, *shared.JUDGES)
def command(
    options: Options,
    reason: Annotated[
        str, typer.Option(metavar="TEXT", help="Why today's failures are accepted.")
    ] = "",
) -> None:
    """Record today's answers in specdrift.lock, so that only what gets worse blocks."""
    from specdrift.pipeline.recording import record

    with open_session(options) as session:
        recorded = record(session, options, reason.strip())
    print_rows(_rows(recorded))
    raise typer.Exit(0 if recorded.locks else 2)


def _rows(recorded: "Recorded") -> Iterator[Row]:
    result, unexplained = recorded.result, set(recorded.unexplained)
    yield from map(warning_row, result.warnings)
    yield from (headline(v, True) for v in result.verdicts if v.check.key in unexplained)
    problems = list(result.errors)
    if unexplained:
        message = f"Recording {plural(len(unexplained), 'failure')} takes a reason."
        problems.append(Problem("usage", message, "Fix them, or add --reason TEXT."))
    for problem in problems:
        yield from problem_rows(problem)
    if problems:
        yield Row((), "Nothing was written.", "bold")
    yield from (labelled("dropped", "dim", f"{key}, which is stale") for key in recorded.dropped)
    yield from map(_lock_row, recorded.locks)


def _lock_row(lock: "Lock") -> Row:
    entries = lock.entries
    lead = ((f"Wrote {lock.path}" if lock.changed else f"{lock.path} is up to date", "bold"),)
    if not entries:
        return Row(
            lead, " · it is empty, as there is no drift to accept and no model's answer to keep"
        )
    known = sum(entry.has_drift and not entry.waived for entry in entries)
    waived = sum(entry.waived for entry in entries)
    counts = f" · {plural(len(entries), 'check')}, {known} known drift, {waived} waived"
    step = " · stage it with `git add --sparse`" if lock.is_sparse else " · commit it"
    return Row(lead, counts + (step if lock.changed else ""))
