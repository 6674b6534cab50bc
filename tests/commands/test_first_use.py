"""What a newcomer is told in the cases that real repositories bring."""

import json
import tomllib

import pytest

SPEC = "- REQ-01: Every call MUST pass through the `PolicyGate` first.\n"
CODE = "class PolicyGate:\n    def allow(self, call):\n        return call.safe\n"
GATE = {"docs/specs/gate.md": SPEC, "gate.py": CODE}
CHANGE = "openspec/changes/add-refunds"
REFUNDS = "### Requirement: Refunds\nA refund SHALL be paid within 30 days.\n"
GIFTS = "### Requirement: Gifts\nAn order SHALL be wrapped.\n"
DELTA = f"## ADDED Requirements\n{REFUNDS}## REMOVED Requirements\n{GIFTS}"
DELTAS = {
    f"{CHANGE}/specs/shop/spec.md": DELTA,
    f"{CHANGE}/tasks.md": "- T-1: Validation MUST pass with `--strict`.\n",
    f"{CHANGE}/design.md": "- D-1: The queue MUST be durable.\n",
    "openspec/changes/archive/old/specs/shop/spec.md": f"## ADDED Requirements\n{GIFTS}",
    "shop.py": "REFUND_DAYS = 30\n",
}


@pytest.mark.parametrize("scope", ["staged", "diff"])
def test_explain_with_no_scope_shows_why_the_change_is_blocked(repo, scope):
    repo.commit(GATE).replace("gate.py", "PolicyGate", "RuleDoor")
    if scope == "staged":
        repo.stage()
    shown = repo.specdrift("explain", "REQ-01").stdout
    assert "the code now says `RuleDoor`" in shown
    assert f"as with --{scope}" in shown


def test_explain_keeps_to_the_full_run_where_the_change_is_harmless(repo):
    repo.commit(GATE).replace("gate.py", "call.safe", "bool(call.safe)")
    assert json.loads(repo.specdrift("explain", "REQ-01", "--json").stdout)["scope"] == "full"


@pytest.mark.parametrize("command", ["init", "check", "list"])
def test_specs_that_were_never_archived_are_pointed_out(repo, command):
    done = repo.commit(DELTAS).specdrift(command)
    assert "openspec/changes holds 1 delta spec," in done.stdout + done.stderr


@pytest.mark.parametrize("folder", [CHANGE, "openspec/changes"])
def test_a_named_change_gives_only_what_its_deltas_ask_for(repo, folder):
    repo.commit(DELTAS).specdrift("init", folder, "--no-hook")
    listed = json.loads(repo.specdrift("list", "--json").stdout)["requirements"]
    assert [(item["target"], item["id"]) for item in listed] == [("shop", "Refunds")]


@pytest.mark.parametrize(("named", "target"), [("notes", "api"), ("notes/tasks.md", "tasks")])
def test_a_task_list_is_a_spec_only_if_it_is_named_itself(repo, named, target):
    repo.commit({"notes/api.md": SPEC, "notes/tasks.md": SPEC, "gate.py": CODE})
    config = tomllib.loads(repo.specdrift("init", named, "--dry-run").stdout)
    assert list(config["targets"]) == [target]


def test_with_no_spec_the_way_on_is_init(repo):
    repo.commit({"gate.py": CODE})
    for command in ("list", "check"):
        assert "`specdrift init docs/api.md`" in repo.specdrift(command).stdout


def test_a_long_name_keeps_the_columns(repo):
    long = GIFTS.replace("Gifts", "Gifts are wrapped before they leave the warehouse")
    repo.commit({"openspec/specs/shop/spec.md": f"## Requirements\n{REFUNDS}{long}"})
    rows = [row for row in repo.specdrift("list").stdout.splitlines() if "generated" in row]
    assert rows[0].index("MUST") == rows[1].index("MUST")


def test_an_empty_baseline_says_why(repo):
    assert "no drift to accept" in repo.commit(GATE).specdrift("baseline").stdout


def test_a_proposal_is_named_only_when_the_code_follows_it(repo):
    spec = REFUNDS.replace("paid within", "paid within `REFUND_DAYS`,")
    files = {
        "openspec/specs/shop/spec.md": f"## Requirements\n{spec}",
        f"{CHANGE}/specs/shop/spec.md": f"## MODIFIED Requirements\n{spec.replace('30', '60')}",
        "shop.py": "REFUND_DAYS = 30\n",
    }
    [line] = repo.commit(files).specdrift("check").stdout.splitlines()
    assert "proposal" not in line
    repo.replace("shop.py", "30", "60")
    assert "the open proposal add-refunds" in repo.specdrift("check", "--diff").stdout


def test_a_rewording_is_told_from_a_removal(repo):
    path, head = ".kiro/specs/shop/requirements.md", "### Requirement 1\n#### Acceptance Criteria\n"
    refund = "1. WHEN an order is cancelled THEN the system SHALL refund it within 30 days\n"
    gift = "2. IF a gift is chosen THEN the shop SHALL wrap the parcel\n"
    repo.commit({path: head + refund + gift, "shop.py": CODE})
    repo.stage({path: head + refund.replace("30", "60")})
    warnings = " ".join(repo.check("--staged")["warnings"])
    assert "rewords 1.1 of" in warnings
    assert "removes 1.2 of" in warnings
