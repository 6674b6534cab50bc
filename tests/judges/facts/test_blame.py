"""Which requirement an event is held against, and which it is not."""

import pytest

THEME = """
- **FR-001**: The system MUST use the default theme "sea-glass"
- **FR-002**: WHEN the user runs `paint theme copy sea-glass mine`, the system MUST copy that theme
"""
LISTING = """
### Requirement: Parcel listing
The system SHALL list parcels.

#### Scenario: Listing
- **WHEN** the system lists parcels
- **THEN** each parcel item SHALL include `label` and `{}`
- **AND** each parcel item SHALL NOT include {}
"""


@pytest.mark.parametrize("mapped", [True, False])
def test_an_example_input_is_not_blamed(bench, mapped):
    code, beside = (
        "export const DEFAULT_THEME = 'sea-glass';\n",
        {"t/theme.yaml": "name: sea-glass\n"},
    )
    found = bench.edit(THEME, "a.ts", code, "sea-glass", "slate", beside=beside, mapped=mapped)
    assert found.blames(1)


def test_the_set_up_of_a_scenario_is_not_blamed(bench):
    spec = """
    ### Requirement: Page size
    A page SHALL have 25 notes by default.

    ### Requirement: Empty last page
    The listing SHALL end with the last note.

    #### Scenario: Full page
    - **GIVEN** a folder with 25 notes
    - **THEN** the listing shows no link to a next page
    """
    assert bench.edit(spec, "a.py", "DEFAULT_PAGE_SIZE = 25\n", "25", "40", mapped=False).blames(1)


def test_the_set_up_of_a_scenario_on_one_line_is_not_blamed(bench):
    spec = """
    - **REQ-1**: **Given** a 15-minute grace buffer, **When** a code is set, **Then** it lasts.
    - **REQ-2**: **Given** a guest, **When** they leave early, **Then** the grace is 15 minutes.
    """
    edit = "a.py", "EARLY_LEAVE_GRACE_MINUTES = 15\n", "15", "22"
    assert bench.edit(spec, *edit, mapped=False).blames(2)


def test_a_forbidden_name_may_go(bench):
    old, new = LISTING.format("speed", "`price`"), LISTING.format("size", "`price` or `kmPerHour`")
    code = "function item(p) {\n  return {\n    label,\n    speed: p.kmPerHour,\n  };\n}\n"
    edit = "speed: p.kmPerHour", "size: p.litres"
    assert bench.edit(new, "a.ts", code, *edit, old_spec=old).is_quiet()


def test_a_list_that_only_grew_is_no_drift(bench):
    spec = "The format MUST be `json` or `yaml`."
    code = 'FORMATS = ["json", "yaml"]\n'
    assert bench.edit(spec, "a.py", code, '"yaml"', '"toml", "yaml"').passes()


@pytest.mark.parametrize("mapped", [True, False])
def test_an_equal_duration_of_something_else_is_no_drift(bench, mapped):
    spec = "The service MUST boot within 60 seconds."
    assert bench.edit(
        spec, "cache.py", "CACHE_TTL_SECONDS = 60\n", "60", "90", mapped=mapped
    ).passes()


@pytest.mark.parametrize("mapped", [True, False])
def test_a_code_that_another_case_has_is_still_the_wrong_one(bench, mapped):
    spec = """
    - **FR-001**: When no rules are found, the command MUST exit with code 0.
    - **FR-002**: When a rule is broken, the command MUST exit with code 2.
    """
    code = """\
    def finish(rules):
        if not rules:
            print("no rules found")
            sys.exit(0)
        if any(rule.broken for rule in rules):
            print("a rule is broken")
            sys.exit(2)
    """
    assert bench.edit(spec, "cli.py", code, "exit(0)", "exit(2)", mapped=mapped).blames(1)


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("codes.py", "class ExitCode:\n    PRINTER_ERROR = 4\n    CONFIG_ERROR = 6\n"),
        ("codes.rs", "enum ExitCode {\n    PrinterError = 4,\n    ConfigError = 6,\n}\n"),
        ("codes.ts", "export enum ExitCode {\n  PrinterError = 4,\n  ConfigError = 6,\n}\n"),
    ],
)
def test_a_class_of_constants_holds_exit_codes(bench, path, code):
    spec = """
    - **FR-001**: WHEN a configuration error occurs, THE tool SHALL return Exit_Code 6
    - **FR-002**: WHEN a printer error occurs, THE tool SHALL return Exit_Code 4
    """
    assert bench.edit(spec, path, code, "= 6", "= 78", mapped=False).blames(1)


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.rs", "fn default_mailbox_poll_interval() -> u64 {\n    90\n}\n"),
        ("a.py", "def default_poll_interval():\n    return 90\n"),
        ("a.go", "package a\nfunc defaultMailboxPoll() int {\n\treturn 90\n}\n"),
    ],
)
def test_a_function_may_return_the_default(bench, path, code):
    spec = "System MUST run mailbox polls every 90 seconds by default"
    assert bench.edit(spec, path, code, "90", "20", mapped=False).blames(1)


def test_a_second_mention_that_was_left_behind_is_blamed(bench):
    old = """
    - **REQ-1**: An idle session MUST expire after 30 minutes.
    - **REQ-2**: The login page MUST warn that an idle session ends after 30 minutes.
    """
    edit = "a.py", "IDLE_SESSION_TIMEOUT = timedelta(minutes=30)\n", "30", "60"
    assert bench.edit(old.replace("30", "60", 1), *edit, old_spec=old).blames(2)


RESPONSE = 'def to_json(user):\n    return {\n        "email": user.email,\n%s    }\n'
HASH = '        "password_hash": user.password_hash,\n'


@pytest.mark.parametrize(
    "spec",
    [
        "The `password_hash` field MUST be omitted from the API response.",
        "The API response MUST exclude `password_hash`.",
        "Exposing `password_hash` in the API response is forbidden.",
        "API 响应不得包含 `password_hash`。",
        "Die API-Antwort DARF `password_hash` NICHT enthalten.",
        "APIレスポンスに `password_hash` を含めてはならない。",
        "La respuesta NO DEBE incluir `password_hash`.",
        "Ответ API НЕ ДОЛЖЕН содержать `password_hash`.",
    ],
)
def test_removing_a_forbidden_name_is_quiet(bench, spec):
    assert bench.edit(spec, "users.py", RESPONSE % HASH, HASH, "").is_quiet()


@pytest.mark.parametrize(
    "spec",
    [
        "The response MUST include `password_hash` but MUST NOT be exposed to guests.",
        "The `password_hash` field MUST be omitted from the response when it is empty.",
    ],
)
def test_a_name_beside_a_prohibition_is_still_required(bench, spec):
    assert bench.edit(spec, "users.py", RESPONSE % HASH, HASH, "").blames(1)


RANGES = [
    ("Audit logs MUST be kept for at least 90 days.", "AUDIT_LOG_RETENTION_DAYS = 90", 365, 30),
    ("The bcrypt cost MUST be 10 or higher.", "BCRYPT_COST = 10", 12, 8),
    ("The poll interval MUST be between 5 and 60 seconds.", "POLL_INTERVAL_SECONDS = 5", 10, 90),
    ("A request MUST time out within 30 seconds.", "REQUEST_TIMEOUT_SECONDS = 30", 20, 45),
]


@pytest.mark.parametrize(("spec", "line", "inside", "outside"), RANGES)
def test_a_value_blocks_only_outside_its_stated_range(bench, spec, line, inside, outside):
    old = line.partition("=")[2]
    assert bench.edit(spec, "app.py", line, old, f" {inside}").passes()
    assert bench.edit(spec, "app.py", line, old, f" {outside}").blames(1)


@pytest.mark.parametrize(
    "code",
    ["MIN_PASSWORD_CHARS = 8\n", "PASSWORD_CHARS = 8\nok = len(password) >= PASSWORD_CHARS\n"],
)
def test_a_limit_that_is_made_stricter_blocks(bench, code):
    spec = "A password MUST have at least 8 characters."
    assert bench.edit(spec, "app.py", code, "= 8", "= 12").blames(1)


def test_a_message_may_move_to_a_file_of_translations(bench):
    spec = 'On a wrong password the form MUST show "Invalid email or password".'
    code = "export function refuse() { return show(%s); }\n"
    moved = {
        "login.ts": code % 't("login.bad")',
        "locales/en.json": '{"login": {"bad": "Invalid email or password"}}\n',
    }
    assert bench.change(spec, {"login.ts": code % '"Invalid email or password"'}, moved).passes()


def test_a_value_may_move_to_a_config_file(bench):
    moved = {
        "app.py": 'SESSION_EXPIRY_MINUTES = load("config.yaml")["session"]["expiry_minutes"]\n',
        "config.yaml": "session:\n  expiry_minutes: 30\n",
    }
    before = {"app.py": "SESSION_EXPIRY_MINUTES = 30\n"}
    assert bench.change("A session MUST expire after 30 minutes.", before, moved).passes()


def test_an_example_query_is_not_the_default(bench):
    spec = "The search MUST accept a page size, for example `?limit=25`."
    code = "def search(q, limit=25):\n    return find(q)[:limit]\n"
    assert bench.edit(spec, "search.py", code, "25", "30").passes()


def test_a_count_in_a_scenarios_title_is_its_set_up(bench):
    spec = """\
        ### Requirement: Cart total
        The cart SHALL sum its items.

        #### Scenario: Three items
        - **GIVEN** a cart with 3 items
        - **THEN** the total is the sum of the prices
        """
    assert bench.edit(spec, "cart.js", "const CART_PREVIEW_ITEMS = 3;\n", "3", "5").passes()


def test_a_count_of_attempts_is_not_a_time(bench):
    spec = "Failed login attempts MUST be counted within 5 minutes."
    assert bench.edit(spec, "app.py", "MAX_FAILED_LOGIN_ATTEMPTS = 5\n", "5", "10").is_quiet()


def test_a_flag_of_another_tool_is_not_the_products(bench):
    spec = "The user MUST be told to run `git push --force` afterwards."
    own = 'parser.add_argument("--force")\n'
    assert bench.edit(spec, "cli.py", own, "--force", "--overwrite").is_quiet()
    spec = "Publishing MUST run `git push --force`."
    call = 'def publish():\n    run(["git", "push", "--force"])\n'
    assert bench.edit(spec, "cli.py", call, "--force", "--mirror").blames(1)


def test_a_default_that_becomes_another_listed_choice_blocks(bench):
    spec = "`--format` MUST accept `json`, `yaml` or `text`, and defaults to `json`."
    code = 'p.add_argument("--format", choices=["json", "yaml", "text"], default="json")\n'
    assert bench.edit(spec, "cli.py", code, 'default="json"', 'default="text"').blames(1)


def test_a_deleted_flag_blocks_however_many_requirements_name_it(bench):
    spec = """\
        - **FR-001**: `--quiet` MUST hide progress.
        - **FR-002**: `--quiet` MUST suppress colour.
        - **FR-003**: With `--quiet`, errors MUST still print.
        """
    flag = 'p.add_argument("--quiet", action="store_true")\n'
    assert bench.edit(spec, "cli.py", flag + 'p.add_argument("--all")\n', flag, "").blames(1, 2, 3)


def test_a_deleted_command_that_was_named_by_its_function_blocks(bench):
    spec = """\
        - **FR-001**: `vault sync` MUST copy new snapshots.
        - **FR-002**: `vault prune` MUST delete old snapshots.
        """
    prune = "@cli.command()\ndef prune():\n    store.drop_old()\n"
    code = f"import click\n\n@cli.command()\ndef sync():\n    store.copy()\n\n{prune}"
    assert bench.edit(spec, "cli.py", code, prune, "").blames(2)


def test_a_finding_on_a_long_line_quotes_the_edit(bench):
    code = f"def idle_session():\n    return start({'a, ' * 100}expire_minutes=30)\n"
    (found,) = bench.edit("An idle session MUST expire after 30 minutes.", "a.py", code, "30", "60")
    assert (found.location.old[-4:], found.location.new[-4:]) == ("=30)", "=60)")


def test_a_variable_that_a_scenario_sets_is_no_sample(bench):
    spec = """
    ### Requirement: Home folder
    The tool SHALL let its folder be chosen.

    #### Scenario: Override
    - **WHEN** `NOTES_HOME` is set
    - **THEN** notes are kept there
    """
    code = "export const folder = () => process.env.NOTES_HOME ?? fallback();\n"
    (found,) = bench.edit(spec, "a.ts", code, "NOTES_HOME", "NOTES_DIR")
    assert found.certain
    assert "it sets up a scenario" not in dict(found.features)
