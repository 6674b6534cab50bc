"""The Action's steps, in shallow clones of a scratch repository."""

import os
import shutil
import subprocess
import sysconfig
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest

from tests.reports.steps import ACTION, Job
from tests.support.repos import PROJECT, Repo

NO_COMMIT = "0" * 40
REPOSITORY = {"full_name": "team/app", "default_branch": "main"}
CONFIG = '[targets.auth]\nspec = "auth.md"\ncode = ["session.py"]\n'
INTACT = {
    "specdrift.toml": CONFIG,
    "auth.md": "- **REQ-IDLE-1**: An idle session MUST expire after 30 minutes.\n",
    "session.py": "from datetime import timedelta\n\nIDLE_TIMEOUT = timedelta(minutes=30)\n",
}
DRIFT = {"session.py": INTACT["session.py"].replace("30", "60")}


def head(repo, revision="HEAD"):
    return repo.git("rev-parse", revision)


@pytest.fixture
def origin(repo):
    """`feature` drifts in its first commit of two, and `main` has moved on since it forked."""
    repo.git("config", "uploadpack.allowAnySHA1InWant", "true")
    repo.commit(INTACT).commit().git("switch", "-qc", "feature")
    repo.commit(DRIFT).commit({"feature.txt": "1"}).git("switch", "-q", "main")
    return repo.commit({"main.txt": "1"})


@pytest.fixture
def run(origin, tmp_path):
    def run_job(ref, event_name, event, env=None, install=False, shallow=True, **inputs):
        shutil.rmtree(tmp_path / "checkout", ignore_errors=True)
        checkout = Repo.create(tmp_path / "checkout")
        checkout.git("remote", "add", "origin", origin.root.as_uri())
        checkout.git("fetch", "-q", *(["--depth=1"] if shallow else []), "origin", ref)
        checkout.git("switch", "-q", "--detach", "FETCH_HEAD")
        event = event | {"repository": REPOSITORY}
        return Job(tmp_path / "job", checkout, event_name, event, inputs, env or {}).run(install)

    return run_job


def pull_request(origin, source="team/app"):
    repo = source and {"full_name": source}
    sides = {
        "head": {"sha": head(origin, "feature"), "repo": repo},
        "base": {"sha": head(origin, "main")},
    }
    return {"pull_request": sides}


def push(origin, branch, before, **more):
    return {"ref": f"refs/heads/{branch}", "before": before, "after": head(origin, branch), **more}


def merge_for_testing(origin):
    origin.git("switch", "-qc", "merged", "main")
    origin.git("merge", "-q", "--no-ff", "feature", "-m", "Merge")


def test_every_step_runs_and_the_checkout_s_own_code_does_not(origin, run, tmp_path):
    origin.git("switch", "-q", "feature")
    origin.commit(dict.fromkeys(("pip.py", "specdrift.py", "json.py"), "raise SystemExit(9)\n"))
    event = pull_request(origin)
    origin.git("switch", "-q", "main")
    origin.commit({"later.txt": "1"})
    merge_for_testing(origin)
    # The dependencies come from this environment, since tests reach no registry.
    (libraries := tmp_path / "libraries").mkdir()
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "specdrift" not in entry.name and not entry.name.startswith("pip"):
            (libraries / entry.name).symlink_to(entry)
    env = {
        "PYTHONPATH": f"{os.environ['PYTHONPATH']}{os.pathsep}{libraries}",
        "PIP_NO_INDEX": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this one backwards
    }
    job = run("merged", "pull_request", event, env, install=True, args="--output 'a b.html'")
    assert job.output("range") == f"{head(origin, 'main')}..{head(origin, 'merged')}", job.log
    assert (job.exit_code, job.output("exit-code"), job.blocking) == (1, "1", ["REQ-IDLE-1"])
    assert "::error title=specdrift REQ-IDLE-1,file=session.py,line=3" in job.log
    assert "+ IDLE_TIMEOUT = timedelta(minutes=60)" in job.summary
    assert job.checkout.read("a b.html").startswith("<!doctype html>")
    assert "t0ken" not in job.log + job.checkout.read(".git/config")


@pytest.mark.parametrize(
    ("ref", "event_name"), [("feature", "pull_request"), ("main", "pull_request_target")]
)
def test_a_pull_request_is_compared_with_its_merge_base_whatever_is_checked_out(
    origin, run, ref, event_name
):
    job = run(ref, event_name, pull_request(origin))
    assert job.output("range") == f"{head(origin, 'main~')}..{head(origin, 'feature')}"
    assert job.blocking == ["REQ-IDLE-1"]


def test_a_distant_merge_base_is_fetched(origin, run):
    for _ in range(55):
        origin.git("commit", "-q", "--allow-empty", "-m", "Change")
    job = run("feature", "pull_request", pull_request(origin))
    assert job.output("range").startswith(origin.git("merge-base", "main", "feature"))


def test_a_complete_clone_stays_complete(origin, run):
    job = run("feature", "pull_request", pull_request(origin), shallow=False)
    assert job.blocking == ["REQ-IDLE-1"]
    assert job.checkout.git("rev-parse", "--is-shallow-repository") == "false"


def test_a_push_is_all_of_its_commits(origin, run):
    job = run("feature", "push", push(origin, "feature", head(origin, "feature~2")))
    assert job.output("range") == f"{head(origin, 'feature~2')}..{head(origin, 'feature')}"
    assert job.exit_code == 1


@pytest.mark.parametrize("more", [{"before": NO_COMMIT}, {"before": "1" * 40, "forced": True}])
def test_a_new_or_rewritten_branch_is_compared_with_where_it_left_the_trunk(origin, run, more):
    job = run("feature", "push", push(origin, "feature", **more))
    assert job.output("range") == f"{head(origin, 'main~')}..{head(origin, 'feature')}"
    assert job.exit_code == 1


def test_a_repository_s_first_push_is_compared_with_nothing(origin, run):
    job = run("main", "push", push(origin, "main", NO_COMMIT))
    assert job.output("range").startswith(origin.git("hash-object", "-t", "tree", "--stdin"))
    assert (job.exit_code, len(job.report["checks"])) == (0, 1)


def test_a_lost_base_gives_a_full_run_and_says_so(origin, run):
    job = run("main", "push", push(origin, "main", "1" * 40, forced=True))
    assert job.report["scope"] == "full"
    assert "cannot be fetched" in job.summary


def test_a_pull_request_that_cannot_be_fetched_does_not_pass(origin, run):
    event = pull_request(origin)
    event["pull_request"]["head"]["sha"] = "1" * 40
    job = run("main", "pull_request_target", event)
    assert job.exit_code == 2
    assert "contents: read" in job.log


@pytest.mark.parametrize("is_github", [True, False])
def test_the_token_replaces_a_saved_one_and_goes_to_github_alone(origin, run, is_github):
    sent = []

    class Remote(BaseHTTPRequestHandler):
        def do_GET(self):
            sent.extend(self.headers.get_all("Authorization", []))
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Remote) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        url = f"http://127.0.0.1:{server.server_port}"
        settings = {
            f"url.{url}/app.insteadOf": origin.root.as_uri(),
            f"http.{url}/.extraheader": "Authorization: saved",
        }
        env = {
            "GITHUB_SERVER_URL": url if is_github else "http://127.0.0.2",
            "GIT_CONFIG_COUNT": "2",
        }
        for number, (key, value) in enumerate(settings.items()):
            env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        try:
            run("main", "push", push(origin, "main", head(origin, "main~")), env)
        finally:
            server.shutdown()
    ours = f"basic {b64encode(b'x-access-token:t0ken').decode()}"
    assert sent == [ours if is_github else "saved"]


def test_a_merge_group_is_compared_with_its_base(origin, run):
    merge_for_testing(origin)
    group = {"base_sha": head(origin, "main"), "head_sha": head(origin, "merged")}
    job = run("merged", "merge_group", {"merge_group": group})
    assert job.output("range") == "{base_sha}..{head_sha}".format(**group)
    assert job.exit_code == 1


def test_a_tag_a_schedule_and_scope_full_check_everything(origin, run):
    for event_name, event, scope in [
        ("push", {"ref": "refs/tags/v1"}, "auto"),
        ("schedule", {}, "auto"),
        ("pull_request", pull_request(origin), "full"),
    ]:
        job = run("main", event_name, event, scope=scope)
        assert (job.report["scope"], job.output("range")) == ("full", "")


def test_the_cache_of_a_failing_run_serves_the_next(origin, run, mock):
    origin.commit({"specdrift.toml": f'[judge]\nmodel = "jev-1.13.0"\n{CONFIG}'})
    mock.answer(lambda state, question: 0.02)
    first, second = (run("main", "schedule", {}, mock.env).report for _ in range(2))
    assert (first["status"], second["status"]) == ("fail", "fail")
    assert first["usage"]["requests"] > second["usage"]["requests"] == 0


@pytest.mark.parametrize("source", ["stranger/app", None])
def test_a_fork_is_checked_offline_and_saves_no_cache(origin, run, mock, source):
    origin.git("switch", "-q", "feature")
    origin.commit({"specdrift.toml": f"[judge]\n{CONFIG}"})
    job = run("feature", "pull_request", pull_request(origin, source), mock.env)
    assert (job.blocking, mock.requests) == (["REQ-IDLE-1"], [])
    assert "from a fork" in job.log
    assert "from a fork" in job.summary
    assert not (job.folder / "saved").exists()


def test_a_fork_s_python_config_is_not_run(origin, run, tmp_path):
    origin.git("switch", "-q", "feature")
    config = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    origin.commit({"specdrift.toml": None, "specdrift.config.py": config})
    job = run("feature", "pull_request", pull_request(origin, "stranger/app"))
    assert job.exit_code == 2
    assert "specdrift.config.py" in job.log
    assert not (tmp_path / "ran").exists()


def test_dependabot_needs_no_key(origin, run, mock):
    origin.commit({"specdrift.toml": f"[judge]\n{CONFIG}"})
    env = {"GITHUB_ACTOR": "dependabot[bot]", "TYPESAFE_BASE_URL": mock.url}
    job = run("main", "schedule", {}, env)
    assert job.exit_code == 0
    assert "offline" in job.summary


def test_shards_share_the_checks(run):
    reports = [run("main", "schedule", {}, shard=shard).report for shard in ("1/2", "2/2")]
    assert sorted((len(r["checks"]), r["errors"]) for r in reports) == [(0, []), (1, [])]


@pytest.mark.parametrize("inputs", [{"scope": "all"}, {"args": "--target 'open"}])
def test_a_bad_input_is_named(run, inputs):
    job = run("main", "schedule", {}, **inputs)
    assert job.exit_code == 2
    assert f"`{next(iter(inputs))}`" in job.log


def test_no_expression_is_interpolated_into_a_shell():
    assert not [step for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")]


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs `actionlint` on PATH")
def test_the_workflows_pass_actionlint(repo):
    workflows = [
        *PROJECT.glob("examples/workflows/*.yml"),
        *PROJECT.glob(".github/workflows/*.yml"),
    ]
    assert len(workflows) > 1
    # Named as a local action, ours has its inputs and outputs checked too.
    shutil.copy(PROJECT / "action.yml", repo.root)
    shutil.copytree(PROJECT / "server-action", repo.root / "server-action")
    for path in workflows:
        text = path.read_text(encoding="utf-8").replace("OWNER/specdrift@main", "./")
        text = text.replace("OWNER/specdrift/server-action@main", "./server-action")
        repo.write({f".github/workflows/{path.name}": text})
    for folder, paths in [(PROJECT, workflows), (repo.root, [])]:
        done = subprocess.run(["actionlint", *paths], cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
