"""The whole test, in order."""

import asyncio
from time import perf_counter

from specdrift.judges.http.addresses import host_of
from specdrift.judges.systemone.contract import Clause
from specdrift.model.problems import SpecdriftError
from specdrift.server.conformance import cases
from specdrift.server.conformance.handshake import shake_hands
from specdrift.server.conformance.independence import VARIANTS, Sampler, compare
from specdrift.server.conformance.results import Report
from specdrift.server.conformance.samples import BORDERLINE, MALFORMED, MIXED, NOT_JSON_BODY, VALID
from specdrift.server.conformance.sdk import official_sdk
from specdrift.server.conformance.subject import Options, Subject, UnansweredError

_TYPESAFE = ".typesafe.ai"


def refuse_typesafe(url: str) -> None:
    if f".{host_of(url)}".endswith(_TYPESAFE):
        raise SpecdriftError(
            "usage",
            "This test sends malformed requests, which TypeSafe's terms forbid.",
            "Test a server of your own. `specdrift doctor` checks the connection to TypeSafe.",
        )


def examine(options: Options) -> Report:
    refuse_typesafe(options.url)
    return asyncio.run(_examine(options))


async def _examine(options: Options) -> Report:
    started, subject, reached = perf_counter(), Subject(options), True
    try:
        if not (stopped := await shake_hands(subject)):
            await _run_cases(subject)
    except UnansweredError as error:
        stopped, reached = f"At the first request, {error}.", error.exchange.status is not None
    finally:
        await subject.close()
    outcomes = tuple(map(subject.ledger.outcome, Clause))
    seconds = perf_counter() - started
    return Report(options.url, subject.model, outcomes, subject.requests, seconds, reached, stopped)


async def _run_cases(subject: Subject) -> None:
    await asyncio.gather(
        cases.keys(subject),
        cases.model_list(subject),
        *(cases.valid_request(subject, case) for case in VALID),
    )
    usual = Sampler(subject, MIXED)
    await asyncio.gather(
        official_sdk(subject), *(compare(subject, clause, usual) for clause in VARIANTS)
    )
    # These come last, since they may bring a fragile server down.
    subject.ledger.waive("no such error came", Clause.OTHER_ERROR)
    await asyncio.gather(
        cases.invalid_request(subject, NOT_JSON_BODY, Clause.REJECTS_INVALID),
        *(cases.invalid_request(subject, changes, clause) for clause, changes in MALFORMED),
        *(cases.invalid_request(subject, changes, None) for changes in BORDERLINE),
    )
