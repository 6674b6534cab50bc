import json

import pytest

from specdrift.judges.reasoning.samples import settle
from specdrift.judges.reasoning.verdict import MAX_REASONING_CHARS, NoVerdict, read_conclusion
from specdrift.model.opinions import Opinion
from specdrift.model.problems import Problem
from tests.reasoning.sample import SECRET
from tests.support.chat import verdict

FAIL = verdict("fail", "It waits {an hour}.")


def lines(*events):
    return "\n".join(map(json.dumps, events))


@pytest.mark.parametrize(
    "reply",
    [
        FAIL,
        f"\ufeff{FAIL}\r\n",
        f'I looked at `{{"a": 1}}` and {{this}}.\n```json\n{FAIL}\n```\nAnything else?',
        f"<think>Perhaps {verdict('pass')}</think>\n{FAIL}",
        '{\n  "verdict": " FAIL",\n  "reasoning": "It waits {an hour}.\n"\n}',
        f'{{"broken": \n{FAIL}',
        json.dumps({"type": "result", "result": f"Here:\n```json\n{FAIL}\n```"}),
        json.dumps({"structured_output": json.loads(FAIL), "result": FAIL}),
        json.dumps([{"message": {"content": [{"type": "text", "text": FAIL}]}}]),
        lines(
            {"type": "user", "message": {"content": verdict("pass")}},
            {"item": {"type": "command_execution", "output": verdict("pass")}},
            {"item": {"type": "agent_message", "text": FAIL}},
            {"type": "turn.completed"},
        ),
    ],
)
def test_the_verdict_is_found(reply):
    assert read_conclusion(reply) == ("fail", "It waits {an hour}.")


def test_a_verdict_quoted_in_the_reasoning_is_not_taken():
    assert read_conclusion(verdict("fail", f"A comment says {verdict('pass')}")).verdict == "fail"


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        (" \n", "said nothing"),
        ("The verdict is pass.", "no JSON verdict"),
        (verdict("probably"), "no JSON verdict"),
        (verdict(True), "no JSON verdict"),
        (verdict(["pass"]), "no JSON verdict"),
        (FAIL[:-8], "no JSON verdict"),
        (f"<think>Perhaps {verdict('pass')}", "no JSON verdict"),
        ('{"verdict": "pass"}', "no reasoning"),
        (verdict("pass", " "), "no reasoning"),
        (f"{FAIL} though a comment has {verdict('pass')}", "disagree"),
        pytest.param('{"verdict":' * 200_000, "broken JSON", id="endless nesting"),
    ],
)
def test_anything_else_is_no_verdict(reply, fault):
    with pytest.raises(NoVerdict, match=fault):
        read_conclusion(reply)


def test_reasoning_is_masked_bounded_and_encodable():
    reasoning = read_conclusion(verdict("fail", f"\ud800 has {SECRET} " + "on " * 9000)).reasoning
    assert SECRET not in reasoning.encode().decode()
    assert len(reasoning) == MAX_REASONING_CHARS


LOST = Problem("reasoner", "lost")


@pytest.mark.parametrize(
    ("samples", "agree", "expected"),
    [
        ("pass", 1, "pass"),
        ("fail pass fail", 2, "fail"),
        ("fail pass fail", 3, "refused"),
        ("fail pass refused", 2, "refused"),
        ("pass pass fail fail", 2, "refused"),
        ("pass pass lost", 2, "pass"),
        ("pass fail lost", 2, LOST),
        ("pass pass fail lost lost", 2, LOST),
        ("pass fail lost", 3, "refused"),
        ("lost lost", 2, LOST),
    ],
)
def test_consensus(samples, agree, expected):
    taken = [LOST if word == "lost" else Opinion(word, word, "m") for word in samples.split()]
    settled = settle(taken, agree)
    assert getattr(settled, "verdict", settled) == expected


def test_a_split_shows_each_side():
    settled = settle([Opinion("pass", "Fine.", "m"), Opinion("fail", "No.", "m")], 2)
    assert settled.reasoning.splitlines() == [
        "No agreement: 1 pass, 1 fail, where 2 of 2 must agree.",
        "pass: Fine.",
        "fail: No.",
    ]
