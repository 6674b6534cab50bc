"""From a finding to the place in the code where one value took over from another."""

import re
from functools import cached_property
from typing import NamedTuple

from specdrift.code.parsed.file import Site
from specdrift.code.parsed.file_set import FileSet
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.judge import FactsJudge, read_all
from specdrift.judges.facts.link.scores import Link, score
from specdrift.judges.facts.link.weights import WEIGHTS
from specdrift.judges.facts.matching import found_at, held_unit, possible_scales
from specdrift.judges.facts.stated.facts import Fact
from specdrift.model.evidence import Finding
from specdrift.model.specs import Requirement
from specdrift.pipeline.judge.facts import claims_of
from specdrift.pipeline.plan.jobs import TargetJob
from specdrift.text.words import COMMON, stems


class Swap(NamedTuple):
    """`fact` is the statement that the finding is about."""

    claim: ParsedClaim
    fact: Fact
    old: Site
    new: Site
    code: FileSet  # where the old value may live on, with another meaning

    @property
    def identity(self) -> tuple[object, ...]:
        stated = self.old.amount if self.fact.kind == "number" else self.fact.text
        return self.new.file.path, self.new.start, self.new.amount, stated


class Swaps:
    """Those of one target. A cached finding holds no code, so its change is read again."""

    def __init__(self, job: TargetJob, judge: FactsJudge) -> None:
        self._job = job
        self._judge = judge

    def behind(self, requirement: Requirement, finding: Finding) -> Swap | None:
        """None where nothing, or no plain value, stands in the place of what is stated."""
        if finding.location is None:
            return None
        links = [
            link
            for link in self._links
            if link.claim.requirement == requirement and _is_same(link.finding, finding)
        ]
        links.sort(key=lambda link: -score(link.features, WEIGHTS))
        return self._of_link(links[0]) if links else self._of_setting(requirement, finding)

    @cached_property
    def _links(self) -> list[Link]:
        job = self._job
        if not job.inputs.befores:
            return []
        return self._judge.links(claims_of(job), job.code_paths, job.target.is_mapped)

    def _of_link(self, link: Link) -> Swap | None:
        if link.cause is None:
            return None
        fact, event = link.cause
        old, new = event.old, event.new
        if new and _is_in_more_pieces(old, new):
            return self._of_pieces(link.claim, fact, old, new)
        if new is None or event.kind in ("removed", "turned") or _are_strangers(old, new):
            return None
        if event.kind == "overridden" and new.amount:
            old = new._replace(amount=new.amount._replace(value=fact.number))
        # `200 OK` is not the "ok" of the code, where the requirement has both.
        exact = (f for f in link.claim.facts if f.written == event.old.text != fact.written)
        if fact.written.casefold() == (event.old.text or "").casefold():
            fact = next(exact, fact)
        code = self._judge.settings(self._job.code_paths).file_set
        return Swap(link.claim, fact, old, new, code)

    def _of_pieces(self, claim: ParsedClaim, fact: Fact, old: Site, new: Site) -> Swap | None:
        """A path that is now joined from more strings than it was."""
        then, now = _pieces(old), _pieces(new)
        if not then or len(now) - len(then) != _strings_beside(new) - _strings_beside(old):
            return None
        old, new = old._replace(text="/".join(then)), new._replace(text="/".join(now))
        return Swap(claim, fact, old, new, self._judge.settings(self._job.code_paths).file_set)

    def _of_setting(self, requirement: Requirement, finding: Finding) -> Swap | None:
        job, settings = self._job, self._judge.settings(self._job.code_paths)
        (stated,) = read_all([requirement], job.inputs.store)
        claim = ParsedClaim(requirement, stated, job.target.is_mapped)
        assert finding.location
        span = finding.location.span
        for fact in claim.facts:
            if (fact.written, requirement.span.line + fact.line) != (
                finding.fact,
                finding.spec_line,
            ):
                continue
            for site in settings.named_by(claim, fact):
                is_there = (site.file.path, site.line) == (span.path, span.line)
                old = is_there and found_at(fact, site) == finding.found and _as_stated(fact, site)
                if old:
                    return Swap(claim, fact, old, site, settings.file_set)
        return None


def _are_strangers(old: Site, new: Site) -> bool:
    """One thing was deleted, and another happens to stand where it stood."""
    if old.is_name and new.is_name:
        is_alike = not set(stems(old.text or "")).isdisjoint(stems(new.text or ""))
        is_wire_name = old.start == new.start and old.file is new.file
        return not (is_alike or is_wire_name or _shape(old) == _shape(new))
    names = [set(stems(site.use.label)) - COMMON for site in (old, new)]
    are_settings = old.amount and new.amount and old.use.whole and new.use.whole
    return bool(are_settings) and all(names) and names[0].isdisjoint(names[1])


def _is_in_more_pieces(old: Site, new: Site) -> bool:
    are_strings = old.text and not (old.amount or old.is_name or new.is_name)
    return bool(are_strings) and _strings_beside(new) > _strings_beside(old)


def _strings_beside(site: Site) -> int:
    return sum(other.text is not None for other in site.file.sites(site.line, site.line))


def _pieces(site: Site) -> list[str]:
    """Its text, and that of the strings which are joined on to it as a path."""
    code, pieces, end = site.file.code, [site.text] if site.text else [], site.end
    call = code[site.file.starts[site.line - 1] : site.start].rpartition("(")[0]
    comma = "|," if re.search(r"(?i)(?:join|path|resolve|combine)\w*$", call) else ""
    joint = rf" *(?:/|\)\.(?:join|joinpath|resolve)\({comma}) *"
    for other in site.file.sites(site.line, site.line):
        if other.text and other.start >= end and re.fullmatch(joint, code[end : other.start]):
            pieces.append(other.text)
            end = other.end
    return pieces


def _shape(site: Site) -> str:
    """Its line, without names, numbers or spaces."""
    return re.sub(r"[\w\s]+", "", site.file.lines[site.line - 1])


def _is_same(one: Finding, other: Finding) -> bool:
    places = [(f.fact, f.spec_line, f.location and f.location.span, f.found) for f in (one, other)]
    return places[0] == places[1]


def _as_stated(fact: Fact, site: Site) -> Site | None:
    """The site as it would be if it agreed. None where its unit is anyone's guess."""
    if fact.kind != "number":
        return site._replace(text=fact.text)
    scales = set(possible_scales(fact, site))
    if site.amount is None or not scales:
        return None
    if len(scales) > 1:
        if held_unit(site) is None and fact.unit.dimension == "time":
            return None
        scales = {scale for scale in scales if _is_near(site.amount.value / scale, fact.number)}
    if len(scales) != 1:
        return None
    return site._replace(amount=site.amount._replace(value=fact.number * scales.pop()))


def _is_near(number: float, stated: float) -> bool:
    return round(number, 9).is_integer() and stated / 30 < number < stated * 30
