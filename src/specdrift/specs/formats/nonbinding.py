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
# The word must stand as a label: "Removed files MUST be listed" is a live requirement.
_ENDS_LABEL = lazy(r"[.:：;_\n]| ?[(—–]| - | 20\d\d|$")
_PREPOSITIONS = (" by ", " in ", " into ", " to ", " as of ", " per ", " on ", " for ")
_OPENERS, _CLOSERS = "([（【", ")]）】"
_NO_WORD = lazy(r"\W*")
# These reasons are an item's standing, which a tag beside its name can give. The rest are topics.
STANDINGS = ("deferred", "out of scope", "withdrawn", "not normative")
_NEVER_FEATURES = ("background", "open question", "clarification", *STANDINGS)
_LABEL_END = lazy(r"[:：(（—–]| - ")
_LONGEST_TAG = 140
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

_GLOSSARIES = (
    *("glossary", "definitions", "terminology", "terms", "key entities", "key terms", "vocabulary"),
    *("glosario", "glossário", "glossario", "glossaire", "glossar", "глоссарий"),
)
_UNSPACED_GLOSSARIES = ("用語", "术语", "術語", "词汇", "용어")
_AFTER_GLOSSARY = lazy(r" *[(（]| (?:and|&|of) |$")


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
    if has_any(mask[:30], ":：") and _STORY.match(mask) and not formal_level(mask):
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
    retired = _split_retired(status)
    return "withdrawn" if retired and not retired[1][:1].isalnum() else None


def _split_retired(text: str) -> tuple[str, str] | None:
    """What comes before and after a first word such as "Removed"."""
    words = text if text[:1].isalpha() else _NO_WORD.sub("", text, 1)
    opening = words[:40].lower()
    if len(text) - len(words) > 7 or not opening.startswith(_RETIRED_WORDS):
        return None
    word = next(filter(opening.startswith, _RETIRED_WORDS))
    return text.removesuffix(words), opening.removeprefix(word)


def _field(text: str) -> tuple[str, str]:
    """The name and value in a line such as "Status: Draft", or else two empty strings."""
    name, _, value = text[:220].replace("：", ":", 1).partition(":")
    value = value.partition(";")[0].strip()
    return (name.removeprefix("- ").rstrip().lower(), value) if value else ("", "")


def _leading_label(text: str) -> str:
    end = _LABEL_END.search(text, 1, 84)
    return text[: end.start()].rstrip() if end else ""


def _leading_tag(text: str) -> str:
    """What is in the brackets that open a text, after any emphasis or emoji."""
    for start, character in enumerate(text[:5]):
        if character in _OPENERS:
            closer = _CLOSERS[_OPENERS.index(character)]
            tag, is_closed, _ = text[start + 1 : _LONGEST_TAG].partition(closer)
            return tag if is_closed else ""
        if character.isalnum():
            break
    return ""


def _trailing_tag(text: str) -> str:
    for character in reversed(text[-4:]):
        if character in _CLOSERS:
            before = text[-_LONGEST_TAG:].rpartition(character)[0]
            _, is_opened, tag = before.rpartition(_OPENERS[_CLOSERS.index(character)])
            return tag if is_opened else ""
        if character.isalnum():
            break
    return ""


def _standing(label: str, doubtful: bool = False) -> str | None:
    meaning = meaning_of(label)
    if not meaning or meaning.reason not in STANDINGS:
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
    if (tag := _leading_tag(mask)) and (reason := _standing(tag, doubtful=True)):
        return reason
    if (label := _leading_label(mask)) and (reason := _standing(label)):
        return reason
    # In "MUST accept `--old` (deprecated)", it is the flag that is deprecated.
    tag = _trailing_tag(mask)
    reason = _standing(tag) if tag else None
    if not reason or len(sentences(mask[: mask.rindex(tag) - 1])) > 1 or "\n" in mask:
        return None  # After several sentences, it is about the last one.
    is_remark = reason != "deferred" or (tag.islower() and " " not in tag)
    return None if is_remark and stated_level(mask) else reason


def _why_retired(mask: str) -> str | None:
    tag = _trailing_tag(mask).lower()
    if tag.startswith(("withdrawn", "superseded")):
        return "withdrawn"
    is_doubtful = tag in _RETIRED_WORDS
    if retired := _split_retired(mask):
        before, after = retired
        if before.endswith(tuple(_OPENERS)):
            is_label = not (after[:1].isalnum() or after.startswith(("-", "_")))
        else:
            is_label = _ENDS_LABEL.match(after) is not None
        if is_label:
            return "withdrawn"
        is_doubtful = is_doubtful or after.startswith(_PREPOSITIONS)
    # These could be part of a live requirement, so they count only where no keyword is left.
    return "withdrawn" if is_doubtful and not stated_level(mask) else None


@lru_cache(maxsize=2048)
def _title_meaning(title: str) -> Meaning | None:
    title = unnumbered(title.strip(" :："))
    if (meaning := meaning_of(title)) and not _is_named_item(title.lower()):
        # "Risk requirements" are requirements about risks.
        is_topic = meaning.certainty != "firm" and meaning.reason not in ("reference", *STANDINGS)
        return None if is_topic and names_requirements(title) else meaning
    label = _leading_label(title)
    meaning = _title_meaning(label) if label else None
    if meaning and meaning.certainty == "firm":
        return meaning
    if formal_level(title):
        return None
    after_dash = _AFTER_DASH.search(title)
    for tag in (_leading_tag(title), _trailing_tag(title), after_dash and after_dash[1]):
        if tag and (reason := _standing(tag, doubtful=tag.lower() == "removed")):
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
    is_feature = meaning.reason not in _NEVER_FEATURES and any(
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
    title = unnumbered(part.title).lower()
    if title.startswith(_GLOSSARIES):
        name = next(filter(title.startswith, _GLOSSARIES))
        if _AFTER_GLOSSARY.match(title, len(name)):
            return True
    is_unspaced = title.rpartition(". ")[2].startswith(_UNSPACED_GLOSSARIES) and len(title) < 25
    return is_unspaced or is_glossary(part.parent)
