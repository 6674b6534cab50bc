"""Editors put in spaces and hyphens that look like those of a keyboard, and mean the same."""

import re

_SPACE = "[\t\u00a0\u2000-\u200a\u202f\u205f]"
_BETWEEN_THOUSANDS = rf"(?<=\d){_SPACE}(?<!\t)(?=\d{{3}}\b)"
_TYPOGRAPHIC = "[\u00a0\u2000-\u2013\u202f\u205f\u2212]"
_HYPHEN = r"[\u2010\u2011\u2012\u2212]|(?<=\w)\u2013(?=[A-Za-z])"


def as_typed(text: str) -> str:
    """It keeps its length. A space within a number such as 10 000 becomes U+202F."""
    if text.isascii() or not re.search(_TYPOGRAPHIC, text):
        return text.replace("\t", " ")
    text = re.sub(_HYPHEN, "-", text)
    return re.sub(rf"({_BETWEEN_THOUSANDS})|{_SPACE}", lambda m: "\u202f" if m[1] else " ", text)
