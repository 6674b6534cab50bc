"""Constant arithmetic, durations, sizes and statuses, which all languages write much alike."""

import operator
import re
from collections.abc import Callable
from functools import cache
from math import isfinite

from specdrift.code.literals.units import UNITS, Amount
from specdrift.text.patterns import word_set
from specdrift.text.words import pieces

MAX_EXPRESSION = 200

Lookup = Callable[[str], Amount | None]

_TOKEN = r"0[xXbBoO][\w']+|\d[\d_']*(?:\.\d[\d_]*)?(?:[eE][-+]?\d+)?\w*|[$@]?\w+|\*\*|<<+|::|\S"
_NUMBER = r"(0x[\da-f]+|0b[01]+|0o[0-7]+|\d+(?:\.\d+)?(?:e[-+]?\d+)?)(.*)"
_ISO_DURATION = r"P(?=.*\d)(\d+W)?(\d+D)?(T([\d.]+[HMS])+)?"
_CRON = r"(?P<fixed>(?:\d\d? )*)(?:\*|[*0]/(?P<step>\d\d?))(?: [*?])+"
_WEEKLY = r"(?:\d\d? ){2,3}[*?] \* (?:\d|[A-Za-z]{3})"
_NAMED_SCHEDULES = {"@hourly": "hour", "@daily": "day", "@midnight": "day", "@weekly": "week"}
_TYPE_SUFFIX = r"u?l{0,2}u?|[fdmn]|[uif](\d+|size)"
_BINARY: dict[str, tuple[int, Callable[[float, float], float]]] = {
    "<<": (1, lambda a, b: a * 2.0**b),
    "<<<": (1, lambda a, b: a * 2.0**b),
    "shl": (1, lambda a, b: a * 2.0**b),
    "+": (2, operator.add),
    "-": (2, operator.sub),
    "*": (3, operator.mul),
    "/": (3, operator.truediv),
    "**": (4, operator.pow),
}
# Names made of these convert or wrap a number without changing what it measures.
_NEUTRAL = word_set(
    "from of to in as whole total new some duration time timer timedelta datetime span interval std"
    " core chrono unit period data size int integer uint long float double u i f usize decimal"
    " number freeze into"
)
_SEPARATORS = (".", "::", ":")
# The words around the name of a status, and the names that the standard library lacks.
_DECORATION = word_set("http status statuscode code sc exception error result")
_OTHER_NAMES = {
    "notauthenticated": 401,
    "permissiondenied": 403,
    "accessdenied": 403,
    "payloadtoolarge": 413,
    "requestentitytoolarge": 413,
    "contenttoolarge": 413,
    "unprocessableentity": 422,
    "unprocessablecontent": 422,
}
_EXITS = {"exitsuccess": 0, "exitfailure": 1}


class _NotConstant(Exception):
    pass


def fold(text: str, lookup: Lookup | None = None) -> Amount | None:
    """The value of a constant expression such as `30 * 60_000` or `timedelta(minutes=30)`."""
    if len(text) > MAX_EXPRESSION:
        return None
    parser = _Parser(re.findall(_TOKEN, text), lookup)
    try:
        amount = parser.expression()
    except (_NotConstant, ArithmeticError):
        return None
    is_real = not isinstance(amount.value, complex) and isfinite(amount.value)
    return amount if is_real and not parser.tokens else None


def fold_text(text: str) -> Amount | None:
    """The value of a string such as "8080", "30s", "1h30m", "PT30M", "10 MB" or "*/5 * * * *"."""
    if text in _NAMED_SCHEDULES:
        return UNITS[_NAMED_SCHEDULES[text]]
    if " *" in text:
        return _period_of(text)
    if re.fullmatch(_ISO_DURATION, text):
        text = text[1:].replace("T", "").replace("W", "week")
    if len(text) > 24 or not re.fullmatch(r"-?(\d+(\.\d+)? ?[a-zA-Z%]+)*(\d+(\.\d+)?)?", text):
        return None
    parts = re.findall(r"(-?[\d.]+) ?([a-z%]*)", text.lower())
    if any(word and word not in UNITS for _, word in parts):
        return None
    amounts = [_times(float(digits), UNITS.get(word, Amount(1))) for digits, word in parts]
    return _sum(amounts) if len({amount.dimension for amount in amounts}) == 1 else None


def _period_of(schedule: str) -> Amount | None:
    """The time between the runs of a cron schedule, if it is always the same."""
    if re.fullmatch(_WEEKLY, schedule):
        return UNITS["week"]
    found = re.fullmatch(_CRON, schedule)
    if found is None or len(fields := schedule.split()) not in (5, 6):
        return None
    units = ("second", "minute", "hour", "day")[6 - len(fields) :]
    position = len(found["fixed"].split())
    return _times(int(found["step"] or 1), UNITS[units[position]]) if units[position:] else None


def status_named(name: str) -> Amount | None:
    """The number of `StatusNotFound`, `HTTP_404_NOT_FOUND`, `:not_found` or `ExitCode::FAILURE`."""
    names = _statuses()
    number = names.get(_bare(name), names.get(_bare(name.replace(":", ".").rpartition(".")[2])))
    return None if number is None else Amount(number)


@cache
def _statuses() -> dict[str, int]:
    from http import HTTPStatus

    return {_bare(status.name): status.value for status in HTTPStatus} | _OTHER_NAMES | _EXITS


def _bare(name: str) -> str:
    return "".join(word for word in pieces(name) if word not in _DECORATION)


def _sum(amounts: list[Amount]) -> Amount:
    return Amount(sum(amount.value for amount in amounts), amounts[0].dimension)


def _times(number: float, unit: Amount) -> Amount:
    return Amount(number * unit.value, unit.dimension)


def _literal(token: str) -> Amount:
    found = re.fullmatch(_NUMBER, token.replace("_", "").replace("'", "").lower())
    if found is None:
        raise _NotConstant
    digits, suffix = found.groups()
    if re.fullmatch(r"0[0-7]{3}", digits):
        digits = f"0o{digits}"
    number = float(int(digits, 0) if digits[1:2] in ("x", "b", "o") else digits)
    if re.fullmatch(_TYPE_SUFFIX, suffix):
        return Amount(number)
    if suffix not in UNITS:
        raise _NotConstant
    return _times(number, UNITS[suffix])


def _unit_of(name: str) -> Amount:
    """What a name such as `Duration.ofMinutes` multiplies by."""
    words = [word for word in pieces(name) if word not in _NEUTRAL]
    if not all(word in UNITS and len(word) > 1 and word != "min" for word in words):
        raise _NotConstant
    if words and UNITS[words[0]].dimension == "money":
        raise _NotConstant  # `toCents(50)` takes dollars, and `CENTS` is 100
    return UNITS[words[0]] if words else Amount(1)


def _in_unit(amount: Amount, unit: Amount) -> Amount:
    """Converting what already has a unit changes its number, but not what it measures."""
    return amount if amount.dimension else _times(amount.value, unit)


class _Parser:
    def __init__(self, tokens: list[str], lookup: Lookup | None) -> None:
        self.tokens = tokens[::-1]
        self._lookup = lookup

    def expression(self, weakest: int = 1) -> Amount:
        left = self._operand()
        while self._peek() in _BINARY and _BINARY[self._peek()][0] >= weakest:
            symbol = self.tokens.pop()
            strength, apply = _BINARY[symbol]
            right = self.expression(strength + 1)
            cancels = symbol == "/" and right.dimension
            dimension = "" if cancels else left.dimension or right.dimension
            left = Amount(apply(left.value, right.value), dimension)
        return left

    def _operand(self) -> Amount:
        if self._take("-"):
            return _times(-1, self._operand())
        if self._take("(", "$"):
            amount = self.expression()
            self._take(")")
        elif self._peek()[:1].isdigit():
            amount = _literal(self.tokens.pop())
        else:
            amount = self._named()
        while self._take(".", "as"):
            amount = _in_unit(amount, _unit_of(self._name()))
            if self._take("(") and not self._take(")"):
                raise _NotConstant
        return amount

    def _named(self) -> Amount:
        self._take(*_SEPARATORS)
        name = self._name()
        if self._take("new") or name == "new":
            name = self._name()
        while self._peek() in _SEPARATORS[:2]:
            name += self.tokens.pop() + self._name()
        if self._take("(", "{"):
            return self._call(_unit_of(name))
        if self._lookup and (amount := self._lookup(name)):
            return amount
        if name.islower() or not (unit := _unit_of(name)).dimension:
            raise _NotConstant
        # A bare MINUTE may count seconds or milliseconds, but is a minute either way.
        return unit

    def _call(self, unit: Amount) -> Amount:
        amounts: list[Amount] = []
        while not self._take(")", "}"):
            keyword = self._peek(2) in ("=", ":") and self._name()
            self._take("=", ":")
            if amounts and not keyword:
                raise _NotConstant
            amounts.append(_in_unit(self.expression(), _unit_of(keyword) if keyword else unit))
            self._take(",")
        if not amounts:
            raise _NotConstant
        return _sum(amounts)

    def _name(self) -> str:
        if not self._peek().lstrip("$@").isidentifier():
            raise _NotConstant
        return self.tokens.pop()

    def _peek(self, ahead: int = 1) -> str:
        return self.tokens[-ahead] if len(self.tokens) >= ahead else ""

    def _take(self, *choices: str) -> bool:
        return self._peek() in choices and bool(self.tokens.pop())
