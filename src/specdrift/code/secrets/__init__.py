"""Masking the secrets that are written into code, config files and specs.

A secret is known by its looks (`shapes`), by the name that it is given (`assignments`), or by its
place in a login (`logins`). Each search finds plain words first and reads a bounded stretch around
them, so the time is linear, and ordinary text compiles few regular expressions.
"""

from collections.abc import Iterator
from typing import NamedTuple

from specdrift.text.offsets import Range, indent_of, outermost, rewrite

# A plain word, so that the code around it still parses.
MASK = "MASKED_SECRET"


class Secrets(NamedTuple):
    ranges: tuple[Range, ...] = ()
    found: int = 0  # a key of many lines is one secret


def mask_secrets(text: str) -> tuple[str, int]:
    """The text with every line where it was, and the number of secrets masked."""
    secrets = find_secrets(text)
    return masked(text, secrets), secrets.found


def masked(text: str, secrets: Secrets) -> str:
    return rewrite(text, secrets.ranges, lambda _: MASK)


def find_secrets(text: str, bare_values: bool = False) -> Secrets:
    """With `bare_values`, as in YAML or shell, an unquoted word is a string and not a name."""
    from specdrift.code.secrets import assignments, logins, shapes
    from specdrift.code.secrets.scanned import ScannedText

    scanned = ScannedText(text, bare_values)
    found = outermost([*shapes.tokens(scanned), *assignments.find(scanned), *logins.find(scanned)])
    keys = list(shapes.private_keys(scanned))
    lines = (line for secret in found for line in _by_line(text, *secret))
    ranges = outermost([*lines, *(part for key in keys for part in key)])
    wholes = outermost([*found, *((key[0][0], key[-1][1]) for key in keys)])
    return Secrets(tuple(ranges), len(wholes))


def _by_line(text: str, start: int, end: int) -> Iterator[Range]:
    """Line breaks and indentation stay."""
    for line in text[start:end].split("\n"):
        if line.strip():
            yield start + indent_of(line), start + len(line.rstrip())
        start += len(line) + 1
