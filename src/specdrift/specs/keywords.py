"""How strongly a sentence requires something, and whether it forbids it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from specdrift.model.specs import Level
from specdrift.specs.markdown.inline import masked, sentences
from specdrift.text.patterns import has_any, lazy

REQUIREMENT_PREFIXES = ("REQ", "FR", "NFR", "AC", "RF", "RNF", "SRS")
_STRONGEST_FIRST: tuple[Level, ...] = ("MUST", "SHOULD", "MAY")

_IN_CAPITALS: dict[Level, str] = {
    "MUST": "MUST SHALL REQUIRED DEBE DEBEN DEBERÁ DEBERÁN DEVE DEVEM DEVERÁ DEVONO DOIT DOIVENT"
    " MUSS MÜSSEN MOET MOETEN ДОЛЖЕН ДОЛЖНА ДОЛЖНО ДОЛЖНЫ",
    "SHOULD": "SHOULD RECOMMENDED DEBERÍA DEBERÍAN DEVERIA DOVREBBE DEVRAIT DEVRAIENT SOLLTE"
    " SOLLTEN СЛЕДУЕТ",
    "MAY": "MAY OPTIONAL PUEDE PUEDEN PODE PODEM PUÒ PEUT PEUVENT KANN KÖNNEN МОЖЕТ МОГУТ",
}
_LEVELS = {word: level for level, words in _IN_CAPITALS.items() for word in words.split()}
# A pattern is searched for far quicker if it starts with a letter and only then looks behind.
_CAPITALS = lazy(r"[A-ZÀ-ÞА-Я](?<![A-Za-z_$-].)[A-ZÀ-ÞА-Я]{2,}+(?![A-Za-z_=-])")
_ANY_CASE = lazy(r"(?a)[MSms](?<!\w.)(?i:(?<=m)(?:ust|ay)|(?<=s)(?:hall|hould))\b")
# "May not" and "may only" restrict, and "files that may exist" permits nothing.
_RESTRICTION = lazy(r"(?i)\bmay (?:not|only|never)\b|^(?:no|only) ")
_SUBORDINATE = lazy(r"(?i)\b(?:that|which|who|what|since|because|as|so|but|and)\b[^,]*$|[(;][^)]*$")
_FORBIDS = lazy(
    r"(?ai)\b(?:must|shall|should|may)(?: not\b|n't)|\bnever\b"
    r"|\b(?:is|are) (?:forbidden|prohibited)"
    r"|^(?:no|nothing) [^.,;]{0,80}\b(?:must|shall|should|may)\b|^(?:do not|don't) "
    r"|\b(?:no|não|non) de[bv]e|\bne doi(?:t|vent) (?:pas|jamais)"
    r"|\b(?:darf|dürfen) [^.]{0,60}(?:nicht|kein)"
)
_NEGATED_VERBS = ("t not", "l not", "d not", "y not", "do not", "no de", "non de")
_NEGATIONS = ("n't", "never", "forbidden", "prohibited", "ão de", "ne doi", "darf", "dürfen")
_FORBIDS_UNSPACED = (
    *("不得", "禁止", "严禁", "嚴禁", "てはならない", "てはいけない", "ないこと"),
    *("서는 안", "не долж", "НЕ ДОЛЖ"),
)
# How Kiro words a design's properties. Its "should" leaves no choice.
_PROPERTY = lazy(r"(?m)(?:^|^(?:- )?Property \d.{0,200} )For (?:any|all|every) ")
_PRIORITY = lazy(
    r"(?i)\W*(?:P\d\W+)?(?:(?:must|should|could|nice[- ]to)[- ]haves?|mvp"
    r"|(?:critical|high|medium|low)(?: priority)?)(?: features| requirements)?(?: \([\w ]*\))?\W*"
)
_DECLARATION = lazy(r"RFC ?-?(?:2119|8174)|BCP ?14\b")


def family_of(requirement_id: str) -> str:
    """Its leading letters, in capitals."""
    return re.split(r"[^A-Za-z]", requirement_id, maxsplit=1)[0].upper()


def strongest(levels: Iterable[Level | None]) -> Level | None:
    return min(filter(None, levels), key=_STRONGEST_FIRST.index, default=None)


@lru_cache(maxsize=1024)
def capital_level(text: str) -> Level | None:
    """The strongest keyword in capitals, outside code and quotations."""
    first = next((match for match in _CAPITALS.finditer(text) if match[0] in _LEVELS), None)
    if first is None:
        return None
    if _LEVELS[first[0]] == "MUST" and not has_any(text[: first.start()], '`"“'):
        return "MUST"
    mask = masked(text)
    level = strongest(map(_LEVELS.get, _CAPITALS.findall(mask)))
    return "MUST" if level == "MAY" and _RESTRICTION.search(mask) else level


def formal_level(text: str) -> Level | None:
    """A lower-case "must" may be commentary, but nobody says "shall" in passing."""
    return capital_level(text) or (stated_level(text) if " shall " in text else None)


def stated_level(text: str) -> Level | None:
    """Keywords in capitals decide. Without any, those in lower case do."""
    if level := capital_level(text):
        return level
    if not _may_have_keyword(text):
        return None
    mask = masked(text)
    return strongest(_lower_case_level(mask, match) for match in _ANY_CASE.finditer(mask))


def _may_have_keyword(text: str) -> bool:
    """Most text has none, and this is many times quicker than a pattern."""
    lower = text.lower()
    return "must" in lower or "shall" in lower or "should" in lower or "may" in lower


def _lower_case_level(mask: str, match: re.Match[str]) -> Level | None:
    level = _LEVELS[match[0].upper()]
    if level != "MAY":
        return level
    before = mask[max(0, match.start() - 120) : match.start()]
    if _RESTRICTION.search(before + mask[match.start() : match.end() + 6]):
        return "MUST"
    return None if _SUBORDINATE.search(before) else "MAY"


def level_of_statement(statement: str) -> Level | None:
    """A lower-case "should" or "may" in passing does not weaken the sentences around it."""
    if level := capital_level(statement):
        return level
    if not _may_have_keyword(statement):
        return None
    if "For " in statement and _PROPERTY.search(statement):
        return "MUST"
    lines = filter(None, statement.split("\n"))
    pieces = (sentences(line) if _may_have_keyword(line) else [line] for line in lines)
    levels = [stated_level(sentence) for line in pieces for sentence in line]
    if levels and "MUST" not in levels and levels[0] == "SHOULD":
        return "SHOULD"
    return strongest(level or "MUST" for level in levels) if any(levels) else None


def is_priority(text: str) -> bool:
    """`P0 - Must Have` ranks what follows it, and requires nothing."""
    return len(text) < 60 and _PRIORITY.fullmatch(text) is not None


def after_keyword(text: str) -> str:
    """What a sentence says from its first keyword on, or all of it."""
    if not (_may_have_keyword(text) or capital_level(text)):
        return text
    mask = masked(text)
    capitals = (match for match in _CAPITALS.finditer(mask) if match[0] in _LEVELS)
    keyword = next(capitals, None) or _ANY_CASE.search(mask)
    return text[keyword.end() :] if keyword else text


def forbids(sentence: str) -> bool:
    if not _may_forbid(sentence):
        return False
    mask = masked(sentence)
    return bool(_FORBIDS.search(mask)) or has_any(mask, _FORBIDS_UNSPACED)


def _may_forbid(text: str) -> bool:
    lower = text.lower()
    if has_any(lower, _NEGATIONS) or (not text.isascii() and has_any(text, _FORBIDS_UNSPACED)):
        return True
    if "no" not in lower:
        return False
    is_negated = "no " in lower or "nothing " in lower
    return has_any(lower, _NEGATED_VERBS) or (is_negated and _may_have_keyword(lower))


def is_prohibition(statement: str) -> bool:
    """Whether any of its sentences forbids something."""
    if not _may_forbid(statement):
        return False
    lines = filter(_may_forbid, statement.split("\n"))
    return any(forbids(sentence) for line in lines for sentence in sentences(line))


def declares_keywords(text: str) -> bool:
    """Whether it cites the standard that gives MUST and SHOULD their meaning."""
    return "MUST" in text and _DECLARATION.search(text) is not None
