"""Each scope reads config, specs and code from its own snapshot, and checks what changed."""

import ntpath
import os

import pytest

import specdrift
from specdrift.pipeline.configs import from_root
from specdrift.pipeline.inputs import read_inputs
from specdrift.pipeline.options import Options
from specdrift.pipeline.session import Session
from tests.support.repos import Repo
from tests.support.shop import CODE, WRITTEN, break_refunds, code_of, shop


def test_a_full_run_is_one_request_and_a_rerun_is_none(repo, judge):
    report = repo.commit(shop()).check()
    assert (report.exit_code, report["status"], report["scope"]) == (0, "pass", "full")
    assert report.only("REQ-01")["key"] == "shop:docs/shop.md#REQ-01"
    assert repo.check().only("REQ-01")["cached"]
    assert len(judge.requests) == 1
    repo.check("--no-cache")
    assert len(judge.requests) == 2


def test_staged_reads_the_code_of_the_index(repo, judge):
    break_refunds(repo.commit(shop())).stage().write({"src/shop.py": CODE})
    assert repo.check("--staged").blocking == ["REQ-01"]
    assert repo.check().exit_code == 0


def test_an_unstaged_threshold_or_spec_lets_nothing_through(repo, judge):
    break_refunds(repo.commit(shop())).stage()
    repo.replace("specdrift.toml", "0.85", "0.01").replace(
        "docs/shop.md", "MUST be ref", "MAY be ref"
    )
    assert repo.check("--staged").exit_code == 1


def test_a_commit_that_touches_no_target_needs_no_key_and_no_config(repo):
    assert repo.stage({"README.md": "Hello"}).check("--staged").exit_code == 0
    report = repo.commit(shop()).stage({"README.md": "Bye"}).check("--staged")
    assert (report.exit_code, report["checks"]) == (0, [])


@pytest.mark.parametrize(
    "edit",
    [
        lambda repo: repo.replace("docs/shop.md", "cancelled order", "cancelled parcel"),
        lambda repo: repo.replace("specdrift.toml", "0.85", "0.9"),
        lambda repo: repo.write({"src/other.py": None}),
        lambda repo: repo.git("mv", "src/other.py", "other.py"),
    ],
    ids=["spec", "config", "deletion", "rename out"],
)
def test_a_change_to_no_remaining_code_is_still_checked(repo, judge, edit):
    edit(repo.commit({**shop(), "src/other.py": "x = 1\n"}))
    assert repo.stage().check("--staged").statuses == {"REQ-01": "pass"}


def test_the_first_commit(repo, judge):
    assert break_refunds(repo.write(shop())).stage().check("--staged").blocking == ["REQ-01"]
    assert repo.check("--diff").blocking == ["REQ-01"]


def test_diff_sees_unstaged_and_untracked_files_but_not_ignored_ones(repo, judge):
    repo.commit({**shop(), ".gitignore": "src/local.py\n"})
    repo.write({"src/local.py": "hidden = 1\n"})
    assert repo.check("--diff")["checks"] == []
    assert repo.write({"src/new.py": "shown = 1\n"}).check("--diff")["scope"] == "diff"
    [request] = judge.requests
    assert list(request["state"]["code"]) == ["src/new.py", "src/shop.py"]


def test_a_file_that_was_only_touched_is_no_change(repo, judge):
    os.utime(repo.commit(shop()).root / "src/shop.py", (1, 1))
    assert repo.check("--diff")["checks"] == []


def test_a_range_judges_its_end_and_not_the_working_tree(repo, judge):
    break_refunds(repo.commit(shop())).commit().write({"src/shop.py": CODE})
    assert repo.check("--diff", "HEAD~1..HEAD").blocking == ["REQ-01"]
    assert repo.check("--diff", "HEAD~1")["checks"] == []
    hook = {"PRE_COMMIT_FROM_REF": "HEAD~1", "PRE_COMMIT_TO_REF": "HEAD"}
    assert repo.check("--staged", env=hook).blocking == ["REQ-01"]


def test_three_dots_start_at_the_merge_base(repo, judge):
    repo.commit(shop()).git("branch", "topic")
    repo.commit({"src/more.py": "x = 1\n"}).git("switch", "-q", "topic")
    repo.commit({"README.md": "Hello"})
    assert repo.check("--diff", "main...topic")["checks"] == []
    assert repo.check("--diff", "main..topic").statuses == {"REQ-01": "pass"}


@pytest.mark.parametrize("revision", ["nowhere", "--output=x", "HEAD~5..HEAD"])
def test_an_unknown_revision_is_named(repo, revision):
    report = repo.commit(shop()).check(f"--diff={revision}")
    assert (report.exit_code, report["errors"][0]["kind"]) == (2, "git")
    assert "--unshallow" in report["errors"][0]["hint"]
    assert not (repo.root / "x").exists()


def test_paths_narrow_a_run(repo, judge):
    other = '[targets.mail]\nspec = "docs/mail.md"\ncode = ["mail/**"]\n'
    repo.commit({**shop(), "docs/mail.md": "- MAIL-1: It MUST send.", "mail/a.py": "x = 1"})
    repo.write({"specdrift.toml": repo.read("specdrift.toml") + other, "README.md": "Hello"})
    for narrowing in (
        ["mail"],
        ["mail/a.py"],
        ["ma*/*.py"],
        ["docs/mail.md"],
        ["--target", "mail"],
    ):
        assert list(repo.check(*narrowing).statuses) == ["MAIL-1"]
    assert list(repo.check("shop.py", cwd="src").statuses) == ["REQ-01"]
    for nothing in (["nowhere.py"], ["README.md"], ["--target", "mial"]):
        assert repo.check(*nothing).exit_code == 2
    shards = [repo.check("--shard", f"{n}/3") for n in (1, 2, 3)]
    assert [(list(s.statuses), s.exit_code) for s in shards] == [
        (["REQ-01"], 0),
        (["MAIL-1"], 0),
        ([], 0),
    ]


@pytest.mark.parametrize("cwd", [".", "packages/shop", "packages/shop/src"])
def test_a_config_in_a_subfolder_is_found_from_above_and_below(repo, judge, cwd):
    break_refunds(repo.commit(shop(folder="packages/shop/")), "packages/shop/").stage()
    check = repo.check("--staged", cwd=cwd).only("REQ-01")
    assert check["blocking"]
    assert check["spec"] == {"path": "packages/shop/docs/shop.md", "line": 5, "end_line": 5}


def test_a_subfolder_of_a_linked_worktree_under_a_hooks_variables(repo, judge, tmp_path):
    repo.commit(shop()).git("worktree", "add", "-q", tmp_path / "linked")
    linked = break_refunds(Repo(tmp_path / "linked")).stage()
    hook = {"GIT_DIR": linked.git("rev-parse", "--absolute-git-dir")}
    assert linked.check("--staged", cwd="src", env=hook).blocking == ["REQ-01"]
    assert (repo.root / ".git/specdrift").is_dir()


def test_a_check_writes_to_neither_the_tree_nor_the_index(repo, judge):
    break_refunds(repo.commit(shop())).stage()
    os.utime(repo.root / "docs/shop.md", (1, 1))

    def files():
        kept = (p for p in repo.root.rglob("*") if p.is_file() and ".git/specdrift" not in str(p))
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in kept}

    before = files()
    for scope in ([], ["--staged"], ["--diff"]):
        assert repo.check(*scope).exit_code == 1
    assert files() == before


def test_a_comment_or_blank_line_costs_nothing(repo, judge):
    repo.commit(shop()).check()
    repo.replace(
        "src/shop.py", "    refund(order)", "    # Pay it back.\n\n    refund(order)  # now"
    )
    assert repo.stage().check("--staged")["usage"]["requests"] == 0


def test_comments_are_sent_only_if_asked_for(repo, judge):
    repo.commit({**shop(), "src/notes.py": "x = 1  # a remark\n"}).check()
    repo.write({"specdrift.toml": "    comments = true\n" + WRITTEN}).check()
    assert ["a remark" in code_of(r["state"]) for r in judge.requests] == [False, True]


def test_a_path_may_be_a_link_to_the_checkout(repo, judge, tmp_path):
    (tmp_path / "link").symlink_to(repo.root)
    assert break_refunds(repo.write(shop())).check(tmp_path / "link").blocking == ["REQ-01"]


def test_a_path_typed_on_macos_may_have_decomposed_accents(repo, monkeypatch):
    repo.write(shop(folder="caf\u00e9/"))
    with Session(str(repo.root)) as session, monkeypatch.context() as on:
        snapshot = read_inputs(session, Options()).snapshot
        on.setattr("sys.platform", "darwin")
        assert from_root(session, "cafe\u0301/src/shop.py") in snapshot


def test_a_path_on_another_windows_drive_is_outside(repo, monkeypatch):
    with Session(str(repo.root)) as session, monkeypatch.context() as on:
        on.setattr("os.path.relpath", lambda *_: ntpath.relpath("D:/a.toml", "C:/repo"))
        assert os.path.isabs(from_root(session, "a.toml"))


def test_a_path_in_a_revisions_place_is_told_how_to_be_one(repo, judge):
    [error] = break_refunds(repo.commit(shop())).check("--diff", "src")["errors"]
    assert "`--diff HEAD src`" in error["hint"]
    assert repo.check("--diff", "HEAD", "src").blocking == ["REQ-01"]


def test_a_config_that_git_ignores_is_said_to_be_unused(repo):
    report = repo.write({**shop(), ".gitignore": "*.toml"}).check()
    assert "specdrift.toml is not used" in report["warnings"][0]


def test_many_unmapped_targets_go_through_the_change_no_more_often_than_one(repo, monkeypatch):
    calls = []
    monkeypatch.setattr("specdrift.code.files.searchable", lambda paths: calls.append(1) or [])
    config = "".join(f'[targets.t{n}]\nspec = "docs/shop.md"\n' for n in range(20))
    repo.commit(shop(config)).stage({"notes.txt": "x"})
    assert (specdrift.check(repo.root, staged=True).verdicts, len(calls)) == ((), 1)


def test_a_folder_whose_name_starts_with_two_dots_is_inside(repo):
    repo.commit({**shop(folder="..old/"), **shop(folder="new/")})
    checks = repo.check("--offline", cwd="..old")["checks"]
    assert [check["spec"]["path"] for check in checks] == ["..old/docs/shop.md"]
