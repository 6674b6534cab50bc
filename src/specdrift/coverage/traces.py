"""What the code has of a fact that has no place in it, and of others like it."""

import re
import string
from collections.abc import Iterator, Sequence
from functools import cached_property

from specdrift.code.literals.values import HOLE
from specdrift.code.parsed.file_set import FileSet
from specdrift.code.word_index import raw_texts
from specdrift.judges.facts.matching import spellings
from specdrift.judges.facts.stated.facts import Fact
from specdrift.text.translation import unaccented
from specdrift.text.words import squash

# Where a message is likely to be joined from parts, or to have a value put into it.
_JOINT = rf"""{HOLE}|[:;,.!?] | [-—>›→|·•/] |['"(][^'"()]*['")]|\S*[_/\d]\S*|\S+[.-]\w\S*"""
_SEPARATORS = (string.punctuation + string.whitespace + HOLE + "‘’“”…").encode()
_PREFIXES = (
    rb"""prefix\w*\W{1,6}(?=([a-z\d]+)[_"'])""",
    rb"""["'`](?=([a-z\d]++)(?:_\w*)?_["'{%$])""",
)
_LONG_NUMBER = 5  # digits, which are not equal by chance
_LINE_CHARS = 120
_MOST_FILES = 12  # a name in so many is in more than comments


class Traces:
    """It reads whole files, and tells only whether they have some text.

    What only a test or a comment has is a sample, a library's, or put together at run time.
    """

    def __init__(self, product: FileSet, tests: Sequence[str], specs: Sequence[str]) -> None:
        self._snapshot = product.parsed.code.snapshot
        self._product_files = product
        self._test_paths = tests
        self._spec_paths = specs

    def explain(self, fact: Fact) -> bool:
        if fact.role == "status":  # one line of middleware gives it for every route
            return re.search(rb"(?<![\d.])%d(?!\d)" % fact.number, self._squashed) is not None
        if fact.kind == "number":
            return self._has_number(fact)
        if fact.kind == "flag":
            # A test may name a flag to show that it is refused.
            return self._defines_flag(fact.text)
        if fact.kind == "path" and fact.text.startswith("/"):
            return self._is_joined_route(fact.text)
        if fact.kind == "path" and fact.text.lower().partition("/")[0] not in self._path_parts:
            return True  # in a submodule, a package or a folder that is made at run time
        if fact.kind == "message":
            is_title = fact.text.lower().encode() in self._headings
            return is_title or any(map(self._has_message, {fact.text, unaccented(fact.text)}))
        if fact.text.isupper() and self._has_prefix_added(fact.text):
            return True
        return _last_part(fact).encode() in self._squashed

    def code_has(self, fact: Fact) -> bool:
        """A name, outside the comments. One that a test still uses must come from somewhere."""
        if fact.text.isupper() and self._has_prefix_added(fact.text):
            return True
        name = _last_part(fact)
        files = list(self._all_files.likeliest([name], "", _MOST_FILES))
        if not files:
            return self._all_files.has(name)  # in a file that cannot be parsed
        return len(files) == _MOST_FILES or any(any(file.lines_with(name)) for file in files)

    def has_routes(self, first_segment: str) -> bool:
        start = re.escape(first_segment.lower())
        return re.search(rf"""["'`]/{start}[/"'`]""".encode(), self._product) is not None

    def has_constants(self, first_word: str) -> bool:
        return first_word in self._constant_starts

    def has_folder(self, folder: str) -> bool:
        return any(f"/{folder}/" in f"/{path}" for path in self._product_files.paths)

    @cached_property
    def _all_files(self) -> FileSet:
        return FileSet(self._product_files.parsed, [*self._product_files.paths, *self._test_paths])

    @cached_property
    def _constant_starts(self) -> set[str]:
        return {w.partition("_")[0] for w in self._product_files.words if "_" in w and w.isupper()}

    def _has_message(self, text: str) -> bool:
        """Though it be joined from parts, or wrapped over lines."""
        parts = [part.encode().lower() for part in re.split(_JOINT, text) if len(part.split()) > 1]
        # Beside a value that is put in, the other parts may be samples too.
        enough = any if parts and re.search(rf"[\d{HOLE}]", text) else all
        return enough(part.translate(None, _SEPARATORS) in self._letters for part in parts)

    def _has_number(self, fact: Fact) -> bool:
        """Anywhere if it is long, and else on a line with a word of its sentence."""
        return any(
            len(value) >= _LONG_NUMBER or _is_near(fact, line)
            for value in spellings(fact)
            for line in _lines_with_number(self._squashed, value)
        )

    def _defines_flag(self, flag: str) -> bool:
        """In any file, though a common word has too many for each to be parsed."""
        name = re.escape(flag.removeprefix("--no-").lstrip("-").lower())  # parsers add the "no"
        field = name.replace(r"\-", "_?")  # many parsers make a flag of one that has an attribute
        attribute = rf"\w*\(?(arg|opt|clap|flag)[^\n]*\s+(\w+ ){{0,2}}{field}\b"
        ways = [rf"--(no-)?{name}(?![\w-])", rf"""flags?\b[^\n"']{{0,60}}["']{name}["']"""]
        # One search for each, since a pattern that opens with a given character is far quicker.
        ways += rf"\[{attribute}", f"@{attribute}"
        return any(re.search(way.encode(), self._product) for way in ways)

    def _is_joined_route(self, route: str) -> bool:
        """From the prefixes of routers, or from the names of folders."""
        segments = (part for part in route.lower().split("/") if re.fullmatch(r"[\w-]+", part))
        return all(
            part in self._path_parts or re.search(rf"""[/"']{part}\b""".encode(), self._product)
            for part in segments
        )

    def _has_prefix_added(self, name: str) -> bool:
        """A library of settings makes `SHOP_DB_HOST` from "SHOP" and the key `db.host`."""
        prefix, *words = re.findall(rb"[^_]+", name.lower().encode())
        return prefix in self._prefixes and all(word in self._product for word in words)

    @cached_property
    def _prefixes(self) -> set[bytes]:
        return {prefix for way in _PREFIXES for prefix in re.findall(way, self._product)}

    @cached_property
    def _path_parts(self) -> set[str]:
        parts = {part for path in self._snapshot.paths for part in path.lower().split("/")}
        return parts | {part.partition(".")[0] for part in parts}

    @cached_property
    def _product(self) -> bytes:
        return self._joined(self._product_files.paths)

    @cached_property
    def _squashed(self) -> bytes:
        """With the tests, and so that `86_400` is found however it is spelled."""
        return (self._product + self._joined(self._test_paths)).translate(None, b"_-")

    @cached_property
    def _letters(self) -> bytes:
        return self._squashed.translate(None, _SEPARATORS)

    @cached_property
    def _headings(self) -> set[bytes]:
        """A spec cites another's requirement by its title."""
        return set(re.findall(rb"(?m)^#+ (?:\w+: )?(.*\S)", self._joined(self._spec_paths)))

    def _joined(self, paths: Sequence[str]) -> bytes:
        return b"\n".join(text for _, text in raw_texts(self._snapshot, paths)).lower()


def _last_part(fact: Fact) -> str:
    """To be found in any style, or in a longer name. Code nests the parts of `server.port`."""
    return squash(re.split(r"[.:]", fact.text)[-1] if fact.kind == "name" else fact.text)


def _lines_with_number(text: bytes, value: str) -> Iterator[bytes]:
    for found in re.finditer(re.escape(value).encode() + rb"(?!\.?\d)", text):
        start, end = found.span()
        if not re.match(rb"[\w.]", text[start - 1 : start]):
            around = text[max(0, start - _LINE_CHARS) : start], text[end : end + _LINE_CHARS]
            yield around[0].rpartition(b"\n")[2] + b" " + around[1].partition(b"\n")[0]


def _is_near(fact: Fact, line: bytes) -> bool:
    return any(word.encode() in line for word in fact.near if word.isalpha() and len(word) > 3)
