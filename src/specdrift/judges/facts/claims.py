"""A requirement under examination, and the findings that are made about it."""

import re
from collections.abc import Callable
from functools import cached_property

from specdrift.code.files import is_source
from specdrift.code.parsed.file import Site
from specdrift.judges.facts.matching import found_at, stated_for
from specdrift.judges.facts.request import Relevance
from specdrift.judges.facts.stated.facts import Fact, StatedFacts
from specdrift.model.evidence import Finding, Location
from specdrift.model.specs import Requirement
from specdrift.text.words import squash

_COMPOUND = r"\b[A-Za-z][a-z\d]*+(?:[-_]?[A-Z][a-z\d]++|[-_][a-z\d]++)+"


class ParsedClaim:
    """`earlier` reads the requirement as it was. It is None if the wording has not changed."""

    def __init__(
        self,
        requirement: Requirement,
        stated: StatedFacts,
        mapped: bool,
        relevance: Relevance | None = None,
        earlier: Callable[[], tuple[Fact, ...]] | None = None,
    ) -> None:
        self.requirement = requirement
        self.stated = stated
        self.facts = stated.facts
        self.mapped = mapped
        self.relevance = relevance  # None if it is not on the shortlist
        self.place = relevance.place if relevance else None
        self.reworded = earlier is not None
        self._earlier = earlier

    def newly_states(self, fact: Fact) -> bool:
        return self.reworded and fact.identity not in self._stated_before

    def finding(
        self,
        fact: Fact,
        certain: bool,
        message: str,
        at: Location | None,
        instead: Site | None = None,
    ) -> Finding:
        """`instead` has the value that stands where the stated one should."""
        finding = Finding(
            certain, fact.written, message, self.requirement.span.line + fact.line, at
        )
        if instead is None:
            return finding
        return finding._replace(found=found_at(fact, instead), stated=stated_for(fact, instead))

    @cached_property
    def names(self) -> set[str]:
        """Its names of several words, squashed, whether or not they are marked as code."""
        return set(map(squash, re.findall(_COMPOUND, self.requirement.text)))

    def names_other_files(self, path: str) -> bool:
        """Whether it says which source files it is about, and this is none of them."""
        return bool(self._files) and path.rpartition("/")[2] not in self._files

    @cached_property
    def _files(self) -> set[str]:
        paths = (fact.text for fact in self.facts if fact.kind == "path" and "/" in fact.text)
        return {path.rpartition("/")[2] for path in paths if is_source(path)}

    @cached_property
    def earlier_facts(self) -> tuple[Fact, ...]:
        return self._earlier() if self._earlier else ()

    @cached_property
    def revised(self) -> list[tuple[Fact, Fact]]:
        """Each fact that an edit gave another value in place, as it was and as it is."""
        was, now = self.earlier_facts, self.facts
        if [fact.kind for fact in was] != [fact.kind for fact in now]:
            return []
        kept = {(f.text, f.number) for f in was} & {(f.text, f.number) for f in now}
        return [
            (old._replace(statement=new.statement, line=new.line), new)
            for old, new in zip(was, now, strict=True)
            if kept.isdisjoint([(old.text, old.number), (new.text, new.number)])
        ]

    @cached_property
    def _stated_before(self) -> set[tuple[object, ...]]:
        return {fact.identity for fact in self.earlier_facts}
