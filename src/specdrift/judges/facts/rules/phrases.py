"""How a finding names a fact, a value and a place."""

from specdrift.code.literals.units import numeral
from specdrift.code.literals.values import HOLE
from specdrift.code.parsed.file import ParsedFile, Site
from specdrift.judges.facts.change.hunks import ParsedHunk
from specdrift.judges.facts.rules.matching import held_unit, is_file_mode, possible_scales, scale_of
from specdrift.judges.facts.stated.facts import Fact
from specdrift.model.evidence import Location
from specdrift.model.text import Span

_SHOWN_CHARS = 80


def said(fact: Fact, site: Site, agreed: Site | None = None) -> str:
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
    return Location(Span(file.path, line, line), name, old, file.quote(line))


def place_of_loss(hunk: ParsedHunk, old_line: int, new_line: int | None = None) -> Location:
    """The line that took an old line's place or, if none did, where it would have been."""
    old, new = hunk.old.file, hunk.new.file
    assert old
    quote, name = old.quote(old_line), old.definition_at(old_line).name
    if new and hunk.new.lines:
        return place(new, new_line or _most_like(quote, new, hunk.new.lines), quote)
    line = min(hunk.new.line, new.source.line_count) if new else old_line
    return Location(Span((new or old).path, line, line), name, quote)


def _most_like(quote: str, file: ParsedFile, lines: tuple[int, ...]) -> int:
    words = set(quote.split())
    return max(lines, key=lambda line: len(words.intersection(file.lines[line - 1].split())))
