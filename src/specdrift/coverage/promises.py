"""What its sentence says of a fact. Whose the fact is, `signs.py` tells from the repository."""

import re
from http import HTTPStatus
from typing import NamedTuple

from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.stated.facts import Fact
from specdrift.judges.facts.stated.sentences import Sentence
from specdrift.judges.facts.wanted import is_unwanted

_MODAL = (
    r"(?i)\b(?:shall|must|deve(?:rá)?|debe(?:rá)?|doit|muss|должен|должна)\b|必须|必須|应该|应当"
)
_OUTCOME = r"(?i)\W*(then\b|and\b|那么|那麼)"
_QUOTED = r"""`[^`]*(?:`|$)|"[^"]*(?:"|$)"""
_OPEN_BRACKET = r"[(（][^)）]*$"
_NEGATION = r"(?i)\b(no|not|never|neither|without|instead|não|nicht|sin|pas|не)\b|n't\b|不|禁止"
_DEMAND_ENDS = r"(?i)(?<!e\.g)\. |；|\b(when|unless|because|so that)\b"
_NOT_THE_PRODUCT = r"(?i)\b(readme|documentation|tests?|future|examples?)\b|测试|テスト"
_OUTGOING = r"(?i)\b(current|existing|old|legacy)\b|既存の|现有"
_CLOSE = 16  # characters

# A web framework gives these by itself.
_USUAL_STATUSES = (200, 204, 301, 302, 304, 404, 405, 415, 422, 500)
_DEFAULTS_TO = r"(?i)(defaults?( value)?( to| of| is)?|默认(值?为)?)\W{0,4}$"
_SETTING = (
    r"(?i)time[ds]? ?out|interval|limit|\bmax|expir|retr(y|ies)|delay|\bttl\b|\bevery\b|\bafter\b"
    r"|exceed|at most|reject"
)


class Mention(NamedTuple):
    """A fact in its sentence."""

    fact: Fact
    lead: str  # what introduces its list
    before: str
    after: str

    @property
    def is_in_code(self) -> bool:
        return self.before.count("`") % 2 == 1

    @property
    def opens_code(self) -> bool:
        """What comes later in a piece of code is an argument, or another program's flag."""
        return self.is_in_code and self.before.endswith("`")

    @property
    def is_aside(self) -> bool:
        """In brackets, as an instance or a call's argument is."""
        return re.search(_OPEN_BRACKET, self.before) is not None

    @property
    def is_kept(self) -> bool:
        """As against one that the sentence forbids, or is about to replace."""
        whole = _prose(f"{self.lead} {self.before}{self.fact.written}{self.after}")
        is_outgoing = re.search(_OUTGOING, _prose(self.before)[-_CLOSE:])
        return not (is_outgoing or self._is_negated or is_unwanted(self.fact, whole))

    @property
    def is_demanded(self) -> bool:
        fact, words = self.fact, self._leading_words
        if self._is_negated or re.search(_NOT_THE_PRODUCT, words):
            return False
        is_stated_number = fact.kind == "number" and fact.role  # as in "(default 30)"
        if re.search(_OPEN_BRACKET, _prose(self.before)) and not is_stated_number:
            return False
        if re.search(_MODAL, words) and not re.search(_DEMAND_ENDS, self._verb_phrase):
            return True
        # Any other subject of a MUST is likely to be the spec's own term.
        is_public = fact.kind == "flag" or fact.method or fact.written.isupper()
        if is_public and re.search(_MODAL, words + self.after):
            return True
        # The other values in a scenario's outcome are too often samples.
        return bool(re.match(_OUTCOME, self.before) and (fact.kind == "message" or fact.method))

    @property
    def is_setting(self) -> bool:
        """As against a count, a goal or a size on screen, which code seldom spells out."""
        fact = self.fact
        if fact.role == "status":
            return fact.number in list(HTTPStatus) and fact.number not in _USUAL_STATUSES
        if not fact.written[0].isdigit() or fact.unit.dimension in ("screen", "ratio"):
            return False
        if fact.role == "exit" or re.search(_DEFAULTS_TO, self.before):
            return True
        if fact.bound and fact.unit.dimension == "length":
            return True
        is_measure = fact.unit.dimension or fact.bound or fact.key
        return bool(is_measure and re.search(_SETTING, self._leading_words))

    @property
    def _leading_words(self) -> str:
        return _prose(f"{self.lead} {self.before}")

    @property
    def _verb_phrase(self) -> str:
        """The words from the modal to the fact."""
        return re.split(_MODAL, self._leading_words)[-1]

    @property
    def _is_negated(self) -> bool:
        """A limit holds either way, as in "MUST NOT exceed 10 MB"."""
        return not self.fact.bound and re.search(_NEGATION, self._verb_phrase) is not None


def mention_of(fact: Fact, sentence: Sentence) -> Mention:
    starts = (sentence.text.find(fact.written, offset) for offset in (fact.offset, 0))
    start = next((start for start in starts if start >= 0), fact.offset)
    lead = sentence.lead if sentence.lead.rstrip().endswith(":") else ""
    return Mention(fact, lead, sentence.text[:start], sentence.text[start + len(fact.written) :])


def is_binding(claim: ParsedClaim) -> bool:
    """As against a note, which may tell what the code used to be."""
    requirement = claim.requirement
    has_id = requirement.explicit_id and requirement.id in requirement.text
    return bool(has_id or requirement.scenarios or re.search(_MODAL, requirement.text))


def _prose(text: str) -> str:
    return re.sub(_QUOTED, " ", text)
