"""A value in the code, and the use that is made of it."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from specdrift.code.literals.units import UNITS, Amount
from specdrift.text.offsets import Range

HOLE = "\0"  # stands for a placeholder, or for what a string interpolates

Standing = Literal["outside", "name", "parameter", "inside"]  # with respect to functions
Role = Literal["", "binding", "argument", "comparison", "fallback", "term", "return", "pattern"]

# Each comparison, and how it reads with its sides swapped.
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
COMPARISONS = {symbol: symbol for symbol in MIRRORED} | {"===": "==", "!==": "!="}
COMPARISONS |= dict(zip(("-lt", "-le", "-gt", "-ge", "-eq", "-ne"), MIRRORED, strict=True))
NAMED_COMPARISONS = {"lt": "<", "le": "<=", "lte": "<=", "gt": ">", "ge": ">=", "gte": ">="}

_FORMAT_HOLE = r"\$?\{[\w.:?#<>^!]*\}|%(?:\[\d\]|\(\w+\))?[-+#\d.]*(?:l*[sdvqwfux]|@)"
_QUOTES = r'''(?s)(?:[\w$@]{0,3}#*|~\w|%[a-zA-Z]?)("""|\'\'\'|["'`/])(.*)\1[#a-z]*'''
# The repeats of a regex, as in `\d{4,8}`, or a setting such as `max-age=60` or `LIMIT 10`.
_EMBEDDED = (
    r"(?<=[\])\w.])\{(\d{1,9})(?:,(\d{0,9}))?\}|"
    r"(?:[A-Za-z]=|\b(?:max|min|size|len):|\b[A-Z]{5,} |CHAR\()(\d{1,12})\b"
)
_PORT = r"^(?:\w+://)?[\w.]*:(\d{4,5})(?:/|$)"
# A rate, and a stretch of time in SQL.
_MEASURED = (
    r"^(\d{1,9}) ?(?:/|per )(?:sec|min|hour|day)"
    r"|'[-+]?(\d{1,9}) (second|minute|hour|day)s?'"
)


class Use(NamedTuple):
    role: Role = ""
    label: str = ""  # what it is bound to, passed to or compared with
    wider: str = ""  # the names further out in its statement
    comparison: str = ""  # with the label on its left
    whole: bool = False  # it is all that is bound to the label


class Value(NamedTuple):
    """A literal. It has a `text`, an `amount`, or both, as "30s" has."""

    start: int
    end: int
    use: Use
    text: str | None = None
    amount: Amount | None = None
    holes: tuple[Range, ...] = ()  # the code that it interpolates


def numbers_in(text: str, use: Use) -> Iterator[tuple[Use, Amount]]:
    """Those in a string: a port, a rate, a regex's repeats, `max-age=60` or SQL's `LIMIT 10`."""
    wider = f"{use.label} {use.wider}"
    if found := re.search(_PORT, text):
        yield Use("pattern", "port", wider), Amount(int(found[1]))
    for found in re.finditer(_MEASURED, text):
        unit = UNITS.get(found[3], Amount(1))
        amount = Amount(int(found[1] or found[2]) * unit.value, unit.dimension)
        yield use._replace(role="pattern"), amount
    for found in re.finditer(_EMBEDDED, text):
        fewest, most, setting = found.groups()
        lead = re.findall(r"[\w-]+", text[max(0, found.start() - 40) : found.end()])
        label = f"{use.label} length" if fewest else " ".join(lead[-2:])
        # A lone number comes twice, so that `{8}` pairs up with the `{8,12}` that replaced it.
        bounds = [(fewest or setting, "")] * 2
        if most is not None:
            bounds = [(fewest, ">="), (most, "<=")]
        for digits, comparison in bounds:
            if digits:
                yield Use("pattern", label, wider, comparison), Amount(float(digits))


def string_content(literal: str) -> str:
    """What a literal says, given its source with HOLE for each interpolation."""
    quoted = re.fullmatch(_QUOTES, literal)
    text = quoted[2] if quoted else literal.lstrip(":")
    if "\\" in text:
        text = re.sub(r"\\\n\s*", "", text)
        text = re.sub(r"\\[ntr]", " ", text).replace('\\"', '"').replace("\\'", "'")
    if "{" in text or "%" in text:
        text = re.sub(_FORMAT_HOLE, _hole_unless_repeat, text)
    return " ".join(text.replace(f"${HOLE}", HOLE).split())


def _hole_unless_repeat(found: re.Match[str]) -> str:
    follows_class = re.search(
        r"[\])]|\\\w", found.string[max(0, found.start() - 2) : found.start()]
    )
    return found[0] if follows_class and found[0][1:-1].isdigit() else HOLE
