"""Whether a value in the code is the one that a fact states, whatever it is about."""

import re
from enum import IntEnum
from functools import lru_cache

from specdrift.code.literals.folding import status_named
from specdrift.code.literals.units import UNITS, Amount, equal, is_a_count, numeral, scales, unit_in
from specdrift.code.literals.values import HOLE
from specdrift.code.parsed.file import Site
from specdrift.code.surface.routes import methods_at
from specdrift.judges.facts.stated.facts import FORMAT, Fact
from specdrift.judges.facts.stated.typography import as_typed
from specdrift.text.patterns import lazy
from specdrift.text.words import is_standard, squash

# The side of a boundary that the boundary itself is on.
SIDE = {"<=": 1, ">": 1, "<": -1, ">=": -1}

_MIN_TEMPLATE_SHARE = 0.5
_MIN_NAME_SHARE = 0.7
_MIN_FIXED = 5
_LONGEST_VALUE = 400
_SQL = r"\b(SELECT|INSERT INTO|UPDATE|WHERE|(CREATE|ALTER) TABLE) "
_YEAR = r"(?i)yyyy|%Y|2006|\bY\W[md]\b|\b[md]\WY\b"
# As strftime, Go and PHP have them. `%d` has been read as a placeholder.
_DATE_PARTS = {
    "yyyy": "%Y 2006 Y",
    "mm": "%m %M 01 04 m i",
    "dd": f"{HOLE} 02 d",
    "hh": "%H 15 H",
    "ss": "%S 05 s",
}
_PART = {form: part for part, forms in _DATE_PARTS.items() for form in forms.split(" ")}
_LONGEST_DATE_FORMAT = 40
_NEXT_ARGUMENT = lazy(r""",\s*(?:\w*Unit\.|["'])(\w{3,})["']?\s*\)""")  # `(5, TimeUnit.DAYS)`


class Match(IntEnum):
    NONE = 0
    MENTION = 1  # a sentence speaks of it, as help text does
    PART = 2  # a segment of a path, or a flag's name without its dashes
    WHOLE = 3


def match(fact: Fact, site: Site) -> Match:
    if fact.kind == "number":
        return Match.NONE if scale_of(fact, site) is None else Match.WHOLE
    found = match_text(fact, site.text) if site.text and fact.text else Match.NONE
    if found and fact.method and fact.method not in (methods_at(site) or {fact.method}):
        return Match.NONE  # another route, which has the same path
    return Match.NONE if found and is_another_tools(fact, site) else found


def is_another_tools(fact: Fact, site: Site) -> bool:
    """Code that passes a flag to `git push` has one of those words somewhere."""
    pattern, file = rf"(?i)(?<![a-z])(?:{'|'.join(fact.tool)})", site.file
    return bool(fact.tool) and not (re.search(pattern, file.path) or re.search(pattern, file.code))


def is_quoted_at(fact: Fact, site: Site) -> bool:
    """Whether the code span that the number stands in is the very code at the site."""
    return bool(fact.span) and fact.span in "".join(site.file.lines[site.line - 1].split())


def held_unit(site: Site) -> Amount | None:
    """The unit that the site's number is in, if the code says."""
    if site.amount and site.amount.dimension:
        return Amount(1, site.amount.dimension)
    if site.use.role == "argument" and (named := _NEXT_ARGUMENT.match(site.file.code, site.end)):
        unit = UNITS.get(named[1].lower())
        if unit and unit.dimension == "time":
            return unit
    return unit_in(site.use.label) if site.use.role != "term" else None


def possible_scales(fact: Fact, site: Site) -> list[float]:
    stated = fact.unit if fact.unit.dimension else unit_in(fact.key) or fact.unit
    if not stated.dimension and site.amount and site.amount.dimension:
        return [1, 1e-3] if fact.key or fact.role == "default" else []
    return scales(stated, held_unit(site))


def unit_key(site: Site) -> object:
    """Sites that share it have a stated number under the same `number_keys`."""
    return held_unit(site), site.amount and site.amount.dimension


def number_key(site: Site) -> str:
    return numeral(abs(site.amount.value)) if site.amount else ""


def number_keys(fact: Fact, sample: Site) -> list[str]:
    """Each `number_key` that a site in the sample's unit may have, if it matches."""
    numbers = (fact.number, fact.number + 1, fact.number - 1)
    wanted = [number * scale for number in numbers for scale in possible_scales(fact, sample)]
    if re.fullmatch(r"0?[0-7]{3}", fact.written):
        wanted += [int(fact.written, 8), int(fact.written)]
    return list(dict.fromkeys(numeral(abs(number)) for number in wanted))


def spellings(fact: Fact) -> set[str]:
    """Each number that code may write for the stated one, in whatever unit."""
    stated = fact.unit if fact.unit.dimension else unit_in(fact.key) or fact.unit
    units = {unit for unit in UNITS.values() if unit.dimension == stated.dimension}
    ratios = {1, *(scale for unit in units for scale in scales(stated, unit))}
    ratios.add(stated.value)  # 50% is also 0.5
    wanted = [fact.number * ratio for ratio in (ratios if units else (1, 1e-3, 1e3))]
    if fact.bound:
        wanted += [fact.number + 1, fact.number - 1]
    if re.fullmatch(r"0?[0-7]{3}", fact.written):
        wanted += [int(fact.written, 8), int(fact.written)]
    return {numeral(abs(number)) for number in wanted}


def found_at(fact: Fact, site: Site) -> str:
    """The site's value however it is spelled: in seconds or bytes, if the code gives its unit."""
    if fact.kind != "number" or site.amount is None:
        return site.text or site.written
    return numeral(site.amount.value * (held_unit(site) or Amount(1)).value)


def stated_for(fact: Fact, site: Site) -> tuple[float, ...]:
    """What `found_at` may give where the site agrees with the fact."""
    if fact.kind != "number":
        return ()
    unit = (held_unit(site) or Amount(1)).value
    return tuple(fact.number * scale * unit for scale in possible_scales(fact, site))


def scale_of(fact: Fact, site: Site) -> float | None:
    """What one stated unit comes to at the site, if the site has the stated number."""
    amount = site.amount
    if site.text and site.written.startswith(":"):
        amount = status_named(site.written) if fact.role == "status" else None
    if amount is None or (site.use.role == "pattern" and site.use.comparison and not fact.bound):
        return None
    if is_file_mode(fact, site):
        return 1
    if fact.unit.dimension == "time" and not held_unit(site) and is_a_count(site.use.label):
        return None
    numbers = [fact.number]
    if fact.unit.dimension == "time" and amount.value < 0 and held_unit(site):
        numbers = [-fact.number]  # 30 days ago
    if fact.bound and site.use.comparison in SIDE and not amount.dimension:
        # Among whole numbers, `< 11` is "at most 10".
        numbers.append(fact.number + (SIDE[fact.bound] - SIDE[site.use.comparison]) / 2)
    for scale in possible_scales(fact, site):
        if any(equal(number * scale, amount.value) for number in numbers[: 1 + (scale == 1)]):
            return scale
    return None


def is_file_mode(fact: Fact, site: Site) -> bool:
    """Whether both have the same three octal digits, and either marks them as octal."""
    digits, held = fact.written.removeprefix("0"), site.written
    if len(digits) != 3 or not held.endswith(digits):
        return False
    return held[:-3] in ("0", "0o") or (held == digits and digits != fact.written)


def match_text(fact: Fact, text: str) -> Match:
    text = as_typed(text)
    if len(text) > _LONGEST_VALUE:
        # A template or a help page holds a message, but only speaks of names.
        if fact.kind == "message":
            return Match.WHOLE if _in_order(_fixed_parts(fact.text), text) else Match.NONE
        if fact.text not in text or not re.search(_SQL, text[:_LONGEST_VALUE]):
            return Match.NONE
    if text == fact.text or (squash(text) == squash(fact.text) and is_standard(text)):
        return Match.WHOLE
    if fact.kind == "message":
        if _says(text, fact.text):
            return Match.WHOLE
        return Match.PART if _as_read(text) == _as_read(fact.text) else Match.NONE
    if HOLE in text + fact.text and _fills(text, fact.text):
        return Match.WHOLE
    if fact.key == FORMAT and re.sub(r"^\.|^[a-z]+/", "", text) == fact.text:
        return Match.WHOLE  # as a suffix or a media type
    if fact.text[0] == "." and fact.text[1:].isalnum() and text.lstrip(f"{HOLE}*") == fact.text:
        return Match.WHOLE  # a suffix
    if fact.kind == "path" and "/" in fact.text:
        stated = segments(fact.text)
        held = segments(text if "?" in fact.text else text.partition("?")[0])
        if stated in held:
            return Match.WHOLE if " " not in text else Match.MENTION
        if held in stated and re.search(r"\w\w", held):
            return Match.WHOLE if re.search(r"\w[./]\w", held) else Match.PART
    if fact.kind == "flag" and squash(text.rstrip("=:")) == squash(fact.text):
        return Match.PART
    return _match_within(fact, text)


def _match_within(fact: Fact, text: str) -> Match:
    name = fact.text
    if fact.kind == "flag" and f'"{name.lstrip("-")}"' in text:
        return Match.PART
    if name not in text or not re.search(r"\w", name):
        return Match.NONE
    found = re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text)
    if found is None:
        return Match.NONE
    before, after = text[: found.start()], text[found.end() :]
    is_tagged = before.endswith(':"') or (before.endswith('"') and after.startswith('":'))
    if is_tagged or (fact.distinct and re.match(r" ?=|:[^ ]", after) and fact.kind != "flag"):
        return Match.WHOLE
    # A flag may be followed by a word for its argument.
    plain_words = re.findall(r"(?:^| )[^\W\d_]+:?(?= |$)", f"{before[-60:]}_{after[:60]}")
    if len(plain_words) > (fact.kind == "flag"):
        return Match.WHOLE if fact.distinct and re.search(_SQL, text) else Match.MENTION
    if fact.kind == "flag" and re.search(r"(?:^| )[^\W\d_]+:? $", before):
        return Match.MENTION
    if fact.distinct:
        return Match.WHOLE
    # A usage line such as "add <file>" or a route such as "/users" names a plain word.
    opens = before in ("", "/") and re.match(rf" ?[<\[{HOLE}]|/|$", after)
    return Match.PART if opens else Match.NONE


def path_parts(path: str) -> set[str]:
    return set(re.split("[/?]", segments(path))) - {"", "*"}


def folders_before(path: str, text: str) -> list[str]:
    """Those that the text spells out in front of the path. A host or `..` is none."""
    held = re.sub(r".* |\w+://[^/]*", "", text)
    before, found, _ = segments(held).partition(segments(path))
    folders = before.rpartition("*")[2].split("/")[1:] if found else []
    return [folder for folder in folders if folder.strip(".")]


def is_same_route(stated: str, route: str) -> bool:
    return segments(re.sub(r"\[(\w+)\]", r":\1", stated)) == segments(route)


@lru_cache(maxsize=1 << 12)
def segments(path: str) -> str:
    """Without the folder that it starts from, which code works out at run time."""
    rooted = re.sub(rf"^(~|\.|{HOLE})/", "", path)
    return "/" + re.sub(rf"[:*]\w*|<[\w:]+>|{HOLE}", "*", rooted).strip("/") + "/"


def _as_read(caption: str) -> str:
    """Without its case, its closing marks and the marker of its access key."""
    return re.sub(rf"[_&](?=\w)|[{HOLE}.:!… ]+$", "", caption[:_LONGEST_VALUE]).casefold()


def _fills(template: str, name: str) -> bool:
    """Whether the code builds the name, as "rate:{}" and "rate:" + ip build `rate:<ip>`."""
    held, stated = _fixed_parts(template), _fixed_parts(name)
    fixed = "".join(held)
    if len(fixed) < _MIN_FIXED or fixed.isalnum() or "/" in fixed or " " in template:
        return False
    if HOLE not in template:
        return held == stated
    ends_agree = (template[0] == HOLE or name.startswith(held[0])) and (
        template[-1] == HOLE or name.endswith(held[-1])
    )
    return ends_agree and len(fixed) >= _MIN_NAME_SHARE * len(name) and _in_order(held, name)


def _says(text: str, message: str) -> bool:
    """Either may have placeholders where the other has words."""
    stated = _fixed_parts(message.rstrip("."))
    if _in_order(stated, text):
        # "/health" is not the start of "/healthz".
        runs_on = re.search(r"(?a)\w$", message) and text.count(stated[-1]) == 1
        return not (runs_on and re.match(r"[A-Za-z\d]", text.partition(stated[-1])[2]))
    held = _fixed_parts(text.rstrip("."))
    share = sum(map(len, held)) / max(1, sum(map(len, stated)))
    if HOLE in text and text[-1].isalnum() and re.search(rf"{re.escape(held[-1])} \w", message):
        return False  # the message goes on where the template ends
    return (
        (len(held) > 1 or " " in "".join(held))
        and share >= _MIN_TEMPLATE_SHARE
        and _in_order(held, message)
    )


def _fixed_parts(template: str) -> list[str]:
    parts = (part.strip(" '\"`") for part in template.split(HOLE))
    return [part for part in parts if part]


def _in_order(parts: list[str], text: str) -> bool:
    position = 0
    for part in parts:
        position = text.find(part, position)
        if position < 0:
            return False
        position += len(part)
    return bool(parts)


def may_be_respelled(fact: Fact) -> bool:
    """A compound name in another case is another thing, and a word of prose must be given a key."""
    if fact.distinct:
        return fact.text.startswith("#") or "yyyy" in fact.text.lower()
    return bool(fact.key) or not fact.prose


def plain_form(text: str) -> str:
    """What `INFO` and "info", or `YYYY-MM-DD` and "%Y-%m-%d", have in common."""
    text = text.replace("%F", "%Y-%m-dd")
    if len(text) == 4 and text[0] == "#":
        text = "#" + "".join(2 * digit for digit in text[1:])  # a colour
    if len(text) <= _LONGEST_DATE_FORMAT and re.search(_YEAR, text):
        text = re.sub(rf"%\w|{HOLE}|\w+", lambda found: _PART.get(found[0], found[0]), text)
    return text.casefold()


def names_key(fact: Fact, site: Site) -> bool:
    names = re.findall(r"\w[\w-]*", f"{site.use.label} {site.use.wider}") if fact.key else ()
    key = squash(fact.own_key)
    return any(
        squash(name).removeprefix("default").removesuffix("default") == key for name in names
    )


def is_a_limit(site: Site) -> bool:
    """By its name, or by a comparison with it in its own file."""
    file, name = site.file, site.use.label.rpartition(".")[2]
    uses = (file.mention(start, start + len(name)).use for start in file.uses_of(name))
    is_named_so = re.search(r"(?i)max|min(?!ute)|limit|cap\b|threshold|length", name)
    return bool(is_named_so or site.use.comparison) or any(use.comparison for use in uses)


def gives_default(site: Site) -> bool:
    use = site.use
    return use.role in ("fallback", "argument") or "default" in use.label.lower()
