"""The edits that bring each stated value and name into line with the code."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from specdrift.accept.derived import derived
from specdrift.accept.files import overlap, placed
from specdrift.accept.losses import deleted
from specdrift.accept.members import without_member
from specdrift.accept.mentions import Mention, Mentions
from specdrift.accept.names import as_written, renamed
from specdrift.accept.numbers import renumbered, with_lead
from specdrift.accept.sameness import Subject, is_past
from specdrift.accept.swaps import Swap, Swaps
from specdrift.judges.facts.judge import FactsJudge
from specdrift.judges.facts.occurrences import occurrences
from specdrift.judges.facts.stated.reader import read_requirement
from specdrift.judges.facts.stated.typography import as_typed
from specdrift.model.evidence import Finding
from specdrift.model.results import Verdict
from specdrift.model.specs import SpecEdit
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.plan.jobs import TargetJob
from specdrift.pipeline.plan.planning import plan
from specdrift.pipeline.select.retirement import retirement_in
from specdrift.pipeline.select.selection import select


class Leftover(NamedTuple):
    """A line that a person must read."""

    path: str
    line: int
    why: str
    column: int = -1


class Rewrites(NamedTuple):
    edits: dict[str, list[SpecEdit]]  # by the key of the check that calls for them
    leftovers: list[Leftover]


class _Drift(NamedTuple):
    key: str
    finding: Finding
    swap: Swap


def rewrites(inputs: Inputs, verdicts: Sequence[Verdict]) -> Rewrites:
    """`verdicts` are those to accept, from a run on `inputs`."""
    groups: dict[object, list[_Drift]] = {}
    for drift in sorted(_drifts(inputs, verdicts), key=lambda drift: -drift.finding.score):
        groups.setdefault(drift.swap.identity, []).append(drift)
    specs, found = _Specs(inputs), Rewrites({}, [])
    outcomes = [
        (group[0].key, each) for group in groups.values() for each in specs.rewritten(group)
    ]
    outcomes += [(v.check.key, each) for v in verdicts for each in specs.shortened(v)]
    wanted: dict[SpecEdit, str] = {}
    for key, outcome in outcomes:
        if isinstance(outcome, SpecEdit):
            wanted.setdefault(outcome, key)
    for _, outcome in outcomes:
        if isinstance(outcome, Leftover) and not any(_covers(edit, outcome) for edit in wanted):
            found.leftovers.append(outcome)
    for edit, key in wanted.items():
        clashes = [other for other in wanted if other != edit and overlap(edit, other)]
        if any(_includes(other, edit) for other in clashes):
            continue
        if not all(_includes(edit, other) for other in clashes):
            why = f"the code has more than one new value for {edit.old}"
            found.leftovers.append(Leftover(edit.path, edit.line, why))
        else:
            found.edits.setdefault(key, []).append(edit)
    return found


def _covers(edit: SpecEdit, leftover: Leftover) -> bool:
    place = SpecEdit(leftover.path, leftover.line, leftover.column, "", "")
    return leftover.column >= 0 and overlap(edit, place)


def _includes(whole: SpecEdit, part: SpecEdit) -> bool:
    """As the edit of a path includes that of a name in it."""
    start = part.column - whole.column
    made = whole.old[:start] + part.new + whole.old[start + len(part.old) :]
    return start >= 0 and len(whole.old) > len(part.old) and made == whole.new


def _drifts(inputs: Inputs, verdicts: Sequence[Verdict]) -> Iterator[_Drift]:
    # The code may follow a newer requirement, and then the older one is history.
    by_key = {v.check.key: v for v in verdicts if v.facts.findings and not v.successor}
    if not by_key:
        return
    judge = FactsJudge(inputs.code, inputs.change)
    for job in plan(select(inputs)).targets:
        swaps = Swaps(job, judge)
        for verdict in (by_key[c.check.key] for c in job.cases if c.check.key in by_key):
            requirement = verdict.check.requirement
            drifts = [
                _Drift(verdict.check.key, finding, swap)
                for finding in _accepted(verdict)
                if requirement and (swap := swaps.behind(requirement, finding))
            ]
            yield from (drift for drift in drifts if not _is_a_guess(drift.swap, drifts))


def _is_a_guess(swap: Swap, drifts: Sequence[_Drift]) -> bool:
    """Of several numbers that are laid to one setting, only the one that it had is about it."""
    was_in_the_code = swap.old.file is not swap.new.file
    return not was_in_the_code and any(
        other.identity[:-1] == swap.identity[:-1] and other.old.amount != swap.old.amount
        for other in (drift.swap for drift in drifts)
    )


def _accepted(verdict: Verdict) -> list[Finding]:
    findings = verdict.facts.findings
    if verdict.reason == "fact":
        return [finding for finding in findings if finding.certain and not finding.standing]
    return [finding for finding in findings if finding.certain or verdict.reason == "suspect"]


class _Specs:
    """All of them, since a run reads only those that its change concerns."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs

    @cached_property
    def _mentions(self) -> list[tuple[Mentions, list[TargetJob]]]:
        inputs = self._inputs
        options = inputs.options._replace(targets=(), shard=None, paths=(), keys=())
        whole = Inputs(inputs.session, options, inputs.detail, inputs.view._replace(befores=()))
        jobs: dict[str, list[TargetJob]] = {}
        for job in plan(select(whole)).targets:
            for spec in job.specs.files:
                jobs.setdefault(spec.path, []).append(job)
        return [
            (Mentions(inputs.spec(path), own[0].target.is_mapped), own)
            for path, own in jobs.items()
        ]

    def rewritten(self, group: list[_Drift]) -> Iterator[SpecEdit | Leftover]:
        """The surest drift of the group says what its value is about."""
        swap = group[0].swap
        subject = Subject(swap)
        for mentions, jobs in self._mentions:
            same, doubtful = self._sorted(group, subject, mentions, jobs)
            yield from (self._edit(mention, swap) for mention in same)
            for mention in doubtful:
                written = (mention.fact or swap.fact).written
                yield _left(mention, f"{written} may mean something else here")
            for mention, step in derived(swap, subject, mentions, same):
                why = f"{(mention.fact or swap.fact).written} may follow from {swap.fact.written}"
                yield _left(mention, why) if step is None else self._edit(mention, swap, step)

    def _sorted(
        self, group: list[_Drift], subject: Subject, mentions: Mentions, jobs: list[TargetJob]
    ) -> tuple[list[Mention], list[Mention]]:
        """One spec's mentions of the thing that changed, and those that may be of it."""
        swap = group[0].swap
        swaps = (drift.swap for drift in group)
        blocked = {(s.claim.requirement.span, s.fact.line, s.fact.offset) for s in swaps}
        is_covered = any(swap.new.file.path in job.code_paths for job in jobs)
        same, unsure = [], []
        for mention in mentions.of(swap.fact, swap.old):
            if self._is_retired(mention):
                continue
            fact, span = mention.fact, mention.claim.requirement.span
            is_blocked = fact is not None and (span, fact.line, fact.offset) in blocked
            sameness = subject.compare(mention, is_blocked)
            if sameness == "same" and (is_covered or is_blocked or self._is_near(jobs, swap)):
                same.append(mention)
            else:
                unsure.append((mention, sameness))
        repeats = [m for m, _ in unsure if any(subject.repeats(m, other) for other in same)]
        doubtful = [m for m, sameness in unsure if sameness != "other" and m not in repeats]
        return same + repeats, doubtful

    def shortened(self, verdict: Verdict) -> Iterator[SpecEdit | Leftover]:
        """The lists of one requirement, without the members that were deleted."""
        requirement, lost = verdict.check.requirement, {each.fact for each in deleted(verdict)}
        if not (requirement and lost) or verdict.successor:
            return
        path, first, last = requirement.span
        mentions, text = Mentions(self._inputs.spec(path), False), self._text(path)
        for fact in read_requirement(requirement).facts:
            if fact.written not in lost or fact.kind == "number":
                continue
            for mention in mentions.of_text(fact):
                if first <= mention.line <= last and not is_past(mention):
                    yield from without_member(mention, text, lost)

    def _text(self, path: str) -> str:
        return self._inputs.snapshot.read(path).decode()

    def _is_near(self, jobs: list[TargetJob], swap: Swap) -> bool:
        """A spec of other code in the same project, which does not have the value itself."""
        path = swap.new.file.path
        if not all(path.startswith(job.project.folder) for job in jobs):
            return False
        judge = FactsJudge(self._inputs.code, None)
        codes = (judge.settings(job.code_paths).file_set for job in jobs)
        return not any(next(occurrences(swap.claim, swap.fact, code), None) for code in codes)

    def _is_retired(self, mention: Mention) -> bool:
        retired = retirement_in(self._inputs, self._inputs.snapshot).successors
        return (mention.path, mention.claim.requirement.id) in retired

    def _edit(self, mention: Mention, swap: Swap, step: int = 0) -> SpecEdit | Leftover:
        path, line, column = mention.place
        fact, rest = mention.fact or swap.fact, mention.text[column:]
        if fact.kind == "number":
            change = renumbered(fact, as_typed(rest), swap.old, swap.new, step)
        else:
            new = renamed(swap.fact, swap.old, swap.new)
            change = (as_written(swap.fact), new) if new else None
        if change is None:
            return _left(mention, f"{fact.written} has no plain replacement")
        old, new = _in_own_spaces(rest, *change)
        lead = with_lead(mention.text[:column], old, new) if fact.kind == "number" else ("", "")
        edit = SpecEdit(
            path, line, column - len(lead[0]), lead[0] + old, lead[1] + new, mention.text
        )
        real = placed(_trimmed(edit), self._text(path))
        return real or _left(mention, f"{fact.written} cannot be placed in this line")


def _left(mention: Mention, why: str) -> Leftover:
    return Leftover(mention.path, mention.line, why, mention.column)


def _in_own_spaces(text: str, old: str, new: str) -> tuple[str, str]:
    """With the typographic spaces that the spec has, where `old` has them as typed."""
    written = text[: len(old)]
    for typed, own in zip(old, written, strict=False):
        if typed != own and typed.isspace():
            new = new.replace(typed, own)
    return written, new


def _trimmed(edit: SpecEdit) -> SpecEdit:
    """Both ends of a range may change, so an edit of one must not cover the other."""
    same = re.match(r"[\d,.]+(?:-|–|\.\.| to | and )", edit.old)
    size = same.end() if same and edit.new.startswith(same[0]) else 0
    return edit._replace(column=edit.column + size, old=edit.old[size:], new=edit.new[size:])
