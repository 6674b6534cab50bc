"""A new number, in the unit and the style of the one that it replaces."""

import re
from itertools import islice

from specdrift.accept.swaps import is_kept
from specdrift.code.literals.units import UNITS, Amount
from specdrift.code.parsed.file import Site
from specdrift.judges.facts.matching import SIDE, held_unit, is_file_mode, scale_of
from specdrift.judges.facts.stated.facts import Fact
from specdrift.judges.facts.stated.quantities import DOTTED, NUMBER, NUMBER_WORDS, quantities
from specdrift.judges.facts.stated.typography import as_typed

_WORDS = {value: word for word, value in NUMBER_WORDS.items() if word != "twice"}
_COUNTABLE = (
    "(?:milli)?second|minute|hour|day|week|(?:kilo|mega|giga)?byte|character|digit"
    "|time|attempt|retry|retrie|item|file|line|request|result|error|user"
)
_IN_PARTS = r"(?i)half|\d ?[a-z]+ ?(?:and )?\d|\d \* \d"  # as in "1h30m" or "128 * 1024"
_SMALLER = {"week": "day", "day": "hour", "hour": "minute", "minute": "second"}
_SPELLED_ORDINAL = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth"
_ORDINALS = _SPELLED_ORDINAL.split("|")
ORDINAL = rf"(?i)(?<![\w-])(?:\d+(?:st|nd|rd|th)|{_SPELLED_ORDINAL})\b"


def renumbered(
    fact: Fact, line: str, column: int, old: Site, new: Site, step: int
) -> tuple[int, str, str] | None:
    """A column of the fact's line, the text there, and what to put in its place.

    `step` is how far the fact is from the code's value, and is to stay.
    """
    before, text = line[:column], as_typed(line[column:])
    found = NUMBER.match(text)
    if found and found["upper"]:
        part = "upper" if fact.bound == "<=" else "digits"
        number = new_number(fact, old, new)
        if number is None or step or found["multiple"]:
            return None
        low, high = (end.number for end in islice(quantities(found[0]), 2))
        if number < low if part == "upper" else number > high:
            return None
        spelled = _spelled(number, found[part])
        return (column + found.start(part), found[part], spelled) if spelled else None
    change = _renumbered(fact, text, old, new, step)
    if change is None:
        return None
    written, spelled = change
    lead, new_lead = _lead(before, written, spelled)
    return column - len(lead), lead + written, new_lead + spelled


def _renumbered(fact: Fact, text: str, old: Site, new: Site, step: int) -> tuple[str, str] | None:
    found, limit = NUMBER.match(text), fact._replace(number=fact.number - step)
    if fact.prose or re.search(_IN_PARTS, fact.written):
        return None
    if found and (is_file_mode(fact, old) or re.fullmatch(r"0o?[0-7]{3}", found[0])):
        mode = re.fullmatch(r"0?o?([0-7]{3})", new.written)
        return (found[0], found[0][:-3] + mode[1]) if mode else None
    number = new_number(limit, old, new)
    if number is None:
        return _widened(found[0], fact, new) if found and not step else None
    number += step
    if number == fact.number or (step and number < 1):
        return None
    if re.fullmatch(ORDINAL, fact.written):
        return fact.written, _ordinal(int(number), fact.written)
    if found is None:
        return None
    if fact.role == "status":
        change = _status(found[0], text[found.end() :], int(fact.number), int(number))
        reason = change[0][found.end() :].lstrip("`* (") if change else ""
        # What reads as its reason may be an error code that is still sent.
        return None if is_kept(fact._replace(text=reason, written=reason), old, new) else change
    part = "word" if found["word"] else "digits"
    written, rest = found[part], text[found.end(part) :]
    if found["multiple"]:  # only the "five" of "five hundred" is replaced
        number *= next(quantities(f"at most {written} days")).number / (fact.number or 1)
    return _with_noun(written, rest, round(float(number), 9))


def new_number(fact: Fact, old: Site, new: Site) -> float | None:
    """In the unit of the fact."""
    scale = scale_of(fact, old)
    if not (scale and old.amount and new.amount):
        return None
    then, now = held_unit(old), held_unit(new)
    value = new.amount.value
    if then != now:
        if then is None and fact.unit.dimension:
            then = Amount(fact.unit.value / scale, fact.unit.dimension)  # as the spec shows
        if not (then and now and then.dimension == now.dimension):
            return None
        value *= now.value / then.value
    if SIDE.get(old.use.comparison) != SIDE.get(new.use.comparison):
        return None
    if old.amount.value < 0 < fact.number:
        return -value / scale  # 30 days ago
    # "At most 10" may be `< 11`.
    return round(fact.number + (value - old.amount.value) / scale, 9)


def _widened(written: str, fact: Fact, new: Site) -> tuple[str, str] | None:
    """A pattern's `{7}` became `{7,8}`."""
    repeats = re.findall(r"\{(\d+),(\d+)\}", new.written)
    if new.use.role != "pattern" or fact.bound or fact.unit.value != 1 or len(repeats) != 1:
        return None
    ends = [_spelled(int(end), written) or end for end in repeats[0]]
    return written, " to ".join(ends)


def recounted(written: str, then: int, now: int) -> str | None:
    """The "three" of "three states", where they are fewer now."""
    is_count = written.lower() in (str(then), _WORDS.get(then))
    return _spelled(now, written) if is_count and now > 1 else None


def ordinal_value(written: str) -> int:
    return int(written[:-2]) if written[0].isdigit() else _ORDINALS.index(written.lower()) + 1


def _ordinal(number: int, like: str) -> str:
    if like[0].isalpha() and number <= len(_ORDINALS):
        word = _ORDINALS[number - 1]
        return word.capitalize() if like[0].isupper() else word
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def _lead(before: str, old: str, new: str) -> tuple[str, str]:
    """The word before a number, and what it must become: "an 8", and no "exactly" for a range."""
    if " to " in new and " to " not in old and before.endswith("exactly "):
        return "exactly ", ""
    article = re.search(r"(?<![\w-])([Aa])n?( [`*]*)$", before)
    if article is None:
        return "", ""
    is_vowel = re.match(r"(?i)8|1[18](?:,?\d{3})*(?!\d)|e(?:ight|leven)", new)
    lead = article[1] + "n" * bool(is_vowel) + article[2]
    return ("", "") if lead == article[0] else (article[0], lead)


def _status(written: str, rest: str, old: int, new: int) -> tuple[str, str] | None:
    """A reason such as "Not Found" goes with its code."""
    from http import HTTPStatus

    phrases = {status.value: status.phrase for status in HTTPStatus}
    phrases |= {413: "Payload Too Large", 422: "Unprocessable Entity"}  # their usual names
    reason = re.match(rf"(?i)([`*]* \(?){re.escape(phrases.get(old, '?'))}\b", rest)
    if reason and new in phrases:
        phrase = phrases[new].lower() if reason[0].islower() else phrases[new]
        return written + reason[0], f"{new}{reason[1]}{phrase}"
    return None if re.match(r"[`*]* \(?[A-Z][a-z]", rest) else (written, str(new))


def _with_noun(written: str, rest: str, number: float) -> tuple[str, str] | None:
    noun = re.match(rf"([`*]*[ -])({_COUNTABLE})(s?)\b", rest)
    if noun is None:
        spelled = _spelled(number, written)
        return (written, spelled) if spelled else None
    gap, name = noun[1], noun[2].replace("retrie", "retry")
    # A third of an hour is 20 minutes.
    while not number.is_integer() and "." not in written and name in _SMALLER:
        number = round(number * UNITS[name].value / UNITS[_SMALLER[name]].value, 9)
        name = _SMALLER[name]
    # "A 30 minute timeout" has no plural.
    was_one = written.lower() in ("1", "a", "an", "one") and not gap.endswith("-")
    if number != 1 and (noun[3] or was_one):
        name = name.replace("retry", "retrie") + "s"
    spelled = _spelled(number, written)
    return (written + noun[0], spelled + gap + name) if spelled else None


def _spelled(number: float, like: str) -> str | None:
    """None where it would have to be rounded."""
    whole = int(number)
    if like.lower() == "twice":
        return "once" if number == 1 else f"{_spelled(number, 'two')} times"
    if like[0].isalpha() and number == whole and 0 <= whole < 100:
        word = _WORDS.get(whole) or f"{_WORDS[whole - whole % 10]}-{_WORDS[whole % 10]}"
        return word.capitalize() if like[0].isupper() else word
    if like.lower().startswith("0x"):
        digits = f"{whole:0{len(like) - 2}x}"
        return like[:2] + (digits if like[2:].islower() else digits.upper())
    if re.fullmatch(DOTTED, like):
        spelled = f"{whole:,}".replace(",", ".")
        # 2.048 would be read back as a decimal.
        return None if number != whole else spelled if re.fullmatch(DOTTED, spelled) else str(whole)
    decimals = len(like.partition(".")[2]) if "e" not in like else 0
    places = next((n for n in range(decimals, decimals + 4) if round(number, n) == number), None)
    if places is None:
        return None
    if re.fullmatch(r"\d+,\d{1,2}", like):
        return f"{number:g}".replace(".", ",")
    separator = re.search(r"[^\d.-](?=\d{3})", like)
    return f"{number:,.{places}f}".replace(",", separator[0] if separator else "")
