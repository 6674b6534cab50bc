"""A value in the code, and the use that is made of it."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from specdrift.judges.facts.stated.facts import HOLE
from specdrift.judges.facts.units import UNITS, Amount
from specdrift.text.offsets import Range

if TYPE_CHECKING:
    from specdrift.judges.facts.code.pages import Page

Role = Literal["", "binding", "argument", "comparison", "fallback", "term", "return", "pattern"]

# Each comparison, and how it reads with its sides swapped.
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
COMPARISONS = {symbol: symbol for symbol in MIRRORED} | {"===": "==", "!==": "!="}
COMPARISONS |= dict(zip(("-lt", "-le", "-gt", "-ge", "-eq", "-ne"), MIRRORED, strict=True))
NAMED_COMPARISONS = {"lt": "<", "le": "<=", "lte": "<=", "gt": ">", "ge": ">=", "gte": ">="}

_FORMAT_HOLE = r"\$?\{[\w.:?#<>^!]*\}|%(?:\[\d\]|\(\w+\))?[-+#\d.]*(?:l*[sdvqwfux]|@)"
_QUOTES = r'''(?s)(?:[\w$@]{0,3}#*|~\w|%[a-zA-Z]?)("""|\'\'\'|["'`/])(.*)\1[#a-z]*'''
_EMBEDDED = (
    r"(?<=[\])\w.])\{(\d{1,9})(?:,(\d{0,9}))?\}|"
    r"(?:[a-z]=|\b(?:max|min|size|len):|\b[A-Z]{5,} |CHAR\()(\d{1,12})\b"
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


class Site(NamedTuple):
    """It has a `text`, an `amount`, both (as "30s" has) or, for a name not yet looked up, none."""

    page: "Page"
    start: int
    end: int
    line: int
    use: Use
    text: str | None = None
    amount: Amount | None = None
    is_name: bool = False  # its text is an identifier, and no string
    holes: tuple[Range, ...] = ()  # the code that it interpolates

    @property
    def written(self) -> str:
        return self.page.code[self.start : self.end]

    def quotes(self, offset: int) -> bool:
        """Whether the offset is in its text, as against in code."""
        in_hole = any(start <= offset < end for start, end in self.holes)
        return self.start <= offset < self.end and not in_hole

    def embedded(self) -> Iterator["Site"]:
        """The numbers in a string: a regex's repeats, `max-age=60`, a port, or SQL's `LIMIT 10`."""
        if found := re.search(_PORT, self.text or ""):
            use = Use("pattern", "port", f"{self.use.label} {self.use.wider}")
            yield self._replace(use=use, text=None, amount=Amount(int(found[1])))
        for found in re.finditer(_MEASURED, self.text or ""):
            unit = UNITS.get(found[3], Amount(1))
            amount = Amount(int(found[1] or found[2]) * unit.value, unit.dimension)
            yield self._replace(use=self.use._replace(role="pattern"), text=None, amount=amount)
        for found in re.finditer(_EMBEDDED, self.text or ""):
            lead = re.findall(r"[\w-]+", found.string[max(0, found.start() - 20) : found.end()])
            label = f"{self.use.label} length" if found[1] else " ".join(lead[-2:])
            bounds = [(found[1] or found[3], "")] * 2
            if found[2] is not None:
                bounds = [(found[1], ">="), (found[2], "<=")]
            for digits, comparison in bounds:
                use = Use("pattern", label, f"{self.use.label} {self.use.wider}", comparison)
                if digits:
                    yield self._replace(use=use, text=None, amount=Amount(float(digits)))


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
