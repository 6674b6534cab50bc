import html

import pytest

from specdrift.reports.formats import FORMATS

SPEC = "specs/001-jobs/spec.md"
TIMEOUT = "System MUST cancel a job after a timeout of 45 seconds"
JOBS = {
    SPEC: f"# Jobs\n\n- **FR-001**: {TIMEOUT}\n- **FR-002**: System MUST log each job\n",
    "jobs.py": "JOB_TIMEOUT_SECONDS = 45\n",
}


def staged_changes(repo):
    return repo.stage().check("--staged")["spec_changes"]


@pytest.mark.parametrize("format", FORMATS)
def test_every_report_shows_a_blurred_requirement(repo, format):
    repo.commit(JOBS).replace(SPEC, "a timeout of 45 seconds", "a while")
    done = repo.replace(SPEC, "MUST log", "MAY log").specdrift(
        "check", "--diff", "--format", format
    )
    report = html.unescape(done.stdout)
    assert done.returncode == 0
    if format != "compact":  # which counts the edits, and quotes none
        assert TIMEOUT in report and "after a while" in report
    assert "from MUST to MAY" in report
    assert "loses the stated value 45 seconds" in report or "takes 45 seconds out" in report


@pytest.mark.parametrize(
    ("words", "lost"),
    [
        ("a while", ["45 seconds"]),
        ("3 attempts", ["45 seconds"]),
        ("a timeout, for example 45 seconds", ["45 seconds"]),
        ("a timeout of 2 minutes", []),
        ("waiting 45000 ms", []),
    ],
)
def test_a_value_is_lost_only_if_none_takes_its_place(repo, words, lost):
    [change] = staged_changes(repo.commit(JOBS).replace(SPEC, "a timeout of 45 seconds", words))
    assert (change["id"], change["kind"]) == ("FR-001", "reworded")
    assert (change["lost_values"], change["weakens"]) == (lost, bool(lost))


def test_additions_and_removals_are_edits_and_wrapping_is_none(repo):
    repo.commit(JOBS).replace(SPEC, "a job after", "a job\n  after")
    repo.replace(SPEC, "FR-002**: System MUST log each job", "FR-003**: System MUST retry")
    assert [(c["id"], c["kind"], c["weakens"]) for c in staged_changes(repo)] == [
        ("FR-002", "removed", True),
        ("FR-003", "added", False),
    ]


def test_a_renamed_spec_is_no_edit(repo):
    repo.commit(JOBS).git("mv", "specs/001-jobs", "specs/002-jobs")
    assert staged_changes(repo) == []


def test_a_requirement_with_no_id_is_followed_in_place(repo):
    config = '[targets.jobs]\nspec = "jobs.md"\ncode = ["jobs.py"]\n'
    repo.commit(
        {"specdrift.toml": config, "jobs.py": "", "jobs.md": "- A job MUST end in 45 seconds.\n"}
    )
    [change] = staged_changes(repo.write({"jobs.md": "- A job SHOULD end in a while.\n"}))
    assert (change["lost_values"], change["lowers_level"]) == (["45 seconds"], True)


def test_a_large_edit_keeps_a_hook_short_and_shows_the_worst(repo):
    spec = "".join(f"- **FR-{n:03}**: System MUST keep log {n} tidy\n" for n in range(2, 300))
    repo.commit({**JOBS, SPEC: f"{spec}- **FR-001**: {TIMEOUT}\n"}).replace(SPEC, "tidy", "neat")
    repo.replace(SPEC, "45 seconds", "some length").stage()
    lines = repo.specdrift("check", "--staged").stdout.splitlines()
    assert len(lines) < 20 and "FR-001" in lines[0]
    assert "and 294 more spec edits; --verbose lists all" in lines


def test_wrapping_a_lead_in_anew_asks_about_none_of_its_items(repo):
    spec = "# Jobs\n\nWhen a job is cancelled, the system MUST:\n\n- log it\n- free its worker\n"
    repo.commit({**JOBS, SPEC: spec}).replace(SPEC, "cancelled, the", "cancelled,\nthe")
    report = repo.stage().check("--staged")
    assert (report["spec_changes"], report["checks"]) == ([], [])
    repo.replace(SPEC, "cancelled", "finished")
    assert len(repo.stage().check("--staged")["checks"]) == 2


def test_a_renamed_target_is_not_removed_but_can_be_loosened(repo):
    config = '[targets.{}]\nspec = "a.md"\n'
    repo.commit({"specdrift.toml": config.format("old"), "a.md": "- REQ-01: It MUST run.\n"})
    assert repo.stage({"specdrift.toml": config.format("new")}).check("--staged")["warnings"] == []
    repo.stage({"specdrift.toml": config.format("new") + "planned = true\n"})
    assert "marks the target new as planned" in repo.check("--staged")["warnings"][0]
