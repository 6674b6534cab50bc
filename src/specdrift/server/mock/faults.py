"""A fault is a wrapper around the mock's handler. These are the ways of making one."""

from collections.abc import Awaitable, Callable
from copy import deepcopy
from typing import NamedTuple

from specdrift.judges.http.replies import field
from specdrift.judges.systemone.contract import ANSWER_PATH, Clause
from specdrift.judges.systemone.validation import Json
from specdrift.server.service import ApiRequest, ApiResponse, invalid, mistake, request_mistakes

Handler = Callable[[ApiRequest], Awaitable[ApiResponse]]
Wrapper = Callable[[Handler, ApiRequest], Awaitable[ApiResponse]]


class Fault(NamedTuple):
    breaks: Clause | None  # None: a conforming service does this too, on a bad day
    description: str
    apply: Wrapper


def instead(
    response: ApiResponse, when: Callable[[ApiRequest], object] = lambda call: True
) -> Wrapper:
    async def apply(proceed: Handler, call: ApiRequest) -> ApiResponse:
        return response if when(call) else await proceed(call)

    return apply


def refuse_request(when: Callable[[Json], object]) -> Wrapper:
    """Turn down the well-formed requests that `when` picks."""
    refusal = invalid(mistake("This server does not take that."))
    return instead(refusal, lambda call: _is_well_formed(call) and when(call.document))


def refuse_question(kind: str, when: Callable[[Json], object]) -> Wrapper:
    return refuse_request(
        lambda request: any(q["type"] == kind and when(q) for q in request["questions"].values())
    )


def edit_call(edit: Callable[[ApiRequest], ApiRequest]) -> Wrapper:
    return lambda proceed, call: proceed(edit(call))


def edit_questions(edit: Callable[[Json, str, list[str]], Json]) -> Wrapper:
    """`edit` gets a question, its id and all the ids, before the request is validated."""

    def edited(call: ApiRequest) -> ApiRequest:
        questions = questions_of(call)
        if not questions:
            return call
        ids = list(questions)
        changed = {name: edit(question, name, ids) for name, question in questions.items()}
        return call._replace(document=call.document | {"questions": changed})

    return edit_call(edited)


def edit_response(
    when: Callable[[int], bool], edit: Callable[[ApiResponse], ApiResponse]
) -> Wrapper:
    """Change the responses whose status `when` picks."""

    async def apply(proceed: Handler, call: ApiRequest) -> ApiResponse:
        response = await proceed(call)
        return edit(response) if when(response.status) else response

    return apply


def edit_reply(edit: Callable[[Json], object]) -> Wrapper:
    """`edit` changes a successful reply in place."""

    def edited(response: ApiResponse) -> ApiResponse:
        if field(response.content, "answers") is None:
            return response
        reply = deepcopy(response.content)
        edit(reply)
        return response._replace(content=reply)

    return edit_response(lambda status: status == 200, edited)


def edit_answers(kind: str, edit: Callable[[Json], object]) -> Wrapper:
    return edit_reply(
        lambda reply: [edit(a) for a in reply["answers"].values() if a["type"] == kind]
    )


def questions_of(call: ApiRequest) -> dict[str, Json]:
    """Those that are objects at all, in a request that may be malformed."""
    questions = field(call.document, "questions")
    all_objects = isinstance(questions, dict) and all(type(q) is dict for q in questions.values())
    return questions if all_objects else {}


def _is_well_formed(call: ApiRequest) -> bool:
    return call.path == ANSWER_PATH and not request_mistakes(call.document)
