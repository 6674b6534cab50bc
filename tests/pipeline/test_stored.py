"""What users have committed must work in every later release.

Never write a lock under stored/ again. For a new format, add a folder beside the old ones.
"""

import shutil
from pathlib import Path

import pytest

from specdrift.gate import lock_format

PROJECTS = sorted(Path(__file__).with_name("stored").iterdir())
KNOWN = ["REQ-03", "REQ-04", "REQ-06", "payment", "depth", "LOG001"]


def as_recorded(state, question):
    if question["type"] == "choice":
        return {"token": 0.4, "plain": 0.6} if "token" in question["criteria"] else None
    if question["type"] == "score":
        return {"0": 0.2, "1": 0.7, "2": 0.1}
    low = {"tracked": 0.28, "archived": 0.5, "logged": 0.8}
    return next((p for word, p in low.items() if word in question["instructions"]), 0.96)


def worse(state, question):
    if question["type"] == "choice":
        return {"token": 0.1, "plain": 0.9} if "token" in question["criteria"] else None
    if question["type"] == "score":
        return {"0": 0.9, "1": 0.1, "2": 0.0}
    recorded = as_recorded(state, question)
    return 0.99 if "logged" in question["instructions"] else round(recorded - 0.27, 2)


@pytest.fixture(params=PROJECTS, ids=lambda folder: folder.name)
def stored(request, repo):
    shutil.copytree(request.param, repo.root, dirs_exist_ok=True)
    return repo


def test_it_opens_whole(stored):
    text = stored.read("specdrift.lock")
    entries = lock_format.parse("specdrift.lock", text)
    assert len(entries) == len(text.splitlines()) - 1 == 11
    assert lock_format.render(entries).splitlines()[1:] == text.splitlines()[1:]


def test_its_known_drift_and_its_waiver_still_apply(stored, judge):
    judge.answer(as_recorded)
    report = stored.check()
    assert (report.exit_code, report["warnings"]) == (0, [])
    assert {c["id"] for c in report["checks"] if c["reason"] == "known"} == set(KNOWN)
    assert report.only("REQ-05")["message"] == "Wrapping is done by hand"


def test_each_recorded_answer_is_still_a_reference(stored, judge):
    """A reworded generated question would silently lose its own."""
    judge.answer(worse)
    report = stored.check()
    assert set(report.blocking) == set(report.statuses) - {"REQ-05"}
    fallen = {check["id"] for check in report["checks"] if check["reason"] == "fall"}
    assert fallen == {"REQ-01", "REQ-02", "REQ-03", "REQ-04", "Reservation", "cancelling-twice"}
