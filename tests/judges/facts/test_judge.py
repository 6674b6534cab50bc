"""The judge as a whole: through the command line, on untidy and on hostile files."""

import gc
import weakref

import pytest

from specdrift.code.codebase import Codebase, FileCache
from specdrift.judges.facts.places import find_places
from specdrift.store import Store

SPEC = "# Sessions\n\n- **REQ-AUTH-03**: An idle session MUST expire after 30 minutes.\n"
CODE = "café = 'é😀'\nIDLE_TIMEOUT = timedelta(minutes=30)\n"


@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("30 minutes", "30\u00a0Minutes").rstrip().encode(),
    ],
    ids=["clean", "windows", "typed"],
)
def test_a_commit_is_stopped_with_no_config_and_no_key(repo, saved):
    repo.commit({"docs/specs/auth.md": saved(SPEC), "src/session.py": saved(CODE)})
    repo.stage({"src/session.py": saved(CODE.replace("30", "60"))})
    for _cold_then_warm in range(2):
        report = repo.check("--staged")
        assert (report.exit_code, report.blocking) == (1, ["REQ-AUTH-03"])
        assert report.only("REQ-AUTH-03")["message"].endswith("the code now says 60")
    assert b"timedelta" not in (repo.root / ".git/specdrift/cache.sqlite").read_bytes()


def test_a_secret_on_a_quoted_line_is_masked(bench):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    [found] = bench.edit(SPEC, "a.py", f'login("{token}", idle_timeout=1800)\n', "1800", "900")
    assert token not in repr(found)


@pytest.mark.parametrize(
    "text",
    [
        "\0binary",
        "x=[" + "1800," * 200_000 + "]",
        "x = [\n" + "    1800,\n" * 30_000 + "]",
        "x = " + "(" * 2000 + "1800" + ")" * 2000,
        "def broken(:\n  if 1800 >",
        "A = B\nB = A * 1800",
        "x = 1e999\ny = 1800" + "0" * 400,
    ],
    ids=["binary", "minified", "table", "nested", "unparsable", "circular", "huge"],
)
def test_odd_code_gives_no_finding_and_no_crash(bench, text):
    assert bench.change(SPEC, {"a.py": text}, {"a.py": text.replace("1800", "900")}).blocking == []
    assert bench.full(SPEC, {"a.py": text}) == []


def test_a_file_that_becomes_unreadable_has_not_been_shown_to_drift(bench):
    code = 'add("--fail-fast")\n'
    assert bench.change("It MUST take `--fail-fast`.", {"a.py": code}, {"a.py": f"\0{code}"}) == []


@pytest.mark.parametrize(
    "filler", ["`", '"', "1,", "a_b ", "( ", "| 1 ", "at least ", "9" * 400 + " "]
)
def test_a_huge_requirement_is_read(bench, filler):
    assert (
        bench.full(f"It MUST {filler * (100_000 // len(filler))}.", {"a.py": CODE}).blocking == []
    )


def test_every_place_is_an_edit_that_the_judge_catches(bench):
    spec = (
        'An idle session MUST end after 30 minutes with "session has ended", unless `--keep-alive`.'
    )
    text = f'{CODE}add("--keep-alive")\nsay("session has ended")\nwidth = 30\n'
    [requirement] = bench.requirements(spec)
    places = find_places(
        requirement, Codebase(bench.snapshot({"a.py": text}), FileCache(Store())), ["a.py"]
    )
    assert sorted((place.line, place.kind) for place in places) == [
        (2, "value"),
        (3, "name"),
        (4, "name"),
    ]
    for place in places:
        mutant = text[: place.start] + place.replacement + text[place.end :]
        assert [f.fact for f in bench.change(spec, {"a.py": text}, {"a.py": mutant})] == [
            place.fact
        ]


def test_a_finished_run_is_freed(bench):
    store = Store()
    code = Codebase(bench.snapshot({"a.py": CODE}), FileCache(store))
    [requirement] = bench.requirements(SPEC)
    assert find_places(requirement, code, ["a.py"])
    remembered = weakref.ref(store)
    del code, store
    gc.collect()
    assert remembered() is None
