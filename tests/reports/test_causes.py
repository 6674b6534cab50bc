"""One cause is one finding, and `explain` says what it rests on."""

import json

import pytest

from specdrift.agent_hooks.messages import after_edit
from tests.reports import results as make

SPEC = "".join(f"- REQ-{n}: In step {n}, `IDLE_MINUTES` MUST be 30.\n" for n in range(1, 8))
FILES = {
    "specs/shop.md": SPEC + "- REQ-8: `MAX_DEPTH` MUST be 10.\n",
    "src/session.py": "IDLE_MINUTES = 30\nMAX_DEPTH = 10\n",
}


@pytest.fixture
def broken(repo):
    repo.commit(FILES)
    repo.stage({"src/session.py": "IDLE_MINUTES = 60\nMAX_DEPTH = 12\n"})
    return repo


@pytest.mark.parametrize("format", ["terminal", "markdown", "github", "concise"])
def test_a_line_is_shown_once_with_what_it_breaks(broken, format):
    text = broken.specdrift("check", "--staged", "--format", format).stdout
    assert text.count("src/session.py:1") == text.count("src/session.py:2") == 1
    assert "also breaks 6 other requirements" in text
    assert "nd 2 more" in text
    verbose = broken.specdrift("check", "--staged", "--format", format, "--verbose").stdout
    assert all(f"REQ-{n}" in verbose for n in range(1, 9))


def test_json_keeps_each_requirement_and_compact_counts_them(broken):
    assert len(broken.check("--staged")["checks"]) == 8
    first, second = json.loads(broken.specdrift("check", "--staged", "--compact").stdout)[
        "findings"
    ]
    assert (first["also"]["count"], len(first["also"]["keys"])) == (6, 4)
    assert "also" not in second


def test_an_agent_is_shown_the_code_once():
    text = after_edit([make.fact_drift(f"REQ-{n}") for n in range(23)])
    assert text.count("timedelta(minutes=60)") == 1
    assert "22 other requirements: REQ-1, REQ-2, REQ-3, REQ-4 and 18 more" in text


def test_a_suspicion_reads_as_one(repo):
    repo.commit({"specs/a.md": "- REQ-1: `MAX_DEPTH` MUST be 10.\n", "a.toml": "MAX_DEPTH = 12\n"})
    assert repo.check().only("REQ-1")["message"].startswith("suspected: the spec says 10")


def test_explain_shows_facts_and_features(broken):
    text = broken.specdrift("explain", "REQ-8", "--staged").stdout
    assert "line 8: 10 (number, the value of MAX_DEPTH)" in text
    assert "in all; 0 or more blocks" in text
    [check] = json.loads(broken.specdrift("explain", "REQ-8", "--staged", "--json").stdout)[
        "checks"
    ]
    assert "10" in [fact["written"] for fact in check["stated_facts"]]
    [finding] = check["findings"]
    weights = [feature["weight"] for feature in finding["features"]]
    assert finding["score"] == pytest.approx(sum(weights), abs=0.1)


@pytest.mark.parametrize("flags", ["--target b", "--shard 2/2", "specs/b.md"])
def test_narrowing_a_run_keeps_its_shortlist(repo, flags):
    close = "".join(f"- A-{n}: A parcel's weight label MUST be printed.\n" for n in range(12))
    repo.commit(
        {
            "specdrift.toml": "".join(f'[targets.{n}]\nspec = "specs/{n}.md"\n' for n in "ab"),
            "specs/a.md": close,
            "specs/b.md": "- B-1: A parcel MUST be insured.\n- B-2: A gift MUST be wrapped.\n",
            "post.py": "def print_parcel_weight_label(parcel):\n    show(parcel.weight)\n",
        }
    )
    repo.replace("post.py", "show(parcel.weight)", "pass")
    repo.stage()
    assert {listed["id"][0] for listed in repo.check("--staged")["shortlist"]} == {"A"}
    assert repo.check("--staged", *flags.split())["shortlist"] == []


def test_explain_gives_the_verdict_of_check(broken):
    checked = broken.check("--staged").only("REQ-5")
    [explained] = json.loads(broken.specdrift("explain", "REQ-5", "--staged", "--json").stdout)[
        "checks"
    ]
    assert {name: explained[name] for name in checked} == checked
