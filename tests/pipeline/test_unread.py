"""Code, specs and configs are read, or else the report names them."""

import sys

import pytest

SPEC = "# Auth\n\n- REQ-01: An idle session MUST expire after 30 minutes.\n"
OTHER_SPEC = "# Pages\n\n- REQ-02: A page MUST hold 20 items.\n"
CONFIG = '[targets.auth]\nspec = "docs/specs/*.md"\ncode = ["src/**"]\n'
CODE = """\
IDLE_SESSION_MINUTES = 30


def is_expired(session, now):
    return now - session.seen > IDLE_SESSION_MINUTES * 60
"""
DRIFTED = CODE.replace("30", "45")
PROJECT = {"specdrift.toml": CONFIG, "docs/specs/auth.md": SPEC, "src/app.py": "run()\n"}
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 120\n"

needs_links = pytest.mark.skipif(sys.platform == "win32", reason="makes symlinks")


def omitted(report):
    return [each["path"] for each in report["omitted"]]


def warned(report, *words):
    return any(all(word in warning for word in words) for warning in report["warnings"])


@pytest.mark.parametrize(
    "path",
    [
        *("src/fixtures/session.py", "src/vendor/session.py", "src/dist/session.py"),
        *("src/SpeedTest.py", "src/ab_test.py", "src/test_mode.py", "src/benchmarks/session.py"),
    ],
)
def test_mapped_code_is_read_whatever_it_is_called(repo, path):
    repo.commit(PROJECT | {path: CODE}).stage({path: DRIFTED})
    assert repo.check("--staged").blocking == repo.check().blocking == ["REQ-01"]


def test_code_that_moves_into_such_a_file_is_not_lost(repo):
    repo.commit(PROJECT | {"src/session.py": CODE})
    report = repo.stage({"src/session.py": None, "src/fixtures/idle.py": CODE}).check("--staged")
    assert (report.exit_code, report["warnings"]) == (0, [])


@pytest.mark.parametrize("path", ["src/test_idle.py", "src/IdleTest.py", "src/fixtures/idle.py"])
def test_a_mapped_test_neither_blocks_nor_excuses(repo, path):
    test = "IDLE_SESSION_MINUTES = 30\n\n\ndef test_idle():\n    check(IDLE_SESSION_MINUTES)\n"
    repo.commit(PROJECT | {"src/session.py": CODE, path: test})
    for change in (test.replace("30", "1"), None):
        report = repo.stage({path: change}).check("--staged")
        assert (report.exit_code, omitted(report), repo.check().exit_code) == (0, [], 0)
    assert repo.stage({path: test, "src/session.py": DRIFTED}).check("--staged").blocking


def test_a_long_string_does_not_hide_its_file(repo):
    logo = f"LOGO = '{'ab, cd' * 20_000}'\n"
    repo.commit(PROJECT | {"src/session.py": CODE + logo}).stage({"src/session.py": DRIFTED + logo})
    assert repo.check("--staged").blocking == ["REQ-01"]


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("src/session.py", DRIFTED.encode("utf-16")),
        ("src/session.py", POINTER),
        ("src/session.py", f"{DRIFTED}TABLE = [{'1, ' * 3000}]\n"),
        ("src/session.py", DRIFTED + "step()\n" * 150_000),
        ("src/tests/session.py", DRIFTED),
    ],
    ids=["UTF-16", "LFS", "long line", "large", "among tests"],
)
def test_mapped_code_that_is_not_read_is_named(repo, path, content):
    repo.commit(PROJECT | {"src/logo.png": b"\x89PNG\0"}).stage({path: content})
    for flags in [("--staged",), (), ()]:  # the last is served from the cache
        assert omitted(repo.check(*flags)) == [path]
    assert path in repo.specdrift("check", "--staged").stdout


def test_a_new_requirement_names_the_unread_code_that_may_hold_it(repo):
    repo.commit(PROJECT | {"src/session.py": CODE.encode("utf-16")})
    report = repo.replace("docs/specs/auth.md", "30", "45").stage().check("--staged")
    assert omitted(report) == ["src/session.py"]


@pytest.mark.parametrize(
    "change",
    [
        {"src/session.py": None, "lib/idle.py": CODE},
        {"src/session.py": None, "src/app.py": None, "lib/idle.py": DRIFTED},
        {"src/session.py": CODE.partition("\n")[2], "lib/idle.py": "IDLE_SESSION_MINUTES = 30\n"},
        {"src/session.py": CODE.partition("\n")[0], "lib/idle.py": CODE.partition("\n")[2]},
    ],
    ids=["file", "the last file", "constant", "function"],
)
def test_code_that_leaves_its_map_is_reported(repo, change):
    report = repo.commit(PROJECT | {"src/session.py": CODE}).stage(change).check("--staged")
    assert warned(report, "src/session.py", "lib/idle.py", "outside the target auth")


def test_a_move_that_the_map_follows_is_not_reported(repo):
    repo.commit(PROJECT | {"src/session.py": CODE})
    repo.replace("specdrift.toml", '"src/**"', '"src/**", "lib/**"')
    assert not repo.stage({"src/session.py": None, "lib/a.py": CODE}).check("--staged")["warnings"]


@needs_links
@pytest.mark.parametrize("config", [CONFIG.replace("*.md", "**/*.md"), ""])
@pytest.mark.parametrize(
    ("link", "real"),
    [
        ("docs/specs/pages.md", "../../notes/old/pages.md"),
        ("docs/specs/more", "../../notes/old"),
        ("docs/specs/pages.md", "../../../elsewhere.md"),
    ],
)
def test_a_linked_spec_is_named(repo, config, link, real):
    repo.write(PROJECT | {"specdrift.toml": config, "notes/old/pages.md": OTHER_SPEC})
    (repo.root / link).symlink_to(real)
    assert warned(repo.commit().check(), link, "is a link")
    assert warned(repo.stage({"src/app.py": "go()\n"}).check("--staged"), link, "is a link")


@needs_links
def test_a_link_to_a_checked_spec_or_to_no_spec_is_not_named(repo):
    repo.write(PROJECT | {"specdrift.toml": "", "AGENTS.md": "# Notes\n"})
    (repo.root / "docs/specs/latest.md").symlink_to("auth.md")
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    (repo.root / "lib").symlink_to("src")
    assert repo.commit().check()["warnings"] == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("specdrift.toml", CONFIG),
        ("specdrift.config.py", "raise SystemExit\n"),
        ("pyproject.toml", "[tool.specdrift]\n"),
        ("src/specdrift.toml", ""),
    ],
)
def test_a_config_that_git_ignores_is_named_in_the_hook(repo, path, text):
    repo.commit({".gitignore": f"/{path}\n", path: text}).stage({"src/app.py": "go()\n"})
    assert warned(repo.check("--staged"), path, "not used")


def test_an_unstaged_edit_is_named_if_it_changes_our_settings(repo):
    repo.commit({"pyproject.toml": "[tool.specdrift]\n"}).stage({"notes.txt": "hello\n"})
    repo.write({"pyproject.toml": b"[tool.other]\r\n[tool.specdrift]\r\n"})
    assert repo.check("--staged")["warnings"] == []
    repo.write({"pyproject.toml": "[tool.specdrift]\ncomments = true\n"})
    assert warned(repo.check("--staged"), "pyproject.toml", "not staged")


@pytest.mark.parametrize(
    "fault",
    [
        {"specdrift.toml": f'rule_files = ["house.yml"]\n{CONFIG}'},
        {"specdrift.toml": f'rule_files = ["house.yml"]\n{CONFIG}', "house.yml": "rules: [\n"},
        {"pkg/specdrift.toml": "targets = [\n"},
    ],
    ids=["missing rule file", "faulty rule file", "faulty nested config"],
)
def test_a_fault_stops_only_the_change_that_brings_it(repo, fault):
    repo.commit(PROJECT | {"src/session.py": CODE})
    assert repo.stage(fault).check("--staged").exit_code == 2
    unrelated = repo.commit().stage({"notes.txt": "hello\n"}).check("--staged")
    assert (unrelated.exit_code, len(unrelated["warnings"])) == (0, 1)
    assert repo.check().exit_code == 2
    assert repo.stage({"src/session.py": DRIFTED}).check("--staged").blocking == ["REQ-01"]


def test_a_faulty_nested_config_stops_a_change_to_its_folder(repo):
    repo.commit(PROJECT | {"pkg/specdrift.toml": "targets = [\n"})
    assert repo.stage({"pkg/app.py": "go()\n"}).check("--staged").exit_code == 2


@pytest.mark.parametrize("name", ["jev.config.ts", "jeff.toml"])
def test_another_tools_config_gets_the_command_that_converts_it(repo, name):
    report = repo.commit({name: "export default {}\n"}).check("--config", name)
    assert report.exit_code == 2
    assert f"specdrift init --from {name}" in report["errors"][0]["hint"]


def test_assertions_alone_need_a_judge_in_a_full_run_but_not_in_a_hook(repo):
    repo.commit({"app.spec.md": "# App\n\n## It runs\n\nThe app runs.\n", "app.py": "run()\n"})
    for flags in [(), ("--offline",)]:
        report = repo.check(*flags)
        assert report.exit_code == 2
        assert "--reasoner-command" in report["errors"][0]["hint"]
    repo.stage({"app.py": "go()\n"})
    assert repo.check("--staged").exit_code == 0
    assert repo.check("--staged", "--offline")["warnings"] == []


def test_a_python_config_below_the_run_stops_what_it_would_check(repo):
    config = 'from specdrift import *\nconfig = Config(targets={"a": Target(spec="notes.md")})\n'
    repo.commit({"app/specdrift.config.py": config, "app/notes.md": SPEC, "app/src/a.py": CODE})
    said = "app/specdrift.config.py is not used"
    assert repo.stage({"other.py": "run()\n"}).check("--staged").exit_code == 0
    staged = repo.stage({"app/src/a.py": DRIFTED}).check("--staged")
    for report in (staged, repo.commit().check("--diff", "HEAD~1..HEAD"), repo.check()):
        assert report.exit_code == 2 and said in report["errors"][0]["message"]
    assert repo.check("--config", "app/specdrift.config.py").exit_code == 1
    assert repo.stage({"specdrift.toml": 'exclude = ["app"]\n'}).check("--staged").exit_code == 0
