"""Whether a spec promises that the product has a value or name, as against only mentioning it.

Specs also quote samples, history, other programs and each other. So a fact is a promise only where
its sentence requires something, and it is written as a thing of its kind is.
"""

import re
from collections.abc import Iterator
from http import HTTPStatus
from typing import NamedTuple

from specdrift.code.files import is_test
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.stated.facts import Fact
from specdrift.judges.facts.stated.sentences import CODE_SPAN, sentences
from specdrift.judges.facts.wanted import must_be_found
from specdrift.text.words import is_compound, stems

_MODAL = (
    r"(?i)\b(shall|must|should|then|deve|debe|doit|muss|должен|должна)\b"
    r"|必须|必須|应|應|那么|那麼|なければ|ならない|해야"
)
_LIST_ITEM = r"[ \t]*([-*+] |\d+[.)] |\|)"
# Sections that require nothing of today's product.
_ASIDE = (
    r"(?i)\b(examples?|samples?|mock data|out of scope|non-goals?|future|assumptions?|background"
    r"|dependencies|risks?|references|rationale|alternatives|current (state|behaviou?r)"
    r"|test(s|ing)?|fixtures?)\b"
)
_ASIDE_WORDS = 5  # a longer heading is the title of a requirement
# The steps of a scenario, in the languages that specs are most often written in.
_SET_UP = (
    r"(?i)\W*(given|when|dad[oa]s?|quando|cuando|étant donné|quand|lorsque|angenommen|gegeben|wenn"
    r"|дано|когда|если|当|假设|假如|给定|給定|當|前提|もし|조건|만일)(?![^\W\d])"
)
_GOES_ON = r"(?i)\W*(and|but|e|y|et|und|и|且|并且|而且|かつ|그리고)(?![^\W\d])"
_ILLUSTRATION = r"(?i)\b(examples?|samples?|e\.g|mock|demo|approximately)\b|例|如 ?`|形如"
_NOT_REQUIRED = (
    r"(?i)\b(no|not|never|neither|nor|none|cannot|without|instead|would|could|may|might"
    r"|was|were|had|used to|later|archived|removed?|forbid\w*|prohibit\w*"
    r"|because|since|optionally|if needed"
    r"|não|nicht|kein\w*|sin|pas|не)\b|n't\b|禁止|不|无需|删除|過去|従来"
    r"|否则|否則|必要に応じ"
)
_NOT_YET = r"(?i)\b(future|deferred|eventually)\b|未[来來]|将来|將來|后续|後續"
# A "not" before one of these says nothing of what follows: "If no file is given, it MUST ...".
_CLAUSE = r"(?i)[;；，]|, (?=the|it|a\b)|\b(?:shall|must|should|then|but)\b"
_NOT_THE_PRODUCT = (
    r"(?i)\b(readme|changelog|documentation|docs)\b[^.;]{0,60}\b(shall|must|should)\b"
    r"|\b(shall|must|should) (be )?document|\btest(s|ed|ing)?\b|测试|測試|实测|テスト"
)
_SAYS = (
    r"(?i)\b(print|show|display|error|message|say|prompt|log|warn|label|title|ask|report|output"
    r"|respond|return|descri|toast|tooltip|placeholder|banner|notif|offer|std(err|out)|read"
    r"|phrase|head(ing|line)|subtitle|caption|button|hint|text|emit|contain|throw|raise|fail)"
    r"|显示|输出|提示|表示|出力|mensa|exib|mostr"
)
_CLOSE, _NEAR = 24, 120  # characters
_OPENING_WORDS = 3  # by which a message is known, whatever is put into it
_CONTROL = r"(?i)\W+(button|link|label|tab|menu|option|message|error|warning|badge|action)\b"
_CITED = r"(?i)\W+(requirement|scenario|capability|spec|change|clause|case|skill|test|rule)s?\b"
_GONE = r"(?i)\W*((is|was|are) )?(removed|deleted|dropped|deprecated|不|删除|禁止|廃止|削除)"
_KEY = r"--[\w-]+|[a-z][\w.-]+|[A-Z]+_\w+"  # and no label such as "Width:"
_NAME = r"[A-Za-z_]([\w.-]|::)*"
_IDENTIFIER = r"--[\w-]+|[\w.]+"
_REMARK = r"(?i)[(（](per|see|via|like|including|as in|cf|含|如|见)[^)）]*$"
# Outside a code span, `Signup_Form` and `TypeScript` are a spec's own terms and other products.
_PLAIN_NAME = r"[a-z]{2,}\d*(_[a-z\d]+)+|[A-Z]{2,}\d*(_[A-Z\d]+)+|[a-z]{2,}([A-Z][a-z]+)+"
_SEPARATOR = r" [>›→|·•/] "  # between the parts of a breadcrumb or a status line
_OPERATOR = r" [×*+÷]=? "
_QUOTED = r"""`[^`]*(?:`|$)|"[^"]*(?:"|$)"""
# A naming style, a commit, a pattern for names, one of Python's own, or a library's header.
_NO_NAME = (
    r"(?i)(snake|camel|pascal|kebab|screaming|upper)[-_]?case|[\da-f]{7,40}|.*_[NX]|.*__"
    r"|content-(type|length|encoding)|set-cookie|transfer-encoding|access-control-[\w-]+"
)
_SUBJECT = r"(\[[\w.]+\] |\W)?NAME(\W?$|\(|\??:| ?=| [A-Z]{3,}\b)"
_CHOICES = r"""["']?[\w-]+["']?( ?\\?\| ?["']?[\w-]+["']?)+"""
# An address, a release's file, or a place of the operating system.
_OUTSIDE = r"\w+://|.*\d\.\d+\.\d|/(tmp|etc|usr|var|opt|dev|proc|sys|bin|root)\b"
_FILE = r"[~\w./-]*\w(\.[a-z]{1,5}|/)"
# A web framework gives these by itself.
_USUAL_STATUSES = (200, 204, 301, 302, 304, 404, 405, 415, 422, 500)
_SETTING = (
    r"(?i)time ?out|timed out|interval|limit|\bmax|\bmin(imum)?\b|expir|retr(y|ies)|delay|\bttl\b"
    r"|cache|threshold|\bevery\b|\bafter\b|debounce|truncat|retain|retention|at most|exceed"
    r"|cool-?down|reject|up to|older than|longer than|larger than"
)
# What is measured on the product, and is set nowhere in it.
_GOAL = (
    r"(?i)\bwithin \d[\d,.]* ?(ms|milli|s\b|sec)|\bpixels?\b|concurrent users|uptime"
    r"|\b(support|handle|scale)\w* (\w+ )?(up to|at least)"
)


class _Mention(NamedTuple):
    """A fact in its sentence."""

    before: str
    after: str
    lead: str  # what introduces the list that it is in
    code: str  # the code span that holds it, if one does


def is_promised(claim: ParsedClaim, fact: Fact) -> bool:
    if not must_be_found(claim, fact):
        return False
    mention = _mention(claim, fact)
    if _is_aside(claim, fact) or not _is_required(fact, mention):
        return False
    if not re.fullmatch(_IDENTIFIER, fact.written) and _is_explanation(claim, fact, mention):
        return False
    if _is_remark(fact, mention):
        return False
    if fact.kind == "number":
        return _is_setting(fact, mention)
    if fact.kind == "message":
        return _is_said(fact, mention)
    if fact.kind == "path":
        return _is_own_path(fact)
    if fact.kind == "flag":
        return f'"{fact.written}"' not in mention.code  # an argument for another program
    return _is_defined_name(fact, mention) and not _is_operand(fact, claim.requirement.text)


def _mention(claim: ParsedClaim, fact: Fact) -> _Mention:
    sentence = list(sentences(claim.requirement))[fact.statement]
    text = sentence.text
    start = max(fact.offset, text.find(fact.written, fact.offset))
    spans = (span for span in re.finditer(CODE_SPAN, text) if span.start() <= start < span.end())
    code = next((span["code"].strip() for span in spans), "")
    lead = _prose(sentence.lead) if sentence.lead.rstrip().endswith(":") else ""
    return _Mention(text[:start], text[start + len(fact.written) :], lead, code)


def _is_aside(claim: ParsedClaim, fact: Fact) -> bool:
    """In a note, a step that sets a scene, or a section that only informs."""
    lines = claim.requirement.text.split("\n")[: fact.line + 1]
    if lines[-1].lstrip().startswith(">"):
        return True
    # What comes out of a scenario often repeats what went in.
    if _repeats(fact, " ".join(_set_up_steps(lines))):
        return True
    if any(f"**{fact.written}**" in excerpt.text for excerpt in claim.requirement.context):
        return True  # a term of the glossary
    sections = (h for h in claim.requirement.headings[1:] if len(h.split()) <= _ASIDE_WORDS)
    is_marked = re.search(r"\b(MUST|SHALL)\b", claim.requirement.statement)
    return not is_marked and any(re.search(_ASIDE, heading) for heading in sections)


def _repeats(fact: Fact, set_up: str) -> bool:
    """As `xRequestId` is made from the header `X-Request-Id`."""
    if fact.written in set_up:
        return True
    words = stems(fact.text)
    samples = set(stems(" ".join(re.findall(_QUOTED, set_up))))
    return fact.kind == "name" and 2 * sum(word in samples for word in words) > len(words)


def _set_up_steps(lines: list[str]) -> Iterator[str]:
    is_set_up = False
    for line in lines:
        if not re.match(_GOES_ON, line):
            is_step = re.match(_LIST_ITEM, line) or line.startswith("**")
            is_set_up = bool(is_step and re.match(_SET_UP, line))
        if is_set_up and not re.search(_MODAL, line):
            yield line


def _is_required(fact: Fact, mention: _Mention) -> bool:
    if re.match(_CITED, mention.after) or re.match(_GONE, mention.after):
        return False
    sentence = f"{mention.lead} {_prose(mention.before)} {_prose(mention.after[1:])}"
    if re.search(_NOT_THE_PRODUCT, sentence):
        return False
    before = f"{mention.lead} {_prose(mention.before)}"
    if re.search(_NOT_YET, before):
        return False
    clause = re.split(_CLAUSE, before)[-1]
    is_illustration = re.search(_ILLUSTRATION, re.sub(r"\([^)]*\)", "", before))
    is_limit = fact.bound or fact.role == "default"  # "MUST NOT exceed 10 MB"
    return not is_illustration and bool(is_limit or not re.search(_NOT_REQUIRED, clause))


def _is_explanation(claim: ParsedClaim, fact: Fact, mention: _Mention) -> bool:
    """A sentence without a MUST, among others that have one."""
    text = claim.requirement.text
    is_listed = re.match(_LIST_ITEM, text.split("\n")[fact.line])
    has_modal = re.search(_MODAL, f"{mention.before} {mention.after}")
    return bool(re.search(_MODAL, text)) and not (is_listed or has_modal or fact.role)


def _is_remark(fact: Fact, mention: _Mention) -> bool:
    """Brackets illustrate, unless they give a thing's name in code or its default."""
    before = _prose(mention.before)
    if not re.search(r"[(（][^)）]*$", before) or fact.role:
        return False
    is_class = fact.written[0].isupper() and not fact.written.isupper()
    return not mention.code or is_class or re.search(_REMARK, before) is not None


def _prose(text: str) -> str:
    return re.sub(_QUOTED, " ", text)


def _is_setting(fact: Fact, mention: _Mention) -> bool:
    """As against a count, a version, a share or a size on screen, which code seldom spells out."""
    if fact.role == "status":
        return fact.number in list(HTTPStatus) and fact.number not in _USUAL_STATUSES
    if fact.role == "exit":
        return fact.written.isdigit()
    if fact.unit.dimension == "screen" or not re.search(r"\d", fact.written):
        return False
    if mention.before.count('"') % 2:
        return False  # a sample in a message
    if fact.role:
        return True
    sentence = f"{mention.before}{fact.written}{mention.after}"
    if fact.unit.dimension == "ratio" or re.search(_GOAL, sentence):
        return False
    if re.fullmatch(_KEY, fact.key) and is_compound(fact.key):
        return not mention.before.endswith(("[", "§"))  # or else it cites a criterion
    is_measure = fact.unit.dimension in ("time", "size") or (fact.bound and fact.written.isdigit())
    return bool(is_measure and re.search(_SETTING, sentence))


def _is_said(fact: Fact, mention: _Mention) -> bool:
    """Words that the product shows, as against a term, a title or a formula."""
    is_formula = re.search(r"[\d=\[\]{}()|]|-->", fact.text) or not fact.written.isascii()
    if "`" in fact.text or (mention.code and is_formula):
        return False
    if _is_filled_in(fact.written):
        return False
    is_sentence = fact.text[0].isupper() and not fact.text.istitle()
    if is_sentence and re.search(r"\b(MUST|SHALL)\b", mention.before):
        return True
    # A phrase in lower case is more often a term, so the verb must be close to it.
    reach = _NEAR if fact.text[0].isupper() else _CLOSE
    says = re.search(_SAYS, f"{mention.lead} {_prose(mention.before)}"[-reach:])
    return bool(says or re.match(_CONTROL, mention.after))


def _is_filled_in(message: str) -> bool:
    """It is more a sample of data, as "Week 3 of 12" is, than words that code would have."""
    if re.search(_SEPARATOR, message):
        return True
    words = message.split()
    data = [place for place, word in enumerate(words) if re.search(r"[\d\[]", word)]
    return len(data) > 1 or any(place < _OPENING_WORDS for place in data)


def _is_own_path(fact: Fact) -> bool:
    """A route or a file. Other words with a slash are a package, a ratio or a choice."""
    if re.match(_OUTSIDE, fact.written) or is_test(fact.written):
        return False
    if not re.search("[A-Za-z]", fact.written):
        return False
    is_route = re.fullmatch(r"/[\w/{}<>:-]+", fact.written)
    is_file = re.fullmatch(_FILE, fact.written)
    return bool(is_route or is_file or re.fullmatch(_KEY, fact.key))


def _is_defined_name(fact: Fact, mention: _Mention) -> bool:
    """Other names in a piece of code are its arguments and variables, which the spec made up."""
    name = fact.written
    if not re.fullmatch(_NAME, name) or re.fullmatch(_NO_NAME, name):
        return False
    if not mention.code:
        is_quoted = mention.before.endswith(('"', "'"))
        return bool(re.fullmatch(_PLAIN_NAME, name) or (is_quoted and fact.key))
    return fact.role == "subcommand" or _is_declared(fact, mention) or _is_global(fact, mention)


def _is_operand(fact: Fact, text: str) -> bool:
    """A spec makes up the variables of its formulas, and then explains them."""
    name = re.escape(fact.written)
    return re.search(rf"[\w)]{_OPERATOR}{name}\b|\b{name}{_OPERATOR}[\w(]", text) is not None


def _is_declared(fact: Fact, mention: _Mention) -> bool:
    """It is what its code span is about, a field of the object there, or one of the choices."""
    subject = _SUBJECT.replace("NAME", re.escape(fact.written))
    is_field = mention.code.startswith("{") and re.match(r'"?\??:', mention.after)
    return bool(re.match(subject, mention.code) or is_field or re.fullmatch(_CHOICES, mention.code))


def _is_global(fact: Fact, mention: _Mention) -> bool:
    """A type, a constant or a function has the same name wherever it is used."""
    if mention.before.endswith(("$", "'", '"')):
        return fact.written.isupper() and bool(fact.key)  # as in `code: "NOT_ALLOWED"`
    return fact.written[0].isupper() or mention.after.startswith("(")
