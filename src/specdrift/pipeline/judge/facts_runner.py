"""Running the facts judge on one target after another."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from specdrift.judges.facts.request import Claim
from specdrift.model.evidence import Omission
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.pipeline.inputs import Inputs

if TYPE_CHECKING:
    from specdrift.judges.facts.judge import FactsJudge
    from specdrift.pipeline.judge.quotes import Sides

# A full run over more files than this is worth a second core, and should not keep them all.
MANY_FILES = 2000
_CHARS_WORTH_A_FORK = 6000


class Task(NamedTuple):
    """One target, against one parent."""

    claims: list[Claim]
    code_paths: list[str]
    is_mapped: bool
    parent: int  # 0 in a full run


class Outcome(NamedTuple):
    reports: list[Any]  # each a FactsReport or, where its findings quote the code, an Unquoted
    unread: list[Omission]


def sides_of(inputs: Inputs, parent: int) -> "Sides":
    return inputs.code, *(change.before for change in inputs.changes[parent : parent + 1])


class Runner:
    def __init__(self, inputs: Inputs) -> None:
        self._unread: dict[str, Omission] = {}
        self._inputs = inputs
        self._judges: dict[int, FactsJudge] = {}
        self._files_held = 0

    def judge_for(self, parent: int) -> "FactsJudge":
        from specdrift.judges.facts.judge import FactsJudge

        inputs = self._inputs
        if parent not in self._judges:
            change = inputs.changes[parent] if inputs.befores else None
            self._judges[parent] = FactsJudge(inputs.code, change)
        return self._judges[parent]

    @contextmanager
    def reading(self) -> Iterator[None]:
        """What a model's evidence left out must not enter a memo that offline runs share."""
        code = self._inputs.code
        by_others, code.omitted = code.omitted, self._unread
        try:
            yield
        finally:
            code.omitted = by_others

    def run_all(self, tasks: Sequence[Task]) -> list[Outcome | Problem]:
        if self._inputs.befores and self._inputs.session.may_fork:
            try:
                with self.reading():
                    self._read_ahead([task for task in tasks if not task.parent])
            except SpecdriftError as error:  # in reading the change, which they all need
                return [error.problem] * len(tasks)
        return list(map(self.run, tasks))

    def _read_ahead(self, tasks: list[Task]) -> None:
        """What the requirements near the change state is read on every core."""
        from specdrift.judges.facts.judge import read_all

        judge, store = self.judge_for(0), self._inputs.store
        new = judge.unread([r for task in tasks for r in judge.near(task.claims, task.is_mapped)])
        if sum(len(requirement.text) for requirement in new) > _CHARS_WORTH_A_FORK:
            from specdrift.pipeline.parallel import cache_ahead

            cache_ahead(self._inputs.session, [partial(read_all, [one], store) for one in new])

    def run(self, task: Task) -> Outcome | Problem:
        from specdrift.pipeline.judge.quotes import unquote

        inputs = self._inputs
        if task.is_mapped and not inputs.befores:
            self._make_room(len(task.code_paths))
        judge = self.judge_for(task.parent)
        try:
            with self.reading():
                reports = judge.judge(task.claims, task.code_paths, task.is_mapped)
        except SpecdriftError as error:
            return error.problem
        omitted = self._unread
        unread = [omitted[path] for path in task.code_paths if path in omitted] if omitted else []
        sides = sides_of(inputs, task.parent)
        changed = inputs.befores[task.parent].changed if inputs.befores else ()
        return Outcome([unquote(r, sides, changed) if r.findings else r for r in reports], unread)

    def _make_room(self, files: int) -> None:
        if self._files_held > MANY_FILES:
            self._judges.clear()
            self._inputs.code.forget()
            self._inputs.store.flush()
            gc.collect(0)
            self._files_held = 0
        self._files_held += files
