"""An open OpenSpec proposal excuses only what it asks for."""

import pytest

from tests.support.shop import code_of

SPEC, CHANGE = "openspec/specs/upload/spec.md", "openspec/changes/bigger"
DELTA = f"{CHANGE}/specs/upload/spec.md"
LIMIT = "### Requirement: Limit\nThe system SHALL reject an upload over {} MB.\n"
EXPIRY = "An upload link SHALL expire after {} minutes.\n"
MAPPED = f'[targets.upload]\nspec = "{SPEC}"\ncode = ["src/"]\n'


def code(megabytes=10, minutes=30):
    return {
        "src/upload.py": f"UPLOAD_SIZE_LIMIT = {megabytes} * 1024 * 1024\n"
        f"UPLOAD_LINK_EXPIRY_MINUTES = {minutes}\n"
    }


def spec(megabytes=10, section="Requirements"):
    return f"## {section}\n{LIMIT.format(megabytes)}{EXPIRY.format(30)}"


def archive(repo):
    (repo.root / "openspec/changes/archive").mkdir()
    repo.git("mv", CHANGE, "openspec/changes/archive/2027-01-02-bigger")
    return repo


@pytest.fixture(params=[{}, {"specdrift.toml": MAPPED}], ids=["discovered", "mapped"])
def proposed(repo, request):
    files = {SPEC: spec(), DELTA: spec(20, "MODIFIED Requirements"), **code(), **request.param}
    return repo.commit(files)


def test_the_proposed_value_is_excused(proposed):
    check = proposed.stage(code(20)).check("--staged").only("Limit")
    assert (check["status"], check["reason"], check["blocking"]) == (
        "inconclusive",
        "proposal",
        False,
    )
    assert "bigger" in check["message"]


@pytest.mark.parametrize("start", [10, 20])
def test_a_third_value_blocks(proposed, start):
    report = proposed.commit(code(start)).stage(code(999)).check("--staged")
    assert report.blocking == ["Limit"]
    assert "bigger" in report.only("Limit")["message"]


def test_a_fact_that_the_proposal_keeps_still_binds(proposed):
    assert proposed.stage(code(20, minutes=90)).check("--staged").blocking == ["Limit"]


@pytest.mark.parametrize(
    "remark",
    [
        "A thumbnail SHALL be cached up to 10 MB.",
        "Clients that assume 10 MB SHALL keep working.",
    ],
)
def test_a_proposal_may_say_the_old_value_of_something_else(proposed, remark):
    proposed.commit({DELTA: f"{spec(20, 'MODIFIED Requirements')}{remark}\n"})
    assert proposed.stage(code(20)).check("--staged").only("Limit")["reason"] == "proposal"
    assert proposed.stage(code(999)).check("--staged").blocking == ["Limit"]


def test_a_value_that_is_proposed_for_something_else_excuses_nothing(proposed):
    remark = "A thumbnail SHALL be cached up to 20 MB.\n"
    proposed.commit({DELTA: spec(10, "MODIFIED Requirements") + remark})
    assert proposed.stage(code(20)).check("--staged").blocking == ["Limit"]


@pytest.mark.parametrize(("before", "after"), [(10, 10), (20, 20), (20, 10), (20, 50)])
def test_a_proposal_may_use_a_value_that_the_spec_has_elsewhere(proposed, before, after):
    cache = "A thumbnail SHALL be cached up to {} MB.\n"
    delta = spec(20, "MODIFIED Requirements") + cache.format(after)
    proposed.commit({SPEC: spec() + cache.format(before), DELTA: delta})
    assert proposed.stage(code(20)).check("--staged").only("Limit")["reason"] == "proposal"
    assert proposed.stage(code(999)).check("--staged").blocking == ["Limit"]


def test_the_code_may_go_back_to_the_spec(proposed):
    assert proposed.commit(code(20)).stage(code(10)).check("--staged").exit_code == 0


@pytest.mark.parametrize(("megabytes", "exit_code"), [(10, 0), (20, 0), (999, 1)])
def test_a_full_run_takes_either_value(proposed, megabytes, exit_code):
    assert proposed.commit(code(megabytes)).check().exit_code == exit_code


@pytest.mark.parametrize(
    ("built", "merged", "blocking"), [(20, 20, []), (20, 10, ["Limit"]), (10, 20, ["Limit"])]
)
def test_archiving_checks_the_requirement_again(proposed, built, merged, blocking):
    archive(proposed.commit(code(built))).stage({SPEC: spec(merged)})
    assert proposed.check("--staged").blocking == blocking


def test_so_does_withdrawing(proposed):
    proposed.commit(code(20)).stage({DELTA: None})
    assert proposed.check("--staged").blocking == ["Limit"]


def test_an_archived_addition_must_be_built(repo):
    other = "### Requirement: Names\nA file SHALL keep its name.\n"
    files = {SPEC: f"## Requirements\n{other}", DELTA: spec(20, "ADDED Requirements"), **code(10)}
    archive(repo.commit(files)).stage({SPEC: spec(20) + other})
    assert repo.check("--staged").blocking == ["Limit"]


def test_a_removal_excuses_until_it_is_archived(repo):
    repo.commit(
        {SPEC: spec(), DELTA: "## REMOVED Requirements\n### Requirement: Limit\n", **code()}
    )
    assert repo.stage(code(999)).check("--staged").only("Limit")["reason"] == "proposal"
    assert archive(repo.commit()).check("--staged").blocking == ["Limit"]


RENAME = "## RENAMED Requirements\n- FROM: `### Requirement: Limit`\n- TO: `### Requirement: Cap`\n"


def test_a_new_name_excuses_nothing(repo):
    repo.commit({SPEC: spec(), DELTA: RENAME, **code()})
    assert repo.stage(code(20)).check("--staged").blocking == ["Limit"]


def test_a_requirement_may_be_modified_under_its_new_name(repo):
    modified = spec(20, "MODIFIED Requirements").replace("Limit", "Cap")
    repo.commit({SPEC: spec(), DELTA: RENAME + modified, **code()})
    assert repo.stage(code(20)).check("--staged").only("Limit")["reason"] == "proposal"


def test_either_of_two_proposals_will_do(proposed):
    proposed.commit({DELTA.replace("bigger", "huge"): spec(50, "MODIFIED Requirements")})
    assert [proposed.stage(code(n)).check("--staged").exit_code for n in (20, 50, 9)] == [0, 0, 1]


def ending(verb, section="Requirements"):
    return f"## {section}\n### Requirement: Ending\nA cancelled order SHALL be {verb}ed.\n"


@pytest.mark.parametrize(
    ("start", "call", "reason"),
    [
        ("refund", "refund", "holds"),
        ("refund", "credit", "proposal"),
        ("refund", "forget", "fall"),
        ("credit", "forget", "fall"),
    ],
)
def test_a_model_holds_the_code_to_either_wording(repo, judge, start, call, reason):
    def model(state, question):
        verb = "credit" if "credited" in question["instructions"] else "refund"
        if question["type"] == "noul":
            return 0.96 if f"{verb}(" in code_of(state) else 0.05
        return None

    judge.answer(model)
    files = {SPEC: ending("refund"), DELTA: ending("credit", "MODIFIED Requirements")}
    repo.commit(files | {"specdrift.toml": MAPPED, "src/a.py": f"def cancel(o):\n    {start}(o)\n"})
    repo.stage({"src/a.py": f"def cancel(order):\n    {call}(order)\n"})
    check = repo.check("--staged", "--judge", "typesafe").only("Ending")
    assert (check["reason"], check["blocking"]) == (reason, reason == "fall")
    assert reason == "fall" or len(judge.requests) <= 2
