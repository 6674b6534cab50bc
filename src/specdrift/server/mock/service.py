"""The mock itself."""

import asyncio
import json
import math
import re
from functools import partial
from random import Random

from specdrift.judges.systemone.batches import TOKENS_PER_QUESTION, TOKENS_PER_REQUEST
from specdrift.judges.systemone.contract import BUDGET_MARKER
from specdrift.judges.systemone.providers import DEFAULT_PROVIDER, PROVIDERS
from specdrift.judges.systemone.validation import Json
from specdrift.model.text import estimate_tokens
from specdrift.server.mock.answers import Script, ScriptError, make_answer
from specdrift.server.mock.catalogue import find_fault
from specdrift.server.mock.faults import Handler
from specdrift.server.service import ApiRequest, ApiResponse, Service, error, model_entry

JEV_WINDOW = PROVIDERS[DEFAULT_PROVIDER].window
_MODELS = ("jev-latest", "jev-1.13.0", "jev-1.14.0", "mock")


class Mock(Service):
    """Its settings may be changed while it runs."""

    def __init__(
        self,
        key: str | None = None,
        script: Script | None = None,
        latency: float = 0.0,
        noise: float = 0.0,
        seed: int = 0,
        max_tokens: int = JEV_WINDOW,
    ) -> None:
        self.key = key
        self.script = script
        self.latency = latency  # seconds
        self.noise = noise  # the standard deviation of what is added to each logit
        self.max_tokens = max_tokens
        self.faults: dict[str, float] = {}  # how many more requests each one spoils
        self._dice = Random(seed)

    def fault(self, name: str, times: int | None = None) -> None:
        find_fault(name)
        self.faults[name] = math.inf if times is None else times

    async def handle(self, call: ApiRequest) -> ApiResponse:
        handler: Handler = super().handle
        for name, remaining in list(self.faults.items()):
            if remaining > 0:
                self.faults[name] -= 1
                handler = partial(find_fault(name).apply, handler)
        await asyncio.sleep(self.latency)
        return await handler(call)

    async def models(self) -> list[Json]:
        return [model_entry(name, "A mock: its answers mean nothing.") for name in _MODELS]

    async def respond(self, request: Json) -> ApiResponse:
        model, state, questions = request["model"], request["state"], request["questions"]
        if _is_mistyped_jev(model):
            return error(400, "api_usage_error", f"Unknown model: {model}")
        state_tokens = _tokens(state)
        sizes = [_tokens(question) + TOKENS_PER_QUESTION for question in questions.values()]
        if state_tokens + max(sizes) > self.max_tokens or (
            state_tokens + sum(sizes) > 2 * self.max_tokens
        ):
            return error(400, BUDGET_MARKER, "The state and its questions are over the budget.")
        answers = {}
        for name, question in questions.items():
            scripted = self.script(state, question | {"id": name}) if self.script else None
            try:
                answers[name] = make_answer(state, question, scripted, self._jitter)
            except ScriptError as misfit:
                return error(400, "mock_script_error", f"The script for {name}: {misfit}.")
        billed = TOKENS_PER_REQUEST + state_tokens + sum(sizes)
        usage = {"input_tokens": billed, "output_tokens": len(answers)}
        return ApiResponse(200, {"model": f"mock-{model}", "answers": answers, "usage": usage})

    def _jitter(self) -> float:
        return self._dice.gauss(0, self.noise)


def _tokens(value: object) -> int:
    return estimate_tokens(json.dumps(value, ensure_ascii=False))


def _is_mistyped_jev(model: str) -> bool:
    """Any other family is served, so that the mock can stand in for a local server too."""
    known = re.fullmatch(r"jev-(latest|preview|\d+\.\d+(\.\d+)?)", model)
    return model.startswith("jev") and not known
