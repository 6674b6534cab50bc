"""Taking the samples that are not cached: concurrently, each within its time and its retries."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import TypeVar

from specdrift.judges.http.loop import LoopThread
from specdrift.judges.reasoning import prompts
from specdrift.judges.reasoning.batch_prompts import BatchPrompt, item_id
from specdrift.judges.reasoning.chat import ChatBackend
from specdrift.judges.reasoning.programs import AgentBackend, CommandBackend
from specdrift.judges.reasoning.prompts import Prompt
from specdrift.judges.reasoning.rulings import SingleVerdict, read_rulings
from specdrift.judges.reasoning.samples import BatchSample, Sample, SampleCall, Slot
from specdrift.judges.reasoning.verdict import NoVerdict
from specdrift.judges.systemone.failures import TOO_LARGE
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.model.questions import Usage
from specdrift.model.settings import ReasonerSettings
from specdrift.text.phrases import plural

K = TypeVar("K")
T = TypeVar("T")
_Backend = AgentBackend | ChatBackend | CommandBackend


def take_samples(
    missing: Mapping[Slot, Prompt],
    settings: ReasonerSettings,
    concurrency: int,
    receive: Callable[[Slot, Sample | Problem], None],
) -> Usage:
    """`receive` gets each outcome as it comes, in the caller's thread."""

    async def take(slot: Slot, backend: _Backend, loop: LoopThread) -> Sample:
        prompt = missing[slot]
        # What a conversation needs prepared does not count against the reasoner's time.
        async with backend.begin(prompt) as conversation:
            conclusion = await _with_retries(
                lambda fault: conversation.attempt(fault and prompts.reminder(fault)),
                settings,
                'It must answer {"reasoning": "…", "verdict": "pass" | "fail" | "refused"}.',
            )
        model, lookups = conversation.model, conversation.lookups
        return await loop.in_caller(
            lambda: Sample.taken(conclusion, model, lookups, prompt.browser)
        )

    def finish(slot: Slot, outcome: Sample | Problem) -> None:
        # Only a batch can be divided, so here too small a context is the reasoner's fault.
        if isinstance(outcome, Problem) and outcome.kind == "budget":
            outcome = outcome._replace(kind="reasoner")
        receive(slot, outcome)

    return _take_all(list(missing), take, finish, settings, concurrency)


def take_batch_samples(
    calls: Sequence[SampleCall],
    settings: ReasonerSettings,
    concurrency: int,
    receive: Callable[[SampleCall, BatchSample], None],
) -> Usage:
    """The rulings that an attempt gave stand, whatever becomes of the later ones."""
    rulings = {call.key: dict(call.cached.rulings) for call in calls}

    async def take(call: SampleCall, backend: _Backend, _: LoopThread) -> bool:
        """Whether it answered as if there were one statement."""
        given = rulings[call.key]

        def omitted() -> list[int]:
            return [index for index in range(len(call.batch.items)) if index not in given]

        async def attempt(fault: str | None) -> None:
            unanswered = [item_id(index) for index in omitted()]
            prompt = call.prompt.with_reminder(fault, unanswered) if fault else call.prompt
            reply, model = await _reply(backend, prompt)
            given.update(read_rulings(reply, call.batch, model) | given)
            if keys := [call.batch.items[index].key for index in omitted()]:
                others = f" and {len(keys) - 1} more" if keys[1:] else ""
                raise NoVerdict(f"gave no verdict on {keys[0]}{others}")

        try:
            await _with_retries(
                attempt, settings, "It must answer for every requirement in the prompt."
            )
        except SingleVerdict:
            return True
        return False

    def finish(call: SampleCall, outcome: bool | Problem) -> None:
        problem = outcome if isinstance(outcome, Problem) else None
        receive(call, BatchSample(rulings[call.key], problem, outcome is True))

    return _take_all(calls, take, finish, settings, concurrency)


def take_replies(
    wanted: Sequence[BatchPrompt], settings: ReasonerSettings, concurrency: int = 4
) -> dict[BatchPrompt, str | Problem]:
    """For prompts that ask for text, and not for a verdict."""
    replies: dict[BatchPrompt, str | Problem] = {}

    async def take(prompt: BatchPrompt, backend: _Backend, _: LoopThread) -> str:
        reply, _model = await _with_retries(
            lambda _: _reply(backend, prompt), settings, "It must reply."
        )
        return reply

    _take_all(wanted, take, replies.__setitem__, settings, concurrency)
    return replies


async def _reply(backend: _Backend, prompt: BatchPrompt) -> tuple[str, str]:
    """A program can only say in words that a prompt is too large."""
    try:
        return await backend.ask(prompt)
    except NoVerdict as missed:
        if not re.search(TOO_LARGE, missed.quote.lower()):
            raise
        message = f"The reasoner {missed.fault}: {missed.quote!r}."
        raise SpecdriftError("budget", message, "Use a model with a larger context.") from None


def _take_all(
    wanted: Sequence[K],
    take: Callable[[K, _Backend, LoopThread], Awaitable[T]],
    receive: Callable[[K, T | Problem], None],
    settings: ReasonerSettings,
    concurrency: int,
) -> Usage:
    loop = LoopThread()
    backend: _Backend
    try:
        if settings.agent:
            backend = AgentBackend(settings.agent, settings.model)
        elif settings.command:
            backend = CommandBackend(settings.command, loop)
        else:
            backend = ChatBackend(settings, concurrency, loop)
    except SpecdriftError as error:
        loop.close()
        for each in wanted:
            receive(each, error.problem)
        return Usage()
    turns = asyncio.Semaphore(concurrency)

    async def in_turn(each: K) -> T | Problem:
        try:
            async with turns:
                return await take(each, backend, loop)
        except SpecdriftError as error:
            return error.problem

    try:
        started = {loop.start(in_turn(each)): each for each in wanted}
        for done in loop.as_completed(started):
            receive(started[done], done.result())
    finally:
        loop.close(backend.close)
    return backend.usage


async def _with_retries(
    attempt: Callable[[str | None], Awaitable[T]], settings: ReasonerSettings, hint: str
) -> T:
    """An attempt raises NoVerdict if another may do better, and SpecdriftError if not."""
    attempts, fault = settings.retries + 1, None
    try:
        async with asyncio.timeout(settings.timeout):
            for _ in range(attempts):
                try:
                    return await attempt(fault)
                except NoVerdict as missed:
                    fault, quote, own_hint = missed.fault, missed.quote, missed.hint
    except TimeoutError:
        message = f"The reasoner gave no verdict in {settings.timeout:g} s."
        raise SpecdriftError("reasoner", message, "Raise --reasoner-timeout.", True) from None
    said = f": {quote!r}" if quote else ""
    raise SpecdriftError(
        "reasoner",
        f"The reasoner {fault} ({plural(attempts, 'attempt')}){said}.",
        own_hint or f"{hint} Check that it works, use a stronger model, or raise --retries.",
        retryable=True,
    )
