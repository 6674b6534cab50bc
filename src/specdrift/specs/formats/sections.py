"""Sections that bind nobody, by their headings and, where those leave doubt, by what they hold."""

import re
from functools import lru_cache

from specdrift.specs.behaviour import describes_product, states_action
from specdrift.specs.formats import MARKED_FORMATS, REQUIREMENT_WORD, REQUIREMENT_WORDS
from specdrift.specs.formats.labels import (
    STANDINGS,
    Meaning,
    is_repeated,
    meaning_of,
    names_requirements,
    standing,
    title_meaning,
)
from specdrift.specs.formats.nonbinding import STATUS_FIELDS, first_clause, split_field
from specdrift.specs.keywords import (
    capital_level,
    declares_keywords,
    forbids,
    formal_level,
    stated_level,
)
from specdrift.specs.markdown.document import Part
from specdrift.specs.markdown.inline import plain, unnumbered
from specdrift.text.patterns import has_any, lazy, phrases, word_set

_NEVER_FEATURES = ("background", "open question", "clarification", *STANDINGS)
_MAY_BE_SUBJECTS = ("deferred", "risk", "sign-off", "reference")
_GLOSSARIES = phrases("""glossary, definitions, terminology, terms, key entities, key terms
    vocabulary""")
# These open a short heading, whatever their ending.
_GLOSSARY_STEMS = word_set("glosar glossar glossár glossair глоссар 用語 术语 術語 词汇 용어")
_AFTER_GLOSSARY = lazy(r" *[(（]| (?:and|&|of) |$")
_VERSION_TITLE = lazy(
    rf"(?i)(?:{REQUIREMENT_WORD}\w{{0,2}} )?\(?(?:v|version )(\d+(?:\.\d+)?)\+?\)?(.*)"
)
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
_REFUSAL = lazy(
    r"(?i)\b(?:refus|reject|den[iy]|ignor|skip|omit|exclu|fail|rais|throw|warn|error|erreur|fehler"
    r"|falls? back|rechaz|rejei?t|recus|abgelehnt|ablehn|отклон|ошибк|4[01]\d\b|422|501)"
    r"|(?:un|not )supported|拒[绝絕否]|[错錯][误誤]|报错|忽略|エラー|無視|거부|오류"
)
_BUSINESS_GOAL = lazy(r"(?i)\d ?%|\bSC-\d|\b(?:adoption|retention|conversion|NPS|[DM]AU)\b")


@lru_cache(maxsize=1024)
def why_section(part: Part) -> str | None:
    """For everything in a part, by its heading and opening words, and those of the parts above."""
    for above in part.lineage:
        # A document's title seldom says anything: "Change log" may be the feature.
        if _is_document_title(above) and not _is_chapter(above):
            reason = _why_whole_file(above)
        elif meaning := title_meaning(above.title):
            reason = _why_headed(above, part, meaning) or _why_opened(above)
        else:
            reason = _why_opened(above)
        if reason:
            return reason
    return None


def _is_document_title(part: Part) -> bool:
    return part.heading.depth == 1 and part.parent is not None and part.parent.children[0] is part


def _is_chapter(top: Part) -> bool:
    """A PRD is often split into files, whose titles were the headings of its sections."""
    meaning = meaning_of(unnumbered(top.title))
    if meaning is None or meaning.certainty == "doubtful":
        return False
    return top.title[:1].isdecimal() or (meaning.reason in STANDINGS and " " in top.title)


def _why_headed(section: Part, part: Part, meaning: Meaning) -> str | None:
    """What the heading of `section` means for `part`, which is that section or one inside it."""
    # Among requirements, "Version history", "Risks" and "Metrics" are things to build.
    outer = (above.title for above in section.lineage[:-1] if not _is_document_title(above))
    titles = (title for title in outer if not title.lower().endswith(" document"))
    is_feature = meaning.reason not in _NEVER_FEATURES and any(map(names_requirements, titles))
    if meaning.certainty == "firm":
        is_topic = meaning.reason in ("reference", "history", "alternative")
        if (is_feature and formal_level(_own_text(part))) or (is_topic and _is_marked(part)):
            return None
        return None if meaning.topic == "citations" and _demands(part) else meaning.reason
    # What is put off or withdrawn is still written as requirements.
    if meaning.reason in STANDINGS and meaning.certainty == "doubtful":
        return meaning.reason if _is_set_aside(section) else None
    if meaning.topic == "absent":
        return None if any(map(_says_what_happens, section.walk())) else meaning.reason
    # "Risks and mitigations" names no feature, wherever it stands.
    is_name = meaning.reason not in ("risk", "metric") or " " not in unnumbered(section.title)
    if is_feature and (is_name or meaning.certainty == "doubtful"):
        return None
    if any(map(_has_requirements, part.lineage[len(section.lineage) - 1 :])):
        return None
    # On a board of ideas, the text under "Ideas" speaks of them.
    if meaning.topic in _MAY_BE_SUBJECTS and _is_subject(section, meaning.reason == "deferred"):
        return None
    if meaning.certainty == "doubtful" and not _has_second_sign(section, meaning.reason):
        return None
    return meaning.reason


@lru_cache(maxsize=16)
def _why_whole_file(top: Part) -> str | None:
    """Stories and decision records give their status in a first section of that name."""
    if title_meaning(top.title) == Meaning("sign-off", "firm", "sign-off"):
        return "sign-off"  # a checklist for reviewing a spec
    first = top.children[0] if top.children else top
    name, _, status = first.title.partition(":")
    if first is top or name.lower() not in STATUS_FIELDS:
        return None
    # A remark may follow the status. A list or a table is of the product's own statuses.
    if first.blocks and (len(first.blocks) == 1 or not first.blocks[0].marker):
        status = status or plain(first.blocks[0].text.partition("\n")[0])
    return standing(first_clause(status.split(" by ")[0]), doubtful=True)


@lru_cache(maxsize=1024)
def _why_opened(section: Part) -> str | None:
    """A section may open with "Deferred to a later release." or "Status: Deprecated"."""
    if _is_later_version(section):
        return "deferred"
    first = section.blocks[0] if section.blocks else None
    if first is None or first.kind != "text" or first.marker:
        return None
    text = plain(first.text[:300])
    name, value = split_field(text)
    if name in STATUS_FIELDS:
        return standing(first_clause(value))
    # Without a full stop, it is a label for the list below it and not for the whole section.
    sentence = re.match(r"(.{1,120}?)(?:\.(?!\w)|。)", text)
    return standing(sentence[1]) if sentence and not formal_level(text) else None


def _own_text(part: Part) -> str:
    return "\n".join(block.text for block in part.blocks if block.kind != "code")


def _demands(part: Part) -> bool:
    """A list of references may quote a requirement in a link or a row, but it states none."""
    own = (
        b for b in part.blocks if b.kind == "text" and "](" not in b.text and "RFC" not in b.text
    )
    return any(capital_level(block.text) == "MUST" for block in own)


@lru_cache(maxsize=64)
def _says_what_happens(part: Part) -> bool:
    """Under "Not supported", "It MUST be refused" binds, and "It MUST work" is what is lacking."""
    texts = [block.text for block in part.blocks if block.kind != "code"]
    if _has_requirements(part):
        return any(forbids(text) or _REFUSAL.search(text) for text in texts)
    return any(_REFUSAL.search(text) and states_action(text) for text in texts)


def _is_set_aside(section: Part) -> bool:
    """Whether a heading such as "On hold" is the standing of its items, and not their subject."""
    text = "\n".join(f"{part.title}\n{_own_text(part)}" for part in section.walk())
    return _is_beside_requirements(section) and not is_repeated(
        section.title, text.removeprefix(section.title)
    )


def _is_subject(section: Part, is_mention_enough: bool) -> bool:
    """Whether most of its blocks are about its title, which is one word."""
    texts = (block.text for block in section.blocks if is_repeated(section.title, block.text))
    repeats = sum(is_mention_enough or (":" not in t and describes_product(t)) for t in texts)
    return unnumbered(section.title).isalpha() and 2 * repeats > len(section.blocks)


def _is_beside_requirements(section: Part) -> bool:
    """Where requirements have a section of their own, the sections beside it are something else."""
    siblings = section.parent.children if section.parent else []
    return any(
        names_requirements(other.title) or unnumbered(other.title).lower() == "active"
        for other in siblings
        if other is not section
    )


def _is_marked(part: Part) -> bool:
    return _MARKER.search(f"{'#' * part.heading.depth} {part.title}\n{_own_text(part)}") is not None


@lru_cache(maxsize=1024)
def _has_requirements(part: Part) -> bool:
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
    sections = (above for above in part.lineage if above is part or above.heading.depth > 1)
    return any(names_requirements(section.title) for section in sections)


def _has_second_sign(section: Part, reason: str) -> bool:
    """Whether a heading that could name a feature, such as "Tasks", has its other sense."""
    text, is_beside = _own_text(section), _is_beside_requirements(section)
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
    if reason == "reference":  # a table of contents
        return 2 * text.count("](") > len(section.blocks)
    if reason == "log":
        return not section.children and len(text.split()) <= (20 if is_beside else 3)
    # An overview that names code says what the code does.
    return is_beside and not (reason == "background" and "`" in text)


def _is_later_version(section: Part) -> bool:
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
    text = "\n".join(map(_own_text, section.walk()))
    return not formal_level(text) and not re.search(r"/v\d", text)


def _scope_version(section: Part) -> int | None:
    title = unnumbered(section.title).lower()
    if "v" not in title or not has_any(title, _SCOPE_WORDS):
        return None
    match = _VERSION_TITLE.fullmatch(title)
    return int(match[1].partition(".")[0][:6]) if match and len(match[2].split()) <= 1 else None


@lru_cache(maxsize=1024)
def is_glossary(part: Part) -> bool:
    if part.parent is None:
        return False
    title = unnumbered(part.title).lower()
    if title.startswith(_GLOSSARIES):
        name = next(filter(title.startswith, _GLOSSARIES))
        if _AFTER_GLOSSARY.match(title, len(name)):
            return True
    name = title.rpartition(". ")[2].partition("(")[0]
    has_stem = name.startswith(tuple(_GLOSSARY_STEMS)) and len(name) < 25
    return has_stem or is_glossary(part.parent)
