"""The values that a requirement stated, and that its new wording does not."""

from specdrift.judges.facts.stated.facts import Fact
from specdrift.judges.facts.stated.reader import read_requirement
from specdrift.model.specs import Requirement


def lost_values(old: Requirement, new: Requirement | None) -> tuple[str, ...]:
    """As the spec wrote them. One that gave way to another of its sort is changed, not lost."""
    then, now = _values(old), _values(new) if new else {}
    fresh = [_sort(fact) for value, fact in now.items() if value not in then]
    lost = []
    for value, fact in then.items():
        if value in now:
            continue
        if _sort(fact) in fresh:
            fresh.remove(_sort(fact))
        else:
            lost.append(fact.written)
    return tuple(dict.fromkeys(lost))


def _values(requirement: Requirement) -> dict[tuple[object, ...], Fact]:
    """Keyed so that "60 seconds" is "1 minute"."""
    return {
        (fact.text, fact.number * fact.unit.value, fact.unit.dimension): fact
        for fact in read_requirement(requirement).facts
        if not fact.example
    }


def _sort(fact: Fact) -> tuple[object, ...]:
    return fact.kind, fact.unit.dimension
