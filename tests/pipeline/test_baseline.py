import json
import re
import subprocess

from tests.support.repos import BIN
from tests.support.shop import GENERATED, WRITTEN, break_refunds, code_of, shop

KEY = "shop:docs/shop.md#REQ-01"
KIRO = """\
    # Requirements

    ### Requirement 1

    #### Acceptance Criteria

    1. WHEN an order is cancelled THEN it SHALL be refunded
    2. WHEN an order is placed THEN it SHALL be confirmed
    """


def entries(repo):
    return [json.loads(line) for line in repo.read("specdrift.lock").splitlines()[1:]]


def by_quality(state, question):
    return float(re.search(r"QUALITY = ([\d.]+)", code_of(state))[1])


def test_a_slide_over_three_commits_is_stopped(repo, judge):
    judge.answer(by_quality)
    repo.write({**shop(GENERATED), "src/quality.py": "QUALITY = 0.95"}).specdrift("baseline")
    repo.commit().stage({"src/quality.py": "QUALITY = 0.75"})
    assert repo.check("--staged").exit_code == 0
    repo.commit().stage({"src/quality.py": "QUALITY = 0.55"})
    check = repo.check("--staged").only("REQ-01")
    assert (check["blocking"], check["reference"]) == (True, 0.95)
    assert repo.specdrift("baseline").returncode == 2


def test_recording_a_failure_takes_a_reason_once(repo, judge):
    break_refunds(repo.commit(shop()))
    assert repo.specdrift("baseline").returncode == 2
    assert not (repo.root / "specdrift.lock").exists()
    assert repo.specdrift("baseline", "--reason", "Refunds are by hand").returncode == 0
    report = repo.stage().check("--staged")
    assert (report.exit_code, report.only("REQ-01")["reason"]) == (0, "known")
    assert f"records known drift in {KEY} (Refunds are by hand)" in report["warnings"][0]
    recorded = repo.read("specdrift.lock")
    for flags in ([], ["--offline"]):
        assert repo.specdrift("baseline", *flags).returncode == 0
        assert repo.read("specdrift.lock") == recorded


def test_an_outage_leaves_the_baseline_as_it_was(repo, judge):
    repo.commit(shop(GENERATED)).specdrift("baseline")
    recorded = repo.read("specdrift.lock")
    judge.fault("bad-key")
    assert break_refunds(repo).specdrift("baseline", "--reason", "x").returncode == 2
    assert repo.read("specdrift.lock") == recorded


def test_a_waiver_counts_once_staged_and_lapses_with_the_text(repo, judge):
    break_refunds(repo.commit(shop(GENERATED))).stage()
    assert repo.specdrift("waive", KEY).returncode == 2
    assert repo.specdrift("waive", "REQ-1", "--reason", "x").returncode == 2
    assert repo.specdrift("waive", KEY, "--reason", "Billing does it").returncode == 0
    assert repo.check("--staged").exit_code == 1
    report = repo.stage().check("--staged")
    assert (report.exit_code, report.only("REQ-01")["message"]) == (0, "Billing does it")
    assert report["warnings"] == [f"This change waives {KEY} (Billing does it)."]

    repo.commit().specdrift("baseline")
    assert repo.check().statuses["REQ-01"] == "waived"
    report = repo.replace("docs/shop.md", "A cancelled", "Any cancelled").check()
    assert report.blocking == ["REQ-01"]
    assert "stale" in report["warnings"][0]
    repo.specdrift("baseline", "--reason", "Later")
    assert not any(entry.get("waived") for entry in entries(repo))


def test_taking_a_waiver_back_checks_it_again(repo, judge):
    break_refunds(repo.write(shop())).specdrift("waive", "REQ-01", "--reason", "Later")
    repo.commit().specdrift("waive", "REQ-01", "--remove")
    assert repo.stage().check("--staged").blocking == ["REQ-01"]


def test_an_entry_follows_its_text_when_numbers_shift(repo, judge):
    break_refunds(repo.write({**shop(GENERATED), "docs/shop.md": KIRO}))
    repo.specdrift("waive", "1.1", "--reason", "Later")
    repo.replace("docs/shop.md", "1. WHEN", "1. WHEN paid THEN stock SHALL be reserved\n2. WHEN")
    repo.replace("docs/shop.md", "2. WHEN an order is placed", "3. WHEN an order is placed")
    report = repo.check()
    assert (report.statuses, report["warnings"]) == (
        {"1.1": "pass", "1.2": "waived", "1.3": "pass"},
        [],
    )


def test_parallel_writers_lose_nothing(repo):
    spec = "".join(f"- REQ-{n}: It MUST do thing {n}.\n" for n in range(8))
    repo.commit({**shop(GENERATED), "docs/shop.md": spec})
    commands = [[BIN / "specdrift", "waive", f"REQ-{n}", "--reason", "x"] for n in range(8)]
    running = [subprocess.Popen(c, cwd=repo.root, stdout=subprocess.DEVNULL) for c in commands]
    assert [process.wait() for process in running] == [0] * 8
    assert len(entries(repo)) == 8
    assert repo.git("status", "--short") == "?? specdrift.lock"


def test_a_stated_fact_is_recorded_with_no_model(repo):
    files = {
        "docs/specs/upload.md": "- REQ-01: An upload MUST be at most 10 MB (`MAX_UPLOAD_BYTES`).\n",
        "upload.py": "MAX_UPLOAD_BYTES = 25 * 1024 * 1024\n",
    }
    assert repo.commit(files).check().blocking == ["REQ-01"]
    assert repo.specdrift("baseline", "--reason", "To be agreed").returncode == 0
    report = repo.check()
    assert (report.exit_code, report.only("REQ-01")["reason"]) == (0, "known")


def test_a_waiver_is_not_overwritten_by_the_check_that_took_its_number(repo, judge):
    repo.write({**shop(GENERATED), "docs/shop.md": KIRO})
    repo.specdrift("waive", "1.1", "--reason", "First")
    repo.replace("docs/shop.md", "2. WHEN", "3. WHEN")
    repo.replace("docs/shop.md", "1. WHEN", "1. WHEN paid THEN stock SHALL be reserved\n2. WHEN")
    repo.specdrift("waive", "1.1", "--reason", "Second")
    report = repo.check()
    assert [report.only(name)["message"] for name in ("1.1", "1.2")] == ["Second", "First"]


def test_a_narrowed_baseline_replaces_a_lapsed_waiver_and_keeps_the_rest(repo, judge):
    break_refunds(repo.write(shop(GENERATED)))
    for name in ("REQ-01", "REQ-02"):
        repo.specdrift("waive", name, "--reason", "Later")
    repo.replace("docs/shop.md", "be refunded", "be refunded in full")
    repo.specdrift("baseline", "--target", "shop", "--reason", "Known")
    report = repo.check()
    assert (report.only("REQ-01")["reason"], report.statuses["REQ-02"]) == ("known", "waived")
    assert report["warnings"] == []


def test_a_waiver_follows_a_renamed_spec_and_target_but_not_into_a_twin(repo, judge):
    twin = "- OLD-9: An order MUST be confirmed by email.\n"
    config = GENERATED.replace("docs/shop.md", "docs/*.md")
    repo.commit({**shop(config), "docs/old.md": twin})
    for name in ("REQ-01", "OLD-9"):
        repo.specdrift("waive", name, "--reason", "Later")
    repo.git("mv", "docs/shop.md", "docs/store.md")
    repo.write({"docs/old.md": None}).replace("specdrift.toml", "targets.shop", "targets.store")
    report = repo.check()
    assert report.statuses == {"REQ-01": "waived", "REQ-02": "pass", "REQ-03": "pass"}
    assert "OLD-9" in report["warnings"][0]


def test_a_removed_targets_waiver_does_not_pass_to_another_on_its_spec(repo, judge):
    legacy = '    [targets.legacy]\n    spec = "docs/shop.md"\n    code = ["src/**"]\n'
    repo.write(shop(GENERATED + legacy))
    for key in ("legacy:docs/shop.md#REQ-01", "shop:docs/shop.md#REQ-02"):
        repo.specdrift("waive", key, "--reason", "Later")
    assert break_refunds(repo.write(shop(GENERATED))).check().blocking == ["REQ-01"]


def test_a_baseline_that_git_would_ignore_is_refused(repo, judge):
    repo.write({**shop(GENERATED), ".gitignore": "*.lock\n"})
    for command in (["baseline"], ["waive", "REQ-01", "--reason", "Later"]):
        done = repo.specdrift(*command)
        assert (done.returncode, "!specdrift.lock" in done.stderr) == (2, True)
    assert not judge.requests
    repo.write({".gitignore": "*.lock\n!specdrift.lock\n"})
    assert repo.specdrift("baseline").returncode == 0


def test_a_second_targets_waiver_of_the_same_requirement_is_reported(repo, judge):
    other = '    [targets.other]\n    spec = "docs/shop.md"\n    code = ["src/**"]\n'
    repo.write(shop(GENERATED + other)).specdrift("waive", KEY, "--reason", "Later")
    repo.commit().specdrift("waive", "other:docs/shop.md#REQ-01", "--reason", "Too")
    assert repo.stage().check("--staged")["warnings"] == [
        "This change waives other:docs/shop.md#REQ-01 (Too)."
    ]


def test_a_damaged_baseline_loses_no_other_projects_result(repo, judge):
    repo.commit({**shop(folder="a/"), **shop(folder="b/")})
    break_refunds(repo, "a/").stage({"b/specdrift.lock": "junk"})
    for scope in ([], ["--staged"]):
        report = repo.check(*scope)
        assert report.blocking == ["REQ-01"]
        assert [error["message"].split(":")[0] for error in report["errors"]] == [
            "b/specdrift.lock"
        ]


def test_a_baseline_from_another_model_is_said_to_be_no_reference(repo, judge):
    repo.write(shop(GENERATED)).specdrift("baseline")
    assert repo.check()["warnings"] == []
    [warning] = repo.check("--model", "jev-1.14.0")["warnings"]
    assert "jev-1.13.0" in warning and "jev-1.14.0" in warning


def test_a_baseline_clears_a_check_that_one_noisy_sample_failed(repo, judge):
    answers = iter([0.5])
    judge.answer(lambda state, question: next(answers, 0.9))
    assert repo.write(shop()).check().blocking == ["REQ-01"]
    assert repo.specdrift("baseline", "--reason", "Noisy").returncode == 0
    assert repo.check().only("REQ-01")["reason"] == "known"


def test_a_freely_named_rubric_stays_waived_when_its_target_gains_a_spec(repo, judge):
    repo.write(shop(WRITTEN.replace("REQ-01", "refunds").replace("shop.md", "*.md")))
    repo.specdrift("waive", "refunds", "--reason", "Later")
    report = repo.write({"docs/more.md": "- MORE-1: It MUST log.\n"}).check()
    assert (report.statuses, report["warnings"]) == ({"refunds": "waived"}, [])


def test_a_waiver_follows_a_requirement_that_is_renumbered_and_later_moved(repo):
    path = ".kiro/specs/shop/requirements.md"
    repo.commit({path: KIRO, "src/shop.py": "run()\n"})
    repo.specdrift("waive", "1.1", "--reason", "Later")
    repo.replace(path, "Requirement 1", "Requirement 2").commit()
    repo.git("mv", ".kiro/specs/shop", ".kiro/specs/store")
    for report in (repo.check(), repo.commit().check()):
        assert report.statuses == {"2.1": "waived", "2.2": "unjudged"}
        assert report["warnings"] == []
