"""Reports, contracts and images may have the specs' words, and are not taken for code."""

import json
import shlex
import sys

import pytest

SPEC = """\
    - **FR-001**: `JOB_TIMEOUT` MUST be 45 seconds.
    - **FR-002**: A job MUST stop at once under `--fail-fast`.
    """
REPORTS = {
    "check.json": ("check", "--offline", "--json"),
    "check.html": ("check", "--offline", "--format", "html"),
    "check.xml": ("check", "--offline", "--format", "junit"),
    "coverage.json": ("coverage", "--json"),
    "coverage.html": ("coverage", "--format", "html"),
    "list.json": ("list", "--compact"),
}


def outcome(repo):
    checks = json.loads(repo.specdrift("check", "--offline", "--json").stdout)["checks"]
    audit = json.loads(repo.specdrift("coverage", "--json").stdout)["requirements"]
    return [(c["status"], c["message"]) for c in checks], [each["facts"] for each in audit]


@pytest.mark.parametrize("path", REPORTS)
def test_a_saved_report_changes_no_result(repo, path):
    code = 'JOB_TIMEOUT = 45\nparser.add_argument("--fail-fast")\n'
    repo.commit({"specs/001-jobs/spec.md": SPEC, "src/jobs.py": code})
    report = repo.specdrift(*REPORTS[path]).stdout
    repo.write({"src/jobs.py": "JOB_TIMEOUT = 60\n"})
    expected = outcome(repo)
    assert expected[0][0][0] == "fail"
    repo.write({path: report})
    assert outcome(repo) == expected


def test_another_programs_document_may_hold_a_value(repo):
    settings = '{"schema_version": 1, "JOB_TIMEOUT": 45, "help": "docs/jobs.md"}\n'
    repo.commit({"specs/001-jobs/spec.md": SPEC, "src/jobs.py": "run()\n", "jobs.json": settings})
    assert "matched" in [fact["status"] for fact in outcome(repo)[1][0]]


def test_an_image_in_a_page_shows_no_name_to_be_there(repo):
    page = f'<img src="data:image/png;base64,{"Ab1" * 80}/quiet/{"Cd2" * 80}">\n'
    spec = "- **FR-001**: A job MUST print nothing under `--quiet`.\n"
    repo.commit({"specs/001-jobs/spec.md": spec, "src/jobs.py": "run()\n", "src/logo.html": page})
    assert "was not found" in outcome(repo)[0][0][1]


@pytest.mark.parametrize(
    "folder", ["specs/001-jobs", "specs/jobs/contracts", "openspec/changes/archive/jobs"]
)
def test_a_features_own_contract_hides_no_drift(repo, folder):
    spec = f"{SPEC}- **FR-003**: A job MUST have a `task_count` field.\n"
    contract = "export const JOB_TIMEOUT = 45;\nexport interface Job {\n  task_count: number;\n}\n"
    files = {"specs/001-jobs/spec.md": spec, "src/jobs.ts": contract}
    repo.commit(files | {f"{folder}/types.ts": contract})
    repo.replace("src/jobs.ts", "45", "60").replace("src/jobs.ts", "task_count", "total").stage()
    assert len(repo.check("--staged").blocking) == 2
    assert len(repo.check().blocking) == 1


def test_a_contract_is_code_where_a_target_maps_it(repo):
    path = "specs/001-jobs/contracts/limits.py"
    config = '[targets.jobs]\nspec = "specs/001-jobs/spec.md"\ncode = ["specs/**/*.py"]\n'
    repo.commit(
        {"specdrift.toml": config, "specs/001-jobs/spec.md": SPEC, path: "JOB_TIMEOUT = 45\n"}
    )
    assert repo.replace(path, "45", "60").stage().check("--staged").blocking


@pytest.mark.parametrize("path", ["check.json", "check.html", "check.xml"])
@pytest.mark.parametrize("code", ["", 'code = ["src/**"]'])
def test_a_saved_report_reaches_no_model(repo, judge, path, code):
    config = f'[judge]\nmodel = "jev-1.13.0"\n[targets.jobs]\nspec = "jobs.md"\n{code}\n'
    repo.commit({"specdrift.toml": config, "jobs.md": SPEC, "src/jobs.py": "JOB_TIMEOUT = 60\n"})
    report = repo.specdrift(*REPORTS[path]).stdout
    repo.stage({f"src/{path}": report, "src/jobs.py": "JOB_TIMEOUT = 45\n"})
    omitted = repo.check()["omitted"]
    assert repo.check("--staged")["errors"] == []
    assert judge.requests and path not in repr(judge.requests)
    assert not code or omitted == [{"path": f"src/{path}", "reason": "a saved report"}]


def test_a_reasoner_is_not_shown_a_saved_report(repo, tmp_path):
    repo.commit({"specs/001-jobs/spec.md": SPEC, "src/jobs.py": "JOB_TIMEOUT = 60\n"})
    report = repo.specdrift(*REPORTS["check.json"]).stdout
    repo.stage({"check.json": report, "src/jobs.py": "JOB_TIMEOUT = 45\n"})
    seen = tmp_path / "seen"
    script = f"import os; print(os.listdir(), open(0).read(), file=open({str(seen)!r}, 'a'))"
    repo.check("--staged", "--reasoner-command", shlex.join([sys.executable, "-c", script]))
    assert "jobs.py" in seen.read_text() and "check.json" not in seen.read_text()


@pytest.mark.parametrize(
    ("path", "is_code"),
    [
        ("specs/001-jobs/contracts/jobs.py", False),
        ("openspec/schemas/jobs/schema.yaml", False),
        ("src/openspec/jobs.py", True),
        ("src/openspec/core/jobs.py", True),
    ],
)
def test_check_and_review_agree_on_what_is_design(repo, path, is_code):
    line = "JOB_TIMEOUT: 45\n" if path.endswith(".yaml") else "JOB_TIMEOUT = 45\n"
    repo.commit({"specs/001-jobs/spec.md": SPEC, "src/run.py": "run()\n", path: line})
    repo.replace(path, "45", "60").stage()
    listed = json.loads(repo.specdrift("review", "--staged", "--json").stdout)["requirements"]
    found = listed, repo.check("--staged").blocking, repo.check().blocking
    assert list(map(bool, found)) == [is_code] * 3
