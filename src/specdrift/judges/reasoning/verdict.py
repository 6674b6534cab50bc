"""Finding the verdict in a reply, whatever prose, fences or JSON envelope surround it."""

import json
import re
from collections.abc import Container, Iterator
from typing import Any, Literal, NamedTuple

from specdrift.code.secrets import mask_secrets

MAX_REASONING_CHARS = 4000
VERDICTS = ("pass", "fail", "refused")
_MAX_QUOTED_CHARS = 160
_MAX_FALSE_STARTS = 200
_MAX_ENVELOPE_DEPTH = 12


class Conclusion(NamedTuple):
    verdict: Literal["pass", "fail", "refused"]
    reasoning: str


class NoVerdict(Exception):
    """An attempt that is worth repeating. `fault` completes "The reasoner …"."""

    def __init__(self, fault: str, said: str = "", hint: str = "") -> None:
        super().__init__(fault)
        self.fault = fault
        self.hint = hint  # where the fault is not in its answer
        self.quote = shorten(said, _MAX_QUOTED_CHARS)


def read_conclusion(reply: str) -> Conclusion:
    found = find_verdicts(reply, VERDICTS)
    # One of them may be quoted from the code, so choosing would let the code judge itself.
    if len({verdict_of(candidate) for candidate in found}) > 1:
        raise NoVerdict("gave verdicts that disagree")
    reasoning = found[-1].get("reasoning")
    if not isinstance(reasoning, str) or not reasoning.strip():
        raise NoVerdict("gave a verdict with no reasoning")
    return Conclusion(verdict_of(found[-1]), shorten(reasoning, MAX_REASONING_CHARS))


def find_verdicts(reply: str, verdicts: Container[str]) -> list[dict[str, Any]]:
    """The JSON objects that give one of `verdicts`. There is at least one."""
    found = list(_verdict_objects(reply, verdicts))
    if not found:
        raise NoVerdict("gave no JSON verdict" if reply.strip() else "said nothing", reply)
    return found


def shorten(text: str, limit: int) -> str:
    """A reasoner's words, made fit for a report and the cache."""
    masked, _ = mask_secrets(text.strip().encode(errors="replace").decode())
    return masked if len(masked) <= limit else f"{masked[: limit - 1]}…"


def verdict_of(candidate: dict[str, Any]) -> Any:
    word = str(candidate.get("verdict")).strip().lower()
    return {"passed": "pass", "failed": "fail"}.get(word, word)


def _verdict_objects(
    value: object, verdicts: Container[str], depth: int = _MAX_ENVELOPE_DEPTH
) -> Iterator[dict[str, Any]]:
    if depth == 0:
        return
    if isinstance(value, dict) and verdict_of(value) in verdicts and "answers" not in value:
        yield value
        return
    for part in _parts(value):
        yield from _verdict_objects(part, verdicts, depth - 1)


def _parts(value: object) -> list[object]:
    if isinstance(value, str):
        return list(_json_objects(_after_thinking(value))) if "verdict" in value else []
    if isinstance(value, dict):
        return [] if _is_side_event(value) else list(value.values())
    return value if isinstance(value, list) else []


def _after_thinking(text: str) -> str:
    if not text.lstrip().startswith("<think>"):
        return text
    return text.partition("</think>")[2]


def _is_side_event(event: dict[str, Any]) -> bool:
    """In an agent's event stream: its prompt, its drafts, and the files that it read."""
    label = f"{event.get('type', '')} {event.get('role', '')}"
    return any(word in label for word in ("tool", "command", "user", "thinking", "reasoning"))


def _json_objects(text: str) -> Iterator[object]:
    decoder = json.JSONDecoder(strict=False)  # models put real line breaks in strings
    opening = re.compile(r'\{\s*"')
    position = false_starts = 0
    while match := opening.search(text, position):
        try:
            value, position = decoder.raw_decode(text, match.start())
        except (ValueError, RecursionError):
            position, false_starts = match.end(), false_starts + 1
            if false_starts > _MAX_FALSE_STARTS:
                raise NoVerdict("gave a reply full of broken JSON") from None
        else:
            yield value
