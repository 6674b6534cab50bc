"""One version of one file, read no further than it is asked."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import accumulate, islice
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from specdrift.code.change import quoted
from specdrift.code.languages import Syntax
from specdrift.code.literals.folding import fold
from specdrift.code.literals.units import Amount, unit_in
from specdrift.code.literals.values import Use, numbers_in
from specdrift.code.secrets import MASK
from specdrift.code.source import Definition, Source
from specdrift.text.offsets import Range, indent_of
from specdrift.text.words import squash

if TYPE_CHECKING:
    from specdrift.code.literals.lines import LineReader
    from specdrift.code.literals.trees import TreeReader

MAX_SITES = 2000  # in one stretch; more is a table of data
_HEADERS = 3  # blocks further out say little about a line
_LINES_TO_HEADER = 200  # this bounds the search in a long table
_MAX_NESTED_CONSTANTS = 8  # this bounds the recursion
# What follows a name that is given a value, with or without a type.
_ASSIGNMENT = r"(?:: *[\w.&<>\[\]' ?]{1,40}?)?[ \t]*:?=(?![=>~])\s*"
_ANNOTATION = r"\s*(@[\w:.]+(\(.*)?|#?\[\w.*\])$"
_MAX_ANNOTATIONS = 6
_NO_SYNTAX = Syntax("", "", "", "")

T = TypeVar("T")


class Site(NamedTuple):
    """It has a `text`, an `amount`, both (as "30s" has) or, for a name not yet looked up, none."""

    file: "ParsedFile"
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
        return self.file.code[self.start : self.end]

    def quotes(self, offset: int) -> bool:
        """Whether the offset is in its text, as against in code."""
        in_hole = any(start <= offset < end for start, end in self.holes)
        return self.start <= offset < self.end and not in_hole

    def embedded(self) -> Iterator["Site"]:
        """The numbers inside its string."""
        for use, amount in numbers_in(self.text or "", self.use):
            yield self._replace(use=use, text=None, amount=amount)


class ParsedFile:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.path = source.path
        self.syntax = (source.language and source.language.syntax) or _NO_SYNTAX
        self.is_config = source.language is not None and source.language.role == "config"
        self._derived: dict[object, Any] = {}
        self._amounts: dict[str, Amount | None] = {}
        self._depth = 0
        self._sites: dict[tuple[int, int | None], list[Site]] = {}
        self._matches: dict[str, list[re.Match[str]]] = {}

    @cached_property
    def code(self) -> str:
        """Without comments, and without the file's own tests."""
        code = self.source.code
        tests = self.syntax.inline_tests and re.search(self.syntax.inline_tests, code)
        return code[: tests.start()] if tests else code

    @cached_property
    def lines(self) -> list[str]:
        return self.code.split("\n")

    @cached_property
    def starts(self) -> list[int]:
        """The offset of each line, and of the end."""
        return list(accumulate((len(line) + 1 for line in self.lines), initial=0))

    @cached_property
    def reader(self) -> "TreeReader | LineReader":
        is_page = self.syntax.page and re.search(self.syntax.page, self.code)
        if self.syntax is not _NO_SYNTAX and not is_page and self.source.tree:
            from specdrift.code.literals.trees import TreeReader

            return TreeReader(
                self.code, self.source.tree, self.syntax, self.constant_amount, self._defining
            )
        from specdrift.code.literals.lines import LineReader

        return LineReader(
            self.code, bool(self.source.language and self.source.language.bare_values)
        )

    def line_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset)

    def written(self, line: int) -> str:
        """The line with its comments, and with secrets masked."""
        return self.source.text[self.starts[line - 1] : self.starts[line] - 1].strip()

    def quote(self, line: int) -> str:
        return quoted(self.written(line))

    def sites(self, first: int = 1, last: int | None = None) -> list[Site]:
        """The values on these lines."""
        if (first, last) not in self._sites:
            values = self.reader.values(self.starts[first - 1], self.starts[last or -1] - 1)
            self._sites[first, last] = [
                Site(self, start, end, self.line_at(start), use, text, amount, holes=holes)
                for start, end, use, text, amount, holes in islice(values, MAX_SITES)
                if text != MASK
            ]
        return self._sites[first, last].copy()

    def mention(self, start: int, end: int) -> Site:
        """A name in the code, as a site whose value is not known."""
        return Site(self, start, end, self.line_at(start), self.reader.use_at(start, end))

    def name_at(self, start: int, name: str) -> Site:
        return self.mention(start, start + len(name))._replace(text=name, is_name=True)

    def once(self, key: object, make: Callable[[], T]) -> T:
        """What a reader works out from it, kept while it is."""
        if key not in self._derived:
            self._derived[key] = make()
        value: T = self._derived[key]
        return value

    def matches(self, pattern: str) -> Iterator[re.Match[str]]:
        if pattern not in self._matches:
            self._matches[pattern] = list(islice(re.finditer(pattern, self.code), MAX_SITES))
        return iter(self._matches[pattern])

    def uses_of(self, name: str) -> Iterator[int]:
        """Where a name is defined or used. Compiling a regex would cost more than the search."""
        code, found = self.code, -1
        for _ in range(MAX_SITES if name else 0):
            if (found := code.find(name, found + 1)) < 0:
                return
            edges = code[found - 1 : found] + code[found + len(name) : found + len(name) + 1]
            if not any(edge.isalnum() or edge == "_" for edge in edges):
                yield found

    def lines_with(self, needle: str) -> Iterator[int]:
        """Those that have it, in any case and whatever the hyphens and underscores."""
        text, line, start = self._squashed, 1, 0
        for _ in range(MAX_SITES if needle else 0):
            if (found := text.find(needle, start)) < 0:
                return
            line += text.count("\n", start, found)
            yield line
            if (start := text.find("\n", found)) < 0:
                return

    @cached_property
    def _squashed(self) -> str:
        return squash(self.code)

    def sites_at(self, offsets: Iterable[int]) -> list[Site]:
        """The values on the lines that these offsets are on."""
        lines = dict.fromkeys(map(self.line_at, offsets))
        return list({s.start: s for line in lines for s in self.sites(line, line)}.values())

    def definition_at(self, line: int) -> Definition:
        return self.source.definition_at(line)

    def headers(self, line: int) -> list[int]:
        """The lines that this one is indented under, innermost first."""
        found: list[int] = []
        depth = indent_of(self.lines[line - 1])
        for number in range(line - 1, max(0, line - _LINES_TO_HEADER), -1):
            text = self.lines[number - 1]
            if not depth or len(found) == _HEADERS:
                break
            if indent_of(text) < depth and re.search(r"\w", text):
                found.append(number)
                depth = indent_of(text)
        return found

    def annotated(self, line: int) -> str:
        """The declaration that a line annotates, if it is an annotation."""
        following = self.lines[line - 1 : line + _MAX_ANNOTATIONS]
        first = next((text for text in following if not re.match(_ANNOTATION, text)), "")
        return "" if first is following[0] else first

    def remarks(self, first: int, last: int) -> str:
        """The comments on these lines and right above them."""
        while first > 1 and not self.lines[first - 2].strip() and self.quote(first - 1):
            first -= 1
        comments = self.source.comments
        start = bisect_right(comments, first - 1, key=_first_line)
        end = bisect_right(comments, last, key=_first_line)
        return " ".join(text for _, text in comments[start:end])

    def constant_at(self, name: str) -> int | None:
        """Where the value starts, if this file gives `name` one and never another."""
        return self.once((ParsedFile.constant_at, name), lambda: self._only_assignment(name))

    def _only_assignment(self, name: str) -> int | None:
        starts = [self._defined[name]] if name in self._defined else []
        for found in self.uses_of(name):
            assigned = re.compile(_ASSIGNMENT).match(self.code, found + len(name))
            if assigned and self.code[found - 1 : found] != "(":
                starts.append(assigned.end())
        return starts[0] if len(set(starts)) == 1 else None

    def constant_amount(self, reference: str) -> Amount | None:
        name = re.split(r"[.:$@]", reference)[-1]
        if name not in self._amounts and self._depth < _MAX_NESTED_CONSTANTS:
            self._amounts[name] = None  # a constant that is defined by itself has no value
            self._depth += 1
            self._amounts[name] = self._fold_constant(name)
            self._depth -= 1
        return self._amounts.get(name)

    def _fold_constant(self, name: str) -> Amount | None:
        start = self.constant_at(name)
        if start is None or (name.islower() and self.reader.standing(start) != "outside"):
            return None
        text = self.code[start : self.starts[self.line_at(start)] - 1].rstrip(" \t;,")
        amount, unit = fold(text, self.constant_amount), unit_in(name)
        # SECONDS_PER_DAY is a factor, while MINUTE is a unit whatever it is counted in.
        if amount and not amount.dimension and unit:
            return fold(name) or amount
        return amount

    @cached_property
    def _defined(self) -> dict[str, int]:
        found = re.finditer(self.syntax.constant, self.code) if self.syntax.constant else ()
        return {match[1]: match.end() for match in reversed(list(found))}

    @cached_property
    def _defining(self) -> dict[int, str]:
        return {start: name for name, start in self._defined.items()}


def _first_line(comment: tuple[int, str]) -> int:
    return comment[0]
