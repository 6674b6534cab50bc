"""Tags: `#security` in the text, or `tags:` in the front matter."""

import re

from specdrift.specs.markdown.inline import masked
from specdrift.specs.patterns import lazy

_HASHTAG = lazy(r"(?<!\S)#([^\W\d_][\w-]*)")
_FRONT_MATTER_TAGS = lazy(r"^tags *[:=](.*(?:\n[ \t]*- .*)*)", re.IGNORECASE | re.MULTILINE)


def hashtags(text: str) -> list[str]:
    return [tag.lower() for tag in _HASHTAG.findall(masked(text))] if "#" in text else []


def without_trailing_tags(text: str) -> str:
    if "#" not in text:
        return text
    words = text.split(" ")
    while len(words) > 1 and (not words[-1] or _HASHTAG.fullmatch(words[-1])):
        words.pop()
    return " ".join(words)


def listed_tags(text: str) -> list[str]:
    """The names in a list, whether written with commas, brackets or bullets."""
    names = (name.strip(" \t-*#[]\"'`").lower() for name in re.split(r"[,\n]", text))
    return [name for name in names if name]


def front_matter_tags(front_matter: str) -> list[str]:
    match = _FRONT_MATTER_TAGS.search(front_matter)
    return listed_tags(match[1]) if match else []
