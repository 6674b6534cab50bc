"""Events that leave the behaviour as it was."""

import re
from functools import lru_cache

from specdrift.code.files import is_source
from specdrift.code.literals.folding import status_named
from specdrift.code.literals.units import numeral
from specdrift.code.literals.values import HOLE
from specdrift.code.parsed.enums import enum_members
from specdrift.code.parsed.file import Site
from specdrift.code.parsed.file_set import ENV_PREFIX
from specdrift.judges.facts.change.changes import TargetChange
from specdrift.judges.facts.change.events import Event
from specdrift.judges.facts.change.handlers import handlers_in
from specdrift.judges.facts.link.serving import has_a_handler, is_still_served
from specdrift.judges.facts.matching import (
    SIDE,
    Match,
    folders_before,
    held_unit,
    match,
    plain_form,
)
from specdrift.judges.facts.occurrences import times_in
from specdrift.judges.facts.stated.facts import Fact
from specdrift.text.words import HTTP_METHODS, is_standard, pieces, squash

_FILES_FOR_A_NAME = 8
_REQUEST_LINE = 3  # words, as in "GET /orders HTTP/1.1"
_AS_EMOJI = "\ufe0f"


def changes_nothing(fact: Fact, event: Event, change: TargetChange) -> bool:
    """The one hard rule: whatever the features, the same thing said another way is no drift."""
    old, new = event.old, event.new
    if _is_filled_by_prefix(fact, change) or _speaks_of_a_route(fact, old):
        return True
    if fact.text.lower() in HTTP_METHODS and handlers_in(old.file).on([old.line]):
        return True  # the whole route is judged instead
    if _stays_in_its_string(fact, event) or _is_still_quoted(fact, event):
        return True
    if (fact.kind == "flag" or fact.role == "subcommand") and _is_offered_anew(fact, event):
        return True
    if event.kind == "removed":
        is_kept = _is_a_file(fact, change) or _is_a_script(fact, change)
        is_kept = is_kept or (fact.kind == "number" and _has_a_name_now(fact, event, change))
        is_kept = is_kept or _is_worked_out(fact, event) or _is_now_a_keyword(fact, event)
        return is_kept or has_a_handler(fact, event, change)
    if event.kind == "unserved":
        is_same = new and _comes_to_the_same(fact, old, new, change)
        return bool(is_same) or is_still_served(fact, event, change)
    if new is None:
        return False
    if event.kind == "replaced":
        if "[controller]" in (new.text or ""):  # ASP.NET puts the class's name there
            return has_a_handler(fact, event, change)
        return _comes_to_the_same(fact, old, new, change)
    if event.kind == "overridden":
        return bool(match(fact, new)) or (
            bool(new.text) and squash(new.text or "") == squash(fact.text)
        )
    is_restyled = squash(new.written) == squash(fact.text) and fact.text != old.text
    # A field's name is free where a tag beside it gives the stated one.
    is_tagged = any(match(fact, site) == Match.WHOLE for site in new.file.sites(new.line, new.line))
    return is_restyled or is_tagged or _derives_from(new, old, change)


def _speaks_of_a_route(fact: Fact, site: Site) -> bool:
    """A sentence that has "POST /orders" in it neither serves nor calls that."""
    method, _, path = fact.text.partition(" ")
    is_route = method.lower() in HTTP_METHODS and path.startswith("/") and " " not in path
    return is_route and len((site.text or "").split()) > _REQUEST_LINE


def _stays_in_its_string(fact: Fact, event: Event) -> bool:
    """A script or a template is one value, but an edit takes only what its own lines had."""
    written = event.old.written
    if "\n" not in written or not times_in(squash(written), fact.text):
        return False
    old, new = (times_in(squash(side.text), fact.text) for side in (event.hunk.old, event.hunk.new))
    return old <= new


def _is_still_quoted(fact: Fact, event: Event) -> bool:
    """The constant `NOT_FOUND` was not the stated "not_found", if its definition has that too."""
    old, new = event.old, event.hunk.new
    if not (old.is_name and new.file) or old.text == fact.text:
        return False
    return f'"{fact.text}"' in new.file.source.excerpt(new.file.definition_at(new.line).span)


def _is_offered_anew(fact: Fact, event: Event) -> bool:
    """As an alias, or under a name that its framework makes from that of a function."""
    old, new, lines = event.old.file, event.hunk.new.file, event.hunk.new.lines
    if not (new and lines):
        return False
    for site in new.sites(lines[0], lines[-1]) if "alias" in event.hunk.new.text.lower() else ():
        if "alias" in f"{site.use.label} {site.use.wider}".lower() and match(fact, site):
            return True
    if event.kind != "removed" or fact.kind == "flag":
        return False
    from specdrift.code.surface.offers import command_line_of

    before, after = (len(command_line_of(file).get(fact.text, ())) for file in (old, new))
    return 0 < before <= after


def _is_now_a_keyword(fact: Fact, event: Event) -> bool:
    """`dict(id=x)` is `{"id": x}`."""
    keyword, hunk = rf"(?m)(?:[(,]|^)\s*{re.escape(fact.text)}=(?!=)", event.hunk
    is_given = f"{fact.text}=" in hunk.new.text and re.search(keyword, hunk.new.text)
    return bool(is_given) and not event.old.is_name and not re.search(keyword, hunk.old.text)


def _is_a_file(fact: Fact, change: TargetChange) -> bool:
    """A file or a folder of that name needs no mention, and many frameworks make a route of it."""
    name = "/" + fact.text.removeprefix("./").strip("/")
    paths = change.whole.after.code.snapshot.paths if fact.kind == "path" else ()
    is_file = any(f"{name}/" in f"/{path}/" or f"{name}." in f"/{path}" for path in paths)
    return is_file or change.whole.serves(fact.text)


def _is_a_script(fact: Fact, change: TargetChange) -> bool:
    """`npm run lint` works for as long as package.json has the script, whoever else calls it."""
    manifest = change.whole.after.get("package.json") if fact.role == "subcommand" else None
    return manifest is not None and f'"{fact.text}":' in manifest.code


def _is_filled_by_prefix(fact: Fact, change: TargetChange) -> bool:
    """A settings library reads `SHOP_PORT`, given the prefix `SHOP_` and the field `port`."""
    field = change.after.without_prefix(fact.text)
    if field == fact.text:
        return False
    return any(
        any(file.matches(ENV_PREFIX)) and any(file.lines_with(squash(field)))
        for file in change.after.likeliest([field, "prefix"], "", _FILES_FOR_A_NAME)
    )


def _has_a_name_now(fact: Fact, event: Event, change: TargetChange) -> bool:
    """Whether the number gave way to the name of its status, or to a member of an enum."""
    hunk = event.hunk
    names = frozenset(hunk.new.tokens) if hunk.is_one_for_one else change.whole.added_tokens
    if fact.role == "status":
        return not _by_status(names).get(fact.number, set()).issubset(hunk.old.tokens)
    if event.old.use.whole and event.old.use.label in names:
        names = frozenset([event.old.use.label])
    elif fact.role != "exit":
        return False
    files = change.after.likeliest(["enum", "iota", "exit"], hunk.definition[0], _FILES_FOR_A_NAME)
    members = (member for file in files for member in enum_members(file).values())
    return any(member.written in names and match(fact, member) for member in members)


@lru_cache(maxsize=1 << 6)
def _by_status(names: frozenset[str]) -> dict[float, set[str]]:
    """Those that stand for one, as `Forbidden`, `UserNotFoundError` and `Http404` do."""
    found: dict[float, set[str]] = {}
    for name in filter(str.isidentifier, names):
        words = pieces(name)
        named = filter(None, (status_named("_".join(words[n:])) for n in range(len(words))))
        for status in [*(each.value for each in named), *map(int, re.findall(r"\d{3}", name))]:
            found.setdefault(status, set()).add(name)
    return found


def _is_worked_out(fact: Fact, event: Event) -> bool:
    """Whether what took its place may make the same value at run time."""
    added = event.hunk.new.text
    if fact.kind == "number" and event.new:
        return True  # a setting or a call gives it now
    if not event.hunk.is_one_for_one or fact.kind == "message":
        return False
    new = event.hunk.new
    sites = new.file.sites(new.lines[0], new.lines[-1]) if new.file else []
    if fact.kind == "number":
        is_written = re.search(rf"(?<![\w.]){re.escape(numeral(fact.number))}(?![\w.])", added)
        is_a_sum = event.old.use.role != "term" and any(site.use.role == "term" for site in sites)
        return bool(is_written or is_a_sum) or any(s.text and match(fact, s) for s in sites)
    texts = (site.text for site in sites)
    return fact.kind == "path" and any(text and fact.text.startswith(f"{text}.") for text in texts)


def _derives_from(new: Site, old: Site, change: TargetChange) -> bool:
    """A narrower type is still the stated one."""
    if not (new.written[0].isupper() and old.written[0].isupper()):
        return False
    derives = rf"\b{new.written}\b[^,\n]{{0,60}}?[=:<(s] ?(\w+\.)*{old.written}\b"
    files = change.after.likeliest([new.written], new.file.path)
    return any(any(file.matches(derives)) for file in files)


def _comes_to_the_same(fact: Fact, old: Site, new: Site, change: TargetChange) -> bool:
    if match(fact, new):
        return not _gains_a_folder(fact, old, new, change)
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


def _gains_a_folder(fact: Fact, old: Site, new: Site, change: TargetChange) -> bool:
    """`/api/orders` is not `/orders`, unless the change took the `api` from somewhere else."""
    if fact.kind != "path" or "/" not in fact.text or folders_before(fact.text, old.text or ""):
        return False
    folders = folders_before(fact.text, new.text or "")
    if all(change.whole.times_taken(folder) >= 0 for folder in folders):
        return False
    # A file that was there already has not moved, and is only reached from further away.
    moved = "/".join(["", *folders, fact.text.removeprefix("./").strip("/")])
    return not any(f"/{path}".endswith(moved) for path in change.whole.before.code.snapshot.paths)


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
