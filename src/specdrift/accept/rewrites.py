"""The edits that bring each stated value and name into line with the code."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from specdrift.accept.defaults import moved_default
from specdrift.accept.derived import derived
from specdrift.accept.files import lines_of, overlap, placed
from specdrift.accept.members import deleted_facts, without_deleted
from specdrift.accept.mentions import Mention, Mentions
from specdrift.accept.names import as_written, renamed
from specdrift.accept.numbers import renumbered
from specdrift.accept.sameness import Subject, is_foreign
from specdrift.accept.swaps import Swap, is_carried_through, swaps_behind
from specdrift.accept.traces import traces
from specdrift.judges.facts.judge import FactsJudge
from specdrift.judges.facts.occurrences import occurrences
from specdrift.model.evidence import Finding
from specdrift.model.results import Verdict
from specdrift.model.spec_changes import SpecEdit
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
    column: int = -1  # where it is about no one place in the line

    def is_under(self, edit: SpecEdit) -> bool:
        return overlap(edit, SpecEdit(self.path, self.line, max(self.column, 0), "", ""))


class Rewrites(NamedTuple):
    edits: dict[str, list[SpecEdit]]  # by the key of the check that calls for them
    leftovers: list[Leftover]


def rewrites(inputs: Inputs, verdicts: Sequence[Verdict]) -> Rewrites:
    """`verdicts` are those to accept, from a run on `inputs`."""
    groups: dict[object, list[Swap]] = {}
    for swap in sorted(swaps_behind(inputs, verdicts), key=lambda swap: -swap.finding.score):
        groups.setdefault(swap.identity, []).append(swap)
    specs = _Specs(inputs)
    outcomes = [(each, group[0].key) for group in groups.values() for each in specs.swapped(group)]
    swapped = {swap.finding for group in groups.values() for swap in group}
    for verdict in verdicts:
        shrunk = list(without_deleted(verdict, inputs))
        outcomes += [(each, verdict.check.key) for each in shrunk]
        if shrunk:
            outcomes += [(each, verdict.check.key) for each in specs.deleted(verdict)]
        if shrunk or not swapped.isdisjoint(verdict.facts.findings):
            outcomes += [(each, verdict.check.key) for each in _unmended(verdict, swapped, shrunk)]
    wanted = {each: key for each, key in reversed(outcomes) if isinstance(each, SpecEdit)}
    left = (each for each, _ in outcomes if isinstance(each, Leftover))
    found = Rewrites({}, [e for e in left if e.column < 0 or not any(map(e.is_under, wanted))])
    for edit in sorted(wanted):
        clashes = [other for other in wanted if other != edit and overlap(edit, other)]
        if all(_includes(edit, other) for other in clashes):
            found.edits.setdefault(wanted[edit], []).append(edit)
        elif not any(_includes(other, edit) for other in clashes):
            why = f"the code has more than one new value for {edit.old}"
            found.leftovers.append(Leftover(edit.path, edit.line, why))
    return found


def _unmended(
    verdict: Verdict, swapped: set[Finding], shrunk: list[SpecEdit]
) -> Iterator[Leftover]:
    """The rest of a requirement's drift, which a check may let pass once it is edited."""
    for finding in verdict.facts.findings:
        is_cut = any(
            edit.line <= finding.spec_line < edit.line + len(lines_of(edit.old))
            and edit.old.count(finding.fact) > edit.new.count(finding.fact)
            for edit in shrunk
        )
        is_open = finding.certain and not (finding.standing or is_cut or finding in swapped)
        if is_open and verdict.check.spec:
            yield Leftover(verdict.check.spec.path, finding.spec_line, finding.message)


def _includes(whole: SpecEdit, part: SpecEdit) -> bool:
    """As the edit of a path includes that of a name in it."""
    start = part.column - whole.column
    made = whole.old[:start] + part.new + whole.old[start + len(part.old) :]
    return start >= 0 and len(whole.old) > len(part.old) and made == whole.new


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

    def swapped(self, group: list[Swap]) -> Iterator[SpecEdit | Leftover]:
        """The surest swap of the group says what its value is about."""
        swap, subject = group[0], Subject(group[0])
        is_sure = subject.is_sure and is_carried_through(swap, self._inputs.change)
        if not (is_sure or self._inputs.options.keys):
            at = f"{swap.new.file.path}:{swap.new.line}"
            why = f"{swap.fact.written} may not be about {at}. If it is, accept its check by name"
            for each in group:
                yield Leftover(each.claim.requirement.span.path, each.finding.spec_line, why)
            return
        blamed = [(each.claim.requirement, each.fact) for each in group]
        for mentions, jobs in self._mentions:
            same, doubtful = self._compared(group, subject, mentions, jobs)
            yield from (self._edit(mention, swap) for mention in same)
            for mention in doubtful:
                is_blamed = (mention.claim.requirement, mention.fact) in blamed
                moved = moved_default(mention, swap, mentions) if is_blamed else []
                yield from self._placed(mention, moved, "may mean something else here")
            for mention, step in derived(swap, subject, mentions, same):
                why = f"may follow from {swap.fact.written}"
                yield _left(mention, why) if step is None else self._edit(mention, swap, step)

    def _compared(
        self, group: list[Swap], subject: Subject, mentions: Mentions, jobs: list[TargetJob]
    ) -> tuple[list[Mention], list[Mention]]:
        """One spec's mentions of the thing that changed, and those that may be of it."""
        swap = group[0]
        own = (each for each in group if each.claim.requirement.span.path == mentions.path)
        blocked = {at.place for each in own if (at := mentions.at(each.claim, each.fact))}
        is_covered = any(swap.new.file.path in job.code_paths for job in jobs)
        same, unsure = [], []
        for mention in filter(self._is_in_force, mentions.of(swap.fact, swap.old)):
            is_blocked = mention.place in blocked
            sameness = subject.compare(mention, is_blocked)
            if sameness == "same" and (is_covered or is_blocked or self._is_near(jobs, swap)):
                same.append(mention)
            else:
                unsure.append((mention, sameness))
        repeats, doubtful = [], []
        for mention, sameness in unsure:
            if any(subject.repeats(mention, other, mention.place in blocked) for other in same):
                repeats.append(mention)
            elif sameness != "other":
                doubtful.append(mention)
        same += repeats
        for trace in filter(self._is_in_force, traces(swap, mentions)):
            if not (any(map(trace.overlaps, same + doubtful)) or is_foreign(trace, swap)):
                doubtful.append(trace)
        return same, doubtful

    def deleted(self, verdict: Verdict) -> Iterator[Leftover]:
        """Every mention of a name that a list loses."""
        for fact in (fact for fact in deleted_facts(verdict) if fact.distinct):
            found = (each for mentions, _ in self._mentions for each in mentions.of_text(fact))
            yield from (_left(each, "may be gone") for each in filter(self._is_in_force, found))

    def _is_in_force(self, mention: Mention) -> bool:
        retired = retirement_in(self._inputs, self._inputs.snapshot).successors
        return mention.claim.requirement.name not in retired

    def _is_near(self, jobs: list[TargetJob], swap: Swap) -> bool:
        """A spec of other code in the same project, which does not have the value itself."""
        path = swap.new.file.path
        if not all(path.startswith(job.project.folder) for job in jobs):
            return False
        judge = FactsJudge(self._inputs.code, None)
        codes = (judge.settings(job.code_paths).file_set for job in jobs)
        return not any(next(occurrences(swap.claim, swap.fact, code), None) for code in codes)

    def _edit(self, mention: Mention, swap: Swap, step: int = 0) -> SpecEdit | Leftover:
        path, line, column = mention.place
        if mention.fact.kind == "number":
            change = renumbered(mention.fact, mention.text, column, swap.old, swap.new, step)
        else:
            new = renamed(swap.fact, swap.old, swap.new)
            change = (column, as_written(swap.fact), new) if new else None
        if change is None:
            return _left(mention, "has no plain replacement")
        column, old, new = change
        written = mention.text[column : column + len(old)]
        for typed, own in zip(old, written, strict=True):
            if typed.isspace() and typed != own:  # as a no-break space does
                new = new.replace(typed, own)
        edit = SpecEdit(path, line, column, written, new, mention.text)
        return self._placed(mention, [edit], "cannot be placed in this line")[0]

    def _placed(
        self, mention: Mention, edits: list[SpecEdit], why_not: str
    ) -> Sequence[SpecEdit | Leftover]:
        """All of them, or none."""
        if not edits:
            return [_left(mention, why_not)]
        text = self._inputs.snapshot.read(mention.path).decode()
        real = [each for edit in edits if (each := placed(edit, text))]
        return real if len(real) == len(edits) else [_left(mention, why_not)]


def _left(mention: Mention, why: str) -> Leftover:
    return Leftover(mention.path, mention.line, f"{mention.fact.written} {why}", mention.column)
