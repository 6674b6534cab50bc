from specdrift.specs.questions import (
    assertion_question,
    questions_for,
    violation_question,
    where_question,
)
from tests.specs.samples import PATHS, SAMPLES, only, parse, sample


def asked(requirement):
    """Each question without its fixed first line, or its heading."""
    texts = (question.instructions.partition("\n")[2] for question in questions_for(requirement))
    return [text.partition("\nUnder the spec's heading: ")[0] for text in texts]


def test_the_behaviour_is_asked_literally_with_criteria():
    [question] = questions_for(only("- **REQ-1**: `expire()` MUST wait\n  30 minutes."))
    assert question.type == "noul"
    assert question.instructions == "Does the code do this?\n`expire()` MUST wait 30 minutes."
    assert "does not count" in dict(question.criteria)["false"]


def test_each_scenario_is_a_question_that_names_its_topic():
    assert asked(sample("openspec").requirements[0]) == [
        "The server SHALL expire idle sessions.",
        "Scenario: Idle\nWHEN a session is idle for 30 minutes\nTHEN it is refused\n"
        "Context: Idle expiry",
        "Scenario: Active\nWHEN a session is used\nTHEN its timer restarts\nContext: Idle expiry",
    ]


def test_a_single_scenario_shares_the_statements_question():
    requirement = only("### Requirement: A\nIt SHALL log.\n#### Scenario: B\n- THEN `<p>` shows")
    assert asked(requirement) == ["It SHALL log.\nScenario: B\nTHEN `<p>` shows"]


def test_behaviours_are_asked_one_at_a_time_less_the_weaker_ones():
    requirement = only("REQ-1: The file MUST be TOML. It SHOULD be short. It MUST end. Always.")
    assert asked(requirement) == [
        "The file MUST be TOML.",
        "It MUST end. Always.\nContext: The file MUST be TOML.",
    ]


def test_a_list_or_a_code_block_stays_with_its_sentence():
    requirement = only("## REQ-1: Out\nIt MUST print:\n- a\n- b\n\nLogs MUST be:\n```\nA. B\n```")
    assert asked(requirement) == [
        "It MUST print:\n- a\n- b",
        "Logs MUST be:\n```\nA. B\n```\nContext: Out",
    ]


def test_a_question_stands_alone():
    assert asked(only("When idle, it MUST:\n- log out")) == ["When idle, it MUST: log out"]
    assert asked(only("On logout:\n- It MUST log")) == ["It MUST log\nContext: On logout:"]
    assert asked(only("|ID|Limit|Unit|\n|-|-|-|\n|REQ-1|3|s|")) == ["Limit: 3; Unit: s"]
    assert asked(sample("kiro").requirements[0])[0].endswith(
        "Context: Session_Store: The table of live sessions"
    )
    assert asked(sample("rfc2119").requirements[1])[0].endswith("expire it after 30 minutes.")


def test_moving_and_renumbering_leave_the_question_alone():
    moved = "\n\n" + SAMPLES["kiro"].replace("Requirement 3", "Requirement 9")
    after = parse(moved, PATHS["kiro"]).requirements
    assert list(map(questions_for, after)) == list(map(questions_for, sample("kiro").requirements))


def test_other_slices_are_asked_only_about_what_is_forbidden():
    requirement = only("REQ-1: It MUST hash passwords. It MUST NOT log them.")
    question = violation_question(requirement)
    assert "MUST NOT log them." in question.instructions
    assert question.instructions.index("MUST NOT") < question.instructions.index("Context:")
    assert "forbidden" in dict(question.criteria)["true"]


def test_an_assertion_is_asked_whole():
    requirement = only("## Gives 404\nIt MUST not throw. It MUST log.", "a.spec.md")
    assert assertion_question(requirement).instructions.endswith(requirement.statement)


def test_where_offers_each_candidate_once():
    question = where_question("It MUST expire.", ["a.py:expire", "b.py:touch", "a.py:expire"])
    assert (question.type, list(dict(question.criteria))) == (
        "choice",
        ["a.py:expire", "b.py:touch"],
    )


def test_each_item_of_a_plain_section_is_a_question():
    items = ["A cart holds 50 items", "A cart is kept for a week", "Paying empties the cart"]
    requirement = only("## Carts\n\n" + "".join(f"- {item}\n" for item in items))
    assert requirement.id == "carts"
    assert [text.partition("\n")[0] for text in asked(requirement)] == items


def test_the_steps_of_a_scenario_stay_together():
    steps = "- Given a cart of {0} items\n- When the buyer pays\n- Then all {0} are sent\n"
    questions = asked(only("## Carts\n\n" + "".join(map(steps.format, (2, 3, 4)))))
    assert [text.count("\n- ") for text in questions] == [2, 2, 2]


def test_a_long_list_is_asked_about_in_a_few_questions_that_miss_nothing():
    items = [f"Shelf {number} holds some books" for number in range(40)]
    questions = asked(only("## Shelves\n\n" + "".join(f"- {item}\n" for item in items)))
    assert 1 < len(questions) <= 12
    assert all(sum(item in text for text in questions) == 1 for item in items)
