import json

import pytest

from specdrift.code.codebase import Codebase, FileCache
from specdrift.judges.reasoning import browser
from specdrift.store import Store
from tests.reasoning.sample import SECRET


@pytest.fixture
def call(project):
    def call(name, scope="full", **arguments):
        code = Codebase(project.view(scope).after, FileCache(Store()))
        return browser.Tools(browser.CodeBrowser(code)).call(name, json.dumps(arguments))

    return call


def test_read_numbers_lines_and_keeps_comments(call):
    assert call("read", path="./src/session.py") == "1\t# Idle sessions end.\n2\tIDLE_MINUTES = 30"
    assert call("read", path="src/session.py", line="2", end_line=99) == "2\tIDLE_MINUTES = 30"
    assert call("read", path="src/session.py", line=7) == "src/session.py has lines 1 to 2."


def test_list_shows_one_level(call):
    assert call("list", path="src/").split() == ["client.py", "session.py", "util/"]
    assert call("list", path=".") == call("list")
    assert "no folder" in call("list", path="sr")


def test_search_is_plain_text_in_any_case(call):
    assert call("search", text="idle_m", path="src") == "src/session.py:2: IDLE_MINUTES = 30"
    assert len(call("search", text="idle_m").splitlines()) == 2
    assert "clock.py:1" in call("search", text="now(")
    assert call("search", text="(.*)*x") == "No line has this exact text."


def test_the_snapshot_is_read_and_not_the_disk(call, project):
    project.write({"src/session.py": "IDLE_MINUTES = 60\n"})
    assert "= 30" in call("read", "staged", path="src/session.py")


def test_what_may_not_be_sent_is_not_shown(call):
    assert call("read", path=".env") == ".env is withheld: credentials."
    assert call("read", path="logo.png") == "logo.png is withheld: binary."
    assert "no file" in call("read", path="ignored.py")
    assert SECRET not in call("read", path="src/client.py")
    assert not {".env", "ignored.py"} & set(call("list").split())
    for text in (SECRET[4:12], "in-the-env-file", "IGNORED =", "binary"):
        assert call("search", text=text) == "No line has this exact text."


def test_paths_stay_in_the_repository(call, project):
    outside = project.root.parent / "outside.txt"
    outside.write_text("not ours")
    (project.root / "link.txt").symlink_to(outside)
    for path in ("../outside.txt", "src/../../outside.txt", str(outside), ".git/HEAD"):
        assert "There is no file" in call("read", path=path)
    assert call("read", path="link.txt") == "link.txt is withheld: symlink."
    assert "no folder" in call("list", path="..")
    assert "No line" in call("search", text="not ours")


def test_output_is_bounded_and_says_so(call, project):
    project.write({f"many/{n}.txt": "hay\n" for n in range(browser.MAX_ENTRIES + 5)})
    project.write({"long.txt": "a line\n" * 20_000, "min.js": "a;" * 200_000 + "needle;b"})
    assert call("list", path="many").endswith("[5 more. Search to find a file.]")
    assert len(call("search", text="hay").splitlines()) == browser.MAX_MATCHES + 1
    page = call("read", path="long.txt")
    assert len(page) < browser.MAX_READ_CHARS + 100
    assert page.endswith(f"Read on from line {len(page.splitlines())}.]")
    assert call("read", path="min.js").endswith("[part of a line of 400008 characters]")
    found = call("search", text="needle")
    assert "needle" in found
    assert len(found) < 400


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("write", {"path": "a"}),
        ("read", {"path": ["a"]}),
        ("read", {"path": "src/session.py", "line": "first"}),
        ("search", {}),
        ("search", {"text": "x" * 5000}),
    ],
)
def test_a_bad_call_is_explained_to_the_model(call, name, arguments):
    assert call(name, **arguments).startswith("This call is not valid")
