import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from specdrift.judges.http.replies import Reply
from specdrift.judges.systemone.batches import pack
from specdrift.judges.systemone.judge import SystemOne
from specdrift.judges.systemone.providers import resolve_endpoint
from specdrift.judges.systemone.reading import read_answers, read_usage
from specdrift.model.problems import Problem
from specdrift.model.questions import Question
from tests.support.asks import CHOICE, NOUL, SCORE, answer, ask
from tests.support.oracle import FAULTS, oracle
from tests.support.replies import GOOD, damaged

ASKS = [ask(NOUL, name="noul"), ask(CHOICE, name="choice"), ask(SCORE, name="score")]


def reply_with(route, kind=None, envelope=None, **changes):
    answers = GOOD | ({kind: GOOD[kind] | changes} if kind else {})
    route.respond(
        content=json.dumps({"model": "jev-1.13.0", "answers": answers} | (envelope or {}))
    )


@pytest.mark.parametrize(
    ("kind", "changes"),
    [
        *(("noul", {"noul": p}) for p in (float("nan"), None, "0.99", 2, -0.1, True, "false")),
        ("noul", {"noul": 10**400}),
        ("noul", {"type": "choice"}),
        ("choice", {"choice": "Encrypted"}),
        ("choice", {"choice": "Plain"}),
        ("choice", {"confidence": "0.9"}),
        ("choice", {"probabilities": {"Hashed": 1.0}}),
        ("choice", {"probabilities": {"Hashed": 0.9, "Plain": 0.1, "Néant": 0, "Other": 0}}),
        ("choice", {"probabilities": {"Hashed": 0.9, "Plain": 0.3, "Néant": 0}}),
        ("choice", {"probabilities": {"Hashed": 1.2, "Plain": -0.2, "Néant": 0}}),
        ("choice", {"probabilities": {"Hashed": 0, "Plain": 0, "Néant": 0}}),
        ("score", {"score": 2}),
        ("score", {"score": float("inf")}),
        ("score", {"legend": {"0": "Done", "1": "Half", "2": "Stub"}}),
    ],
)
def test_an_invalid_answer_is_an_error_that_spoils_no_other(route, endpoint, kind, changes):
    reply_with(route, kind, **changes)
    outcomes = dict(zip(GOOD, answer(endpoint, ASKS), strict=True))
    assert outcomes.pop(kind).kind == "protocol"
    assert [other.type for other in outcomes.values()] == list(outcomes)


def test_confidence_is_worked_out_again_and_rounding_is_allowed_for(route, endpoint):
    shuffled = {"Néant": 0.02, "Plain": 0.47, "Hashed": 0.48}
    reply_with(route, "choice", choice="Plain", probabilities=shuffled, confidence=0.99)
    _, choice, score = answer(endpoint, ASKS)
    assert [name for name, _ in choice.probabilities] == ["Hashed", "Plain", "Néant"]
    assert choice.confidence == pytest.approx((0.48 / 0.97 - 1 / 3) / (2 / 3), abs=1e-6)
    assert (score.score, score.confidence) == (1.5, 0.25)


def test_a_refusal_and_a_missing_answer_have_their_own_problems(route, endpoint):
    reply_with(route, envelope={"answers": {"noul": {"type": "refusal"}, "score": GOOD["score"]}})
    refused, missing, score = answer(endpoint, ASKS)
    assert (refused.kind, missing.kind, score.score) == ("refusal", "protocol", 1.5)


def test_another_model_than_the_pinned_one_gives_no_answer(route, endpoint):
    reply_with(route, envelope={"model": "jev-1.14.0"})
    for problem in answer(endpoint, ASKS):
        assert problem.kind == "model"
        assert "jev-1.13.0" in problem.message
        assert "jev-1.14.0" in problem.message


@pytest.mark.parametrize("body", ["", "<html>", "[]", "{}", '{"answers": {}}', "[" * 100_000])
def test_a_reply_that_is_no_envelope_is_an_error(route, endpoint, body):
    route.respond(content=body)
    assert [problem.kind for problem in answer(endpoint, ASKS)] == ["protocol"] * 3


def test_a_deeply_nested_answer_is_an_error(route, endpoint):
    nested = "[" * 970 + "]" * 970
    answers = f'{{"q": {{"type": "noul", "noul": {nested}}}}}'
    route.respond(content=f'{{"model": "jev-1.13.0", "answers": {answers}}}')
    assert answer(endpoint, [ask()])[0].kind == "protocol"


@pytest.mark.parametrize("cost", [0.25, 0, 1])
def test_a_gateways_own_cost_is_used(route, endpoint, cost):
    reply_with(route, envelope={"usage": {"input_tokens": 700, "cost": cost}})
    judge = SystemOne(endpoint, None)
    judge.answer(ASKS)
    judge.close()
    assert judge.usage == (1, 700, cost)


@settings(max_examples=300, derandomize=True, deadline=None, suppress_health_check=HealthCheck)
@given(st.data())
def test_no_reply_crashes_the_reader_or_yields_a_number_out_of_range(data):
    endpoint = resolve_endpoint(None, "jev-1.13.0", "http://127.0.0.1:1")
    [batch] = pack(ASKS, endpoint)
    reply = Reply(200, {}, b"", damaged(data))
    assert read_usage(reply, batch, endpoint).cost_usd >= 0
    for outcome in read_answers(reply, batch, endpoint).values():
        if not isinstance(outcome, Problem):
            numbers = [p for _, p in outcome.probabilities] or [outcome.probability]
            assert all(0 <= p <= 1 for p in numbers)


# These change the answer itself, which no one reply can show.
_INVISIBLE = {"id-leaks", "batch-leaks", "order-leaks"}


@pytest.mark.parametrize("fault", sorted(FAULTS.keys() - _INVISIBLE))
def test_under_jevcompats_faults_we_give_the_clean_answer_or_an_error(fault):
    many = Question("choice", "Which?", tuple((f"o{n}", "One") for n in range(70)))
    asks = [*ASKS, ask(many, code="y = 2", name="REQ-1")]
    with oracle() as url:
        clean = answer(resolve_endpoint(None, "jev-1.13.0", url), asks)
    assert not any(isinstance(outcome, Problem) for outcome in clean)
    with oracle(fault) as url:
        faulty = answer(resolve_endpoint(None, "jev-1.13.0", url), asks)
    for expected, outcome in zip(clean, faulty, strict=True):
        assert isinstance(outcome, Problem) or outcome == expected
