"""Numbers in prose, with their units and bounds, and comparisons of one thing with another."""

import re
from collections.abc import Iterator

from specdrift.code.files import is_source
from specdrift.code.literals.units import UNITS, Amount
from specdrift.judges.facts.stated.cues import CLAUSE_END
from specdrift.judges.facts.stated.facts import Fact, Role
from specdrift.specs.keywords import forbids
from specdrift.text.patterns import lazy

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: value for value, word in enumerate(_SMALL.split())}
NUMBER_WORDS |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)} | {"twice": 2}
_MULTIPLES = {"hundred": 100, "thousand": 1000, "k": 1000, "million": 10**6, "万": 10**4}
_MULTIPLES |= {"khz": 1000}

# A decimal is seldom padded with two zeros, so 2.500 has its thousands marked as German does.
DOTTED = r"[1-9]\d{0,2}(?:\.\d{3})*\.\d00(?![.,]?\d)"
# "401 403" is two numbers.
_SPACED = r"(?:\d\d?|\d{3}(?=\ 0))(?:\ \d{3})++(?!\d)"

NUMBER = re.compile(
    rf"""(?<![a-z\d_#§/@.\\])(?<![a-z\d]-)(?<!\d[,:])
    (?!(?=\d*[a-f])[\da-f]{{7,}}\b)  # a commit's ID
    (?: (?P<digits> 0x[\da-f]++ | 0o[0-7]++ | {DOTTED} | {_SPACED}
          | (?:(?<![\w)])-)? (?:\d{{1,3}}(?:[,\u202f]\d{{3}})++(?!\d) | \d[\d_]*+)
            (?:\.\d++ | ,\d{{1,2}}(?=\ [a-z]|\ ?[$€£]))?+ (?:e-?\d{{1,2}}\b)?+ (?![.:]\d) )
        (?:(?:-|–|\.\.|\ to\ |\ and\ )(?P<upper>\d[\d,]*+(?<!,))(?![-.]\d))?
      | (?P<word> (?:{_TENS.replace(" ", "|")})[- ](?:{"|".join(_SMALL.split()[1:10])})
          | {"|".join(NUMBER_WORDS)} | an?(?=\ (?:minute|hour|day|week|hundred|thousand)) )\b )
    (?:\ ?(?P<multiple>hundred\b|thousand\b|million\b|k\b|k?hz\b|fps\b|万))?""",
    re.IGNORECASE | re.VERBOSE,
)
_PART_OF = r"(?i)\b(?:(half)(?: of)?|a quarter of) $"
_HALF = " and a half"
_FACTOR = re.compile(r" \* (\d{1,3}(?:_\d{3})+|\d{1,9})\b(?![.,]\d)")
_SMALLER_PART = re.compile(r"(?: (?:and )?)?(\d+) ?([a-z]+)(?![a-z])")
_UNIT = re.compile(r"`?(?:&nbsp;|[ -]{0,3})([%％]|[$€£](?!\w)|[^\W\d_]+)(?: ([a-z]+))?")
_CURRENCY = lazy(r"(?:(?:\b[A-Z]{1,2})?\$|[€£]|\b(?:USD|EUR|GBP)) ?$")
_LABEL = re.compile(
    r"\b(requirements?|sections?|steps?|phases?|rfc|iso|figure|table|issue|story|chapter|scenario"
    r"|criteri\w+|lines?|version|option|item|rule|appendix|python|node|java)\s+$",
    re.IGNORECASE,
)
_BEFORE_COLON = lazy(r"(?:[\w./-]++|(?<=[`( ]))(?=:$)")

# The comparison that each phrase makes.
_LEADING = {
    "<=": "at most|up to|maximum|max|capped|limit(?:ed)?|within|≤|<=|m[áa]ximo|até|hasta|au plus"
    "|höchstens|maximal|не более|最大|最多|不超过|上限|최대",
    ">=": "at least|minimum|min|reach(?:es|ed)?|(?:greater|more) than or equal to|≥|>=|m[íi]nimo"
    "|pelo menos|al menos|au moins|mindestens|не менее|最小|最低|至少|最少|최소",
    ">": "(?:more|greater|larger|longer|bigger|higher|older|later|deeper) than|exceed(?:s|ing|ed)?"
    "|above|beyond|over|>|mais de|más de|plus de|mehr als|более|超过|大于",
    "<": "(?:less|fewer|smaller|shorter|lower|earlier) than|below|under|<|menos de|moins de"
    "|weniger als|менее|少于|小于",
}
_LEADING["<="] += "|less than or equal to"
_TRAILING = {
    "<=": "or (?:less|fewer|lower|below)|max(?:imum)?|limit|以下|以内|まで|이하",
    ">=": r"\+|or (?:more|greater|higher|above|longer)|min(?:imum)?|以上|이상",
    ">": "を超え|초과",
    "<": "未満|미만",
}
_OPERATORS = tuple(_LEADING)
_NEGATED = {">": "<=", "<": ">="}
_NEGATION = lazy(r"(?i)(?:\b(?:no|not|never|nicht|não|pas|не) |不[得能应可]?)$")
# These promise the bound itself, where the others allow any value on one side of it.
_PROMISE = lazy(r"(?i)up to|capped|limit|reach|(?<!out )within|até|hasta|上限|まで|以内")


def _any_of(phrases: dict[str, str]) -> str:
    return "(?:" + "|".join(f"({phrases[operator]})" for operator in _OPERATORS) + ")"


_BOUND = rf"(?<![a-z=<>-]){_any_of(_LEADING)}(?![a-z=>])"
# Chinese puts the verb between the bound and the number.
_LINK = r"(?: (?:[a-z]+ )??(?:of|to|at|is|de)|(?<=至少|最少|最多)[^\W\d]{1,4})?[ :`(]*$"
_BOUND_BEFORE = re.compile(_BOUND + _LINK, re.IGNORECASE)
_BOUND_AFTER = re.compile(rf"(?: [a-z]+)?? ?{_any_of(_TRAILING)}(?![a-z])")
_RELATION = re.compile(
    rf"(?=\S+ than\b|exceed|at least|at most|above|below|[<>]=? |[≤≥]){_BOUND}(?! or equal)"
    r"(?= `?(?P<far>[a-z_][\w .()+`'-]{2,50}))",
    re.IGNORECASE,
)
_SIGN = re.compile(r"\b(?:(non-?negative|negative)|positive)\b")
_PERIOD = re.compile(r"\b(?:(?:every|per) (minute|hour|day|week)|(?<!\d )(hour|dai|week)ly)\b")
_IS_ONE = re.compile(r"` (?:\w+ )?(?:be|is|to) one\.?$")
_EXIT = re.compile(r"\bexit|\breturn code|退出|終了コード", re.IGNORECASE)
_STATUS = re.compile(
    r"\b(http|status|respon[ds]|repl(y|ies)|return|answer|gets?\b|receive)|ステータス|状态码", re.I
)
_COUNTED = re.compile(r" (?!status|responses|errors|is\b|as\b|unless)[a-z]+s\b")
_REASON = re.compile(r"`? \(?[A-Z][A-Za-z]")


def quantities(text: str) -> Iterator[Fact]:
    end = 0
    for found in NUMBER.finditer(text):
        if found.start() < end:
            continue  # it is a part of the last one
        start, end, number, unit = _whole(found)
        before = text[max(0, start - 60) : start]
        if sign := _CURRENCY.search(before[-5:]):
            before, unit = before.removesuffix(sign[0]), UNITS["$"]
        glued = re.match(r".(?:(?!x\b)[A-Za-z_]|-\d)|[A-Za-z]\d", text[end - 1 : end + 2])
        if glued or (not unit.dimension and _LABEL.search(before)) or _is_a_line(found, before):
            continue
        written = " ".join(text[start:end].replace("`", "").split())
        fact = Fact("number", written, start, number=number, unit=unit)
        bound, is_range = _bound(before, text[end : end + 30], unit)
        if written.lower() == "one" and not (
            bound or _IS_ONE.search(before + text[start : end + 1])
        ):
            continue  # it is an article or a pronoun more often than a number
        if found["upper"]:
            fact = fact._replace(is_range=True)
            yield fact._replace(bound=">=")
            yield fact._replace(number=float(found["upper"].replace(",", "")), bound="<=")
        else:
            role = "" if unit.dimension or bound else _role(number, text, found)
            yield fact._replace(bound=bound, is_range=is_range, role=role)
    for found in _SIGN.finditer(text):
        yield Fact("number", found[0], found.start(), bound="<" if found[1] else ">", prose=True)
    for found in _PERIOD.finditer(text):
        unit = UNITS[found[1] or found[2].replace("dai", "day")]
        yield Fact("number", found[0], found.start(), number=1, unit=unit, prose=True)
    for found in _RELATION.finditer(text):
        written = text[found.start() : found.end("far")].replace("`", "").strip(" .")
        yield Fact("relation", written, found.start(), bound=_operator(found), key=found["far"])


def _is_a_line(found: re.Match[str], before: str) -> bool:
    """`cart.ts:40` and `:40-52` say where to look, while `:8080` and `host:8080` are ports."""
    owner = _BEFORE_COLON.search(before) if before.endswith(":") else None
    return bool(owner and (is_source(owner[0]) if owner[0] else found["upper"]))


def _whole(found: re.Match[str]) -> tuple[int, int, float, Amount]:
    """The start, end, number and unit of all of "1h30m", "half an hour" or "128 * 1024"."""
    text, (start, end) = found.string, found.span()
    number = _value(found) * _MULTIPLES.get((found["multiple"] or "").lower(), 1)
    while factor := _FACTOR.match(text, end):
        number, end = number * int(factor[1]), factor.end()
    if text.startswith(_HALF, end):
        number, end = number + 0.5, end + len(_HALF)
    unit, end = _unit(text, end)
    if unit.dimension != "time" or found["upper"]:
        return start, end, number, unit
    if found[0] in ("a", "an") and (part := re.search(_PART_OF, text[:start][-14:])):
        return start - len(part[0]), end, 0.5 if part[1] else 0.25, unit
    if text.startswith(_HALF, end):
        return start, end + len(_HALF), number + 0.5, unit
    while (part := _SMALLER_PART.match(text, end)) and (smaller := UNITS.get(part[2])):
        count = float(part[1][:9])
        if (
            smaller.dimension != "time"
            or not count * smaller.value < unit.value <= 1000 * smaller.value
        ):
            break
        number, unit, end = number * unit.value / smaller.value + count, smaller, part.end()
    return start, end, number, unit


def _value(found: re.Match[str]) -> float:
    if found["word"]:
        return sum(NUMBER_WORDS.get(word, 1) for word in re.split("[- ]", found["word"].lower()))
    if re.fullmatch(DOTTED, found["digits"]):
        return float(found["digits"].replace(".", "")[:40])
    digits = re.sub(r"[,\s](?=\d{3})|_", "", found["digits"].lower()).replace(",", ".")[:40]
    if re.fullmatch(r"0[0-7]{3}", digits):
        return int(digits, 8)  # a file mode
    return int(digits, 0) if digits.startswith(("0x", "0o")) else float(digits.rstrip("e-"))


def _unit(text: str, start: int) -> tuple[Amount, int]:
    """The unit after a number, if any, and where it ends."""
    found = _UNIT.match(text, start)
    if found:
        word = found[1].lower()
        # Chinese, Japanese and Korean go on with no space after the unit.
        for length in (len(word),) if word.isascii() else range(len(word), 0, -1):
            if word[:length] in UNITS and (length == len(word) or word[length] > "\u2e80"):
                return UNITS[word[:length]], found.start(1) + length
        counted = UNITS.get(found[2])  # as in "32 random bytes"
        if counted and counted.dimension in ("size", "length") and len(word) > 3:
            return counted, found.end()
    return Amount(1), start


def _bound(before: str, after: str, unit: Amount) -> tuple[str, bool]:
    """The comparison, and whether any value on its side will do."""
    found = _BOUND_BEFORE.search(before) or _BOUND_AFTER.match(after)
    if found is None:
        return ">=" if before.lower().endswith("after ") and not unit.dimension else "", False
    operator, lead = _operator(found), before.removesuffix(found[0])
    if operator in _NEGATED:
        # Unless it is negated, "older than 90 days" says when something happens.
        is_negated = _NEGATION.search(lead) or forbids(CLAUSE_END.split(lead)[-1])
        return (_NEGATED[operator], True) if is_negated else (operator, False)
    # "The minimum is 8" gives the bound's own value.
    link = found.string[found.end(found.lastindex or 0) : found.end()].strip(" `")
    is_open = link in ("", "of", "de") or not link.isascii()
    return operator, is_open and not _PROMISE.search(lead[-4:] + found[0])


def _operator(found: re.Match[str]) -> str:
    return next(op for op, phrase in zip(_OPERATORS, found.groups(), strict=False) if phrase)


def _role(number: float, text: str, found: re.Match[str]) -> Role:
    if found["word"] or number != int(number):
        return ""
    if 0 <= number < 256 and _EXIT.search(text, 0, found.start()):
        return "exit"
    is_status = (_STATUS.search(text) and not _COUNTED.match(text, found.end())) or _REASON.match(
        text, found.end()
    )
    return "status" if 100 < number < 600 and is_status else ""
