"""Signs that a fact which has no place in the code is not missing from it either."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from specdrift.code.literals.values import HOLE
from specdrift.code.word_index import raw_texts
from specdrift.judges.facts.matching import spellings
from specdrift.judges.facts.stated.facts import Fact
from specdrift.repo.snapshot import Snapshot
from specdrift.text.words import squash

# Where a message is likely to be joined from parts, or to have a value put into it.
_JOINT = rf"""{HOLE}|[:;,.!?] | [-—] |['"(][^'"()]*['")]|\S*[_/\d]\S*|\S+[.-]\w\S*"""
# Where a long string goes on in the next line.
_LINE_BREAK = rb"""["'`]?\s*[+\\]?\n\s*(?:\+\s*)?(?:f?["'`])?"""
_LONG_NUMBER = 5  # digits, which are not equal by chance
_LINE_CHARS = 120


class Traces:
    """It reads whole files, comments included, and tells only whether they have some text."""

    def __init__(
        self, snapshot: Snapshot, product: Sequence[str], tests: Sequence[str], specs: Sequence[str]
    ) -> None:
        self._snapshot = snapshot
        self._product_paths = product
        self._test_paths = tests
        self._spec_paths = specs

    def explain(self, fact: Fact) -> bool:
        if fact.kind == "number":
            return self._has_number(fact)
        if fact.kind == "flag":
            # A test may name a flag to show that it is refused.
            return self._defines_flag(fact.text)
        if fact.kind == "path" and fact.text.startswith("/"):
            return self._is_joined_route(fact.text)
        # What only a test or a comment has is a sample, a library's, or put together at run time.
        if _has(self._product, fact.text) or _has(self._tests, fact.text):
            return True
        if fact.kind == "message":
            parts = [part for part in re.split(_JOINT, fact.text) if len(part.split()) > 1]
            # Beside a value that is put in, the other parts may be samples too.
            enough = any if parts and re.search(rf"[\d{HOLE}]", fact.text) else all
            is_joined = enough(_has(self._product, part) for part in parts)
            return is_joined or self._is_heading(fact.text)
        if fact.kind == "name" and self._is_in_a_name(fact.text):
            return True
        if fact.text.isupper():
            return self._has_prefix_added(fact.text)
        return self._is_document(fact.written) or self._is_from_a_library(fact.written)

    def _has_number(self, fact: Fact) -> bool:
        """Anywhere if it is long, and else on a line with a word of its sentence."""
        return any(
            len(value) >= _LONG_NUMBER or _is_near(fact, line)
            for value in spellings(fact)
            for line in _lines_with_number(self._squashed, value)
        )

    def _is_in_a_name(self, name: str) -> bool:
        """In any style, and as a part of a longer one, such as `JsonNode` in `JsonNodeReader`."""
        return squash(name).encode() in self._squashed

    def _defines_flag(self, flag: str) -> bool:
        """In any file, though a common word has too many for each to be parsed."""
        name = re.escape(flag.lstrip("-").lower())
        pattern = rf"""--{name}(?![\w-])|flags?\b[^\n"']{{0,60}}["']{name}["']"""
        return re.search(pattern.encode(), self._product) is not None

    def _is_joined_route(self, route: str) -> bool:
        """From the prefixes of routers, or from the names of folders."""
        segments = (part for part in route.split("/") if re.fullmatch(r"[\w-]+", part))
        return all(
            part in self._path_parts or any(_has(self._product, mark + part) for mark in "/\"'")
            for part in segments
        )

    def _has_prefix_added(self, name: str) -> bool:
        """A library of settings makes `SHOP_DB_HOST` from "SHOP" and the key `db.host`."""
        prefix, *words = re.findall(r"[^_]+", name.lower())
        pattern = rf"""(?:prefix\w*\W{{1,6}}|["'`](?=\w+_["'{{%$])){re.escape(prefix)}[_"']"""
        has_key = all(word.encode() in self._product for word in words)
        return has_key and re.search(pattern.encode(), self._product) is not None

    def _is_document(self, name: str) -> bool:
        """A spec or a proposal, whose folder may have a date or a verb before its name."""
        return any(f"-{name}-" in f"-{part}-" for part in self._path_parts)

    def _is_heading(self, text: str) -> bool:
        """A spec cites another's requirement by its title."""
        return text.lower().encode() in self._headings

    def _is_from_a_library(self, name: str) -> bool:
        """As `yaml.ScannerError` is, where no file or folder is named `yaml`."""
        found = re.fullmatch(r"([a-z]\w*)\.(?:\w+\.)*[A-Z]\w+", name)
        return found is not None and found[1] not in self._path_parts

    @cached_property
    def _path_parts(self) -> set[str]:
        parts = {part for path in self._snapshot.paths for part in path.split("/")}
        return parts | {part.partition(".")[0] for part in parts}

    @cached_property
    def _product(self) -> bytes:
        return self._joined(self._product_paths)

    @cached_property
    def _tests(self) -> bytes:
        return self._joined(self._test_paths)

    @cached_property
    def _squashed(self) -> bytes:
        """So that `86_400` and `max-age` are found however they are spelled."""
        return (self._product + self._tests).translate(None, b"_-")

    @cached_property
    def _headings(self) -> set[bytes]:
        return set(re.findall(rb"(?m)^#+ (?:\w+: )?(.*\S)", self._joined(self._spec_paths)))

    def _joined(self, paths: Sequence[str]) -> bytes:
        return b"\n".join(text for _, text in raw_texts(self._snapshot, paths)).lower()


def _lines_with_number(text: bytes, value: str) -> Iterator[bytes]:
    for found in re.finditer(re.escape(value).encode() + rb"(?!\.?\d)", text):
        start, end = found.span()
        if not re.match(rb"[\w.]", text[start - 1 : start]):
            around = text[max(0, start - _LINE_CHARS) : start], text[end : end + _LINE_CHARS]
            yield around[0].rpartition(b"\n")[2] + b" " + around[1].partition(b"\n")[0]


def _is_near(fact: Fact, line: bytes) -> bool:
    return any(word.encode() in line for word in fact.near if word.isalpha() and len(word) > 3)


def _has(text: bytes, wanted: str) -> bool:
    """As whole words, in any case, though they be wrapped over lines."""
    words = wanted.strip(f" .:!?{HOLE}").encode().lower().split()
    if not words or max(words, key=len) not in text:
        return False
    gap = b"(?: ?" + _LINE_BREAK + b" ?| )"
    pattern = gap.join(map(re.escape, words)) + rb"(?!\w)"
    starts_a_word = words[0][:1].isalnum()
    return any(
        not (starts_a_word and re.match(rb"\w", text[found.start() - 1 : found.start()]))
        for found in re.finditer(pattern, text)
    )
