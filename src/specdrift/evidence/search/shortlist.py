"""The few requirements that a change bears on: BM25, with the diff as the query."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from math import log1p, sqrt
from typing import NamedTuple

from specdrift.code.change import Change
from specdrift.code.diff import Hunk, Side, without_equal
from specdrift.evidence.quoting import edited_line
from specdrift.evidence.search.changed_parts import ChangedPart, changed_parts
from specdrift.evidence.search.requirement_index import RequirementIndex
from specdrift.model.evidence import Location
from specdrift.model.specs import Requirement
from specdrift.text import terms

Scores = dict[int, float]  # by the requirement's number
Weights = dict[int, float]  # by term

# What a term weighs, by where the change has it. A spec describes the old code, so what was
# removed says most, and the more so if it is in an assertion or did not come back.
_FIELDS: tuple[tuple[Callable[[ChangedPart], Counter[int]], float], ...] = (
    (lambda part: part.removed, 1.0),
    (lambda part: part.asserted, 0.7),
    (lambda part: part.added, 0.4),
    (lambda part: part.context, 0.3),
    (lambda part: part.name, 1.2),
    (lambda part: part.path, 0.7),
)
_LOST = 1.0
_IN_TEST, _IN_UNKNOWN_FILE = 0.8, 0.3

# Added to the whole change's score, whose best is 1.
_BEST_PART = 0.5  # so that one small edit is not drowned by a large one beside it
_TAGGED = 0.4  # for an ID in a comment on the changed code
_SAME_SPEC = 0.25  # of the best score in its spec, since a feature's requirements break together

# The list takes those that reach a share of the best score: a low one for the first few places.
_USUAL_LENGTH, _USUAL_SHARE = 9, 0.25
_LONGEST, _CLOSE_SHARE = 20, 0.6
# It also takes the best of each file whose own best reaches this share of any file's.
_FILE_SHARE = 0.15
_FAINT = 0.3  # a score below this rests on one common word, or less
_FEW_HOLDERS = 25  # a part is scored only on the terms that at most this many, or a tenth, have
_PARTS_SHOWN = 3
_LINES_COMPARED = 30


class ShortlistEntry(NamedTuple):
    number: int  # of the requirement, among those given
    parts: list[ChangedPart]  # the changed definitions that put it there, the strongest first
    strength: float  # about 1 for each rare term that it shares with the change
    lead: float  # the share of its score by which it beats all the others, if it does


class Shortlist:
    def __init__(
        self, change: Change, paths: Sequence[str], requirements: Sequence[Requirement]
    ) -> None:
        """`paths` are the changed files to go by."""
        self._requirements = requirements
        self._after = change.after.snapshot
        self._parts = changed_parts(change, paths)
        self._gains: dict[str, list[Scores]] = {}  # by a changed text, from each of its terms
        self.matches: list[ShortlistEntry] = []  # best first
        if self._parts and requirements:
            self._index = RequirementIndex(requirements, change.after.store)
            self.matches = self._rank()

    def locations(self, match: ShortlistEntry) -> tuple[Location, ...]:
        """In each of its first parts, the changed lines that share most with the requirement."""

        def likeness(text: str) -> float:
            if text not in self._gains:
                self._gains[text] = list(filter(None, map(self._index.gains, terms.counted(text))))
            return sum([gains.get(match.number, 0) for gains in self._gains[text]])

        found = []
        for part in match.parts[:_PARTS_SHOWN]:
            edits = [h for h in map(_without_respaced, part.hunks) if h.old.lines or h.new.lines]
            hunk, *others = hunks = edits or part.hunks
            if others:
                hunk = max(hunks, key=lambda h: 2 * likeness(h.old.text) + likeness(h.new.text))
            found.append(_location(hunk, likeness, part.file not in self._after))
        return tuple(found)

    def _rank(self) -> list[ShortlistEntry]:
        lost = _lost_terms(self._parts)
        whole = self._scores(_weights(self._parts, lost), self._index.size)
        few = max(_FEW_HOLDERS, self._index.size // 10)
        by_part = [self._scores(_weights([part], lost), few) for part in self._parts]
        tagged = self._tagged()
        if not tagged and max(whole.values(), default=0) < _FAINT:
            return []

        best = max(whole.values(), default=1)
        scores = defaultdict(float, {n: score / best for n, score in whole.items()})
        for number, score in _best_in_any_part(by_part).items():
            scores[number] += _BEST_PART * score
        for number, (share, _) in tagged.items():
            scores[number] += _TAGGED * share
        listed = _cut(self._with_neighbours(scores))
        listed += [n for n in self._best_of_each_file(by_part) if n not in listed]

        def parts_for(number: int) -> list[ChangedPart]:
            citing = tagged[number][1] if number in tagged else []
            own = [place for place, found in enumerate(by_part) if number in found]
            own.sort(key=lambda place: (place not in citing, -by_part[place][number]))
            return [self._parts[place] for place in dict.fromkeys([*own, *citing])] or self._parts

        top, second, *_ = [*sorted(scores.values(), reverse=True), 0]
        leads = {n: 1 - second / top for n in listed if scores[n] == top}
        return [ShortlistEntry(n, parts_for(n), whole.get(n, 0), leads.get(n, 0)) for n in listed]

    def _scores(self, weights: Weights, most_holders: int) -> Scores:
        scores: Scores = defaultdict(float)
        for term, weight in weights.items():
            gains = self._index.gains(term)
            if len(gains) <= most_holders:
                for number, gain in gains.items():
                    scores[number] += weight * gain
        return scores

    def _tagged(self) -> dict[int, tuple[float, list[int]]]:
        """The requirements that changed code cites, each with its share and the citing parts."""
        citing: dict[int, list[int]] = defaultdict(list)
        for place, part in enumerate(self._parts):
            for tag in part.tags:
                citing[tag].append(place)
        holders: dict[int, list[int]] = defaultdict(list)
        for number, requirement in enumerate(self._requirements if citing else ()):
            holders[terms.tag(requirement.id)].append(number)
        found: dict[int, tuple[float, list[int]]] = {}
        for tag, places in citing.items():
            # New code that cites a requirement is building it, and is less likely to break it.
            share = 1 if any(self._parts[place].removed for place in places) else 0.5
            # Every Kiro spec has a 3.2, and every spec-kit feature an FR-001.
            found |= {number: (share / len(holders[tag]), places) for number in holders[tag]}
        return found

    def _with_neighbours(self, scores: Scores) -> Scores:
        spec_of = {number: self._requirements[number].span.path for number in scores}
        best: dict[str, float] = defaultdict(float)
        for number, score in scores.items():
            best[spec_of[number]] = max(best[spec_of[number]], score)
        return {n: score + _SAME_SPEC * best[spec_of[n]] for n, score in scores.items()}

    def _best_of_each_file(self, by_part: list[Scores]) -> list[int]:
        """So that each part of a large change is covered."""
        best: dict[str, tuple[float, int]] = {}
        for part, scores in zip(self._parts, by_part, strict=True):
            if scores:
                top = max(scores, key=scores.__getitem__)
                best[part.file] = max(best.get(part.file, (0, 0)), (scores[top], top))
        ordered = sorted(best.values(), reverse=True)
        least = max(_FAINT, _FILE_SHARE * ordered[0][0]) if ordered else 0
        return list(dict.fromkeys(number for score, number in ordered if score >= least))


def _lost_terms(parts: list[ChangedPart]) -> dict[bool, Counter[int]]:
    """How many fewer of each term the tests have (True), and the other code (False)."""
    removed: dict[bool, Counter[int]] = {False: Counter(), True: Counter()}
    added: dict[bool, Counter[int]] = {False: Counter(), True: Counter()}
    for part in parts:
        removed[part.is_test].update(part.removed)
        added[part.is_test].update(part.added)
    return {in_test: removed[in_test] - added[in_test] for in_test in removed}


def _weights(parts: list[ChangedPart], lost: dict[bool, Counter[int]]) -> Weights:
    """By the logarithm of each count, so that a much repeated name does not take over."""
    groups: dict[tuple[bool, bool], list[ChangedPart]] = defaultdict(list)
    for part in parts:
        groups[part.is_test, part.is_known].append(part)
    weights: Weights = defaultdict(float)
    for (in_test, is_known), own in groups.items():
        share = (_IN_TEST if in_test else 1) * (1 if is_known else _IN_UNKNOWN_FILE)
        totals = [_total([field(part) for part in own]) for field, _ in _FIELDS]
        gone = totals[0] & lost[in_test]
        for counts, weight in zip([*totals, gone], [*(w for _, w in _FIELDS), _LOST], strict=True):
            for term, count in counts.items():
                weights[term] += share * weight * log1p(count)
    return weights


def _total(counters: list[Counter[int]]) -> Counter[int]:
    if len(counters) == 1:
        return counters[0]
    total: Counter[int] = Counter()
    for counts in counters:
        total.update(counts)
    return total


def _best_in_any_part(by_part: list[Scores]) -> Scores:
    """A weak part's best counts for less than a strong part's, though not in proportion."""
    tops = [max(scores.values(), default=0) for scores in by_part]
    strongest = max(tops)
    best: Scores = {}
    for scores, top in zip(by_part, tops, strict=True):
        scale = 1 / sqrt(top * strongest) if top else 0
        for number, score in scores.items():
            if score * scale > best.get(number, 0):
                best[number] = score * scale
    return best


def _cut(scores: Scores) -> list[int]:
    ranked = sorted(scores, key=lambda number: (-scores[number], number))[:_LONGEST]
    return [
        number
        for place, number in enumerate(ranked)
        if scores[number] / scores[ranked[0]]
        >= (_USUAL_SHARE if place < _USUAL_LENGTH else _CLOSE_SHARE)
    ]


def _without_respaced(hunk: Hunk) -> Hunk:
    """A formatter aligns the lines around an edit anew, and those do not show the edit."""
    if not (hunk.old.lines and hunk.new.lines):
        return hunk
    old, new = ({line: "".join(line.text.split()) for line in side.lines} for side in hunk[:2])
    return hunk._replace(
        old=hunk.old._replace(lines=tuple(without_equal(old, new.values()))),
        new=hunk.new._replace(lines=tuple(without_equal(new, old.values()))),
    )


def _location(hunk: Hunk, likeness: Callable[[str], float], is_file_gone: bool) -> Location:
    def likeliest(side: Side) -> int:
        lines = side.lines[:_LINES_COMPARED]
        return max(range(len(lines)), key=lambda n: likeness(lines[n].text)) if lines[1:] else 0

    old, new = hunk.old, hunk.new
    was = likeliest(old)
    # Where lines were replaced one for one, the two that are quoted belong together.
    now = was if len(old.lines) == len(new.lines) else likeliest(new)
    gone, come = old.lines[was] if old.lines else None, new.lines[now] if new.lines else None
    line = come.number if come else gone.number if gone and is_file_gone else new.line
    texts = (each.text if each else None for each in (gone, come))
    return edited_line(new.path, line, new.definition or old.definition, *texts)
