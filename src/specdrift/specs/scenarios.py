"""A requirement's body, split into what it states and its scenarios."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from specdrift.specs.markdown.blocks import Block
from specdrift.specs.markdown.document import extent
from specdrift.specs.markdown.inline import plain
from specdrift.specs.patterns import lazy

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


class Body(NamedTuple):
    stated: list[Block]
    scenarios: list[list[Block]]
    metadata: list[Block]


def opens_metadata(line: str, above: str = "") -> bool:
    return _METADATA.match(plain(line[:80])) is not None


def split_body(blocks: Sequence[Block]) -> Body:
    body = Body([], [], [])
    current, in_criteria, index = body.stated, False, 0
    while index < len(blocks):
        block, end = blocks[index], index + 1
        label = plain(block.text[:200]) if block.kind in ("heading", "text") else ""
        if _SCENARIO.match(label):
            current, in_criteria = [block], False
            body.scenarios.append(current)
        elif CRITERIA_LABEL.fullmatch(label):
            current, in_criteria = body.stated, True
        elif _METADATA.match(label) and block.kind == "heading":
            current, in_criteria = body.metadata, False
        elif _METADATA.match(label) and (not block.marker or current is body.stated):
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
