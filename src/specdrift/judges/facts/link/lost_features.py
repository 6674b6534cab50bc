"""Links from code that a change deleted to a requirement that is plainly about it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from math import log1p

from specdrift.judges.facts.change.changes import TargetChange
from specdrift.judges.facts.change.deletions import Deletion
from specdrift.judges.facts.change.product import is_incidental
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.link.phrases import place_of_loss, quoted
from specdrift.judges.facts.link.place import file_features
from specdrift.judges.facts.link.scores import DOUBTS, UNUSED, Link, Weights, present, score
from specdrift.judges.facts.link.words import cites, overlap, rings, shared
from specdrift.model.evidence import Finding
from specdrift.text.words import COMMON, STOP_WORDS, pieces, stems

_PLACES = 5  # of the shortlist
_MOST_PHRASES = 8
_SHORTEST_PHRASE = 7
_REGAINED = 0.67
_TAG_GONE = "no code cites the requirement any more"
_PHRASES_GONE = "its phrases are gone from the code"


def lost_features(
    claims: Sequence[ParsedClaim], change: TargetChange, weights: Weights
) -> Iterator[Link]:
    for claim in claims:
        # Whoever edits a requirement has seen what the change does to it.
        is_listed = claim.place is not None and claim.place < _PLACES and not claim.reworded
        if is_listed and change.deletions:
            yield from _link(claim, change, weights)


def _link(claim: ParsedClaim, change: TargetChange, weights: Weights) -> Iterator[Link]:
    requirement, statements, whole = claim.requirement, claim.stated.statements, change.whole
    cited = [each for each in change.deletions if cites(claim, each.comments)]
    phrases = list(islice(filter(whole.drops, _phrases(requirement.text)), _MOST_PHRASES))
    if not (cited or phrases):
        return
    title = {*stems(requirement.id), *statements[0].words} - COMMON
    spec = rings(title, claim.stated.topic, (w for each in statements for w in each.words))

    def likeness(deletion: Deletion) -> float:
        return overlap(shared(spec, rings(stems(deletion.name), deletion.lost_stems)))

    deletion = max(cited or change.deletions, key=likeness)
    features = present(
        {
            "base score: code was deleted": -1,
            "words in common with the deleted code": likeness(deletion),
            "the deleted code is not the product's own": -is_incidental(
                deletion.hunk.definition[0]
            ),
            UNUSED: -whole.deletes_unused(deletion.hunk.definition[0]),
            "the requirement forbids something": -requirement.prohibition,
        }
    )
    if file := deletion.hunk.old.file:
        features |= file_features(claim, file)
    at_best = {_TAG_GONE: bool(cited), _PHRASES_GONE: log1p(len(phrases))}
    if score(features | at_best, weights) < DOUBTS:
        return
    gone = [phrase for phrase in phrases if not change.after.has(phrase)]
    is_untagged = bool(cited) and not change.after.has(requirement.id)
    if not (gone or is_untagged):
        return
    features |= present(
        {
            _TAG_GONE: is_untagged,
            _PHRASES_GONE: log1p(len(gone)),
            "its file gains most of the deleted code's words": -_is_rewritten(deletion, change),
        }
    )
    what = (
        f"{quoted(deletion.name)}, which this is about,"
        if deletion.is_whole and deletion.name
        else "code that this is about"
    )
    message = f"{what} was deleted with nothing in its place"
    where = place_of_loss(deletion.hunk, deletion.line)
    yield Link(claim, features, Finding(False, "feature", message, requirement.span.line, where))


def _is_rewritten(deletion: Deletion, change: TargetChange) -> bool:
    """A diff shows a rewritten function as lines that went here and lines that came there."""
    if deletion.is_whole:
        return False
    path, lost = deletion.hunk.definition[0], deletion.lost_stems
    return bool(lost) and len(lost & change.stems_added_to(path)) >= _REGAINED * len(lost)


def _phrases(text: str) -> list[str]:
    """Its words and pairs of words, as a name in the code would have them: "rate limit" too."""
    found = []
    for clause in re.split(r"[.,:;\n]", text):
        words = [word.removesuffix("s") for word in pieces(clause) if word not in STOP_WORDS]
        found += [*words, *map("".join, pairwise(words))]
    return [phrase for phrase in dict.fromkeys(found) if len(phrase) >= _SHORTEST_PHRASE]
