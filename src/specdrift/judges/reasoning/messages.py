"""Reading a chat completion, in the forms that real servers give it."""

import json
import math
from typing import Any, NamedTuple

from specdrift.judges.http.replies import field
from specdrift.model.questions import Usage
from specdrift.model.text import estimate_tokens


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


def message_in(document: Any) -> dict[str, Any] | None:
    choices = field(document, "choices")
    message = field(choices[0], "message") if choices and isinstance(choices, list) else None
    return message if isinstance(message, dict) else None


def read_completion(document: Any) -> Completion:
    message = message_in(document) or {}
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


def read_usage(document: Any, body: str) -> Usage:
    tokens, cost = _count(document, "prompt_tokens"), field(document, "usage", "cost")
    priced = isinstance(cost, float) and 0 <= cost < math.inf
    return Usage(0, estimate_tokens(body) if tokens is None else tokens, cost if priced else 0.0)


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
