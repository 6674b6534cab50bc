"""The check that carried a requirement, deleted with nothing in its place."""

from collections.abc import Iterator, Sequence
from math import inf

from specdrift.code.checks.copies import FileLine, on_one_path
from specdrift.code.checks.guards import Guard
from specdrift.code.files import is_document
from specdrift.code.parsed.file import ParsedFile
from specdrift.judges.facts.change.changes import TargetChange
from specdrift.judges.facts.change.removals import Removal, only_deletes
from specdrift.judges.facts.rules.claims import ParsedClaim
from specdrift.judges.facts.rules.features import LEAD
from specdrift.judges.facts.rules.links import (
    Weights,
    best_sum,
    shared,
    statement_weights,
    surroundings,
    weigh,
)
from specdrift.judges.facts.rules.phrases import place_of_loss
from specdrift.judges.facts.rules.relevance import CARRIES, MAY_CARRY, Relevance, RelevanceRanker
from specdrift.model.evidence import Finding
from specdrift.text.words import COMMON, stems

_RUNNER_UP = 0.75  # a second requirement with this share of the best score is reported too
# How much more it takes to be certain of a test for a missing value, and of unmapped code.
_ROUTINE = 0.8
_UNMAPPED = 0.5
_TELLING = frozenset(stems("log warn print report show display output emit notify"))
_MESSAGES = {
    True: "the check that carried this was deleted, with nothing in its place",
    False: "a check that may have carried this was deleted",
}


def deleted_guards(
    claims: Sequence[ParsedClaim], change: TargetChange
) -> Iterator[tuple[ParsedClaim, Finding]]:
    ranker = RelevanceRanker(claims)
    is_bare = bool(change.removals) and _is_bare(change)
    for removal in change.removals:
        guard = removal.guard
        if _written_elsewhere(removal, change) or not (ranked := ranker.of(guard)):
            continue
        copies = change.copies(guard)
        if copies and on_one_path(guard, copies, change.after):
            continue
        if not is_bare:
            ranked = [relevance for relevance in ranked if relevance.described] or ranked
        for relevance in ranked[:2]:
            if relevance.link >= _RUNNER_UP * ranked[0].link:
                claim = relevance.claim
                needed = _needed(relevance, removal, change, is_bare)
                certain = relevance.link >= needed and _is_meant_here(relevance, guard, copies)
                line = claim.requirement.span.line + relevance.statement.line
                where = place_of_loss(removal.hunk, guard.head)
                if certain or relevance.described or relevance.link >= CARRIES:
                    yield claim, Finding(certain, "check", _MESSAGES[certain], line, where)


def _is_bare(change: TargetChange) -> bool:
    """Whether the deletion is all that happened: no code came, and no document explains it."""
    whole = change.whole
    return not any(map(is_document, whole.paths)) and only_deletes(whole.hunks(whole.product_paths))


def _needed(relevance: Relevance, removal: Removal, change: TargetChange, is_bare: bool) -> float:
    """The link score that makes it certain."""
    claim, guard = relevance.claim, removal.guard
    if claim.reworded or not removal.alone_in_definition:
        return inf
    if guard.only_logs and _TELLING.isdisjoint(relevance.statement.words):
        return inf
    doubt = _ROUTINE * guard.is_routine + _UNMAPPED * (not claim.mapped)
    if is_bare and relevance.described:
        return MAY_CARRY + doubt
    if is_bare and relevance.touches:
        return CARRIES + doubt + _UNMAPPED * (not claim.mapped)
    # Among other edits a deletion is often a tidying, above all where its lines were rewritten.
    is_rewritten = bool(removal.hunk.new.lines) and len(removal.hunk.old.lines) > 1
    if not relevance.described or is_rewritten:
        return inf
    # If the spec changed, its requirement may have left with it, and this is only a neighbour.
    is_alone = removal.alone_in_file and claim.requirement.span.path not in change.whole.paths
    return CARRIES + doubt + 1.2 * (not is_alone) + 0.8 * (not guard.refuses)


def _is_meant_here(relevance: Relevance, guard: Guard, copies: list[FileLine]) -> bool:
    """Whether the sentence is about this place, and not about a copy or another feature."""
    spec = statement_weights(relevance.claim, relevance.statement, relevance.statement.words)
    here = _placement(spec, guard.file, guard.head)
    if any(_placement(spec, *copy) > here + 2 * LEAD for copy in copies):
        return False
    # With no map, only the names of its function and file say that it is this spec's.
    return relevance.claim.mapped or here >= LEAD or relevance.link >= 2 * CARRIES


def _written_elsewhere(removal: Removal, change: TargetChange) -> bool:
    """Whether the change adds code about the same thing, be it a helper, a schema or a type."""
    subject = set(stems(removal.guard.text)) - {"error", "null"}
    for words in change.whole.gained_stems.values():
        common = subject & words
        if common - COMMON and len(common) >= min(2, len(subject - COMMON)):
            return True
    return False


def _placement(spec: Weights, file: ParsedFile, line: int) -> float:
    return best_sum(shared(spec, weigh(*surroundings(file, line)[-2:])).values())
