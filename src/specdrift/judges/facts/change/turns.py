"""Comparisons whose operator a change turned or loosened."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from specdrift.code.literals.folding import fold
from specdrift.code.literals.values import COMPARISONS, MIRRORED, NAMED_COMPARISONS, Use
from specdrift.code.parsed.file import ParsedFile, Site
from specdrift.code.parsed.file_set import FileSet
from specdrift.judges.facts.change.changes import TargetChange
from specdrift.judges.facts.change.hunks import Atom, ParsedHunk
from specdrift.judges.facts.matching import SIDE, match
from specdrift.judges.facts.stated.facts import Fact
from specdrift.text.words import stems


class ComparedLimit(NamedTuple):
    """Its right side, which has an amount if it is a constant. The use's label is its left."""

    site: Site
    right: str


class TurnedComparison(NamedTuple):
    old: ComparedLimit
    symbol: str  # the new operator, read from the same side
    outcome: str
    hunk: ParsedHunk
    new_line: int


def _comparisons_at(
    file: ParsedFile, start: int, end: int, file_set: FileSet
) -> Iterator[tuple[ComparedLimit, bool]]:
    """The comparison whose operator is at these offsets, read from each side, the mirrored last."""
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
            yield ComparedLimit(site._replace(amount=amount), limit), bool(mirrored)


def is_bounded_by(fact: Fact, turn: TurnedComparison) -> bool:
    """Whether the old comparison had the fact's number, or both the things that it relates."""
    site = turn.old.site
    if site.use.comparison not in SIDE:
        return False
    if fact.kind == "number":
        return bool(match(fact, site))
    left, right = set(stems(site.use.label)), set(stems(turn.old.right))
    far = stems(fact.key)[:3]
    return bool((left - right).intersection(fact.near) and (right - left).intersection(far))


def turns_in(hunks: Sequence[ParsedHunk], change: TargetChange) -> list[TurnedComparison]:
    """Operators that changed in a definition whose branches and order stayed as they were."""
    siblings = defaultdict(list)
    for hunk in change.hunks:
        siblings[hunk.definition].append(hunk)
    turns = []
    for hunk in hunks:
        old, new = hunk.old.file, hunk.new.file
        for gone, come in hunk.edits:
            if old is None or new is None or len(gone) != 1 or len(come) != 1:
                continue
            written = str(gone[0].key), str(come[0].key)
            if all(s in COMPARISONS for s in written) and _rest_stays(siblings[hunk.definition]):
                symbol, line = COMPARISONS[written[1]], new.line_at(come[0].start)
                outcome = f"the code now has {written[1]} for {written[0]}"
                for found, mirrored in _comparisons_at(old, *gone[0][1:3], change.before):
                    turned = MIRRORED[symbol] if mirrored else symbol
                    turns.append(TurnedComparison(found, turned, outcome, hunk, line))
            elif all(s in NAMED_COMPARISONS for s in written) and len(hunk.edits) == 1:
                turns += _turned_keyword(hunk, gone[0], come[0])
    # A limit that changed too is judged as a value.
    revisions = (
        revision
        for hunk in change.hunks
        if turns and hunk.is_one_for_one
        for revision in change.revisions_in(hunk)
    )
    revised = {revision.old.use.label for revision in revisions if revision.old.use.whole}
    return [
        turn
        for turn in turns
        if turn.symbol != turn.old.site.use.comparison
        and turn.old.right.rpartition(".")[2] not in revised
    ]


def _turned_keyword(hunk: ParsedHunk, gone: Atom, come: Atom) -> Iterator[TurnedComparison]:
    """As when a validator's `gt=0` becomes `ge=0`."""
    file = hunk.old.file
    assert file
    line = file.line_at(gone.start)
    for site in file.sites(line, line):
        if site.amount and 0 < site.start - gone.end <= len(" = "):
            use = Use("comparison", site.use.wider, "", NAMED_COMPARISONS[str(gone.key)])
            old = ComparedLimit(site._replace(use=use), site.written)
            outcome = f"the code now has {come.key} for {gone.key}"
            yield TurnedComparison(
                old, NAMED_COMPARISONS[str(come.key)], outcome, hunk, hunk.new.line
            )


def breaks(fact: Fact, turn: TurnedComparison) -> bool:
    """Where the old code had the boundary on the other side, the change may be its fix."""
    old, new = turn.old.site.use.comparison, turn.symbol
    reversed_direction = new in SIDE and old[0] != new[0]
    if not fact.bound:
        return reversed_direction
    return SIDE[fact.bound] == SIDE[old] or (reversed_direction and SIDE[new] != SIDE[fact.bound])


def _rest_stays(siblings: Sequence[ParsedHunk]) -> bool:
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
