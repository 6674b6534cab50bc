"""Each kind of request, sent and judged."""

from collections.abc import Iterator
from contextlib import contextmanager

from specdrift.judges.http.connection import bearer
from specdrift.judges.http.replies import NOT_JSON, Reply, field
from specdrift.judges.systemone.contract import AUTH_ERROR, MODELS_PATH, Clause, Deviation
from specdrift.judges.systemone.validation import Json
from specdrift.server import inspection
from specdrift.server.conformance.results import Exchange
from specdrift.server.conformance.samples import NOUL, OMITTED, Valid
from specdrift.server.conformance.subject import PLACEHOLDER_KEY, Subject, UnansweredError

_CONFIDENCE = (Clause.CONFIDENCE_RANGE, Clause.CONFIDENCE_VALUE)
_SHOWN_BY_ANSWER = {
    "noul": (Clause.NOUL_VALUE,),
    "choice": (*(c for c in Clause if c.name.startswith("CHOICE_")), *_CONFIDENCE),
    "score": (*(c for c in Clause if c.name.startswith("SCORE_")), *_CONFIDENCE),
}
_SHOWN_BY_DOCUMENT = [clause for clause in Clause if clause.number.startswith("4.")]
_KEY_CLAUSES = (Clause.BEARER_KEY, Clause.MISSING_KEY, Clause.WRONG_KEY)


@contextmanager
def testing(subject: Subject, clause: Clause) -> Iterator[None]:
    """A dropped connection breaks the clause. A slow or busy server leaves it open."""
    try:
        yield
    except UnansweredError as error:
        if error.slow:
            subject.ledger.doubt(clause, str(error))
        else:
            subject.ledger.fail(clause, str(error), error.exchange)
    else:
        subject.ledger.tested(clause)


async def valid_request(subject: Subject, case: Valid) -> None:
    with testing(subject, case.clause):
        reply, exchange = await subject.send(subject.request(case.questions, **case.fields or {}))
        if reply.status != 200:
            subject.ledger.fail(case.clause, f"a valid request got {reply.status}", exchange)
            return
        subject.ledger.tested(Clause.JSON_BODY, Clause.MEDIA_TYPE)
        subject.record(inspection.transport_deviations(reply), exchange)
        if reply.document is NOT_JSON:
            return
        subject.ledger.tested(*_SHOWN_BY_DOCUMENT)
        for name, question in case.questions.items():
            if field(reply.document, "answers", name, "type") == question["type"]:
                subject.ledger.tested(*_SHOWN_BY_ANSWER[question["type"]])
        deviations = inspection.document_deviations(case.questions, reply.document)
        subject.record((_attributed(deviation, case) for deviation in deviations), exchange)


async def invalid_request(subject: Subject, changes: Json | bytes, clause: Clause | None) -> None:
    """With no `clause`, an answer is as good as a refusal."""
    request = changes
    if isinstance(changes, dict):
        whole = subject.request({"q": NOUL}) | changes
        request = {name: value for name, value in whole.items() if value is not OMITTED}
    with testing(subject, Clause.NO_CRASH):
        reply, exchange = await subject.send(request)
        if reply.status >= 500:
            subject.ledger.fail(Clause.NO_CRASH, f"the status is {reply.status}", exchange)
        elif reply.status >= 400:
            about_model = isinstance(changes, dict) and "model" in changes
            is_other = reply.status == 413 or (about_model and reply.status != 422)
            _judge_error(subject, reply, exchange, is_other)
        elif clause:
            subject.ledger.fail(clause, f"a malformed request got {reply.status}", exchange)
        if clause and reply.status < 500:
            subject.ledger.tested(clause)


async def model_list(subject: Subject) -> None:
    with testing(subject, Clause.MODEL_LIST):
        reply, exchange = await subject.send(None, MODELS_PATH)
        subject.record(inspection.model_list_deviations(reply), exchange)


async def keys(subject: Subject) -> None:
    """Whether a key is needed at all, and how its absence is reported."""
    request = subject.request({"q": NOUL})
    with testing(subject, Clause.NO_CRASH):
        missing = await subject.send(request, headers={})
        if missing[0].status == 200:
            subject.ledger.tested(Clause.NEEDLESS_KEY)
            subject.ledger.waive("the server needs no key", *_KEY_CLAUSES)
            return
        subject.ledger.waive("the server needs a key", Clause.NEEDLESS_KEY)
        subject.ledger.tested(*_KEY_CLAUSES)
        _judge_denial(subject, Clause.MISSING_KEY, (401, 403), *missing)
        wrong_key = f"not-{PLACEHOLDER_KEY}"
        wrong = dict.fromkeys(subject.headers, wrong_key) | bearer(wrong_key)
        _judge_denial(
            subject, Clause.WRONG_KEY, (401,), *await subject.send(request, headers=wrong)
        )


def _attributed(deviation: Deviation, case: Valid) -> Deviation:
    claimed = deviation.clause is case.claims and not deviation.harmless
    return deviation._replace(clause=case.clause) if claimed else deviation


def _judge_error(subject: Subject, reply: Reply, exchange: Exchange, is_other: bool) -> None:
    clause = Clause.OTHER_ERROR if is_other else Clause.VALIDATION_ERROR
    subject.ledger.tested(Clause.ERROR_JSON, clause)
    subject.record(inspection.transport_deviations(reply), exchange)
    if is_other:
        subject.record(inspection.error_deviations(reply, clause), exchange)
    else:
        subject.record(inspection.validation_error_deviations(reply), exchange)


def _judge_denial(
    subject: Subject, clause: Clause, statuses: tuple[int, ...], reply: Reply, exchange: Exchange
) -> None:
    if reply.status in statuses:
        subject.record(inspection.error_deviations(reply, clause, AUTH_ERROR), exchange)
    else:
        subject.ledger.fail(clause, f"the status is {reply.status}", exchange)
