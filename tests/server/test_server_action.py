"""The steps of server-action/action.yml, against our mock."""

import pytest

from tests.reports.steps import Job
from tests.support.repos import PROJECT
from tests.support.servers import KEY


@pytest.fixture
def run(repo, mock, tmp_path):
    def run_job(inputs):
        given = {"url": mock.url} | inputs
        job = Job(tmp_path / "job", repo, "push", {}, given, {}, PROJECT / "server-action")
        return job.run(install=False)

    return run_job


def test_a_conformant_server_passes_and_its_key_is_not_shown(run, mock):
    mock.key = KEY
    job = run({"key": KEY})
    passed, applicable = job.output("must").split("/")
    assert (job.exit_code, job.output("conformant"), passed) == (0, "true", applicable)
    assert f"conformant · {passed} of {passed} MUST" in job.summary
    assert job.output("badge").startswith("![System One: conformant]")
    assert KEY not in job.log + job.summary
    assert not [step for step in job.action["runs"]["steps"] if "${{" in step.get("run", "")]


@pytest.mark.parametrize(("fail_on_must", "code"), [("true", 1), ("false", 0)])
def test_a_broken_must_is_in_the_summary(run, mock, fail_on_must, code):
    mock.fault("choice-top")
    job = run({"fail-on-must": fail_on_must})
    assert (job.exit_code, job.output("verdict")) == (code, "not conformant")
    assert "5.5 choice-top: fail" in job.summary
    assert job.report["status"] == "not conformant"


@pytest.mark.parametrize("inputs", [{"url": ""}, {"args": "'"}, {"fail-on-must": "no"}])
def test_a_mistake_in_the_inputs_fails_the_step(run, mock, inputs):
    job = run({"fail-on-must": "false"} | inputs)
    assert (job.exit_code, job.output("verdict"), mock.calls) == (2, "error", [])
