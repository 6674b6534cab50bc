"""The first request, which finds a way in. A clause is blamed only if another way then works."""

from specdrift.judges.http.replies import Reply, model_names
from specdrift.judges.systemone.contract import ANSWER_PATH, DEFAULT_MODEL, MODELS_PATH, Clause
from specdrift.judges.systemone.failures import is_unknown_model
from specdrift.server.conformance.results import Exchange
from specdrift.server.conformance.samples import NOUL
from specdrift.server.conformance.subject import Subject


async def shake_hands(subject: Subject) -> str:
    """Why the test cannot go on, or nothing."""
    reply, exchange = await _ask(subject)
    if reply.status in (401, 403):
        denied = exchange
        if not (found := await _with_other_headers(subject, denied)):
            advice = "Check --key." if subject.options.key else "Give one with --key-env or --key."
            return f"The server wants another key (HTTP {denied.status}). {advice}"
        reply, exchange = found
    if 300 <= reply.status < 400:
        return f"The server redirects (HTTP {reply.status}). Test the final address."
    if reply.status == 200 or await _with_listed_model(subject):
        return ""
    if is_unknown_model(reply):
        if subject.model == DEFAULT_MODEL:
            subject.ledger.fail(Clause.DEFAULT_MODEL, f"it got {reply.status}", exchange)
        return f"The server does not serve {subject.model}. Name one of its models with --model."
    subject.ledger.fail(Clause.ROUTE, f"the simplest valid request got {reply.status}", exchange)
    return f"Nothing can be asked at {ANSWER_PATH} (HTTP {reply.status})."


async def _ask(subject: Subject) -> tuple[Reply, Exchange]:
    return await subject.send(subject.request({"q": NOUL}))


async def _with_other_headers(subject: Subject, denied: Exchange) -> tuple[Reply, Exchange] | None:
    ways: list[tuple[dict[str, str], Clause, str]] = [({}, Clause.NEEDLESS_KEY, "with no key")]
    if subject.options.key:
        headers = {"x-api-key": subject.options.key.value}
        ways.append((headers, Clause.BEARER_KEY, "with the key in `x-api-key`"))
    for headers, clause, how in ways:
        subject.headers = headers
        reply, exchange = await _ask(subject)
        if reply.status not in (401, 403):
            subject.ledger.fail(
                clause, f"a bearer token is refused, but not a request {how}", denied
            )
            return reply, exchange
    return None


async def _with_listed_model(subject: Subject) -> bool:
    """The case for `jev-latest` then shows that it is the name that fails."""
    if subject.model != DEFAULT_MODEL:
        return False
    listed, _ = await subject.send(None, MODELS_PATH)
    for name in [name for name in model_names(listed.document) if name != DEFAULT_MODEL][:1]:
        reply, _ = await subject.send(subject.request({"q": NOUL}, model=name))
        if reply.status == 200:
            subject.model = name
            return True
    return False
