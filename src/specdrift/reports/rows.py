"""A line of the terminal report, before it is styled or fitted to a width."""

from collections.abc import Sized
from typing import Literal, NamedTuple

from specdrift.reports.escaping import printable

Piece = tuple[str, str]  # text, and its rich style


class Row(NamedTuple):
    """On a terminal `body` wraps beside `lead`, flows on from it, or is kept whole for copying.

    A quote's lead is an indent, a place and a sign. It goes under a place that leaves no room.
    """

    lead: tuple[Piece, ...] = ()
    body: str = ""
    style: str = ""
    wrap: Literal["beside", "flow", "never", "quote"] = "beside"

    @property
    def plain(self) -> str:
        return printable("".join(text for text, _ in self.lead) + self.body).rstrip()


INDENT: Piece = ("  ", "")


def labelled(label: str, style: str, body: str, name: str = "") -> Row:
    lead = ((f"{label}  ", style), *([(f"{name}  ", "bold")] if name else []))
    return Row(lead, body)


def detail(body: str, style: str = "") -> Row:
    return Row((INDENT,), body, style)


def warning_row(text: str) -> Row:
    return labelled("warning", "bold yellow", text)


def and_more(count: int, what: str = "") -> str:
    return f"and {count:,} more{f' {what}' if what else ''}; --verbose lists all"


def overflow_rows(items: Sized, limit: int, what: str, verbose: bool) -> list[Row]:
    """The row that counts what is past the limit, if anything is."""
    if verbose or len(items) <= limit:
        return []
    return [Row((), and_more(len(items) - limit, what), "dim")]
