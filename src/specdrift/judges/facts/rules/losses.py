"""A stated string or number that a change removed, with no other in its place."""

from collections.abc import Iterator
from math import inf

from specdrift.judges.facts.code.changes import TargetChange
from specdrift.judges.facts.code.hunks import Hunk
from specdrift.judges.facts.rules.carriers import carriers, identifiers
from specdrift.judges.facts.rules.cases import Case
from specdrift.judges.facts.rules.matching import Match, match
from specdrift.judges.facts.rules.phrases import place_of_loss, shown
from specdrift.judges.facts.rules.ties import score
from specdrift.judges.facts.rules.worth import CERTAIN, SUSPECT
from specdrift.judges.facts.stated.facts import Fact
from specdrift.model.evidence import Finding
from specdrift.text.words import pieces


def removed_values(case: Case, change: TargetChange) -> Iterator[Finding]:
    for fact in case.facts:
        find = _removed_text if fact.text else _removed_number
        if not case.newly_states(fact) and (found := find(case, fact, change)):
            yield found


def _removed_number(case: Case, fact: Fact, change: TargetChange) -> Finding | None:
    """An argument that set a limit or a duration, such as `max_length=80`, and is now left out."""
    if not (fact.bound or fact.unit.dimension) or fact.example:
        return None
    for old, _, hunk in change.dropped_arguments:
        if match(fact, old) and (tie := score(case, fact, old)) >= CERTAIN + 0.5:
            left = (
                s for shelf in change.outward() for s in carriers(case, fact, shelf, old.page.path)
            )
            if not any(change.whole.is_new(s) or score(case, fact, s) >= tie - 1 for s in left):
                certain = tie >= certain_removal(case, hunk) + 1 and not change.whole.gains_code
                message = f"the spec says {shown(fact)}, the code no longer has it"
                return case.finding(fact, certain, message, place_of_loss(hunk, old.line))
    return None


def _removed_text(case: Case, fact: Fact, change: TargetChange) -> Finding | None:
    """A string that is gone from the whole repository, and not put together from pieces."""
    lost = [r for r in change.revised_texts(fact.text) if match(fact, r.old) > Match.MENTION]
    if not lost:
        return None
    old, new, hunk = max(lost, key=lambda revision: score(case, fact, revision.old))
    tie = score(case, fact, old)
    if tie < SUSPECT or (new and new.text is not None):
        return None
    words = set(pieces(fact.text)) & set(pieces(old.text or ""))
    if words <= change.whole.added_words or _is_a_file(fact, change):
        return None
    for shelf in change.outward():
        if any(carriers(case, fact, shelf, old.page.path)):
            return None
        if fact.kind != "message" and any(identifiers(fact, shelf, old.page.path)):
            return None
    # What took its place may work out the same text at run time.
    rebuilt = new or (fact.kind != "message" and words & set(pieces(hunk.new.text)))
    certain = fact.distinct and not rebuilt and tie >= certain_removal(case, hunk)
    message = f"the spec says {shown(fact)}, the code no longer has it"
    return case.finding(fact, certain, message, place_of_loss(hunk, old.line))


def _is_a_file(fact: Fact, change: TargetChange) -> bool:
    """A file or a folder of that name needs no mention, and many frameworks make a route of it."""
    name = "/" + fact.text.removeprefix("./").strip("/")
    paths = change.after.library.code.snapshot.paths if fact.kind == "path" else ()
    return any(f"{name}/" in f"/{path}/" or f"{name}." in f"/{path}" for path in paths)


def certain_removal(case: Case, hunk: Hunk) -> float:
    """Scripts and pages that are deleted mention much that they did not implement."""
    if case.reworded:
        return inf  # whoever edited it saw the name, and may have kept it to say that it is gone
    return CERTAIN if case.mapped else CERTAIN + 0.5 + 0.7 * (hunk.new.page is None)
