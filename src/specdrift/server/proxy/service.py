"""The proxy, which puts each request to the upstream server in whatever way gets it answered."""

import asyncio
import json
import math
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from specdrift.judges.http.replies import Reply, field, model_names
from specdrift.judges.systemone.contract import DEFAULT_MODEL, MODELS_PATH, Clause
from specdrift.judges.systemone.pins import breaks_pin
from specdrift.judges.systemone.shapes import ENVELOPE, USAGE, shown
from specdrift.judges.systemone.validation import Json
from specdrift.model.text import digest
from specdrift.server.inspection import document_deviations, transport_deviations
from specdrift.server.proxy.repairs import (
    BeyondRepairError,
    extensions,
    in_common_form,
    rare_forms,
    repaired_answer,
)
from specdrift.server.proxy.upstream import (
    ProxySettings,
    Upstream,
    UpstreamError,
    json_of,
    refuses_form,
)
from specdrift.server.service import ApiResponse, Service, model_entry

REPAIRS_HEADER = "x-specdrift-repairs"


class Proxy(Service):
    def __init__(self, settings: ProxySettings, key: str | None = None) -> None:
        self.key = key
        self._settings = settings
        self._upstream = Upstream(settings)

    async def respond(self, request: Json) -> ApiResponse:
        relay = Relay(self._upstream, self._settings, request)
        try:
            reply = await relay.reply()
        except UpstreamError as failure:
            return failure.response
        repairs = ", ".join(clause.slug for clause in Clause if clause in relay.repairs)
        return ApiResponse(200, reply, {REPAIRS_HEADER: repairs or "none"})

    async def models(self) -> list[Json]:
        names = []
        if not self._settings.model:
            with suppress(UpstreamError):
                names = model_names(json_of(await self._upstream.send(MODELS_PATH)))
        return [model_entry(name, "Behind a specdrift proxy.") for name in names or [DEFAULT_MODEL]]

    async def close(self) -> None:
        await self._upstream.close()


class Relay:
    """One client's request, on its way through the upstream server."""

    def __init__(self, upstream: Upstream, settings: ProxySettings, request: Json) -> None:
        self._upstream, self._settings, self._request = upstream, settings, request
        self._model: str = settings.model or request["model"]
        self._answers: dict[str, Any] = {}
        self._models: set[str] = set()
        self._usage: Counter[str] = Counter(dict.fromkeys(USAGE.fields, 0))
        self._extensions: Json = {}
        self.repairs: set[Clause] = set()

    async def reply(self) -> Json:
        asked = self._request["questions"]
        # Ids and order follow from the content, so that neither can sway an answer.
        ids = {name: f"q{digest(json.dumps(question))}" for name, question in asked.items()}
        questions = {ids[name]: asked[name] for name in sorted(ids, key=ids.__getitem__)}
        await (self._ask_singly(questions) if self._settings.split else self._ask(questions))
        if len(self._models) > 1:
            raise UpstreamError(f"answered with several models: {shown(sorted(self._models))}")
        answers = {name: self._repaired(name, self._answers[ids[name]]) for name in asked}
        model = self._models.pop() if self._models else self._model
        return {"model": model, "answers": answers, "usage": dict(self._usage)} | self._extensions

    async def _ask(self, questions: dict[str, Json]) -> None:
        state = self._request["state"]
        reply = await self._send(state, questions)
        if refuses_form(reply):
            if len(questions) > 1:
                # Singly, so that only the question at fault is reworded.
                await self._ask_singly(questions)
                return
            [(name, question)] = questions.items()
            if avoided := set(rare_forms(state, question)):
                state, question = in_common_form(state, question)
                questions = {name: question}
                reply = await self._send(state, questions)
                self.repairs |= avoided
        missing = self._take(reply, questions)
        if missing and len(questions) == 1:
            raise UpstreamError("left a question unanswered")
        await self._ask_singly({name: questions[name] for name in missing})

    async def _ask_singly(self, questions: dict[str, Json]) -> None:
        tasks = [asyncio.create_task(self._ask({name: q})) for name, q in questions.items()]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()

    async def _send(self, state: Any, questions: dict[str, Json]) -> Reply:
        request = {"model": self._model, "state": state, "questions": questions}
        return await self._upstream.send(self._settings.path, request)

    def _take(self, reply: Reply, questions: dict[str, Json]) -> Iterable[str]:
        """Keep what a reply holds, and return the ids that it leaves out."""
        if reply.status != 200:
            raise self._upstream.failure(reply)
        document = json_of(reply)
        valid, _ = ENVELOPE.inspect(document)
        if "answers" not in valid:
            raise UpstreamError("sent a reply with no `answers`")
        if "model" in valid:
            if breaks_pin(self._model, valid["model"]) and not self._settings.model:
                raise UpstreamError(f"answered with {shown(valid['model'])}, not {self._model}")
            self._models.add(valid["model"])
        deviations = [*transport_deviations(reply), *document_deviations(questions, document)]
        self.repairs |= {deviation.clause for deviation in deviations}
        self._extensions |= extensions(ENVELOPE, document)
        for name in USAGE.fields:
            count = field(document, "usage", name)
            if type(count) in (int, float) and 0 <= count < math.inf:
                self._usage[name] += round(count)
        answers = valid["answers"]
        self._answers |= {name: answers[name] for name in questions if name in answers}
        return [name for name in questions if name not in answers]

    def _repaired(self, name: str, answer: Any) -> Json:
        try:
            question = self._request["questions"][name]
            return repaired_answer(question, answer, self._settings.renormalize)
        except BeyondRepairError as error:
            raise UpstreamError(f"gave no valid answer to {shown(name)}: {error}") from error
