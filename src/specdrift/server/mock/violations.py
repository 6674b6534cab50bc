"""A way to break each requirement. The fault has the name of the requirement."""

import json
import math
from collections.abc import Callable
from typing import Any
from unicodedata import normalize

from specdrift.judges.systemone.contract import ANSWER_PATH, MODELS_PATH, Clause
from specdrift.judges.systemone.validation import Json
from specdrift.server.mock.faults import (
    Fault,
    Wrapper,
    edit_answers,
    edit_call,
    edit_questions,
    edit_reply,
    edit_response,
    instead,
    questions_of,
    refuse_question,
    refuse_request,
)
from specdrift.server.proxy.repairs import rare_forms
from specdrift.server.service import NOT_FOUND, ApiRequest, ApiResponse, error

OTHER_PATH = "/v1/decide"
OTHER_KEY_HEADER = "x-api-key"

_TYPES = ("noul", "choice", "score")


def _move_route(call: ApiRequest) -> ApiRequest:
    return call._replace(path={OTHER_PATH: ANSWER_PATH, ANSWER_PATH: ""}.get(call.path, call.path))


def _read_other_header(call: ApiRequest) -> ApiRequest:
    key = call.headers.get(OTHER_KEY_HEADER, "")
    return call._replace(headers={**call.headers, "authorization": f"Bearer {key}"})


def _flat_error(status: int, saying: str = "") -> Wrapper:
    def flattened(response: ApiResponse) -> ApiResponse:
        flat = response._replace(content={"error": "Refused."})
        return flat if saying in str(response.content) else response

    return edit_response(lambda found: found == status, flattened)


def _refuse_form(clause: Clause) -> Wrapper:
    return refuse_request(
        lambda r: any(clause in rare_forms(r["state"], q) for q in r["questions"].values())
    )


def _rekey(name: str, rename: Callable[[str], str]) -> Callable[[Json], None]:
    return lambda answer: answer.update({name: {rename(k): v for k, v in answer[name].items()}})


def _from_one(level: str) -> str:
    return str(int(level) + 1)


def _shrink(answer: Json) -> None:
    answer["probabilities"] = {name: 0.7 * p for name, p in answer["probabilities"].items()}


def _least_likely(answer: Json) -> str:
    probabilities: dict[str, float] = answer["probabilities"]
    return min(probabilities, key=probabilities.__getitem__)


def _leak(what: Callable[[str, list[str]], Any]) -> Wrapper:
    """Unscripted answers follow from the instructions, so a leak is written into them."""
    return edit_questions(
        lambda q, name, ids: q | {"instructions": f"{q.get('instructions')} {what(name, ids)}"}
    )


def _list_levels(question: Json, *_: object) -> Json:
    levels = question.get("criteria")
    is_map = question.get("type") == "score" and isinstance(levels, dict)
    return question | {"criteria": list(question["criteria"].values())} if is_map else question


_BY_CLAUSE: dict[Clause, tuple[str, Wrapper]] = {
    Clause.ROUTE: (f"answers at {OTHER_PATH} instead", edit_call(_move_route)),
    Clause.JSON_BODY: (
        "puts a guard against script inclusion before the JSON",
        edit_response(
            lambda status: status == 200,
            lambda r: r._replace(content=f")]}}',\n{json.dumps(r.content)}".encode()),
        ),
    ),
    Clause.MEDIA_TYPE: (
        "calls its JSON text/html",
        edit_response(bool, lambda r: r._replace(headers={"content-type": "text/html"})),
    ),
    Clause.MODEL_LIST: ("has no list", instead(NOT_FOUND, lambda call: call.path == MODELS_PATH)),
    Clause.NEEDLESS_KEY: (
        "refuses any request that has a key",
        instead(error(401, "no_keys", "Send no key."), lambda c: "authorization" in c.headers),
    ),
    Clause.BEARER_KEY: (f"wants --key in {OTHER_KEY_HEADER}", edit_call(_read_other_header)),
    Clause.MISSING_KEY: ("a bare error for a missing --key", _flat_error(401, "Send")),
    Clause.WRONG_KEY: ("a bare error for a wrong --key", _flat_error(401, "wrong")),
    Clause.STATE_FORMS: ("takes only text as the state", _refuse_form(Clause.STATE_FORMS)),
    Clause.DEFAULT_MODEL: (
        "does not serve jev-latest",
        refuse_request(lambda request: request["model"] == "jev-latest"),
    ),
    Clause.MIXED_QUESTIONS: (
        "answers the last question only",
        edit_reply(lambda reply: reply.update(answers=dict([reply["answers"].popitem()]))),
    ),
    Clause.ANY_ID: (
        "takes only identifiers as ids",
        refuse_request(lambda request: not all(map(str.isidentifier, request["questions"]))),
    ),
    Clause.UNICODE: (
        "decomposes the accents in option names",
        edit_answers("choice", _rekey("probabilities", lambda name: normalize("NFD", name))),
    ),
    Clause.UNKNOWN_FIELDS: (
        "refuses a field that it does not know",
        refuse_request(lambda request: request.keys() - {"model", "state", "questions"}),
    ),
    Clause.STRUCTURED_TEXT: ("takes only strings as text", _refuse_form(Clause.STRUCTURED_TEXT)),
    Clause.NOUL_CRITERIA: ("wants both outcomes described", _refuse_form(Clause.NOUL_CRITERIA)),
    Clause.BARE_NOUL: ("wants a noul's instructions", _refuse_form(Clause.BARE_NOUL)),
    Clause.BARE_OPTIONS: ("wants every option described", _refuse_form(Clause.BARE_OPTIONS)),
    Clause.OPTION_COUNT: (
        "takes 26 options at most",
        refuse_question("choice", lambda q: len(q["criteria"]) > 26),
    ),
    Clause.LEVEL_COUNT: (
        "takes 7 levels at most",
        refuse_question("score", lambda q: len(q["criteria"]) > 7),
    ),
    Clause.ENVELOPE: ("leaves `model` out", edit_reply(lambda reply: reply.pop("model"))),
    Clause.USAGE: ("counts -1 tokens", edit_reply(lambda r: r["usage"].update(output_tokens=-1))),
    Clause.ANSWER_IDS: (
        "adds an answer of its own",
        edit_reply(lambda reply: reply["answers"].update(unasked={"type": "noul", "noul": 0.5})),
    ),
    Clause.ANSWER_TYPE: (
        "calls a noul yesno",
        edit_answers("noul", lambda a: a.update(type="yesno")),
    ),
    Clause.FINITE: ("adds an infinity", edit_reply(lambda reply: reply.update(x_load=math.inf))),
    Clause.EXTENSIONS: ("adds a field `node`", edit_reply(lambda reply: reply.update(node="a"))),
    Clause.NOUL_VALUE: (
        "gives a noul as a string",
        edit_answers("noul", lambda answer: answer.update(noul=str(answer["noul"]))),
    ),
    Clause.CHOICE_FIELDS: (
        "leaves `choice` out",
        edit_answers("choice", lambda a: a.pop("choice")),
    ),
    Clause.CHOICE_KEYS: (
        "gives option names in capitals",
        edit_answers("choice", _rekey("probabilities", str.upper)),
    ),
    Clause.CHOICE_SUM: ("a choice's probabilities add up to 0.7", edit_answers("choice", _shrink)),
    Clause.CHOICE_TOP: (
        "chooses the least likely option",
        edit_answers("choice", lambda answer: answer.update(choice=_least_likely(answer))),
    ),
    Clause.SCORE_FIELDS: ("leaves `score` out", edit_answers("score", lambda a: a.pop("score"))),
    Clause.SCORE_LEGEND: (
        "the legend counts from 1",
        edit_answers("score", _rekey("legend", _from_one)),
    ),
    Clause.SCORE_KEYS: (
        "a score's probabilities count from 1",
        edit_answers("score", _rekey("probabilities", _from_one)),
    ),
    Clause.SCORE_SUM: ("a score's probabilities add up to 0.7", edit_answers("score", _shrink)),
    Clause.SCORE_MEAN: (
        "`score` counts from 1",
        edit_answers("score", lambda answer: answer.update(score=answer["score"] + 1)),
    ),
    Clause.CONFIDENCE_RANGE: (
        "gives confidence as a percentage",
        edit_answers("choice", lambda answer: answer.update(confidence=100 * answer["confidence"])),
    ),
    Clause.CONFIDENCE_VALUE: (
        "gives the top probability as confidence",
        edit_answers("choice", lambda a: a.update(confidence=max(a["probabilities"].values()))),
    ),
    Clause.ERROR_JSON: (
        "errors are a line of text",
        edit_response(lambda status: status >= 400, lambda r: r._replace(content=b"Refused.")),
    ),
    Clause.NO_CRASH: (
        "500 for a type of question that it does not know",
        instead(
            error(500, "internal_error", "Something broke."),
            lambda call: any(q.get("type") not in _TYPES for q in questions_of(call).values()),
        ),
    ),
    Clause.REJECTS_INVALID: (
        "takes a question with no type for a noul",
        edit_questions(lambda question, *_: {"type": "noul"} | question),
    ),
    Clause.REJECTS_LEVEL_MAP: ("takes levels as an object", edit_questions(_list_levels)),
    Clause.VALIDATION_ERROR: ("a bare error for a malformed request", _flat_error(422)),
    Clause.OTHER_ERROR: ("a bare error for an unknown model", _flat_error(400)),
    Clause.ID_BLIND: ("the id sways the answer", _leak(lambda name, ids: name)),
    Clause.BATCH_BLIND: ("the other questions sway it", _leak(lambda name, ids: len(ids))),
    Clause.ORDER_BLIND: ("its position sways it", _leak(lambda name, ids: ids.index(name))),
}

VIOLATIONS = {clause.slug: Fault(clause, *way) for clause, way in _BY_CLAUSE.items()}
