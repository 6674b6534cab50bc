"""Requests to an OpenAI-compatible chat endpoint, and the forms that its replies take."""

import json
from functools import partial
from typing import Any, NamedTuple

from specdrift.judges.http.connection import (
    CertificateError,
    Connection,
    NoReplyError,
    UnreadableError,
    bearer,
)
from specdrift.judges.http.replies import Reply, field, reported_cost
from specdrift.judges.http.retries import Failure, Retrier
from specdrift.judges.reasoning.settings import KEY_VARIABLE, completions_url
from specdrift.judges.reasoning.verdict import shorten
from specdrift.judges.systemone import failures
from specdrift.judges.systemone.keys import checked_key
from specdrift.judges.systemone.providers import variable
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.model.questions import Usage
from specdrift.model.text import estimate_tokens

_EFFORT = "reasoning_effort"
_CHECK_URL = "Check --reasoner-url and --reasoner-model."


class ToolCall(NamedTuple):
    id: str
    name: str
    arguments: str  # JSON, if the model got it right


class Completion(NamedTuple):
    model: str | None
    text: str
    calls: list[ToolCall]
    message: dict[str, Any]  # as it is sent back with the next request
    prompt_tokens: int | None


class Completions:
    def __init__(self, url: str, timeout: float, concurrency: int = 1) -> None:
        self._billed = Usage()
        self._url = completions_url(url)
        self._retrier = Retrier(concurrency, timeout, total=timeout)
        value = variable(KEY_VARIABLE)
        self._key = checked_key(value, KEY_VARIABLE) if value else None
        self._connection = Connection(self._url)
        self._needs_reasoning_off = False

    @property
    def usage(self) -> Usage:
        return self._billed._replace(requests=self._retrier.sent)

    async def create(self, request: dict[str, Any]) -> Completion:
        """GPT-5.6 and later take tools only with their reasoning off.

        Other servers refuse that field, or would reason less, so it is sent only once asked for.
        """
        if not self._needs_reasoning_off:
            try:
                return await self._create(request)
            except SpecdriftError as error:
                if "tools" not in request or _EFFORT not in error.problem.message:
                    raise
                self._needs_reasoning_off = True
        return await self._create(request | {_EFFORT: "none"})

    async def _create(self, request: dict[str, Any]) -> Completion:
        body = json.dumps(request)
        outcome = await self._retrier.request(partial(self._try, body.encode()))
        if isinstance(outcome, Problem):
            raise SpecdriftError(*outcome)
        self._billed = self._billed.plus(_read_usage(outcome.document, body))
        return _read_completion(outcome.document)

    async def close(self) -> None:
        await self._connection.close()

    def without_key(self, text: str) -> str:
        return self._key.hidden_in(text) if self._key else text

    async def _try(self, body: bytes, timeout: float) -> Reply | Failure:
        headers = bearer(self._key and self._key.value)
        try:
            reply = await self._connection.exchange("", body, headers, timeout)
        except CertificateError as error:
            return Failure(error.problem(self._url))
        except UnreadableError as error:
            return Failure(Problem("reasoner", f"{self._url} {error}.", _CHECK_URL))
        except NoReplyError as error:
            return Failure(self._unavailable(str(error)))
        if reply.status == 200 and _message_in(reply.document) is not None:
            return reply
        return Failure(self._explain(reply), reply)

    def _unavailable(self, why: str) -> Problem:
        hint = "Check that the reasoner is running at --reasoner-url, or try again later."
        return Problem("unavailable", f"{self._url} {why}.", hint, retryable=True)

    def _explain(self, reply: Reply) -> Problem:
        url, status = self._url, reply.status
        said = shorten(failures.server_message(reply.document, key=self._key), 200).rstrip(".")
        detail = f"HTTP {status}: {said}" if said else f"HTTP {status}"
        if status == 401:  # such a message often quotes part of the key
            fault = f"refused the key in {KEY_VARIABLE}" if self._key else "needs an API key"
            return Problem("auth", f"{url} {fault} (HTTP 401).", f"Set {KEY_VARIABLE} to its key.")
        if status == 402:
            return Problem("auth", f"The account at {url} has no credit left.", "Add credit.")
        if 300 <= status < 400:
            message = f"{url} redirects elsewhere (HTTP {status}), and nothing is sent on."
            return Problem("reasoner", message, "Give the final address as --reasoner-url.")
        if status in (404, 405):
            return Problem("model", f"{url} has no such endpoint or model ({detail}).", _CHECK_URL)
        if failures.is_transient(reply):
            return self._unavailable(f"is failing ({detail})")
        if status == 200:
            return Problem("reasoner", f"{url} sent no chat completion ({detail}).", _CHECK_URL)
        hint = _CHECK_URL
        if failures.is_over_budget(reply):
            hint = "Give the model a larger context, or lower `max_steps` under [reasoner]."
            return Problem("budget", f"{url} refused the request ({detail}).", hint)
        if "tool" in said.lower() or _EFFORT in said:
            hint = "Use a model that can call tools, or set `max_steps = 0` under [reasoner]."
        return Problem("reasoner", f"{url} refused the request ({detail}).", hint)


def _message_in(document: Any) -> dict[str, Any] | None:
    choices = field(document, "choices")
    message = field(choices[0], "message") if choices and isinstance(choices, list) else None
    return message if isinstance(message, dict) else None


def _read_completion(document: Any) -> Completion:
    message = _message_in(document) or {}
    content, listed = message.get("content"), message.get("tool_calls")
    if isinstance(content, list):
        content = "".join(str(field(part, "text") or "") for part in content)
    text = content if isinstance(content, str) else ""
    # Fields that we do not know stay, since some servers sign their thinking and want it back.
    echoed = {name: value for name, value in message.items() if value}
    echoed |= {"role": "assistant", "content": text}
    entries = listed if isinstance(listed, list) else []
    calls = []
    for number, entry in enumerate(entry for entry in entries if isinstance(entry, dict)):
        arguments = field(entry, "function", "arguments") or "{}"
        call = ToolCall(
            str(entry.get("id") or f"call_{number}"),
            str(field(entry, "function", "name")),
            arguments if isinstance(arguments, str) else json.dumps(arguments),
        )
        function = {"name": call.name, "arguments": call.arguments}
        entry.update(id=call.id, type="function", function=function)
        calls.append(call)
    model = document.get("model")
    model = model if isinstance(model, str) else None
    return Completion(model, text, calls, echoed, _prompt_tokens(document))


def _read_usage(document: Any, body: str) -> Usage:
    counted = _count(document, "prompt_tokens")
    tokens = estimate_tokens(body) if counted is None else counted
    return Usage(0, tokens, reported_cost(document) or 0.0)


def _prompt_tokens(document: Any) -> int | None:
    """Some gateways count what came from their cache apart from the rest."""
    tokens = _count(document, "prompt_tokens")
    if tokens is None:
        return None
    apart = ("cache_read_input_tokens", "cache_creation_input_tokens")
    cached = sum(_count(document, name) or 0 for name in apart)
    cached = cached or _count(document, "prompt_tokens_details", "cached_tokens") or 0
    return tokens + cached if cached > tokens else tokens


def _count(document: Any, *path: str) -> int | None:
    tokens = field(document, "usage", *path)
    return tokens if isinstance(tokens, int) and 0 <= tokens < 1 << 32 else None
