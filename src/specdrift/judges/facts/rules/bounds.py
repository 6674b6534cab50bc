"""A stated bound whose comparison a change turned or loosened."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from specdrift.code.checks.guards import Guard
from specdrift.code.literals.folding import fold
from specdrift.code.literals.values import COMPARISONS, MIRRORED, NAMED_COMPARISONS, Use
from specdrift.code.parsed.file import ParsedFile, Site
from specdrift.code.parsed.file_set import FileSet
from specdrift.judges.facts.change.changes import TargetChange
from specdrift.judges.facts.change.hunks import Atom, ParsedHunk
from specdrift.judges.facts.rules.claims import ParsedClaim
from specdrift.judges.facts.rules.features import CERTAIN, SUSPECT
from specdrift.judges.facts.rules.links import link_score
from specdrift.judges.facts.rules.matching import SIDE, match
from specdrift.judges.facts.rules.phrases import place_of_loss
from specdrift.judges.facts.rules.relevance import CARRIES, RelevanceRanker
from specdrift.judges.facts.stated.facts import Fact
from specdrift.model.evidence import Finding, Location
from specdrift.text.words import stems

_PHRASES = {"<=": "at most", ">=": "at least", "<": "less than", ">": "more than"}


class ComparedLimit(NamedTuple):
    """Its right side, which has an amount if it is a constant. The use's label is its left."""

    site: Site
    right: str
    mirrored: bool


class Turn(NamedTuple):
    old: ComparedLimit
    symbol: str  # the new operator, read from the same side
    outcome: str
    location: Location


def _comparisons_at(
    file: ParsedFile, start: int, end: int, file_set: FileSet
) -> Iterator[ComparedLimit]:
    """The comparison whose operator is at these offsets, read from each side."""
    left, right = file.reader.operands(start, end)
    symbol = COMPARISONS[file.code[start:end]]
    for mirrored, (subject, limit) in enumerate([(left, right), (right, left)]):
        at = file.code.rfind(limit, 0, start) if mirrored else file.code.find(limit, end)
        use = Use("comparison", subject, limit, MIRRORED[symbol] if mirrored else symbol)
        site = Site(file, at, at + len(limit), file.line_at(start), use)
        if subject and limit and at >= 0:
            amount = fold(limit.strip('"'), file.constant_amount)
            if amount is None and not limit.rpartition(".")[2].islower() and "(" not in limit:
                amount = file_set.resolved(site).amount
            yield ComparedLimit(site._replace(amount=amount), limit, bool(mirrored))


def _link(claim: ParsedClaim, fact: Fact, comparison: ComparedLimit) -> float:
    site = comparison.site
    if fact.kind == "number":
        # Zero and one are in too many comparisons to count for much, until a bound is put on them.
        is_sign = bool(fact.bound) and fact.number in (0, 1)
        return link_score(claim, fact, site) + 0.6 * is_sign if match(fact, site) else 0
    if fact.kind != "relation":
        return 0
    left, right = set(stems(site.use.label)), set(stems(comparison.right))
    far = set(stems(fact.key)[:3])
    both_named = (left - right).intersection(fact.near) and (right - left) & far
    return link_score(claim, fact._replace(near=(*fact.near, *far)), site) if both_named else 0


def turns_in(change: TargetChange) -> list[Turn]:
    """Operators that changed in a definition whose branches and order stayed as they were."""
    turns = []
    for hunk in change.hunks:
        old, new = hunk.old.file, hunk.new.file
        for gone, come in hunk.edits:
            if old is None or new is None or len(gone) != 1 or len(come) != 1:
                continue
            written = str(gone[0].key), str(come[0].key)
            if all(s in COMPARISONS for s in written) and _rest_stays(hunk, change.hunks):
                symbol, line = COMPARISONS[written[1]], new.line_at(come[0].start)
                for found in _comparisons_at(old, gone[0].start, gone[0].end, change.before):
                    turned = MIRRORED[symbol] if found.mirrored else symbol
                    outcome = f"the code now has {written[1]} for {written[0]}"
                    where = place_of_loss(hunk, found.site.line, line)
                    turns.append(Turn(found, turned, outcome, where))
            elif all(s in NAMED_COMPARISONS for s in written) and len(hunk.edits) == 1:
                turns += _turned_keyword(hunk, gone[0], come[0])
    # A limit that changed too is judged as a value.
    revised = {revision.old.use.label for revision in change.revisions if revision.old.use.whole}
    return [
        turn
        for turn in turns
        if turn.symbol != turn.old.site.use.comparison
        and turn.old.right.rpartition(".")[2] not in revised
    ]


def _turned_keyword(hunk: ParsedHunk, gone: Atom, come: Atom) -> Iterator[Turn]:
    """As when a validator's `gt=0` becomes `ge=0`."""
    file = hunk.old.file
    assert file
    line = file.line_at(gone.start)
    for site in file.sites(line, line):
        if site.amount and 0 < site.start - gone.end <= len(" = "):
            use = Use("comparison", site.use.wider, "", NAMED_COMPARISONS[str(gone.key)])
            old = ComparedLimit(site._replace(use=use), site.written, mirrored=False)
            outcome = f"the code now has {come.key} for {gone.key}"
            yield Turn(old, NAMED_COMPARISONS[str(come.key)], outcome, place_of_loss(hunk, line))


def turned_bounds(claim: ParsedClaim, turns: Sequence[Turn]) -> Iterator[Finding]:
    for turn in turns:
        old = turn.old.site.use.comparison
        for fact in claim.facts if old in SIDE else ():
            link = 0 if claim.newly_states(fact) else _link(claim, fact, turn.old)
            if link >= SUSPECT:
                certain = link >= CERTAIN and _breaks(fact, old, turn.symbol)
                has_phrase = fact.kind == "number" and fact.bound and not fact.prose
                stated = f"{_PHRASES[fact.bound]} {fact.written}" if has_phrase else fact.written
                message = f"the spec says {stated}, {turn.outcome}"
                found = claim.finding(fact, certain, message, turn.location)
                yield found._replace(fact=f"bound {fact.written}")


def turned_conditions(
    claims: Sequence[ParsedClaim], turns: Sequence[Turn]
) -> Iterator[tuple[ParsedClaim, Finding]]:
    """With no bound stated, a turned condition may as well be a fix. It is worth a look."""
    ranker = RelevanceRanker(claims)
    for turn in turns:
        file, line = turn.old.site.file, turn.old.site.line
        if not turn.old.mirrored:
            guard = Guard(file, (line,), file.lines[line - 1], refuses=True)
            for link, claim, statement, described, _ in ranker.of(guard)[:1]:
                if described and link >= CARRIES and not any(turned_bounds(claim, turns)):
                    message = f"a condition that may carry this was changed: {turn.outcome}"
                    spec_line = claim.requirement.span.line + statement.line
                    yield claim, Finding(False, "condition", message, spec_line, turn.location)


def _breaks(fact: Fact, old: str, new: str) -> bool:
    """Where the old code had the boundary on the other side, the change may be its fix."""
    reversed_direction = new in SIDE and old[0] != new[0]
    if not fact.bound:
        return reversed_direction
    return SIDE[fact.bound] == SIDE[old] or (reversed_direction and SIDE[new] != SIDE[fact.bound])


def _rest_stays(hunk: ParsedHunk, hunks: Sequence[ParsedHunk]) -> bool:
    siblings = [other for other in hunks if other.definition == hunk.definition]
    old_text = "".join(other.old.text for other in siblings)
    new_text = "".join(other.new.text for other in siblings)
    for other in siblings:
        if not other.old.lines:
            return False
        for atom in (atom for gone, come in other.edits for atom in (*gone, *come)):
            text = (atom.site and atom.site.text) or ""
            # Messages that trade places are swapped branches.
            is_wording = " " in text and (text in old_text) != (text in new_text)
            if atom.key not in COMPARISONS and not is_wording:
                return False
    return True
