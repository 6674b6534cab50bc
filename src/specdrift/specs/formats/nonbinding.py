"""Text that looks like a requirement but binds nobody.

Each `why_…` function names the reason, such as "deferred", and gives None where the text binds.
"""

import re

from specdrift.specs.keywords import stated_level
from specdrift.specs.markdown.document import Part
from specdrift.specs.markdown.inline import masked, unnumbered
from specdrift.specs.patterns import lazy

_RETIRED_WORDS = (
    *("withdrawn", "removed", "deleted", "dropped", "retired", "deprecated", "obsoleted"),
    *("obsolete", "superseded", "replaced", "rejected", "deferred", "descoped", "cancelled"),
    *("canceled", "reserved", "moved", "merged", "out of scope"),
    *("废弃", "已废弃", "已删除", "廃止", "削除"),
)
_RETIRED = f"(?:{'|'.join(_RETIRED_WORDS)})"
# The word must stand as a label: "Removed files MUST be listed" is a live requirement.
_WITHDRAWN = lazy(
    rf"^[^\w(\[（]{{0,6}}{_RETIRED}(?:[.:：;_]| ?[(—–]| - | 20\d\d|$)"
    rf"|^\W{{0,6}}[(\[（]{_RETIRED}(?![\w-])"
    r"|[(\[](?:withdrawn|superseded)\b[^()\[\]]{0,120}[)\]]\W{0,3}\Z"
    rf"|(?:^|; |\n)(?:- )?status: *{_RETIRED}\b",
    re.IGNORECASE,
)
# These could be part of a live requirement, so they count only where no keyword is left.
_LEFT_BEHIND = lazy(
    rf"^\W{{0,6}}{_RETIRED} (?:by|in|into|to|as of|per|on|for) |[(\[（]{_RETIRED}[)\]）]\Z",
    re.IGNORECASE,
)
_RETIRED_DOCUMENT = lazy(
    rf"^[-*> ]{{0,4}}status[* ]{{0,3}}[:=][*\"' ]{{0,4}}{_RETIRED}\b", re.IGNORECASE | re.MULTILINE
)
_NOT_BINDING = lazy(
    r"(?:non[- ]?goals?|non[- ]?requirements|out[- ]of[- ]scope|not in scope|future \w+"
    r"|(?:open|resolved) (?:questions|issues)|clarifications|alternatives(?: considered)?"
    r"|change ?log|(?:revision|version|change|document) history|(?:table of )?contents"
    r"|(?:normative |informative )?references|acknowledge?ments|(?:\w+ )?traceability(?: matrix)?"
    rf"|{_RETIRED} requirements|review (?:&|and) acceptance checklist|execution (?:flow|status)"
    r"|非目标|非目標|范围外|対象外|スコープ外|目录|目次)(?: *[(:（/—].*)?"
    r"|.*[(\[](?:non-normative|informative|withdrawn|removed|superseded|obsolete)[)\]]"
)
_BOILERPLATE = lazy(
    r"\b(?:key ?words?|terms|words)\b[^.]{0,300}\b(?:RFC ?-?(?:2119|8174)|BCP ?14|interpreted as)"
    r"|\bMUST\W{1,8}(?:MUST NOT\W{1,8})?(?:REQUIRED|SHALL|SHOULD)\b"
    r"|^\W{0,3}(?:MUST|SHALL|SHOULD|MAY)(?: NOT)?\W{1,8}(?i:this (?:word|phrase)|means|indicates)",
)
_PLACEHOLDER = lazy(
    r"(?:MUST|SHALL|SHOULD|WHEN|IF|able to) \[(?!NEEDS)[a-z][^\[\]]{3,200}\](?![(\[])"
    r"|^(?:TBD|TODO|\.\.\.|…)\W*$"
)
_UNDECIDED = lazy(r"\s?\[NEEDS[ _]CLARIFICATION[^\[\]]{0,1000}\]", re.IGNORECASE)

_GLOSSARY_TITLE = lazy(
    r"(?:glossary|definitions|terminology|terms|key (?:entities|terms)|vocabulary"
    r"|glosario|glossário|glossaire|glossar|глоссарий)(?: *[(（].*| (?:and|&|of) .*)?"
    r"|(?:用語|术语|術語|词汇|용어).{0,20}",
    re.IGNORECASE,
)


def _mentions_retirement(text: str) -> bool:
    """Most text does not, and is then spared the costliest patterns."""
    return any(map(text.lower().__contains__, _RETIRED_WORDS))


def is_withdrawn(statement: str) -> bool:
    if not _mentions_retirement(statement):
        return False
    mask = masked(statement)
    return bool(_WITHDRAWN.search(mask) or (_LEFT_BEHIND.search(mask) and not stated_level(mask)))


def is_retired_document(preamble: str) -> bool:
    """Whether the lines above the first section say "Status: Superseded" or the like."""
    return _mentions_retirement(preamble) and _RETIRED_DOCUMENT.search(preamble) is not None


def is_binding_title(title: str) -> bool:
    return not _NOT_BINDING.fullmatch(unnumbered(title.strip(" :：")[:200]).lower())


def is_binding(part: Part) -> bool:
    """A document's own title says nothing: "Change log" may be the feature."""
    titled = (above for above in part.lineage() if above.heading.depth > 1)
    return all(is_binding_title(above.title) for above in titled)


def why_title(title: str) -> str | None:
    """For a heading, or a label or lead-in above a list."""
    return None if is_binding_title(title) else "not normative"


def why_section(part: Part) -> str | None:
    """For everything in a part, by its heading and those above it."""
    return None if is_binding(part) else "not normative"


def why_item(statement: str) -> str | None:
    """For one item, row or paragraph, by a status or label in its own text."""
    return "withdrawn" if is_withdrawn(statement) else None


def why_document(preamble: str) -> str | None:
    """For a whole file, by the lines above its first section."""
    return "withdrawn" if is_retired_document(preamble) else None


def is_boilerplate(text: str) -> bool:
    """The paragraph that says what MUST and SHOULD mean."""
    return _BOILERPLATE.search(text) is not None


def is_unfilled(statement: str) -> bool:
    """A template's line, such as "System MUST [capability]"."""
    return _PLACEHOLDER.search(masked(statement)) is not None


def without_open_questions(statement: str) -> str:
    return _UNDECIDED.sub("", statement)


def is_glossary(part: Part) -> bool:
    return any(_GLOSSARY_TITLE.fullmatch(unnumbered(above.title)) for above in part.lineage())
