"""`specdrift coverage`"""

from importlib import import_module
from typing import Annotated, Literal

import typer

from specdrift.commands import flags, shared
from specdrift.commands.printing import print_rows
from specdrift.commands.sessions import open_session
from specdrift.pipeline.options import Options
from specdrift.reports.output import write


@shared.with_options("targets", *shared.CONFIG)
def command(
    options: Options,
    fail_under: Annotated[
        float | None,
        typer.Option(
            metavar="N",
            help="Exit with 1 if under N percent of the requirements are guarded by a stated fact,"
            " a citing test or a configured model.",
        ),
    ] = None,
    form: Annotated[
        Literal["terminal", "json", "markdown", "html"] | None,
        typer.Option("--format", metavar="FORMAT", help="terminal, json, markdown or html."),
    ] = None,
    json: flags.Json = False,
    verbose: Annotated[
        bool,
        typer.Option("--verbose", "-v", help="Show every requirement's facts, tests and code."),
    ] = False,
) -> None:
    """Show what guards each requirement, and what the code offers that no spec mentions."""
    from specdrift.coverage.audit import audit

    if fail_under is not None and not 0 <= fail_under <= 100:
        raise typer.BadParameter("--fail-under is a percentage, from 0 to 100.")
    if json and form not in (None, "json"):
        raise typer.BadParameter("--json and --format name two formats.")
    with open_session(options) as session:
        coverage = audit(session, options)
    chosen = "json" if json else form or "terminal"
    report = import_module(f"specdrift.reports.coverage.{chosen}")
    if chosen == "terminal":
        print_rows(report.rows(coverage, verbose))
    else:
        write(report.render(coverage), as_utf8=True)
    if coverage.errors:
        raise typer.Exit(2)
    if fail_under is not None and coverage.percent < fail_under:
        shortfall = f"{coverage.percent:g}% of the requirements are guarded"
        typer.echo(f"{shortfall}, and --fail-under asks for {fail_under:g}%.", err=True)
        raise typer.Exit(1)
