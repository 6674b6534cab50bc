"""Every place where a spec has an old value, in its requirements and outside them."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from specdrift.accept.names import as_written
from specdrift.code.parsed.file import Site
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.matching import match
from specdrift.judges.facts.stated.facts import Fact
from specdrift.judges.facts.stated.reader import read_requirement
from specdrift.judges.facts.stated.sentences import sentences
from specdrift.judges.facts.stated.typography import as_typed
from specdrift.model.specs import Requirement, Spec
from specdrift.model.text import Span
from specdrift.text.words import STOP_WORDS, stems


class Mention(NamedTuple):
    path: str
    line: int
    column: int
    text: str  # the whole line, with secrets masked
    claim: ParsedClaim
    fact: Fact | None  # None where the judge reads no fact there, as in a plain word

    @property
    def place(self) -> tuple[str, int, int]:
        return self.path, self.line, self.column

    @property
    def counted(self) -> list[str]:
        """The stems of what a number counts: "failed attempts", in "5 failed attempts in a row"."""
        phrase = re.match(r"[^\s-]+((?:[ -][^\W\d_]+){1,4})", self.text[self.column :])
        words = re.split("[ -]", phrase[1][1:].lower()) if phrase else []
        return list(stems(" ".join(takewhile(lambda word: word not in STOP_WORDS, words))))


class Mentions:
    """Those of one spec."""

    def __init__(self, spec: Spec, mapped: bool) -> None:
        self.spec = spec
        self._mapped = mapped
        self.lines = spec.text.split("\n")
        self._read: dict[Requirement, list[Mention]] = {}

    def of(self, fact: Fact, old: Site) -> Iterator[Mention]:
        if fact.kind != "number":
            return self.of_text(fact)
        return (each for each in self.numbers if each.fact and match(each.fact, old))

    @cached_property
    def numbers(self) -> list[Mention]:
        mentions = (m for line in range(1, len(self.lines) + 1) for m in self._facts_on(line))
        return [m for m in mentions if m.fact and m.fact.kind == "number"]

    def of_text(self, fact: Fact) -> Iterator[Mention]:
        written = as_written(fact)
        # Not as a part of a longer name, such as `--dry-run-all` or `config.toml.bak`.
        start = r"(?<![A-Za-z\d_-])" if re.match(r"[\w-]", written) else ""
        end = r"(?![A-Za-z\d_]|-\w)" if re.search(r"\w$", written) else ""
        end += r"(?!\.\w)" if fact.kind == "path" else ""
        pattern = re.compile(start + re.escape(written) + end)
        for line, text in enumerate(self.lines, 1):
            for found in pattern.finditer(as_typed(text)):
                stated = [
                    mention
                    for mention in self._facts_on(line)
                    if mention.fact
                    and mention.fact.text.casefold() == fact.text.casefold()
                    and 0 <= found.start() - mention.column <= len(mention.fact.written) + 2
                ]
                if stated:
                    yield stated[-1]._replace(column=found.start())
                else:
                    claim = self._claim(self._owner(line) or self._alone(line))
                    yield Mention(self.spec.path, line, found.start(), text, claim, None)

    def _facts_on(self, line: int) -> list[Mention]:
        """A line that no requirement states, such as a note, is read as if it were one."""
        found = [m for owner in self._owners.get(line, ()) for m in self._facts_of(owner)]
        return [m for m in found if m.line == line] or self._facts_of(self._alone(line))

    @cached_property
    def _owners(self) -> dict[int, list[Requirement]]:
        owners: dict[int, list[Requirement]] = {}
        for requirement in self.spec.checked:
            for line in range(requirement.span.line, requirement.span.end_line + 1):
                owners.setdefault(line, []).append(requirement)
        return owners

    def _owner(self, line: int) -> Requirement | None:
        return next(iter(self._owners.get(line, ())), None)

    def _alone(self, line: int) -> Requirement:
        text, span = self.lines[line - 1], Span(self.spec.path, line, line)
        sections = [section for section in self.spec.sections if section.span.overlaps(span)]
        headings = max((section.headings for section in sections), key=len, default=())
        return Requirement("", False, "MAY", span, text, text, "", headings)

    def _claim(self, requirement: Requirement) -> ParsedClaim:
        return ParsedClaim(requirement, read_requirement(requirement), self._mapped)

    def _facts_of(self, requirement: Requirement) -> list[Mention]:
        if requirement not in self._read:
            self._read[requirement] = list(self._placed(self._claim(requirement)))
        return self._read[requirement]

    def _placed(self, claim: ParsedClaim) -> Iterator[Mention]:
        requirement = claim.requirement
        starts = [sentence.start for sentence in sentences(requirement)] if claim.facts else []
        for fact in claim.facts:
            offset = starts[fact.statement] + fact.offset
            column = offset - requirement.text.rfind("\n", 0, offset) - 1
            line = requirement.span.line + fact.line
            text = self.lines[line - 1] if line <= len(self.lines) else ""
            shift = text.find(requirement.text.split("\n")[fact.line])
            if shift >= 0:
                yield Mention(self.spec.path, line, shift + column, text, claim, fact)
