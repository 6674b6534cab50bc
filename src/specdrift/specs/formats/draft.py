"""What a format finds, and the split of a requirement's body into statement and scenarios."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from specdrift.model.specs import Level
from specdrift.specs.formats import CRITERIA_WORDS
from specdrift.specs.keywords import after_keyword, stated_level
from specdrift.specs.markdown.blocks import Block
from specdrift.specs.markdown.document import Part, extent
from specdrift.specs.markdown.inline import plain, slug, unnumbered
from specdrift.text.patterns import has_any, lazy, word_set

_SCENARIO = lazy(
    r"(?:scenario|scénario|escenario|cenário|szenario|сценарий|场景|場景|情境|シナリオ|시나리오)"
    r"(?: outline)?(?: ?[\d.]+)? ?[:：]",
    re.IGNORECASE,
)
CRITERIA_LABEL = lazy(
    r"(?:[\d.]+ )?(?:acceptance (?:criteria|scenarios)|criteria|criterios de aceptación"
    r"|critérios de aceit\w+|critères d.acceptation|(?:akzeptanz|abnahme)kriterien"
    r"|критерии при[её]мки|受け?入れ?(?:基準|条件)|验收(?:标准|条件|准则)|驗收(?:標準|條件)"
    r"|(?:수용|인수|승인|수락) ?(?:기준|조건))(?: ?[(（][^()]{0,40}[)）])? ?[:：]?",
    re.IGNORECASE,
)
_METADATA = lazy(
    r"(?:rationale?|comments?|notes?|status|priority|source|owner|user story|why|reason|tags"
    r"|needs|covers|depends(?: on)?|dependencies|child[- ]of|parent|related|see(?: also)?"
    r"|traces?(?: to)?|verification|verified by|tests?|tested by|implemented (?:by|in))\s?[:：]"
    r"|(?:critical|completed|rationale|notes?)$",
    re.IGNORECASE,
)
_OUTCOME = lazy(
    r"(?i)\b(?:then|results?|responses?|returns?|outputs?|outcomes?)$|返回|响应|结果|応答|結果"
)
_FILLER = word_set("a an the be to of in on at as by for with and or it its is that must")
_slug = lru_cache(maxsize=4096)(slug)  # words and titles recur
_WORDS_IN_ID = 3
_MOST_SPACES_IN_LABEL = 10


class Draft:
    context: Sequence[Block] = ()
    tags: Sequence[str] = ()
    level: Level | None = None  # None: the statement's keywords decide
    why_left_out: str | None = None  # as the format's own fields say
    is_sentence = False  # other sentences may share its lines
    is_item = False  # of a list or table
    unmarked = False

    def __init__(
        self,
        id: str,
        # A derived ID comes from headings and words, so it too survives most edits.
        naming: Literal["written", "derived", "positional"],
        part: Part,
        line: int,
        end_line: int,
        statement: str,
        scenarios: Sequence[Sequence[Block]] = (),
    ) -> None:
        self.id = id
        self.naming = naming
        self.part = part
        self.line = line
        self.end_line = end_line
        self.statement = statement
        self.scenarios = scenarios


class LeftOutLines(NamedTuple):
    line: int
    end_line: int
    reason: str


def lines_of(drafts: list[Draft]) -> set[int]:
    return {line for draft in drafts for line in range(draft.line, draft.end_line + 1)}


@lru_cache(maxsize=1024)
def heading_path(part: Part) -> str:
    """An ID from the headings, less what changes most: section numbers and the title."""
    lineage = part.lineage
    if len(lineage) > 1 and lineage[0].heading.depth == 1:
        root = lineage[0].parent
        if root and len(root.children) == 1:
            lineage = lineage[1:]
    return "/".join(_slug(unnumbered(above.title[:200])) or "section" for above in lineage)


def opening_words(text: str) -> str:
    """The first words of what is required, less numbers, which are what changes most."""
    for source in (after_keyword(text), text):
        words = (word for piece in source[:120].split() for word in _slug(piece).split("-"))
        telling = (w[:20] for w in words if w and w not in _FILLER and not w[0].isdecimal())
        if kept := list(islice(telling, _WORDS_IN_ID + 1)):
            return "-".join(kept[: _WORDS_IN_ID + (kept[0] == "not")])
    return ""


class Body(NamedTuple):
    stated: list[Block]
    scenarios: list[list[Block]]
    metadata: list[Block]


def opens_metadata(line: str) -> bool:
    return _METADATA.match(_as_label(line[:80])) is not None


@lru_cache(maxsize=1024)
def is_criteria_label(text: str) -> bool:
    line = text[:80]
    return has_any(line.lower(), CRITERIA_WORDS) and bool(CRITERIA_LABEL.fullmatch(_as_label(line)))


def _as_label(text: str) -> str:
    """Its plain words, or nothing if it is sure to be no label, as most text is."""
    may_be_label = ":" in text or "：" in text or text.count(" ") <= _MOST_SPACES_IN_LABEL
    return plain(text) if may_be_label else ""


def leads_to_outcome(line: str) -> bool:
    """Whether the items below it are what the product gives, so "status: rejected" is a value."""
    return line.endswith((":", "：")) and bool(stated_level(line) or _OUTCOME.search(line[:-1]))


def _is_outcome(block: Block, label: str) -> bool:
    """Of the names of metadata, these are also fields of a response. A note stays a note."""
    lead_in = block.lead_in if label.lower().startswith(("status", "reason")) else None
    return bool(lead_in and lead_in.kind == "text" and leads_to_outcome(plain(lead_in.text)))


def split_body(blocks: Sequence[Block]) -> Body:
    body = Body([], [], [])
    current, in_criteria, index = body.stated, False, 0
    while index < len(blocks):
        block, end = blocks[index], index + 1
        label = _as_label(block.text[:200]) if block.kind in ("heading", "text") else ""
        if _SCENARIO.match(label):
            current, in_criteria = [block], False
            body.scenarios.append(current)
        elif CRITERIA_LABEL.fullmatch(label):
            current, in_criteria = body.stated, True
        elif _METADATA.match(label) and block.kind == "heading":
            current, in_criteria = body.metadata, False
        elif _METADATA.match(label) and (
            not block.marker or (current is body.stated and not _is_outcome(block, label))
        ):
            end = extent(blocks, index, len(blocks))
            body.metadata.extend(blocks[index:end])
        elif in_criteria and block.marker:
            end = extent(blocks, index, len(blocks))
            body.scenarios.append(list(blocks[index:end]))
        else:
            if block.kind == "heading":
                current, in_criteria = body.stated, False
            current.append(block)
        index = end
    return body
