"""Telling which earlier requirement each one is, and what a change did to them."""

import re
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import pairwise

from specdrift.model.spec_changes import SpecChange
from specdrift.model.specs import Requirement
from specdrift.text.phrases import listed

Identity = Callable[[Requirement], Hashable]

# Such as spec-kit's FR-001, which every feature's spec has.
_RESTARTING_ID = r"[A-Za-z]+-?\d+[a-z]?"
_NEIGHBOURS = 20  # on each side, so that a rewrite of a large spec takes linear time
# The share of letter pairs that a rewording keeps. Less will do under the same ID or line.
_ALIKE = 0.6
_ALIKE_IN_PLACE = 0.25


def pair_up(
    current: Sequence[Requirement], earlier: Sequence[Requirement]
) -> list[Requirement | None]:
    """For each current requirement, its earlier self. None is used twice.

    By text, then by an ID that the spec spells out. Never by position: Kiro's numbers shift.
    """
    pairs: list[Requirement | None] = [None] * len(current)
    free = dict(enumerate(earlier))

    def match(identity: Identity, identity_then: Identity | None = None) -> None:
        waiting: dict[Hashable, list[int]] = {}
        for index in reversed(free):
            if name := (identity_then or identity)(free[index]):
                waiting.setdefault(name, []).append(index)
        for position, requirement in enumerate(current if waiting else ()):
            if pairs[position] is None and (found := waiting.get(identity(requirement))):
                pairs[position] = free.pop(found.pop())

    match(lambda r: (r.fingerprint, r.name))
    match(lambda r: (r.fingerprint, r.span.path))
    match(lambda r: r.explicit_id and r.name)
    match(lambda r: r.fingerprint)
    # Text that went from one file to another shows a rename, which the reworded ones follow.
    paired = zip(current, pairs, strict=True)
    new_paths = {old.span.path: now.span.path for now, old in paired if old}
    match(
        lambda r: r.name,
        lambda r: r.explicit_id and (new_paths.get(r.span.path), r.id),
    )
    match(lambda r: r.explicit_id and not re.fullmatch(_RESTARTING_ID, r.id) and r.id)
    return pairs


class _Rewordings:
    """New requirements that may be old ones in other words. It is a guess, fit only for reports."""

    def __init__(self, unpaired: Iterable[Requirement]) -> None:
        self.untaken = sorted(unpaired, key=lambda new: new.span)

    def take(self, old: Requirement) -> Requirement | None:
        """The most alike near where it stood. One that spells out an ID would have kept it."""
        at = bisect_left(self.untaken, old.span, key=lambda new: new.span)
        near = self.untaken[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS]
        likeness = {new: _likeness(old, new) for new in near if new.span.path == old.span.path}
        alike = [new for new in likeness if likeness[new] >= _least_likeness(old, new)]
        if (old.explicit_id and old.id in old.text) or not alike:
            return None
        self.untaken.remove(best := max(alike, key=likeness.__getitem__))
        return best


def _least_likeness(old: Requirement, new: Requirement) -> float:
    in_place = old.id == new.id or old.span.line == new.span.line
    return _ALIKE_IN_PLACE if in_place else _ALIKE


def _likeness(old: Requirement, new: Requirement) -> float:
    """By pairs of letters, which need no spaces between words."""
    ours, theirs = set(pairwise(old.statement)), set(pairwise(new.statement))
    return len(ours & theirs) / (len(ours | theirs) or 1)


def spec_changes(
    earlier: Sequence[Requirement], current: Sequence[Requirement]
) -> list[SpecChange]:
    """A requirement that was only moved, renumbered or wrapped anew has not changed."""
    pairs = pair_up(earlier, current)
    paired = set(pairs)
    rewordings = _Rewordings(new for new in current if new not in paired)
    changes = []
    for old, same in zip(earlier, pairs, strict=True):
        new = same or rewordings.take(old)
        if new is None or old.meaning != new.meaning:
            changes.append(SpecChange(old, new))
    return changes + [SpecChange(None, new) for new in rewordings.untaken]


def warnings_of(changes: Sequence[SpecChange]) -> Iterator[str]:
    """A sentence for each way in which the specs ask less, or a check loses its identity."""
    ids_by_edit: dict[tuple[str, str], list[str]] = {}
    for change in changes:
        old, new = change.before, change.after
        if old is None:
            continue
        if new is None:
            verb = "retires" if change.superseded_by else "removes"
            ids_by_edit.setdefault((verb, old.span.path), []).append(old.id)
            continue
        name = f"{new.span.path}#{new.id}"
        if change.lowers_level:
            yield f"This change lowers {name} from {old.level} to {new.level}."
        if change.lost_values:
            yield f"This change takes {listed(change.lost_values)} out of {name}."
        keeps_id = old.explicit_id and old.id == new.id
        if not keeps_id and old.fingerprint != new.fingerprint:
            ids_by_edit.setdefault(("rewords", old.span.path), []).append(old.id)
    for (verb, path), ids in ids_by_edit.items():
        yield f"This change {verb} {listed(ids)} of {path}."
