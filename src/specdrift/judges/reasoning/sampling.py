"""Taking the samples that are not cached: concurrently, each within its time and its retries."""

import asyncio
from collections.abc import Callable, Mapping

from specdrift.judges.http.loop import LoopThread
from specdrift.judges.reasoning import prompts
from specdrift.judges.reasoning.assignments import Prompt
from specdrift.judges.reasoning.chat import ChatBackend, ChatConversation
from specdrift.judges.reasoning.command import CommandBackend, CommandConversation
from specdrift.judges.reasoning.samples import Sample, Slot
from specdrift.judges.reasoning.verdict import Conclusion, NoVerdict
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.model.questions import Usage
from specdrift.model.settings import ReasonerSettings
from specdrift.text.phrases import plural


def take_samples(
    missing: Mapping[Slot, Prompt],
    settings: ReasonerSettings,
    concurrency: int,
    receive: Callable[[Slot, Sample | Problem], None],
) -> Usage:
    """`receive` gets each outcome as it comes, in the caller's thread."""
    loop = LoopThread()
    backend: ChatBackend | CommandBackend
    try:
        if settings.command:
            backend = CommandBackend(settings.command, loop)
        else:
            backend = ChatBackend(settings, concurrency, loop)
    except SpecdriftError as error:
        loop.close()
        for slot in missing:
            receive(slot, error.problem)
        return Usage()
    turns = asyncio.Semaphore(concurrency)

    async def take(prompt: Prompt) -> Sample | Problem:
        try:
            # What a conversation needs prepared does not count against the reasoner's time.
            async with turns, backend.begin(prompt) as conversation:
                conclusion = await _conclude_in_time(conversation, settings)
        except SpecdriftError as error:
            return error.problem
        model, lookups = conversation.model, conversation.lookups
        return await loop.in_caller(
            lambda: Sample.taken(conclusion, model, lookups, prompt.browser)
        )

    try:
        slots = {loop.start(take(prompt)): slot for slot, prompt in missing.items()}
        for done in loop.as_completed(slots):
            receive(slots[done], done.result())
    finally:
        loop.close(backend.close)
    return backend.usage


async def _conclude_in_time(
    conversation: ChatConversation | CommandConversation, settings: ReasonerSettings
) -> Conclusion:
    """An attempt raises NoVerdict if another may do better, and SpecdriftError if not."""
    attempts, fault = settings.retries + 1, None
    try:
        async with asyncio.timeout(settings.timeout):
            for _ in range(attempts):
                try:
                    return await conversation.attempt(fault and prompts.reminder(fault))
                except NoVerdict as missed:
                    fault, quote = missed.fault, missed.quote
    except TimeoutError:
        message = f"The reasoner gave no verdict in {settings.timeout:g} seconds."
        raise SpecdriftError("reasoner", message, "Raise --reasoner-timeout.", True) from None
    raise SpecdriftError(
        "reasoner",
        f"The reasoner {fault} ({plural(attempts, 'attempt')}){quote and f': {quote!r}'}.",
        'It must answer {"reasoning": "…", "verdict": "pass" | "fail" | "refused"}.'
        " Check that it works, use a stronger model, or raise --retries.",
        retryable=True,
    )
