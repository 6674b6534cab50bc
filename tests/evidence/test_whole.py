import json
import os
import subprocess
import sys

import pytest

from specdrift.evidence.gather import counterpart, gather
from specdrift.model.text import Excerpt, Span
from tests.support.requests import REFUNDS, SESSIONS, SPEC, request_for, shown

FILES = {"b.py": SESSIONS, "a.py": REFUNDS}


def first(code, request, change=None):
    return gather(code, request, change)["REQ-1"]


def test_a_target_that_fits_is_one_compact_state(codebase):
    code = codebase({"b.py": "# Why.\n\nA = 'é'\n", "a.py": "B = 2"})
    found = gather(code, request_for(code, "REQ-1: A MUST.\n\nREQ-2: B MUST NOT.\n", FILES), None)
    [evidence] = {each.main for each in found.values()}
    assert evidence.state == (
        '{"spec":{"spec.md":"REQ-1: A MUST.\\n\\nREQ-2: B MUST NOT."},'
        '"code":{"a.py":"B = 2\\n","b.py":"A = \'é\'\\n"}}'
    )
    assert (evidence.code, evidence.sliced) == ((("a.py", 1, 1), ("b.py", 1, 3)), False)
    assert found["REQ-2"].others == ()


def test_comments_are_kept_on_request(codebase):
    code = codebase({"a.py": "A = 1  # Why.\n"})
    assert "# Why." in shown(first(code, request_for(code, paths=["a.py"], comments=True)).main)


def test_nothing_readable_is_no_evidence(codebase):
    code = codebase({"prod.env": "A=1"})
    assert first(code, request_for(code, paths=["prod.env"])).main is None
    assert code.omitted["prod.env"].reason == "credentials"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8_can_be_sent(codebase):
    path = os.fsdecode(b"session\xe9.py")
    code = codebase({path: SESSIONS})
    for paths in ([path], None):
        state = first(code, request_for(code, paths=paths)).main.state
        assert list(json.loads(state.encode())["code"]) == ["session?.py"]


def test_a_comment_edit_gives_the_same_state(staged):
    change = staged(FILES, {"b.py": f"# Why.\n\n{SESSIONS}"})
    request = request_for(change.after, paths=list(FILES))
    found = first(change.after, request, change)
    assert found.main.state == first(change.before, request).main.state
    assert (found.touched, found.changed) == (False, ())


def test_the_counterpart_is_what_the_earlier_commit_sent(staged):
    change = staged(FILES, {"a.py": None, "b.py": SESSIONS.replace("30", "60"), "c.py": "C = 1"})
    request = request_for(change.after, paths=["a.py", "b.py", "c.py"])
    found = first(change.after, request, change)
    earlier = first(change.before, request._replace(paths=list(FILES))).main
    assert found.touched
    assert counterpart(found.main, change.after, request, change) == earlier


def test_the_counterpart_takes_the_old_spec(staged):
    change = staged(FILES, {})
    request = request_for(change.after, paths=list(FILES))
    old = (Excerpt(Span("spec.md", 1, 5), SPEC.replace("30", "15")),)
    earlier = counterpart(
        first(change.after, request, change).main, change.after, request, change, old
    )
    assert "15 minutes" in shown(earlier, "spec")


def test_new_code_has_no_counterpart(staged):
    change = staged({}, FILES)
    request = request_for(change.after, paths=list(FILES))
    assert (
        counterpart(first(change.after, request, change).main, change.after, request, change)
        is None
    )


def test_changed_definitions_come_best_first(staged):
    change = staged(
        FILES, {"a.py": REFUNDS.replace("late", "old"), "b.py": SESSIONS.replace(">", "<")}
    )
    found = gather(change.after, request_for(change.after, paths=list(FILES)), change)
    assert [place.name for place in found["REQ-1"].changed] == ["is_expired", "refund"]
    assert [place.name for place in found["REQ-2"].changed] == ["refund", "is_expired"]


def test_gathering_imports_no_ranking_and_no_parser():
    script = "import sys, specdrift.evidence.gather; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"specdrift.evidence.search.ranking", "ast_grep_py", "dataclasses"}.intersection(
        loaded
    )
