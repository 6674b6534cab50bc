"""The manual's recipes for other tools, and its picture."""

import re
import runpy
import shutil

import pytest
import yaml
from junitparser import JUnitXml

from tests.manual.pages import blocks
from tests.reports.test_action import DRIFT, INTACT
from tests.support.repos import PROJECT


def recipe(heading):
    return next(block.text for block in blocks("docs/ci.md") if block.heading == heading)


@pytest.mark.parametrize(("base", "scope"), [("HEAD~", "range"), ("", "full run")])
def test_the_gitlab_job_fails_on_drift_and_leaves_its_artifacts(repo, base, scope):
    job = yaml.safe_load(recipe("GitLab CI"))["specdrift"]
    repo.commit(INTACT).commit(DRIFT)
    exports = [f"export {name}={value}" for name, value in job["variables"].items()]
    env = {"CI_PROJECT_DIR": str(repo.root), "CI_MERGE_REQUEST_DIFF_BASE_SHA": base}
    done = repo.run("sh", "-ec", "\n".join(exports + job["script"]), env=env)
    assert (done.returncode, f" {scope} " in done.stdout) == (1, True), done.stdout + done.stderr
    assert JUnitXml.fromfile(str(repo.root / job["artifacts"]["reports"]["junit"])).failures == 1
    assert all(
        (repo.root / path).exists() for path in job["artifacts"]["paths"] + job["cache"]["paths"]
    )


def test_the_pre_commit_recipe_names_our_hooks():
    [source] = yaml.safe_load(recipe("pre-commit and prek"))["repos"]
    hooks = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text(encoding="utf-8"))
    assert {hook["id"] for hook in source["hooks"]} <= {hook["id"] for hook in hooks}


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs `actionlint` on PATH")
def test_the_manual_s_workflow_passes_actionlint(repo):
    done = repo.run("actionlint", "-", stdin=recipe("GitHub Actions"))
    assert done.returncode == 0, done.stdout


def test_the_picture_can_be_redrawn_and_loads_nothing():
    pytest.importorskip("pty")
    images = PROJECT / "docs/images"
    redrawn = runpy.run_path(str(images / "draw_drift.py"))["draw"]()
    for picture in (redrawn, (images / "drift.svg").read_text(encoding="utf-8")):
        assert "REQ-AUTH-03" in picture
        assert re.findall(r"\w+://[^\"]*", picture) == ["http://www.w3.org/2000/svg"]
