"""Text that looks like a requirement but binds nobody.

Each `why_…` function names the reason, such as "deferred", and gives None where the text binds.
"""

import re
from functools import lru_cache

from specdrift.specs.formats import REQUIREMENT_WORDS
from specdrift.specs.formats.labels import Meaning, meaning_of
from specdrift.specs.formats.section_signs import (
    has_requirements,
    has_second_sign,
    is_later_version,
    is_marked,
    names_requirements,
    own_text,
)
from specdrift.specs.keywords import formal_level, stated_level
from specdrift.specs.markdown.blocks import Block
from specdrift.specs.markdown.document import Part
from specdrift.specs.markdown.inline import masked, plain, sentences, unnumbered
from specdrift.specs.patterns import has_any, lazy, word_set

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
    r"|[(\[](?:withdrawn|superseded)\b[^()\[\]]{0,120}[)\]]\W{0,3}\Z",
    re.IGNORECASE,
)
# These could be part of a live requirement, so they count only where no keyword is left.
_LEFT_BEHIND = lazy(
    rf"^\W{{0,6}}{_RETIRED} (?:by|in|into|to|as of|per|on|for) |[(\[（]{_RETIRED}[)\]）]\Z",
    re.IGNORECASE,
)
_NO_WORD = lazy(r"\W*")
# These reasons are an item's standing, which a tag beside its name can give. The rest are topics.
_STANDINGS = ("deferred", "out of scope", "withdrawn", "not normative")
_LABEL_END = lazy(r"[:：(（—–]| - ")
_LEADING_TAG = lazy(r"\W{0,4}?[(\[（【]([^()\[\]（）【】]{1,80})[)\]）】]")
_TRAILING_TAG = lazy(r"[(\[（【]([^()\[\]（）【】]{1,80})[)\]）】]\W{0,3}\Z")
_AFTER_DASH = lazy(r"(?: [-–] |—)([^-–—]{1,60})\Z")
_CLAUSE_END = lazy(r"[,;:，；：、—–(（]|\.(?!\d)|。| - ")
_STATUS_FIELDS = word_set("status estado statut état статус 状态 狀態 状態 ステータス 상태")
_PLANNING_FIELDS = word_set(
    "priority moscow phase release scope milestone prioridad prioridade priorité priorität"
    " приоритет 优先级 優先度 우선순위"
)
_NAMED_ITEMS = (*REQUIREMENT_WORDS, "feature", "user story", "story", "capability")
_NAME_END = lazy(r" ?[:：\d]")
_STORY = lazy(
    r"(?i)(?:objective|goal): (?:as an? .{1,120}\bI (?:want|need)|.{1,60}として)"
    r"|(?:用户故事|用戶故事|ユーザーストーリー|사용자 스토리|hist[oó]ria de usu[aá]rio"
    r"|récit utilisateur|пользовательская история) ?[:：]"
)
_CITES_KEYWORDS = lazy(
    r"\b(?:key ?words?|terms|words)\b[^.]{0,300}\b(?:RFC ?-?(?:2119|8174)|BCP ?14|interpreted as)"
)
_LISTS_KEYWORDS = lazy(r"MUST(?<!\wMUST)\W{1,8}(?:MUST NOT\W{1,8})?(?:REQUIRED|SHALL|SHOULD)\b")
_DEFINES_KEYWORD = lazy(
    r"\W{0,3}(?:MUST|SHALL|SHOULD|MAY)(?: NOT)?\W{1,8}(?i:this (?:word|phrase)|means|indicates)",
)
_PLACEHOLDER = lazy(
    r"(?:MUST|SHALL|SHOULD|WHEN|IF|able to) \[(?!NEEDS)[a-z][^\[\]]{3,200}\](?![(\[])"
)
_LINK = lazy(r"[\d.\s*_]{0,12}\[[^\[\]]{1,300}\]\([^()]{0,500}\)[.\s*_]{0,4}")
_UNDECIDED = lazy(r"\s?\[NEEDS[ _]CLARIFICATION[^\[\]]{0,1000}\]", re.IGNORECASE)

_GLOSSARY_TITLE = lazy(
    r"(?:glossary|definitions|terminology|terms|key (?:entities|terms)|vocabulary"
    r"|glosario|glossário|glossaire|glossar|глоссарий)(?: *[(（].*| (?:and|&|of) .*)?"
    r"|(?:[A-Z]\. )?(?:用語|术语|術語|词汇|용어).{0,20}",
    re.IGNORECASE,
)


def why_title(title: str) -> str | None:
    """For a heading, or a label or lead-in above a list."""
    meaning = _title_meaning(title[:200])
    return meaning.reason if meaning and meaning.certainty != "doubtful" else None


@lru_cache(maxsize=1024)
def why_section(part: Part) -> str | None:
    """For everything in a part, by its heading and opening words, and those of the parts above."""
    for above in part.lineage():
        # A document's title says nothing: "Change log" may be the feature.
        if _is_document_title(above):
            reason = _why_status_section(above)
        else:
            reason = _why_headed(above, part) or _why_opened(above)
        if reason:
            return reason
    return None


def why_item(statement: str) -> str | None:
    """For one item, row or paragraph, by a status or label in its own text."""
    # Masking takes longer than the tests, and is needed only to confirm what they find.
    return _why_item(statement) and _why_item(masked(statement))


def _why_item(mask: str) -> str | None:
    if _STORY.match(mask) and not formal_level(mask):
        return "user story"
    return _why_status(mask) or _why_tagged(mask) or _why_retired(mask)


def why_document(preamble: str) -> str | None:
    """For a whole file, by a line such as "Status: Superseded" above its first section."""
    for line in preamble.split("\n"):
        name, value = _field(re.sub(r"""[*"']""", "", line).lstrip("-> ").replace("=", ":"))
        if name in _STATUS_FIELDS and (reason := why_standing(value)):
            return reason
    return None


def why_standing(status: str) -> str | None:
    """For the value of a status field, where even "Inactive" is beyond doubt."""
    if reason := _standing(_CLAUSE_END.split(status)[0], doubtful=True):
        return reason
    is_retired = _opens_retired(status) and re.match(rf"(?i)\W*{_RETIRED}\b", status)
    return "withdrawn" if is_retired else None


def _opens_retired(text: str) -> bool:
    words = text if text[:1].isalpha() else _NO_WORD.sub("", text, 1)
    return words[:20].lower().startswith(_RETIRED_WORDS)


def _field(text: str) -> tuple[str, str]:
    """The name and value in a line such as "Status: Draft", or else two empty strings."""
    name, _, value = text[:220].replace("：", ":", 1).partition(":")
    value = value.partition(";")[0].strip()
    return (name.removeprefix("- ").rstrip().lower(), value) if value else ("", "")


def _leading_label(text: str) -> str:
    end = _LABEL_END.search(text, 1, 84)
    return text[: end.start()].rstrip() if end else ""


def _leading_tag(text: str) -> re.Match[str] | None:
    return None if set(text[:5]).isdisjoint("([（【") else _LEADING_TAG.match(text)


def _trailing_tag(text: str) -> re.Match[str] | None:
    return None if set(text[-4:]).isdisjoint(")]）】") else _TRAILING_TAG.search(text[-90:])


def _standing(label: str, doubtful: bool = False) -> str | None:
    meaning = meaning_of(label)
    if not meaning or meaning.reason not in _STANDINGS:
        return None
    is_certain = meaning.certainty == "firm" or (doubtful and meaning.certainty == "doubtful")
    return meaning.reason if is_certain else None


def _why_status(mask: str) -> str | None:
    if ":" not in mask and "：" not in mask:
        return None
    pieces = mask.replace("; ", "\n").split("\n")
    if mask.startswith("; ", len(pieces[0])) and not formal_level(mask):
        del pieces[0]  # A row that opens with a status describes that status.
    for name, value in map(_field, pieces):
        if name in _STATUS_FIELDS and (reason := why_standing(value)):
            return reason
        if name in _PLANNING_FIELDS and (reason := _standing(value)):
            return reason
    return None


def _why_tagged(mask: str) -> str | None:
    if (tag := _leading_tag(mask)) and (reason := _standing(tag[1], doubtful=True)):
        return reason
    if (label := _leading_label(mask)) and (reason := _standing(label)):
        return reason
    # In "MUST accept `--old` (deprecated)", it is the flag that is deprecated.
    tag = _trailing_tag(mask)
    reason = _standing(tag[1]) if tag else None
    if not tag or not reason or len(sentences(mask[: -len(tag[0])])) > 1 or "\n" in mask:
        return None  # After several sentences, it is about the last one.
    is_remark = reason != "deferred" or (tag[1].islower() and " " not in tag[1])
    return None if is_remark and stated_level(mask) else reason


def _why_retired(mask: str) -> str | None:
    ends_retired = has_any(mask[-4:], ")]）") and has_any(mask[-140:].lower(), _RETIRED_WORDS)
    if not (ends_retired or _opens_retired(mask)):
        return None
    found = _WITHDRAWN.search(mask) or (not stated_level(mask) and _LEFT_BEHIND.search(mask))
    return "withdrawn" if found else None


@lru_cache(maxsize=2048)
def _title_meaning(title: str) -> Meaning | None:
    title = unnumbered(title.strip(" :："))
    if (meaning := meaning_of(title)) and not _is_named_item(title.lower()):
        # "Risk requirements" are requirements about risks.
        is_topic = meaning.certainty != "firm" and meaning.reason not in ("reference", *_STANDINGS)
        return None if is_topic and names_requirements(title) else meaning
    label = _leading_label(title)
    meaning = _title_meaning(label) if label else None
    if meaning and meaning.certainty == "firm":
        return meaning
    if formal_level(title):
        return None
    for tag in (_leading_tag(title), _trailing_tag(title), _AFTER_DASH.search(title)):
        if tag and (reason := _standing(tag[1], doubtful=tag[1].lower() == "removed")):
            return Meaning(reason, "firm")
    return meaning


def _is_named_item(title: str) -> bool:
    return any(
        title.startswith(word) and _NAME_END.match(title, len(word)) for word in _NAMED_ITEMS
    )


def _is_document_title(part: Part) -> bool:
    return part.heading.depth == 1 and part.parent is not None and part.parent.children[0] is part


def _why_headed(section: Part, part: Part) -> str | None:
    """What the heading of `section` means for `part`, which is that section or one inside it."""
    meaning = _title_meaning(section.title[:200])
    if not meaning:
        return "deferred" if is_later_version(section) else None
    # Among requirements, "Version history", "Risks" and "Metrics" are things to build.
    is_feature = meaning.reason not in ("background", "open question", *_STANDINGS) and any(
        names_requirements(above.title)
        for above in section.lineage()[:-1]
        if not _is_document_title(above)
    )
    if meaning.certainty == "firm":
        is_topic = meaning.reason in ("reference", "history", "alternative")
        if (is_feature and formal_level(own_text(part))) or (is_topic and is_marked(part)):
            return None
        return meaning.reason
    # "Risks and mitigations" names no feature, wherever it stands.
    is_name = meaning.reason not in ("risk", "metric") or " " not in unnumbered(section.title)
    if is_feature and (is_name or meaning.certainty == "doubtful"):
        return None
    if any(map(has_requirements, _between(section, part))):
        return None
    if meaning.certainty == "doubtful" and not has_second_sign(section, meaning.reason):
        return None
    return meaning.reason


def _between(section: Part, part: Part) -> list[Part]:
    lineage = part.lineage()
    return lineage[lineage.index(section) :]


def _why_status_section(top: Part) -> str | None:
    """Stories and decision records give their status in a first section of that name."""
    first = top.children[0] if top.children else None
    if first and len(first.blocks) == 1 and first.title.lower() in _STATUS_FIELDS:
        return _standing(_CLAUSE_END.split(plain(first.blocks[0].text).split(" by ")[0])[0])
    return None


def _why_opened(section: Part) -> str | None:
    """A section may open with "Deferred to a later release." or "Status: Deprecated"."""
    first = section.blocks[0] if section.blocks else None
    if first is None or first.kind != "text" or first.marker:
        return None
    return _why_opening(first.text[:300])


@lru_cache(maxsize=2048)
def _why_opening(paragraph: str) -> str | None:
    text = plain(paragraph)
    name, value = _field(text)
    if name in _STATUS_FIELDS:
        return _standing(_CLAUSE_END.split(value)[0])
    # Without a full stop, it is a label for the list below it and not for the whole section.
    sentence = re.match(r"(.{1,120}?)(?:\.(?!\w)|。)", text)
    return _standing(sentence[1]) if sentence and not formal_level(text) else None


def is_boilerplate(text: str) -> bool:
    """The paragraph that says what MUST and SHOULD mean."""
    cites = "RFC" in text or "BCP" in text or "interpreted as" in text
    if cites and _CITES_KEYWORDS.search(text):
        return True
    return bool(_DEFINES_KEYWORD.match(text) or _LISTS_KEYWORDS.search(text))


def is_link(block: Block) -> bool:
    """Whether it holds nothing but links, as the entries of a table of contents do."""
    if block.kind != "text" or "](" not in block.text or formal_level(block.text):
        return False
    return all(map(_LINK.fullmatch, block.text.split("\n")))


def is_unfilled(statement: str) -> bool:
    """A template's line, such as "System MUST [capability]"."""
    if statement.startswith(("TBD", "TODO", "...", "…")):
        return _NO_WORD.fullmatch(statement.removeprefix("TBD").removeprefix("TODO")) is not None
    return " [" in statement and _PLACEHOLDER.search(masked(statement)) is not None


def without_open_questions(statement: str) -> str:
    return _UNDECIDED.sub("", statement) if "[" in statement else statement


@lru_cache(maxsize=1024)
def is_glossary(part: Part) -> bool:
    if part.parent is None:
        return False
    return is_glossary(part.parent) or bool(_GLOSSARY_TITLE.fullmatch(unnumbered(part.title)))
