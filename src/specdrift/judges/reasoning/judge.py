"""The reasoning judge's front: what is cached is answered here, and the rest is sent on."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from specdrift.code.codebase import Codebase
from specdrift.judges.reasoning import prompts
from specdrift.judges.reasoning.briefing import Assignment, Briefing, brief
from specdrift.judges.reasoning.consensus import settle
from specdrift.judges.reasoning.library import Library
from specdrift.judges.reasoning.memory import Sample, Slot
from specdrift.judges.reasoning.settings import validate, votes_needed
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.model.questions import Opinion, Usage
from specdrift.model.settings import ReasonerSettings
from specdrift.model.text import digest, estimate_tokens
from specdrift.store import Store

__all__ = ["Assignment", "Reasoner"]


class _Plan(NamedTuple):
    slots: dict[Assignment, list[Slot]]
    known: dict[Slot, Sample]
    missing: dict[Slot, Briefing]


class Reasoner:
    """With no store, nothing is cached."""

    def __init__(
        self,
        settings: ReasonerSettings,
        code: Codebase,
        store: Store | None,
        concurrency: int = 8,
        on_progress: Callable[[int, int], None] | None = None,
    ) -> None:
        validate(settings)
        self.usage = Usage()
        self._settings = settings
        self._code = code
        self._library_of = cache(Library)
        self._store = store or Store()
        self._concurrency = concurrency
        self._on_progress = on_progress or (lambda done, total: None)

    def price(self, assignments: Sequence[Assignment]) -> Usage:
        """The first call of each uncached sample. What a reasoner charges is not known."""
        bodies = self.bodies(assignments)
        return Usage(len(bodies), sum(map(estimate_tokens, bodies)))

    def bodies(self, assignments: Sequence[Assignment]) -> list[str]:
        """The first request, or the command's input, of each uncached sample."""
        return [self._opening(briefing) for briefing in self._plan(assignments).missing.values()]

    def answer(self, assignments: Sequence[Assignment]) -> dict[Assignment, Opinion | Problem]:
        plan = self._plan(assignments)
        outcomes: dict[Slot, Opinion | Problem] = {
            slot: sample.opinion(slot.library, cached=True) for slot, sample in plan.known.items()
        }

        def receive(slot: Slot, outcome: Sample | Problem) -> None:
            if isinstance(outcome, Problem):
                outcomes[slot] = outcome
            else:
                slot.keep(self._store, outcome)
                outcomes[slot] = outcome.opinion(slot.library, cached=False)
            self._on_progress(len(outcomes) - len(plan.known), len(plan.missing))

        if plan.missing:
            from specdrift.judges.reasoning.sampling import Sampler

            self._on_progress(0, len(plan.missing))
            try:
                sampler = Sampler(self._settings, self._concurrency)
            except SpecdriftError as error:
                outcomes |= dict.fromkeys(plan.missing, error.problem)
            else:
                self.usage = self.usage.plus(sampler.take(plan.missing, receive))
        agree = votes_needed(self._settings)
        return {
            assignment: settle([outcomes[slot] for slot in slots], agree)
            for assignment, slots in plan.slots.items()
        }

    def close(self) -> None:
        """Nothing is held: each `answer` ends its own connections, processes and scratch files."""

    def _plan(self, assignments: Sequence[Assignment]) -> _Plan:
        plan = _Plan({}, {}, {})
        settings = self._settings
        for assignment in dict.fromkeys(assignments):
            library = self._library_of(assignment.code or self._code)
            briefing = brief(assignment, library)
            # What a command reads cannot be seen, so its verdict rests on every file.
            scope = library.whole_state if settings.command else settings.max_steps
            question = (settings.url, settings.command, scope, self._opening(briefing))
            slots = [Slot(digest(question, n), library) for n in range(settings.consensus)]
            plan.slots[assignment] = slots
            for slot in slots:
                if sample := slot.recall(self._store):
                    plan.known[slot] = sample
                else:
                    plan.missing[slot] = briefing
        return plan

    def _opening(self, briefing: Briefing) -> str:
        if self._settings.command:
            return prompts.for_command(briefing.statement, briefing.opening)
        messages = prompts.for_chat(briefing.statement, briefing.opening)
        return json.dumps(prompts.chat_request(self._settings, messages))
