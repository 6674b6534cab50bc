"""What `list --blocks` prints."""

from collections import Counter
from collections.abc import Iterator

from specdrift.commands.printing import print_rows
from specdrift.commands.sessions import open_session
from specdrift.pipeline.listing import list_blocks
from specdrift.pipeline.options import Options
from specdrift.reports.escaping import clipped
from specdrift.reports.json_text import dumps_by_line
from specdrift.reports.output import write
from specdrift.reports.rows import INDENT, Row
from specdrift.specs.fates import BlockFate
from specdrift.text.phrases import listed, plural

_TEXT_CHARS = 88
_STYLES = {"requirement": "green", "unmarked": "green", "context": "blue", "left_out": "yellow"}


def show_blocks(options: Options, path: str, as_json: bool) -> None:
    with open_session(options) as session:
        fates = list_blocks(session, options, path)
    if as_json:
        document = {"schema_version": 1, "blocks": [_block(fate) for fate in fates]}
        write(dumps_by_line(document), as_utf8=True)
    else:
        print_rows(_rows(fates))


def _block(each: BlockFate) -> dict[str, object]:
    return {
        "spec": each.block.span._asdict(),
        "text": each.block.text,
        "fate": each.fate,
        "ids": list(each.ids),
        "reason": each.reason,
    }


def _rows(fates: list[BlockFate]) -> Iterator[Row]:
    for (span, text), fate, ids, reason in fates:
        lines = str(span.line) if span.line == span.end_line else f"{span.line}-{span.end_line}"
        lead = ((f"{lines:<10}", "dim"), (f"{fate.replace('_', ' '):<13}", _STYLES[fate]))
        yield Row(lead, reason or listed(list(ids), 3))
        yield Row((INDENT,) * 5, clipped(" ".join(text.split()), _TEXT_CHARS), "dim")
    counts = Counter(each.fate.replace("_", " ") for each in fates)
    totals = (f"{name}: {count:,}" for name, count in counts.items())
    yield Row((), " · ".join([plural(len(fates), "block"), *totals]), "bold")
