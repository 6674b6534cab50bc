"""Sharing a bounded number of mutants among the checks. Each is made only when its turn comes."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from specdrift.evidence.gather import Gathered, gather
from specdrift.pipeline.diagnostics import Collector
from specdrift.pipeline.plan.jobs import TargetJob
from specdrift.pipeline.plan.planning import Plan
from specdrift.probes.mutation.mutations import Mutation, mutant
from specdrift.probes.mutation.sites import mutations_for
from specdrift.probes.outcomes import Break
from specdrift.probes.probe import Probe
from specdrift.text.phrases import plural

T = TypeVar("T")

MAX_FOR_A_CHECK = 6


def add_mutants(plan: Plan, probes: list[Probe], limit: int, notes: Collector) -> None:
    """Every check gets its first mutant before any gets a second."""
    inputs, code = plan.inputs, plan.inputs.code
    jobs = {case: job for job in plan.targets for case in job.cases}
    gathered: dict[tuple[str, str], dict[str, Gathered]] = {}
    exhausted = set()

    def evidence(job: TargetJob) -> dict[str, Gathered]:
        if job.target.identity not in gathered:
            gathered[job.target.identity] = gather(code, job.request(), None)
        return gathered[job.target.identity]

    def mutants_of(probe: Probe) -> Iterator[tuple[Probe, Break]]:
        job, check = jobs[probe.case], probe.case.check
        with notes.isolated():
            mutations = mutations_for(check, code, job.code_paths, evidence(job)[check.key])
            valid = filter(None, (mutant(code, mutation) for mutation in _varied(mutations)))
            yield from ((probe, each) for each in islice(valid, MAX_FOR_A_CHECK))
        exhausted.add(probe)

    mutants = _in_turns(map(mutants_of, probes))
    progress = inputs.session.on_progress
    most = min(limit, len(probes) * MAX_FOR_A_CHECK)
    for made, (probe, each) in enumerate(islice(mutants, limit), 1):
        probe.breaks.append(each)
        progress(made, most)
    if next(mutants, None):
        unreached = [p for p in probes if not (p.breaks or p.has_patch or p in exhausted)]
        for probe in unreached:
            probe.skipped = "--max-mutants was reached"
        left = f", and {plural(len(unreached), 'check')} got none" if unreached else ""
        notes.warn(
            f"Mutants were limited to {limit:,}{left}. Narrow the run, or raise --max-mutants."
        )


def _varied(mutations: Iterable[Mutation]) -> Iterator[Mutation]:
    """One of each kind, and then a second of each."""
    by_kind: dict[str, list[Mutation]] = {}
    for mutation in dict.fromkeys(mutations):
        by_kind.setdefault(mutation.kind, []).append(mutation)
    return _in_turns(by_kind.values())


def _in_turns(groups: Iterable[Iterable[T]]) -> Iterator[T]:
    waiting = deque(map(iter, groups))
    while waiting:
        group = waiting.popleft()
        for item in islice(group, 1):
            yield item
            waiting.append(group)
