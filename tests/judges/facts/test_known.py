"""Drift is known only where the code before had it, and the change made it no worse."""

import json

import pytest

PASSWORD = "A password MUST have at least 12 characters."
IDLE = "An idle session MUST expire after 30 minutes."
TIMEOUT = "IDLE_TIMEOUT = timedelta(minutes=30)\n"
LONGER = TIMEOUT.replace("30", "60")
EXPIRED = "\n\ndef is_expired(session, now):\n    return now - session.last_seen > IDLE_TIMEOUT\n"
OTHER = "\n\ndef greet(user):\n    return f'Hello, {user.name}, and welcome back to the shop'\n"


def minimum(value, name="MIN_PASSWORD_LENGTH"):
    return {"a.py": f"{name} = {value}\n"}


@pytest.mark.parametrize(
    ("old", "new", "known"),
    [
        (11, 1, False),
        (11, 0, False),
        (11, "(\n    11\n)", True),
        (11, "(\n    1\n)", False),
        (8, 11, True),
        (11, "(10 + 1)", True),
        (11, 13, False),
        (20, 14, True),
    ],
)
def test_a_number_may_only_come_closer(bench, old, new, known):
    [found] = bench.change(PASSWORD, minimum(old), minimum(new))
    assert (found.certain, found.standing) == (True, known)


def test_worse_drift_shows_what_it_was(bench):
    [found] = bench.change(PASSWORD, minimum(11), minimum(1))
    assert found.message.endswith("the code says 1, and before this change 11")
    assert found.location.old == "MIN_PASSWORD_LENGTH = 11"


def test_the_same_duration_in_another_unit_is_known(bench):
    before = {"a.py": "IDLE_TIMEOUT_SECONDS = 3600\n"}
    [found] = bench.change(IDLE, before, {"a.py": "IDLE_TIMEOUT = timedelta(hours=1)\n"})
    assert found.standing


def test_a_number_with_no_unit_is_not_taken_for_another_unit(bench):
    before = {"a.py": "IDLE_TIMEOUT = 3600\n"}
    assert bench.change(IDLE, before, {"a.py": "IDLE_TIMEOUT = 45\n"}).blocking
    assert not bench.change(IDLE, before, {"a.py": "IDLE_TIMEOUT = 2700\n"}).blocking


def test_another_wrong_text_is_new_drift(bench):
    spec, code = "`output_dir` MUST default to `static/lib`.", 'DEFAULT_OUTPUT_DIR = "assets/lib"\n'
    assert bench.edit(spec, "a.py", code, "assets", "public").blocking
    assert not bench.edit(spec, "a.py", code, '"assets/lib"', "'assets/lib'").blocking


def test_an_unchanged_line_may_get_a_new_value(bench):
    code = "BASE = 6\nMIN_PASSWORD_LENGTH = BASE * 2\n"
    assert bench.edit(PASSWORD, "a.py", code, "6", "2").blocking


@pytest.mark.parametrize(
    "before",
    ["LEAST = 8\n", "def check(password):\n    if len(password) < 8:\n        raise Short\n"],
)
def test_naming_a_wrong_value_is_no_new_drift(bench, before):
    [found] = bench.change(PASSWORD, {"a.py": before}, minimum(8))
    assert found.standing
    assert bench.change(PASSWORD, {"a.py": before}, minimum(4)).blocking


def test_an_unrelated_equal_number_proves_nothing(bench):
    before = {"a.py": "x = 1\n", "b.py": "COLUMNS = 8\n"}
    assert bench.change(PASSWORD, before, minimum(8) | {"b.py": "COLUMNS = 9\n"}).blocking


def test_a_limit_that_is_one_off_with_its_comparison_is_right(bench):
    code = "MIN_PASSWORD_LENGTH = 11\n\n\ndef is_short(word):\n    return len(word) <= {}\n"
    code = code.format("MIN_PASSWORD_LENGTH")
    assert bench.full(PASSWORD, {"a.py": code}).blocking == []
    assert bench.full(PASSWORD, {"a.py": code.replace("<=", "<")}).blocking


MOVES = {
    "renamed": lambda line: {"a.py": None, "b.py": line + EXPIRED + OTHER},
    "moved": lambda line: {"a.py": f"from b import IDLE_TIMEOUT\n{EXPIRED}{OTHER}", "b.py": line},
    "joined": lambda line: {"a.py": EXPIRED + OTHER, "c.py": f"DEBUG = False\n{line}"},
    "split": lambda line: {"a.py": None, "x.py": line, "y.py": EXPIRED, "z.py": OTHER},
    "into a class": lambda line: {"a.py": EXPIRED + OTHER, "b.py": f"class Config:\n    {line}"},
}


@pytest.mark.parametrize("move", MOVES.values(), ids=MOVES)
def test_a_setting_is_followed_where_it_moves(bench, move):
    def blocking(old, new):
        before = {"a.py": old + EXPIRED + OTHER, "c.py": "DEBUG = False\n"}
        return bench.change(IDLE, before, move(new)).blocking

    assert not blocking(TIMEOUT, TIMEOUT)
    assert blocking(TIMEOUT, LONGER)
    assert not blocking(LONGER, LONGER)
    assert blocking(LONGER, LONGER.replace("60", "90"))


def test_known_drift_may_move_in_from_outside_the_map(bench):
    before, changes = {"lib/a.py": LONGER}, {"lib/a.py": None, "src/a.py": LONGER}
    assert not bench.change(IDLE, before, changes, paths=["src/a.py"]).blocking


LOGIN = """\
def login(request):
    if request.attempts > 5:
        raise Locked("too many failed login attempts")
    return respond(request, status=201)
"""


@pytest.mark.parametrize("stays", [None, OTHER], ids=["renamed", "moved"])
@pytest.mark.parametrize(
    ("spec", "old", "new"),
    [
        ("A login MUST respond with status 201.", "201", "200"),
        ("A login MUST be locked after more than 5 failed attempts.", " > ", " < "),
    ],
)
def test_a_function_is_followed_where_it_moves(bench, stays, spec, old, new):
    before = {"a.py": LOGIN + (stays or "")}
    assert not bench.change(spec, before, {"a.py": stays, "b.py": LOGIN})
    [found] = bench.change(spec, before, {"a.py": stays, "b.py": LOGIN.replace(old, new)})
    assert found.certain and not found.standing
    assert (found.location.span.path, old in found.location.old) == ("b.py", True)


def test_a_method_is_followed_into_another_class(bench):
    stays = "  void other() {\n    prepareEverything(first, second, third, fourth, fifth);\n  }\n"
    login = "  Response login() {\n    return Response.status(201).build();\n  }\n"
    before = {"A.java": f"class A {{\n{stays}{login}}}\n"}
    after = {"A.java": f"class A {{\n{stays}}}\n", "B.java": f"class B {{\n{login}}}\n"}
    spec = "A login MUST respond with status 201."
    assert not bench.change(spec, before, after)
    assert bench.change(
        spec, before, after | {"B.java": after["B.java"].replace("201", "200")}
    ).blocking


QUOTES = {
    "report.txt": f"src/a.py:1\n  - {TIMEOUT}  + {LONGER}",
    "report.json": json.dumps({"path": "src/a.py", "fact": "30 minutes", "old": TIMEOUT}),
    "report.html": f"<p>src/a.py</p>\n<pre>\n{TIMEOUT}</pre>\n",
    "undo.patch": f"--- a/src/a.py\n+++ b/src/a.py\n-{LONGER}+{TIMEOUT}",
    "build.log": f"12:00 {TIMEOUT}",
    "src/a.py.orig": TIMEOUT + EXPIRED,
    "src/b.py": f"# {TIMEOUT}",
    "src/c.py": f"OLD = {TIMEOUT!r}\n",
    "tests/test_a.py": TIMEOUT,
    "docs/a.md": TIMEOUT,
}


@pytest.mark.parametrize("path", QUOTES)
@pytest.mark.parametrize("saved_earlier", [False, True])
def test_a_file_that_quotes_the_old_line_excuses_nothing(bench, path, saved_earlier):
    before, changes = {"src/a.py": TIMEOUT + EXPIRED}, {"src/a.py": LONGER + EXPIRED}
    (before if saved_earlier else changes)[path] = QUOTES[path]
    assert bench.change(IDLE, before, changes).blocking


def test_a_log_that_had_the_wrong_line_is_no_proof(bench):
    before = {"a.py": "x = 1\n", "old.log": LONGER}
    assert bench.change(IDLE, before, {"a.py": LONGER, "old.log": None}).blocking
