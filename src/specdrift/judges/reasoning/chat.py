"""A chat model as the reasoner: it reads, lists and searches until it can give a verdict."""

import re
from contextlib import nullcontext
from functools import partial
from typing import Any

from specdrift.judges.http.loop import LoopThread
from specdrift.judges.reasoning import prompts
from specdrift.judges.reasoning.batch_prompts import BatchPrompt
from specdrift.judges.reasoning.browser import Lookup, Tools
from specdrift.judges.reasoning.completions import Completion, Completions, ToolCall
from specdrift.judges.reasoning.prompts import Prompt
from specdrift.judges.reasoning.verdict import Conclusion, NoVerdict, read_conclusion, shorten
from specdrift.model.problems import SpecdriftError
from specdrift.model.questions import Usage
from specdrift.model.settings import ReasonerSettings

MAX_CALLS_PER_STEP = 16
MAX_TOOL_CHARS = 240_000  # in one conversation
_MAX_MODEL_CHARS = 100

# Tokenizers split text at about these places first, so each piece takes a token or more.
_LETTER = r"A-Za-z\x80-\U0010ffff"
_PIECE = re.compile(rf"[{_LETTER}]+|[0-9]{{1,3}}|[!-/:-@\[-`{{-~]+(?![{_LETTER}])\n*|\n+")
# Room for a thriftier tokenizer, and for a template that leaves the tools out of the last step.
_COUNTED_SHARE = 0.85
_SPARE_TOKENS = 400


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


def _fewest_tokens(messages: list[dict[str, Any]]) -> int:
    """The model's own messages are not counted, since templates drop their thinking."""
    texts = [message["content"] for message in messages if message["role"] != "assistant"]
    return sum(len(_PIECE.findall(text)) for text in texts)


class TruncationCheck:
    """Notices from a server's token counts that it cut a conversation short, as Ollama does."""

    def __init__(self) -> None:
        self._messages = 0  # how many the server last counted
        self._tokens = 0

    def verify(self, messages: list[dict[str, Any]], counted: int | None) -> None:
        if not counted:
            return
        expected = _fewest_tokens(messages)
        added = messages[self._messages :]
        # The server's last count is exact, until a user's turn makes it drop earlier thinking.
        if all(message["role"] != "user" for message in added):
            expected = max(expected, self._tokens + _fewest_tokens(added))
        if counted < expected * _COUNTED_SHARE - _SPARE_TOKENS:
            raise SpecdriftError(
                "budget",
                f"The reasoner's server read {counted:,} tokens of a conversation of about"
                f" {expected:,} or more, so its verdict would not rest on the code.",
                "Give the model a larger context. For Ollama, start it with"
                " `OLLAMA_CONTEXT_LENGTH=32768 ollama serve`.",
            )
        self._messages, self._tokens = len(messages), counted
