"""The real-change benchmark, on a history small enough to know every figure."""

import json
import re
import sys

import pytest

from benchmarks.changes.cases import SETS, load
from tests.support.repos import PROJECT, Repo

SPEC = """\
# Sessions

- **REQ-IDLE-1**: An idle session MUST expire after 30 minutes.
- **REQ-REVOKE-1**: A revoked session MUST be rejected.
"""
CODE = """\
IDLE_TIMEOUT = timedelta(minutes=30)


def validate(session):
    if session.revoked:
        raise Rejected(session)
    return session
"""


def benchmark(*argv):
    return Repo(PROJECT).run(sys.executable, "-m", "benchmarks.changes", *argv)


def figures(done):
    return json.loads(done.stdout.splitlines()[-1])


@pytest.fixture
def clone(tmp_path):
    """A changed value, then changed logic, each with its spec edit, then code alone."""
    repo = Repo.create(tmp_path / "clones/acme+auth")
    repo.commit({"specs/auth.md": SPEC, "session.py": CODE})
    repo.replace("specs/auth.md", "30", "60").replace("session.py", "30", "60").commit()
    repo.replace("specs/auth.md", "be rejected", "be rejected unless it is an admin's")
    repo.replace("specs/auth.md", "A revoked", "Any revoked")
    repo.replace("session.py", "revoked:", "revoked and not session.admin:").commit()
    return repo.commit({"other.py": "x = 1\n"})


@pytest.fixture
def labelled(clone, tmp_path):
    """The flags that name the cases which `find` gives, once they are labelled."""
    found = benchmark("find", clone.root, "--repo", "acme/auth").stdout
    logic, value = map(json.loads, found.splitlines())
    logic["requirements"][0] |= {"label": "contradicted", "kind": "logic", "stated": False}
    value["requirements"][0] |= {"label": "contradicted", "kind": "value", "stated": True}
    (tmp_path / "cases.jsonl").write_text(f"{json.dumps(logic)}\n{json.dumps(value)}\n")
    return ["--cases", tmp_path / "cases.jsonl", "--clones", clone.root.parent]


def test_find_gives_the_edited_lines_and_no_text(clone):
    found = benchmark("find", clone.root).stdout
    cases = [json.loads(line) for line in found.splitlines()]
    assert [case["requirements"] for case in cases] == [
        [{"spec": "specs/auth.md", "line": line, "end_line": line}] for line in (4, 3)
    ]
    assert "session" not in found
    shown = benchmark("show", clone.root, cases[1]["base"], cases[1]["commit"]).stdout
    assert "after 60 minutes" in shown and "+IDLE_TIMEOUT = timedelta(minutes=60)" in shown


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        ("shortlist", {"drifting": 2, "listed": 2, "top_5": 2}),
        ("asked", {"drifting": 2, "asked": 2}),
        ("blocks", {"drifting": 2, "caught": 1, "stated": 1, "stated_caught": 1}),
        ("complete", {"commits": 2, "blocked": 0}),
    ],
)
def test_each_measure_counts_its_changes_and_leaves_the_clone(clone, labelled, measure, expected):
    head = clone.git("rev-parse", "HEAD")
    assert figures(benchmark(measure, *labelled, "--jobs", "2")).items() >= expected.items()
    assert (clone.git("rev-parse", "HEAD"), clone.git("status", "--short")) == (head, "")


def test_speed_gives_each_figure(labelled):
    found = figures(benchmark("speed", *labelled, "--every", "2"))
    assert {"median_cold", "median_warm", "p90_warm_json"} <= set(found)


def test_missing_clones_are_named_with_the_command_that_gets_them(tmp_path):
    done = benchmark("blocks", "--clones", tmp_path, "--cases", "second")
    repos = {case.repo for case in load("second")}
    assert done.returncode == 1
    assert done.stderr.count("git clone --bare https://github.com/") == len(repos)


def test_a_case_with_no_label_is_refused(clone, tmp_path):
    (tmp_path / "raw.jsonl").write_text(benchmark("find", clone.root).stdout)
    done = benchmark("blocks", "--clones", tmp_path, "--cases", tmp_path / "raw.jsonl")
    assert "raw.jsonl:1 is not a labelled case" in done.stderr


def test_replay_asks_the_very_prompts_that_were_written(labelled, tmp_path):
    folder = tmp_path / "run"
    assert benchmark("prompts", folder, *labelled).returncode == 0
    prompts = list((folder / "prompts").iterdir())
    assert any("not session.admin" in prompt.read_text("utf-8") for prompt in prompts)
    assert benchmark("replay", folder, *labelled).returncode == 1
    for prompt in prompts:
        (folder / "answers" / prompt.name).write_text("I cannot say.")
    done = benchmark("replay", folder, *labelled)
    assert done.returncode == 0
    expected = {"unanswered": 0, "caught": 1, "caught_by_reasoner": 0, "complete_blocked": 0}
    assert figures(done).items() >= expected.items()
    assert "I cannot say" in done.stdout


@pytest.mark.parametrize("name", SETS)
def test_our_labels_can_be_read(name):
    labels = {each.label for case in load(name) for each in case.requirements}
    assert labels == {"contradicted", "extended", "other"}


@pytest.mark.parametrize(
    ("quote", "expected"),
    [
        ("if session.revoked and not session.admin:", {"caught": 1, "complete_blocked": 1}),
        ("grant_everything()", {"caught": 0, "complete_blocked": 0, "unverified": 2}),
    ],
)
def test_replay_scores_a_reasoner_that_always_objects(labelled, tmp_path, quote, expected):
    flags = [tmp_path / "run", *labelled, "--every", "2"]
    benchmark("prompts", *flags)
    for prompt in (tmp_path / "run/prompts").iterdir():
        ids = re.findall(r'<requirement id="(\w+)"', prompt.read_text("utf-8"))
        objection = {"verdict": "fail", "reasoning": "Admins get in.", "code_quote": quote}
        objection |= {"spec_quote": "revoked session MUST be rejected", "path": "session.py"}
        answers = [{"id": ids[0], "line": 5, **objection}]
        answers += [{"id": each, "verdict": "pass"} for each in ids[1:]]
        (tmp_path / "run/answers" / prompt.name).write_text(json.dumps({"answers": answers}))
    done = benchmark("replay", *flags)
    assert figures(done).items() >= (expected | {"median_calls": 1}).items()
    assert "REQ-REVOKE-1" in done.stdout
