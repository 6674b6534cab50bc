"""The terms that a spec defines, and which of them a requirement uses."""

import re

from specdrift.model.text import Excerpt
from specdrift.specs import limits
from specdrift.specs.markdown.blocks import Block
from specdrift.specs.markdown.document import Document, Part, extent
from specdrift.specs.markdown.inline import plain, unnumbered
from specdrift.specs.patterns import lazy

_TITLE = lazy(
    r"(?:glossary|definitions|terminology|terms|key (?:entities|terms)|vocabulary"
    r"|glosario|glossário|glossaire|glossar|глоссарий)(?: *[(（].*| (?:and|&|of) .*)?"
    r"|(?:用語|术语|術語|词汇|용어).{0,20}",
    re.IGNORECASE,
)
_DEFINITION = lazy(r"(.{2,60}?)(?: ?\([^()]{1,60}\))?(?: ?[:：]| [-–—] )\s*\S")


def is_glossary(part: Part) -> bool:
    return any(_TITLE.fullmatch(unnumbered(above.title)) for above in part.lineage())


class Glossary:
    def __init__(self, document: Document) -> None:
        self._entries: dict[str, Excerpt] = {}
        for part in filter(is_glossary, document.parts):
            if part.parent and is_glossary(part.parent) and part.blocks:
                self._add(part.title, document.quote([part.heading, part.blocks[0]]))
            for index, block in enumerate(part.blocks):
                if block.depth <= 1 and (term := _term(block)):
                    end = extent(part.blocks, index, min(index + 20, len(part.blocks)))
                    self._add(term, document.quote(part.blocks[index:end]))
        limits.enforce(document.path, len(self._entries), limits.MAX_GLOSSARY_TERMS, "terms")

    def _add(self, term: str, entry: Excerpt) -> None:
        if len(key := _comparable(term).strip()) > 1:
            self._entries.setdefault(key, entry)

    def used_by(self, text: str) -> list[Excerpt]:
        if not self._entries:
            return []
        words = f" {_comparable(text)} "
        return [
            entry
            for term, entry in self._entries.items()
            if term in words and (not term.isascii() or _has_word(words, term))
        ]


def _term(block: Block) -> str | None:
    if block.header:
        return plain(block.cells[0])
    match = _DEFINITION.match(plain(block.text)) if block.kind == "text" else None
    return match[1] if match else None


def _comparable(text: str) -> str:
    """Kiro writes `Session_Store` where people write "session store"."""
    return re.sub(r"[\W_]+", " ", text.lower())


def _has_word(words: str, term: str) -> bool:
    return re.search(rf"(?<![a-z0-9]){re.escape(term)}(?:e?s)?(?![a-z0-9])", words) is not None
