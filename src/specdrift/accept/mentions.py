"""Every place where a spec has an old value, in its requirements and outside them."""

import re
from collections.abc import Collection, Iterator
from functools import cache, cached_property
from itertools import takewhile
from typing import NamedTuple

from specdrift.accept.names import whole_word
from specdrift.code.parsed.file import Site
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.matching import match
from specdrift.judges.facts.stated.facts import Fact, Statement
from specdrift.judges.facts.stated.quantities import quantities
from specdrift.judges.facts.stated.reader import read_requirement
from specdrift.judges.facts.stated.sentences import sentences
from specdrift.judges.facts.stated.typography import as_typed
from specdrift.model.specs import Requirement, Spec
from specdrift.model.text import Span
from specdrift.text.patterns import has_any
from specdrift.text.words import STOP_WORDS, stems


class Mention(NamedTuple):
    path: str
    line: int
    column: int
    text: str  # the whole line, with secrets masked
    claim: ParsedClaim
    fact: Fact
    is_stated: bool = True  # or else only the text is there, and `fact` is the one looked for

    @property
    def place(self) -> tuple[str, int, int]:
        return self.path, self.line, self.column

    @property
    def statement(self) -> Statement:
        return self.claim.stated.statements[self.fact.statement]

    @property
    def scenario(self) -> Span | None:
        spans = (scenario.span for scenario in self.claim.requirement.scenarios)
        return next((span for span in spans if span.line <= self.line <= span.end_line), None)

    @property
    def counted(self) -> list[str]:
        """The stems of what a number counts: "failed attempts", in "5 failed attempts in a row"."""
        phrase = re.match(r"[^\s-]+((?:[ -][^\W\d_]+){1,4})", self.text[self.column :])
        words = re.split("[ -]", phrase[1][1:].lower()) if phrase else []
        return list(stems(" ".join(takewhile(lambda word: word not in STOP_WORDS, words))))

    def overlaps(self, other: "Mention") -> bool:
        first, second = sorted((self, other), key=lambda each: each.column)
        return self.line == other.line and second.column < first.column + len(first.fact.written)

    def measures_the_same(self, other: "Mention") -> bool:
        dimension = self.fact.unit.dimension
        if dimension or other.fact.unit.dimension:
            return dimension == other.fact.unit.dimension
        return bool(self.counted) and self.counted[-1:] == other.counted[-1:]


class Mentions:
    """Those of one spec."""

    def __init__(self, spec: Spec, mapped: bool) -> None:
        self._spec = spec
        self.path = spec.path
        self._mapped = mapped
        self.lines = spec.text.split("\n")
        self._checked = spec.checked
        self._read = cache(self._read_once)
        self._starts = cache(lambda requirement: [each.start for each in sentences(requirement)])

    def of(self, fact: Fact, old: Site) -> Iterator[Mention]:
        if fact.kind != "number":
            return self.of_text(fact)
        return (each for each in self.numbers if match(each.fact, old))

    def near(self, words: Collection[str]) -> Iterator[Mention]:
        """Those on the lines that have one of these, or that wrap onto such a line."""
        for line in range(1, len(self.lines) + 1):
            if has_any(" ".join(self.lines[line - 1 : line + 1]).casefold(), words):
                yield from self._on(line)

    @cached_property
    def numbers(self) -> list[Mention]:
        texts = enumerate(map(as_typed, self.lines), 1)
        found = (m for line, text in texts if any(quantities(text)) for m in self._on(line))
        return [mention for mention in found if mention.fact.kind == "number"]

    def of_text(self, fact: Fact) -> Iterator[Mention]:
        pattern = whole_word(fact)
        for line, text in enumerate(self.lines, 1):
            for found in pattern.finditer(as_typed(text)):
                stated = (m for m in self._on(line) if m.column == found.start())
                same = (m for m in stated if m.fact.text.casefold() == fact.text.casefold())
                claim, _ = self._read(self._requirements_on(line)[0])
                bare = Mention(self.path, line, found.start(), text, claim, fact, False)
                yield next(same, bare)

    def at(self, claim: ParsedClaim, fact: Fact) -> Mention | None:
        """Where a fact of one of this spec's requirements is written."""
        requirement = claim.requirement
        offset = self._starts(requirement)[fact.statement] + fact.offset
        # A member of a list has the offset of the list, and a key that of its table.
        if fact.text and (found := whole_word(fact).search(as_typed(requirement.text), offset)):
            offset = found.start()
        before = requirement.text[:offset].rpartition("\n")[2]
        own_line = before + requirement.text[offset:].partition("\n")[0]
        line = requirement.span.line + requirement.text.count("\n", 0, offset)
        text = self.lines[line - 1] if line <= len(self.lines) else ""
        shift = text.find(own_line)
        if shift < 0:
            return None
        return Mention(self.path, line, shift + len(before), text, claim, fact)

    def _on(self, line: int) -> list[Mention]:
        found = (m for each in self._requirements_on(line) for m in self._read(each)[1])
        return [m for m in found if m.line == line] or self._read(self._alone(line))[1]

    def _requirements_on(self, line: int) -> list[Requirement]:
        own = [each for each in self._checked if each.span.line <= line <= each.span.end_line]
        return own or [self._alone(line)]

    def _alone(self, line: int) -> Requirement:
        """A line that no requirement states, such as a note, is read as if it were one."""
        text, span = self.lines[line - 1], Span(self.path, line, line)
        sections = [section for section in self._spec.sections if section.span.overlaps(span)]
        headings = max((section.headings for section in sections), key=len, default=())
        return Requirement("", False, "MAY", span, text, text, "", headings)

    def _read_once(self, requirement: Requirement) -> tuple[ParsedClaim, list[Mention]]:
        claim = ParsedClaim(requirement, read_requirement(requirement), self._mapped)
        return claim, [mention for fact in claim.facts if (mention := self.at(claim, fact))]
