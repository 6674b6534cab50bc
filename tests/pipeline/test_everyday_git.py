"""Ordinary work in git is neither blamed for what it did not do, nor let through unchecked."""

import pytest

from tests.support.repos import Repo
from tests.support.shop import CODE, GENERATED, SPEC, break_refunds, shop

LIB = GENERATED.replace("src/**", "lib/**")


@pytest.mark.parametrize(("broken_before", "blocking"), [(False, ["REQ-01"]), (True, [])])
def test_code_that_moves_with_its_map_keeps_its_history(repo, judge, broken_before, blocking):
    broken = CODE.replace("refund(", "forget(")
    repo.commit({**shop(GENERATED), "src/shop.py": broken if broken_before else CODE})
    repo.stage({"specdrift.toml": LIB, "src/shop.py": None, "lib/shop.py": broken})
    assert repo.check("--staged").blocking == blocking
    assert repo.commit().check("--diff", "HEAD~..HEAD").blocking == blocking


def test_moving_a_whole_project_leaves_its_drift_known(repo, judge):
    break_refunds(repo.write(shop(GENERATED, "old/")), "old/").commit().git("mv", "old", "new")
    report = repo.commit().check("--diff", "HEAD~..HEAD")
    assert (report.exit_code, report.only("REQ-01")["reason"]) == (0, "known")


def test_deleting_code_with_its_glob_but_not_its_requirement_blocks(repo, judge):
    rest = CODE.replace("refund(", "forget(")
    both = GENERATED.replace('"src/**"', '"src/**", "pay/**"')
    repo.commit({**shop(both), "src/shop.py": rest, "pay/back.py": "refund(order)\n"})
    repo.stage({"specdrift.toml": GENERATED, "pay/back.py": None})
    assert repo.check("--staged").blocking == ["REQ-01"]


def test_a_requirement_that_moves_to_another_targets_spec_is_not_new(repo, judge):
    line = "- REQ-01: A cancelled order MUST be refunded.\n"
    pay = '    [targets.pay]\n    spec = "docs/pay.md"\n    code = ["src/**"]\n'
    repo.commit({**shop(GENERATED + pay), "docs/pay.md": "- PAY-1: It MUST be paid.\n"})
    repo.replace("docs/shop.md", line, "").replace("docs/pay.md", "- PAY", f"{line}- PAY")
    assert break_refunds(repo).stage().check("--staged").blocking == ["REQ-01"]


def test_a_new_spec_does_not_inherit_from_a_deleted_one_by_its_numbers(repo, judge):
    config = GENERATED.replace("docs/shop.md", "docs/*.md")
    old, new = "- FR-001: An order MUST be confirmed.\n", "- FR-001: It MUST be refunded.\n"
    break_refunds(repo.write({**shop(config), "docs/001.md": old})).commit()
    report = repo.stage({"docs/001.md": None, "docs/002.md": new}).check("--staged")
    assert (report.exit_code, report.only("FR-001")["reason"]) == (0, "unbuilt")


def test_a_requirement_reworded_as_its_spec_is_renamed_keeps_its_history(repo, judge):
    repo.commit(shop(GENERATED.replace("docs/shop.md", "docs/*.md")))
    reworded = SPEC.replace("be refunded", "be refunded in full")
    break_refunds(repo).stage({"docs/shop.md": None, "docs/store.md": reworded})
    assert repo.check("--staged").blocking == ["REQ-01"]


def test_editing_a_spec_is_blamed_only_for_an_id_that_it_defines_twice(repo, judge):
    twice = SPEC + "- REQ-02: It MUST be logged.\n"
    repo.commit({**shop(GENERATED), "docs/shop.md": twice})
    assert repo.stage({"src/new.py": "a = 1\n"}).check("--staged")["warnings"] == []
    report = repo.replace("docs/shop.md", "# Shop", "# Store").stage().check("--staged")
    assert (report.exit_code, "already defined" in report["warnings"][0]) == (0, True)
    assert repo.replace("docs/shop.md", "REQ-03", "REQ-01").stage().check("--staged").exit_code == 2


def test_a_merge_is_not_blamed_for_a_glob_that_the_other_side_emptied(repo, judge):
    both = GENERATED.replace('"src/**"', '"src/**", "lib/**"')
    repo.commit({**shop(both), "lib/a.py": "a = 1\n"}).git("checkout", "-qb", "side")
    repo.commit({"lib/a.py": None}).git("checkout", "-q", "main")
    repo.commit({"src/b.py": "b = 1\n"}).git("merge", "--no-commit", "side")
    report = repo.check("--staged")
    assert (report.exit_code, "lib/**" in report["warnings"][0]) == (0, True)


def test_a_repository_that_the_environment_names(repo, judge):
    break_refunds(repo.commit(shop())).commit()
    relative = {"GIT_DIR": "../.git", "GIT_WORK_TREE": ".."}
    assert repo.check(cwd="src", env=relative).blocking == ["REQ-01"]
    repo.git("clone", "-q", "--bare", ".", "../bare")
    pushed = repo.check("--diff", "HEAD~..HEAD", cwd="../bare", env={"GIT_DIR": "."})
    assert pushed.blocking == ["REQ-01"]
    elsewhere = (repo.root / ".git").rename(repo.root.parent / "elsewhere")
    assert repo.check(env={"GIT_DIR": str(elsewhere)}).blocking == ["REQ-01"]


def test_a_partial_clone_needs_its_remote_and_says_so(repo, judge, tmp_path):
    break_refunds(repo.commit(shop(GENERATED))).commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", repo.root.as_uri(), "../partial")
    clone = Repo(tmp_path / "partial")
    repo.root.rename(tmp_path / "away")
    report = clone.check("--diff", "HEAD~..HEAD")
    assert (report.exit_code, {error["kind"] for error in report["errors"]}) == (2, {"git"})
    assert "partial clone" in report["errors"][0]["hint"]
    (tmp_path / "away").rename(repo.root)
    assert clone.check("--diff", "HEAD~..HEAD").blocking == ["REQ-01"]


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_a_new_mode_or_time_is_no_change(judge, tmp_path, object_format):
    repo = Repo(tmp_path)
    repo.git("init", "-q", f"--object-format={object_format}")
    break_refunds(repo.write(shop())).commit()
    (repo.root / "src/shop.py").chmod(0o755)
    assert repo.check("--diff")["checks"] == []
    assert repo.stage().check("--staged")["checks"] == []
    assert repo.commit().check("--diff", "HEAD~..HEAD")["checks"] == []
    assert repo.stage({"src/more.py": "x = 1"}).check("--staged").blocking == ["REQ-01"]


def test_code_that_is_only_a_submodule_does_not_pass_unchecked(repo, judge):
    repo.commit(shop(GENERATED.replace("src/**", "engine")))
    Repo.create(repo.root / "engine").commit({"a.py": "x = 1"})
    report = repo.stage().check()
    assert (report.exit_code, "submodules" in report["errors"][0]["hint"]) == (2, True)
