"""What every format says of an audit, in the same words."""

from collections import Counter

from specdrift.model.coverage import (
    AuditedFact,
    AuditedRequirement,
    Coverage,
    Guard,
    StrayTag,
    Unmentioned,
)
from specdrift.model.text import Span
from specdrift.reports.advice import with_hint
from specdrift.reports.places import place
from specdrift.text.phrases import listed, plural

GUARDS: dict[Guard, str] = {
    "fact": "a stated fact",
    "test": "a citing test",
    "model": "a model",
    "nothing": "nothing",
}
_FAULTS = {
    "unknown": "cites no requirement",
    "ambiguous": "is in several specs, and the file does not say which it means",
}
_PLACES_SHOWN = 4


def headline(coverage: Coverage) -> str:
    if not coverage.requirements:
        return "No requirement was audited"
    total = plural(len(coverage.requirements), "requirement")
    return f"{coverage.guarded:,} of {total} guarded ({coverage.percent:g}%)"


def totals(coverage: Coverage) -> list[str]:
    """The lines under the headline."""
    if not coverage.requirements:
        return []
    guards = Counter(item.guard for item in coverage.requirements)
    by = ", ".join(f"{guards[guard]:,} by {words}" for guard, words in GUARDS.items())
    lines = [
        f"A break would be noticed: {by}",
        f"Stated facts: {coverage.count_facts('contradicted'):,} contradicted,"
        f" {coverage.count_facts('not_found'):,} not found,"
        f" {coverage.count_facts('matched'):,} matched",
    ]
    if unconfirmed := sum(len(item.unconfirmed) for item in coverage.requirements):
        lines.append(
            f"The code also lacks {plural(unconfirmed, 'unconfirmed fact')}:"
            " unbuilt, or a sample, or a library's"
        )
    if coverage.unspecified:
        lines.append(f"No spec mentions {plural(len(coverage.unspecified), 'name')} in the code")
    if coverage.stray_tags:
        lines.append(
            f"{plural(len(coverage.stray_tags), 'tag')} could not be tied to a requirement"
        )
    return lines


def status_of(fact: AuditedFact) -> str:
    return fact.status.replace("_", " ")


def fact_line(fact: AuditedFact) -> str:
    return f"{fact.message or fact.text}{f' ({place(fact.place)})' if fact.place else ''}"


def labelled_facts(item: AuditedRequirement) -> list[tuple[str, str]]:
    """Every fact, after its status."""
    facts = [(status_of(fact), fact_line(fact)) for fact in item.facts]
    return [*facts, *(("unconfirmed", fact.text) for fact in item.unconfirmed)]


def stale_facts(item: AuditedRequirement) -> list[AuditedFact]:
    return [fact for fact in item.facts if fact.status != "matched"]


def places(spans: list[Span], every: bool = False) -> str:
    return listed(list(map(place, spans)), len(spans) if every else _PLACES_SHOWN)


def offer_line(offer: Unmentioned) -> str:
    return f"{offer.kind.replace('_', ' ')} {offer.name} ({place(offer.location.span)})"


def tag_line(tag: StrayTag) -> str:
    return f"{tag.text} {_FAULTS[tag.fault]} ({place(tag.place)})"


def notes(coverage: Coverage) -> dict[str, list[str]]:
    """What belongs to no requirement, under its title."""
    found = {
        "Errors": list(map(with_hint, coverage.errors)),
        "Warnings": list(coverage.warnings),
        "In the code, and in no spec": list(map(offer_line, coverage.unspecified)),
        "Tags that are tied to no requirement": list(map(tag_line, coverage.stray_tags)),
    }
    return {title: lines for title, lines in found.items() if lines}
