"""The string literals that an expression may evaluate to, in any language."""

import re
from collections.abc import Iterator

from specdrift.code.secrets.scanned import QUOTES, REACH, ScannedText
from specdrift.code.secrets.values import ALWAYS, IF_ODD, NEVER, describes, is_secret, words_of
from specdrift.text.offsets import Range
from specdrift.text.patterns import word_set

_TOKEN = r"[ \t\r]*(\w+|\\?\S|\n)"
_MAX_TOKENS = 60  # that are read in a row without finding a secret
_JOINS = ("+", ".", "|", "?", ":", "=", "\\", "&", ",", "or")
# These hand on what they are given.
_WRAPPERS = word_set(
    "str string strings from new some ok byte bytes buffer secret encode decode text ptr"
    " sensitive literal default or else val return"
)
_LISTS = word_set("of list array vec set")
# These take a name, and then what to use in its absence.
_LOOKUPS = word_set("env getenv get fetch config property setting variable var lookup coalesce")
_DEFAULTS = word_set("default value fallback")
_SCHEMES = ("Bearer ", "Basic ", "Token ", "token ", "Bot ", "ApiKey ")


class _Bracket:
    def __init__(self, rule: int, later_rule: int) -> None:
        self.rule = rule  # for the argument that is being read
        self.later_rule = later_rule  # for those after a comma


def literal_at(scanned: ScannedText, place: int, limit: int) -> tuple[int, int, int] | None:
    """Where its content starts and ends, and where the literal ends."""
    text = scanned.text
    if text.startswith('\\"', place):  # a string in a string
        end = text.find('\\"', place + 2, min(limit, scanned.line_end(place)))
        return None if end < 0 else (place + 2, end, end + 2)
    if place >= limit or text[place] not in QUOTES:
        return None
    quote = text[place] * (3 if text.startswith(text[place] * 3, place) else 1)
    start = place + len(quote)
    stop = min(limit, start + 4 * REACH if quote not in ("'", '"') else scanned.line_end(start))
    close = scanned.closing_quote(start, quote, stop)
    if close is None:  # a raw string may end in a backslash
        close = text.find(quote, start, stop)
    while quote == "'" and close > start and text.startswith("''", close, stop):
        close = text.find(quote, close + 2, stop)  # as in SQL and YAML
    return None if close < 0 else (start, close, close + len(quote))


def secret_in(
    scanned: ScannedText, start: int, end: int, rule: int, name: str = ""
) -> Iterator[Range]:
    """The value if it is a secret, without a leading `Bearer ` or the `${NAME:-` of a default."""
    value = scanned.text[start:end]
    if value.startswith(_SCHEMES):
        start, rule = start + value.index(" ") + 1, ALWAYS if value.count(" ") == 1 else IF_ODD
    elif value.startswith("${") and value.endswith("}") and ":" in value and ":?" not in value:
        variable, _, default = value.partition(":")
        start, end = start + len(variable) + 1 + default.startswith(("-", "=")), end - 1
    if is_secret(scanned.text[start:end], rule, name):
        yield start, end


def secrets_of(
    scanned: ScannedText, place: int, limit: int, rule: int, name: str = "", skipped: int = 0
) -> Iterator[Range]:
    """The expression starts at `place`, or after `skipped` commas."""
    text, next_token = scanned.text, re.compile(_TOKEN).match
    line = text[place : place + 200].partition("\n")[0]
    if line.endswith(";") and not any(quote in line for quote in QUOTES):
        return
    brackets = [_Bracket(rule, rule)]
    previous, keyword, tokens_left = "=", "", _MAX_TOKENS
    while tokens_left and (match := next_token(text, place, min(limit, place + REACH))):
        token, place, tokens_left = match[1], match.end(), tokens_left - 1
        outermost = len(brackets) == 1
        if token[-1] in QUOTES and (literal := literal_at(scanned, match.start(1), limit)):
            start, end, place = literal
            is_key = not outermost and previous in "{,\n" and text.startswith(":", place)
            if is_key:
                keyword = text[start:end]
            elif not skipped:
                here = _rule_of_argument(keyword, brackets[-1].rule, rule)
                for secret in secret_in(scanned, start, end, here, name):
                    tokens_left = _MAX_TOKENS
                    yield secret
            token = '"'
        elif token in "([{":
            brackets.append(_opened(token, previous, brackets[-1].rule))
        elif token in ")]}":
            if outermost:
                return
            brackets.pop()
            keyword = ""
        elif token == ",":
            if outermost and not skipped:
                return
            skipped -= outermost
            brackets[-1].rule, keyword = brackets[-1].later_rule, ""
        elif token == "\n":
            continues = text[place : place + 80].lstrip().startswith(("+", ".", "|", "?", ":"))
            if outermost and previous not in _JOINS and not continues:
                return
        elif token == ";" or (token in "#/" and text.startswith((" ", "/"), place)):
            if outermost:
                return
            place = place if token == ";" else scanned.line_end(place)
        elif token in "=:" and text.startswith("=", place):
            brackets[-1].rule = min(rule, IF_ODD)  # a comparison
        elif token in "=:" and previous.isidentifier() and not text.startswith(":", place):
            if outermost and token == "=":
                return  # the next assignment
            keyword = "" if outermost else previous
        elif token == "?":
            brackets[-1].rule = brackets[-1].later_rule
        previous = token


def _rule_of_argument(keyword: str, by_place: int, whole: int) -> int:
    if not keyword:
        return by_place
    if not _DEFAULTS.isdisjoint(words_of(keyword)):
        return whole
    return NEVER if describes(keyword) else min(by_place, IF_ODD)


def _opened(bracket: str, previous: str, rule: int) -> _Bracket:
    """The rules inside a bracket, by the token that comes before it."""
    doubtful = min(rule, IF_ODD)
    words = words_of(previous)
    if bracket == "[" and (words or previous in ")]"):
        return _Bracket(NEVER, NEVER)  # an index
    if bracket == "{" and not words:
        return _Bracket(doubtful, doubtful)
    if not _LOOKUPS.isdisjoint(words):
        return _Bracket(doubtful, rule)
    if not words:
        return _Bracket(rule, rule)
    if words[-1] in _LISTS or (bracket == "{" and words[-1] in _WRAPPERS):
        return _Bracket(rule, rule)
    return _Bracket(rule if words[-1] in _WRAPPERS else doubtful, doubtful)
