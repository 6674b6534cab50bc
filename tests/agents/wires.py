"""A reply as each API sends it. A reply is a text, or a dict with a tool's `name` and `input`."""

import json
from uuid import uuid4


def answer(path, body, reply):
    """The content type and text of the response, or None where the path is no model's."""
    path = path.partition("?")[0]
    if path.endswith("/messages"):
        return _messages(body, reply)
    if path.endswith("/responses"):
        return _responses(body, reply)
    if path.endswith("/chat/completions"):
        return _chat(body, reply)
    if path.endswith((":generateContent", ":streamGenerateContent")):
        return _gemini(path, reply)
    return None


def tools_in(body):
    """The name of each tool that a request offers, on any wire."""
    offered = list(body.get("tools") or [])
    for item in body.get("input") or []:
        if isinstance(item, dict):
            offered += item.get("tools") or []
    return [name for tool in offered for name in _names(tool)]


def _names(tool):
    for group in ("functionDeclarations", "tools"):
        if group in tool:
            return [name for member in tool[group] for name in _names(member)]
    return [tool.get("function", tool).get("name") or tool.get("type") or json.dumps(tool)]


def _whole(data):
    return "application/json", json.dumps(data)


def _stream(events, end=""):
    lines = []
    for event in events:
        if "type" in event:
            lines.append(f"event: {event['type']}\n")
        lines.append(f"data: {json.dumps(event)}\n\n")
    return "text/event-stream", "".join(lines) + end


def _messages(body, reply):
    if isinstance(reply, str):
        block, stop = {"type": "text", "text": reply}, "end_turn"
        empty, delta = block | {"text": ""}, {"type": "text_delta", "text": reply}
    else:
        block, stop = {"type": "tool_use", "id": f"toolu_{uuid4().hex}", **reply}, "tool_use"
        empty = block | {"input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply["input"])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{uuid4().hex}", "type": "message", "role": "assistant"}
    message |= {"model": body["model"], "usage": usage}
    if not body.get("stream"):
        return _whole(message | {"content": [block], "stop_reason": stop})
    return _stream(
        [
            {"type": "message_start", "message": message | {"content": []}},
            {"type": "content_block_start", "index": 0, "content_block": empty},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
            {"type": "message_stop"},
        ]
    )


def _responses(body, reply):
    item = {"id": f"item_{uuid4().hex}", "status": "completed"}
    if isinstance(reply, str):
        content = [{"type": "output_text", "text": reply, "annotations": []}]
        item |= {"type": "message", "role": "assistant", "content": content}
    else:
        item |= {"call_id": f"call_{uuid4().hex}", "name": reply["name"]}
        if isinstance(reply["input"], str):  # free text, such as a patch
            item |= {"type": "custom_tool_call", "input": reply["input"]}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(reply["input"])}
    started = {"id": f"resp_{uuid4().hex}", "object": "response", "model": body["model"]}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    response = started | {"status": "completed", "output": [item], "usage": usage}
    if not body.get("stream"):
        return _whole(response)
    return _stream(
        [
            {"type": "response.created", "response": started},
            {"type": "response.output_item.done", "output_index": 0, "item": item},
            {"type": "response.completed", "response": response},
        ]
    )


def _chat(body, reply):
    if isinstance(reply, str):
        message, stop = {"role": "assistant", "content": reply}, "stop"
    else:
        function = {"name": reply["name"], "arguments": json.dumps(reply["input"])}
        call = {"index": 0, "id": f"call_{uuid4().hex}", "type": "function", "function": function}
        message, stop = {"role": "assistant", "content": None, "tool_calls": [call]}, "tool_calls"
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    head = {"id": f"chat_{uuid4().hex}", "created": 0, "model": body["model"], "usage": usage}
    choice = {"index": 0, "finish_reason": stop}
    if not body.get("stream"):
        choices = [choice | {"message": message}]
        return _whole(head | {"object": "chat.completion", "choices": choices})
    chunk = head | {"object": "chat.completion.chunk", "choices": [choice | {"delta": message}]}
    return _stream([chunk], end="data: [DONE]\n\n")


def _gemini(path, reply):
    if isinstance(reply, str):
        part = {"text": reply}
    else:
        part = {"functionCall": {"name": reply["name"], "args": reply["input"]}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2}
    response = {"candidates": [candidate], "usageMetadata": usage}
    return _stream([response]) if path.endswith(":streamGenerateContent") else _whole(response)
