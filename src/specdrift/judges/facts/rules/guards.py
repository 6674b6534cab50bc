"""The check that carried a requirement, deleted with nothing in its place."""

from collections.abc import Iterator, Sequence
from math import inf

from specdrift.code.files import is_document
from specdrift.judges.facts.code.changes import TargetChange
from specdrift.judges.facts.code.copies import Place, on_one_path
from specdrift.judges.facts.code.pages import Page
from specdrift.judges.facts.code.removals import Guard, Removal, only_deletes
from specdrift.judges.facts.rules.bearings import CARRIES, MAY_CARRY, Bearing, Bearings
from specdrift.judges.facts.rules.cases import Case
from specdrift.judges.facts.rules.phrases import place_of_loss
from specdrift.judges.facts.rules.ties import (
    Weights,
    best_sum,
    passage_weights,
    shared,
    surroundings,
    weigh,
)
from specdrift.judges.facts.rules.worth import LEAD
from specdrift.model.evidence import Finding
from specdrift.text.words import COMMON, stems

_RUNNER_UP = 0.75
_ROUTINE = 0.8
_UNMAPPED = 0.5
_TELLING = frozenset(stems("log warn print report show display output emit notify"))
_MESSAGES = {
    True: "the check that carried this was deleted, with nothing in its place",
    False: "a check that may have carried this was deleted",
}


def deleted_guards(cases: Sequence[Case], change: TargetChange) -> Iterator[tuple[Case, Finding]]:
    bearings = Bearings(cases)
    is_bare = bool(change.removals) and _is_bare(change)
    for removal in change.removals:
        guard = removal.guard
        if _written_elsewhere(removal, change) or not (ranked := bearings.of(guard)):
            continue
        copies = change.copies(guard)
        if copies and on_one_path(guard, copies, change.after):
            continue
        if not is_bare:
            ranked = [bearing for bearing in ranked if bearing.described] or ranked
        for bearing in ranked[:2]:
            if bearing.tie >= _RUNNER_UP * ranked[0].tie:
                case = bearing.case
                needed = _needed(bearing, removal, change, is_bare)
                certain = bearing.tie >= needed and _is_meant_here(bearing, guard, copies)
                line = case.requirement.span.line + bearing.passage.line
                where = place_of_loss(removal.hunk, guard.head)
                if certain or bearing.described or bearing.tie >= CARRIES:
                    yield case, Finding(certain, "check", _MESSAGES[certain], line, where)


def _is_bare(change: TargetChange) -> bool:
    """Whether the deletion is all that happened: no code came, and no document explains it."""
    whole = change.whole
    return not any(map(is_document, whole.paths)) and only_deletes(whole.hunks(whole.product_paths))


def _needed(bearing: Bearing, removal: Removal, change: TargetChange, is_bare: bool) -> float:
    """The tie that makes it certain."""
    case, guard = bearing.case, removal.guard
    if case.reworded or not removal.alone_in_definition:
        return inf
    if guard.only_logs and _TELLING.isdisjoint(bearing.passage.words):
        return inf
    doubt = _ROUTINE * guard.is_routine + _UNMAPPED * (not case.mapped)
    if is_bare and bearing.described:
        return MAY_CARRY + doubt
    if is_bare and bearing.touches:
        return CARRIES + doubt + _UNMAPPED * (not case.mapped)
    # Among other edits a deletion is often a tidying, above all where its lines were rewritten.
    is_rewritten = bool(removal.hunk.new.lines) and len(removal.hunk.old.lines) > 1
    if not bearing.described or is_rewritten:
        return inf
    # If the spec changed, its requirement may have left with it, and this is only a neighbour.
    is_alone = removal.alone_in_file and case.requirement.span.path not in change.whole.paths
    return CARRIES + doubt + 1.2 * (not is_alone) + 0.8 * (not guard.refuses)


def _is_meant_here(bearing: Bearing, guard: Guard, copies: list[Place]) -> bool:
    """Whether the sentence is about this place, and not about a copy or another feature."""
    spec = passage_weights(bearing.case, bearing.passage, bearing.passage.words)
    here = _placement(spec, guard.page, guard.head)
    if any(_placement(spec, *copy) > here + 2 * LEAD for copy in copies):
        return False
    # With no map, only the names of its function and file say that it is this spec's.
    return bearing.case.mapped or here >= LEAD or bearing.tie >= 2 * CARRIES


def _written_elsewhere(removal: Removal, change: TargetChange) -> bool:
    """Whether the change adds code about the same thing, be it a helper, a schema or a type."""
    subject = set(stems(removal.guard.text)) - {"error", "null"}
    for words in change.whole.gained_stems.values():
        common = subject & words
        if common - COMMON and len(common) >= min(2, len(subject - COMMON)):
            return True
    return False


def _placement(spec: Weights, page: Page, line: int) -> float:
    return best_sum(shared(spec, weigh(*surroundings(page, line)[-2:])).values())
