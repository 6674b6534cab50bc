"""Finding values line by line, in config files and in languages with no grammar here."""

import re
from collections.abc import Iterator

from specdrift.code.literals.folding import fold, fold_text
from specdrift.code.literals.values import COMPARISONS, Standing, Use, Value, string_content

_STRING = r""""(?:[^"\\\n]|\\.)*+"|(?<!\w)'[^'\n]*+'"""
_NUMBER = r"(?<![\w.-])-?\d[\w.%]*+(?: ?(?:[*+]|<<) ?\d[\w.]*+){0,8}(?![-/])"
# An element's text, between its tags or on a line of its own.
_ELEMENT = (
    r"(?<=>)[^<>\s][^<>\n]*+(?=</)|(?<=  )[A-Z][a-z]++ [^<>=;:()\n]*+$"
    r"|(?:(?<=  )|(?<=\t))[^\W\d][^<>=;{}\n]*+(?=\n\s*</)"
)
_SCALAR = rf"{_STRING}|{_NUMBER}|\b(?i:true|false)\b|{_ELEMENT}"
# With no quotes, a value runs to the end of its line or of its item in a list.
_BARE = (
    r"(?:(?<==)|(?<=[=:\-,] )|(?<=\[))[A-Za-z/.~](?:[^\n\"'$:=,\[\]]|:(?=\S))*+(?=[,\]]|$)"
    r"|(?<=[\w]:)[\w./]++(?=\})|(?<=:-)[\w./]++(?=\})"
)
_KEY = r"""([\w.-]++)["']?\s*+(:=|\?=|[<>=!]=|[=:<>]|:-|\s)[\s\["'(]*+$"""
# What Vue, Angular and Alpine put between the quotes of such an attribute is code.
_DIRECTIVE = r"(?:^|\s)(?:(?:[:@*]|[vx]-)[a-z][\w.:-]*+|[\[(]{1,2}[a-z][\w.-]*+[\])]{1,2})=$"
_REACH = 120  # characters between a value and its key, or its closing tag


class LineReader:
    def __init__(self, code: str, bare_values: bool) -> None:
        self._code = code
        self._pattern = re.compile(f"{_BARE}|{_SCALAR}" if bare_values else _SCALAR, re.MULTILINE)

    def values(self, start: int, end: int) -> Iterator[Value]:
        return self._values(start, end, end + _REACH)

    def _values(self, start: int, end: int, furthest: int) -> Iterator[Value]:
        for found in self._pattern.finditer(self._code, start, furthest):
            if found.start() >= end:
                return
            written = found[0].rstrip()
            first, last = found.start(), found.start() + len(written)
            is_attribute = self._code.endswith('="', 0, first + 1)
            if is_attribute and re.search(_DIRECTIVE, self._before(first)):
                yield from self._values(first + 1, last - 1, last - 1)
                continue
            text: str | None = string_content(written)
            amount = fold_text(text or "")
            if written[0] in "-0123456789" and (amount := amount or fold(written)):
                text = None
            elif written.lower() in ("true", "false"):
                text = written.lower()
            use = self.use_at(first, last)
            yield Value(first, last, use, text, amount)

    def _before(self, offset: int) -> str:
        return self._code[max(0, offset - _REACH) : offset].rpartition("\n")[2]

    def use_at(self, start: int, end: int) -> Use:
        before = self._before(start)
        found = re.search(_KEY, before)
        if found is None:
            return Use(wider=before)
        name, symbol, wider = found[1], found[2], before[: found.start()]
        if symbol in COMPARISONS and not wider.endswith("<"):
            return Use("comparison", name, wider, COMPARISONS[symbol])
        return Use("binding", name, wider, whole="[" not in found[0])

    def operands(self, start: int, end: int) -> tuple[str, str]:
        right = self._code[end : end + _REACH].split()[:1]
        return self.use_at(end, end).label, "".join(right).rstrip(");,")

    def standing(self, offset: int) -> Standing:
        return "outside"
