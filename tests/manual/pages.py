"""The manual's pages, as GitHub reads them."""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt

from tests.support.repos import PROJECT

SKILLS = "src/specdrift/plugin/skills/"
PAGES = [
    path.relative_to(PROJECT).as_posix()
    for pattern in (
        "*.md",
        "docs/*.md",
        f"{SKILLS}*/SKILL.md",
        "examples/*/README.md",
    )
    for path in sorted(PROJECT.glob(pattern))
]


class Block(NamedTuple):
    language: str
    text: str
    place: str
    heading: str


@cache
def _tokens(page):
    text = (PROJECT / page).read_text(encoding="utf-8")
    return MarkdownIt("commonmark").enable("table").parse(text)


def _inline(page):
    return [child for token in _tokens(page) for child in token.children or ()]


def _heading(tokens, opening):
    return "".join(child.content for child in tokens[opening + 1].children)


def blocks(page, *languages):
    found, heading, tokens = [], "", _tokens(page)
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            heading = _heading(tokens, index)
        elif token.type == "fence" and (not languages or token.info in languages):
            found.append(Block(token.info, token.content, f"{page}:{token.map[0] + 1}", heading))
    return found


def code_spans(page):
    return [token.content for token in _inline(page) if token.type == "code_inline"]


def links(page):
    """Those within the project, images included."""
    targets = (token.attrs.get("href") or token.attrs.get("src") for token in _inline(page))
    return [target for target in targets if target and not re.match(r"\w+:", target)]


def anchors(page):
    tokens = _tokens(page)
    headings = (_heading(tokens, i) for i, t in enumerate(tokens) if t.type == "heading_open")
    slugs = Counter(re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings)
    return {f"{slug}-{n}" if n else slug for slug, count in slugs.items() for n in range(count)}
