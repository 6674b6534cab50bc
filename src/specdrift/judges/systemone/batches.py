"""Asks packed into as few requests as the provider's limits allow."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import Any, NamedTuple

from specdrift.judges.systemone.providers import Endpoint
from specdrift.model.problems import Problem
from specdrift.model.questions import Answer, Ask, Question, Usage
from specdrift.model.text import estimate_tokens

# What the service bills on top of the text.
TOKENS_PER_REQUEST = 265
TOKENS_PER_QUESTION = 10


class Batch(NamedTuple):
    """One request. Asks that differ only in name share a question on the wire."""

    state: str
    asks: dict[str, list[Ask]]  # by question id
    tokens: int  # an estimate of what is billed

    @property
    def questions(self) -> dict[str, dict[str, Any]]:
        return {name: wire_question(asks[0].question) for name, asks in self.asks.items()}

    def body(self, model: str) -> str:
        """The state is already JSON, and goes out byte for byte."""
        questions = json.dumps(self.questions, ensure_ascii=False)
        return f'{{"model": {json.dumps(model)}, "state": {self.state}, "questions": {questions}}}'


class Received(NamedTuple):
    """What came of one batch."""

    position: int  # among the batches that were sent since the last were received
    outcomes: dict[str, Answer | Problem]  # by question id
    usage: Usage


def wire_question(question: Question) -> dict[str, Any]:
    wire: dict[str, Any] = {"type": question.type, "instructions": question.instructions}
    if question.type == "score":
        wire["criteria"] = [description for _, description in question.criteria]
    elif question.criteria:
        wire["criteria"] = dict(question.criteria)
    return wire


def pack(asks: Iterable[Ask], endpoint: Endpoint) -> list[Batch]:
    groups: dict[tuple[str, int], dict[Question, list[Ask]]] = {}
    for ask in dict.fromkeys(asks):
        groups.setdefault((ask.state, ask.sample), {}).setdefault(ask.question, []).append(ask)
    return [
        batch for (state, _), group in groups.items() for batch in _split(state, group, endpoint)
    ]


def divide(batch: Batch, endpoint: Endpoint) -> list[Batch]:
    """Its shortest question alone, and then the others in two halves."""
    shortest, *others = sorted(batch.asks.values(), key=lambda asks: _tokens(asks[0].question))
    parts = ([shortest], others[::2], others[1::2])
    return [smaller for part in parts for smaller in pack(chain(*part), endpoint)]


def _tokens(question: Question) -> int:
    text = question.instructions + "".join(map("".join, question.criteria))
    return TOKENS_PER_QUESTION + estimate_tokens(text)


def _split(state: str, group: dict[Question, list[Ask]], endpoint: Endpoint) -> Iterator[Batch]:
    state_tokens = TOKENS_PER_REQUEST + estimate_tokens(state)
    # A state that the user let grow past the budget still leaves its questions their usual room.
    room = endpoint.request_budget - min(state_tokens, endpoint.state_budget)
    named: dict[str, list[Ask]] = {}
    used = 0
    for question, asks in group.items():
        tokens = _tokens(question)
        if named and (used + tokens > room or len(named) == endpoint.preset.max_questions):
            yield Batch(state, named, state_tokens + used)
            named, used = {}, 0
        named[_unused_id(asks[0].name or "q", named)] = asks
        used += tokens
    yield Batch(state, named, state_tokens + used)


def _unused_id(name: str, taken: dict[str, list[Ask]]) -> str:
    if name not in taken:
        return name
    numbered = (f"{name}_{number}" for number in count(len(taken) + 1))
    return next(candidate for candidate in numbered if candidate not in taken)
