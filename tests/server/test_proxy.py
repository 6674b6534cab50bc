import httpx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from jevcompat.runner import run as jevcompat_test

from specdrift.judges.http.replies import field
from specdrift.judges.systemone.batches import wire_question
from specdrift.judges.systemone.keys import Key
from specdrift.judges.systemone.validation import answer_deviations
from specdrift.server.conformance.client import ConformanceOptions
from specdrift.server.conformance.run import examine
from specdrift.server.inspection import is_finite
from specdrift.server.proxy.repairs import BeyondRepairError, repaired_answer
from specdrift.server.proxy.service import REPAIRS_HEADER, Proxy
from specdrift.server.proxy.upstream import ProxySettings
from tests.support.asks import CHOICE, NOUL, SCORE
from tests.support.oracle import FAULTS, key_to_show, oracle
from tests.support.replies import GOOD, damaged
from tests.support.servers import KEY, hosted

QUESTIONS = {question.type: wire_question(question) for question in (NOUL, CHOICE, SCORE)}
REQUEST = {"model": "jev-1.13.0", "state": "x = 1", "questions": QUESTIONS}
BEYOND_REPAIR = {"cap-64", "cap-5-levels", "noul-range"}
FLAGS = {
    "wrong-route": {"path": "/v1/evaluate"},
    "auth-x-api-key": {"key_header": "x-api-key"},
    "reject-jev-latest": {"model": "mock"},
    "choice-sum": {"renormalize": True},
    "score-sum": {"renormalize": True},
    "batch-leaks": {"split": True},
    "order-leaks": {"split": True},
}


def post(url, request=REQUEST, **headers):
    return httpx.post(f"{url}/v1/systemone", json=request, headers=headers, verify=False)


def through_proxy(upstream, request=REQUEST, **settings):
    with hosted(Proxy(ProxySettings(upstream, **settings))) as url:
        return post(url, request)


@pytest.mark.parametrize("fault", sorted(FAULTS.keys() - BEYOND_REPAIR))
def test_it_repairs_jevcompats_faults(fault):
    key = key_to_show(FAULTS[fault])
    with oracle(fault, key=key) as upstream:
        settings = ProxySettings(upstream, key=key, **FLAGS.get(fault, {}))
        with hosted(Proxy(settings)) as url:
            report = examine(ConformanceOptions(url, concurrency=4))
    assert [o for o in report.outcomes if o.status in ("fail", "untested")] == []


def test_jevcompat_and_the_official_sdk_accept_it_in_front_of_a_faulty_server():
    faults = ("xssi-200", "id-leaks", "choice-second", "legend-1-based", "string-only-text", "nan")
    with oracle(*faults) as upstream, hosted(Proxy(ProxySettings(upstream), KEY)) as url:
        report = jevcompat_test(url, key=KEY)
    assert [finding for result in report.results for finding in result.findings] == []
    assert report.verdict == "conformant"


@pytest.mark.parametrize(
    "fault",
    [
        *("json-body", "media-type", "mixed-questions", "unicode", "envelope", "usage", "finite"),
        *("answer-type", "extensions", "choice-fields", "choice-keys", "choice-top", "score-keys"),
        *("score-legend", "score-mean", "confidence-range", "confidence-value"),
    ],
)
def test_a_repair_is_listed_and_gives_the_clean_answers(mock, fault):
    clean = through_proxy(mock.url)
    assert clean.headers[REPAIRS_HEADER] == "none"
    mock.fault(fault)
    repaired = through_proxy(mock.url)
    listed = {"mixed-questions": "answer-ids", "unicode": "choice-keys"}.get(fault, fault)
    assert repaired.headers[REPAIRS_HEADER] == listed
    for name, answer in repaired.json()["answers"].items():
        for part, value in clean.json()["answers"][name].items():
            assert answer[part] == (value if part == "legend" else pytest.approx(value, abs=1e-6))


@pytest.mark.parametrize(
    ("kind", "changes"),
    [
        ("noul", {"noul": 1.4}),
        ("noul", {"noul": "0.9"}),
        ("noul", {"type": "score"}),
        ("noul", {"type": "refusal"}),
        ("choice", {"choice": "Encrypted"}),
        ("choice", {"probabilities": {"Hashed": 0.8, "Plain": 0.2}}),
        ("choice", {"probabilities": {"Hashed": 0.5, "hashed": 0.3, "plain": 0.2}}),
        ("choice", {"probabilities": {"Hashed": 0.9, "Plain": 0.9, "Néant": 0}}),
        ("choice", {"probabilities": {"Hashed": float("nan"), "Plain": 0.2, "Néant": 0}}),
        ("score", {"legend": {"1": "Done", "2": "Half", "3": "Stub"}}),
    ],
)
def test_what_it_cannot_repair_is_a_502(mock, kind, changes):
    mock.answer(lambda state, q: GOOD[kind] | changes if q["type"] == kind else None)
    reply = through_proxy(mock.url)
    assert (reply.status_code, reply.json()["detail"]["error_type"]) == (502, "upstream_error")
    assert f'"{kind}"' in reply.json()["detail"]["message"]


@pytest.mark.parametrize(
    ("fault", "status"),
    [
        *(("rate-limit", 429), ("overloaded", 529), ("budget", 400), ("other-model", 502)),
        *(("bad-key", 502), ("firewall", 502), ("reset", 502), ("redirect", 502), ("huge", 502)),
    ],
)
def test_upstream_errors_come_in_the_contracts_shape(mock, fault, status):
    mock.fault(fault)
    reply = through_proxy(mock.url)
    assert (reply.status_code, len(mock.calls)) == (status, 1)
    assert reply.json()["detail"].keys() == {"error_type", "message"}
    assert ("retry-after" in reply.headers) == (status in (429, 529))


def test_only_the_question_that_upstream_dislikes_is_reworded(mock):
    mock.fault("bare-options")
    bare = {"type": "choice", "instructions": "Which?", "criteria": {"a": None, "b": "B"}}
    reply = through_proxy(mock.url, REQUEST | {"questions": QUESTIONS | {"bare": bare}})
    assert reply.headers[REPAIRS_HEADER] == "bare-options"
    asked = [question for request in mock.requests for question in request["questions"].values()]
    assert [q for q in asked if q not in (*QUESTIONS.values(), bare)] == [
        bare | {"criteria": {"a": "a", "b": "B"}}
    ]


def test_a_valid_request_past_upstreams_limits_is_a_502(mock):
    mock.fault("level-count")
    questions = {"q": QUESTIONS["score"] | {"criteria": list("abcdefghij")}}
    assert through_proxy(mock.url, REQUEST | {"questions": questions}).status_code == 502


def test_a_bad_request_is_a_422_and_goes_no_further(mock):
    assert through_proxy(mock.url, REQUEST | {"questions": {"q": {}}}).status_code == 422
    assert mock.calls == []


def test_split_sends_each_question_alone_to_the_model_named_and_adds_up_usage(mock):
    reply = through_proxy(mock.url, split=True, model="local").json()
    assert [(r["model"], len(r["questions"])) for r in mock.requests] == [("local", 1)] * 3
    assert (list(reply["answers"]), reply["usage"]["output_tokens"]) == (list(QUESTIONS), 3)


def test_a_clients_key_is_checked_and_not_sent_on(mock):
    with hosted(Proxy(ProxySettings(mock.url, key=Key(KEY, "the test")), "ours")) as url:
        assert post(url, authorization="Bearer other").status_code == 401
        assert post(url, authorization="Bearer ours").status_code == 200
    assert [call.headers["authorization"] for call in mock.calls] == [f"Bearer {KEY}"]


@settings(max_examples=300, derandomize=True, deadline=None, suppress_health_check=HealthCheck)
@given(st.data(), st.booleans())
def test_whatever_comes_out_of_a_repair_conforms(data, renormalize):
    reply = damaged(data)
    for name, question in QUESTIONS.items():
        try:
            answer = repaired_answer(question, field(reply, "answers", name), renormalize)
        except BeyondRepairError:
            continue
        assert answer_deviations(question, answer) == []
        assert is_finite(answer)


@pytest.mark.parametrize("noul", [0.5, f"{'x' * 45} {KEY}"])
def test_a_key_that_the_server_echoes_goes_no_further(mock, noul):
    mock.answer(lambda *_: {"type": "noul", "noul": noul, "heard": KEY})
    key, request = Key(KEY, "the test"), REQUEST | {"questions": {"q": QUESTIONS["noul"]}}
    relayed = through_proxy(mock.url, request, key=key).text
    assert ("[key]" in relayed, KEY[:10] in relayed) == (True, False)
    assert KEY[:10] not in repr(examine(ConformanceOptions(mock.url, key)))
