"""`specdrift review`"""

from typing import Annotated

import typer

from specdrift.commands import flags, shared
from specdrift.commands.reviewing import review_and_report
from specdrift.pipeline.options import Options


@shared.with_options("staged", "diff", "targets", *shared.CONFIG)
def command(
    options: Options,
    json: flags.Json = False,
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="Show each requirement's whole text.")
    ] = False,
) -> None:
    """Show the few requirements that a change bears on, best first. It asks no model."""
    raise typer.Exit(review_and_report(options._replace(verbose=verbose), json))
