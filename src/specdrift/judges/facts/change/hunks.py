"""Hunks with their parsed files, read as edits of single values and names."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import NamedTuple

from specdrift.code import diff
from specdrift.code.diff import TOKEN, differences, tokens
from specdrift.code.parsed.file import ParsedFile, Site
from specdrift.judges.facts.matching import held_unit

_CONFIG_TOKEN = r"\w[\w-]*|\S"
_SOURCE_TOKEN = rf"[a-z]++(?:-[a-z]++)+(?==)|{TOKEN}"  # also an attribute, such as `aria-label`
_FEW_LINES = 6
_MAX_NESTED = 20  # values inside one string


class Atom(NamedTuple):
    """A token, or a whole value however it is spelled."""

    key: Hashable
    start: int
    end: int
    site: Site | None = None


class ParsedSide:
    """A run of lines, which may be empty. `line` is where it starts or would have started."""

    def __init__(self, file: ParsedFile | None, line: int, lines: tuple[int, ...] = ()) -> None:
        self.file = file
        self.line = line
        self.lines = lines

    @cached_property
    def text(self) -> str:
        return "\n".join(self.file.lines[line - 1] for line in self.lines) if self.file else ""

    @cached_property
    def tokens(self) -> list[str]:
        return tokens(self.text)

    def atoms(self) -> list[Atom]:
        if self.file is None or not self.lines:
            return []
        file, first, last = self.file, self.lines[0], self.lines[-1]
        widest_first = sorted(file.sites(first, last), key=lambda site: (site.start, -site.end))
        return _atoms(file, file.starts[first - 1], file.starts[last] - 1, widest_first)


def side_on(file: ParsedFile | None, side: diff.Side) -> ParsedSide:
    """Less the lines of the file's own tests, which follow the end of its code."""
    if file is None:
        return ParsedSide(None, side.line)
    lines = (number for number in side.numbers if number <= len(file.lines))
    numbers = tuple(number for number in lines if file.lines[number - 1].strip())
    return ParsedSide(file, min(side.line, len(file.lines)), numbers)


class ParsedHunk:
    """Lines that differ, within one definition."""

    def __init__(
        self, old: ParsedSide, new: ParsedSide, definition: tuple[str, str | None]
    ) -> None:
        self.old = old
        self.new = new
        self.definition = definition  # its path, and its name if it has that on both sides

    @cached_property
    def edits(self) -> list[tuple[list[Atom], list[Atom]]]:
        """Each run of atoms that went, with the run that took its place."""
        if not self.old.lines or self.old.text.split() == self.new.text.split():
            return []
        old, new = self.old.atoms(), self.new.atoms()
        runs = differences([atom.key for atom in old], [atom.key for atom in new])
        return [(old[gone], new[come]) for gone, come in runs]

    @cached_property
    def keeps_its_length(self) -> bool:
        return len(self.old.tokens) == len(self.new.tokens)

    @cached_property
    def lost_tokens(self) -> frozenset[str]:
        """Those that it has fewer of. It tells, without a parse, what is worth parsing for."""
        return frozenset(Counter(self.old.tokens) - Counter(self.new.tokens))

    @property
    def is_one_for_one(self) -> bool:
        """Whether a few lines were edited where they stand, as against code being rewritten."""
        old, new = len(self.old.lines), len(self.new.lines)
        return 0 < old == new or (old > 0 and new > 0 and old + new <= _FEW_LINES)

    @cached_property
    def only_swaps_values(self) -> bool:
        return self.is_one_for_one and all(
            len(gone) == len(come) == 1 and gone[0].site and come[0].site
            for gone, come in self.edits
        )


def _atoms(file: ParsedFile, start: int, end: int, sites: Sequence[Site]) -> list[Atom]:
    is_source = file.source.language is None or file.source.language.role == "source"
    pattern = re.compile(_SOURCE_TOKEN if is_source else _CONFIG_TOKEN)
    atoms: list[Atom] = []
    position = start
    for index, site in enumerate(sites):
        if site.start >= position or not atoms:
            between = pattern.finditer(file.code, position, site.start)
            atoms += [Atom(token[0], *token.span()) for token in between]
            value = (site.amount, held_unit(site)) if site.amount else (site.text,)
            atoms.append(Atom(value, site.start, site.end, site))
            for first, last in site.holes:
                following = sites[index + 1 : index + _MAX_NESTED]
                if start <= first < end:
                    atoms += _atoms(
                        file, first, last, [s for s in following if first <= s.start < last]
                    )
            position = site.end
    return atoms + [
        Atom(token[0], *token.span()) for token in pattern.finditer(file.code, position, end)
    ]
