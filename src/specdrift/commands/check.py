"""`specdrift check`"""

from typing import Annotated

import typer

from specdrift.commands import flags, shared, suggestions
from specdrift.commands.checking import run_and_report
from specdrift.model.problems import SpecdriftError
from specdrift.pipeline.options import Options
from specdrift.reports.formats import FORMATS, format_for_path, require_format


@shared.with_options("paths", "staged", "diff", "targets", "shard", *shared.CONFIG, *shared.JUDGES)
def command(
    options: Options,
    format: Annotated[
        str | None,
        typer.Option(
            help=f"What to print: {', '.join(FORMATS)}.", autocompletion=suggestions.formats
        ),
    ] = None,
    json: flags.Json = False,
    compact: flags.Compact = False,
    outputs: Annotated[
        list[str] | None,
        typer.Option(
            "--output",
            metavar="[FORMAT=]PATH",
            help="Also write a report, in FORMAT or as the suffix says.",
        ),
    ] = None,
    strict: Annotated[
        bool,
        typer.Option(
            "--strict", help="Also block on a SHOULD, and on inconclusive or unjudged checks."
        ),
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Send nothing; show evidence, tokens and cost.")
    ] = False,
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="List every check; in a dry run, each request.")
    ] = False,
) -> None:
    """Check the code against its specs. Exit 1 means drift, and 2 that it could not check."""
    if format is not None:
        require_format(format)
    # `--json --compact` asks for JSON, and says which.
    switch = "compact" if compact else "json" if json else None
    if switch and format not in (None, "json", switch):
        hint = f"Write one of them to a file: --output {format}=PATH."
        raise SpecdriftError("usage", f"--{switch} and --format {format} both want stdout.", hint)
    files = [_split_output(output) for output in outputs or ()]
    if format and not switch and len(files) == 1 and files[0][0] is None:
        # `--format sarif --output report` puts that format in the file, as other linters do.
        files, format = [(format, files[0][1])], None
    options = options._replace(strict=strict, dry_run=dry_run, verbose=verbose)
    shown = switch or format or "terminal"
    reports = [(name or format_for_path(path) or shown, path) for name, path in files]
    raise typer.Exit(run_and_report(options, shown, reports))


def _split_output(output: str) -> tuple[str | None, str]:
    name, equals, path = output.partition("=")
    is_named = equals and name in FORMATS
    if not (path if is_named else output):  # as when a script's variable is unset
        raise SpecdriftError("usage", "--output names no file.", "Give it PATH or FORMAT=PATH.")
    return (name, path) if is_named else (None, output)
