"""Taking the samples that are not cached: concurrently, each within its time and its retries."""

import asyncio
from collections.abc import Callable, Mapping

from specdrift.judges.reasoning import prompts
from specdrift.judges.reasoning.backend import Backend, Inquiry
from specdrift.judges.reasoning.briefing import Briefing
from specdrift.judges.reasoning.memory import Sample, Slot
from specdrift.judges.reasoning.threads import Caller
from specdrift.judges.reasoning.verdict import Conclusion, NoVerdict
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.model.questions import Usage
from specdrift.model.settings import ReasonerSettings
from specdrift.text.phrases import plural

Receiver = Callable[[Slot, Sample | Problem], None]


class Sampler:
    def __init__(self, settings: ReasonerSettings, concurrency: int) -> None:
        self._settings = settings
        self._caller = Caller()
        self._turns = asyncio.Semaphore(concurrency)
        self._backend = _backend(settings, self._caller)

    def take(self, briefings: Mapping[Slot, Briefing], receive: Receiver) -> Usage:
        """`receive` gets each outcome with its slot, in the caller's thread."""
        self._caller.run(self._take_all(briefings, receive))
        return self._backend.usage

    async def _take_all(self, briefings: Mapping[Slot, Briefing], receive: Receiver) -> None:
        async def deliver(slot: Slot) -> None:
            outcome = await self._take(briefings[slot])
            await self._caller.do(lambda: receive(slot, outcome))

        try:
            async with asyncio.TaskGroup() as group:
                for slot in briefings:
                    group.create_task(deliver(slot))
        except ExceptionGroup as failed:
            raise failed.exceptions[0] from None
        finally:
            await self._backend.close()

    async def _take(self, briefing: Briefing) -> Sample | Problem:
        try:
            async with self._turns, self._backend.inquire(briefing) as inquiry:
                conclusion = await self._conclude_in_time(inquiry)
        except SpecdriftError as error:
            return error.problem
        return await self._caller.do(
            lambda: Sample.taken(conclusion, inquiry.model, inquiry.lookups, briefing.library)
        )

    async def _conclude_in_time(self, inquiry: Inquiry) -> Conclusion:
        try:
            async with asyncio.timeout(self._settings.timeout):
                return await self._conclude(inquiry)
        except TimeoutError:
            message = f"The reasoner gave no verdict in {self._settings.timeout:g} seconds."
            raise SpecdriftError("reasoner", message, "Raise --reasoner-timeout.", True) from None

    async def _conclude(self, inquiry: Inquiry) -> Conclusion:
        attempts, fault = self._settings.retries + 1, None
        for _ in range(attempts):
            try:
                return await inquiry.attempt(fault and prompts.reminder(fault))
            except NoVerdict as missed:
                fault, quote = missed.fault, missed.quote
        raise SpecdriftError(
            "reasoner",
            f"The reasoner {fault} ({plural(attempts, 'attempt')}){quote and f': {quote!r}'}.",
            'It must answer {"reasoning": "…", "verdict": "pass" | "fail" | "refused"}.'
            " Check that it works, use a stronger model, or raise --retries.",
            retryable=True,
        )


def _backend(settings: ReasonerSettings, caller: Caller) -> Backend:
    if settings.command:
        from specdrift.judges.reasoning.command import CommandBackend

        return CommandBackend(settings.command, caller)
    from specdrift.judges.reasoning.chat import ChatBackend

    return ChatBackend(settings, caller)
