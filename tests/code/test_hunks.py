import subprocess
import sys

import pytest

REFUND = """\
def refund(invoice):
    if invoice.archived:
        raise ValueError("archived")
    return invoice.total * 2
"""
OTHER = "def other():\n    return 1\n"


def shown(hunks):
    return [
        [(side.path, side.definition, side.numbers) for side in (hunk.old, hunk.new)]
        for hunk in hunks
    ]


@pytest.mark.parametrize("path", ["a.py", "tests/test_a.py"])
def test_a_hunk_names_its_definition_and_leaves_comments_out(staged, path):
    edited = REFUND.replace("    return invoice.total * 2", "\n    # Why.\n    return 3")
    change = staged({path: REFUND}, {path: edited})
    assert shown(change.hunks([path, "unchanged.py"])) == [
        [(path, "refund", (4,)), (path, "refund", (6,))]
    ]
    assert [hunk.new.numbers for hunk in change.hunks([path], comments=True)] == [(5, 6)]


@pytest.mark.parametrize("folder", ["src", "tests"])
def test_a_renamed_file_is_compared_with_what_it_was(staged, folder):
    old, new = f"{folder}/a.py", f"{folder}/b.py"
    change = staged({old: REFUND}, {old: None, new: REFUND.replace("2", "3")})
    expected = [[(old, "refund", (4,)), (new, "refund", (4,))]]
    assert shown(change.hunks([old])) == shown(change.hunks([new])) == expected


def test_a_moved_definition_is_compared_where_it_went(staged):
    change = staged({"a.py": OTHER + REFUND}, {"a.py": OTHER, "b.py": REFUND.replace("2", "3")})
    assert shown(change.hunks(change.paths)) == [
        [("a.py", "refund", (6,)), ("b.py", "refund", (4,))]
    ]


def test_code_that_becomes_a_test_is_gone(staged):
    change = staged({"a.py": REFUND}, {"a.py": None, "tests/test_a.py": REFUND})
    assert shown(change.hunks(["a.py"])) == [[("a.py", "refund", (1, 2, 3, 4)), ("a.py", "", ())]]


def test_a_new_file_has_a_hunk_for_each_definition(staged):
    change = staged({"a.py": ""}, {"b.py": REFUND + OTHER})
    assert [hunk.new.definition for hunk in change.hunks(["b.py"])] == ["refund", "other"]


def test_a_warm_run_gives_hunks_without_a_parser(repo, tmp_path):
    repo.commit({"a.py": OTHER + REFUND}).stage({"a.py": OTHER, "b.py": REFUND.replace("2", "3")})
    script = f"""
import sys
from specdrift.code.change import Change
from specdrift.code.codebase import Codebase, FileCache
from specdrift.repo import git, views
from specdrift.store import Store
files, view = FileCache(Store({str(tmp_path / "store")!r})), views.staged(git.Git())
[parent] = view.befores
change = Change(Codebase(parent.snapshot, files), Codebase(view.after, files), parent.changed)
print(len(change.hunks(change.paths)), "ast_grep_py" in sys.modules)
files.store.close()
"""
    command = [sys.executable, "-c", script]
    runs = [subprocess.check_output(command, cwd=repo.root, text=True) for _ in range(2)]
    assert runs == ["1 True\n", "1 False\n"]
