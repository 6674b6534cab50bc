"""From a finding to the place in the code where one value took over from another."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from specdrift.accept.names import as_written
from specdrift.code.change import Change
from specdrift.code.diff import tokens
from specdrift.code.parsed.file import Site
from specdrift.code.parsed.file_set import FileSet
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.judge import FactsJudge
from specdrift.judges.facts.link.place import place_features
from specdrift.judges.facts.link.rivals import fit
from specdrift.judges.facts.link.scores import Link, score
from specdrift.judges.facts.link.weights import WEIGHTS
from specdrift.judges.facts.link.words import home_of
from specdrift.judges.facts.matching import found_at, held_unit, names_key, possible_scales
from specdrift.judges.facts.named.settings import Settings
from specdrift.judges.facts.stated.facts import Fact
from specdrift.judges.facts.stated.reader import read_requirement
from specdrift.model.evidence import Finding
from specdrift.model.results import Verdict
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.judge.facts import claims_of
from specdrift.pipeline.plan.planning import plan
from specdrift.pipeline.select.selection import select
from specdrift.text.words import COMMON, stems


class Swap(NamedTuple):
    key: str  # of the check that found it
    finding: Finding
    claim: ParsedClaim
    fact: Fact  # what the finding is about
    old: Site
    new: Site
    code: FileSet  # where the old value may live on, with another meaning

    @property
    def identity(self) -> tuple[object, ...]:
        stated = self.old.amount if self.fact.kind == "number" else self.fact.text
        return self.new.file.path, self.new.start, self.new.amount, stated


def swaps_behind(inputs: Inputs, verdicts: Sequence[Verdict]) -> Iterator[Swap]:
    """A cached finding holds no code, so its change is read again."""
    # The code may follow a newer requirement, and then the older one is history.
    by_key = {v.check.key: v for v in verdicts if v.facts.findings and not v.successor}
    if not by_key:
        return
    judge = FactsJudge(inputs.code, inputs.change)
    for job in plan(select(inputs)).targets:
        own = [by_key[case.check.key] for case in job.cases if case.check.key in by_key]
        if not own:
            continue
        is_mapped, settings = job.target.is_mapped, judge.settings(job.code_paths)
        links = judge.links(claims_of(job), job.code_paths, is_mapped) if inputs.befores else []
        links.sort(key=lambda link: -score(link.features, WEIGHTS))
        for verdict in own:
            if requirement := verdict.check.requirement:
                claim = ParsedClaim(requirement, read_requirement(requirement), is_mapped)
                swaps = list(_swaps_of(verdict, claim, links, settings, inputs.change))
                yield from (swap for swap in swaps if not _is_a_guess(swap, swaps))


def _swaps_of(
    verdict: Verdict,
    claim: ParsedClaim,
    links: list[Link],
    settings: Settings,
    change: Change | None,
) -> Iterator[Swap]:
    own = [link for link in links if link.claim.requirement == claim.requirement]
    for finding in verdict.facts.findings:
        is_drift = finding.certain or verdict.reason == "suspect"
        if not is_drift or (finding.standing and verdict.reason == "fact"):
            continue
        link = next((link for link in own if _is_same(link.finding, finding)), None)
        values = _of_link(link, change) if link else _of_setting(claim, finding, settings)
        if values and not (values[0].text and is_kept(*values)):
            yield Swap(verdict.check.key, finding, claim, *values, settings.file_set)


def _is_a_guess(swap: Swap, swaps: Sequence[Swap]) -> bool:
    """Of several numbers that are laid to one setting, only the one that it had is about it."""
    was_in_the_code = swap.old.file is not swap.new.file
    return not was_in_the_code and any(
        other.identity[:-1] == swap.identity[:-1] and other.old.amount != swap.old.amount
        for other in swaps
    )


def _of_link(link: Link, change: Change | None) -> tuple[Fact, Site, Site] | None:
    """None where nothing, or no plain value, stands in the place of what is stated."""
    if link.cause is None:
        return None
    event = link.cause[1]
    fact, old, new = _best_placed(link.claim, link.cause[0], event.place), event.old, event.new
    if new is None:
        return None
    if old.text and not (old.amount or old.is_name or new.is_name):
        added = _strings_beside(new) - _strings_beside(old)
        then, now = _pieces(old), _pieces(new)
        if 0 < added == len(now) - len(then):  # a path is now joined from more strings
            return fact, old._replace(text="/".join(then)), new._replace(text="/".join(now))
        if added > 0 and not _is_swapped_alone(old, new, change):
            return None  # any of the new strings may be its successor
    if event.kind in ("removed", "turned") or _are_strangers(old, new):
        return None
    # `200 OK` is not the "ok" of the code, where the requirement has both.
    if fact.written != old.text and fact.written.casefold() == (old.text or "").casefold():
        fact = next((other for other in link.claim.facts if other.written == old.text), fact)
    if event.kind == "overridden" and new.amount:
        old = new._replace(amount=new.amount._replace(value=fact.number))
    return fact, old, new


def is_kept(fact: Fact, old: Site, new: Site) -> bool:
    """Whether the changed definition still has the text, so that the statement may still hold."""
    file, written = new.file, as_written(fact)
    _, first, last = file.definition_at(new.line).span
    # What is said of one key or default does not hold by the same value of another.
    is_keyed = written == old.text and (names_key(fact, old) or fact.role == "default")
    for at in file.uses_of(written):
        if first <= file.line_at(at) <= last and not new.start <= at < new.end:
            site = next((each for each in file.sites_at([at]) if each.quotes(at)), None)
            if site and site.text in (written, old.text):
                is_alike = (site.use.label, site.use.whole) == (old.use.label, old.use.whole)
                if is_alike or not is_keyed:
                    return True
            # The member `RESTING` is still there where only its value, "resting", has changed.
            elif not (site or is_keyed) and (old.is_name or written != old.text):
                return True
    return False


def _best_placed(claim: ParsedClaim, fact: Fact, site: Site) -> Fact:
    """Of scenarios that state a value alike, the one that names its file or definition."""
    home = set(home_of(site.file, site.line))
    own = fit(place_features(claim, fact, site))
    alike = (f for f in claim.facts if (f.identity, f.role) == (fact.identity, fact.role))
    tied = (f for f in alike if fit(place_features(claim, f, site)) == own)
    statements = claim.stated.statements
    return max([fact, *tied], key=lambda f: len(home & {*statements[f.statement].around}))


def _is_swapped_alone(old: Site, new: Site, change: Change | None) -> bool:
    """Whether the one took the other's place on some line that gained nothing else."""
    hunks = change.hunks(change.product_paths) if change else []
    return any(
        old.written in then.text and new.written in now.text
        for hunk in hunks
        for then, now in zip(hunk.old.lines, hunk.new.lines, strict=False)
        if _shape(then.text) == _shape(now.text)
    )


def is_carried_through(swap: Swap, change: Change | None) -> bool:
    """A name that most places lose with nothing for it was deleted, and not renamed."""
    old, new = swap.old, swap.new
    if not (change and old.is_name and new.is_name) or old.file is new.file:
        return True
    hunks = change.hunks(change.product_paths)
    sides = [(tokens(hunk.old.text), tokens(hunk.new.text)) for hunk in hunks]
    gains = [
        now.count(new.written) > then.count(new.written)
        for then, now in sides
        if now.count(old.written) < then.count(old.written)
    ]
    return not gains or 2 * sum(gains) > len(gains)


def _of_setting(
    claim: ParsedClaim, finding: Finding, settings: Settings
) -> tuple[Fact, Site, Site] | None:
    """For drift that was committed, where no change shows the old value."""
    at = finding.location and finding.location.span[:2]
    for fact in claim.facts:
        line = claim.requirement.span.line + fact.line
        if fact.written != finding.fact or line != finding.spec_line:
            continue
        for site in settings.named_by(claim, fact):
            is_found = (site.file.path, site.line) == at and found_at(fact, site) == finding.found
            if is_found and (old := _as_stated(fact, site)):
                return fact, old, site
    return None


def _are_strangers(old: Site, new: Site) -> bool:
    """One thing was deleted, and another happens to stand where it stood."""
    if old.is_name and new.is_name:
        is_alike = not set(stems(old.text or "")).isdisjoint(stems(new.text or ""))
        is_wire_name = old.start == new.start and old.file is new.file
        shapes = {_shape(site.file.lines[site.line - 1]) for site in (old, new)}
        return not (is_alike or is_wire_name or len(shapes) == 1)
    names = [set(stems(site.use.label)) - COMMON for site in (old, new)]
    are_settings = old.amount and new.amount and old.use.whole and new.use.whole
    return bool(are_settings) and all(names) and names[0].isdisjoint(names[1])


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


def _shape(line: str) -> str:
    """Without names, numbers or spaces."""
    return re.sub(r"[\w\s]+", "", line)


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
