"""What a change did to the requirements of its specs."""

from collections.abc import Iterator, Sequence

from specdrift.gate.versions import Successors, pair_up
from specdrift.model.specs import Requirement, SpecChange
from specdrift.text.phrases import listed


def spec_changes(
    earlier: Sequence[Requirement], current: Sequence[Requirement]
) -> list[SpecChange]:
    """A requirement that was only moved, renumbered or wrapped anew has not changed."""
    pairs = pair_up(earlier, current)
    paired = set(pairs)
    successors = Successors(new for new in current if new not in paired)
    changes = []
    for old, same in zip(earlier, pairs, strict=True):
        new = same or successors.take(old)
        if new is None or _meaning(old) != _meaning(new):
            changes.append(SpecChange(old, new))
    return changes + [SpecChange(None, new) for new in successors.left]


def _meaning(requirement: Requirement) -> tuple[object, ...]:
    context = [excerpt.text.split() for excerpt in requirement.context]
    return requirement.fingerprint, requirement.level, context


def warnings_of(changes: Sequence[SpecChange]) -> Iterator[str]:
    """A sentence for each way in which the specs ask less, or a check loses its identity."""
    gone: dict[tuple[str, str], list[str]] = {}
    for change in changes:
        old, new = change.before, change.after
        if old is None:
            continue
        if new is None:
            gone.setdefault(("removes", old.span.path), []).append(old.id)
            continue
        name = f"{new.span.path}#{new.id}"
        if change.lowers_level:
            yield f"This change lowers {name} from {old.level} to {new.level}."
        if change.lost_values:
            yield f"This change takes {listed(change.lost_values)} out of {name}."
        keeps_id = old.explicit_id and old.id == new.id
        if not keeps_id and old.fingerprint != new.fingerprint:
            gone.setdefault(("rewords", old.span.path), []).append(old.id)
    for (verb, path), ids in gone.items():
        yield f"This change {verb} {listed(ids)} of {path}."
