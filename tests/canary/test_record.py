import json
from itertools import cycle

import pytest

from specdrift.canary.asking import Model
from specdrift.canary.drift import run_cases
from specdrift.canary.recording import blanks_from_files, record
from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import JudgeSettings
from tests.canary.sample import stored

UNRECORDED = {"expected": None, "tolerance": None}


@pytest.fixture
def model(mock, answers):
    return Model(mock.endpoint(), JudgeSettings())


@pytest.fixture
def recorded(model, tmp_path):
    def recorded(content, force=False, output=None):
        path = tmp_path / "case.json"
        path.write_bytes(content)
        recording = record(blanks_from_files([path], output), model, 5, force)
        return recording, json.loads(path.read_text())

    return recorded


def vary(mock, answers, **series):
    turns = {name: cycle(values) for name, values in series.items()}
    mock.answer(lambda _, q: next(turns[q["id"]]) if q["id"] in turns else answers[q["id"]])


def test_a_draft_is_completed_and_then_passes(recorded, model, mock, tmp_path):
    _, case = recorded(stored(**UNRECORDED, owner="support"))
    assert len(mock.requests) == 5
    assert case["expected"] == {"team": "shipping", "urgency": 0.97}
    assert (case["tolerance"], case["minConfidence"]) == (0.16, {"team": 0.9, "urgency": 0.84})
    assert (case["owner"], case["recordedWith"]) == ("support", "mock-jev-1.13.0")
    assert run_cases([tmp_path], model)[0][0].status == "pass"


def test_noise_widens_the_tolerance(recorded, mock, answers):
    vary(mock, answers, expires=[0.75, 0.80, 0.80, 0.80, 0.85])
    _, case = recorded(stored("recorded-0.1"), force=True)
    assert (case["expected"]["expires"], case["tolerances"]) == (
        0.8,
        {"expires": 0.18, "depth": 0.2},
    )


def test_an_unsteady_answer_is_not_watched(recorded, mock, answers):
    vary(mock, answers, team=["shipping", "billing"])
    recording, case = recorded(stored(), force=True)
    assert (list(case["expected"]), list(case["questions"])) == (["urgency"], ["team", "urgency"])
    assert "too unsteady to watch: team" in recording.warnings[0]


@pytest.mark.parametrize(
    "series",
    [
        {"team": ["shipping", "billing"], "urgency": [0.1, 0.9]},
        {"team": ["shipping", "shipping", {"type": "refusal"}]},
    ],
)
def test_a_case_that_cannot_be_recorded_is_left_as_it_was(recorded, mock, answers, series):
    vary(mock, answers, **series)
    recording, case = recorded(stored(), force=True)
    assert (len(recording.errors), recording.written, case) == (1, {}, json.loads(stored()))


def test_nothing_is_overwritten_unasked(recorded, mock, tmp_path):
    with pytest.raises(SpecdriftError, match="--force"):
        recorded(stored())
    assert mock.requests == []
    _, original = recorded(stored(), output=tmp_path / "new")
    assert original == json.loads(stored())
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["case.json"]
    with pytest.raises(SpecdriftError, match="--force"):
        recorded(stored(), output=tmp_path / "new")


def test_a_drafts_own_tolerance_is_not_replaced_unasked(recorded):
    with pytest.raises(SpecdriftError, match="--force"):
        recorded(stored(expected=None, tolerance=0.02))
