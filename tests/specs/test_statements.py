"""Every block of a spec is a requirement, context for one, or left out for a named reason."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from specdrift.gate.verdicts import with_blocking
from specdrift.model.results import Check, Verdict
from specdrift.specs.fates import block_fates
from tests.specs.samples import PATHS, SAMPLES, only, parse, sample, statements

MARKED = "# Auth\n\n- REQ-1: A user MUST sign in.\n- REQ-2: A user MUST sign out.\n\n## More\n\n"
IDLE = "An idle session expires after 30 minutes."
STEPS = "Given an idle session\nWhen nothing happens\nThen the session expires after 30 minutes"
PLACES = [
    IDLE,
    f"- {IDLE}",
    f"> [!NOTE]\n> {IDLE}",
    f"!!! warning\n\n    {IDLE}",
    f":::note\n{IDLE}\n:::",
    f"<Tabs>\n  <Tab>\n\n    {IDLE}\n\n  </Tab>\n</Tabs>",
    f"{IDLE}\n---",
    f"{IDLE}\n\n### Below",
    "| Setting | Default |\n|---|---|\n| Idle session timeout | 30 minutes |",
    "<table>\n<tr><th>Setting</th><th>Default</th></tr>\n"
    "<tr><td>Idle session timeout</td><td>30 minutes</td></tr>\n</table>",
    "<table>\n  <tr>\n    <td>Idle session timeout</td>\n"
    "    <td>30 minutes</td>\n  </tr>\n</table>",
    f"```gherkin\n{STEPS}\n```",
    "- " + STEPS.replace("\n", "\n- "),
    "**Property 2: Expiry**\n*For any* idle session, it should expire after 30 minutes",
]
REMARKS = {
    "**Actors**: `shop-actor-buyer`, `shop-actor-clerk`": "details of the document",
    "**ID**: `shop-fr-checkout`": "details of the document",
    "**Defined**: in the second workshop": "details of the document",
    "- [How a session comes to expire](#expiry)": "cross-reference",
    "Historically, sessions were kept in memory.": "commentary",
    "The key words MUST and SHALL are to be interpreted as in RFC 2119.": "defines the keywords",
    "**Rationale:** It is slow. Users MUST not wait.": "rationale",
    "For example:\n\n- A cart MUST be empty.": "example",
    "As a user, I want to stay signed in.": "user story",
    "**Created**: 2025-01-01": "details of the document",
    "Other ways to sign in may be added in the future.": "deferred",
    "These gaps are planned for a future release:\n\n- Exports run on Windows too": "deferred",
    "With that settled, let us turn to the checkout.": "commentary",
    "Please refer to the other page for the rest.": "cross-reference",
    "See the other page for the rest.": "cross-reference",
    "- **SC-001**: Most users sign in at once": "metric",
    "- **T-001**: Write the exporter first": "a goal, story, task or decision",
    "```python\nx = 30\n```": "code or diagram",
    "<!-- It MUST hide. -->": "comment or markup",
    "- ~~REQ-3: It MUST fly.~~": "withdrawn",
}
SESSION = "from datetime import timedelta\n\nIDLE_SESSION_TIMEOUT = timedelta(minutes={})\n"


@pytest.mark.parametrize("text", PLACES)
def test_a_statement_counts_wherever_it_stands(text, repo):
    [statement] = parse(MARKED + text).unmarked
    assert "30 minutes" in statement.statement
    assert statement.level == "MUST"
    repo.write({"specs/auth.md": MARKED + text, "session.py": SESSION.format(30)})
    repo.commit()
    repo.write({"session.py": SESSION.format(60)})
    repo.git("add", "-A")
    assert repo.specdrift("check", "--staged", "--offline").returncode == 1


def test_old_drift_in_unmarked_text_does_not_block_a_change(repo):
    repo.write({"specs/auth.md": MARKED + IDLE, "session.py": SESSION.format(60)})
    repo.commit()
    repo.write({"session.py": SESSION.format(60) + "IDLE_SESSION_LABEL = 'idle'\n"})
    repo.git("add", "-A")
    assert repo.specdrift("check", "--staged", "--offline").returncode == 0


@pytest.mark.parametrize(("text", "reason"), REMARKS.items())
def test_what_states_no_behaviour_is_left_out_by_name(text, reason):
    assert parse(MARKED + text).unmarked == ()
    assert block_fates("a.md", MARKED + text)[-1].reason == reason


def test_sentences_beside_a_keyword_count_one_at_a_time():
    spec = parse(f"# A\n\nIt MUST run. {IDLE} It is then deleted. A token has 32 bytes.")
    assert [r.statement for r in spec.checked] == [
        "It MUST run.",
        f"{IDLE} It is then deleted.",
        "A token has 32 bytes.",
    ]


@pytest.mark.parametrize("lone", ["- **SESS-01**: ", "### SESS-01: "])
def test_a_lone_prefix_is_a_requirement_like_its_neighbours(lone):
    assert statements(MARKED + lone + IDLE)["SESS-01"] == IDLE


@given(
    st.sampled_from(sorted(SAMPLES)),
    st.lists(st.sampled_from([*PLACES, *REMARKS, "## Next", "---", "```", "<!--"]), max_size=8),
    st.sampled_from(["\n", "\n\n"]),
)
def test_every_line_has_one_fate(format, pieces, gap):
    text, path = gap.join([SAMPLES[format], *pieces]), PATHS[format]
    fates, checked = block_fates(path, text), parse(text, path).checked
    lines = [n for (span, _), *_ in fates for n in range(span.line, span.end_line + 1)]
    assert lines == sorted(set(lines))
    assert {n for n, line in enumerate(text.split("\n"), 1) if line.strip()} <= set(lines)
    assert all(bool(each.reason) == (each.fate == "left_out") != bool(each.ids) for each in fates)
    assert sorted({name for each in fates for name in each.ids}) == sorted(r.id for r in checked)


@given(st.sampled_from(["ids", "kiro", "openspec", "tracey"]), st.lists(st.sampled_from(PLACES)))
def test_unmarked_text_is_read_and_changes_no_requirement(format, pieces):
    added = "".join(f"\n\n# Part {n}\n\n## More\n\n{text}" for n, text in enumerate(pieces))
    spec, before = parse(SAMPLES[format] + added, PATHS[format]), sample(format)
    assert spec.requirements == before.requirements
    assert len(spec.unmarked) == len(before.unmarked) + len(pieces)


@pytest.mark.parametrize(
    ("status", "reason", "blocks"),
    [
        ("fail", "fact", True),
        ("fail", "reasoner", True),
        ("fail", "fall", False),
        ("fail", "threshold", False),
        ("unjudged", "no_model", False),
        ("inconclusive", "uncertain", False),
    ],
)
def test_unmarked_text_blocks_only_on_a_fact_or_a_cited_failure(status, reason, blocks):
    [statement] = parse(MARKED + IDLE).unmarked
    check = Check("key", "auth", statement.id, "generated", requirement=statement)
    assert with_blocking(Verdict(check, status, reason, ""), strict=True).blocking is blocks


@pytest.mark.parametrize("before", [MARKED, "# Auth\n" + "\n" * 7])
@pytest.mark.parametrize(
    "slip", ["```json\n{}", "<!-- todo", "<pre>", "```js\nx\n\n## A\n\n```py\ny\n```"]
)
def test_a_slip_that_swallows_text_warns_with_its_line(repo, before, slip):
    text = f"{before}{slip}\n\n<br>\n"
    repo.write({"specs/auth.md": text, "a.py": "x = 1\n"})
    repo.commit()
    line = before.count("\n") + 1
    for command in (["check", "--offline"], ["list"]):
        warnings = json.loads(repo.specdrift(*command, "--json").stdout)["warnings"]
        assert any(warning.startswith(f"specs/auth.md:{line}: this") for warning in warnings)


@pytest.mark.parametrize(
    "sample",
    [
        "```ts\n/**\n * ```tsx\n * <Button />\n * ```\n */\n```",
        "> ```markdown\n> > ```json\n> > {}\n> > ```\n> ```",
    ],
)
def test_a_fence_that_shows_a_whole_fence_is_closed(sample):
    assert not parse(f"{MARKED}{sample}\n").slips


def test_list_shows_the_blocks_of_any_file(repo):
    repo.write({"notes.md": MARKED + IDLE})
    blocks = json.loads(repo.specdrift("list", "--blocks", "notes.md", "--json").stdout)["blocks"]
    fates = ["left_out", "requirement", "requirement", "left_out", "unmarked"]
    assert [block["fate"] for block in blocks] == fates
    assert IDLE in repo.specdrift("list", "--blocks", "notes.md").stdout
    assert repo.specdrift("list", "--blocks", "gone.md").returncode == 2


def test_tracey_prefixes_and_ids_may_hold_digits():
    text = "h2[a.b]\nIt runs.\n\nh2[a.c]\nIt stops.\n\nr[2fa.code]\nIt has six digits."
    assert list(statements(text)) == ["a.b", "a.c", "2fa.code"]


def test_openfasttrace_can_be_switched_off_and_text_may_follow_an_id():
    off = f"<!-- oft:off -->\n## A\n`req~a~1`\n\nIt flies.\n\n## B\n\n{IDLE}\n<!-- oft:on -->\n"
    spec = parse(f"{off}## C\n`req~c~1` It runs.")
    assert [(r.id, r.statement) for r in spec.checked] == [("req~c", "It runs.")]


def test_a_kiro_bugfix_keeps_its_numbers_and_leaves_out_the_defect():
    defect = "### Current Behavior (Defect)\n\n1.1 WHEN it is idle THEN the system crashes\n\n"
    fixed = "### Expected Behavior (Correct)\n\n2.1 WHEN it is idle THEN the system SHALL wait\n"
    assert [r.id for r in parse(defect + fixed, "bugfix.md").checked] == ["2.1"]


def test_criteria_in_a_fence_are_the_words_of_their_requirement():
    requirement = only(f"## AC-01 Idle\n\n```\n{STEPS}\n```")
    assert requirement.statement == f"Idle\n{STEPS}"


@pytest.mark.parametrize(
    "text",
    [
        "- **TASK-01**: A task MUST have a title.",
        "| ID | Text |\n|---|---|\n| TASK-01 | A task SHALL have a title. |",
        "## v1 Requirements\n\n### Tasks\n\n- [ ] **TASK-01**: A user can give a task a title",
    ],
)
def test_a_prefix_that_often_numbers_something_else_may_number_requirements(text):
    last = block_fates("specs/todo.md", MARKED + text)[-1]
    assert (last.fate, last.ids) == ("requirement", ("TASK-01",))


def test_a_label_does_not_run_on_into_the_criteria_below_it():
    text = "### Requirement 1\n\n**Acceptance Criteria:**\n1.1. The system SHALL sign users in\n"
    assert "unmarked" not in [block.fate for block in block_fates("requirements.md", text)]
    assert [block.ids for block in block_fates("requirements.md", text)][-1] == ("1.1",)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("# Shop\n\n## Export\n\n**UID**: R-1\n**Status**: Backlog\n\nIt exports.", "deferred"),
        ("---\nactive: true\nlevel: 1\nnormative: false\n---\n\nIt exports.", "not normative"),
    ],
)
def test_a_formats_own_field_gives_the_reason(text, reason):
    assert block_fates("specs/R-1.md", text)[-1].reason == reason


@pytest.mark.parametrize(
    "text",
    [
        "```ts\ninterface Cart {\n  items: Item[]\n}\n```",
        "```sql\nCREATE TABLE carts (id TEXT PRIMARY KEY);\n```",
        "```python\nMAX_ITEMS = 50\n```",
        '**Response:**\n\n```json\n{"code": "CART_FULL"}\n```',
        "### Cart\n\n```\nid: string\ncount: number\n```",
        "```text\n1. The cart is locked\n2. The card is charged\n3. The cart is emptied\n```",
    ],
)
@pytest.mark.parametrize("before", [MARKED, "# Shop\n\n## Carts\n\nA cart is kept.\n\n## More\n\n"])
def test_a_contract_that_stands_only_in_a_fence_is_checked(before, text):
    assert block_fates("a.md", before + text)[-1].ids


@pytest.mark.parametrize(
    "text",
    [
        '### Example response\n\n```json\n{"code": "CART_FULL"}\n```',
        "### API\n\n```bash\ncurl localhost/carts\n```",
        "### Model\n\n```\nCart ── Item\n```",
        "### Errors\n\n```py\nclass Cart:\n    def add(self):\n        return None\n```",
    ],
)
def test_examples_commands_drawings_and_sketches_in_a_fence_are_not(text):
    assert parse(MARKED + text).unmarked == ()


def test_a_default_in_a_fence_blocks_a_change(repo):
    schema = "### Settings\n\n```yaml\nidle_session_timeout: 30  # default: 30 minutes\n```\n"
    repo.write({"specs/auth.md": MARKED + schema, "session.py": SESSION.format(30)})
    repo.commit()
    repo.write({"session.py": SESSION.format(60)})
    repo.git("add", "-A")
    assert repo.specdrift("check", "--staged", "--offline").returncode == 1


@pytest.mark.parametrize(
    "text",
    [
        "## Product Vision\n\nWe delight.\n\n### Badges\n\n- A new badge is highlighted",
        "## Executive Summary\n\nIt delights.\n\nKey features:\n\n- A new badge is highlighted",
        "## Key Entities\n\n- **Badge**: An award. Attributes: name, icon",
        "- Dark mode",
        "## Goals\n\nWe aim high.\n\n- Detect routes that were added by hand",
        "- status: one of open and closed",
        "**Status**: 404",
        "**Input**: a CSV file",
        "| Status | Meaning |\n|---|---|\n| Closed | No more edits |",
        "| Field | Owner |\n|---|---|\n| Title of a cart | the buyer |",
        "**Rationale**: It is slow.\n**Limit**: A cart holds 50 items.",
    ],
)
def test_one_statement_stands_among_these_remarks(text):
    [statement] = parse(MARKED + text).unmarked
    assert statement.span.end_line == (MARKED + text).count("\n") + 1


@pytest.mark.parametrize(
    "text",
    [
        "## Problem Statement\n\nMissing features:\n\n- Nobody can export with `--csv`",
        "## User Story 1 - Export\n\nA clerk with 20 carts wants to take them home.",
        "## ユーザーストーリー 1\n\n**この優先度の理由**: これが中心となる機能である。",
        "## Manual testing\n\n### Carts\n\n- Open the page and add an item",
        "## Why a queue?\n\n- It is easier to reason about",
        "| Feature | Start date | Status |\n|---|---|---|\n| Saved carts | 2025-01-01 | Done |",
        "This ensures that nobody is surprised.",
    ],
)
def test_accounts_plans_and_reasons_are_no_statements(text):
    assert parse(MARKED + text).unmarked == ()


def test_details_under_the_title_are_left_out_whatever_the_first_one_is():
    text = "# Auth\n\n- REQ-1: It MUST run.\n\n**Squad**: all of us\n**Date**: today\n\n## A"
    assert parse(text).unmarked == ()


def test_what_an_agent_adds_to_a_story_is_its_log():
    story = f"# Story 1.1\n\n## Acceptance Criteria\n\n- AC1: {IDLE}\n\n## Dev Notes\n\nNone.\n\n"
    added = "## Quality\n\n- The tests are very thorough\n\n## API\n\n- A token has 32 bytes"
    assert [r.statement for r in parse(story + added).unmarked] == ["A token has 32 bytes"]


def test_a_prose_section_of_remarks_is_no_requirement():
    text = f"# A\n\n## Queue\n\n**Rationale**: It is simpler that way.\n\n## Expiry\n\n{IDLE}"
    assert [r.id for r in parse(text).checked] == ["expiry"]


@pytest.mark.parametrize(
    "text",
    [
        "## Dev Notes\n\n### API\n\nWork with care.\n\n- POST /carts answers 201 with the cart",
        f"## Assumptions\n\n- Users have a browser\n- {IDLE}",
        "## Purpose\n\nIt helps buyers.\n\nA cart is stored under `cart_id`.",
        "## Key Entities\n\n- **Buyer**: Someone who buys\n- **Cart**: A basket (count: int)",
        "## Definitions\n\n### Wildcards\n\nThese characters are special: `*?`",
        "## Measurable Outcomes\n\n- **SC-001**: 90% of users pay within 2 minutes\n"
        '- **SC-002**: An empty cart shows "Nothing here yet"',
        "## Clarifications\n\n- Q: Which? A: tabs, B: pages\n- Q: Who pays? → A: The buyer",
        "## Models\n\n```py\nclass Cart:\n    id: str\n    size: int\n    open: bool\n"
        "    def check(self):\n        return self.size\n```",
    ],
)
def test_only_what_is_concrete_counts_in_a_section_that_does_not_bind(text):
    [statement] = parse(MARKED + text).unmarked
    assert statement.span.end_line == (MARKED + text).count("\n") + 1


@pytest.mark.parametrize(
    "text",
    [
        f"## Dev Notes\n\n### Previous Story Insights\n\n- {IDLE}",
        f"## Dev Notes\n\n### Risks\n\n- {IDLE}",
        f"## Dev Notes\n\n### Carts (deferred)\n\n- {IDLE}",
        f"## Dev Notes\n\n### Testing standards\n\n- {IDLE}",
        f"## Dev Notes\n\nWhat exists:\n\n- {IDLE}",
        "## Dev Notes\n\n### Current model\n\n```python\nMAX_ITEMS = 50\n```",
        "## Dev Notes\n\n- `shop/views.py`: add `CartView` and its form",
        f"## Dev Agent Record\n\n- {IDLE}",
        f"## Introduction\n\nSessions are currently short. {IDLE}",
        f"## Background\n\n{IDLE}",
        f"## Open Questions\n\n- Q: How long? → A: {IDLE}",
        "Previously, an idle session expired after 30 minutes.",
        "- The page looks elegant on a phone",
        "| Criterion | Test file |\n|---|---|\n| Signing in | `tests/test_auth.py` |",
    ],
)
def test_the_past_logs_and_vague_aims_stay_out_whatever_they_hold(text):
    assert parse(MARKED + text).unmarked == ()


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (f"## Dev Notes\n\n- {IDLE}", 1),
        (f"## Clarifications\n\n- Q: How long? → A: {IDLE}", 1),
        (
            "## Clarifications\n\n- Q: Is the idle session timeout 30 minutes? → A: No.",
            0,
        ),
    ],
)
def test_notes_and_answers_block_a_change_and_questions_do_not(repo, text, code):
    repo.write({"specs/auth.md": MARKED + text, "session.py": SESSION.format(30)})
    repo.commit()
    repo.write({"session.py": SESSION.format(60)})
    repo.git("add", "-A")
    assert repo.specdrift("check", "--staged", "--offline").returncode == code


@pytest.mark.parametrize(
    "text",
    [
        "## Success Criteria\n\n- SC-1: Revenue doubles\n- SC-2: Settings apply without a restart",
        "## Success Metrics\n\n- Half of all buyers are satisfied\n- All logs include a request ID",
        "## Overview\n\nShopping is hard. Every refund is logged.",
        "## Key Entities\n\n- **Buyer**: A person\n- **Cart**: Its items, total, and owner",
        "## Testing Strategy\n\n- Use `pytest` with mocks\n- An empty cart returns no total",
        "## Assumptions\n\n- Users have `curl`\n- Prices are embedded at build time",
        "## Dev Notes\n\n### Data Models\n\n- One cart for a buyer",
        "## Clarifications\n\n- Deleting a cart removes its items",
        "## FAQ\n\n### Is it safe?\n\nYou should ask around.\n\nA token expires when it is used.",
        "## User Stories\n\n1. As a buyer, I want to save a cart",
        "## Carts\n\n```mermaid\nstateDiagram-v2\n  open --> paid\n```",
        "## Cart lifecycle\n\n```\nopen ──> paid\n```",
        "## Checklist editor\n\n**File**: `shop/lists.py`\n\n- Dark mode",
    ],
)
def test_what_the_product_does_counts_under_any_topic_and_the_rest_does_not(text):
    [statement] = parse(MARKED + text).unmarked
    assert statement.span.end_line == (MARKED + text).count("\n") + 1


def test_a_rule_that_ends_in_a_colon_counts_when_only_an_example_follows():
    rule = "When two carts have the same total, the older one is listed before the newer one:"
    [statement] = parse(f"{MARKED}1. {rule}\n\n   Example: May before June.").unmarked
    assert statement.statement == rule


@pytest.mark.parametrize(
    "text",
    [
        "**Archived:** 2026-01-19\n**Status:** shipped to all",
        "Requirements for the first release. Each maps to roadmap phases.",
        "- **Week 1:** Build the cart and its page",
        "| Option | Answer | Implications |\n|---|---|---|\n| A | One cart each | Less to store |",
        "## Validation Checklist\n\n- [x] The approach is straightforward",
        "## Assumptions\n\n- The old importer can be reused for carts",
        "## Measurable Outcomes\n\n- **SC-001**: Users can pay within 30 seconds",
    ],
)
def test_records_plans_and_hopes_are_no_statements(text):
    assert parse(MARKED + text).unmarked == ()


def test_a_checklist_for_reviewing_a_spec_requires_nothing():
    text = "# Specification Quality Checklist: Carts\n\n## Notes\n\n- Open items need an update"
    assert parse(text).checked == ()


CRITERIA = f"**Acceptance Criteria:**\n\n1. {IDLE}"


@pytest.mark.parametrize(
    "text",
    [
        f"## Epic List\n\n1. Build the cart first\n\n### Story 1.1\n\n{CRITERIA}",
        f"## Implementation Plan\n\n- Build the cart first\n\n**验收标准**:\n\n- {IDLE}",
        f"## Tasks / Subtasks\n\n- Build the cart first\n\n### Criterios de aceptación\n\n- {IDLE}",
        "## Tasks / Subtasks\n\n- You must ask first\n- A cart MUST hold at most 50 items",
        f"## Background\n\nWhen it rains, few people buy.\n\n```gherkin\n{STEPS}\n```",
        "**Next steps:**\n\n- Build the cart first\n- Acceptance criteria:\n  - " + IDLE,
        f"**Tasks:**\n\n- Create the cart and its page\n\n{CRITERIA}",
        f"**Assumptions:**\n\n- Users have a browser\n- {IDLE}",
        "## Technical Assumptions\n\n- Tests use mocks\n- Database: MySQL",
        "## Assumptions\n\n- Users are patient\n- A new timezone does not alter old entries",
        "## Dev Notes\n\n### Component Specifications\n\n- Features: colored tags, emoji",
        "## User Story 1\n\nA clerk wants carts that can move.\n\nEmpty carts are not displayed.",
        "| Owner | Rule |\n|---|---|\n| Ann | Ask her first |\n| Bo | A cart MUST have a buyer |",
        "### Frame\n\n```\n+-+-+-+-+-+-+-+-+\n| Flags | Size  |\n+-+-+-+-+-+-+-+-+\n```",
        "### Password rules\n\n```js\nfunction valid(p) {\n  return p.length >= 8\n}\n```",
    ],
)
def test_what_plainly_binds_wins_over_the_heading_or_label_above_it(text):
    [statement] = parse(MARKED + text).unmarked
    assert statement.span.end_line >= (MARKED + text).count("\n")


@pytest.mark.parametrize(
    "title",
    ["Future work", "Out of scope for the cart rewrite", "Deprecated", "QA Results"],
)
@pytest.mark.parametrize("text", [CRITERIA, "- A cart MUST hold 50 items", STEPS])
def test_nothing_wins_over_what_is_set_aside(title, text):
    checked = parse(f"{MARKED}## {title}\n\n### Next steps\n\n{text}").checked
    assert [r.id for r in checked] == ["REQ-1", "REQ-2"]


@pytest.mark.parametrize(
    "text",
    [
        f"## Current State (v1)\n\n### Sessions\n\n- {IDLE}",
        "## Overall UX Vision\n\nThe shop feels calm and quick to all.",
        "## User Story 1\n\nA clerk opens 20 carts and the list shows them.",
        "| Metadata | Detail |\n|---|---|\n| Role in charge | The lead of the QA team |",
        "- REQ-3: Orders are exported (deferred per D-15)",
        "- 次の項目を追加予定:\n  - `reputation: Number`",
    ],
)
def test_the_past_wishes_and_later_work_are_not_checked(text):
    assert [r.id for r in parse(MARKED + text).checked] == ["REQ-1", "REQ-2"]


def test_an_id_heading_that_only_groups_requirements_is_none_itself():
    text = f"### FR-1: Sessions of the web shop\n\n- **FR-1.1**: {IDLE}"
    assert [r.id for r in parse(text).checked] == ["FR-1.1"]


@pytest.mark.parametrize(
    "status",
    [
        "## Status\nDeferred\n\nNote: after the launch.",
        "## Status: On hold",
        "## Status\nCancelled",
    ],
)
def test_a_story_that_is_set_aside_requires_nothing(status):
    assert parse(f"# Story 1.1\n\n{status}\n\n## Acceptance Criteria\n\n1. {IDLE}").checked == ()


def test_a_storys_criteria_in_any_language_are_no_log_and_its_checklist_is():
    story = f"# Story 1.1\n\n## Status\n\nDone\n\n## 验收标准\n\n- {IDLE}\n\n"
    review = "## Draft Checklist Validation\n\n- The goal is stated in plain words"
    assert [r.statement for r in parse(story + review).checked] == [IDLE]


GERMAN = """# language: de
Funktionalität: Anmeldung
  Konten werden vor dem Erraten geschützt

  @sicherheit
  Szenario: Sperre
    Wenn die Anmeldung fehlschlägt
    Dann erscheint: Konto gesperrt
    Und die Sperre dauert 30 Minuten
  Szenariogrundriss: Länge
    Dann gilt ein Passwort mit <n> Zeichen

    Beispiele:
      | n  |
      | 12 |"""
FLAT = "功能: 登录\n\n场景: 锁定\n当 登录失败\n那么 锁定 30 分钟\n\n场景：退出\n那么 令牌失效"


@pytest.mark.parametrize(
    ("language", "code", "scenarios"),
    [
        ("gherkin", GERMAN, [(6, 9), (10, 15)]),
        ("", GERMAN, [(6, 9), (10, 15)]),
        ("Gherkin", FLAT, [(3, 5), (7, 8)]),
        ("feature", "Dado un usuario\nEntonces la cuenta se bloquea 30 minutos", [(1, 2)]),
        ("gherkin", "# language: de", []),
        ("", FLAT, []),
        ("python", GERMAN, []),
    ],
)
def test_a_fence_that_says_it_is_gherkin_needs_no_english(language, code, scenarios):
    fence = MARKED.count("\n") + 1
    found = parse(f"{MARKED}```{language}\n{code}\n```").unmarked
    assert [(r.span.line - fence, r.span.end_line - fence) for r in found] == scenarios
