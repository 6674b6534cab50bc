"""What commands print: JSON, or rows that are styled on a terminal and plain when piped."""

import sys
from collections.abc import Iterable, Mapping

from specdrift.reports.json_text import dumps_by_line
from specdrift.reports.output import write
from specdrift.reports.rows import Row


def print_rows(rows: Iterable[Row]) -> None:
    if sys.stdout.isatty():
        from specdrift.reports.styled import show

        show(rows)
    else:
        write("".join(f"{row.plain}\n" for row in rows))


def print_json(document: Mapping[str, object]) -> None:
    write(dumps_by_line(document), as_utf8=True)


def say(*notes: str) -> None:
    print_rows(Row(body=line, wrap="never") for note in notes for line in note.split("\n"))
