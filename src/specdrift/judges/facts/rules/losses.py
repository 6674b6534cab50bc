"""A stated string or number that a change removed, with no other in its place."""

from collections.abc import Iterator
from math import inf

from specdrift.judges.facts.change.changes import TargetChange
from specdrift.judges.facts.change.hunks import ParsedHunk
from specdrift.judges.facts.rules.claims import ParsedClaim
from specdrift.judges.facts.rules.features import CERTAIN, SUSPECT
from specdrift.judges.facts.rules.links import link_score
from specdrift.judges.facts.rules.matching import Match, match
from specdrift.judges.facts.rules.occurrences import identifiers, occurrences
from specdrift.judges.facts.rules.phrases import place_of_loss, shown
from specdrift.judges.facts.stated.facts import Fact
from specdrift.model.evidence import Finding
from specdrift.text.words import pieces


def removed_values(claim: ParsedClaim, change: TargetChange) -> Iterator[Finding]:
    for fact in claim.facts:
        find = _removed_text if fact.text else _removed_number
        if not claim.newly_states(fact) and (found := find(claim, fact, change)):
            yield found


def _removed_number(claim: ParsedClaim, fact: Fact, change: TargetChange) -> Finding | None:
    """An argument that set a limit or a duration, such as `max_length=80`, and is now left out."""
    if not (fact.bound or fact.unit.dimension) or fact.example:
        return None
    for old, _, hunk in change.dropped_arguments:
        if match(fact, old) and (link := link_score(claim, fact, old)) >= CERTAIN + 0.5:
            left = (
                s
                for file_set in change.outward()
                for s in occurrences(claim, fact, file_set, old.file.path)
            )
            if not any(
                change.whole.is_new(s) or link_score(claim, fact, s) >= link - 1 for s in left
            ):
                certain = link >= certain_removal(claim, hunk) + 1 and not change.whole.gains_code
                message = f"the spec says {shown(fact)}, the code no longer has it"
                return claim.finding(fact, certain, message, place_of_loss(hunk, old.line))
    return None


def _removed_text(claim: ParsedClaim, fact: Fact, change: TargetChange) -> Finding | None:
    """A string that is gone from the whole repository, and not put together from pieces."""
    lost = [r for r in change.revised_texts(fact.text) if match(fact, r.old) > Match.MENTION]
    if not lost:
        return None
    old, new, hunk = max(lost, key=lambda revision: link_score(claim, fact, revision.old))
    link = link_score(claim, fact, old)
    if link < SUSPECT or (new and new.text is not None):
        return None
    words = set(pieces(fact.text)) & set(pieces(old.text or ""))
    if words <= change.whole.added_words or _is_a_file(fact, change):
        return None
    for file_set in change.outward():
        if any(occurrences(claim, fact, file_set, old.file.path)):
            return None
        if fact.kind != "message" and any(identifiers(fact, file_set, old.file.path)):
            return None
    # What took its place may work out the same text at run time.
    rebuilt = new or (fact.kind != "message" and words & set(pieces(hunk.new.text)))
    certain = fact.distinct and not rebuilt and link >= certain_removal(claim, hunk)
    message = f"the spec says {shown(fact)}, the code no longer has it"
    return claim.finding(fact, certain, message, place_of_loss(hunk, old.line))


def _is_a_file(fact: Fact, change: TargetChange) -> bool:
    """A file or a folder of that name needs no mention, and many frameworks make a route of it."""
    name = "/" + fact.text.removeprefix("./").strip("/")
    paths = change.after.parsed.code.snapshot.paths if fact.kind == "path" else ()
    return any(f"{name}/" in f"/{path}/" or f"{name}." in f"/{path}" for path in paths)


def certain_removal(claim: ParsedClaim, hunk: ParsedHunk) -> float:
    """Scripts and pages that are deleted mention much that they did not implement."""
    if claim.reworded:
        return inf  # whoever edited it saw the name, and may have kept it to say that it is gone
    return CERTAIN if claim.mapped else CERTAIN + 0.5 + 0.7 * (hunk.new.file is None)
