"""A chat model as the reasoner: it reads, lists and searches until it can give a verdict."""

from contextlib import nullcontext
from functools import partial
from typing import Any

from specdrift.judges.http.loop import LoopThread
from specdrift.judges.reasoning import prompts
from specdrift.judges.reasoning.assignments import Prompt
from specdrift.judges.reasoning.batch_prompts import BatchPrompt
from specdrift.judges.reasoning.browser import Lookup
from specdrift.judges.reasoning.completions import Completions
from specdrift.judges.reasoning.messages import Completion, ToolCall
from specdrift.judges.reasoning.tools import Tools
from specdrift.judges.reasoning.truncation import TruncationCheck
from specdrift.judges.reasoning.verdict import Conclusion, NoVerdict, read_conclusion, shorten
from specdrift.model.problems import SpecdriftError
from specdrift.model.questions import Usage
from specdrift.model.settings import ReasonerSettings

MAX_CALLS_PER_STEP = 16
MAX_TOOL_CHARS = 240_000  # in one conversation
_MAX_MODEL_CHARS = 100


class ChatBackend:
    def __init__(self, settings: ReasonerSettings, concurrency: int, loop: LoopThread) -> None:
        self.settings = settings
        self.loop = loop
        self.completions = Completions(settings.url or "", settings.timeout, concurrency)
        self._takes_schema = True

    @property
    def usage(self) -> Usage:
        return self.completions.usage

    def begin(self, prompt: Prompt) -> nullcontext["ChatConversation"]:
        return nullcontext(ChatConversation(self, prompt))

    async def ask(self, prompt: BatchPrompt) -> tuple[str, str]:
        """The reply to a prompt that needs no tools, and the model that gave it."""
        request = prompts.plain_request(self.settings, *prompt)
        completion = await self.completions.create(request)
        TruncationCheck().verify(request["messages"], completion.prompt_tokens)
        model = shorten(completion.model or self.settings.model or "", _MAX_MODEL_CHARS)
        return self.completions.without_key(completion.text), model

    async def complete(
        self, messages: list[dict[str, Any]], may_call: bool, insist: bool
    ) -> Completion:
        """`insist` holds the reply to the verdict's schema, on a server that takes one."""
        if insist and self._takes_schema:
            request = prompts.chat_request(self.settings, messages, may_call=False)
            try:
                return await self.completions.create(
                    request | {"response_format": prompts.VERDICT_FORMAT}
                )
            except SpecdriftError:
                self._takes_schema = False
        return await self.completions.create(
            prompts.chat_request(self.settings, messages, may_call)
        )

    async def close(self) -> None:
        await self.completions.close()


class ChatConversation:
    """A further attempt goes on from the last, so nothing is read twice."""

    def __init__(self, backend: ChatBackend, prompt: Prompt) -> None:
        self.model = backend.settings.model or ""
        self._backend = backend
        self._shown = prompt.lookups
        self._messages = prompts.for_chat(prompt.statement, prompt.opening)
        self._truncation = TruncationCheck()
        self._tools = Tools(prompt.browser)
        self._steps_left = backend.settings.max_steps
        self._room = MAX_TOOL_CHARS

    @property
    def lookups(self) -> list[Lookup]:
        return list(dict.fromkeys((*self._shown, *self._tools.lookups)))

    async def attempt(self, reminder: str | None) -> Conclusion:
        if reminder:
            self._messages.append({"role": "user", "content": reminder})
        # A model that has seen no code yet needs its tools more than a format.
        insist = bool(reminder and self.lookups)
        while (completion := await self._next(insist)).calls:
            may_call = self._steps_left > 0
            await self._run_tools(completion.calls)
            if not may_call:
                raise NoVerdict("went on calling tools past its step limit")
        conclusion = read_conclusion(self._backend.completions.without_key(completion.text))
        if conclusion.verdict != "refused" and not self.lookups:
            raise NoVerdict("gave a verdict without looking at any code")
        return conclusion

    async def _next(self, insist: bool) -> Completion:
        completion = await self._backend.complete(self._messages, self._steps_left > 0, insist)
        self._truncation.verify(self._messages, completion.prompt_tokens)
        self.model = shorten(completion.model or self.model, _MAX_MODEL_CHARS)
        self._messages.append(completion.message)
        return completion

    async def _run_tools(self, calls: list[ToolCall]) -> None:
        """Every call gets a result, since servers refuse a conversation that lacks one."""
        for number, call in enumerate(calls):
            result = "Not run: this is past the limit on tool calls."
            if self._steps_left > 0 and self._room > 0 and number < MAX_CALLS_PER_STEP:
                run_tool = partial(self._tools.call, call.name, call.arguments)
                result = await self._backend.loop.in_caller(run_tool)
                self._room -= len(result)
            self._messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
        self._steps_left = self._steps_left - 1 if self._room > 0 else 0
        if self._steps_left <= 0:
            self._messages[-1]["content"] += f"\n\n{prompts.LAST_STEP}"
