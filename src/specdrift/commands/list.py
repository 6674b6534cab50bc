"""`specdrift list`"""

from typing import Annotated

import typer

from specdrift.commands import flags, shared
from specdrift.pipeline.options import Options


@shared.with_options("paths", "targets", *shared.CONFIG)
def command(
    options: Options,
    json: flags.Json = False,
    compact: flags.Compact = False,
    blocks: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Show what became of each block of a Markdown file."),
    ] = None,
) -> None:
    """List each requirement, how it is checked, and its code. With a PATH, those that govern it."""
    if blocks is not None:
        from specdrift.commands.block_list import show_blocks

        if compact or options.paths or options.targets:
            raise typer.BadParameter("--blocks takes one file, and no PATH, --target or --compact.")
        show_blocks(options, blocks, json)
        return
    from specdrift.commands.list_report import list_and_report

    raise typer.Exit(list_and_report(options, json, compact))
