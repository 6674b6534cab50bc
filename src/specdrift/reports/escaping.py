"""Text from specs, code, paths and models stays text, wherever it is shown."""

import re
from collections.abc import Callable

# Controls, bidi overrides, line separators, surrogates and what else XML forbids. Joiners stay:
# several scripts need them.
_UNSAFE = (
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069"
    "\ud800-\udfff\ufffe\uffff]"
)
# GitHub, Azure and TeamCity obey these anywhere in a line of a log.
LOG_COMMAND = r"(?i)(##(?:vso|teamcity)?)\["


def visible(text: str) -> str:
    """Spell out the characters that act instead of showing. Tabs and line breaks are kept."""
    if text.replace("\n", "").replace("\t", "").isprintable():
        return text
    return re.sub(_UNSAFE, lambda found: spelled_out(found[0]), text)


def spelled_out(character: str) -> str:
    code = ord(character)
    if 0xDC80 <= code <= 0xDCFF:  # a byte of a file name that is not UTF-8
        code -= 0xDC00
    return f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"


def single_line(text: str) -> str:
    return visible(text).replace("\n", " ").replace("\t", " ")


def printable(text: str) -> str:
    """One line that neither a terminal nor a CI log will take for a command."""
    line = single_line(text)
    if "##" in line:
        line = re.sub(LOG_COMMAND, r"\1\\[", line)
    return line.replace("::", "\\::", 1) if line.lstrip().startswith("::") else line


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def clipped_to_size(text: str, limit: int, size_of: Callable[[str], int]) -> str:
    """Where some characters take more room than others."""
    if size_of(text) <= limit:
        return text
    text = text[:limit]
    while size_of(f"{text}…") > limit:
        text = text[:-1]
    return f"{text}…"
