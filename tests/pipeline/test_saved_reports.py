"""A report that is saved in the repository quotes the specs, and is not taken for code."""

import json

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
