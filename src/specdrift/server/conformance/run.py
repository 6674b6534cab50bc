"""The whole test, in order, from the first request on."""

import asyncio
from time import perf_counter

from specdrift.judges.http.addresses import host_of
from specdrift.judges.http.replies import Reply, model_names
from specdrift.judges.systemone.contract import ANSWER_PATH, DEFAULT_MODEL, MODELS_PATH, Clause
from specdrift.judges.systemone.failures import is_unknown_model
from specdrift.model.problems import SpecdriftError
from specdrift.server.conformance import cases
from specdrift.server.conformance.client import ConformanceOptions, ServerUnderTest, UnansweredError
from specdrift.server.conformance.independence import VARIANTS, AnswerSampler, compare
from specdrift.server.conformance.results import ConformanceReport, Exchange
from specdrift.server.conformance.samples import (
    BORDERLINE,
    MALFORMED,
    MIXED,
    NOT_JSON_BODY,
    NOUL,
    VALID,
)

_TYPESAFE = ".typesafe.ai"


def refuse_typesafe(url: str) -> None:
    if f".{host_of(url)}".endswith(_TYPESAFE):
        raise SpecdriftError(
            "usage",
            "This test sends malformed requests, which TypeSafe's terms forbid.",
            "Test a server of your own. `specdrift doctor` checks the connection to TypeSafe.",
        )


def examine(options: ConformanceOptions) -> ConformanceReport:
    refuse_typesafe(options.url)
    return asyncio.run(_examine(options))


async def _examine(options: ConformanceOptions) -> ConformanceReport:
    started, server, reached = perf_counter(), ServerUnderTest(options), True
    try:
        if not (stopped := await _find_way_in(server)):
            await _run_cases(server)
    except UnansweredError as error:
        stopped, reached = f"At the first request, {error}.", error.exchange.status is not None
    finally:
        await server.close()
    outcomes = tuple(map(server.findings.outcome, Clause))
    seconds = perf_counter() - started
    return ConformanceReport(
        options.url, server.model, outcomes, server.requests, seconds, reached, stopped
    )


async def _run_cases(server: ServerUnderTest) -> None:
    await asyncio.gather(
        cases.keys(server),
        cases.model_list(server),
        *(cases.valid_request(server, case) for case in VALID),
    )
    usual = AnswerSampler(server, MIXED)
    await asyncio.gather(
        cases.official_sdk(server), *(compare(server, clause, usual) for clause in VARIANTS)
    )
    # These come last, since they may bring a fragile server down.
    server.findings.waive("no such error came", Clause.OTHER_ERROR)
    await asyncio.gather(
        cases.invalid_request(server, NOT_JSON_BODY, Clause.REJECTS_INVALID),
        *(cases.invalid_request(server, changes, clause) for clause, changes in MALFORMED),
        *(cases.invalid_request(server, changes, None) for changes in BORDERLINE),
    )


async def _find_way_in(server: ServerUnderTest) -> str:
    """Find a way in. Returns why the test cannot go on, or nothing.

    A clause is blamed only if another way then works.
    """
    reply, exchange = await _ask(server)
    if reply.status in (401, 403):
        denied = exchange
        if not (found := await _with_other_headers(server, denied)):
            advice = "Check --key." if server.options.key else "Give one with --key-env or --key."
            return f"The server wants another key (HTTP {denied.status}). {advice}"
        reply, exchange = found
    if 300 <= reply.status < 400:
        return f"The server redirects (HTTP {reply.status}). Test the final address."
    if reply.status == 200 or await _with_listed_model(server):
        return ""
    if is_unknown_model(reply):
        if server.model == DEFAULT_MODEL:
            server.findings.fail(Clause.DEFAULT_MODEL, f"it got {reply.status}", exchange)
        return f"The server does not serve {server.model}. Name one of its models with --model."
    server.findings.fail(Clause.ROUTE, f"the simplest valid request got {reply.status}", exchange)
    return f"Nothing can be asked at {ANSWER_PATH} (HTTP {reply.status})."


async def _ask(server: ServerUnderTest) -> tuple[Reply, Exchange]:
    return await server.send(server.request({"q": NOUL}))


async def _with_other_headers(
    server: ServerUnderTest, denied: Exchange
) -> tuple[Reply, Exchange] | None:
    ways: list[tuple[dict[str, str], Clause, str]] = [({}, Clause.NEEDLESS_KEY, "with no key")]
    if server.options.key:
        headers = {"x-api-key": server.options.key.value}
        ways.append((headers, Clause.BEARER_KEY, "with the key in `x-api-key`"))
    for headers, clause, how in ways:
        server.headers = headers
        reply, exchange = await _ask(server)
        if reply.status not in (401, 403):
            server.findings.fail(
                clause, f"a bearer token is refused, but not a request {how}", denied
            )
            return reply, exchange
    return None


async def _with_listed_model(server: ServerUnderTest) -> bool:
    """The case for `jev-latest` then shows that it is the name that fails."""
    if server.model != DEFAULT_MODEL:
        return False
    listed, _ = await server.send(None, MODELS_PATH)
    others = [name for name in model_names(listed.document) if name != DEFAULT_MODEL]
    if not others:
        return False
    reply, _ = await server.send(server.request({"q": NOUL}, model=others[0]))
    if reply.status == 200:
        server.model = others[0]
    return reply.status == 200
