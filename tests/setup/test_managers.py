"""Real commits, merges and pushes under the real hook managers, set up as we say to."""

import json
import shutil

import pytest
import yaml

from specdrift.setup.hooks import hook_state, install_hooks
from tests.manual.pages import blocks
from tests.support.repos import PROJECT, Repo

SPEC = "- **REQ-IDLE-1**: `IDLE_TIMEOUT` MUST be 30 minutes.\n"
CODE = "from datetime import timedelta\n\nIDLE_TIMEOUT = timedelta(minutes=30)\n"
FILES = {
    "specdrift.toml": '[targets.auth]\nspec = "auth.md"\ncode = ["*.py"]\n',
    "auth.md": SPEC,
    "session.py": CODE,
}
DRIFT = {"session.py": CODE.replace("30", "60")}
YAML = ".pre-commit-config.yaml"
CHECK = "specdrift check --staged"
LEFTHOOK_JOB = {"commands": {"specdrift": {"run": CHECK}}}


def recipe(heading):
    return next(block.text for block in blocks("docs/ci.md") if block.heading == heading)


def framework_config(**settings):
    """The manual's recipe, with our published hook run from this environment."""
    published = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())[0]
    repos = [{"repo": "local", "hooks": [published | {"language": "system"}]}]
    config = yaml.safe_load(recipe("pre-commit and prek")) | {"repos": repos} | settings
    return {YAML: yaml.safe_dump(config)}


def set_up(repo, manager, files, *arguments):
    if not shutil.which(manager):
        pytest.skip(f"needs `{manager}` on PATH")
    repo.commit(FILES | files)
    done = repo.run(manager, *(() if manager == "husky" else ("install",)), *arguments)
    assert done.returncode == 0, done.stdout + done.stderr


def blocks_drift(repo, *argv):
    done = repo.run("git", *argv)
    output = done.stdout + done.stderr
    assert output.count("drift  REQ-IDLE-1") == (1 if done.returncode else 0), output
    return done.returncode != 0


def stops_a_commit(repo):
    stopped = blocks_drift(repo.stage(DRIFT), "commit", "-m", "Drift")
    repo.git("reset", "-q", "--hard", "HEAD" if stopped else "HEAD~")
    return stopped


def stops_a_merge(repo):
    """One side adds a requirement that holds there, and the other changes the value."""
    start = repo.git("rev-parse", "HEAD")
    repo.commit({"auth.md": SPEC.replace("`IDLE_TIMEOUT` MUST be 30 minutes", "It MUST log")})
    repo.git("checkout", "-qB", "other")
    repo.commit(DRIFT).git("checkout", "-q", "main")
    stopped = blocks_drift(repo.commit({"auth.md": SPEC}), "merge", "other", "-m", "Merge")
    repo.git("reset", "-q", "--hard", start)
    return stopped


def is_fully_guarded(repo):
    state = hook_state(str(repo.root))
    assert (state.active, state.merges, state.hint) == (True, True, ""), state
    return stops_a_commit(repo) and stops_a_merge(repo)


@pytest.mark.parametrize(
    ("manager", "files"),
    [
        ("pre-commit", framework_config()),
        ("prek", framework_config()),
        ("lefthook", {"lefthook.yml": recipe("lefthook")}),
        ("husky", dict.fromkeys([".husky/pre-commit", ".husky/pre-merge-commit"], recipe("husky"))),
        ("husky", {".husky/pre-commit": CHECK, ".husky/pre-merge-commit": ". .husky/pre-commit"}),
    ],
)
def test_the_recipes_stop_commits_and_merges(repo, manager, files):
    set_up(repo, manager, files)
    assert not any("Installed" in note for note in install_hooks(str(repo.root)))
    assert is_fully_guarded(repo)


@pytest.mark.parametrize(
    ("manager", "name", "shape"),
    [
        ("pre-commit", YAML, "%s"),
        ("prek", "prek.toml", "%s"),
        ("lefthook", "lefthook.toml", "%s"),
        ("lefthook", ".config/lefthook.yaml", "%s"),
        ("lefthook", "lefthook-local.yml", "%s"),
        ("lefthook", ".lefthook.jsonc", '{\n\t// ours\n%s\t"colors": false /* "x" */\n}'),
    ],
)
def test_the_advice_works_and_the_check_then_runs_once(repo, manager, name, shape):
    advice = install_hooks(str(repo.write({name: ""}).root))[-1]
    assert f"In {name}, add this" in advice
    set_up(repo, manager, {name: shape % advice.partition("\n\n")[2]})
    if manager != "lefthook":  # which sets our hooks aside
        assert "twice" in hook_state(str(repo.root)).summary
    install_hooks(str(repo.root))
    assert is_fully_guarded(repo)


@pytest.mark.parametrize(
    ("manager", "files", "remedy"),
    [
        ("pre-commit", framework_config(default_install_hook_types=["pre-commit"]), "hook_types"),
        ("prek", framework_config(default_install_hook_types=["pre-commit"]), "`prek install`"),
        ("lefthook", {"lefthook.json": json.dumps({"pre-commit": LEFTHOOK_JOB})}, "pre-merge"),
        ("husky", {".husky/pre-commit": CHECK}, "In .husky/pre-merge-commit, add"),
    ],
)
def test_a_set_up_that_misses_merges_is_reported(repo, manager, files, remedy):
    set_up(repo, manager, files)
    assert not stops_a_merge(repo)
    findings = json.loads(repo.specdrift("doctor", "--json").stdout)["findings"]
    [hook] = [finding for finding in findings if finding["topic"] == "hook"]
    assert (hook["status"], hook["details"]) == ("warning", {"active": True, "merges": False})
    assert remedy in hook["hint"]
    done = repo.specdrift("hook", "install")
    if manager == "husky":
        assert (done.returncode, remedy in done.stderr) == (2, True)
    else:
        assert is_fully_guarded(repo)


@pytest.mark.parametrize(
    ("source", "hook", "commits", "merges"),
    [
        ("local", {"id": "x", "entry": "specdrift", "args": ["check"]}, True, False),
        ("local", {"id": "x", "entry": CHECK, "stages": ["commit", "merge-commit"]}, True, True),
        ("../specdrift", {"id": "specdrift"}, True, True),
        ("../specdrift", {"id": "specdrift", "stages": ["pre-commit"]}, True, False),
        ("../specdrift", {"id": "specdrift-all", "stages": ["manual"]}, False, False),
    ],
)
def test_the_stages_of_a_hook_count(repo, source, hook, commits, merges):
    config = {"default_stages": ["pre-commit"], "repos": [{"repo": source, "hooks": [hook]}]}
    hooks = ("-t", "pre-commit", "-t", "pre-merge-commit")
    set_up(repo, "pre-commit", {"my hooks.yml": json.dumps(config)}, "-c", "my hooks.yml", *hooks)
    state = hook_state(str(repo.root))
    assert (state.active, state.merges) == (commits, merges)


def test_prek_toml_may_have_tables_over_several_lines(repo):
    config = """
        default_install_hook_types = ["pre-commit", "pre-merge-commit"]
        [[repos]]
        repo = "../specdrift"
        rev = "v1"
        hooks = [{
          id = "specdrift",
        }]
    """
    set_up(repo, "prek", {"prek.toml": config})
    assert hook_state(str(repo.root)).merges


def test_lefthook_jobs_in_groups_and_in_other_files(repo):
    jobs = {"jobs": [{"name": "all", "group": {"jobs": [{"run": CHECK}]}}]}
    shared = yaml.safe_dump({"pre-commit": jobs, "pre-merge-commit": LEFTHOOK_JOB})
    set_up(repo, "lefthook", {"lefthook.yml": "extends: [shared.yml]", "shared.yml": shared})
    assert is_fully_guarded(repo)


@pytest.mark.parametrize(
    ("manager", "hashes"), [("pre-commit", "sha1"), ("prek", "sha1"), ("pre-commit", "sha256")]
)
def test_a_first_push_checks_the_branch_that_is_pushed(tmp_path, monkeypatch, manager, hashes):
    monkeypatch.setenv("GIT_DEFAULT_HASH", hashes)
    repo, remote = Repo.create(tmp_path / "repo"), Repo.create(tmp_path / "remote")
    set_up(repo, manager, framework_config(), "-t", "pre-push")
    repo.git("remote", "add", "origin", remote.root)
    repo.git("checkout", "-qb", "drifted")
    repo.commit(DRIFT).git("checkout", "-q", "main")
    assert blocks_drift(repo, "push", "origin", "drifted")
    repo.git("checkout", "-q", "drifted")
    assert not blocks_drift(repo, "push", "origin", "main:trunk")
    assert blocks_drift(repo, "push", "origin", "HEAD")


def test_a_push_that_rewrites_the_first_commit(repo, tmp_path):
    remote = Repo.create(tmp_path / "remote")
    set_up(repo, "pre-commit", framework_config(), "-t", "pre-push")
    repo.git("push", remote.root, "main:trunk")
    for files, drifts in ((DRIFT, True), (FILES, False)):
        repo.stage(files).git("commit", "--amend", "-m", "Start again")
        assert blocks_drift(repo, "push", "--force", remote.root, "main:trunk") == drifts
