"""`specdrift probe`"""

from typing import Annotated

import typer

from specdrift.commands import flags, shared, suggestions
from specdrift.commands.printing import print_json, print_rows
from specdrift.commands.sessions import open_session
from specdrift.pipeline.options import Options

_MAX_MUTANTS = 200


@shared.with_options("targets", *shared.CONFIG, *shared.JUDGES)
def command(
    options: Options,
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="KEY",
            help="Only these checks, by key or ID.",
            autocompletion=suggestions.check_ids,
        ),
    ] = None,
    mutants: Annotated[
        bool | None,
        typer.Option(
            "--mutants/--no-mutants",
            help="Make mutants for every check, or for none.",
            show_default="for those with no patch",
        ),
    ] = None,
    max_mutants: Annotated[
        int, typer.Option(min=1, metavar="N", help="The most mutants in all.")
    ] = _MAX_MUTANTS,
    samples: Annotated[
        int, typer.Option(min=1, max=20, metavar="N", help="Ask each question at least N times.")
    ] = 1,
    json: flags.Json = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Send nothing; show what is tried, and its cost.")
    ] = False,
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="Show every break; in a dry run, each request.")
    ] = False,
) -> None:
    """Break the code in memory, and see whether the checks notice. Exit 1 means one did not."""
    from specdrift.probes.patches.patch_files import is_patch, named_id
    from specdrift.probes.reporting import document, rows
    from specdrift.probes.run import run_probes

    options = options._replace(
        keys=tuple(named_id(name) if is_patch(name) else name for name in names or ()),
        dry_run=dry_run,
        verbose=verbose,
    )
    with open_session(options, quiet=json, label="Probing") as session:
        result = run_probes(session, options, mutants, max_mutants, samples)
    if json:
        print_json(document(result))
    else:
        print_rows(rows(result, verbose))
    raise typer.Exit(result.exit_code)
