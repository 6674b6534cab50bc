"""A 200 reply turned into an answer or a problem for each question, and into what it cost."""

from typing import Any

from specdrift.judges.http.replies import NOT_JSON, Reply, field, reported_cost
from specdrift.judges.systemone.batches import Batch
from specdrift.judges.systemone.pins import breaks_pin
from specdrift.judges.systemone.providers import Endpoint
from specdrift.judges.systemone.shapes import ENVELOPE, USAGE, shown
from specdrift.judges.systemone.validation import Json, answer_deviations, to_answer
from specdrift.model.problems import Problem
from specdrift.model.questions import Answer, Usage

LEFT_OUT = "the reply leaves this question out"


def read_answers(reply: Reply, batch: Batch, endpoint: Endpoint) -> dict[str, Answer | Problem]:
    """By question id. One bad answer spoils no other."""
    if problem := _envelope_problem(reply.document, endpoint):
        return dict.fromkeys(batch.asks, problem)
    answers, model = reply.document["answers"], reply.document["model"]
    return {
        name: _read_answer(question, answers.get(name), model, endpoint)
        for name, question in batch.questions.items()
    }


def read_usage(reply: Reply, batch: Batch, endpoint: Endpoint) -> Usage:
    """What the server reports, or else our estimate."""
    counts, _ = USAGE.inspect(field(reply.document, "usage"))
    estimate = endpoint.usage(counts.get("input_tokens", batch.tokens))
    cost = reported_cost(reply.document)
    return estimate if cost is None else estimate._replace(cost_usd=cost)


def _envelope_problem(document: Any, endpoint: Endpoint) -> Problem | None:
    if document is NOT_JSON:
        return _invalid("the reply is not JSON", endpoint)
    if not isinstance(document, dict):
        return _invalid("the reply is not an object", endpoint)
    # Wrong token counts are no reason to doubt an answer.
    _, deviations = ENVELOPE.inspect(document | {"usage": {}})
    if deviations:
        return _invalid(deviations[0].message, endpoint)
    if breaks_pin(endpoint.model, document["model"]):
        return Problem(
            "model",
            f"The model is pinned to {endpoint.model}, but {shown(document['model'])} answered.",
            "Thresholds do not carry over between models. Use a server that has the pinned one,"
            " or set `model` under [judge] to this one; `specdrift canary compare` shows what"
            " that changes.",
        )
    return None


def _read_answer(question: Json, answer: Any, model: str, endpoint: Endpoint) -> Answer | Problem:
    if answer is None:
        return _invalid(LEFT_OUT, endpoint)
    if field(answer, "type") == "refusal":
        return Problem(
            "refusal",
            "The model refused to answer this question.",
            "Reword the question, or narrow the code that it is asked about.",
        )
    for deviation in answer_deviations(question, answer):
        if not deviation.harmless:
            return _invalid(deviation.message, endpoint)
    return to_answer(question, answer, model)


def _invalid(why: str, endpoint: Endpoint) -> Problem:
    return Problem(
        "protocol",
        f"{endpoint.base_url} gave no valid answer: {why}.",
        "If the server is your own, `specdrift server test URL` shows what it gets wrong.",
    )
