"""How a finding names a fact, a value and a place."""

import re

from specdrift.code.literals.units import numeral
from specdrift.code.literals.values import HOLE
from specdrift.code.parsed.file import ParsedFile, Site
from specdrift.evidence.quoting import edited_line
from specdrift.judges.facts.change.events import Event
from specdrift.judges.facts.change.hunks import ParsedHunk
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.matching import (
    held_unit,
    is_file_mode,
    possible_scales,
    scale_of,
)
from specdrift.judges.facts.stated.facts import Fact
from specdrift.model.evidence import Finding, Location
from specdrift.model.text import Span

_SHOWN_CHARS = 80
_NEAR = 100  # lines, among which one that took another's place is sought
_GONE = "the code no longer has it"
_BOUNDS = {"<=": "at most", ">=": "at least", "<": "less than", ">": "more than"}


def finding_of(claim: ParsedClaim, fact: Fact, event: Event) -> Finding:
    """What is reported if the event is taken to contradict the fact."""
    old, new, hunk = event.old, event.new, event.hunk
    name, stated, instead, is_gone = fact.written, shown(fact), None, False
    new_line = new.line if new and event.kind != "removed" else None
    if event.turn:
        has_phrase = fact.kind == "number" and fact.bound and not fact.prose
        stated = f"{_BOUNDS[fact.bound]} {fact.written}" if has_phrase else fact.written
        name, outcome, new_line = f"bound {name}", event.turn.outcome, event.turn.new_line
    elif event.kind == "unserved" and not new:
        name = stated = f"{fact.method.upper()} {fact.written}"
        is_gone = not event.method
        outcome = _GONE if is_gone else f"the code now says {event.method.upper()}"
    elif new is None or event.kind == "removed":
        outcome, is_gone = _GONE, True
    elif event.kind == "overridden" and new.is_name:
        message = f"the spec says {stated}, the code now calls it {quoted(new.text or '')}"
        found = claim.finding(fact, False, message, place(new.file, new.line))
        return found._replace(event="changed")
    else:
        outcome = f"the code now says {said(fact, new, old if old.amount else None)}"
        instead = new if event.kind in ("replaced", "unserved") else None
    where = place_of_loss(hunk, old.line, new_line)
    found = claim.finding(fact, False, f"the spec says {stated}, {outcome}", where, instead)
    return found._replace(fact=name, event="removed" if is_gone else "changed")


def said(fact: Fact, site: Site, agreed: Site | None = None) -> str:
    """A number that the code does not show needs its unit, which "a week" cannot lend it."""
    value = value_at(fact, site, agreed)
    if not fact.unit.dimension or value in site.written.replace("_", ""):
        return value
    unit = re.fullmatch(r"[\d.,]+(\D*)", fact.written)
    return value + unit[1] if unit else site.written


def value_at(fact: Fact, site: Site, agreed: Site | None = None) -> str:
    """The site's value, in the spec's unit where that is known."""
    if fact.kind != "number" or site.amount is None:
        return quoted(site.text or site.written)
    if agreed and is_file_mode(fact, agreed):
        return site.written
    options = possible_scales(fact, site)
    if agreed and held_unit(agreed) == held_unit(site):
        options = [scale_of(fact, agreed) or 1]
    elif held_unit(site) is None and fact.unit.dimension == "time":
        options = []
    values = (round(site.amount.value / scale, 9) for scale in sorted(options, reverse=True))
    return next(
        (numeral(v) for v in values if v == round(v, 2) and (v or not site.amount.value)),
        site.written,
    )


def shown(fact: Fact) -> str:
    if fact.kind in ("number", "relation"):
        return {"exit": "exit code ", "status": "status "}.get(fact.role, "") + fact.written
    return quoted(fact.written)


def quoted(text: str) -> str:
    text = text.replace(HOLE, "{}")
    text = text if len(text) <= _SHOWN_CHARS else f"{text[: _SHOWN_CHARS - 3]}..."
    return f'"{text}"' if " " in text else f"`{text}`"


def place(file: ParsedFile, line: int, old: str | None = None) -> Location:
    name = file.definition_at(line).name
    if old is None:
        return Location(Span(file.path, line, line), name, new=file.quote(line))
    return edited_line(file.path, line, name, old, file.written(line))


def place_of_loss(hunk: ParsedHunk, old_line: int, new_line: int | None = None) -> Location:
    """The line that took an old line's place or, if none did, where it would have been."""
    old, new = hunk.old.file, hunk.new.file
    assert old
    quote, name = old.quote(old_line), old.definition_at(old_line).name
    if new and hunk.new.lines:
        middle = (old_line - hunk.old.line) * len(hunk.new.lines) // len(hunk.old.lines or [0])
        start = max(0, min(middle - _NEAR // 2, len(hunk.new.lines) - _NEAR))
        line = new_line or _most_like(quote, new, hunk.new.lines[start : start + _NEAR])
        return place(new, line, old.written(old_line))
    line = min(hunk.new.line, new.source.line_count) if new else old_line
    return Location(Span((new or old).path, line, line), name, quote)


def _most_like(quote: str, file: ParsedFile, lines: tuple[int, ...]) -> int:
    words = set(quote.split())
    return max(lines, key=lambda line: len(words.intersection(file.lines[line - 1].split())))
