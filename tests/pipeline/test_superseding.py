"""A newer requirement that says which one it supersedes retires it."""

import json
import re

import pytest

OLD, NEW, THIRD = (f"specs/{name}/spec.md" for name in ("001-jobs", "002-slow", "003-slower"))
MARKER = "Supersedes 001-jobs FR-001."


def feature(seconds, rest=""):
    return f"- **FR-001**: System MUST cancel a job after a timeout of {seconds} seconds. {rest}\n"


def code(seconds):
    return {"jobs.py": f"JOB_TIMEOUT_SECONDS = {seconds}\n"}


def retired(repo):
    listing = json.loads(repo.specdrift("list", "--json").stdout)
    assert not listing["errors"]
    return [item["spec"]["path"] for item in listing["requirements"] if item["how"] == "retired"]


@pytest.fixture
def jobs(repo):
    return repo.commit({OLD: feature(45), **code(45)})


@pytest.mark.parametrize(
    "marker",
    [
        MARKER,
        "(supersedes FR-001)",
        "This replaces FR-001 of feature 001.",
        "Supersedes 001/FR-001, which was too strict.",
        "Supersedes FR-001 (001-jobs).",
        f"\n  **Supersedes:** `{OLD}#FR-001`",
        "Supersedes [FR-001](../001-jobs/spec.md#fr-001).",
    ],
)
def test_a_marker_retires_the_older_requirement(jobs, marker):
    report = jobs.stage({NEW: feature(90, marker), **code(90)}).check("--staged")
    assert not report.blocking and not report["errors"]
    removed = [change for change in report["spec_changes"] if change["kind"] == "removed"]
    assert [change["superseded_by"] for change in removed] == [f"{NEW}#FR-001"]
    assert retired(jobs) == [OLD]


@pytest.mark.parametrize(
    "prose",
    [
        "A new job supersedes the queued one.",
        "Replaces SHA-1. Supersedes RFC-7231. Replaces `req.body`.",
        "Supersedes 001-jobs FR-001 for admins.",
        "Partly supersedes FR-001.",
        f"Write `{MARKER}` <!-- {MARKER} -->",
    ],
)
def test_prose_retires_nothing_and_is_no_error(jobs, prose):
    assert retired(jobs.write({NEW: feature(90, prose)})) == []


def test_a_whole_feature_may_be_cited_once_it_is_withdrawn(jobs):
    withdrawn = f"# Jobs\n\nStatus: Superseded\n\n{feature(45)}"
    assert retired(jobs.write({OLD: withdrawn, NEW: feature(90, "Supersedes 001-jobs.")})) == []


def test_a_chain_leaves_only_its_newest(jobs):
    jobs.write({NEW: feature(60, MARKER), THIRD: feature(90, "Supersedes 002 FR-001.")})
    assert retired(jobs) == [OLD, NEW]


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({NEW: feature(45, "Supersedes 001-jobs FR-009.")}, "no other requirement"),
        ({NEW: feature(45, "Supersedes 001-jobs.")}, "a whole spec"),
        ({NEW: feature(45, f"Replaces `{OLD}`.")}, "a whole spec"),
        ({NEW: feature(45, "Supersedes 009-none.")}, "is no spec"),
        ({NEW: feature(45, "Supersedes 009-none FR-001.")}, "no other requirement"),
        ({NEW: feature(45, "Supersedes FR-001."), THIRD: feature(45)}, "could mean"),
        ({NEW: feature(45, MARKER), OLD: feature(45, "Supersedes 002 FR-001.")}, "cycle"),
    ],
)
def test_a_bad_citation_is_an_error_for_the_change_that_brings_it(jobs, files, said):
    errors = [error["message"] for error in jobs.stage(files).check("--staged")["errors"]]
    assert any(message.startswith(f"{NEW}:1:") and said in message for message in errors)
    assert jobs.commit(files).check()["errors"]
    report = jobs.stage(code(90)).check("--staged")
    assert report.blocking and not report["errors"]


def test_a_withdrawn_requirement_may_be_cited(jobs):
    jobs.write({OLD: feature(45, "(Superseded by 002 FR-001)"), NEW: feature(90, MARKER)})
    assert retired(jobs) == []


def test_removing_the_marker_brings_it_back(jobs):
    jobs.commit({NEW: feature(90, MARKER), **code(90)})
    report = jobs.stage({NEW: feature(90)}).check("--staged")
    added = [c["after"]["path"] for c in report["spec_changes"] if c["kind"] == "added"]
    assert added == [OLD]
    assert jobs.check().blocking == ["FR-001"]


def test_its_waiver_outlasts_retirement(jobs):
    jobs.specdrift("waive", "FR-001", "--reason", "The gateway does it")
    jobs.commit({NEW: feature(90, MARKER), **code(90)})
    assert "stale" not in " ".join(jobs.check()["warnings"])
    jobs.specdrift("baseline")
    assert not jobs.write({NEW: feature(90)}).check().blocking


@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize(
    ("old", "new", "text"),
    [
        (OLD, NEW, "- **FR-001**: @"),
        ("openspec/specs/jobs/spec.md", "openspec/specs/slow/spec.md", "### Requirement: A cap\n@"),
        ("specs/Job rules.md", "specs/slow.md", "# Jobs\n\n## Limits\n\n@"),
        (
            ".kiro/specs/jobs/requirements.md",
            ".kiro/specs/slow/requirements.md",
            "### Requirement 1\n#### Acceptance Criteria\n1. @",
        ),
    ],
)
def test_the_hint_says_what_to_write(repo, old, new, text, is_committed):
    text = text.replace("@", "The system MUST cancel a job after a timeout of {} seconds.")
    repo.commit({old: text.format(45), **code(45)})
    (repo.commit if is_committed else repo.stage)({new: text.format(90)})
    report = repo.stage(code(90)).check("--staged")
    (hint,) = [check["hint"] for check in report["checks"] if check["blocking"]]
    assert new in hint
    marker = re.search("`(.*)`", hint)[1]
    report = repo.stage({new: f"{text.format(90)} {marker}"}).check("--staged")
    assert not report.blocking and not report["errors"]


def test_a_retired_requirements_rubric_is_neither_asked_nor_orphaned(jobs):
    config = (
        f'[targets.old]\nspec = "{OLD}"\ncode = ["jobs.py"]\n'
        '[targets.old.rubrics.FR-001]\nnoul = "Is a job cancelled after 45 seconds?"\n'
        "min_probability = 0.8\n"
        f'[targets.new]\nspec = "{NEW}"\ncode = ["jobs.py"]\n'
    )
    newer = feature(90, f"Supersedes `{OLD}#FR-001`.")
    report = jobs.commit({"specdrift.toml": config, NEW: newer, **code(90)}).check("--offline")
    assert [check["key"] for check in report["checks"]] == [f"new:{NEW}#FR-001"]
    assert not (report.blocking or report["errors"] or report["warnings"])
    assert jobs.write({"specdrift.toml": config + "planned = true\n"}).check("--offline").blocking


def test_an_unrelated_feature_is_not_hinted_at(jobs):
    other = "- **FR-001**: System MUST keep audit logs for 90 days.\n"
    report = jobs.stage({NEW: other, **code(90)}).check("--staged")
    assert report.blocking and "Supersedes" not in json.dumps(report["checks"])


@pytest.mark.parametrize(
    ("value", "words", "is_hinted"),
    [("to", "to the end", False), ("end", "as an endpoint", False), ("to", "as `to`", True)],
)
def test_a_word_of_prose_is_not_the_new_value(repo, value, words, is_hinted):
    sentence = "- **FR-001**: The archive filter MUST send its last date {}.\n"
    repo.commit({OLD: sentence.format("as `endDate`"), NEW: sentence.format(words)})
    repo.commit({"filter.py": 'ARCHIVE_LAST_DATE = "endDate"\n'})
    report = repo.replace("filter.py", "endDate", value).stage().check("--staged")
    assert report.blocking
    assert ("Supersedes" in json.dumps(report["checks"])) == is_hinted
