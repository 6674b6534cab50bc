"""Plans, business cases and advice stay out, and behaviour that is worded like them stays in."""

import pytest

from specdrift.specs.fates import block_fates
from tests.specs.samples import parse

MARKED = "# Shop\n\n## Basics\n\n- FR-1: It MUST run.\n- FR-2: It MUST stop.\n\n"
STORY = "# Story 1.1\n\n## Acceptance Criteria\n\n1. A cart is kept.\n\n## Dev Notes\n\n"
ITEM = "- Gift wrapping for every order"


def reason(text):
    """Why the last block is left out, or None if it is checked."""
    last = block_fates("spec.md", text)[-1]
    return "context" if last.fate == "context" else last.reason


@pytest.mark.parametrize(
    ("title", "why"),
    [
        ("Ideas", "deferred"),
        ("Improvement ideas", "deferred"),
        ("Future enhancements to consider", "deferred"),
        ("Not supported", "out of scope"),
        ("不支持", "out of scope"),
        ("Mobile rollout plan", "plan"),
        ("Phase 2: Polish (weeks 3-4)", "plan"),
        ("Day 2: Checkout", "plan"),
        ("Wholesale success metrics", "business"),
        ("批发业务成功指标", "business"),
        ("Appendix B - Glossary", "glossary"),
        ("Prerequisites\n\n### Services", "assumption"),
        ("Risks & Dependencies", "business"),
        ("Timeline / Milestones", "task list"),
        ("Phase 2 (4-6개월)", "plan"),
        ("IV. Hors scope POC", "out of scope"),
        ("Historique des versions", "changelog"),
        ("Risks & Wrapping", None),
        ("Features\n\n### Tasks and milestones", None),
        ("Unsupported formats", None),
        ("Wrapping and rollout plan", None),
        ("Phase 1: Checkout", None),
        ("Activity timeline", None),
        ("Idea (extended)", None),
        ("Idea list", None),
        ("Wish list", None),
        ("Content", None),
        ("Features\n\n### Personal development plan", None),
    ],
)
def test_a_heading_need_not_be_a_known_label_word_for_word(title, why):
    assert reason(f"{MARKED}## {title}\n\n{ITEM}") == why


def test_behaviour_counts_under_a_heading_that_only_ends_in_a_label():
    assert reason(f"{MARKED}## Credit risk assessment\n\n- A loan is scored each night") is None


def test_contents_are_a_table_of_contents_if_they_are_links():
    assert reason(f"{MARKED}## Contents\n\n- 1.1 [The basket](#basket) and its till") == "reference"


def test_ideas_may_be_what_the_product_holds():
    assert reason(f"{MARKED}## Ideas\n\n- An idea has a title\n- Members vote on ideas") is None


@pytest.mark.parametrize(
    ("title", "why"),
    [("7. Next Steps", "task"), ("Future Work", "deferred"), ("Next Steps", None), ("Later", None)],
)
def test_a_chapter_in_a_file_of_its_own_is_read_as_a_section(title, why):
    assert reason(f"# {title}\n\n{ITEM}") == why


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("- Consider a queue for the slow parts", "advice"),
        ("- Naming: follow existing habits in the code", "advice"),
        ("N/A - this story has no screens.", "says that nothing applies"),
        ("- `src/cart/view.tsx` - The basket page", "where the code is"),
        ("**Baskets, Coupons and Gift Cards**", "label"),
        ("**Basket table** (one for each buyer)", "label"),
        ("Shopping here is a seamless affair for everybody.", "commentary"),
        ("**Main benefits**: fewer calls to the help desk", "rationale"),
        ("| Phase | Deliverable |\n|-|-|\n| One | A working basket |", "details of the document"),
        ("**User Stories**: US1 (sign-up), US2 (login)", "cross-reference"),
        ("When I shop for a friend, I want the price hidden.", "user story"),
        ("*A property is a characteristic that should hold always.*", "defines the keywords"),
        ("**Limit**: FR-1 (at most 20 lines)", None),
        ("```\nA buyer pays\n  → the basket empties\n  → a receipt shows\n```", None),
        ("### Order-State-Machine\n\n```\nopen ──► paid\n```", None),
        ("### Goals\n\n- Automatically remove stale baskets", None),
        ("- `src/cart/total.py` - Rounds to 2 places", None),
        ("**A basket is never shared between buyers**", None),
        ("A basket is usually saved at once.", None),
        ("**Acceptance Criteria:**\n\n- Follow existing colours on the basket page", None),
        ("```\nWidths:\n- Phone: 320\n- Tablet: 768\n```", None),
        ("```css\n--brand: teal;\n```", None),
    ],
)
def test_a_statement_must_say_something_of_the_product(text, why):
    assert reason(f"{MARKED}## Basket\n\n{text}") == why


@pytest.mark.parametrize(
    ("lead_in", "count"),
    [("There are two kinds of basket:", 0), ("Each basket shows its tabs:", 1)],
)
def test_a_lead_in_above_subsections_counts_only_if_it_states_behaviour(lead_in, count):
    assert len(parse(f"{MARKED}## Basket\n\n{lead_in}\n\n### Guests").unmarked) == count


def test_what_an_agent_adds_to_a_story_keeps_its_subsections():
    added = "## Clarity of the draft\n\n### Testing guidance\n\n- The notes list 12 scenarios"
    assert reason(f"{STORY}- Keys are per city\n\n{added}") == "added to a story"


def test_the_aim_of_an_epic_is_no_statement():
    epic = f"{MARKED}## Epic 1: Baskets\n\n{{}}\n\n### Story 1.1"
    assert len(parse(epic.format("Lay the ground for all later selling.")).unmarked) == 0
    assert len(parse(epic.format("A buyer can keep several baskets.")).unmarked) == 1


@pytest.mark.parametrize(
    "body", ["| Phase | Deliverable |\n|-|-|\n| 1 | A basket |\n| 2 | A till |", "- `a/b.py`\n" * 3]
)
def test_a_section_of_prose_with_only_a_plan_or_files_is_no_requirement(body):
    spec = parse(f"# Shop\n\n## Basket\n\nA basket is kept for 7 days.\n\n## Rest\n\n{body}")
    assert [r.id for r in spec.checked] == ["basket"]


@pytest.mark.parametrize(
    ("note", "statement"),
    [
        ("- Full-screen dialogs on phones", "Full-screen dialogs on phones"),
        ("- Keys are per city [Source: docs/existing-keys.md#3.6]", "Keys are per city"),
        ("```bash\n# Rename\nPATCH /carts/:id\n```", "PATCH /carts/:id"),
    ],
)
def test_dev_notes_list_what_was_decided(note, statement):
    (found,) = parse(f"{STORY}### Layout\n\n{note}").unmarked
    assert statement in found.statement
    assert "Source" not in found.statement


@pytest.mark.parametrize(
    "note", ["[Source: `docs/a.md`, part 3]", "- Mock the clock", "```bash\ncurl /carts\n```"]
)
def test_dev_notes_also_hold_sources_and_commands(note):
    assert parse(f"{STORY}### Layout\n\n{note}").unmarked == ()
