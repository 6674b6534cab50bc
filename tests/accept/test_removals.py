import pytest

SPEC = "specs/001-cli/spec.md"
OPENSPEC = "openspec/specs/cli/spec.md"
CODE = """\
parser.add_argument("--dry-run")
parser.add_argument("--keep-alive")
parser.add_argument("--log-file")
"""
GONE = "The CLI MUST accept `--keep-alive`."
STAYS = "The CLI MUST accept `--dry-run`."


def accepted(repo, spec, *flags, path=SPEC, code=CODE, new="", **more):
    repo.commit({path: spec.encode(), "src/cli.py": code, **more})
    repo.replace("src/cli.py", 'parser.add_argument("--keep-alive")\n', new).stage()
    assert repo.check("--staged", "--offline").blocking
    done = repo.specdrift("accept", "--offline", "--staged", "--yes", *flags)
    return done.returncode, (repo.root / path).read_bytes().decode()


def spelled(text):
    return text.format(a="`--dry-run`", x="`--keep-alive`", b="`--log-file`")


@pytest.mark.parametrize(
    ("listed", "left"),
    [
        ("{x}, {a} and {b}.", "{a} and {b}."),
        ("{a}, {x}, and {b}.", "{a} and {b}."),
        ("{a} (no writes), {b} (a path), or {x} (seconds).", "{a} (no writes) or {b} (a path)."),
        ("{a} and {x}.", "{a}."),
        ("{a} (or {x}) at any time.", "{a} at any time."),
        ("three flags: {a}, {b}, {x}.", "two flags: {a}, {b}."),
        ("{a},\r\n  {x} and\r\n  {b}.", "{a} and\r\n  {b}."),
        (":\n  - {a}: tries\n  - {x}: waits\n    a while\n  - {b}", ":\n  - {a}: tries\n  - {b}"),
        (":\n  - {a}\n  - {b}\n  - {x}", ":\n  - {a}\n  - {b}"),
    ],
)
def test_a_deleted_member_leaves_its_list(repo, listed, left):
    spec = "- **FR-001**: The CLI MUST accept {}\n"
    found = accepted(repo, spec.format(spelled(listed)))
    assert found == (0, spec.format(spelled(left)))


def test_a_deleted_member_leaves_its_table(repo):
    spec = "### Requirement: Flags\nThe CLI SHALL accept these:\n\n| Flag | Use |\n|---|---|\n"
    spec += "| {a} | Tries |\n{row}| {b} | Logs |\n"
    rows = [spelled(spec.replace("{row}", row)) for row in ("| {x} | Waits |\n", "")]
    assert accepted(repo, rows[0], path=OPENSPEC) == (0, rows[1])


@pytest.mark.parametrize(
    "statement",
    [
        "When {a} and {x} are given, the CLI MUST fail.",
        "The CLI MUST treat {a} and {x} as exclusive.",
        "The CLI MUST accept both {a} and {x}.",
        "The CLI MUST accept {x}. It MUST also print its version.",
        "The CLI MUST turn {x} off under {a}.",
    ],
)
def test_what_holds_in_part_is_neither_cut_nor_retired(repo, statement):
    spec = f"- **FR-001**: {spelled(statement)}\n"
    assert accepted(repo, spec, "--retire") == (1, spec)


@pytest.mark.parametrize("statement", [GONE, spelled("The CLI MUST accept {a}, {b} and {x}.")])
def test_a_name_that_may_live_on_in_a_rewritten_line_stays(repo, statement):
    spec = f"- **FR-001**: {statement}\n"
    assert accepted(repo, spec, "--retire", new="add_options(parser, PLUGINS)\n") == (1, spec)


KIRO = "# Requirements\n\n### Requirement 1\n\n#### Acceptance Criteria\n\n"
DOORSTOP = "---\n{}derived: false\nlevel: 1\nlinks: []\nnormative: true\n---\n\n# Flag\n\n"
TRACED = "### Flag\n`req~flag~1`\n{}\n" + GONE + "\n\nNeeds: impl\n\n### Try\n`req~try~1`\n\n"
STRICT = "# CLI\n\n## Flag\n\n**UID**: CLI-1{}\n\n**Statement**: " + GONE + "\n\n## Try\n\n"
STRICT += "**UID**: CLI-2\n\n**Statement**: "
DOCS = "docs/specs/cli.md"
FORMATS = {
    "spec-kit": (SPEC, f"- **FR-001**: {{}}{GONE}\n- **FR-002**: {STAYS}\n", "", "(Removed) "),
    "OpenSpec": (
        OPENSPEC,
        f"## Requirements\n\n{{}}### Requirement: Try\n{STAYS}\n",
        f"### Requirement: Flag\n{GONE}\n\n#### Scenario: Use\n- **WHEN** used\n- **THEN** ok\n\n",
        "",
    ),
    "Kiro": (
        ".kiro/specs/a/requirements.md",
        f"{KIRO}1. {{}}{GONE}\n2. {STAYS}\n",
        "",
        "(Removed) ",
    ),
    "Kiro anchors": (
        ".kiro/specs/a/requirements.md",
        f'{KIRO}1. <a name="1.1"></a>{{}}{GONE}\n2. <a name="1.2"></a>{STAYS}\n',
        "",
        "(Removed) ",
    ),
    "Kiro dotted": (
        ".kiro/specs/a/requirements.md",
        f"{KIRO}1.1. {{}}{GONE}\n1.2. {STAYS}\n",
        "",
        "(Removed) ",
    ),
    "tracey": (DOCS, f"r[cli.flag{{}}]\n{GONE}\n\nr[cli.try]\n{STAYS}\n", "", " status=removed"),
    "tracey status": (
        DOCS,
        f"> r[cli.flag status={{}} level=must]\n> {GONE}\n\nr[cli.try]\n{STAYS}\n",
        "stable",
        "removed",
    ),
    "OpenFastTrace": (DOCS, TRACED + STAYS, "", "Status: rejected\n"),
    "OpenFastTrace status": (DOCS, TRACED + STAYS, "\nStatus: approved\n", "\nStatus: rejected\n"),
    "StrictDoc": (DOCS, STRICT + STAYS, "", " \\\n**Status**: Deprecated"),
    "StrictDoc status": (DOCS, STRICT + STAYS, "\n**Status**: Active", "\n**Status**: Deprecated"),
    "Doorstop": ("docs/specs/REQ001.md", DOORSTOP + GONE, "active: true\n", "active: false\n"),
    "Doorstop default": ("docs/specs/REQ001.md", DOORSTOP + GONE, "", "active: false\n"),
    "status line": (
        DOCS,
        f"## REQ-1: Flag\n\n**Status:** {{}}\n\n{GONE}\n\n## REQ-2: Try\n\n{STAYS}\n",
        "In progress",
        "Deprecated",
    ),
    "table": (
        DOCS,
        f"| ID | Requirement |\n|---|---|\n| REQ-1 | {{}}{GONE} |\n| REQ-2 | {STAYS} |\n",
        "",
        "(Removed) ",
    ),
    "RFC paragraph": (DOCS, f"# CLI\n\n{{}}{GONE}\n\n{STAYS}\n", "", "(Removed) "),
    "RFC first sentence": (DOCS, f"# CLI\n\n{{}}{STAYS}\n", f"{GONE} ", ""),
    "RFC last sentence": (DOCS, f"# CLI\n\n{STAYS}{{}}\n", f" {GONE}", ""),
}


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("name", FORMATS)
def test_each_format_retires_in_its_own_way(repo, name, end):
    path, spec, *marks = FORMATS[name]
    live, retired = (spec.format(mark).replace("\n", end) for mark in marks)
    assert accepted(repo, live, "--retire", path=path) == (0, retired)


def test_a_requirement_that_the_code_still_cites_is_not_retired(repo):
    spec = f"r[cli.flag]\n{GONE}\n"
    more = {"src/pool.py": "# r[impl cli.flag]\nPOOL = Pool()\n"}
    assert accepted(repo, spec, "--retire", path=DOCS, **more) == (1, spec)


@pytest.mark.parametrize(
    "part",
    [
        "- **AND** it SHALL suggest `--keep-alive`\n",
        "\n#### Scenario: Wait\n- **WHEN** `app --keep-alive` is run\n- **THEN** it SHALL wait\n",
        "\n#### Scenario: Hint\n- **WHEN** it drops\n- **THEN** it SHALL suggest `--keep-alive`\n",
    ],
)
def test_only_the_scenario_or_step_that_is_gone_is_retired(repo, part):
    spec = (
        "### Requirement: Flags\nThe CLI SHALL take flags.\n\n"
        "#### Scenario: Try\n- **WHEN** `app --dry-run` is run\n- **THEN** it SHALL try\n{}\n"
        "### Requirement: Log\nThe CLI SHALL accept `--log-file`.\n"
    )
    assert accepted(repo, spec.format(part), path=OPENSPEC) == (1, spec.format(part))
    assert repo.specdrift("accept", "--offline", "--yes", "--retire").returncode == 0
    assert (repo.root / OPENSPEC).read_text() == spec.format("")


def test_a_targets_last_requirement_can_be_retired(repo):
    config = {"specdrift.toml": f'[targets.cli]\nspec = "{SPEC}"\n'}
    assert accepted(repo, f"- **FR-001**: {GONE}\n", "--retire", **config)[0] == 0
    assert repo.specdrift("check", "--staged", "--offline").returncode == 0


@pytest.mark.parametrize(
    "outcome", ["it waits rather than use `--keep-alive`", "it has `--keep-alive2`"]
)
def test_a_scenario_that_does_not_need_what_is_gone_stays(repo, outcome):
    spec = f"### Requirement: Flags\n{GONE} It SHALL also wait.\n\n"
    spec += f"#### Scenario: Wait\n- **WHEN** it drops\n- **THEN** {outcome}\n"
    assert accepted(repo, spec, "--retire", path=OPENSPEC) == (1, spec)


def test_a_purpose_is_not_retired(repo):
    spec = "# cli\n\n## Purpose\nDefine the flags of the CLI, with an optional `--keep-alive`.\n\n"
    spec += f"## Requirements\n\n### Requirement: Try\n{STAYS}\n"
    assert accepted(repo, spec, "--retire", path=OPENSPEC) == (1, spec)


@pytest.mark.parametrize("name", ["total", "loyalty_discount"])
def test_a_requirement_that_names_live_code_outlives_a_deleted_part(repo, name):
    spec = (
        f"### Requirement: Loyalty discount\nThe basket SHALL have a `{name}` that counts the "
        "loyalty discount for each returning customer.\n"
    )
    kept = "def total(basket):\n    return sum(basket)\n"
    gone = (
        "\n\ndef loyalty_discount(basket, returning_customer):\n"
        "    if returning_customer:\n        return count(basket) * RATE\n    return None\n"
    )
    repo.commit({OPENSPEC: spec, "src/basket.py": kept + gone}).write({"src/basket.py": kept})
    assert repo.stage().check("--staged", "--offline").blocking
    repo.specdrift("accept", "--offline", "--staged", "--yes", "--retire")
    assert (repo.root / OPENSPEC).read_text() == (spec if name == "total" else "")
