"""What a merge, or pasting from a page or a word processor, does to a file."""

import re
from collections.abc import Mapping

_PASTED = {
    r"(?m)^[<=>]{7}(?: |\r?$)": "Resolve the merge conflict, and delete its markers.",
    r"^\s*```": "Remove the Markdown fence around the text.",
    r"[“”‘’]": 'Use straight quotes (").',
    r"[\xa0\u200b\u3000]": "There is an unusual space here: type it again.",
}


def paste_hint(lines: str, others: Mapping[str, str] | None = None) -> str | None:
    """The remedy for the first regex that the faulty lines match."""
    hints = {**_PASTED, **(others or {})}
    return next((hint for regex, hint in hints.items() if re.search(regex, lines)), None)
