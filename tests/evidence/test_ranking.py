import pytest

from specdrift.evidence.gather import gather
from specdrift.evidence.locations import best_locations
from specdrift.evidence.requests import Query
from specdrift.evidence.search.ranking import Ranker, Search
from specdrift.store import Store
from tests.support.requests import SPEC, filler, request_for, shop, shown


def ranked(code, spec):
    request = request_for(code, spec)
    return best_locations(Search(code, request), request.queries[0], 20)


@pytest.mark.parametrize(
    ("statement", "text"),
    [
        ("It MUST stop when retries are exhausted.", "def retryExhaustion(): pass"),
        ("It MUST accept `--fail-fast`.", "fail_fast = False"),
        ("It MUST make the directory.", "def make_dir(): pass"),
        ("It MUST hold 10,000 of them.", "CAP = 10_000"),
        ("パスワードを検証すること。", "def validate_password(): pass"),
        ("系统必须显示“余额不足”。", 'print("余额不足")'),
        ("Das System MUSS die Datei löschen.", "def delete_file(): pass"),
    ],
)
def test_code_is_found_by_its_words(codebase, statement, text):
    decoy = "def fast():\n    return fail\n"
    code = codebase(shop(2) | {"src/a.py": decoy, "src/z.py": text})
    assert ranked(code, f"REQ-9: {statement}\n")[0].span.path == "src/z.py"


@pytest.mark.parametrize(
    ("spec", "tag"),
    [
        ("REQ-IDLE-01: An idle session MUST expire.", "Implements REQ-IDLE-01."),
        ("r[quiet.end]\nAn idle session MUST expire.", "r[impl quiet.end]"),
        ("**SRS_END_01_002: [**An idle session shall expire.**]**", "Codes_SRS_END_01_002: [...]"),
        ("## End\n`req~quiet-end~2`\n\nAn idle session shall expire.", "[impl->req~quiet-end~2]"),
    ],
)
def test_an_id_in_a_comment_outranks_words(codebase, spec, tag):
    code = codebase(shop(2) | {"src/z.py": f"{filler(7, 2)}# {tag}\n{filler(8, 1)}{filler(9, 2)}"})
    assert ranked(code, spec)[0].span[:2] == ("src/z.py", 20)


def test_a_constant_is_found_through_the_code_that_uses_it(codebase):
    user = "def is_expired(session):\n    return session.idle > CUTOFF\n"
    code = codebase(shop(2) | {"src/sessions.py": user, "src/z.py": "CUTOFF = 1800\n"})
    assert "CUTOFF" in [place.name for place in ranked(code, SPEC)]


def test_comments_move_no_rank_and_no_slice(codebase):
    def states(files):
        code = codebase(files)
        found = gather(code, request_for(code, budget=1500), None)
        return [each.main and each.main.state for each in found.values()]

    note = ":\n    # An idle session expires, and a refund is refused.\n\n"
    assert states(shop()) == states({p: text.replace(":\n", note) for p, text in shop().items()})


def test_a_written_question_finds_its_own_code(codebase):
    code = codebase(shop())
    request = request_for(code)._replace(queries=[Query("q", None, "Is a late refund refused?")])
    [found] = gather(code, request, None).values()
    assert found.best[0].name == "refund"
    assert "def refund" in shown(found.main)


def test_only_changed_files_are_read_again(codebase, repo, monkeypatch):
    store = Store()
    repo.commit(shop(40))
    cold = ranked(codebase(store=store), SPEC)
    repo.commit({"src/part03.py": filler(99)})
    code, read = codebase(store=store), []
    text = code.snapshot.text
    monkeypatch.setattr(code.snapshot, "text", lambda path: read.append(path) or text(path))
    Ranker(code, request_for(code).paths)
    assert read == ["src/part03.py"]
    assert ranked(code, SPEC) == cold
