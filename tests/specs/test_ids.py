import pytest

from specdrift.model.specs import Duplicate
from tests.specs.samples import lines, only, parse, statements


@pytest.mark.parametrize(
    "text",
    [
        "REQ-AUTH-01 It MUST expire.",
        "REQ-AUTH-01: It MUST expire.",
        "**REQ-AUTH-01** — It MUST expire.",
        "**REQ-AUTH-01:** It MUST expire.",
        "**REQ-AUTH-01: It MUST expire.**",
        "__REQ-AUTH-01__ - It MUST expire.",
        "[REQ-AUTH-01] It MUST expire.",
        "`REQ-AUTH-01`. It MUST expire.",
        '<a id="x"></a>REQ-AUTH-01：It MUST expire.',
        "- [x] REQ-AUTH-01: It MUST\n  expire.",
        "3. ✅ REQ-AUTH-01 It MUST expire.",
        "> REQ-AUTH-01\n>\n> It MUST expire.\n>\n> child-of: REQ-CORE-1",
        "### REQ-AUTH-01: Expiry\n\nIt MUST expire.\n\n**Rationale:** 5 thefts.",
        "### REQ-AUTH-01 It MUST expire.",
        "REQ-AUTH-01\n---\nIt MUST expire.",
        "**REQ-AUTH-01**\n\nIt MUST expire.",
        "| ID | Text |\n|---|---|\n| REQ-AUTH-01 | It MUST expire. |",
        "| Text | ID |\n|---|---|\n| It MUST expire. | **REQ-AUTH-01** |",
        "<table>\n<tr>\n<td>REQ-AUTH-01</td>\n<td>It MUST expire.</td>\n</tr>\n</table>",
    ],
)
def test_an_id_may_open_any_block(text):
    assert statements(text) == {"REQ-AUTH-01": "It MUST expire."}


@pytest.mark.parametrize(
    "name",
    ["FR-1", "FR-004a", "NFR-2.3", "AC-US1-01", "REQ-LOGIN", "req-auth-1", "AUTH-7", "http.json"],
)
def test_shapes_of_id(name):
    assert only(f"**{name}** — It MUST expire.").id == name


@pytest.mark.parametrize(
    "mention",
    [
        "See REQ-2 for more.",
        "REQ-2 is covered elsewhere.",
        "- REQ-2, REQ-3: later",
        "- [REQ-2](#req-2)",
        "It differs from\nREQ-2 in one way.",
        "- UTF-8: Text MUST be valid.\n- SHA-256: The digest.",
        "- **main.py**: The entry point.",
        "| ID | Test |\n|---|---|\n| REQ-1 | test_expiry |",
        "## Traceability\n\n- REQ-2: test_other",
        "## Acceptance criteria\n\n- REQ-1: A test MUST show it.",
    ],
)
def test_a_mention_is_no_definition(mention):
    spec = parse(f"- REQ-1: It MUST expire.\n\n## More\n\n{mention}")
    assert ([r.id for r in spec.requirements], spec.duplicates) == (["REQ-1"], ())


def test_one_requirement_a_line():
    spec = parse("**FR-1**: It MUST start\nat once\n**FR-2**: It MUST stop")
    assert [(r.id, *lines(r)) for r in spec.requirements] == [("FR-1", 1, 2), ("FR-2", 3, 3)]


def test_a_row_travels_with_its_header():
    requirement = only("| ID | Limit | Unit |\n|---|---|---|\n| REQ-1 | 30 | minutes |")
    assert requirement.statement == "Limit: 30; Unit: minutes"
    assert [entry.text for entry in requirement.context] == ["| ID | Limit | Unit |\n|---|---|---|"]


def test_a_lead_in_governs_items_with_ids():
    requirement = only("The server SHOULD NOT:\n\n- REQ-1: log tokens")
    assert requirement.statement == "The server SHOULD NOT: log tokens"
    assert (requirement.level, requirement.prohibition) == ("SHOULD", True)


def test_a_heading_that_only_groups_is_no_requirement():
    assert list(statements("## FR-1: Login\n- FR-1.1: It MUST ask.\n- FR-1.2: It checks.")) == [
        "FR-1.1",
        "FR-1.2",
    ]


def test_acceptance_criteria_under_an_id_are_its_scenarios():
    requirement = only(
        "## REQ-1: Login\nIt MUST work.\n### Acceptance Criteria\n1. Asks\n2. Checks"
    )
    assert [scenario.text for scenario in requirement.scenarios] == ["1. Asks", "2. Checks"]


def test_an_id_defined_twice_is_reported_and_kept():
    spec = parse("- REQ-1: It MUST start.\n- REQ-1: It MUST stop.\n- REQ-1-2: It MUST wait.")
    assert spec.duplicates == (Duplicate("REQ-1", True, 1, 2),)
    assert [r.id for r in spec.requirements] == ["REQ-1", "REQ-1-3", "REQ-1-2"]


def test_a_few_ids_do_not_hide_many_unlabelled_requirements():
    assert len(statements("REQ-1: It MUST start.\n\nIt MUST stop. It MUST wait.")) == 3


@pytest.mark.parametrize(
    "item",
    [
        "- ~~**FR-2**: It MUST beep.~~",
        "- ~~FR-2~~: It MUST beep.",
        "- **FR-2**: ~~It MUST beep.~~",
        "- **FR-2**: ~~It MUST beep.~~ Replaced by FR-1.",
        "- **FR-2**: *(Removed in review)* It MUST beep.",
        "- **FR-2**: It MUST beep. (Superseded by 007 FR-3)",
        "- **FR-2**: System MUST [specific capability]",
        "### FR-2: Beep (deprecated)\nIt MUST beep.",
        "### FR-2: Beep\n**Status**: Withdrawn\n\nIt MUST beep.",
        "### FR-2: Beep\n**DEPRECATED:** Use FR-1.",
        "\n| ID | Text | Status |\n|-|-|-|\n| FR-2 | It MUST beep | Deferred |",
        "## Out of Scope\n- **FR-2**: It MUST beep.",
    ],
)
def test_withdrawn_items_are_left_out(item):
    assert list(statements(f"- **FR-1**: It MUST start.\n{item}")) == ["FR-1"]


@pytest.mark.parametrize(
    "statement",
    [
        "Removed files MUST be listed.",
        "Deleted `lock` entries MUST be listed.",
        "It MUST NOT call curl (replaced by npm)",
        "It MUST warn of `--old` (deprecated)",
        "Out of scope requests MUST be refused.",
        "It MUST answer with `status: rejected`.",
    ],
)
def test_words_of_withdrawal_may_be_the_subject(statement):
    assert statements(f"- FR-1: {statement}") == {"FR-1": statement}


def test_a_superseded_document_binds_nobody():
    assert statements("# Albums\n**Status**: Superseded by 007\n## R\n- FR-1: It MUST sort.") == {}


def test_an_unfilled_template_has_no_requirements():
    text = """
        - **FR-001**: System MUST [specific capability, e.g., "sort albums"]
        - **FR-002**: Users MUST be able to [key interaction]
        - **FR-003**: System MUST sign in via [NEEDS CLARIFICATION: which way?]
    """
    assert statements(text) == {}


def test_an_undecided_requirement_is_a_should():
    requirement = only("- FR-1: It MUST keep logs for [NEEDS CLARIFICATION: 30 or 90 days?]")
    assert (requirement.level, requirement.tags) == ("SHOULD", ("needs-clarification",))
    assert requirement.statement == "It MUST keep logs for"


def test_a_heading_ends_before_a_table_of_other_requirements():
    text = "## REQ-1\nIt MUST start.\n\n| ID | Text |\n|-|-|\n| REQ-2 | It MUST stop. |"
    assert statements(text) == {"REQ-1": "It MUST start.", "REQ-2": "It MUST stop."}


@pytest.mark.parametrize("text", ["[**`push` shall fail.**]**", "[** `push` shall fail. **]**"])
def test_an_id_may_have_several_numbers_and_its_text_brackets(text):
    assert statements(f"**SRS_BASE64_QUEUE_07_001: {text}") == {
        "SRS_BASE64_QUEUE_07_001": "`push` shall fail."
    }


def test_a_closing_fence_that_repeats_its_language_hides_nothing():
    text = "```c\nREQ-1: It MUST be code.\n```c\n\nREQ-2: It MUST run.\n\n```c\n\nREQ-3: x\n```\n"
    assert list(statements(text)) == ["REQ-2"]


def test_padded_ids_need_no_keyword_and_constants_are_no_ids():
    text = (
        "## Summary\n\nAll done.\n\n### {0}1 - Load\n\nReads it.\n\n### {0}2 - Save\n\nWrites it.\n"
    )
    assert list(statements(text.format("SWR_FILE_000"))) == ["SWR_FILE_0001", "SWR_FILE_0002"]
    assert "ERROR_401" not in statements(text.format("ERROR_40"))


@pytest.mark.parametrize("line", ["A token MUST {}expire{} at noon.", "- {}REQ-1{}: It MUST run."])
def test_colour_codes_from_a_terminal_change_no_id(line):
    coloured, bare = (parse(line.format(*codes)) for codes in (("\x1b[1;31m", "\x1b[0m"), ("", "")))
    assert [(r.id, r.statement) for r in coloured.checked] == [
        (r.id, r.statement) for r in bare.checked
    ]


@pytest.mark.parametrize("marker", ["", "- "])
def test_a_bare_priority_requires_nothing(marker):
    text = f"**MUST HAVE**\n\n{marker}A cart MUST expire.\n\n{marker}A link MUST expire.\n"
    said = [each.statement for each in parse(text).checked]
    assert said == ["A cart MUST expire.", "A link MUST expire."]


def test_a_priority_that_heads_a_list_stays_the_id_that_locks_have():
    group = "#### P{} - Must Have\n\n- A cart MUST expire.\n- A link MUST expire.\n\n"
    assert list(statements(group.format(0) + group.format(1))) == ["P0", "P1"]


def test_ids_under_a_priority_keep_theirs():
    text = "## P0 - Must Have\n\n- R1: It MUST end.\n\n## P1 - Should Have\n\n- R2: It MUST log.\n"
    assert [each.id for each in parse(text).checked] == ["R1", "R2"]


def test_a_requirement_may_follow_the_struck_one_that_it_replaces():
    text = "- FR-1: It MUST start.\n- ~~FR-2: It MUST beep.~~ FR-3: It MUST flash.\n"
    assert statements(text) == {"FR-1": "It MUST start.", "FR-3": "It MUST flash."}
