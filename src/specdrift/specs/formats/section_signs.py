"""What a section holds, for when its heading alone does not settle whether it binds."""

import re

from specdrift.specs.formats import MARKED_FORMATS, REQUIREMENT_WORD, REQUIREMENT_WORDS
from specdrift.specs.formats.labels import meaning_of
from specdrift.specs.keywords import declares_keywords, formal_level, stated_level
from specdrift.specs.markdown.document import Part
from specdrift.specs.markdown.inline import unnumbered
from specdrift.specs.patterns import has_any, lazy

_VERSION_TITLE = lazy(
    rf"(?i)(?:{REQUIREMENT_WORD}\w{{0,2}} )?\(?(?:v|version )(\d+(?:\.\d+)?)\+?\)?(.*)"
)
_REQUIREMENTS_WORDS = (*REQUIREMENT_WORDS, "требовани", "acceptance criteria", "features")
_SCOPE_WORDS = (*REQUIREMENT_WORDS, "features", "scope", "criteria")
_OPENS_REQUIREMENT = lazy(
    r"(?m)^\W{0,6}(?:(?!SC|T-|TASK|RISK|R-|RSK|KPI|ADR|US-|A-|ASM|G-|M-|SM-)"
    r"[A-Z]{2,12}(?:[-_][A-Z]{1,20}){0,4}[-_]\d|(?:N?FR|AC|RN?F)\d|UID\*|r\[\w|\w+~[\w.-]+~\d|Given\b"
    rf"|{REQUIREMENT_WORD} ?[:：\d])"
)
_MARKER = lazy(rf"(?m)^(?:{'|'.join(MARKED_FORMATS.values())})")
_CHECKLIST = lazy(r"(?im)^\W{0,4}(?:T\d{1,4}|task \d|phase \d|week \d|sprint \d)")
_SIGNED = lazy(
    r"(?i)\b20\d\d\b|_{4}|\b(?:date|fecha|data|datum|дата|signature|approved by)\b|日期|日付|날짜"
)
_BUSINESS_GOAL = lazy(r"(?i)\d ?%|\bSC-\d|\b(?:adoption|retention|conversion|NPS|[DM]AU)\b")


def own_text(part: Part) -> str:
    return "\n".join(block.text for block in part.blocks if block.kind != "code")


def names_requirements(title: str) -> bool:
    return has_any(title.lower(), _REQUIREMENTS_WORDS)


def is_marked(part: Part) -> bool:
    return _MARKER.search(f"{'#' * part.heading.depth} {part.title}\n{own_text(part)}") is not None


def has_requirements(part: Part) -> bool:
    if names_requirements(part.title) and not meaning_of(part.title):
        return True
    texts = [part.title, *(block.text for block in part.blocks if block.kind != "code")]
    return any(
        _OPENS_REQUIREMENT.search(text)
        or (formal_level(text) in ("MUST", "SHOULD") and not declares_keywords(text))
        for text in texts
    )


def is_among_requirements(part: Part) -> bool:
    """A document's title speaks only for the text straight under it."""
    sections = (above for above in part.lineage() if above is part or above.heading.depth > 1)
    return any(names_requirements(section.title) for section in sections)


def has_second_sign(section: Part, reason: str) -> bool:
    """Whether a heading that could name a feature, such as "Tasks", has its other sense."""
    text = own_text(section)
    siblings = section.parent.children if section.parent else []
    # Where requirements have a section of their own, the sections beside it are something else.
    is_beside = any(names_requirements(s.title) for s in siblings if s is not section)
    if reason == "metric":
        return "`" not in text and _BUSINESS_GOAL.search(text) is not None
    if reason == "sign-off":
        return (
            _SIGNED.search(text) is not None
            and (is_beside or not stated_level(text))
            and any(
                block.kind == "row" or "__" in block.text or ":" in block.text
                for block in section.blocks
            )
        )
    if reason == "task":
        return is_beside or bool(
            _CHECKLIST.search("\n".join([text, *(c.title for c in section.children)]))
        )
    if reason == "log":
        return not section.children and len(text.split()) <= (20 if is_beside else 3)
    # An overview that names code says what the code does.
    return is_beside and not (reason == "background" and "`" in text)


def is_later_version(section: Part) -> bool:
    """ "v2 Requirements" beside "v1 Requirements", with no sign that work on it has begun."""
    version = _scope_version(section)
    if version is None or section.parent is None:
        return False
    earlier = (_scope_version(other) for other in section.parent.children)
    if not any(other is not None and other < version for other in earlier):
        return False
    meanings = (meaning_of(other.title) for other in section.parent.children)
    if any(meaning and meaning.reason == "deferred" for meaning in meanings):
        return False  # What is put off has a section of its own.
    if any(block.is_ticked for block in section.contents()):
        return False
    text = "\n".join(map(own_text, section.walk()))
    return not formal_level(text) and not re.search(r"/v\d", text)


def _scope_version(section: Part) -> int | None:
    title = unnumbered(section.title).lower()
    if "v" not in title or not has_any(title, _SCOPE_WORDS):
        return None
    match = _VERSION_TITLE.fullmatch(title)
    return int(match[1].partition(".")[0][:6]) if match and len(match[2].split()) <= 1 else None
