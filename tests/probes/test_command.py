import json
import sys

import pytest

from specdrift.pipeline.options import Options
from specdrift.pipeline.session import Session
from specdrift.probes.run import run_probes
from tests.probes import shop
from tests.probes.shop import GUARD, JUDGE, TARGET, add_patch, by_guard, probe

RUBRIC = '[targets.shop.rubrics.REQ-2]\nnoul = "Does add return early for a closed cart?"\n'
RULES = """\
family: SHOP
rules:
  - code: SHOP001
    name: prints
    message: It prints.
    files: {include: ["src/**"]}
    question: {type: noul, instructions: "How many calls of print are there?"}
    decision: {pass_below: 0.3, fail_at_or_above: 0.75}
"""


@pytest.fixture
def guarded(repo):
    """A written rubric, with a patch that deletes its guard."""
    add_patch(shop.create(repo, JUDGE + TARGET + RUBRIC), "REQ-2", GUARD, "")
    return repo


def test_a_caught_patch_leaves_the_repository_as_it_was(guarded, mock, tmp_path):
    def files():
        return {p: p.read_bytes() for p in guarded.root.rglob("*") if p.is_file()}

    before = files()
    mock.answer(by_guard(0.95, 0.1))
    env = mock.env | {"SPECDRIFT_CACHE_DIR": str(tmp_path / "cache")}
    report = probe(guarded, "--no-mutants", env=env)
    check = report.only("REQ-2")
    assert (report.exit_code, report["status"], check["status"]) == (0, "pass", "caught")
    assert (check["margin"], check["suggested_threshold"]) == (0.85, {"min_probability": 0.85})
    assert report["usage"]["requests"] == len(mock.requests) == 2
    assert files() == before
    assert probe(guarded, "--no-mutants", env=env)["usage"]["requests"] == 0


@pytest.mark.parametrize(
    ("intact", "broken", "status", "advice"),
    [
        (0.99, 0.87, "missed", "margin 0.12: suggested min_probability = 0.92"),
        (0.95, 0.93, "missed", "no threshold separates them"),
        (0.6, 0.1, "failing", "margin 0.50: suggested min_probability = 0.55"),
    ],
)
def test_a_miss_or_a_failure_on_intact_code_exits_1(guarded, mock, intact, broken, status, advice):
    mock.answer(by_guard(intact, broken))
    done = guarded.specdrift("probe", "REQ-2", env=mock.env)
    assert done.returncode == 1
    assert done.stdout.split()[:2] == [status, "REQ-2"]
    assert advice in done.stdout


def test_a_generated_question_is_caught_by_its_fall_from_the_intact_code(repo, mock):
    add_patch(shop.create(repo, JUDGE + TARGET), "REQ-2", GUARD, "")
    mock.answer(by_guard(0.8, 0.45))
    check = probe(repo, "REQ-2", env=mock.env).only("REQ-2")
    assert (check["status"], check["margin"]) == ("caught", 0.35)
    assert check["intact"]["status"] == "inconclusive"
    assert check["probes"][0]["broken"]["reason"] == "fall"


def test_what_nothing_judged_is_never_caught(repo, mock):
    shop.create(repo, JUDGE + TARGET + RUBRIC)
    add_patch(repo, "REQ-2", "cart.items.append(item)", "cart.items.insert(0, item)")
    report = probe(repo, "REQ-2", "--offline", env=mock.env)
    assert (report.exit_code, report.statuses, mock.requests) == (1, {"REQ-2": "missed"}, [])

    mock.fault("bad-key")
    report = probe(repo, "REQ-2", env=mock.env)
    assert (report.exit_code, report.statuses) == (2, {"REQ-2": "error"})
    assert [error["kind"] for error in report["errors"]] == ["auth"]


def test_a_patch_outside_the_checks_code_is_missed_as_a_commit_would_be(guarded, mock):
    guarded.commit({"lib/other.py": "a = 1\n"})
    add_patch(guarded, "REQ-2", "1", "2", "lib/other.py")
    check = probe(guarded, "REQ-2", env=mock.env).only("REQ-2")
    assert (check["status"], check["probes"][0]["broken"]) == ("missed", None)
    assert "does not cover" in check["message"]


def test_a_bad_patch_loses_no_other_result(repo):
    shop.create(repo)
    add_patch(repo, "REQ-1", "= 50", "= 90")
    add_patch(repo, "REQ-1+config", "src/**", "lib/**", "specdrift.toml")
    add_patch(repo, "REQ-2", GUARD, "")
    add_patch(repo, "REQ-22", GUARD, "")
    repo.replace("src/cart.py", "cart.closed", "cart.is_closed")
    report = probe(repo)
    assert report.exit_code == 2
    assert {p["title"]: p["status"] for c in report["checks"] for p in c["probes"]} == {
        "probes/REQ-1.patch": "caught",
        "probes/REQ-1+config.patch": "error",
        "probes/REQ-2.patch": "error",
    }
    config, stale, unknown = report["errors"]
    assert "part of the gate" in config["message"]
    assert "no longer applies" in stale["message"]
    assert "names no check" in unknown["message"] and "'REQ-2'?" in unknown["hint"]


def test_probes_travel_together(repo, mock):
    shop.create(repo, JUDGE + TARGET + RUBRIC)
    for number in range(5):
        add_patch(repo, f"REQ-2+{number}", GUARD, f"    skipped = {number}\n")
    mock.latency = 0.5
    mock.answer(by_guard(0.95, 0.1))
    handle, waiting = mock.handle, [0]

    async def counted(call):
        waiting.append(waiting[-1] + 1)
        try:
            return await handle(call)
        finally:
            waiting.append(waiting[-1] - 1)

    mock.handle = counted
    check = probe(repo, "REQ-2", env=mock.env).only("REQ-2")
    assert check["message"] == "5 of 5 patches caught"
    assert max(waiting) == len(mock.requests) == 6


def test_the_whole_run_is_priced_before_anything_is_sent(guarded, mock):
    guarded.replace("specdrift.toml", "[judge]\n", "[judge]\nmax_requests = 2\n")
    add_patch(guarded, "REQ-1", "= 50", "= 90")
    report = probe(guarded, env=mock.env)
    assert report.exit_code == 2
    assert report.errors == ["This run would take 3 requests, and `max_requests` is 2."]

    report = probe(guarded, "--dry-run", "--verbose", env=mock.env)
    assert (report.exit_code, set(report.statuses.values())) == (0, {"untried"})
    assert report["usage"]["requests"] == len(report["request_bodies"]) == 3
    assert "max_requests" in report["warnings"][0]
    assert mock.requests == []


def test_a_waived_check_is_skipped(guarded, mock):
    add_patch(guarded, "REQ-1", "= 50", "= 90")
    assert guarded.specdrift("waive", "REQ-2", "--reason", "being rewritten").returncode == 0
    report = probe(guarded, env=mock.env)
    assert (report.exit_code, report.statuses) == (0, {"REQ-1": "caught", "REQ-2": "skipped"})
    assert "being rewritten" in report.only("REQ-2")["message"]
    assert probe(guarded, "REQ-2", env=mock.env).exit_code == 2


def test_known_drift_is_caught_only_where_the_patch_makes_it_worse(guarded, mock):
    def answering(broken):
        judge = by_guard(0.6, broken)
        mock.answer(lambda state, asked: judge(state, asked) if asked["id"] == "REQ-2" else None)

    answering(0.1)
    assert guarded.specdrift("baseline", "--reason", "old", env=mock.env).returncode == 0
    assert probe(guarded, "REQ-2", env=mock.env).statuses == {"REQ-2": "caught"}
    answering(0.6)
    assert probe(guarded, "REQ-2", "--no-cache", env=mock.env).statuses == {"REQ-2": "failing"}
    guarded.write({"probes/REQ-2.patch": None})
    assert probe(guarded, "REQ-2", env=mock.env).statuses == {"REQ-2": "skipped"}


def test_a_rule_is_probed_on_the_files_that_its_patch_changes_or_adds(repo, mock):
    shop.create(repo, 'rule_files = ["rules.yml"]\n' + TARGET)
    repo.commit({"rules.yml": RULES, "src/other.py": "untouched = 1\n"})
    add_patch(repo, "SHOP001", GUARD, "    print(cart)\n")
    added = "--- /dev/null\n+++ b/src/new.py\n@@ -0,0 +1 @@\n+print(1)\n"
    repo.write({"probes/SHOP001+new.patch": added})
    mock.answer(lambda state, question: 0.9 if "print(" in json.dumps(state) else 0.1)
    report = probe(repo, "--no-mutants", env=mock.env)
    check = report.only("SHOP001")
    assert (report.exit_code, check["message"]) == (0, "2 of 2 patches caught")
    assert check["suggested_threshold"] == {"pass_below": 0.3, "fail_at_or_above": 0.75}
    assert "untouched" not in json.dumps(mock.requests)
    [warning] = report["question_warnings"]
    assert (warning["place"], warning["form"]) == ("rules.yml: SHOP001", "counting")


def test_a_weak_question_is_warned_of_with_no_key(repo):
    shop.create(repo, TARGET + '[targets.shop.rubrics.REQ-1]\nnoul = "Is REQ-1 met?"\n')
    add_patch(repo, "REQ-1", "= 50", "= 90")
    done = repo.specdrift("probe", "--offline", "--no-mutants")
    assert done.returncode == 0
    assert "question  specdrift.toml: targets.shop.rubrics.REQ-1" in done.stdout


def test_each_config_of_a_monorepo_has_its_own_patches(repo):
    for folder in ("east/", "west/"):
        shop.create(repo, folder=folder)
    add_patch(repo, "west/probes/req_1.diff", "= 50", "= 90", "west/src/cart.py")
    for cwd in (".", "west/src"):
        report = probe(repo, "--no-mutants", cwd=cwd)
        assert [(c["key"], c["status"]) for c in report["checks"]] == [
            ("shop:west/spec.md#REQ-1", "caught")
        ]


def test_an_id_that_two_specs_use_needs_a_folder(repo):
    shop.create(repo, TARGET + TARGET.replace("shop", "till").replace("spec.md", "till.md"))
    repo.commit({"till.md": shop.SPEC})
    add_patch(repo, "REQ-1", "= 50", "= 90")
    assert "could mean 2 checks" in probe(repo, "--no-mutants").errors[0]

    repo.write({"probes/REQ-1.patch": None})
    add_patch(repo, "till/REQ-1", "= 50", "= 90")
    assert probe(repo, "--no-mutants").only("REQ-1")["key"] == "till:till.md#REQ-1"
    assert probe(repo, "--no-mutants", "--target", "shop")["checks"] == []


@pytest.mark.parametrize("name", ["limits/cart", "shop/limits/cart+other", "limits-cart"])
def test_an_id_may_have_slashes(repo, name):
    shop.create(repo, f'{TARGET}[targets.shop.rubrics."limits/cart"]\nnoul = "Is it limited?"\n')
    add_patch(repo, name, "= 50", "= 90")
    assert probe(repo, "--no-mutants", "--dry-run").statuses == {"limits/cart": "untried"}


def test_a_run_is_narrowed_by_key_or_by_the_patchs_path(repo):
    shop.create(repo)
    add_patch(repo, "REQ-1", "= 50", "= 90")
    repo.write({"probes/REQ-2.patch": "broken", "probes/nothing.patch": "broken"})
    for name in ("shop:spec.md#REQ-1", "probes/REQ-1.patch"):
        report = probe(repo, name)
        assert (report.exit_code, report.statuses) == (0, {"REQ-1": "caught"})
    report = probe(repo, "REQ-3")
    assert (report.exit_code, report.errors) == (2, ["This run has no check named REQ-3."])


def test_a_reasoner_reads_the_broken_copy(repo, tmp_path):
    agent = tmp_path / "agent.py"
    agent.write_text(
        "import json\n"
        "holds = 'cart.closed' in open('src/cart.py').read()\n"
        "print(json.dumps({'reasoning': 'Read.', 'verdict': 'pass' if holds else 'fail'}))\n"
    )
    repo.commit({"src/cart.py": shop.CART, "src/cart.spec.md": "## Closed carts\n\nThey stay.\n"})
    add_patch(repo, "closed-carts", GUARD, "")
    report = probe(repo, "--reasoner-command", f'"{sys.executable}" "{agent}"')
    assert (report.exit_code, report.statuses) == (0, {"closed-carts": "caught"})


def test_a_repository_with_nothing_to_probe_exits_2(repo):
    report = probe(repo.commit({"a.py": "a = 1\n"}))
    assert (report.exit_code, report["status"]) == (2, "error")


def test_batches_give_the_same_outcomes_and_share_one_limit(guarded, mock, monkeypatch):
    for name, value in mock.env.items():
        monkeypatch.setenv(name, value)
    mock.answer(by_guard(0.95, 0.1))
    for number in range(9):
        add_patch(guarded, f"REQ-2+{number}", GUARD, f"    skipped = {number}\n")
    monkeypatch.setattr("specdrift.probes.run._BATCH_FILES", 0)

    def probe():
        with Session(str(guarded.root), cache=False) as session:
            return run_probes(session, Options(), False, 1)

    [check] = probe().checks
    assert (check.message, len(mock.requests)) == ("10 of 10 patches caught", 11)

    guarded.replace("specdrift.toml", "[judge]\n", "[judge]\nmax_requests = 10\n")
    result = probe()
    assert (result.exit_code, result.usage.requests) == (2, 9)
    assert [error.kind for error in result.errors] == ["limit"]


def test_a_should_is_caught_by_its_warning_and_a_planned_target_is_skipped(repo):
    later = '[targets.later]\nspec = "later.md"\nplanned = true\n'
    shop.create(repo, TARGET + later).replace("spec.md", "MUST hold", "SHOULD hold")
    repo.commit({"later.md": "- **REQ-9**: A cart MUST hold at most 50 items.\n"})
    for name in ("REQ-1", "REQ-9"):
        add_patch(repo, name, "= 50", "= 90")
    report = probe(repo, "--no-mutants")
    assert (report.exit_code, report.statuses) == (0, {"REQ-1": "caught", "REQ-9": "skipped"})
    assert "does not block" in report.only("REQ-1")["message"]
