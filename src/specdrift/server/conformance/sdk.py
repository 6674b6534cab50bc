"""TypeSafe's own SDK as a client. It is no dependency of ours."""

import asyncio
import json
from importlib.util import find_spec
from typing import Any, cast

from specdrift.judges.systemone.contract import ANSWER_PATH, Clause
from specdrift.server.conformance.results import Exchange
from specdrift.server.conformance.samples import MIXED, STATE
from specdrift.server.conformance.subject import Subject


async def official_sdk(subject: Subject) -> None:
    ledger, clause = subject.ledger, Clause.OFFICIAL_SDK
    if not subject.options.sdk:
        ledger.waive("it is tested under --sdk", clause)
        return
    if find_spec("typesafe_sdk") is None:
        ledger.doubt(clause, "install typesafe-sdk beside specdrift to test this")
        return
    try:
        await asyncio.to_thread(_call, subject)
    except Exception as error:  # whatever stops the SDK is the finding
        said = subject.shown(f"{type(error).__name__}: {error}".encode())
        status = getattr(error, "status", None)
        if "Timeout" in type(error).__name__ or status in (429, 503, 529):
            ledger.doubt(clause, said)
            return
        request = json.dumps(subject.request(MIXED))
        ledger.fail(clause, "the SDK failed", Exchange("POST", ANSWER_PATH, request, status, said))
    else:
        ledger.tested(clause)


def _call(subject: Subject) -> None:
    from typesafe_sdk import TypeSafeClient

    options = subject.options
    with TypeSafeClient(
        api_key=subject.bearer_key, base_url=options.url, timeout=options.timeout
    ) as client:
        reply = client.system_one(state=STATE, questions=cast(Any, MIXED), model=subject.model)
    if not (reply.nouls and reply.choices and reply.scores):
        raise LookupError(f"of three answers, it read {len(reply.answers)}")
