"""What is read from a requirement's wording."""

import pytest

from specdrift.judges.facts.matching import spellings
from specdrift.judges.facts.stated.reader import read_requirement


@pytest.fixture
def facts(bench):
    return lambda spec: [f for r in bench.requirements(spec) for f in read_requirement(r).facts]


@pytest.mark.parametrize(
    ("wording", "value", "dimension", "bound"),
    [
        ("expire after 30 minutes", 1800, "time", ""),
        ("set a 60-second cooldown", 60, "time", ""),
        ("wait `250ms`", 0.25, "time", ""),
        ("expire after an hour", 3600, "time", ""),
        ("wait thirty-five seconds", 35, "time", ""),
        ("refuse a file larger than 10MB", 10 * 2**20, "size", ">"),
        ("use 32 random bytes", 32, "size", ""),
        ("alert at 80% or more", 0.8, "ratio", ">="),
        ("take at least twelve characters", 12, "length", ">="),
        ("hold no more than 10,000 tasks", 10_000, "", "<="),
        ("keep a maximum of 5k rows", 5000, "", "<="),
        ("lock after 3+ failures", 3, "", ">="),
        ("take fewer than two hundred", 200, "", "<"),
        ("write with mode 0600", 0o600, "", ""),
        ("send 0xFF", 255, "", ""),
        ("30分で失効する", 1800, "time", ""),
        ("标题不超过80个字符", 80, "length", "<="),
        ("exigir no mínimo 8 caracteres", 8, "length", ">="),
        ("nach 1,5 Stunden ablaufen", 5400, "time", ""),
    ],
)
def test_numbers_are_read_with_their_unit_and_bound(facts, wording, value, dimension, bound):
    [fact] = [fact for fact in facts(f"It MUST {wording}.") if fact.kind == "number"]
    assert fact.number * fact.unit.value == pytest.approx(value)
    assert (fact.unit.dimension, fact.bound) == (dimension, bound)


def test_a_range_is_two_bounds(facts):
    found = facts("A name MUST have 3 to 64 characters.")
    assert [(fact.number, fact.bound) for fact in found] == [(3, ">="), (64, "<=")]


@pytest.mark.parametrize(
    "wording",
    [
        *("follow RFC 9110", "meet requirement 4", "run on v1.2.3", "start on 2026-01-15"),
        *("fix #42", "round as `shop/cart.ts:40` does", "round as the cart does (`:40-52`)"),
    ],
)
def test_labels_versions_dates_and_lines_are_no_quantities(facts, wording):
    assert [fact for fact in facts(f"It MUST {wording}.") if fact.kind == "number"] == []


@pytest.mark.parametrize("address", [":8080", "localhost:8080", "shop.example.com:8080"])
def test_a_port_is_no_line(facts, address):
    assert 8080 in [fact.number for fact in facts(f"It MUST listen on `{address}`.")]


@pytest.mark.parametrize(
    ("wording", "role"),
    [
        ("exit with code 2", "exit"),
        ("answer `404 Not Found`", "status"),
        ("default to 8", "default"),
    ],
)
def test_a_number_may_have_a_role(facts, wording, role):
    assert [fact.role for fact in facts(f"It MUST {wording}.") if fact.kind == "number"] == [role]


@pytest.mark.parametrize(
    ("wording", "kind", "text"),
    [
        ('print "Saved {N} notes to <dir>"', "message", "Saved \0 notes to \0"),
        ("print “Nothing to do”", "message", "Nothing to do"),
        ("accept `notes add --dry-run`", "flag", "--dry-run"),
        ("accept --dry-run", "flag", "--dry-run"),
        ("read NOTES_HOME", "name", "NOTES_HOME"),
        ("send a Retry-After header", "name", "Retry-After"),
        ("serve `GET /notes/:id`", "path", "/notes/\0"),
        ("read `server.port`", "name", "port"),
        ('return `{ "state": "ok" }`', "name", "ok"),
    ],
)
def test_quoted_and_code_like_text_is_read(facts, wording, kind, text):
    assert (kind, text) in [(fact.kind, fact.text) for fact in facts(f"It MUST {wording}.")]


@pytest.mark.parametrize(
    "spec",
    [
        "It MUST NOT use `old_name`.",
        "The `old_name` flag MUST be removed.",
        "It MUST use a key instead of `old_name`.",
        "It MUST use a key (not `old_name`).",
        "It SHALL NOT register `old_name`.",
        "It SHALL NOT invoke `old_name`.",
        "It MUST use a key, and not `pin` or `old_name`.",
        "It MUST use a key. The `old_name` option was deprecated on Monday.",
        "It MUST use ~~`old_name`~~ a key.",
        "It MUST use a key. <!-- was `old_name` -->",
        "### REQ-1: Keys\n\nIt MUST use a key.\n\n```\n`old_name`\n```\n",
        "### Keys\n`req~keys~1`\n\nIt shall use a key.\n\nRationale:\nOnce it was `old_name`.\n",
    ],
)
def test_what_is_withdrawn_forbidden_or_only_shown_is_not_stated(facts, spec):
    assert "old_name" not in [fact.text for fact in facts(spec)]


def test_what_follows_a_negated_verb_or_bound_is_still_stated(facts):
    found = facts("It MUST wait, not longer than 45 seconds, if it is not `all_done`.")
    assert [fact.written for fact in found] == ["all_done", "45 seconds"]


@pytest.mark.parametrize(
    "cue", ["e.g.", "ex.:", "p. ej.", "z. B.", "z.B.", "par exemple", "por exemplo", "например"]
)
def test_an_example_is_known_in_several_languages(facts, cue):
    found = facts(f"It MUST read `home_dir` ({cue} `my_notes`). See the index. `log_dir` too.")
    assert [fact.text for fact in found if fact.example] == ["my_notes"]


@pytest.mark.parametrize(
    "choices",
    [
        "`fast` or `safe` (default)",
        "`fast` or `safe` (Default)",
        "`safe` (default) or `fast`",
        '"fast", "safe" (default)',
    ],
)
def test_the_mark_of_a_default_belongs_to_one_choice(facts, choices):
    found = facts(f"The mode MUST be {choices}.")
    assert {fact.text: fact.role for fact in found} == {"fast": "", "safe": "default"}


@pytest.mark.parametrize(
    ("wording", "commands"),
    [
        ("offer a `sync` subcommand", ["sync"]),
        ("offer the `sync`, `list` and `prune` commands to `root`", ["sync", "list", "prune"]),
        ("stop on `farm kill worker-1`", ["kill"]),
    ],
)
def test_which_words_are_commands(facts, wording, commands):
    found = facts(f"It MUST {wording}.")
    assert [fact.text for fact in found if fact.role == "subcommand"] == commands


def test_a_key_with_its_value_is_no_message(facts):
    assert [f.text for f in facts("It MUST save `log_level: quiet`.")] == ["log_level", "quiet"]


def test_a_percentage_may_be_spelled_as_a_fraction(facts):
    [fact] = facts("It MUST warn at 50%.")
    assert spellings(fact) == {"50", "0.5"}


def test_a_fact_knows_its_line_and_the_key_that_it_is_nested_under(facts):
    spec = "### REQ-1: Polling\n\nIt MUST poll.\n\n- `interval_ms` (integer)\n  - Default: `500`\n"
    [fact] = [fact for fact in facts(spec) if fact.kind == "number"]
    assert (fact.line, fact.key, fact.role) == (5, "interval_ms", "default")
