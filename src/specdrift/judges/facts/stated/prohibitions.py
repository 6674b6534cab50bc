"""What a prohibition is about is unwanted, unless the sentence shows that it must be there."""

from specdrift.judges.facts.stated.cues import CONDITION
from specdrift.judges.facts.stated.facts import Fact
from specdrift.judges.facts.stated.sentences import Sentence
from specdrift.specs.keywords import forbids
from specdrift.text.patterns import lazy

# Clauses are read in lower case, with § for each name or list of names.
_NAME = r'(?:`[^`]++`|"[^"]++"|“[^”]++”|「[^」]++」)'
_NAMES = lazy(rf"{_NAME}(?:,? ?(?:(?:and|n?or|und|oder|et|ou|[yoe/、和或とや]) ?)?{_NAME})*+")
_ASIDE = lazy(r"[(（][^()（）]*+[)）]")
_REACH = 200
_CLAUSE = lazy(
    r"[;；，。|]|——|必须| [-–—] |:(?! *§)|,(?!(?: \w+){0,3},? n?or | (?:such as|including|e\.g))"
    r"|\b(?:but|then|so|because|instead|and(?! §| the )|sondern|aber|pero|sino|mas|mais)\b"
    r"|(?=\b(?:when(?:ever)?|if|unless|until|while|before|after|without|except|than"
    r"|wenn|ohne|cuando|quando|sin|sem|sans)\b)|(?<=[ぁ-ん时時）])、"
)
# Looser than a keyword, as in a scenario's outcome.
_DENIAL = lazy(
    r"\b(?:do|does|will)(?: not|n't)|no longer|and not |不[应能再会]|はならず"
    r"|不(?![同足到少多小大低高仅只过论管为是等])\w{1,2} ?[§`]|[§`] ?を\w{1,6}(?:ない|ません)(?!\w)"
)
_OPEN_ENDED = lazy(r"(?:not|never|不得|禁止)(?: +\w+|\w{0,3}) *$|following|these|以下|下列")
_VERB = lazy(r"(?:\b(?:not|never|no longer)|n't) (?:\w+ly |ever )?(be |have been )?(\w+)")
# Only what is there can be harmed, passed over or given a wrong value.
_NEEDS_IT = lazy(
    r"\b(?:remov|delet|drop|los[et]|omit|skip|ignor|bypass|disabl|block|br[eo]a?k|affect|chang"
    r"|modif|alter|mutat|renam|overw?ri|touch|clear|hid|exceed|empty|blank|null|left|missing"
    r"|entfern|lösch|(?:ge|ver)?änder|überschr|leer sein|elimin|borr|cambi|super[ae]|exced"
    r"|vací|vazi|supprim|dépass|vide\b|удал|измен|превыш|пуст)"
    r"|删除|移除|修改|更改|改动|改变|覆盖|影响|省略|跳过|超过|为空|削除|変更|上書|超え|空に|삭제|변경"
)
_IS_NOT = lazy(r"(?i)\b(?:not|never) (?:be|equal|be (?:set|equal) to) `?$")
_TOGETHER = lazy(r"together|combined|§[^§]* used with §|zusammen|同時|同时")
_PRESENCE = lazy(r"appear|exist|leak|remain|occur|present|available|visible|accessible|part\b")
_PARTICIPLE = lazy(r"\w+(?:ed|en|wn)|sent|kept|read|set|put|built|run|made|held")
_PASSIVE = lazy(r"^ ?を|被|出现|\b(?:werden|erscheinen|ser|aparecer|\w+rse|être|быть)\b")
# A name after one of these says which thing is meant, where or when.
_SINGLES_OUT = lazy(r"\b(?:that|which|whose|who|where|under|outside|by)\b|\w \w+ for\b")
_PLACES = lazy(r"\b(?:given|when\w*|if|unless|until|while|with|without|in|on|at|for|from|to)\b")
_MODAL = lazy(r"\b(?:must|shall|should|may)\b")


def forbidden(facts: list[Fact], sentence: Sentence) -> set[Fact]:
    text, lead = sentence.text, _lead_in(sentence.lead) if facts else ""
    if not (facts and (lead or _denies(text.lower()))):
        return set()
    lists = [found.span() for found in _NAMES.finditer(text)]
    unwanted = set()
    for fact in facts:
        at = fact.offset
        is_ruled_out = _IS_NOT.search(text[max(0, at - 24) : at])
        if fact.kind == "relation" or fact.bound or (fact.unit.dimension and not is_ruled_out):
            continue
        start, end = next(((a, b) for a, b in lists if a <= at < b), (at, at + len(fact.written)))
        is_count = fact.kind == "number" and not fact.role and text[end : end + 2].strip().isalpha()
        if is_count and not is_ruled_out:
            continue
        before = _clauses(f"{lead}{text[:start]}§")[-1][:-1][-_REACH:]
        after = _clauses(text[end:])[0][:_REACH]
        if _denies(f"{before}§{after}") and _is_about(before, after):
            unwanted.add(fact)
    return unwanted


def _lead_in(lead: str) -> str:
    """The prohibition that a list completes, as "It MUST NOT have:" is."""
    lead = lead.rstrip(" *")
    last = _clauses(lead[:-1])[-1] if lead.endswith((":", "：")) and _denies(lead.lower()) else ""
    return f"{last} " if _denies(last) and _OPEN_ENDED.search(last) else ""


def _clauses(text: str) -> list[str]:
    return _CLAUSE.split(_ASIDE.sub("", _NAMES.sub("§", text)).lower())


def _denies(text: str) -> bool:
    return forbids(text.lstrip(" :")) or _DENIAL.search(text) is not None


def _is_about(before: str, after: str) -> bool:
    """Whether the name between these two parts of a prohibition is what it rules out."""
    clause = f"{before}§{after}"
    if _TOGETHER.search(clause):
        return False
    verb = _VERB.search(clause)
    if verb is None:  # another language, "no … may" or "is forbidden"
        if CONDITION.search(before) and not forbids(clause):
            return False
        is_apart = ("§" in after and not _PASSIVE.search(after)) or _MODAL.search(before)
        return not (_NEEDS_IT.search(clause) or (is_apart and not _denies(f"{before}§")))
    *demands, subject = _MODAL.split(clause[: verb.start()])
    is_rule = bool(demands) and not subject.strip()
    subject = demands.pop() if is_rule else subject
    if _NEEDS_IT.match(verb[2]) or (not is_rule and _is_qualified(subject)):
        return False
    is_passive = bool(_PRESENCE.match(verb[2]) or (verb[1] and _PARTICIPLE.fullmatch(verb[2])))
    if verb.start() > len(before):
        is_firm = is_rule or verb[0].startswith("never")
        return is_passive and is_firm and not (demands or _is_qualified(before))
    rest = before[verb.end() :]
    if (
        _SINGLES_OUT.search(rest)
        or _MODAL.search(rest)
        or _NEEDS_IT.search(rest.partition(" or ")[2])
    ):
        return False
    # In "`a` MUST NOT be sent to `b`" and "MUST NOT send `a` to `b`", `b` is only the place.
    link = (subject * is_passive + rest).partition("§")[2]
    return not (_PLACES.search(link) or (_PRESENCE.match(verb[2]) and _PLACES.search(rest)))


def _is_qualified(text: str) -> bool:
    return bool(_SINGLES_OUT.search(text) or _PLACES.search(text))
