"""Every place where a spec has an old value, in its requirements and outside them."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from specdrift.accept.names import as_written
from specdrift.accept.swaps import Swap
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.matching import match
from specdrift.judges.facts.stated.facts import Fact
from specdrift.judges.facts.stated.reader import read_requirement
from specdrift.judges.facts.stated.sentences import sentences
from specdrift.judges.facts.stated.typography import as_typed
from specdrift.model.specs import Requirement, Spec
from specdrift.model.text import Span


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


class Mentions:
    """Those of one spec."""

    def __init__(self, spec: Spec, mapped: bool) -> None:
        self.spec = spec
        self._mapped = mapped
        self._lines = spec.text.split("\n")
        self._read: dict[Requirement, list[Mention]] = {}

    def of(self, swap: Swap) -> Iterator[Mention]:
        return self._numbers(swap) if swap.fact.kind == "number" else self._texts(swap)

    def _numbers(self, swap: Swap) -> Iterator[Mention]:
        for mention in self._all_numbers:
            if mention.fact and match(mention.fact, swap.old):
                yield mention

    @cached_property
    def _all_numbers(self) -> list[Mention]:
        mentions = (m for line in range(1, len(self._lines) + 1) for m in self._facts_on(line))
        return [m for m in mentions if m.fact and m.fact.kind == "number"]

    def _texts(self, swap: Swap) -> Iterator[Mention]:
        written = as_written(swap.fact)
        # Not as a part of a longer name, such as `--dry-run-all` or `config.toml.bak`.
        start = r"(?<![A-Za-z\d_-])" if re.match(r"[\w-]", written) else ""
        end = r"(?![A-Za-z\d_]|-\w)" if re.search(r"\w$", written) else ""
        end += r"(?!\.\w)" if swap.fact.kind == "path" else ""
        pattern = re.compile(start + re.escape(written) + end)
        for line, text in enumerate(self._lines, 1):
            for found in pattern.finditer(as_typed(text)):
                stated = [
                    mention
                    for mention in self._facts_on(line)
                    if mention.fact
                    and mention.fact.text.casefold() == swap.fact.text.casefold()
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
        text, span = self._lines[line - 1], Span(self.spec.path, line, line)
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
            text = self._lines[line - 1] if line <= len(self._lines) else ""
            shift = text.find(requirement.text.split("\n")[fact.line])
            if shift >= 0:
                yield Mention(self.spec.path, line, shift + column, text, claim, fact)
