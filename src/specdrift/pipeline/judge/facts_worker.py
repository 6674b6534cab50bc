"""The worker that parsed a change goes on to judge its facts, as it has the syntax trees.

It reads the change while its parent makes the shortlist, and the parent never loads the judge.
"""

from collections.abc import Callable, Iterable
from itertools import chain
from operator import call
from typing import Any

from specdrift.fork import Channel
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.judge.facts_runner import Runner
from specdrift.pipeline.plan.code_paths import CodePaths
from specdrift.pipeline.select.config_change import ConfigChange
from specdrift.pipeline.select.targets import ResolvedTarget


def serve(
    inputs: Inputs, target: ResolvedTarget, parent: Channel, help_out: Callable[[], object]
) -> None:
    """`parse_ahead` sends the first message. The tasks follow, likely on `target`'s code."""
    runner, paths = Runner(inputs), CodePaths(inputs, ConfigChange(inputs)).of(target)
    judge = runner.judge_for(0)
    steps = chain(judge.preparing(paths), map(call, [help_out]))
    with runner.reading():
        entries, sample = _next_message(parent, steps)
        inputs.store.borrow(entries)
        tasks = _next_message(parent, chain(steps, judge.warming_up(paths, sample)))
    parent.send((runner.run_all(tasks), inputs.store.take_new()))


def _next_message(parent: Channel, steps: Iterable[object]) -> Any:
    """The wait is filled with as many steps as fit."""
    for _ in () if parent.is_ready() else steps:
        if parent.is_ready():
            break
    return parent.receive()
