"""The chat reasoner through `specdrift check`, on the example's assertions."""

import os
import shutil
from pathlib import Path

import pytest

from tests.support.chat import verdict
from tests.support.repos import PROJECT


@pytest.fixture
def example(repo):
    shutil.copytree(PROJECT / "examples/assertions", repo.root, dirs_exist_ok=True)
    return repo.commit()


def test_each_assertion_has_its_own_outcome(example, chat):
    replies = {
        "Only passing": verdict("pass"),
        "not swallowed": verdict("fail", "retry.py:14 drops it."),
        "are capped": verdict("refused"),
        "No wait follows": "I would rather not say.",
    }
    chat.script(lambda r: next(v for k, v in replies.items() if k in r["messages"][1]["content"]))
    report = example.check(*chat.flags, "--retries", "0")
    assert list(report.statuses.values()) == ["pass", "fail", "inconclusive", "error"]
    assert (report.exit_code, report.blocking) == (1, ["the-last-error-is-not-swallowed"])
    assert report.only(report.blocking[0])["reasoning"] == "retry.py:14 drops it."
    assert all("def retry" in str(request) for request in chat.requests)


def test_the_users_config_names_the_reasoner_and_a_rerun_is_free(example, chat):
    config = Path(os.environ["XDG_CONFIG_HOME"], "specdrift/config.toml")
    config.parent.mkdir(parents=True)
    config.write_text(f'[reasoner]\nurl = "{chat.url}"\nmodel = "m"\nconsensus = 2\n')
    assert set(example.check("--offline").statuses.values()) == {"unjudged"}
    assert chat.requests == []
    first, second = example.check(), example.check()
    assert (first["status"], first["usage"]["requests"]) == ("pass", 8)
    assert (second["status"], len(chat.requests)) == ("pass", 8)


def test_a_reasoners_failure_that_comes_back_blocks(repo, chat):
    chat.script(lambda request: verdict("fail" if "forget(" in str(request) else "pass"))
    files = {"shop.spec.md": "## Refunds\n\nOrders are refunded.\n", "shop.py": "forget(order)\n"}
    assert repo.write(files).specdrift("baseline", "--reason", "x", *chat.flags).returncode == 0
    repo.commit().stage({"shop.py": "forget(order)\nlog(order)\n"})
    assert repo.check("--staged", *chat.flags).only("refunds")["reason"] == "known"
    assert "fixed" in repo.commit({"shop.py": "refund(order)\n"}).check(*chat.flags)["warnings"][0]
    assert repo.stage(files).check("--staged", *chat.flags).blocking == ["refunds"]
