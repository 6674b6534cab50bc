"""The part of the API that the mock and the proxy share: routes, keys, validation, errors."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from hmac import compare_digest
from types import MappingProxyType
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from specdrift.judges.http.replies import NOT_JSON
from specdrift.judges.systemone.contract import (
    ANSWER_PATH,
    AUTH_ERROR,
    LEVEL_RANGE,
    MODELS_PATH,
    OPTION_RANGE,
)
from specdrift.judges.systemone.validation import Json, derive

Text = str | dict[str, Any] | list[Any]


class _Part(BaseModel):
    model_config = ConfigDict(strict=True)


class _Question(_Part):
    instructions: Text | None = None


class _Noul(_Question):
    type: Literal["noul"]
    criteria: dict[Literal["true", "false"], Text | None] | None = None


class _Choice(_Question):
    type: Literal["choice"]
    criteria: dict[str, Text | None] = Field(
        min_length=OPTION_RANGE[0], max_length=OPTION_RANGE[-1]
    )


class _Score(_Question):
    type: Literal["score"]
    criteria: list[Text] = Field(min_length=LEVEL_RANGE[0], max_length=LEVEL_RANGE[-1])


class _Request(_Part):
    model: str
    state: Text
    questions: dict[
        Annotated[str, Field(min_length=1)],
        Annotated[_Noul | _Choice | _Score, Field(discriminator="type")],
    ] = Field(min_length=1)


def mistake(message: str, *place: str | int, kind: str = "value_error") -> dict[str, Any]:
    """One entry of a 422's `detail`. It never echoes the input."""
    return {"loc": ["body", *place], "msg": message, "type": kind}


def request_mistakes(document: Any) -> list[dict[str, Any]]:
    try:
        _Request.model_validate(document)
    except ValidationError as error:
        return [mistake(e["msg"], *e["loc"], kind=e["type"]) for e in error.errors()]
    return []


class ApiRequest(NamedTuple):
    method: str
    path: str
    headers: Mapping[str, str]  # in lower case
    document: Any  # NOT_JSON if the body is none


class ApiResponse(NamedTuple):
    status: int
    content: Any  # a JSON value; bytes, or an async iterator of them, go out as they are
    headers: Mapping[str, str] = MappingProxyType({})


def error(status: int, kind: str, message: str) -> ApiResponse:
    return ApiResponse(status, {"detail": {"error_type": kind, "message": message}})


NOT_FOUND = error(404, "not_found", "There is nothing at this path.")


def invalid(*mistakes: Json) -> ApiResponse:
    return ApiResponse(422, {"detail": list(mistakes)})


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
    async def respond(self, request: Json) -> ApiResponse:
        """The reply to a well-formed request."""

    @abstractmethod
    async def models(self) -> list[Json]: ...

    async def close(self) -> None:  # noqa: B027 (most services hold nothing)
        """Called once the server has stopped."""

    async def handle(self, call: ApiRequest) -> ApiResponse:
        method = {ANSWER_PATH: "POST", MODELS_PATH: "GET"}.get(call.path)
        if method is None:
            return NOT_FOUND
        if call.method != method:
            refusal = error(405, "method_not_allowed", f"This path takes {method}.")
            return refusal._replace(headers={"allow": method})
        if denial := self._deny(call.headers.get("authorization", "")):
            return denial
        if call.path == MODELS_PATH:
            return ApiResponse(200, {"models": await self.models()})
        if call.document is NOT_JSON:
            return invalid(mistake("The body is not JSON.", kind="json_invalid"))
        if mistakes := request_mistakes(call.document):
            return invalid(*mistakes)
        return await self.respond(call.document)

    def _deny(self, authorization: str) -> ApiResponse | None:
        if self.key is None:
            return None
        scheme, _, given = authorization.partition(" ")
        if scheme.lower() != "bearer" or not given:
            return error(401, AUTH_ERROR, "Send an API key as a bearer token.")
        if not compare_digest(given.encode(), self.key.encode()):
            return error(401, AUTH_ERROR, "The API key is wrong.")
        return None
