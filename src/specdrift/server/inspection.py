"""A whole reply held against the contract: the client's checks, and those it can do without."""

import json
from collections.abc import Iterator
from typing import Any

from specdrift.judges.http.replies import NOT_JSON, Reply, field, parse_json
from specdrift.judges.systemone.contract import Clause, Deviation
from specdrift.judges.systemone.failures import validation_entries
from specdrift.judges.systemone.keys import Key
from specdrift.judges.systemone.shapes import ENVELOPE, MODEL_ENTRY, USAGE, shown
from specdrift.judges.systemone.validation import Json, answer_deviations


def without_key(reply: Reply, key: Key | None, request: bytes | None) -> Reply:
    """A server may echo its key. It goes before anything is quoted, cut short or passed on."""
    if key is None or key.value.encode() in (request or b""):  # then it may be an option's name
        return reply
    # Latin-1 keeps every byte. JSON may have a key's slashes escaped.
    text = reply.body.decode("latin-1").replace(key.value.replace("/", r"\/"), key.value)
    body = key.hidden_in(text).encode("latin-1")
    return reply if body == reply.body else reply._replace(body=body, document=parse_json(body))


def is_finite(document: Any) -> bool:
    try:
        json.dumps(document, allow_nan=False)
    except (ValueError, RecursionError):
        return False
    return True


def transport_deviations(reply: Reply) -> Iterator[Deviation]:
    media_type = reply.headers.get("content-type", "").partition(";")[0].strip().lower()
    if media_type != "application/json" and not media_type.endswith("+json"):
        yield Deviation(
            Clause.MEDIA_TYPE, f"the Content-Type is {shown(media_type)}", harmless=True
        )
    if reply.document is NOT_JSON:
        clause = Clause.JSON_BODY if reply.status == 200 else Clause.ERROR_JSON
        yield Deviation(clause, "the body is not JSON")


def document_deviations(questions: dict[str, Json], document: Any) -> Iterator[Deviation]:
    """In the body of a 200."""
    if not is_finite(document):
        yield Deviation(Clause.FINITE, "the body holds NaN or an infinity")
    valid, deviations = ENVELOPE.inspect(document)
    yield from deviations
    if "usage" in valid:
        yield from USAGE.inspect(valid["usage"])[1]
    if "answers" not in valid:
        return
    yield from ENVELOPE.unprefixed(document)
    answers = valid["answers"]
    if unasked := [name for name in answers if name not in questions]:
        yield Deviation(Clause.ANSWER_IDS, f"nobody asked for {shown(unasked)}", harmless=True)
    for name, question in questions.items():
        if name not in answers:
            yield Deviation(Clause.ANSWER_IDS, f"{shown(name)} has no answer")
            continue
        for deviation in answer_deviations(question, answers[name]):
            yield deviation._replace(message=f"in the answer to {shown(name)}, {deviation.message}")


def model_list_deviations(reply: Reply) -> Iterator[Deviation]:
    models = field(reply.document, "models")
    if reply.status != 200:
        yield Deviation(Clause.MODEL_LIST, f"the status is {reply.status}")
    elif not models or not isinstance(models, list):
        yield Deviation(Clause.MODEL_LIST, "the body has no list of `models`")
    else:
        for model in models:
            yield from MODEL_ENTRY.inspect(model)[1]


def validation_error_deviations(reply: Reply) -> Iterator[Deviation]:
    entries = validation_entries(reply.document)
    if reply.status != 422:
        yield Deviation(Clause.VALIDATION_ERROR, f"the status is {reply.status}, not 422")
    elif not entries or not all(map(_is_validation_entry, entries)):
        message = '`detail` is no list of `loc` (starting with "body"), `msg` and `type`'
        yield Deviation(Clause.VALIDATION_ERROR, message)


def error_deviations(reply: Reply, clause: Clause, error_type: str = "") -> Iterator[Deviation]:
    kind, message = (field(reply.document, "detail", name) for name in ("error_type", "message"))
    if not isinstance(kind, str) or not isinstance(message, str):
        yield Deviation(clause, "`detail` lacks an `error_type` or a `message`")
    elif error_type and kind != error_type:
        yield Deviation(clause, f"the `error_type` is {shown(kind)}, not {shown(error_type)}")


def _is_validation_entry(entry: Any) -> bool:
    place = field(entry, "loc")
    described = all(isinstance(field(entry, name), str) for name in ("msg", "type"))
    return described and isinstance(place, list) and place[:1] == ["body"]
