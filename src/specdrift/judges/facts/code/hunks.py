"""What a change did to one file, as runs of lines and as edits of single values and names."""

import re
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from specdrift.code.source import Definition
from specdrift.judges.facts.code.pages import Page
from specdrift.judges.facts.code.sites import Site

_TOKEN = r"\w+|[<>=!]=+|&&|\|\||[-=]>|::|(?<= )-(?:[lg][te]|eq|ne)\b|\S"
_CONFIG_TOKEN = r"\w[\w-]*|\S"
# Aligning is quadratic at worst, and a rewrite this large has no one-for-one edits in it.
_MAX_PAIRS = 1_000_000
_MAX_NESTED = 20  # values inside one string


class Atom(NamedTuple):
    """A token, or a whole value however it is spelled."""

    key: Hashable
    start: int
    end: int
    site: Site | None = None


class Side(NamedTuple):
    """A run of lines, which may be empty. `line` is where it starts or would have started."""

    page: Page | None
    line: int
    lines: tuple[int, ...] = ()

    @property
    def text(self) -> str:
        return "\n".join(self.page.lines[line - 1] for line in self.lines) if self.page else ""

    @property
    def tokens(self) -> list[str]:
        return tokens(self.text)

    def atoms(self) -> list[Atom]:
        if self.page is None or not self.lines:
            return []
        page, first, last = self.page, self.lines[0], self.lines[-1]
        widest_first = sorted(page.sites(first, last), key=lambda site: (site.start, -site.end))
        return _atoms(page, page.starts[first - 1], page.starts[last] - 1, widest_first)


class Hunk:
    """Lines that differ, within one definition."""

    def __init__(self, old: Side, new: Side, definition: tuple[str, str | None]) -> None:
        self.old = old
        self.new = new
        self.definition = definition  # its path, and its name if it has that on both sides

    @cached_property
    def edits(self) -> list[tuple[list[Atom], list[Atom]]]:
        """Each run of atoms that went, with the run that took its place."""
        if not self.old.lines or self.old.text.split() == self.new.text.split():
            return []
        old, new = self.old.atoms(), self.new.atoms()
        runs = _differences([atom.key for atom in old], [atom.key for atom in new])
        return [(old[gone], new[come]) for gone, come in runs]

    @cached_property
    def only_swaps_values(self) -> bool:
        return all(
            len(gone) == len(come) == 1 and gone[0].site and come[0].site
            for gone, come in self.edits
        )


def _atoms(page: Page, start: int, end: int, sites: Sequence[Site]) -> list[Atom]:
    pattern = re.compile(_CONFIG_TOKEN if page.is_config else _TOKEN)
    atoms: list[Atom] = []
    position = start
    for index, site in enumerate(sites):
        if site.start >= position or not atoms:
            between = pattern.finditer(page.code, position, site.start)
            atoms += [Atom(token[0], *token.span()) for token in between]
            atoms.append(Atom((site.amount or site.text,), site.start, site.end, site))
            for first, last in site.holes:
                following = sites[index + 1 : index + _MAX_NESTED]
                if start <= first < end:
                    atoms += _atoms(
                        page, first, last, [s for s in following if first <= s.start < last]
                    )
            position = site.end
    return atoms + [
        Atom(token[0], *token.span()) for token in pattern.finditer(page.code, position, end)
    ]


def tokens(text: str) -> list[str]:
    return re.findall(_TOKEN, text)


def hunks_between(
    old: Page | None, before: Sequence[Definition], new: Page | None, after: Sequence[Definition]
) -> Iterator[Hunk]:
    """Definitions are matched by name. The rest are compared in order, as they may be renamed."""
    olds, news = _lines_by_name(old, before), _lines_by_name(new, after)
    pairs: dict[str | None, tuple[list[int], list[int]]] = {
        name: (olds.pop(name), news.pop(name)) for name in list(olds) if name in news
    }
    pairs[None] = _joined(olds), _joined(news)
    path = next(page.path for page in (new, old) if page)
    for name, (old_lines, new_lines) in pairs.items():
        for gone, come in _differences(_stripped(old, old_lines), _stripped(new, new_lines)):
            old_side = _side(old, old_lines, gone, 1)
            yield Hunk(old_side, _side(new, new_lines, come, old_side.line), (path, name))


def _lines_by_name(page: Page | None, definitions: Sequence[Definition]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for name, (_, first, last) in definitions:
        lines = enumerate(page.lines[first - 1 : last] if page else (), first)
        found.setdefault(name, []).extend(number for number, text in lines if text.strip())
    return found


def _joined(lines: dict[str, list[int]]) -> list[int]:
    return sorted(line for group in lines.values() for line in group)


def _stripped(page: Page | None, lines: list[int]) -> list[str]:
    return [page.lines[line - 1].strip() for line in lines] if page else []


def _side(page: Page | None, lines: list[int], run: slice, otherwise: int) -> Side:
    return Side(
        page, lines[min(run.start, len(lines) - 1)] if lines else otherwise, tuple(lines[run])
    )


def _differences(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[slice, slice]]:
    start, old_end, new_end = 0, len(old), len(new)
    while start < min(old_end, new_end) and old[start] == new[start]:
        start += 1
    while start < min(old_end, new_end) and old[old_end - 1] == new[new_end - 1]:
        old_end, new_end = old_end - 1, new_end - 1
    if start == old_end == new_end:
        return []
    if not 1 < (old_end - start) * (new_end - start) <= _MAX_PAIRS:
        return [(slice(start, old_end), slice(start, new_end))]
    from difflib import SequenceMatcher

    opcodes = SequenceMatcher(None, old[start:old_end], new[start:new_end]).get_opcodes()
    runs = [
        (slice(start + a, start + b), slice(start + c, start + d))
        for tag, a, b, c, d in opcodes
        if tag != "equal"
    ]
    if old_end == new_end:
        # Two values that trade places can as well be read as one that moved, which hides both.
        places = [slice(n, n + 1) for n in range(start, old_end) if old[n] != new[n]]
        if (
            len(places) == 2
            and old[places[0]] == new[places[1]]
            and old[places[1]] == new[places[0]]
        ):
            return [(place, place) for place in places]
    return runs
