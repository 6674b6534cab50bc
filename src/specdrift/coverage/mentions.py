"""Whether the words round a fact require it. Specs also quote samples, history and each other."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.stated.facts import Fact
from specdrift.judges.facts.stated.sentences import CODE_SPAN, sentences
from specdrift.text.words import stems

_MODAL = (
    r"(?i)\b(shall|must|should|then|deve|debe|doit|muss|должен|должна)\b"
    r"|必须|必須|应|應|那么|那麼|なければ|ならない|해야"
)
_LIST_ITEM = r"[ \t]*([-*+] |\d+[.)] |\||\*\*)"
_QUOTED = r"""`[^`]*(?:`|$)|"[^"]*(?:"|$)"""
# Sections that require nothing of today's product.
_ASIDE = (
    r"(?i)\b(examples?|samples?|mock data|out of scope|non-goals?|future|assumptions?|background"
    r"|dependencies|risks?|references|rationale|alternatives|current (state|behaviou?r)"
    r"|test(s|ing)?|fixtures?|conventions?|(coding|code) (standards?|style))\b"
)
_ASIDE_WORDS = 5  # a longer heading is the title of a requirement
# The steps of a scenario, in the languages that specs are most often written in.
_SET_UP = (
    r"(?i)\W*(given|when|dad[oa]s?|quando|cuando|étant donné|quand|lorsque|angenommen|gegeben|wenn"
    r"|дано|когда|если|当|當|假设|假如|给定|給定|前提|もし|조건|만일)(?![^\W\d])"
)
_GOES_ON = r"(?i)\W*(and|but|e|y|et|und|и|且|并且|而且|かつ|그리고)(?![^\W\d])"

# Anywhere in the sentence.
_NOT_THE_PRODUCT = (
    r"(?i)\b(readme|changelog|documentation|docs)\b[^.;]{0,60}\b(shall|must|should)\b"
    r"|\b(shall|must|should) (be )?document|\b(test(s|ed|ing)?|naming|TBD)\b|测试|測試|实测|テスト"
    r"|테스트|superseded"
    r"|\((optional|if needed)\)|\b(pascal|camel)case\b"
)
# Anywhere in the requirement. A tool's settings often come from a preset.
_TOOLS = r"(?i)tsconfig|eslint|prettier|compiler (option|setting|flag)|typescript (config|strict)"
# Before the fact.
_ILLUSTRATION = (
    r"(?i)\b(examples?|samples?|e\.g|mock|demo|approximately|mirrors|similar to|this matches"
    r"|future|deferred|eventually)\b|例|如 ?`|形如|参考|未[来來]|将来|將來|后续|後續"
)
# Before the fact, in its clause.
_NOT_REQUIRED = (
    r"(?i)\b(no|not|never|neither|nor|none|cannot|without|instead|would|could|may|might"
    r"|was|were|had|used to|later|archived|removed?|forbid\w*|prohibit\w*|because|since"
    r"|optionally|if needed|não|nicht|kein\w*|sin|pas|не)\b|n't\b"
    r"|禁止|不|无需|删除|過去|従来|否则|否則|必要に応じ"
)
# A "not" before one of these says nothing of what follows: "If no file is given, it MUST ...".
_CLAUSE = r"(?i)[;；，]|, (?=the|it|a\b)|\b(?:shall|must|should|then|but)\b"
_POINTER = r"(?i)[(（](per|see|via|like|including|as in|cf|含|如|见)[^)）]*$"
# After the fact, since Korean and Japanese end a sentence with its verb.
_NOT_REQUIRED_LATER = r"않|제거|금지|권장|검토|(?<!なら)ない|ません|廃止|推奨|検討"
# Right after the fact.
_CITED = r"(?i)\W+(requirement|scenario|capability|spec|change|clause|case|skill|test|rule)s?\b"
_GONE = r"(?i)\W*((is|was|are) )?(removed|deleted|dropped|deprecated|不|删除|禁止|廃止|削除|→)"


class Mention(NamedTuple):
    """A fact in its sentence."""

    before: str
    after: str
    code: str  # the code span that holds it, if one does
    # What introduces its list, and its sentence up to it, less what they quote.
    leading_words: str


def mention_of(claim: ParsedClaim, fact: Fact) -> Mention:
    sentence = list(sentences(claim.requirement))[fact.statement]
    text = sentence.text
    start = max(fact.offset, text.find(fact.written, fact.offset))
    spans = (span for span in re.finditer(CODE_SPAN, text) if span.start() <= start < span.end())
    code = next((span["code"].strip() for span in spans), "")
    lead = _prose(sentence.lead) if sentence.lead.rstrip().endswith(":") else ""
    before, after = text[:start], text[start + len(fact.written) :]
    return Mention(before, after, code, f"{lead} {_prose(before)}")


def is_required(claim: ParsedClaim, fact: Fact, mention: Mention) -> bool:
    return not (
        _is_aside(claim, fact)
        or _is_explanation(claim, fact, mention)
        or _is_remark(fact, mention)
        or _is_disowned(fact, mention)
    )


def _is_aside(claim: ParsedClaim, fact: Fact) -> bool:
    """In a note, a step that sets a scene, or a section that only informs."""
    requirement = claim.requirement
    lines = requirement.text.split("\n")[: fact.line + 1]
    if lines[-1].lstrip().startswith(">") or _repeats(fact, " ".join(_set_up_steps(lines))):
        return True
    if any(f"**{fact.written}**" in excerpt.text for excerpt in requirement.context):
        return True  # a term of the glossary
    if fact.kind == "name" and re.search(_TOOLS, requirement.text):
        return True
    sections = (h for h in requirement.headings[1:] if len(h.split()) <= _ASIDE_WORDS)
    is_marked = re.search(r"\b(MUST|SHALL)\b", requirement.statement)
    return not is_marked and any(re.search(_ASIDE, heading) for heading in sections)


def _set_up_steps(lines: list[str]) -> Iterator[str]:
    is_set_up = False
    for line in lines:
        if not re.match(_GOES_ON, line):
            is_set_up = bool(re.match(_LIST_ITEM, line) and re.match(_SET_UP, line))
        if is_set_up and not re.search(_MODAL, line):
            yield line


def _repeats(fact: Fact, set_up: str) -> bool:
    """What comes out of a scenario is often made of what went in: `xTrace` of `X-Trace`."""
    if fact.written in set_up:
        return True
    words = stems(fact.text)
    samples = set(stems(" ".join(re.findall(_QUOTED, set_up))))
    return fact.kind == "name" and 2 * sum(word in samples for word in words) > len(words)


def _is_explanation(claim: ParsedClaim, fact: Fact, mention: Mention) -> bool:
    """A sentence without a MUST among others that have one, or a sketch of the data."""
    text = claim.requirement.text
    if not re.search(_MODAL, text):
        # As in "Attributes: start_time, queue_depth", which code is free to name otherwise.
        return fact.kind == "name" and not mention.code and not fact.written.isupper()
    is_listed = re.match(_LIST_ITEM, text.split("\n")[fact.line])
    has_modal = re.search(_MODAL, f"{mention.leading_words} {mention.after}")
    return not (is_listed or has_modal or fact.role)


def _is_remark(fact: Fact, mention: Mention) -> bool:
    """Brackets illustrate, unless they give a thing's name in code, its default or its status."""
    before = _prose(mention.before)
    if fact.role or not re.search(r"[(（][^)）]*$", before):
        return False
    is_class = fact.written[0].isupper() and not fact.written.isupper()
    return not mention.code or is_class or re.search(_POINTER, before) is not None


def _is_disowned(fact: Fact, mention: Mention) -> bool:
    """Its sentence forbids it, puts it off, or speaks of something other than the product."""
    words = mention.leading_words
    if re.match(_CITED, mention.after) or re.match(_GONE, mention.after):
        return True
    if re.search(_NOT_REQUIRED_LATER, _prose(mention.after[1:])):
        return True
    if re.search(_NOT_THE_PRODUCT, f"{words} {_prose(mention.after[1:])}"):
        return True
    if re.search(_ILLUSTRATION, re.sub(r"\([^)]*\)", "", words)):
        return True
    is_limit = fact.bound or fact.role == "default"  # "MUST NOT exceed 10 MB"
    return not is_limit and re.search(_NOT_REQUIRED, re.split(_CLAUSE, words)[-1]) is not None


def _prose(text: str) -> str:
    return re.sub(_QUOTED, " ", text)
