"""Replacements that leave the behaviour as it was."""

import re

from specdrift.code.files import is_source
from specdrift.code.literals.values import HOLE
from specdrift.code.parsed.file import Site
from specdrift.judges.facts.change.changes import TargetChange
from specdrift.judges.facts.rules.matching import SIDE, held_unit, match
from specdrift.judges.facts.stated.facts import Fact
from specdrift.text.words import is_standard, pieces, squash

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
_AS_EMOJI = "\ufe0f"


def comes_to_the_same(fact: Fact, old: Site, new: Site, change: TargetChange) -> bool:
    if match(fact, new):
        return True
    if fact.kind == "number":
        return _same_number(old, new, change)
    before, after = old.text or "", new.text or ""
    if {before, after} == {"true", "false"}:
        return old.use.label != new.use.label  # `colour=True` is `no_colour=False`
    return (
        _respelled(before, after)
        or _is_caption(fact, before, after)
        or _only_mentioned(fact, before, after)
        or _names_a_module_that_stays(fact, before, change)
        or _reassembled(fact, before, new, change.whole.lost_words)
    )


def _same_number(old: Site, new: Site, change: TargetChange) -> bool:
    assert new.amount
    if old.amount is None or old.amount == new.amount:
        return old.amount is not None and held_unit(old) == held_unit(new)
    if held_unit(old) is None and old.amount.value == new.amount.value:
        return True  # its unit is now spelled out
    step = new.amount.value - old.amount.value
    if old.use.comparison in SIDE and new.use.comparison in SIDE:
        return step == (SIDE[old.use.comparison] - SIDE[new.use.comparison]) / 2
    # Three retries are four attempts, and a limit may move by one along with its comparison.
    recounted = old.use.label != new.use.label or old.use.label in change.turned_words
    return abs(step) == 1 and old.use.whole and recounted


def _respelled(old: str, new: str) -> bool:
    """Encodings, algorithms and headers have several spellings. Keys and flags have one."""
    if old.replace(_AS_EMOJI, "") == new.replace(_AS_EMOJI, ""):
        return True
    if is_standard(old):
        return squash(old) == squash(new) or new.startswith(f"{old}-")
    has_spellings = "-" in old.strip("-") or old.startswith(("#", "%"))
    return has_spellings and plain_form(old) == plain_form(new)


def _is_caption(fact: Fact, old: str, new: str) -> bool:
    """A word that gives way to a phrase, or changes its case, was only ever shown to people."""
    if " " in new and " " not in old:
        return pieces(old) == pieces(new) or not fact.distinct
    return not fact.distinct and old.lower() == new.lower()


def _only_mentioned(fact: Fact, old: str, new: str) -> bool:
    """A name or command inside a longer sentence, which was reworded and still has it."""
    is_inside = " " in old.replace(fact.text, "") and len(old.split()) != len(new.split())
    return is_inside and fact.text.count(" ") <= 1 and fact.text.lower() in new.lower()


def _names_a_module_that_stays(fact: Fact, old: str, change: TargetChange) -> bool:
    """An import that points elsewhere has not taken away the file that the spec names."""
    name = fact.written.strip("`")
    if name in old or not is_source(name):
        return False
    return any(f"/{path}".endswith(f"/{name}") for path in change.whole.after.code.snapshot.paths)


def _reassembled(fact: Fact, old: str, new: Site, lost_words: frozenset[str]) -> bool:
    """Whether the words that left the string now reach it from elsewhere."""
    text = new.text or ""
    had, has = set(pieces(old)), set(pieces(text))
    if has <= had and (text.count(HOLE) > old.count(HOLE) or new.use.role == "term"):
        return True
    gone = had.intersection(pieces(fact.text)) - has
    is_piece = HOLE in text or new.use.role == "term" or squash(text) in squash(old)
    return bool(gone) and gone.isdisjoint(lost_words) and is_piece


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
