"""Experiments in batches that fit in memory. A run of ordinary size is a single batch."""

import gc
from collections.abc import Iterator

from specdrift.pipeline.plan.planning import Plan
from specdrift.probes.experiments import Experiment
from specdrift.probes.outcomes import Break
from specdrift.probes.probe import Probe

# Each broken copy has its own index of its target's code, and its own list of every path.
MAX_FILES = 4000
_PATHS_PER_FILE = 200
_FEWEST = 8


def batches(intact: Plan, probes: list[Probe]) -> Iterator[list[tuple[Probe, Experiment]]]:
    """At least one, for the intact code is judged with it. Each is emptied when the next is due."""
    inputs = intact.inputs
    progress = inputs.session.on_progress
    total, done = sum(len(probe.breaks) for probe in probes), 0
    for group in _groups(intact, probes):
        # Whatever is derived from a change is kept with its "before", so each batch has its own.
        before = inputs.apart()
        batch = []
        for probe, tried in group:
            progress(done := done + 1, total)
            batch.append((probe, Experiment(before, probe.cases, tried)))
        yield batch
        if done < total:
            batch.clear()
            del before
            gc.collect()


def _groups(intact: Plan, probes: list[Probe]) -> list[list[tuple[Probe, Break]]]:
    sizes = {case: len(job.code_paths) for job in intact.targets for case in job.cases}
    listing = len(intact.inputs.snapshot.paths) // _PATHS_PER_FILE
    groups: list[list[tuple[Probe, Break]]] = [[]]
    files = 0
    for probe in probes:
        for tried in probe.breaks:
            if files > MAX_FILES and len(groups[-1]) >= _FEWEST:
                groups.append([])
                files = 0
            groups[-1].append((probe, tried))
            files += sizes.get(probe.case, 1) + listing
    return groups
