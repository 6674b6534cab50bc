"""Items and files that look like requirements but bind nobody.

Each `why_…` function names the reason, such as "deferred", and gives None where the text binds.
"""

import re
from collections.abc import Iterator

from specdrift.specs.formats.draft import Draft, leads_to_outcome
from specdrift.specs.formats.labels import (
    OPENERS,
    leading_label,
    leading_tag,
    standing,
    trailing_tag,
)
from specdrift.specs.keywords import formal_level, stated_level
from specdrift.specs.markdown.blocks import Block
from specdrift.specs.markdown.inline import masked, plain, sentences
from specdrift.text.patterns import has_any, lazy, phrases, word_set

_RETIRED_WORDS = phrases("""withdrawn, removed, deleted, dropped, retired, deprecated
    obsoleted, obsolete, superseded, replaced, rejected, deferred, descoped, cancelled
    canceled, reserved, moved, merged, out of scope, 废弃, 已废弃, 已删除, 廃止, 削除""")
_NAMES_STATES = phrases("""status, states, state_, lifecycle, transition, estado, 状态, 状態
    ステータス""")
_LIVE_STATES = phrases("""pending, active, open, draft, new:, paid, confirmed, completed, shipped
    delivered, running, available, scheduled, submitted""")
# The word must stand as a label: "Removed files MUST be listed" is a live requirement.
_ENDS_LABEL = lazy(r"[:：;\n]|[._](?![^\W_])| ?[(—–]| - | 20\d\d|$")
# After an aside, the sentence goes on: "Deleted (soft) rows MUST be hidden".
_ASIDE = lazy(r" ?(?:\([^()]{1,30}\)|([-—–]) ?[a-z][^-—–]{0,30}\1) ?[a-z]")
# Work that is merged is built, and what is superseded in part still binds.
_STILL_BINDS = lazy(
    r"(?i)\W*merged(?! (?:into|with) (?!\W?(?:main|master|develop|trunk)\b))"
    r"|\W*\w+\W+(?:in part|partly|partial)"
)
_PREPOSITIONS = (" by ", " in ", " into ", " to ", " as of ", " per ", " on ", " for ")
_NO_WORD = lazy(r"\W*")
_CLAUSE_END = lazy(r"[,;:，；：、—–(（]|\.(?!\d)|。| - ")
STATUS_FIELDS = word_set("status estado statut état статус 状态 狀態 状態 ステータス 상태")
_PLANNING_FIELDS = word_set(
    "priority moscow phase release scope milestone prioridad prioridade priorité priorität"
    " приоритет 优先级 優先度 우선순위"
)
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


def why_draft(draft: Draft) -> str | None:
    """As `why_item`, but "Cancelled: the order is refunded" may describe a state."""
    reason = why_item(draft.statement)
    return None if reason and _describes_state(draft) else reason


def _describes_state(draft: Draft) -> bool:
    """With no ID, there is no place to hold, so a list's other items or its caption decide."""
    retired = _split_retired(draft.statement) if draft.naming == "derived" else None
    if not retired or retired[0].endswith(tuple(OPENERS)):
        return False
    captions = " ".join([draft.part.title, *(block.text for block in draft.context), ""])
    items = (plain(block.text[:40]).lower() for block in draft.part.blocks if block.marker)
    return (
        draft.statement.lower().startswith("cancel")
        or has_any(captions.lower(), _NAMES_STATES)
        or any(item.startswith(_LIVE_STATES) and leading_label(item).isalpha() for item in items)
    )


def why_item(statement: str) -> str | None:
    """For one item, row or paragraph, by a status or label in its own text."""
    # Masking takes longer than the tests, and is needed only to confirm what they find.
    return _why_item(statement) and _why_item(masked(statement))


def _why_item(mask: str) -> str | None:
    may_be_story = mask[:4].lower() in ("obje", "goal", "hist") or not mask[:2].isascii()
    if may_be_story and _STORY.match(mask) and not formal_level(mask):
        return "user story"
    tag = trailing_tag(mask)
    return _why_status(mask) or _why_tagged(mask, tag) or _why_retired(mask, tag.lower())


def why_document(preamble: str) -> str | None:
    """For a whole file, by a line such as "Status: Superseded" above its first section."""
    for line in preamble.split("\n"):
        name, value = split_field(re.sub(r"""[*"']""", "", line).lstrip("-> ").replace("=", ":"))
        if name in STATUS_FIELDS and (reason := why_standing(value)):
            return reason
    return None


def why_standing(status: str) -> str | None:
    """For the value of a status field, where even "Inactive" is beyond doubt."""
    if _STILL_BINDS.match(status):
        return None
    if reason := standing(first_clause(status), doubtful=True):
        return reason
    retired = _split_retired(status)
    return "withdrawn" if retired and not retired[1][:1].isalnum() else None


def first_clause(status: str) -> str:
    return _CLAUSE_END.split(status)[0]


def _split_retired(text: str) -> tuple[str, str] | None:
    """What comes before and after a first word such as "Removed"."""
    words = text if text[:1].isalpha() else _NO_WORD.sub("", text, 1)
    opening = words[:40].lower()
    if len(text) - len(words) > 7 or not opening.startswith(_RETIRED_WORDS):
        return None
    word = next(filter(opening.startswith, _RETIRED_WORDS))
    return text.removesuffix(words), words[len(word) : 60]


def split_field(text: str) -> tuple[str, str]:
    """The name and value in a line such as "Status: Draft", or else two empty strings."""
    name, _, value = text[:220].replace("：", ":", 1).partition(":")
    value = value.partition(";")[0].strip()
    return (name.removeprefix("- ").rstrip().lower(), value) if value else ("", "")


def _why_status(mask: str) -> str | None:
    if ":" not in mask and "：" not in mask:
        return None
    pieces = "\n".join(_without_outcomes(mask)).replace("; ", "\n").split("\n")
    if mask.startswith("; ", len(pieces[0])) and not formal_level(mask):
        del pieces[0]  # A row that opens with a status describes that status.
    for name, value in map(split_field, pieces):
        if name in STATUS_FIELDS and (reason := why_standing(value)):
            return reason
        if name in _PLANNING_FIELDS and (reason := standing(value)):
            return reason
    return None


def _without_outcomes(text: str) -> Iterator[str]:
    is_outcome = False
    for line in text.split("\n"):
        if is_outcome and line.startswith("- "):
            continue
        is_outcome = leads_to_outcome(line)
        yield line


def _why_tagged(mask: str, tag: str) -> str | None:
    if (opening := leading_tag(mask)) and (reason := standing(opening, doubtful=True)):
        return reason
    if (label := leading_label(mask)) and (reason := standing(label)):
        return reason
    # In "MUST accept `--old` (deprecated)", it is the flag that is deprecated.
    reason = standing(tag) if tag else None
    if not reason or len(sentences(mask[: mask.rindex(tag) - 1])) > 1 or "\n" in mask:
        return None  # After several sentences, it is about the last one.
    is_remark = reason != "deferred" or (tag.islower() and " " not in tag)
    return None if is_remark and stated_level(mask) else reason


def _why_retired(mask: str, tag: str) -> str | None:
    if tag.startswith(("withdrawn", "superseded")):
        return "withdrawn"
    is_doubtful = tag in _RETIRED_WORDS
    if retired := _split_retired(mask):
        before, after = retired
        if before.endswith(tuple(OPENERS)):
            is_label = not (after[:1].isalnum() or after.startswith(("-", "_")))
        elif _ASIDE.match(after):
            is_label, is_doubtful = False, True
        else:
            is_label = _ENDS_LABEL.match(after) is not None
        if is_label:
            return "withdrawn"
        is_doubtful = is_doubtful or after.lower().startswith(_PREPOSITIONS)
    # These could be part of a live requirement, so they count only where no keyword is left.
    return "withdrawn" if is_doubtful and not stated_level(mask) else None


def is_boilerplate(text: str) -> bool:
    """The paragraph that says what MUST and SHOULD mean, or what Kiro means by a property."""
    if "A property is a characteristic" in text or "Properties serve as the bridge" in text:
        return True
    if not has_any(text, ("MUST", "SHALL", "SHOULD", "MAY", "RFC", "BCP", "interpreted as")):
        return False
    is_defined = _DEFINES_KEYWORD.match(text) or _LISTS_KEYWORDS.search(text)
    cites = has_any(text, ("RFC", "BCP", "interpreted as"))
    return bool(is_defined or (cites and _CITES_KEYWORDS.search(text)))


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
