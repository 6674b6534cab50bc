"""Well-formed, uncached requests that show whether an endpoint works. No user's code is in them."""

from contextlib import closing
from time import perf_counter
from typing import NamedTuple

from specdrift.judges.http.replies import model_names
from specdrift.judges.systemone.batches import pack
from specdrift.judges.systemone.client import Client
from specdrift.judges.systemone.providers import Endpoint
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.model.questions import Ask, Question

_ASK = Ask('"def add(a, b): return a + b"', Question("noul", "Does this add two values?"))


class Ping(NamedTuple):
    model: str  # the one that answered
    seconds: float  # for the round trip, connecting and any retry included


def list_models(endpoint: Endpoint, patience: float | None = None) -> list[str] | Problem:
    try:
        with closing(Client(endpoint, 1, patience)) as client:
            reply = client.get_models()
    except SpecdriftError as error:
        return error.problem
    if isinstance(reply, Problem):
        return reply
    return model_names(reply.document) or Problem(
        "protocol", f"{endpoint.base_url} lists no models.", "It may answer questions all the same."
    )


def ping(endpoint: Endpoint, patience: float | None = None) -> Ping | Problem:
    """One small question, validated like any other."""
    try:
        with closing(Client(endpoint, 1, patience)) as client:
            started = perf_counter()
            client.send(pack([_ASK], endpoint))
            [received] = client.receive()
            seconds = perf_counter() - started
    except SpecdriftError as error:
        return error.problem
    outcome = received.outcomes["q"]
    return outcome if isinstance(outcome, Problem) else Ping(outcome.model, seconds)
