"""Whether a spec promises that the product has a value or name, as against only mentioning it.

Specs mention samples, libraries and plans in too many ways to list. So this lists the few ways in
which they reliably promise: a sentence demands the fact outright, and spells it as code would.
"""

import re
from http import HTTPStatus
from typing import NamedTuple

from specdrift.code.files import is_source, is_test
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.stated.facts import Fact
from specdrift.judges.facts.stated.sentences import sentences
from specdrift.judges.facts.wanted import must_be_found

_MODAL = (
    r"(?i)\b(?:shall|must|deve(?:rá)?|debe(?:rá)?|doit|muss|должен|должна)\b|必须|必須|应该|应当"
)
_OUTCOME = r"(?i)\W*(then\b|and\b|那么|那麼)"
_QUOTED = r"""`[^`]*(?:`|$)|"[^"]*(?:"|$)"""
_OPEN_BRACKET = r"[(（][^)）]*$"
# Between the modal and the fact.
_NEGATION = r"(?i)\b(no|not|never|neither|without|instead|não|nicht|sin|pas|не)\b|n't\b|不|禁止"
_MEANS = r"(?i)\b(uses?|using|via|where|calculate|compute)\b|使用"
_SAYS = r"(?i)(print|show|display|error|message|report|warn|log|显示|输出|提示|表示)\w*\W*$"
_DEMAND_ENDS = r"(?i)(?<!e\.g)\. |；|\b(when|unless|because|so that)\b"
_LEAVES_A_CHOICE = (
    r"(?i)\b(either|prefer\w*|or (an? )?(equivalent|similar|omits?)|(raise|throw)s?( an?)? +or)\b"
    r"|同等"
)
# Anywhere before the fact.
_NOT_THE_PRODUCT = r"(?i)\b(readme|documentation|tests?|tsconfig|future|examples?)\b|测试|テスト"
# Straight before a name that is another's, or that the spec is about to replace.
_NOT_OURS = r"(?i)(\b(current|existing|old|legacy|provided)|\w's|既存の|现有的?)\W*$"
_NOT_THIS = r"\W*(ではなく|の代わり)"  # Japanese negates after the name
# What shows a subject to be in the code: "the `total` field", "the module at `src/till.py`".
_LABEL = r"`?(\(\))? (field|tool|command|endpoint|option|key|column|table|class|type|component)\b"
_PLACE = r"\b(module|file) at `$"

_NAME = r"[A-Za-z]\w*(\.[a-z]\w*)*"
_PLAIN_NAME = r"[A-Z]{2,}\d*(_[A-Z\d]+)+|[a-z]{2,}(_[a-z\d]+)+"
_STYLE = r"(?i).*(snake|camel|pascal|kebab)_?case"
_ROUTE = r"/(?!(tmp|etc|usr|var|opt|dev|proc)/)[\w/{}<>:-]+"
_FILE = r"[\w.-]+(/[\w.-]+)+\.[a-z]{1,5}"
_DATA = r"[\d\[]|\b[NX]\b"
_CLOSE = 30  # characters
_OPENING_WORDS = 3  # by which a message is known, whatever is put into it

# A web framework gives these by itself.
_USUAL_STATUSES = (200, 204, 301, 302, 304, 404, 405, 415, 422, 500)
_DEFAULTS_TO = r"(?i)(defaults?( value)?( to| of| is)?|默认(值?为)?)\W{0,4}$"
_SETTING = (
    r"(?i)time[ds]? ?out|interval|limit|\bmax|expir|retr(y|ies)|delay|\bttl\b|\bevery\b|\bafter\b"
    r"|exceed|at most|reject"
)


class _Mention(NamedTuple):
    """A fact in its sentence."""

    lead: str  # what introduces its list
    before: str
    after: str

    @property
    def is_in_code(self) -> bool:
        return self.before.count("`") % 2 == 1

    @property
    def leading_words(self) -> str:
        return _prose(f"{self.lead} {self.before}")

    @property
    def verb_phrase(self) -> str:
        """The words from the modal to the fact."""
        return re.split(_MODAL, self.leading_words)[-1]


def is_promised(claim: ParsedClaim, fact: Fact) -> bool:
    if not must_be_found(claim, fact):
        return False
    sentence = list(sentences(claim.requirement))[fact.statement]
    start = max(fact.offset, sentence.text.find(fact.written, fact.offset))
    lead = sentence.lead if sentence.lead.rstrip().endswith(":") else ""
    mention = _Mention(lead, sentence.text[:start], sentence.text[start + len(fact.written) :])
    is_bare = fact.kind == "name" and not mention.is_in_code
    if is_bare and fact.written.islower() and not claim.stated.english:
        return False  # a term of the spec's language, which code would translate
    return _is_demanded(fact, mention) and _is_literal(fact, mention)


def _is_demanded(fact: Fact, mention: _Mention) -> bool:
    if not _is_required(fact, mention) or re.search(_NOT_THE_PRODUCT, mention.leading_words):
        return False
    is_stated_number = fact.kind == "number" and fact.role  # as in "(default 30)"
    if re.search(_OPEN_BRACKET, _prose(mention.before)) and not is_stated_number:
        return False
    if re.match(_NOT_THIS, mention.after):
        return False
    if re.search(_LEAVES_A_CHOICE, _prose(mention.before + fact.written + mention.after)):
        return False
    # A limit holds either way, as in "MUST NOT exceed 10 MB".
    return bool(fact.bound) or re.search(_NEGATION, mention.verb_phrase) is None


def _is_required(fact: Fact, mention: _Mention) -> bool:
    if re.search(_MODAL, mention.leading_words):
        if re.search(_DEMAND_ENDS, mention.verb_phrase) is None:
            return True
        # A whole command line in a condition is as often another program's.
        is_argument = fact.kind == "flag" and mention.is_in_code and mention.before[-1] != "`"
        return _is_public(fact, mention) and not is_argument
    if _is_public(fact, mention) and re.search(_MODAL, mention.after):
        return True
    # The other values in a scenario's outcome are too often samples.
    return bool(re.match(_OUTCOME, mention.before) and (fact.kind == "message" or fact.method))


def _is_public(fact: Fact, mention: _Mention) -> bool:
    """Any other subject of a MUST is likely to be the spec's own term, or what it replaces."""
    is_constant = fact.kind == "name" and fact.written.isupper() and mention.is_in_code
    is_labelled = re.match(_LABEL, mention.after) or re.search(_PLACE, mention.before)
    return bool(fact.kind == "flag" or fact.method or is_constant or is_labelled)


def _is_literal(fact: Fact, mention: _Mention) -> bool:
    """Whether code that keeps the promise would have this very text or number."""
    if fact.kind == "number":
        return _is_setting(fact, mention)
    if fact.kind == "message":
        return _is_wording(fact.written, mention)
    if fact.kind == "path":
        # Any other file is likely to be written at run time.
        is_code = is_source(fact.written) and not is_test(fact.written)
        is_file = is_code and re.fullmatch(_FILE, fact.written)
        return bool(is_file or re.fullmatch(_ROUTE, fact.written))
    return fact.kind == "flag" or fact.role == "subcommand" or _is_own_name(fact.written, mention)


def _is_own_name(name: str, mention: _Mention) -> bool:
    is_means = re.search(_MEANS, mention.verb_phrase) and not name.isupper()
    if is_means or re.fullmatch(_STYLE, name):
        return False  # how a thing is done: in a style, with a library or by a formula
    if re.search(_NOT_OURS, mention.before):
        return False
    if not mention.is_in_code:
        is_marked = name.isupper() or re.match(_LABEL, mention.after)
        return bool(is_marked and re.fullmatch(_PLAIN_NAME, name))
    # The later names in a piece of code are its arguments and variables, which the spec made up.
    if not (mention.before.endswith("`") and re.match(r"[`(:=]", mention.after)):
        return False
    if re.match(r"\([^`]*\)\.\w", mention.after):
        return False  # a chain of calls says how to observe the product
    # A name with hyphens is more often a package or the class of a style sheet.
    is_command = "command" in f"{mention.verb_phrase} {mention.after[:_CLOSE]}".lower()
    return is_command or re.fullmatch(_NAME, name) is not None


def _is_setting(fact: Fact, mention: _Mention) -> bool:
    """As against a count, a goal or a size on screen, which code seldom spells out."""
    if fact.role == "status":
        return fact.number in list(HTTPStatus) and fact.number not in _USUAL_STATUSES
    if not fact.written[0].isdigit() or fact.unit.dimension in ("screen", "ratio"):
        return False
    if fact.role == "exit" or re.search(_DEFAULTS_TO, mention.before):
        return True
    if fact.bound and fact.unit.dimension == "length":
        return True
    is_measure = fact.unit.dimension or fact.bound or fact.key
    return bool(is_measure and re.search(_SETTING, mention.leading_words))


def _is_wording(message: str, mention: _Mention) -> bool:
    """A phrase in lower case is more often a term, and "Week 3 of 12" is a sample."""
    opening = " ".join(message.split()[:_OPENING_WORDS])
    is_said = re.search(_SAYS, mention.verb_phrase[-_CLOSE:])
    is_sentence = re.match(r"[A-Z][a-z]+\b", message)
    return bool(is_said or is_sentence) and not re.search(_DATA, opening)


def _prose(text: str) -> str:
    return re.sub(_QUOTED, " ", text)
