import json

import httpx
import pytest
from jevcompat.runner import run as jevcompat_test
from typesafe_sdk import Choice, Noul, Score, TypeSafeClient

from specdrift.model.problems import SpecdriftError
from specdrift.server.mock.answers import load_script
from specdrift.server.mock.catalogue import parse_fault
from tests.support.asks import CHOICE, SCORE, answer, ask
from tests.support.servers import KEY


@pytest.mark.parametrize(("key", "noise"), [(None, 0), (KEY, 0.1)])
def test_jevcompat_finds_it_conformant(mock, key, noise):
    mock.key, mock.noise = key, noise
    report = jevcompat_test(mock.url, key=key)
    assert report.verdict == "conformant"
    assert [result.id for result in report.results if result.status == "fail"] == []


def test_the_official_sdk_works_against_it_and_rides_out_a_rate_limit(mock):
    mock.answer(lambda state, q: {"n": 0.2, "c": "b", "s": 1}[q["id"]])
    mock.fault("rate-limit", times=2)
    questions = {
        "n": Noul(instructions="Yes?"),
        "c": Choice(instructions="Which?", criteria={"a": None, "b": None}),
        "s": Score(instructions="How much?", criteria=["low", "high"]),
    }
    with TypeSafeClient(api_key=KEY, base_url=mock.url) as client:
        reply = client.system_one(state="x", questions=questions)
        assert "jev-latest" in [model.name for model in client.models.list().models]
    assert (reply.nouls["n"].noul, reply.choices["c"].choice, reply.scores["s"].score) == (
        0.2,
        "b",
        1,
    )
    assert "mock" in reply.model


def test_answers_repeat_unless_there_is_noise(mock):
    asks = [ask(CHOICE, sample=sample) for sample in range(8)]
    assert len(set(answer(mock.endpoint(), asks))) == 1
    mock.noise = 0.5
    assert len(set(answer(mock.endpoint(), asks))) > 4


def test_it_has_a_real_token_budget(mock):
    small, large = answer(mock.endpoint(), [ask(code="x" * 100_000), ask(code="x" * 120_000)])
    assert (small.probability, large.kind) == (0.95, "budget")


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        (b'{"model": "mock", "state": ["SOURCE", NaN]}', {}, 422),
        (b'{"model": "mock", "state": "SOURCE", "questions": []}', {}, 422),
        (b"[" * 100_000, {}, 422),
        (b"\xff", {}, 422),
        (b"x", {"content-encoding": "zstd"}, 415),
    ],
    ids=range(5),
)
def test_a_bad_request_gets_a_4xx_that_echoes_nothing(mock, body, headers, status):
    reply = httpx.post(f"{mock.url}/v1/systemone", content=body, headers=headers, verify=False)
    assert reply.status_code == status
    assert "SOURCE" not in reply.text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_first_rule_of_a_script_that_matches_answers(mock, tmp_path, encoding):
    rules = [
        {"id": "REQ-*", "state": 'ttl =\xa0"60 u\u0308" ', "answer": 0.1},
        {"id": "REQ-*", "answer": 1},
        {"question": "passwords", "answer": {"Hashed": 0.25, "Plain": 0.75}},
        {"question": "logout", "answer": 0.5},
    ]
    (tmp_path / "a.json").write_text(json.dumps(rules, ensure_ascii=False), encoding=encoding)
    mock.answer(load_script(tmp_path / "a.json"))
    nouls = [ask(name="REQ-1", code='ttl = "60 ü"'), ask(name="REQ-1", code=""), ask()]
    *answers, choice, score = answer(mock.endpoint(), [*nouls, ask(CHOICE), ask(SCORE)])
    assert [a.probability for a in answers] == [0.1, 1, 0.95]
    assert (choice.choice, score.score) == ("Plain", 0.5)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"a": 0.5,\n}', "line"),
        ("7", "neither an object nor a list"),
        ('[{"answer": 1}, {"qestion": "x", "answer": 1}]', "rule 2, `qestion`"),
        ('{"a": true}', "rule 1, `answer`"),
        ('{"a": {"x": 50}}', "from 0 to 1"),
    ],
)
def test_a_bad_script_names_the_place(tmp_path, text, said):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(SpecdriftError, match=f"a.json.*{said}"):
        load_script(tmp_path / "a.json")


def test_a_scripted_answer_that_does_not_fit_its_question_says_so(mock):
    mock.answer(lambda state, question: "Encrypted")
    assert "'Encrypted' is no answer" in answer(mock.endpoint(), [ask(CHOICE)])[0].message


def test_a_fault_may_be_limited_to_the_first_requests(mock):
    mock.fault(*parse_fault("firewall:1"))
    first, second = (answer(mock.endpoint(), [ask()])[0] for _ in range(2))
    assert (first.kind, second.probability) == ("firewall", 0.95)
    with pytest.raises(SpecdriftError, match="no number"):
        parse_fault("firewall:once")
