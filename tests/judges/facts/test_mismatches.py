"""The thing that the spec names has another value."""

import pytest

SIZE = "A file larger than 10 MB MUST be rejected."
LARGER = "MAX_FILE_SIZE = 25 * 1024 * 1024\n"


def test_a_full_run_shows_the_two_lines(bench):
    [found] = bench.full(
        SIZE, {"a.py": f"radix = 10\n{LARGER}MAX_FILE_MB = MAX_FILE_SIZE / 2**20\n"}
    )
    assert found.message == "the spec says 10 MB, the code says 25"
    assert (found.certain, found.standing, found.fact) == (True, False, "10 MB")
    assert found.location == (("a.py", 2, 2), "MAX_FILE_SIZE", None, LARGER.strip())


@pytest.mark.parametrize(
    ("spec", "code"),
    [
        ("A password MUST have at least 12 characters.", "MIN_PASSWORD_LENGTH = 8"),
        ("It MUST poll every `poll_ticks` ticks (default 20).", "def run(poll_ticks=40): pass"),
        ("`--port` MUST default to 8470.", 'add("--port", type=int, default=80)'),
        ("`--port` MUST default to 8470.", "DEFAULT_PORT = 80"),
        ("`MAX_DEPTH` MUST be 10.", "MAX_DEPTH = 12"),
        ("`output_dir` MUST default to `static/lib`.", 'DEFAULT_OUTPUT_DIR = "assets/lib"'),
        ("An upload MUST be retried at most 3 times.", "MAX_RETRIES = 5"),
    ],
)
def test_another_value_blocks(bench, spec, code):
    assert bench.full(spec, {"a.py": f"{code}\n"}).blamed == [1]


@pytest.mark.parametrize(
    ("spec", "code"),
    [
        (SIZE, "MAX_FILE_SIZE = 10_000_000"),
        (SIZE, f"{LARGER}UPLOAD_CAP = 10 << 20"),
        (SIZE, "MAX_LOG_FILE_SIZE = 1 << 20"),
        (SIZE, "MIN_FILE_SIZE = 1"),
        (SIZE, "MAX_FILE_COUNT = 99"),
        (SIZE, "def f():\n    max_file_size = 5"),
        ("It MUST handle files up to 1 MB.", LARGER),
        ("It MUST reject large files (e.g. more than 99 MB).", LARGER),
        ("A cart MUST hold fewer than 51 items or be rejected.", "MAX_CART_ITEMS = 50"),
        ("`stream` MUST default to 1.", "def add(stream=0): pass"),
        ("`timeout` MUST default to 30.", "def ping(timeout=5): pass\ndef get(timeout=30): pass"),
    ],
)
def test_anything_less_clear_does_not(bench, spec, code):
    assert bench.full(spec, {"a.py": f"{code}\n"}).blocking == []


def test_a_config_file_may_be_one_deployments_choice(bench):
    found = bench.full(SIZE, {"prod.yml": "max_file_size: 25MB\n"})
    assert (found.blocking, len(found.suspected)) == ([], 1)


@pytest.mark.parametrize(
    "changes",
    [
        {"a.py": f"{LARGER}x = 1\n"},
        {"a.py": LARGER.replace("25", "20")},
        {"a.py": None, "b.py": LARGER},
    ],
    ids=["beside", "closer", "moved"],
)
def test_a_mismatch_that_was_there_is_standing(bench, changes):
    [found] = bench.change(SIZE, {"a.py": LARGER}, changes)
    assert found.certain and found.standing


def test_a_new_setting_that_contradicts_the_spec_is_not_standing(bench):
    assert bench.change(SIZE, {"a.py": "x = 1\n"}, {"a.py": f"x = 1\n{LARGER}"}).blocking


def test_a_spec_edit_that_contradicts_unchanged_code_is_not_standing(bench):
    assert bench.change(SIZE, {"a.py": LARGER}, {}, old_spec=SIZE.replace("10", "25")).blocking
    reworded = bench.change(
        SIZE, {"a.py": LARGER}, {}, old_spec=SIZE.replace("rejected", "refused")
    )
    assert [found.standing for found in reworded] == [True]


def test_a_flag_that_is_not_found_is_advice(bench):
    found = bench.full("It MUST accept `--dry-run` and `--help`.", {"a.py": "x = 1\n"})
    assert (found.blocking, found.suspected) == ([], ["`--dry-run` was not found in the code"])


def test_facts_are_counted_only_where_they_are_found(bench):
    spec = 'It MUST accept `--dry-run`, read `NOTES_HOME` and print "All notes saved".'
    assert bench.full(spec, {"a.py": 'dry_run = True\nprint("All notes saved")\n'}).checked == 2
