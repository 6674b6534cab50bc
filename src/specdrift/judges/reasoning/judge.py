"""The reasoning judge's front: what is cached is answered here, and the rest is sent on."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from specdrift.code.codebase import Codebase
from specdrift.judges.reasoning import prompts
from specdrift.judges.reasoning.browser import CodeBrowser
from specdrift.judges.reasoning.prompts import Prompt, prompt_for
from specdrift.judges.reasoning.samples import Sample, Slot, settle
from specdrift.judges.reasoning.settings import validate, votes_needed
from specdrift.model.opinions import Opinion
from specdrift.model.problems import Problem
from specdrift.model.questions import Usage
from specdrift.model.settings import ReasonerSettings
from specdrift.model.text import Span, digest
from specdrift.store import Store


class Assignment(NamedTuple):
    statement: str
    spec: Span | None
    spans: tuple[Span, ...]  # where to start reading
    code: Codebase


class _Plan(NamedTuple):
    slots: dict[Assignment, list[Slot]]
    known: dict[Slot, Sample]
    missing: dict[Slot, Prompt]


class Asker:
    """What asking singly and in batches share. With no store, nothing is cached."""

    def __init__(
        self,
        settings: ReasonerSettings,
        store: Store | None,
        concurrency: int = 8,
        on_progress: Callable[[int, int], None] | None = None,
    ) -> None:
        validate(settings)
        self.usage = Usage()
        self._settings = settings
        self._browser_of = cache(CodeBrowser)
        self._store = store or Store()
        self._concurrency = concurrency
        self._on_progress = on_progress or (lambda done, total: None)


class Reasoner(Asker):
    def bodies(self, assignments: Sequence[Assignment]) -> list[str]:
        """The first request, or the command's input, of each uncached sample."""
        return [self._body(prompt) for prompt in self._plan(assignments).missing.values()]

    def answer(self, assignments: Sequence[Assignment]) -> dict[Assignment, Opinion | Problem]:
        plan = self._plan(assignments)
        outcomes: dict[Slot, Opinion | Problem] = {
            slot: sample.opinion(cached=True) for slot, sample in plan.known.items()
        }

        def receive(slot: Slot, outcome: Sample | Problem) -> None:
            if isinstance(outcome, Problem):
                outcomes[slot] = outcome
            else:
                slot.keep(self._store, outcome)
                outcomes[slot] = outcome.opinion(cached=False)
            self._on_progress(len(outcomes) - len(plan.known), len(plan.missing))

        if plan.missing:
            from specdrift.judges.reasoning.sampling import take_samples

            self._on_progress(0, len(plan.missing))
            usage = take_samples(plan.missing, self._settings, self._concurrency, receive)
            self.usage = self.usage.plus(usage)
        agree = votes_needed(self._settings)
        return {
            assignment: settle([outcomes[slot] for slot in slots], agree)
            for assignment, slots in plan.slots.items()
        }

    def _plan(self, assignments: Sequence[Assignment]) -> _Plan:
        plan = _Plan({}, {}, {})
        settings = self._settings
        for assignment in dict.fromkeys(assignments):
            browser = self._browser_of(assignment.code)
            prompt = prompt_for(assignment.statement, assignment.spec, assignment.spans, browser)
            # What a command reads cannot be seen, so its verdict rests on every file.
            scope = browser.whole_state if settings.command else settings.max_steps
            question = (settings.identity, scope, self._body(prompt))
            slots = [Slot(digest(question, n), browser) for n in range(settings.consensus)]
            plan.slots[assignment] = slots
            for slot in slots:
                if sample := slot.recall(self._store):
                    plan.known[slot] = sample
                else:
                    plan.missing[slot] = prompt
        return plan

    def _body(self, prompt: Prompt) -> str:
        if self._settings.agent:
            return prompts.for_agent(prompt.statement, prompt.opening)
        if self._settings.command:
            return prompts.for_command(prompt.statement, prompt.opening)
        messages = prompts.for_chat(prompt.statement, prompt.opening)
        return json.dumps(prompts.chat_request(self._settings, messages))
