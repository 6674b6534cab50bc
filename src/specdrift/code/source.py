"""One file as a judge may see it. Each part is worked out only when it is asked for."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from specdrift.code.languages import Language, language_of
from specdrift.code.secrets import Secrets, find_secrets, masked
from specdrift.model.text import Span
from specdrift.store import Store, memo_key
from specdrift.text.offsets import Range, line_finder, rewrite

if TYPE_CHECKING:
    from ast_grep_py import SgNode

T = TypeVar("T")

_PARTS = ("secrets", "comments", "definitions")


class Definition(NamedTuple):
    """A function, type or constant, with the comments above it. What lies between has no name."""

    name: str  # such as "Session.refresh"
    span: Span


class _Comments(NamedTuple):
    ranges: list[Range]
    verbatim: frozenset[int]  # the lines that end inside a string literal


def memo_keys(path: str, digest: str) -> dict[str, str]:
    language = language_of(path)
    key = memo_key("source", digest, language and language.name)
    return {part: f"{key}.{part}" for part in _PARTS}


class Source:
    """`cached` is what the store holds under `memo_keys`: offsets, and never text."""

    def __init__(
        self,
        path: str,
        raw: str,
        keys: Mapping[str, str],
        cached: Mapping[str, Any],
        store: Store,
        parse: Callable[[str, str], "SgNode | None"],
    ) -> None:
        self.path = path
        self.language: Language | None = language_of(path)
        self._raw = raw
        self._keys = keys
        self._cached = cached
        self._store = store
        self._parse = parse

    @cached_property
    def secrets(self) -> Secrets:
        bare_values = self.language is None or self.language.bare_values
        return self._memo("secrets", lambda: find_secrets(self._raw, bare_values))

    @cached_property
    def text(self) -> str:
        """With secrets masked."""
        return masked(self._raw, self.secrets)

    @cached_property
    def code(self) -> str:
        """With comments and docstrings blanked too. Offsets are those of `text` and `tree`."""
        return rewrite(self.text, self._comments.ranges, _blanked)

    @cached_property
    def comments(self) -> list[tuple[int, str]]:
        """Each comment and docstring, with its first line."""
        line_at = line_finder(self.text)
        return [(line_at(start), self.text[start:end]) for start, end in self._comments.ranges]

    @cached_property
    def tree(self) -> "SgNode | None":
        """The syntax tree of `text`, where it has a grammar and is fit to parse."""
        return self._parse(self.text, self.path)

    @cached_property
    def line_count(self) -> int:
        return self.text.count("\n", 0, -1) + 1

    @cached_property
    def definitions(self) -> tuple[Definition, ...]:
        starts = self._memo("definitions", self._find_definitions)
        ends = [*(line - 1 for _, line in starts[1:]), self.line_count]
        return tuple(
            Definition(".".join(self.text[a:b] for a, b in name), Span(self.path, line, end))
            for (name, line), end in zip(starts, ends, strict=True)
        )

    def definition_at(self, line: int) -> Definition:
        after = bisect_right(self.definitions, line, key=lambda found: found.span.line)
        return self.definitions[max(0, after - 1)]

    def lines(self, comments: bool = False) -> list[str]:
        """Each line as it is sent, with its line break. One that is not sent is empty."""
        return self._lines_with_comments if comments else self._lines_of_code

    def lines_with(self, word: str) -> Iterator[int]:
        """The numbers of the lines of code that have it."""
        text, starts = self._sent
        offset = 0
        while word and (offset := text.find(word, offset)) >= 0:
            number = bisect_right(starts, offset)
            yield number
            offset = starts[number]

    @cached_property
    def _sent(self) -> tuple[str, list[int]]:
        lines = self.lines()
        return "".join(lines), list(accumulate(map(len, lines), initial=0))

    def excerpt(self, span: Span, comments: bool = False) -> str:
        return "".join(self.lines(comments)[span.line - 1 : span.end_line])

    @cached_property
    def _lines_with_comments(self) -> list[str]:
        return self._tidy(self.text)

    @cached_property
    def _lines_of_code(self) -> list[str]:
        return self._tidy(_without(self.text, self._comments.ranges))

    def _tidy(self, text: str) -> list[str]:
        written = text.split("\n")
        lines = [line and f"{line}\n" for line in map(str.rstrip, written)]
        for number in self._comments.verbatim:
            lines[number - 1] = f"{written[number - 1]}\n"
        return lines

    @cached_property
    def _comments(self) -> _Comments:
        return self._memo("comments", self._find_comments)

    def _find_comments(self) -> _Comments:
        if self.language is None:
            return _Comments([], frozenset())
        from specdrift.code.comments import find_comments

        comments, literals = find_comments(
            self.text, self.language, self._parse(self.text, self.path)
        )
        line_at = line_finder(self.text)
        inside = (range(line_at(start), line_at(end)) for start, end in literals)
        return _Comments(comments, frozenset(line for lines in inside for line in lines))

    def _find_definitions(self) -> list[tuple[tuple[Range, ...], int]]:
        if self.language is None:
            return [((), 1)]
        from specdrift.code.definitions import find_definitions

        return find_definitions(self.code, self.language, self._parse(self.text, self.path))

    def _memo(self, part: str, compute: Callable[[], T]) -> T:
        key = self._keys[part]
        value: T | None = self._cached[key] if key in self._cached else self._store.get_new(key)
        if value is None:
            value = compute()
            self._store.put(key, value)
        return value


def parse_file(text: str, path: str) -> "SgNode | None":
    language = language_of(path)
    if language is None or language.grammar is None:
        return None
    from specdrift.code.syntax import is_parsable, parse

    return parse(text, language) if is_parsable(text, language) else None


def _blanked(comment: str) -> str:
    return "\n".join(" " * len(line) for line in comment.split("\n"))


def _without(text: str, comments: list[Range]) -> str:
    """Each comment goes with the space that set it off, as if it had never been written."""
    starts = [0, *(end for _, end in comments)]
    ends = [*(start for start, _ in comments), len(text)]
    parts = [text[: ends[0]]]
    for (start, end), resume, stop in zip(comments, starts[1:], ends[1:], strict=True):
        breaks, after = "\n" * text.count("\n", start, end), text[resume:stop]
        before = parts[-1].rstrip(" \t")
        if before == parts[-1] or before[-1:] in ("", "\n"):
            after = after.lstrip(" \t")
        else:
            parts[-1] = before
        joined = parts[-1][-1:] + after[:1]
        parts.append((breaks or " " * (len(joined) == 2 and f"_{joined}".isidentifier())) + after)
    return "".join(parts)
