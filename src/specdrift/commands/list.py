"""`specdrift list`"""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

import typer

from specdrift.commands import flags, shared
from specdrift.commands.list_report import list_and_report
from specdrift.commands.printing import print_json, print_rows
from specdrift.commands.sessions import open_session
from specdrift.pipeline.listing import list_blocks
from specdrift.pipeline.options import Options
from specdrift.reports.escaping import clipped
from specdrift.reports.places import line_range
from specdrift.reports.rows import INDENT, Row
from specdrift.specs.fates import BlockFate
from specdrift.text.phrases import listed, plural

_TEXT_CHARS = 88
_STYLES = {"requirement": "green", "unmarked": "green", "context": "blue", "left_out": "yellow"}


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
    if blocks is None:
        raise typer.Exit(list_and_report(options, json, compact))
    if compact or options.paths or options.targets:
        raise typer.BadParameter("--blocks takes one file, and no PATH, --target or --compact.")
    with open_session(options) as session:
        fates = list_blocks(session, options, blocks)
    if json:
        print_json({"schema_version": 1, "blocks": [_block(fate) for fate in fates]})
    else:
        print_rows(_block_rows(fates))


def _block(each: BlockFate) -> dict[str, object]:
    return {
        "spec": each.block.span._asdict(),
        "text": each.block.text,
        "fate": each.fate,
        "ids": list(each.ids),
        "reason": each.reason,
    }


def _block_rows(fates: list[BlockFate]) -> Iterator[Row]:
    for (span, text), fate, ids, reason in fates:
        lead = (
            (f"{line_range(span):<10}", "dim"),
            (f"{fate.replace('_', ' '):<13}", _STYLES[fate]),
        )
        yield Row(lead, reason or listed(list(ids), 3))
        yield Row((INDENT,) * 5, clipped(" ".join(text.split()), _TEXT_CHARS), "dim")
    counts = Counter(each.fate.replace("_", " ") for each in fates)
    totals = (f"{name}: {count:,}" for name, count in counts.items())
    yield Row((), " · ".join([plural(len(fates), "block"), *totals]), "bold")
