"""What the commands tell someone in the middle of ordinary work, and whether their advice works."""

import re

import pytest

SPEC, CODE = "specs/sessions.md", "src/sessions.py"
FILES = {
    SPEC: "# Sessions\n\n- REQ-01: An idle session MUST expire after 30 minutes.\n",
    CODE: "IDLE_TIMEOUT_MINUTES = 30\n",
}
CAPABILITY = "openspec/specs/server/spec.md"
SCENARIOS = {
    "Greeting": "a banner is printed",
    "Shutdown": "open files are closed",
    "Reload": "the settings are read again",
    "Crash": "the cause is logged",
    "Port": "it listens on port 8080",
}
LONG = "## Requirements\n\n### Requirement: Serve\nThe server MUST run.\n" + "".join(
    f"\n#### Scenario: {name}\n- **WHEN** {name} is due\n- **THEN** {result}\n"
    for name, result in SCENARIOS.items()
)


def line_of(text, words):
    return text[: text.index(words)].count("\n") + 1


def suggested(output):
    return re.search(r"`specdrift ([^`]+)`", output)[1].split()


@pytest.fixture
def adopted(repo):
    assert repo.commit(FILES).specdrift("init").returncode == 0
    return repo.commit()


@pytest.mark.parametrize("how", [["-a"], [CODE, SPEC], ["--include", CODE, SPEC], []])
def test_the_accept_that_a_stopped_commit_suggests_lets_it_through(adopted, how):
    adopted.replace(CODE, "30", "60")
    if not how:
        adopted.stage()
    stopped = adopted.run("git", "commit", "-m", "Stay longer", *how)
    assert stopped.returncode == 1
    adopted.specdrift(*suggested(stopped.stderr), "--yes")
    adopted.git("commit", "-m", "Stay longer", *how)
    assert "60 minutes" in adopted.git("show", f"HEAD:{SPEC}")


def test_the_review_that_a_passing_commit_suggests_shows_that_commit(adopted):
    adopted.write({CODE: FILES[CODE] + "def expire_idle_session(session):\n    session.end()\n"})
    passed = adopted.run("git", "commit", "-am", "Expire sessions")
    assert passed.returncode == 0
    assert "1. REQ-01" in adopted.specdrift(*suggested(passed.stderr)).stdout


@pytest.mark.parametrize("folder", ["specs", "docs", "assets"])
def test_init_among_documents_guards_the_code_above(repo, folder):
    others = {"docs/conf.py": "title = 'Shop'\n", "assets/logo.txt": "Shop\n"}
    assert repo.commit(FILES | others).specdrift("init", cwd=folder).returncode == 0
    repo.commit().replace(CODE, "30", "60")
    assert repo.stage().check("--staged").blocking == ["REQ-01"]
    assert repo.git("ls-files", "*specdrift.toml") == "specdrift.toml"


def test_init_of_a_named_spec_among_documents_guards_the_code_above(repo):
    repo.commit(FILES).specdrift("init", "sessions.md", cwd="specs")
    assert repo.commit().replace(CODE, "30", "60").check().blocking == ["REQ-01"]


@pytest.mark.parametrize("folder", ["specs", "src"])
def test_init_in_a_folder_of_a_clone_only_installs_the_hook(adopted, folder):
    adopted.specdrift("baseline")
    adopted.commit().specdrift("hook", "uninstall")
    done = adopted.specdrift("init", cwd=folder)
    assert done.returncode == 0 and "Kept specdrift.toml" in done.stdout
    assert "specdrift baseline" not in done.stdout
    assert (adopted.root / ".git/hooks/pre-commit").exists()
    assert adopted.git("status", "--porcelain") == ""


def test_init_counts_the_requirements_that_check_does(repo):
    plain = "\n## Limits\n\n- A session holds at most 20 items.\n"
    done = repo.commit(FILES | {SPEC: FILES[SPEC] + plain}).specdrift("init")
    assert len(repo.check()["checks"]) == 2
    assert f"{SPEC}: 2 requirements" in done.stdout


def test_a_merge_conflict_in_the_config_is_named(adopted):
    conflict = "<<<<<<< HEAD\ndiscover = true\n=======\ndiscover = false\n>>>>>>> topic\n"
    [error] = adopted.write({"specdrift.toml": conflict}).check()["errors"]
    assert "merge conflict" in error["hint"]


@pytest.fixture
def long(repo):
    return repo.commit({CAPABILITY: LONG, "server.py": "LISTEN_PORT = 8080\n"})


@pytest.mark.parametrize("format", ["terminal", "concise", "markdown", "github", "junit", "html"])
def test_each_edit_of_a_long_requirement_is_quoted_alone(long, format):
    long.replace(CAPABILITY, "is printed", "is hidden").replace(CAPABILITY, "is logged", "is lost")
    shown = long.specdrift("check", "--diff", "--format", format).stdout
    line = line_of(LONG, "is printed")
    assert f"spec.md:{line}" in shown or f"line={line}" in shown
    assert "in 2 places" in shown and "is hidden" in shown and "is lost" in shown
    assert "is hidden ####" not in shown


def test_added_and_deleted_lines_of_a_requirement_have_one_side(long):
    long.replace(CAPABILITY, "- **WHEN** Reload is due\n", "")
    long.replace(CAPABILITY, "8080\n", "8080\n- **AND** it says so\n")
    shown = long.specdrift("check", "--diff").stdout
    quoted = re.findall(r"spec\.md:\d+ +([-+] .*)", shown)
    assert quoted == ["- **WHEN** Reload is due", "+ **AND** it says so"]


def test_review_shows_the_scenario_that_the_change_is_about(long):
    shown = long.replace("server.py", "8080", "9090").specdrift("review").stdout
    assert "The server MUST run." in shown and "it listens on port 8080" in shown
    assert "more lines" in shown


def test_drift_in_a_long_statement_quotes_the_line_at_fault(repo):
    filler = "  It belongs to one account, and it is kept on the server that opened it.\n" * 8
    text = f"- REQ-01: A session MUST end.\n{filler}  An idle one MUST expire after 30 minutes.\n"
    repo.commit(FILES | {SPEC: text}).replace(CODE, "30", "60")
    shown = repo.specdrift("check", "--diff").stdout
    assert re.search(r"sessions\.md:10 +An idle one MUST expire after 30 minutes", shown)
