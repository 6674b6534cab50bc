"""The part of the API that the mock and the proxy share: routes, keys, validation, errors."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from hmac import compare_digest
from types import MappingProxyType
from typing import Any, NamedTuple

from specdrift.judges.http.replies import NOT_JSON
from specdrift.judges.systemone.contract import ANSWER_PATH, AUTH_ERROR, MODELS_PATH
from specdrift.judges.systemone.validation import Json, derive
from specdrift.server.requests import mistake, request_mistakes


class Call(NamedTuple):
    method: str
    path: str
    headers: Mapping[str, str]  # in lower case
    document: Any  # NOT_JSON if the body is none


class Outcome(NamedTuple):
    status: int
    content: Any  # a JSON value; bytes, or an async iterator of them, go out as they are
    headers: Mapping[str, str] = MappingProxyType({})


def error(status: int, kind: str, message: str) -> Outcome:
    return Outcome(status, {"detail": {"error_type": kind, "message": message}})


def invalid(*mistakes: Json) -> Outcome:
    return Outcome(422, {"detail": list(mistakes)})


def model_entry(name: str, description: str) -> Json:
    return {"name": name, "description": description, "release_date": "1970-01-01"}


def wire_answer(question: Json, probabilities: dict[str, float]) -> Json:
    """A whole choice or score answer, from its probabilities in the question's order."""
    derived = derive(question["type"], probabilities)
    if question["type"] == "choice":
        result: Json = {"choice": derived.choice}
    else:
        legend = dict(zip(probabilities, question["criteria"], strict=True))
        result = {"score": derived.score, "legend": legend}
    rest = {"probabilities": probabilities, "confidence": derived.confidence}
    return {"type": question["type"]} | result | rest


class Service(ABC):
    key: str | None = None  # what clients must send, if anything

    @abstractmethod
    async def respond(self, request: Json) -> Outcome:
        """The reply to a well-formed request."""

    @abstractmethod
    async def models(self) -> list[Json]: ...

    async def close(self) -> None:  # noqa: B027 (most services hold nothing)
        """Called once the server has stopped."""

    async def handle(self, call: Call) -> Outcome:
        method = {ANSWER_PATH: "POST", MODELS_PATH: "GET"}.get(call.path)
        if method is None:
            return error(404, "not_found", "There is nothing at this path.")
        if call.method != method:
            refusal = error(405, "method_not_allowed", f"This path takes {method}.")
            return refusal._replace(headers={"allow": method})
        if denial := self._deny(call.headers.get("authorization", "")):
            return denial
        if call.path == MODELS_PATH:
            return Outcome(200, {"models": await self.models()})
        if call.document is NOT_JSON:
            return invalid(mistake("The body is not JSON.", kind="json_invalid"))
        if mistakes := request_mistakes(call.document):
            return invalid(*mistakes)
        return await self.respond(call.document)

    def _deny(self, authorization: str) -> Outcome | None:
        if self.key is None:
            return None
        scheme, _, given = authorization.partition(" ")
        if scheme.lower() != "bearer" or not given:
            return error(401, AUTH_ERROR, "Send an API key as a bearer token.")
        if not compare_digest(given.encode(), self.key.encode()):
            return error(401, AUTH_ERROR, "The API key is wrong.")
        return None
