import asyncio
import json
import time
from contextlib import closing
from email.utils import formatdate

import httpx
import pytest

from specdrift.judges.http import retries
from specdrift.judges.http.replies import Reply
from specdrift.judges.systemone.judge import SystemOne
from specdrift.model.questions import Question
from specdrift.server.service import ApiResponse, error
from tests.support.asks import answer, ask, separate
from tests.support.replies import GOOD
from tests.support.servers import KEY

OK = httpx.Response(200, json={"model": "jev-1.13.0", "answers": {"q": GOOD["noul"]}})


@pytest.mark.parametrize(
    ("fault", "kind", "said", "tries"),
    [
        ("budget", "budget", "max_state_tokens", 1),
        ("firewall", "firewall", "shell-like", 1),
        ("bad-key", "auth", "key from TYPESAFE_API_KEY", 1),
        ("no-credit", "auth", "credit", 1),
        ("refusal", "refusal", "refused", 1),
        ("other-model", "model", "pinned", 1),
        ("redirect", "protocol", "redirects", 1),
        ("route", "protocol", "no System One API", 1),
        ("huge", "protocol", "8 MB", 1),
        ("rate-limit", "unavailable", "rate", 3),
        ("overloaded", "unavailable", "overloaded", 3),
        ("server-error", "unavailable", "500", 3),
        ("reset", "unavailable", "broke off", 3),
    ],
)
def test_each_failure_has_its_own_message(mock, monkeypatch, fault, kind, said, tries):
    monkeypatch.setenv("TYPESAFE_API_KEY", KEY)
    mock.fault(fault)
    [problem] = answer(mock.endpoint(), [ask()])
    assert (problem.kind, problem.retryable, len(mock.calls)) == (kind, tries > 1, tries)
    assert said in problem.message + problem.hint


@pytest.mark.parametrize(
    ("status", "body", "kind"),
    [
        (400, {"error": {"metadata": {"raw": '{"error_type":"max_tokens_exceeded"}'}}}, "budget"),
        (413, "Too big", "budget"),
        (400, {"error": "prompt 0 has 4410 tokens; expected 1\u20132048"}, "budget"),
        (400, {"error": "prompt 0 has 0 tokens; expected 1\u20132048"}, "protocol"),
        (400, {"error": "prompt 3 requires 2049 context tokens for scoring"}, "budget"),
        (400, {"error": "decision prompt exceeds the model context or is empty"}, "budget"),
        (422, {"detail": [{"loc": ["body"], "msg": "x", "type": "max_tokens_exceeded"}]}, "budget"),
        (400, {"error": "the input exceeds the context length"}, "budget"),
        (422, {"detail": [{"msg": "Bad", "input": "max_tokens_exceeded too large"}]}, "protocol"),
        (403, {"detail": {"error_type": "authentication_error"}}, "auth"),
        (403, {"error": "This region is not served."}, "protocol"),
        (404, {"error": "model 'jev-1.13.0' not found"}, "model"),
        (400, {"error": "Invalid request: this model takes 26 options"}, "protocol"),
        (501, {"error": {"message": "no decision head"}}, "model"),
    ],
)
def test_other_servers_errors_are_recognised(route, endpoint, status, body, kind):
    route.respond(status, json=body)
    assert answer(endpoint, [ask()])[0].kind == kind
    assert route.call_count == 1


ECHO = {"detail": [{"loc": ["body", "state"], "msg": "Bad", "type": "x", "input": "SOURCE"}]}


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (422, json.dumps(ECHO)),
        (400, json.dumps({"error": {"message": f"Upstream said {json.dumps(ECHO)}"}})),
        (400, "Cannot parse SOURCE"),
        (401, json.dumps({"error": f"{KEY[:12]}… is wrong"})),
        (500, json.dumps({"error": f"{'x' * 186} {KEY} \x1b[2J"})),
        (200, json.dumps({"model": KEY, "answers": {}})),
    ],
)
def test_neither_source_nor_key_is_echoed(route, endpoint, monkeypatch, status, body):
    monkeypatch.setenv("TYPESAFE_API_KEY", KEY)
    route.respond(status, content=body)
    [problem] = answer(endpoint, [ask()])
    assert not any(text in problem.message for text in ("SOURCE", KEY[:12], "\x1b"))


@pytest.mark.parametrize(
    "failure", [httpx.Response(408), httpx.Response(503), httpx.ConnectError, httpx.ReadTimeout]
)
def test_two_failures_are_retried(route, endpoint, failure):
    route.side_effect = [failure, failure, OK]
    assert answer(endpoint, [ask()])[0].probability == 0.9


def test_waits_double_unless_the_server_names_one(route, endpoint, monkeypatch):
    waits, sleep = [], asyncio.sleep
    monkeypatch.setattr(retries, "FIRST_WAIT", 0.5)
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: sleep(0, waits.append(seconds)))
    route.respond(500)
    answer(endpoint, [ask()])
    route.side_effect = [httpx.Response(429, headers={"Retry-After": "7"}), OK]
    answer(endpoint, [ask()])
    first, second, named = [seconds for seconds in waits if seconds]
    assert (0.375 <= first <= 0.5, 0.75 <= second <= 1, named) == (True, True, 7)


@pytest.mark.parametrize(("seconds", "patience"), [("31", None), ("6", 5)])
def test_a_wait_past_the_deadline_is_not_begun(route, endpoint, seconds, patience):
    route.respond(429, headers={"Retry-After": seconds})
    assert answer(endpoint, [ask()], patience=patience)[0].kind == "unavailable"
    assert route.call_count == 1


def test_retry_after_in_each_form():
    def seconds(**headers):
        return Reply(
            429, {k.replace("_", "-"): v for k, v in headers.items()}, b"", None
        ).retry_after

    assert seconds(retry_after_ms="250", retry_after="9") == 0.25
    assert seconds(retry_after=formatdate(time.time() + 600, usegmt=True)) == pytest.approx(
        600, 0.1
    )
    assert seconds(retry_after=formatdate(0, usegmt=True)) == 0
    assert [seconds(retry_after=odd) for odd in ("soon", "-1", "nan", "inf", "")] == [None] * 5


def test_one_bad_request_loses_no_other(mock):
    respond = mock.respond

    async def fail_on_one(request):
        bad = request["state"]["code"] == "x = 0"
        return error(500, "internal_error", "No.") if bad else await respond(request)

    mock.respond = fail_on_one
    problem, *others = answer(mock.endpoint(), separate(20), concurrency=2, patience=60)
    assert problem.kind == "unavailable"
    assert [other.probability for other in others] == [0.95] * 19


@pytest.mark.parametrize(("fault", "most"), [("bad-key", 2), ("server-error", 3 * 9)])
def test_a_hopeless_run_stops_sending(mock, fault, most):
    mock.fault(fault)
    with closing(SystemOne(mock.endpoint(), None, concurrency=2)) as judge:
        problems = [*judge.answer(separate(100)).values(), *judge.answer([ask(code="")]).values()]
    assert len(problems) == 101
    assert len(set(problems)) == 1
    assert judge.usage.requests <= most
    assert len(mock.calls) <= most


@pytest.mark.parametrize("fault", ["stall", "drip"])
def test_patience_is_spent_once_for_all_requests_and_rounds(mock, fault):
    mock.fault(fault)
    with closing(SystemOne(mock.endpoint(), None, concurrency=2, patience=0.3)) as judge:
        problems = [*judge.answer(separate(20)).values(), *judge.answer([ask(code="")]).values()]
    assert all("did not answer in" in problem.message for problem in problems)
    assert len(mock.calls) <= 2


def test_patience_runs_only_while_something_is_failing(monkeypatch):
    now = [100.0]
    monkeypatch.setattr(retries, "monotonic", lambda: now[0])
    patience = retries.Patience(5)
    now[0] = 200
    patience.settled("healthy")
    assert patience.left == 5
    patience.failed("a", tried_at=199)
    patience.failed("b", tried_at=199.5)
    now[0] = 201
    patience.settled("a")
    patience.settled("b")
    now[0] = 300
    assert patience.left == 3


def test_the_timeout_can_be_set(mock, monkeypatch):
    mock.fault("stall")
    monkeypatch.setenv("SPECDRIFT_TIMEOUT", "0.05")
    assert "did not answer" in answer(mock.endpoint(), [ask()])[0].message
    monkeypatch.setenv("SPECDRIFT_TIMEOUT", "1m")
    assert answer(mock.endpoint(), [ask()])[0].kind == "usage"


def test_a_rate_limit_slows_the_run_down_and_loses_nothing(mock):
    respond, out, refused = mock.respond, [], []

    async def two_at_a_time(request):
        if len(out) >= 2:
            refused.append(request)
            return error(429, "rate_limit_error", "Slow down.")
        out.append(request)
        await asyncio.sleep(0.02)
        out.remove(request)
        return await respond(request)

    mock.respond = two_at_a_time
    answers = answer(mock.endpoint(), separate(40), concurrency=32)
    assert [one.probability for one in answers] == [0.95] * 40
    assert 0 < len(refused) < 120


def test_a_rate_limit_that_never_lifts_ends_the_run(mock):
    mock.fault("rate-limit")
    problems = answer(mock.endpoint(), separate(200), concurrency=16)
    assert all("limiting the rate" in problem.message for problem in problems)
    assert len(mock.calls) <= 3 * (16 + 8)


def with_a_context_of(mock, characters):
    """As Ollama's models that put the state and every question in each prompt."""
    respond = mock.respond

    async def within(request):
        if len(json.dumps(request)) > characters:
            return ApiResponse(400, {"error": "decision prompt exceeds the model context"})
        return await respond(request)

    mock.respond = within


def questions(count, code):
    return [ask(Question("noul", f"Does rule {n} hold?"), code, f"q{n}") for n in range(count)]


def test_too_many_questions_for_one_prompt_are_asked_in_smaller_groups(mock):
    with_a_context_of(mock, 1_000)
    answers = answer(mock.endpoint("tev", "ollama"), questions(60, "x = 1"))
    assert [one.probability for one in answers] == [0.95] * 60
    assert len(mock.calls) < 30


def test_a_state_that_is_too_large_is_not_sent_for_each_question(mock):
    with_a_context_of(mock, 1_000)
    problems = answer(mock.endpoint("tev", "ollama"), questions(60, "x = 1\n" * 200))
    assert ({problem.kind for problem in problems}, len(mock.calls)) == ({"budget"}, 2)
