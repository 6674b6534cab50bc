"""A stated number or string is replaced."""

import pytest

IDLE = "An idle session MUST expire after 30 minutes."


def test_a_finding_quotes_both_lines(bench):
    [found] = bench.edit(IDLE, "a.py", "x = 1\nIDLE_TIMEOUT = 1800\n", "1800", "3600")
    assert found.message == "the spec says 30 minutes, the code now says 60"
    assert (found.certain, found.standing, found.fact) == (True, False, "30 minutes")
    assert (found.location.old, found.location.new) == (
        "IDLE_TIMEOUT = 1800",
        "IDLE_TIMEOUT = 3600",
    )
    assert (found.spec_line, found.location.span) == (1, ("a.py", 2, 2))


@pytest.mark.parametrize(
    ("spec", "path", "code", "old", "new"),
    [
        (IDLE, "a.py", "IDLE = timedelta(minutes=30)", "minutes", "seconds"),
        (IDLE, "a.py", "IDLE_TIMEOUT = 1800", "IDLE_TIMEOUT = 1800", "SESSION_TTL = 900"),
        (IDLE, "a.ts", "const LIMIT = 1800000;\nif (idle(session) > LIMIT) end();", "18", "9"),
        (IDLE, "a.py", 'ttl = os.getenv("SESSION_TTL", "30m")', "30m", "1h"),
        (
            "`notes version` MUST print the release.",
            "a.py",
            'sub.add_parser("version")',
            "version",
            "about",
        ),
        (
            "A task MUST take the word 'completed'.",
            "a.py",
            'done = word == "completed"',
            "completed",
            "over",
        ),
        ("Exact matches MUST get a 2.5x boost.", "a.py", "EXACT_BOOST = 2.5", "2.5", "3.0"),
        (
            "Bad config MUST call `process.exit(1)`.",
            "a.js",
            "if (badConfig) process.exit(1);",
            "1",
            "78",
        ),
        (
            "It MUST take `--client-name`.",
            "a.py",
            'client_name = Option("--client-name")',
            "--client-",
            "--",
        ),
        (
            "### REQ-1: Ports\n\nIt MUST read:\n\n```\nport: number // default: 8080\n```\n",
            "a.js",
            "const s = { port: z.number().default(8080) };",
            "8080",
            "80",
        ),
        (
            "When `--archived` is not given it MUST hide old notes.",
            "a.go",
            'var _ = flag.BoolVar(&v, "archived", false, "")',
            "false",
            "true",
        ),
        ("It MUST retry three times.", "a.py", "fetch(url, retries=3)", "3", "5"),
        ("It MUST warn at 80% of the quota.", "a.py", "QUOTA_WARNING = 0.8", "0.8", "0.9"),
        (
            "`--port` MUST default to 8470.",
            "a.go",
            'var p = flag.Int("port", 8470, "")',
            "8470",
            "80",
        ),
        (
            "Colour MUST be enabled by default.",
            "a.py",
            "def show(colour=True): pass",
            "True",
            "False",
        ),
        ("An ID MUST have 7 characters.", "a.js", "const ID = /^[a-z]{7}$/;", "{7}", "{7,9}"),
        (
            "The cache MUST last 1 hour.",
            "a.js",
            'set("Cache-Control", "max-age=3600");',
            "36",
            "72",
        ),
        ("It MUST hash with SHA-256.", "a.js", 'const h = createHash("sha256");', "sha256", "md5"),
        ("It MUST hash with SHA-256.", "a.py", "h = hashlib.sha256(data)", "sha256", "md5"),
        ("Bad input MUST exit with 2.", "a.py", "if bad_input:\n    sys.exit(2)", "2", "1"),
        ("A missing note MUST get 404.", "a.js", "res.status(404).end();", "404", "400"),
        (
            "A missing note MUST get status 404.",
            "a.go",
            "func get() { w.WriteHeader(http.StatusNotFound) }",
            "NotFound",
            "BadRequest",
        ),
        (
            "A missing note MUST get status 404.",
            "A.cs",
            "class A { R Get() { if (note == null) return NotFound(); } }",
            "NotFound",
            "NoContent",
        ),
        (
            "It MUST serve `GET /notes/:id`.",
            "a.py",
            '@app.get("/notes/{key}")\ndef f(): 1',
            "notes",
            "n",
        ),
        ("It MUST read `~/.notes/db.json`.", "a.js", 'join(home, ".notes", "db.json");', "db", "n"),
        (
            "The column MUST be `deleted_at`.",
            "a.py",
            'q = "SELECT a, deleted_at FROM t"',
            "deleted",
            "x",
        ),
        (
            'It MUST print "Saved {N} notes".',
            "a.c",
            'int f() { printf("Saved %d notes\\n", n); }',
            "notes",
            "files",
        ),
        ("空闲会话必须在30分钟后过期。MUST", "a.py", "IDLE_TIMEOUT = 30 * 60", "30", "60"),
        ("取得件数は最大100件とすること。MUST", "a.ts", "const MAX_ITEMS = 100;", "100", "50"),
        ("O formato padrão DEVE ser `csv`.", "a.py", 'DEFAULT_FORMAT = "csv"', "csv", "tsv"),
    ],
)
def test_replacing_a_stated_value_is_drift(bench, spec, path, code, old, new):
    assert bench.edit(spec, path, f"{code}\n", old, new).blames(1)


@pytest.mark.parametrize(
    ("spec", "before", "after"),
    [
        (IDLE, "expire(idle=1800)", "IDLE = 1800\nexpire(idle=IDLE)"),
        ("It MUST retry three times.", "retry(range(3))", "retry(range(1, 4))"),
        ("It MUST retry at most 3 times.", "get(max_retries=3)", "get(max_attempts=4)"),
        ("Colour MUST be enabled by default.", "def f(colour=True): 1", "def f(plain=False): 1"),
        (IDLE, "IDLE_SECONDS = 1800", "IDLE_MS = 1_800_000"),
        (IDLE, "IDLE_TIMEOUT = 1800", "IDLE_TIMEOUT = 30 * units.ONE"),
        (IDLE, "IDLE_TIMEOUT = 1800", "IDLE_TIMEOUT = settings.idle_timeout"),
        (IDLE, "IDLE_TIMEOUT = 1800\nCACHE_TTL = 1800", "IDLE_TIMEOUT = 1800\nCACHE_TTL = 60"),
        (IDLE, "idle(timeout=1800, x=1)", "idle(\n    x=1,\n    timeout=1800,\n)"),
        (IDLE, "# idle timeout: 30\nx = 1", "# idle timeout: 60\nx = 1"),
        ("A title MUST have at most 500 characters.", "MAX_NOTE_WIDTH = 500", "MAX_NOTE_WIDTH = 9"),
        (
            "It MUST join two nodes.",
            "def join(nodes):\n  return p[2]",
            "def join(nodes):\n  return p[3]",
        ),
        (
            "It MUST compare any two solids.",
            "solids = [s[2] for s in solids]",
            "solids = [s[3] for s in solids]",
        ),
        ("It MUST answer status 200.", "text = body[:200]", "text = body[:500]"),
        ("A missing note MUST get status 404.", "abort(404)", "abort(HTTPStatus.NOT_FOUND)"),
        ("It MUST write `UTF-8`.", 'open(p, encoding="UTF-8")', 'open(p, encoding="utf8")'),
        ("It MUST send `X-Trace-Id`.", 'h["X-Trace-Id"] = t', 'h["x-trace-id"] = t'),
        ("It MUST read `data/notes`.", 'p = Path("data/notes")', 'p = Path("data") / "notes"'),
        ("It MUST read `APP_HOME`.", 'env("APP_HOME")', 'P = "APP"\nenv(f"{P}_HOME")'),
        (
            'It MUST say "No notes were found".',
            'say("No notes were found")',
            'say("No notes " "were found")',
        ),
        (
            'It MUST say "No notes were found".',
            'say("No notes were found")',
            'say(f"No {kind} were found")',
        ),
        ("It MUST accept `--all`.", 'add("--all")', 'add("-a", "--all")'),
        ("It MUST accept `png`.", 'KINDS = ("gif", "png")', 'KINDS = ("png", "gif")'),
        (
            "It MUST exit with 2 on bad input, and with 0 otherwise.",
            "def main():\n    if bad_input:\n        return 2\n    return 0",
            "def main():\n    if not bad_input:\n        return 0\n    return 2",
        ),
    ],
)
def test_harmless_edits_are_not(bench, spec, before, after):
    assert bench.change(spec, {"a.py": f"{before}\n"}, {"a.py": f"{after}\n"}).passes()


def test_a_constant_is_followed_into_another_file(bench):
    def replaced_by(name):
        limits = {"limits.py": "HALF_AN_HOUR = 1800\nONE_HOUR = 3600\n"}
        return bench.edit(IDLE, "a.py", "expire(idle_timeout=1800)\n", "1800", name, beside=limits)

    assert replaced_by("limits.HALF_AN_HOUR").is_quiet()
    assert replaced_by("limits.ONE_HOUR").blocking == [
        "the spec says 30 minutes, the code now says 60 minutes"
    ]


def test_swapped_exit_codes_are_drift(bench):
    spec = "- **REQ-1**: Bad input MUST exit with 2.\n- **REQ-2**: An outage MUST exit with 3.\n"
    code = "if bad_input:\n    exit(2)\nif outage:\n    exit(3)\n"
    assert bench.edit(spec, "a.py", code, "2", "@", "3", "2", "@", "3").blames(1, 2)


def test_code_that_is_brought_into_line_is_not_drift(bench):
    spec = "It MUST answer status 404 for a missing note, and status 400 for a bad title."
    code = "if missing(note):\n    abort(400)\n"
    assert bench.edit(spec, "a.py", code, "400", "404").is_quiet()


def test_an_exit_code_that_the_spec_lacks_is_drift(bench):
    spec = "It MUST exit with code 1 when no phases exist."
    code = "def run():\n    if not phases:\n        raise Failure()\n"
    assert bench.edit(spec, "a.py", code, "raise Failure()", "sys.exit(1)").is_quiet()
    found = bench.edit(spec, "a.py", code, "raise Failure()", "sys.exit(2)")
    assert found.blames(1)
    assert found.blocking == ["the spec says exit code 1, the code now says 2"]


def test_a_spec_that_moves_with_the_code_is_not_drift(bench):
    for now in (
        IDLE.replace("30", "60"),
        "An idle session MUST expire after 60 minutes, not 30 minutes.",
    ):
        assert bench.edit(
            now, "a.py", "IDLE_TIMEOUT = 30 * 60\n", "30", "60", old_spec=IDLE
        ).is_quiet()


def test_rewording_a_requirement_excuses_nothing_that_it_still_states(bench):
    now = "After 30 minutes an idle session MUST end."
    assert bench.edit(now, "a.py", "IDLE_TIMEOUT = 1800\n", "18", "9", old_spec=IDLE).blames(1)


def test_with_two_equally_likely_places_it_is_only_suspected(bench):
    code = "def a():\n    idle_timeout(1800)\n\ndef b():\n    idle_timeout(30 * 60)\n"
    assert bench.edit(IDLE, "a.py", code, "1800", "900").only_doubts()


def test_tests_are_not_the_code(bench):
    assert (
        bench.edit(IDLE, "tests/a.py", "IDLE_TIMEOUT = 1800\n", "18", "9", beside={"a.py": ""})
        == []
    )
    inline = "#[cfg(test)]\nmod tests {\n    const IDLE_TIMEOUT: u32 = 1800;\n}\n"
    assert bench.edit(IDLE, "a.rs", inline, "18", "9").is_quiet()


@pytest.mark.parametrize(
    ("spec", "code", "old", "harmless", "breaking"),
    [
        (
            "The toolchain MUST be read from `go version`.",
            'function readToolchain() { fail("go version failed"); }',
            "go version failed",
            "could not read the Go version",
            "could not read the release",
        ),
        ("A gear tile MUST show `⚙`.", 'const GEAR_TILE = "⚙";', "⚙", "⚙\ufe0f", "★"),
    ],
)
def test_a_string_that_still_has_what_is_stated(bench, spec, code, old, harmless, breaking):
    assert bench.edit(spec, "a.ts", code, old, harmless).passes()
    assert bench.edit(spec, "a.ts", code, old, breaking)


def test_an_import_may_leave_a_stated_module_that_stays(bench):
    spec = "The `nameGenerator.ts` module MUST generate a name."
    edit = ("a.ts", 'import { generateName } from "./nameGenerator";', "nameGenerator", "aiNames")
    assert bench.edit(spec, *edit, beside={"nameGenerator.ts": "export {}"}).passes()
    assert bench.edit(spec, *edit)


def test_settings_that_are_words_of_a_command_are_paired_by_name(bench):
    spec = "Snapshots MUST be kept as 10 hourly, 7 daily and 4 weekly copies."
    before = "configure \\\n  LIMIT_HOURLY=10 \\\n  LIMIT_DAILY=7 \\\n  LIMIT_WEEKLY=4\n"
    after = before.replace("LIMIT_HOURLY", "OTHER=3 \\\n  LIMIT_HOURLY").replace("=7", "=5")
    found = bench.change(spec, {"setup.sh": before}, {"setup.sh": after})
    assert found.blames(1)
    assert found.blocking == ["the spec says 7, the code now says 5"]


def test_four_chinese_characters_are_a_message(bench):
    page = 'const hint = "敬请期待";\nconst n = 1;\n'
    assert bench.edit("页面必须显示 `敬请期待`。", "page.ts", page, "敬请期待", "暂无内容").blames(
        1
    )


def test_a_commits_id_is_no_duration(bench):
    spec, line = "Tables MUST sort as they have since 8d900bf.", "sort_since = 8 * DAY\n"
    assert bench.edit(spec, "a.py", f"DAY = 86400\n{line}", "8 *", "9 *").is_quiet()


def test_a_sections_number_is_no_fact(bench):
    spec = "# Tills\n\n### 5. Drawer limit\n\nThe till has a drawer limit, and keeps to it.\n"
    assert bench.edit(spec, "a.py", "DRAWER_LIMIT = 5\n", "5", "6").is_quiet()


def test_what_a_value_used_to_be_is_no_fact(bench):
    spec = "The cache MUST expire as configured. (Previously: the cache timeout was 30 minutes.)"
    assert bench.edit(spec, "a.py", "CACHE_TIMEOUT_MINUTES = 30\n", "30", "60").is_quiet()


def test_a_flags_default_may_be_a_word(bench):
    code = 'parser.add_argument("--format", default="table")\n'
    assert bench.edit("`--format` MUST default to `table`.", "a.py", code, "table", "json").blames(
        1
    )


def test_a_variable_is_renamed_though_a_constant_has_the_end_of_its_name(bench):
    spec = "The log level MUST be read from `APP_LOG_LEVEL`."
    code = 'LOG_LEVEL = environ.get("APP_LOG_LEVEL")\n'
    assert bench.edit(spec, "a.py", code, "APP_LOG_LEVEL", "APP_VERBOSITY").blames(1)


def test_a_scenario_that_sets_the_other_value_does_not_make_it_the_default(bench):
    spec = """
        ### Requirement: Receipts
        The till SHALL print receipts as `paperless` says.

        #### Scenario: Paperless
        - **WHEN** the config has `paperless = true`
        - **THEN** nothing is printed

        #### Scenario: On paper
        - **WHEN** the config omits `paperless` or sets it to `false`
        - **THEN** a receipt is printed
    """
    code = 'paperless = config.get("paperless", False)\n'
    assert bench.edit(spec, "a.py", code, "False", "True").blames(1)


def test_a_constant_is_looked_up_in_code_and_not_in_data(bench):
    before = {
        "limits.py": "SMALL_PAGE = 20\nLARGE_PAGE = 50\n",
        "sample.yaml": "LARGE_PAGE: 7\n",
        "sample.toml": "LARGE_PAGE = 7\n",
        "page.py": "page_size = 20\n",
    }
    spec = "The page size MUST be 20."
    [finding] = bench.change(spec, before, {"page.py": "page_size = LARGE_PAGE\n"})
    assert finding.found == "50"


@pytest.mark.parametrize(
    ("stated", "old", "new", "said"),
    [
        ("30 minutes", "minutes=30", "minutes=45", "45"),
        ("30 minutes", "minutes=30", "seconds=45", "0.75 minutes"),
        ("a week", "days=7", "days=14", "timedelta(days=14)"),
    ],
)
def test_a_converted_number_is_shown_with_its_unit(bench, stated, old, new, said):
    spec = f"An idle session MUST expire after {stated}."
    found = bench.edit(spec, "a.py", f"IDLE_SESSION = timedelta({old})\n", old, new)
    assert found.blocking == [f"the spec says {stated}, the code now says {said}"]
