"""Places in files, and small measures of text."""

from hashlib import blake2b
from typing import NamedTuple

CHARS_PER_TOKEN = 3.4


class Span(NamedTuple):
    """Lines of a file. Paths are relative to the git root; lines count from 1, ends included."""

    path: str
    line: int
    end_line: int

    def overlaps(self, other: "Span") -> bool:
        return (
            self.path == other.path and self.line <= other.end_line and other.line <= self.end_line
        )


class Excerpt(NamedTuple):
    span: Span
    text: str


def digest(*parts: object) -> str:
    """A stable name for strings, numbers and tuples of them."""
    return blake2b(ascii(parts).encode(), digest_size=16).hexdigest()


def estimate_tokens(text: str) -> int:
    """No tokenizer is published, so ASCII counts at code's rate and the rest as a token each."""
    ascii_chars = len(text) if text.isascii() else len(text.encode("ascii", "ignore"))
    return round(ascii_chars / CHARS_PER_TOKEN) + len(text) - ascii_chars
