"""Whether a spec promises that the product has a value or name, as against only mentioning it.

It does where its sentence requires it, and it is written as code would spell a thing of its kind.
"""

import re
from http import HTTPStatus

from specdrift.code.files import is_test
from specdrift.coverage.mentions import Mention, is_required, mention_of
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.stated.facts import Fact
from specdrift.judges.facts.wanted import must_be_found
from specdrift.text.words import is_compound

_KEY = r"--[\w-]+|[a-z][\w.-]+|[A-Z]+_\w+"  # and no label such as "Width:"

# A web framework gives these by itself.
_USUAL_STATUSES = (200, 204, 301, 302, 304, 404, 405, 415, 422, 500)
_DEFAULTS_TO = r"(?i)(defaults?( value)?( to| of| is)?|默认(值?为)?)\W{0,4}$"
_SETTING = (
    r"(?i)time ?out|timed out|interval|limit|\bmax|\bmin(imum)?\b|expir|retr(y|ies)|delay|\bttl\b"
    r"|cache|threshold|\bevery\b|\bafter\b|debounce|truncat|retain|retention|at most|exceed"
    r"|cool-?down|reject|up to|older than|longer than|larger than"
)
# What is measured on the product or on its source, and is set nowhere in it.
_GOAL = (
    r"(?i)\bwithin \d[\d,.]* ?(ms|milli|s\b|sec)|\bpixels?\b|concurrent users|uptime"
    r"|\b(support|handle|scale)\w* (\w+ )?(up to|at least)|\blines\b"
)

_SAYS = (
    r"(?i)\b(print|show|display|error|message|say|prompt|log|warn|label|title|ask|report|output"
    r"|respond|return|descri|toast|tooltip|placeholder|banner|notif|offer|std(err|out)|read"
    r"|phrase|head(ing|line)|subtitle|caption|button|hint|text|emit|contain|throw|raise|fail)"
    r"|显示|输出|提示|表示|出力|mensa|exib|mostr"
)
_CLOSE, _NEAR = 24, 120  # characters
_CONTROL = r"(?i)\W+(button|link|label|tab|menu|option|message|error|warning|badge|action)\b"
_SEPARATOR = r" [>›→|·•/] "  # between the parts of a breadcrumb or a status line
_DATA = r"[\d\[]|\b[NX]\b"
_OPENING_WORDS = 3  # by which a message is known, whatever is put into it

# An address, a release's file, or a place of the operating system.
_OUTSIDE = r"\w+://|.*\d\.\d+\.\d|/(tmp|etc|usr|var|opt|dev|proc|sys|bin|root)\b"
_FILE = r"[~\w./-]*\w(\.[a-z]{1,5}|/)"

_NAME = r"[A-Za-z_]([\w.-]|::)*"
# Outside a code span, other names are the spec's own terms or products, such as TypeScript.
_PLAIN_NAME = r"[a-z]{2,}\d*(_[a-z\d]+)+|[A-Z]{2,}\d*(_[A-Z\d]+)+|[a-z]{2,}([A-Z][a-z]+)+"
_NO_NAME = (
    r"(?i:.*(snake|camel|pascal|kebab|screaming|upper)[-_]?case)"
    r"|[\da-f]{7,40}"  # a commit
    r"|.*_[NX]"  # a pattern for names
    r"|.*__|.*_t"  # Python's own, and C's
    r"|([A-Z]\w*_)+[A-Z][a-z]\w*"  # a defined term, such as Signup_Form
    r"|(?i:content-(type|length|encoding)|set-cookie|access-control-.*)"  # a library sets these
)
# Other names with hyphens are packages, models and the classes of a style sheet.
_HYPHENATED_KINDS = r"(?i)\b(\w*commands?|events?|keys?|headers?|tools?|codes?|trailers?)\b"
_MEANS = r"(?i)\b(us(e|es|ing)|via|\w+['’]s)\W+(the\W+)?([\w.]+`\W+(and\W+)?)*$"
_OPERATOR = r" [×*+÷]=? "
_SUBJECT = r"(\[[\w.]+\] |\W)?NAME(\W?$|\(|\??:| ?=| [A-Z]{3,}\b)"
_CHOICES = r"""["']?[\w-]+["']?( ?\\?\| ?["']?[\w-]+["']?)+"""


def is_promised(claim: ParsedClaim, fact: Fact) -> bool:
    if not must_be_found(claim, fact):
        return False
    mention = mention_of(claim, fact)
    if not is_required(claim, fact, mention):
        return False
    if fact.kind == "number":
        return _is_setting(fact, mention)
    if not any(map(str.isalpha, fact.written)):
        return False  # it cites criteria, as 1.2 and 18-20 do
    if fact.kind == "message":
        return _is_said(fact, mention) and not _is_filled_in(fact.written)
    if fact.kind == "path":
        return _is_own_path(fact)
    if fact.kind == "flag":
        return f'"{fact.written}"' not in mention.code  # an argument for another program
    return _is_own_name(fact, mention) and not _is_operand(fact, claim.requirement.text)


def _is_setting(fact: Fact, mention: Mention) -> bool:
    """As against a count, a version, a share or a size on screen, which code seldom spells out."""
    if fact.role == "status":
        return fact.number in list(HTTPStatus) and fact.number not in _USUAL_STATUSES
    if fact.role == "exit":
        return fact.written.isdigit()
    sentence = f"{mention.before}{fact.written}{mention.after}"
    if fact.unit.dimension in ("screen", "ratio") or re.search(_GOAL, sentence):
        return False
    is_in_message = mention.before.count('"') % 2
    is_cited = mention.before.endswith(("[", "§"))
    if is_in_message or is_cited or not re.search(r"\d", fact.written):
        return False
    is_named = re.fullmatch(_KEY, fact.key) and is_compound(fact.key)
    if is_named or re.search(_DEFAULTS_TO, mention.before):
        return True
    is_measure = fact.unit.dimension in ("time", "size") or (fact.bound and fact.written.isdigit())
    return bool(is_measure and re.search(_SETTING, sentence))


def _is_said(fact: Fact, mention: Mention) -> bool:
    """Words that the product shows, as against a term, a title or a formula."""
    is_formula = re.search(r"[\d=\[\]{}()|]|-->", fact.text) or not fact.written.isascii()
    if "`" in fact.text or (mention.code and is_formula):
        return False
    is_sentence = fact.text[0].isupper() and not fact.text.istitle()
    if is_sentence and re.search(r"\b(MUST|SHALL)\b", mention.before):
        return True
    # A phrase in lower case is more often a term, so the verb must be close to it.
    reach = _NEAR if fact.text[0].isupper() else _CLOSE
    says = re.search(_SAYS, mention.leading_words[-reach:])
    return bool(says or re.match(_CONTROL, mention.after))


def _is_filled_in(message: str) -> bool:
    """It is more a sample of data, as "Week 3 of 12" is, than words that code would have."""
    data = [place for place, word in enumerate(message.split()) if re.search(_DATA, word)]
    opens_with_data = any(place < _OPENING_WORDS for place in data)
    return len(data) > 1 or opens_with_data or re.search(_SEPARATOR, message) is not None


def _is_own_path(fact: Fact) -> bool:
    """A route or a file. Other words with a slash are a package, a ratio or a choice."""
    if re.match(_OUTSIDE, fact.written) or is_test(fact.written):
        return False
    is_route = re.fullmatch(r"/[\w/{}<>:-]+", fact.written)
    return bool(is_route or re.fullmatch(_FILE, fact.written))


def _is_own_name(fact: Fact, mention: Mention) -> bool:
    """Other names in a piece of code are its arguments and variables, which the spec made up."""
    name = fact.written
    if not re.fullmatch(_NAME, name) or re.fullmatch(_NO_NAME, name):
        return False
    if fact.role == "subcommand" and mention.code:
        return True
    if _is_borrowed(fact, mention):
        return False
    if not mention.code:
        is_quoted = mention.before.endswith(('"', "'"))
        return bool(re.fullmatch(_PLAIN_NAME, name) or (is_quoted and fact.key))
    return _is_declared(fact, mention) or _is_global(fact, mention)


def _is_borrowed(fact: Fact, mention: Mention) -> bool:
    """What the product is told to use, or what is someone's, is most often a library's."""
    if "-" in fact.written and not fact.key:
        around = f"{mention.leading_words[-_CLOSE:]} {mention.after[:_CLOSE]}"
        return re.search(_HYPHENATED_KINDS, around) is None
    return not fact.written.isupper() and re.search(_MEANS, mention.before) is not None


def _is_declared(fact: Fact, mention: Mention) -> bool:
    """It is what its code span is about, a field of the object there, or one of the choices."""
    subject = _SUBJECT.replace("NAME", re.escape(fact.written))
    is_field = mention.code.startswith("{") and re.match(r'"?\??:', mention.after)
    return bool(re.match(subject, mention.code) or is_field or re.fullmatch(_CHOICES, mention.code))


def _is_global(fact: Fact, mention: Mention) -> bool:
    """A type, a constant or a function has the same name wherever it is used."""
    if mention.before.endswith(("$", "'", '"')):
        return fact.written.isupper() and bool(fact.key)  # as in `code: "NOT_ALLOWED"`
    return fact.written[0].isupper() or mention.after.startswith("(")


def _is_operand(fact: Fact, text: str) -> bool:
    """A spec makes up the variables of its formulas, and then explains them."""
    name = re.escape(fact.written)
    return re.search(rf"[\w)]{_OPERATOR}{name}\b|\b{name}{_OPERATOR}[\w(]", text) is not None
