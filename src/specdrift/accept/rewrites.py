"""The edits that bring each stated value and name into line with the code."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from specdrift.accept.files import overlap, placed
from specdrift.accept.mentions import Mention, Mentions
from specdrift.accept.names import as_written, renamed
from specdrift.accept.numbers import renumbered
from specdrift.accept.sameness import Subject
from specdrift.accept.swaps import Swap, Swaps
from specdrift.judges.facts.judge import FactsJudge
from specdrift.judges.facts.occurrences import occurrences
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
    wanted: dict[SpecEdit, str] = {}
    for group in groups.values():
        for outcome in specs.rewritten(group):
            if isinstance(outcome, Leftover):
                found.leftovers.append(outcome)
            else:
                wanted.setdefault(outcome, group[0].key)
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
            for finding in _accepted(verdict):
                if requirement and (swap := swaps.behind(requirement, finding)):
                    yield _Drift(verdict.check.key, finding, swap)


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
        blocked = {
            (d.swap.claim.requirement.span, d.swap.fact.line, d.swap.fact.offset) for d in group
        }
        for mentions, jobs in self._mentions:
            is_covered = any(swap.new.file.path in job.code_paths for job in jobs)
            for mention in mentions.of(swap):
                fact, span = mention.fact, mention.claim.requirement.span
                is_blocked = fact is not None and (span, fact.line, fact.offset) in blocked
                sameness = subject.compare(mention, is_blocked)
                if sameness == "other" or self._is_retired(mention):
                    continue
                if sameness == "same" and (is_covered or is_blocked or self._is_near(jobs, swap)):
                    yield self._edit(mention, swap)
                else:
                    written = (fact or swap.fact).written
                    yield Leftover(*mention.place[:2], f"{written} may mean something else here")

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

    def _edit(self, mention: Mention, swap: Swap) -> SpecEdit | Leftover:
        path, line, column = mention.place
        fact, rest = mention.fact or swap.fact, mention.text[column:]
        if fact.kind == "number":
            change = renumbered(fact, as_typed(rest), swap.old, swap.new)
        else:
            new = renamed(swap.fact, swap.old, swap.new)
            change = (as_written(swap.fact), new) if new else None
        if change is None:
            return Leftover(path, line, f"{fact.written} has no plain replacement")
        edit = SpecEdit(path, line, column, *_in_own_spaces(rest, *change), mention.text)
        real = placed(_trimmed(edit), self._inputs.snapshot.read(path).decode())
        return real or Leftover(path, line, f"{fact.written} cannot be placed in this line")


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
