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
