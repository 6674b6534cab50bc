"""Unmarked text that states no behaviour. Each `why_…` function names what it is instead."""

import re

from specdrift.specs.formats.nonbinding import is_boilerplate, is_unfilled, why_item
from specdrift.specs.keywords import formal_level, stated_level
from specdrift.specs.markdown.blocks import Block
from specdrift.specs.markdown.document import Part
from specdrift.specs.markdown.inline import plain, unnumbered
from specdrift.specs.patterns import lazy

_FEWEST_WORDS = 4
_LETTERS_A_WORD = 2  # in scripts that have no spaces
_VALUE = lazy(r"[:=|：—] *\S*[\d`]|\d ?[A-Za-z%]|`.*[:=|—-] \w")
_CONCRETE = lazy(r"`[^`]*(?<!\.md)(?<!/)`(?:\W|$)|(?:^|\b[a-z]+ |[:=] )\d")

_ASIDES = {
    "rationale": lazy(
        r"(?i)(?:rationale?|motivation|reason(?:ing)?|why(?: [\w ]{1,30})?|benefits?|pros|cons)"
        r" ?(?:[:：.?]|$)"
    ),
    "example": lazy(
        r"(?i)(?:for (?:example|instance)|e\.g)\b"
        r"|(?:\w+ )?examples?\b[^.]{0,60}(?::|$)"
    ),
    "user story": lazy(
        r"(?i)user story ?[:：]|(?:\w+: )?as an? .{1,120}\bI (?:want|need|can|would)"
    ),
    "details of the document": lazy(
        r"(?i)(?:feature(?: branch)?|branch|created|(?:last )?(?:updated|modified)|date"
        r"|input|status|authors?|editors?|owners?|version|priority|independent test"
        r"|validates|sources?|tags|related|see also|references?|depends on|covers|needs"
        r"|implemented (?:by|in)|actors?|defined(?: in)?"
        r"|機能ブランチ|作成日|功能分支|创建日期) ?[:：]"
        r"|(?-i:U?ID) ?[:：] ?`?\w+(?:[-.]\w+)+`?$|(?:p\d - |`p\d` - )ID:"
    ),
}
_REMARKS = {
    "alternative": lazy("[➕➖👍👎]"),
    "question": lazy(r".*[?？]$"),
    "cross-reference": lazy(
        r"(?i)\(?(?:see|refer to|for (?:more|further|details))\b|https?://\S+$"
        r"|.{0,80}\b(?:is|are) (?:described|defined|specified|documented|listed|covered)"
        r" (?:in|below|above)\b"
    ),
    "about the document": lazy(
        r"(?i)(?:in )?(?:this|the following) (?:\w+ )?(?:document|spec|specification|section|page"
        r"|chapter|delta|requirements|diagram|table|appendix|guide)\b|copyright\b"
        r"|本(?:文件|文档|文檔|書|仕様書|ドキュメント)|この(?:文書|ドキュメント|仕様書)"
        r"|(?:이|본) 문서|este documento|ce document|dieses dokument|(?:этот|данный) документ"
    ),
}
# The authors' voice, the past, and what something is good for.
_COMMENTARY = lazy(
    r"(?i)(?:obviously|historically|previously|originally|unfortunately|ideally|in the past"
    r"|of course|let's|imagine|think of|we (?:currently|believe|think|hope|want|chose|decided"
    r"|considered|recommend|plan)|(?:the|our) (?:goal|aim|idea|intent|purpose|motivation) (?:is|of)"
    r"|this (?:\w+ )?(?:helps|makes it (?:easy|easier|possible)|simplifies|improves|aims"
    r"|is (?:useful|important|because|why)))\b|これにより"
)
_TOPICS = {
    "introduction": lazy(
        r"(?i)purpose|introduction|abstract|overview|summary|background|context|scope|goals?"
        r"|motivation|rationale|status|authors?|licen[cs]e|see also|related \w+|user story\b.*"
    ),
    "example": lazy(r"(?i)examples?(?::.*| \d.*)?"),
    "describes a defect": lazy(r"(?i)current behaviou?r \(defect\)"),
}
_TABLE_OF_RECORDS = lazy(r"(?i)date|authors?|owners?|reviewers?|risks?|terms?|questions?|日期|日付")


def is_fragment(text: str) -> bool:
    """Whether it is too short to say anything alone: a label, or one value of a list."""
    if text.count(" ") >= 2 * _FEWEST_WORDS:
        return False
    text = plain(text)
    words = _count_words(text)
    is_sentence = words > 2 and text.endswith((".", "。"))
    return words < _FEWEST_WORDS and not (is_sentence or _VALUE.search(text) or stated_level(text))


def _count_words(text: str) -> int:
    if text.isascii():
        return len(text.split())
    unspaced = sum("\u0e00" <= c <= "\u0eff" or "\u3040" <= c <= "\u9fff" for c in text)
    return len(text.split()) + unspaced // _LETTERS_A_WORD


def why_aside(opening: str) -> str | None:
    """For a paragraph or item and all that it introduces, by its first words."""
    reason = next((reason for reason, pattern in _ASIDES.items() if pattern.match(opening)), None)
    # In "Status: MUST be one of…", the label names a field of the product.
    return None if reason == "details of the document" and formal_level(opening) else reason


def _is_commentary(statement: str) -> bool:
    if not _COMMENTARY.match(statement):
        return False
    return not (stated_level(statement) or _CONCRETE.search(statement))


def why_table(header: Block) -> str | None:
    names = (plain(cell) for cell in header.cells)
    return "details of the document" if any(map(_TABLE_OF_RECORDS.fullmatch, names)) else None


def why_topic(part: Part, line: int) -> str | None:
    """For text that introduces, where only what is definite counts, or that only illustrates."""
    if part.heading.depth <= 1:
        opening = part.blocks[0] if part.blocks and part.children else None
        return (
            "introduction" if opening and not opening.marker and line <= opening.end_line else None
        )
    title = unnumbered(part.title)
    return next((reason for reason, pattern in _TOPICS.items() if pattern.fullmatch(title)), None)


def why_remark(statement: str, topic: str | None, has_lead_in: bool) -> str | None:
    """For one sentence, item or row. `topic` is what `why_topic` said of its section."""
    if is_boilerplate(statement):
        return "defines the keywords"
    if is_unfilled(statement):
        return "unfilled template"
    if reason := why_item(statement) or (topic if topic != "introduction" else None):
        return reason
    if formal_level(statement):
        return None
    if topic and not (_CONCRETE.search(statement) or re.match("(?i)given |when ", statement)):
        return topic
    if is_fragment(statement) and not (has_lead_in and len(statement.split()) > 1):
        return "label"
    if _is_commentary(statement):
        return "commentary"
    remarks = (reason for reason, pattern in _REMARKS.items() if pattern.match(statement))
    return next(remarks, None) or why_aside(statement)
