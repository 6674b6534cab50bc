"""Each kind of request, sent and judged."""

import asyncio
import json
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any, cast

from specdrift.judges.http.connection import bearer
from specdrift.judges.http.replies import NOT_JSON, Reply, field
from specdrift.judges.systemone.contract import (
    ANSWER_PATH,
    AUTH_ERROR,
    MODELS_PATH,
    Clause,
    Deviation,
)
from specdrift.judges.systemone.validation import Json
from specdrift.server import inspection
from specdrift.server.conformance.client import (
    BUSY_STATUSES,
    PLACEHOLDER_KEY,
    ServerUnderTest,
    UnansweredError,
)
from specdrift.server.conformance.results import Exchange
from specdrift.server.conformance.samples import MIXED, NOUL, OMITTED, STATE, ValidRequest

_CONFIDENCE = (Clause.CONFIDENCE_RANGE, Clause.CONFIDENCE_VALUE)
_SHOWN_BY_ANSWER = {
    "noul": (Clause.NOUL_VALUE,),
    "choice": (*(c for c in Clause if c.name.startswith("CHOICE_")), *_CONFIDENCE),
    "score": (*(c for c in Clause if c.name.startswith("SCORE_")), *_CONFIDENCE),
}
_SHOWN_BY_DOCUMENT = [clause for clause in Clause if clause.number.startswith("4.")]
_KEY_CLAUSES = (Clause.BEARER_KEY, Clause.MISSING_KEY, Clause.WRONG_KEY)


@contextmanager
def testing(server: ServerUnderTest, clause: Clause) -> Iterator[None]:
    """A dropped connection breaks the clause. A slow or busy server leaves it open."""
    try:
        yield
    except UnansweredError as error:
        if error.slow:
            server.findings.doubt(clause, str(error))
        else:
            server.findings.fail(clause, str(error), error.exchange)
    else:
        server.findings.tested(clause)


async def valid_request(server: ServerUnderTest, case: ValidRequest) -> None:
    with testing(server, case.clause):
        reply, exchange = await server.send(server.request(case.questions, **case.fields or {}))
        if reply.status != 200:
            server.findings.fail(case.clause, f"a valid request got {reply.status}", exchange)
            return
        server.findings.tested(Clause.JSON_BODY, Clause.MEDIA_TYPE)
        server.record(inspection.transport_deviations(reply), exchange)
        if reply.document is NOT_JSON:
            return
        server.findings.tested(*_SHOWN_BY_DOCUMENT)
        for name, question in case.questions.items():
            if field(reply.document, "answers", name, "type") == question["type"]:
                server.findings.tested(*_SHOWN_BY_ANSWER[question["type"]])
        deviations = inspection.document_deviations(case.questions, reply.document)
        server.record((_attributed(deviation, case) for deviation in deviations), exchange)


async def invalid_request(
    server: ServerUnderTest, changes: Json | bytes, clause: Clause | None
) -> None:
    """With no `clause`, an answer is as good as a refusal."""
    request = changes
    if isinstance(changes, dict):
        whole = server.request({"q": NOUL}) | changes
        request = {name: value for name, value in whole.items() if value is not OMITTED}
    with testing(server, Clause.NO_CRASH):
        reply, exchange = await server.send(request)
        if reply.status >= 500:
            server.findings.fail(Clause.NO_CRASH, f"the status is {reply.status}", exchange)
        elif reply.status >= 400:
            about_model = isinstance(changes, dict) and "model" in changes
            is_other = reply.status == 413 or (about_model and reply.status != 422)
            _judge_error(server, reply, exchange, is_other)
        elif clause:
            server.findings.fail(clause, f"a malformed request got {reply.status}", exchange)
        if clause and reply.status < 500:
            server.findings.tested(clause)


async def model_list(server: ServerUnderTest) -> None:
    with testing(server, Clause.MODEL_LIST):
        reply, exchange = await server.send(None, MODELS_PATH)
        server.record(inspection.model_list_deviations(reply), exchange)


async def keys(server: ServerUnderTest) -> None:
    """Whether a key is needed at all, and how its absence is reported."""
    request = server.request({"q": NOUL})
    with testing(server, Clause.NO_CRASH):
        missing = await server.send(request, headers={})
        if missing[0].status == 200:
            server.findings.tested(Clause.NEEDLESS_KEY)
            server.findings.waive("the server needs no key", *_KEY_CLAUSES)
            return
        server.findings.waive("the server needs a key", Clause.NEEDLESS_KEY)
        server.findings.tested(*_KEY_CLAUSES)
        _judge_denial(server, Clause.MISSING_KEY, (401, 403), *missing)
        wrong_key = f"not-{PLACEHOLDER_KEY}"
        wrong = dict.fromkeys(server.headers, wrong_key) | bearer(wrong_key)
        _judge_denial(server, Clause.WRONG_KEY, (401,), *await server.send(request, headers=wrong))


def _attributed(deviation: Deviation, case: ValidRequest) -> Deviation:
    is_symptom = deviation.clause is case.symptom and not deviation.harmless
    return deviation._replace(clause=case.clause) if is_symptom else deviation


def _judge_error(server: ServerUnderTest, reply: Reply, exchange: Exchange, is_other: bool) -> None:
    clause = Clause.OTHER_ERROR if is_other else Clause.VALIDATION_ERROR
    server.findings.tested(Clause.ERROR_JSON, clause)
    server.record(inspection.transport_deviations(reply), exchange)
    if is_other:
        server.record(inspection.error_deviations(reply, clause), exchange)
    else:
        server.record(inspection.validation_error_deviations(reply), exchange)


def _judge_denial(
    server: ServerUnderTest,
    clause: Clause,
    statuses: tuple[int, ...],
    reply: Reply,
    exchange: Exchange,
) -> None:
    if reply.status in statuses:
        server.record(inspection.error_deviations(reply, clause, AUTH_ERROR), exchange)
    else:
        server.findings.fail(clause, f"the status is {reply.status}", exchange)


async def official_sdk(server: ServerUnderTest) -> None:
    """TypeSafe's own SDK as a client. It is no dependency of ours."""
    findings, clause = server.findings, Clause.OFFICIAL_SDK
    if not server.options.sdk:
        findings.waive("it is tested under --sdk", clause)
        return
    if find_spec("typesafe_sdk") is None:
        findings.doubt(clause, "install typesafe-sdk beside specdrift to test this")
        return
    try:
        await asyncio.to_thread(_ask_through_sdk, server)
    except Exception as error:  # whatever stops the SDK is the finding
        said = server.shown(f"{type(error).__name__}: {error}".encode())
        status = getattr(error, "status", None)
        if "Timeout" in type(error).__name__ or status in BUSY_STATUSES:
            findings.doubt(clause, said)
            return
        request = json.dumps(server.request(MIXED))
        findings.fail(
            clause, "the SDK failed", Exchange("POST", ANSWER_PATH, request, status, said)
        )
    else:
        findings.tested(clause)


def _ask_through_sdk(server: ServerUnderTest) -> None:
    from typesafe_sdk import TypeSafeClient

    options = server.options
    with TypeSafeClient(
        api_key=server.bearer_key, base_url=options.url, timeout=options.timeout
    ) as client:
        reply = client.system_one(state=STATE, questions=cast(Any, MIXED), model=server.model)
    if not (reply.nouls and reply.choices and reply.scores):
        raise LookupError(f"of three answers, it read {len(reply.answers)}")
