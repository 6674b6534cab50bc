"""Generated questions in real changes: falls, known drift, merges and slices."""

import re

from tests.support.shop import GENERATED, SPEC, WRITTEN, break_refunds, code_of, model, shop


def test_a_passing_commit_is_one_request(repo, judge):
    report = repo.commit(shop(GENERATED)).stage({"src/more.py": "x = 1"}).check("--staged")
    assert (report["status"], len(report["checks"]), len(judge.requests)) == ("pass", 3, 1)


def test_a_fall_blocks_and_its_before_is_cached(repo, judge):
    repo.commit(shop(GENERATED)).check()
    check = break_refunds(repo).stage().check("--staged").only("REQ-01")
    assert (check["blocking"], check["reason"], check["reference"]) == (True, "fall", 0.96)
    assert [(at["name"], at["line"]) for at in check["locations"]] == [("cancel", 2)]
    assert len(judge.requests) == 2


def test_one_follow_up_picks_among_several_changed_definitions(repo, judge):
    def picks_checkout(state, question):
        options = question["criteria"] if question["type"] == "choice" else ()
        return next((o for o in options if "checkout" in o), None) or model(state, question)

    judge.answer(picks_checkout)
    break_refunds(repo.commit(shop(GENERATED))).replace("src/shop.py", "reserve(order", "reserve(1")
    locations = repo.check("--diff").only("REQ-01")["locations"]
    assert [at["name"] for at in locations] == ["checkout", "cancel"]


def test_old_drift_blocks_a_full_run_but_not_a_commit(repo, judge):
    break_refunds(repo.write(shop(GENERATED))).commit().stage({"src/more.py": "x = 1"})
    report = repo.check("--staged")
    assert (report.exit_code, report.only("REQ-01")["reason"]) == (0, "known")
    assert repo.check().blocking == ["REQ-01"]


def test_a_should_blocks_only_when_strict_and_a_may_is_not_asked(repo, judge):
    repo.commit(shop(GENERATED)).replace("src/shop.py", "reserve(", "skip(")
    assert (repo.check().statuses["REQ-03"], repo.check().exit_code) == ("fail", 0)
    assert repo.check("--strict").blocking == ["REQ-03"]
    assert "REQ-03" not in repo.replace("docs/shop.md", "SHOULD", "MAY").check("--strict").statuses


def test_a_new_requirement_warns_in_a_commit_and_blocks_in_ci(repo, judge):
    judge.answer(lambda state, q: 0.05 if "wrapped" in q["instructions"] else None)
    repo.commit(shop(GENERATED)).stage({"docs/shop.md": SPEC + "- REQ-04: A gift MUST be wrapped."})
    report = repo.check("--staged")
    assert (report.exit_code, report.only("REQ-04")["reason"]) == (0, "unbuilt")
    assert repo.check("--diff").blocking == ["REQ-04"]


def test_a_reworded_requirement_is_compared_with_its_old_wording(repo, judge):
    judge.answer(lambda state, q: 0.05 if "shredded" in q["instructions"] else None)
    repo.commit(shop(GENERATED)).replace("docs/shop.md", "refunded", "shredded").stage()
    assert repo.check("--staged").only("REQ-01")["reason"] == "fall"


def test_a_renamed_spec_keeps_its_history(repo, judge):
    repo.commit(shop(GENERATED.replace("shop.md", "*.md"))).git("mv", "docs/shop.md", "docs/a.md")
    report = break_refunds(repo).stage().check("--staged")
    assert (report.only("REQ-01")["reason"], report["warnings"]) == ("fall", [])


def test_a_near_miss_is_sampled_again(repo, judge):
    answers = iter([0.83, 0.93])
    judge.answer(lambda state, question: next(answers))
    check = repo.commit(shop()).check().only("REQ-01")
    assert (check["status"], check["answer"]["probability"]) == ("pass", 0.88)
    assert repo.check().only("REQ-01")["cached"]


def merging(repo, config):
    """In the middle of merging a branch that broke refunds."""
    repo.commit(shop(config)).git("switch", "-q", "-c", "topic")
    break_refunds(repo).commit().git("switch", "-q", "main")
    repo.commit({"src/more.py": "x = 1"}).git("merge", "--no-commit", "topic")
    return repo


def test_a_merge_is_not_blamed_for_a_parents_drift(repo, judge):
    assert merging(repo, GENERATED).check("--staged").only("REQ-01")["reason"] == "known"
    repo.replace("src/shop.py", "send_email(", "skip(").stage()
    assert repo.check("--staged").blocking == ["REQ-02"]


def test_nor_under_a_written_rubric(repo, judge):
    assert merging(repo, WRITTEN).check("--staged").only("REQ-01")["reason"] == "known"


def filler(files):
    return {
        f"src/part{n}.py": "".join(
            f"def tally_{n}_{i}(rows):\n    return sum(row.width * {i} for row in rows)\n\n\n"
            for i in range(150)
        )
        for n in range(files)
    }


def test_a_target_over_the_budget_is_sliced_and_still_catches_a_break(repo, judge):
    report = repo.commit({**shop(GENERATED), **filler(16)}).check()
    assert (report["status"], report.only("REQ-01")["sliced"]) == ("pass", True)
    assert break_refunds(repo).stage().check("--staged").blocking == ["REQ-01"]


def test_a_prohibition_is_asked_of_the_changed_slice(repo, judge):
    def sees_a_leak(state, question):
        leaks = "print(" in code_of(state)
        forbids = re.search("forbid", question["instructions"])
        return 0.95 if leaks == bool(forbids) else 0.05

    judge.answer(sees_a_leak)
    spec = "- REQ-01: A card number MUST NOT be logged.\n"
    repo.commit({**shop(GENERATED), **filler(16), "docs/shop.md": spec})
    assert repo.check().exit_code == 0
    repo.replace("src/part9.py", "return sum(row.width * 77 ", "print(rows[0].pan, 77 ").stage()
    assert repo.check("--staged").blocking == ["REQ-01"]


def test_a_server_with_a_smaller_budget_gets_smaller_slices(repo, judge):
    judge.max_tokens = 2500
    report = repo.commit({**shop(GENERATED), **filler(3)}).check()
    assert (report["status"], report.only("REQ-01")["sliced"]) == ("pass", True)
    judge.fault("budget")
    assert repo.check("--no-cache")["errors"][0]["kind"] == "budget"


def test_with_no_config_specs_and_their_code_are_found(repo, judge):
    files = {**shop(), **filler(16)}
    files["docs/specs/shop.md"] = files.pop("docs/shop.md")
    del files["specdrift.toml"]
    break_refunds(repo.commit(files)).stage()
    assert repo.check("--staged", "--judge", "typesafe").blocking == ["REQ-01"]
