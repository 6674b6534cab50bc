"""A full run finds a setting's value wherever the code keeps it."""

import pytest

LEVEL = "`log_level` MUST default to `not-set`."
RETRIES = "`max_retries` MUST default to 30."
CODES = "It MUST exit with 2 on a usage error and with 3 on a config error."
RUST_ENUM = "enum Level {\n    NotSet,\n    Info,\n}\n"


@pytest.mark.parametrize(
    ("spec", "path", "code", "right", "wrong"),
    [
        (RETRIES, "a.rs", "fn default_max_retries() -> u32 {\n    @\n}", "30", "45"),
        (RETRIES, "a.py", "def default_max_retries():\n    return @", "30", "45"),
        (RETRIES, "a.go", "package a\nfunc defaultMaxRetries() int { return @ }", "30", "45"),
        (
            RETRIES,
            "a.rs",
            'struct A {\n    #[serde(default = "usual_count")]\n    max_retries: u32,\n}\n'
            "fn usual_count() -> u32 { @ }",
            "30",
            "45",
        ),
        (
            RETRIES,
            "a.rs",
            "impl Default for A {\n    fn default() -> Self {\n        Self {\n"
            "            max_retries: @,\n        }\n    }\n}",
            "30",
            "45",
        ),
        (
            "`--max-retries` MUST default to 30.",
            "a.rs",
            "struct A {\n    #[arg(long, default_value_t = @)]\n    max_retries: u32,\n}",
            "30",
            "45",
        ),
        (
            "`app.max-retries` MUST default to 30.",
            "A.java",
            'class A {\n    \0Value("${app.max-retries:@}")\n    int tries;\n}',
            "30",
            "45",
        ),
        (
            "`SHOP_MAX_RETRIES` MUST default to 30.",
            "a.py",
            'class A(BaseSettings):\n    model_config = Config(env_prefix="shop_")\n'
            "    max_retries: int = @",
            "30",
            "45",
        ),
        (
            RETRIES,
            "a.py",
            "class N:\n    USUAL = @\nclass A:\n    max_retries = N.USUAL",
            "30",
            "45",
        ),
        (
            "The idle timeout MUST be 30 seconds.",
            "a.py",
            "class Timeouts:\n    IDLE_SECONDS = @\n    READ_SECONDS = 5",
            "30",
            "45",
        ),
        (
            LEVEL,
            "a.py",
            'class Level(Enum):\n    NOT_SET = "not-set"\n    INFO = "info"\n'
            "class A:\n    log_level: Level = Level.@",
            "NOT_SET",
            "INFO",
        ),
        (
            LEVEL,
            "a.rs",
            RUST_ENUM + "fn default_log_level() -> Level { Level::@ }",
            "NotSet",
            "Info",
        ),
        (
            LEVEL,
            "a.rs",
            "enum LogLevel {\n    #[default]\n    @,\n}",
            "NotSet,\n    Info",
            "Info,\n    NotSet",
        ),
        (CODES, "a.py", "@", "EXIT_USAGE = 2\nEXIT_CONFIG = 3", "EXIT_USAGE = 3\nEXIT_CONFIG = 2"),
        (
            CODES,
            "a.ts",
            "export enum ExitCode {\n  @,\n}",
            "UsageError = 2,\n  ConfigError = 3",
            "UsageError = 3,\n  ConfigError = 2",
        ),
        ("`--max\u2011retries` MUST default to 30.", "a.py", "MAX_RETRIES = @", "30", "45"),
        ("The idle timeout MUST be 30\u202fseconds.", "a.py", "IDLE_TIMEOUT_SECS = @", "30", "45"),
        ("`MAX_ROWS` MUST be 10\u2009000.", "a.py", "MAX_ROWS = @", "10_000", "10"),
    ],
)
def test_only_the_wrong_value_blocks(bench, spec, path, code, right, wrong):
    def judged(value):
        return bench.full(spec, {path: code.replace("@", value).replace("\0", "@") + "\n"})

    assert not judged(right)
    assert judged(wrong).blamed == [1]


@pytest.mark.parametrize(
    ("spec", "code"),
    [
        (RETRIES, "def default_max_retries():\n    return 3 if debugging() else more()"),
        (RETRIES, "def run(job):\n    if job.max_retries():\n        return 1"),
        (CODES, "EXIT_USAGE = 64\nEXIT_CONFIG = 3"),
    ],
)
def test_what_may_not_be_the_value_does_not_block(bench, spec, code):
    assert not bench.full(spec, {"a.py": f"{code}\n"}).blocking


def test_a_second_default_that_was_left_behind_is_suspected(bench):
    before = {"a.py": "DEFAULT_MAX_RETRIES = 20\n", "b.py": "def run(max_retries=20): ...\n"}
    change = {"a.py": "DEFAULT_MAX_RETRIES = 30\n"}
    changed = bench.change(RETRIES, before, change, old_spec=RETRIES.replace("30", "20"))
    for found in (changed, bench.full(RETRIES, before | change)):
        assert [(f.certain, f.location.span.path) for f in found] == [(False, "b.py")]


def test_a_namesake_in_another_section_is_no_second_default(bench):
    files = {"fetcher.py": "MAX_RETRIES = 3\n", "store.py": "def migrate(max_retries=5): ...\n"}
    assert not bench.full("`fetcher.max_retries` MUST default to 3.", files)


def test_only_the_sentence_that_states_a_value_is_blamed(bench):
    spec = "# A\n\nIt MUST log. `MAX_DEPTH` MUST be 10. `MAX_DEPTH` MUST be a constant.\n"
    assert bench.full(spec, {"a.py": "MAX_DEPTH = 12\n"}).blamed == [2]


def test_a_message_is_the_same_with_any_hyphen(bench):
    spec = "`greeting_text` MUST default to `sign-in`."
    assert not bench.full(spec, {"a.py": 'GREETING_TEXT = "sign\u2011in"\n'})


@pytest.mark.parametrize(
    ("path", "blocks"),
    [("src/uploader.ts", True), ("src/constants.ts", True), ("logger.ts", False)],
)
def test_a_setting_with_a_general_name_is_its_own_modules(bench, path, blocks):
    spec = "The uploader MUST retry after a delay of 2 seconds."
    found = bench.full(spec, {path: "const RETRY_DELAY_MS = 1000;\n"}, mapped=False)
    assert (bool(found.blocking), bool(found.suspected)) == (blocks, not blocks)


@pytest.mark.parametrize(
    ("path", "code", "blocks"),
    [
        ("src/sms_sender.py", "DAILY_LIMIT = 100", True),
        ("src/config.py", "DAILY_LIMIT = 100", True),
        ("src/assistant.py", "DAILY_SMS_LIMIT = 100", True),
        ("src/assistant.py", "DAILY_LIMIT = 100", False),
        ("src/config.py", "DAILY_LIMIT = 100_000", False),
    ],
)
def test_a_setting_that_may_be_another_features_is_only_suspected(bench, path, code, blocks):
    spec = "The daily SMS limit MUST be at most 800."
    found = bench.full(spec, {path: code}, mapped=False)
    assert (bool(found.blocking), bool(found.suspected)) == (blocks, not blocks)
    assert bench.full(spec, {path: code}, mapped=True).blocking


@pytest.mark.parametrize(
    ("spec", "code"),
    [
        ("The minimum window MUST be that of Windows 10 21H2.", "MIN_WINDOW_SECONDS = 86400"),
        ("A scan MUST check the detectors at lines 91-104.", "MAX_DETECTORS = 50"),
        ("It MUST NOT exceed `LEAD_CHARS` plus the length of two dots.", "LEAD_CHARS = 1400"),
        ("`OUTPUT_MAX_BYTES` MUST be 128 * 1024.", "OUTPUT_MAX_BYTES = 131072"),
    ],
)
def test_a_number_that_is_part_of_something_else_is_no_setting(bench, spec, code):
    assert not bench.full(spec, {"config.py": code})


def test_a_product_in_a_spec_is_one_value(bench):
    spec, code = "`OUTPUT_MAX_BYTES` MUST be 128 * 1024.", "OUTPUT_MAX_BYTES = 128 * 1024"
    assert bench.full(spec, {"config.py": code.replace("128", "64")}).blocking
    assert bench.edit(spec, "config.py", code, "128", "64").blames(1)
    assert bench.edit(spec, "config.py", code, "128 * 1024", "131072").is_quiet()
