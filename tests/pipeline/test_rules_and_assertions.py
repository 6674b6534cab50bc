"""File rules and `*.spec.md` files, through the same pipeline in every scope."""

import shlex
import sys

import pytest

from tests.support.chat import ChatServer
from tests.support.shop import GENERATED, code_of, shop

RULES = """\
    family: LOG
    rules:
      - code: LOG001
        name: personal-data-in-logs
        message: A log line may hold personal data.
        scope: file
        files: {include: ["**/*"], exclude: ["rules/**", "*.toml", "*.lock"]}
        question: {type: noul, instructions: "Is an email logged?"}
        decision: {pass_below: 0.30, fail_at_or_above: 0.75}
    """
RULED = {
    "specdrift.toml": 'rule_files = ["rules/*.yml"]',
    "rules/log.yml": RULES,
    "a.py": "def greet(user):\n    return user.name\n\n\ndef audit(user):\n    log(user.id)\n",
    "b.py": "x = 1\n",
    "notes.md": "Notes",
    "prod.env": "A=1",
}
ASSERTIONS = {
    "src/router.spec.md": "# Router\n\n## Unknown paths\n\nThey are refused.\n\n"
    "## Slash\n\nIt is ignored.\n",
    "src/router.js": "// Routes.\nexport function route(path) { return refuse(path) }\n",
}
AGENT = """\
    import json, sys
    prompt = sys.stdin.read()
    open(sys.argv[1], "a").write("call\\n")
    broken = "refused." in prompt and "refuse(" not in open("src/router.js").read()
    print(json.dumps({"reasoning": "I read it.", "verdict": "fail" if broken else "pass"}))
    """
SCOPES = {
    "full": [],
    "staged": ["--staged"],
    "diff": ["--diff"],
    "range": ["--diff", "HEAD~..HEAD"],
}


def finds_emails(state, question):
    if question["type"] == "choice":
        return next(option for option in question["criteria"] if "audit" in option)
    return 0.9 if "email" in code_of(state) else 0.5 if "phone" in code_of(state) else 0.1


def in_scope(repo, scope, *flags):
    repo.commit() if scope == "range" else repo.stage()
    return repo.check(*SCOPES[scope], *flags)


@pytest.fixture
def agent(repo, tmp_path):
    script = repo.write({"../agent.py": AGENT}).root.parent / "agent.py"
    calls = tmp_path / "calls"
    calls.touch()
    return ["--reasoner-command", shlex.join([sys.executable, str(script), str(calls)])], calls


@pytest.mark.parametrize("scope", SCOPES)
def test_a_rule_blocks_and_names_the_definition(repo, judge, scope):
    judge.answer(finds_emails)
    report = in_scope(repo.commit(RULED).replace("a.py", "user.id", "user.email"), scope)
    [finding, *others] = report["checks"]
    assert (finding["key"], finding["blocking"]) == ("rules:a.py#LOG001", True)
    assert [at["name"] for at in finding["locations"]] == ["audit"]
    assert [c["key"] for c in others] == (["rules:b.py#LOG001"] if scope == "full" else [])


def test_a_rule_has_a_band_a_baseline_and_a_cache(repo, judge):
    judge.answer(finds_emails)
    repo.commit({**RULED, "b.py": "log(phone)\n"}).replace("a.py", "user.id", "user.email")
    assert [c["status"] for c in repo.check()["checks"]] == ["fail", "inconclusive"]
    assert repo.check()["usage"]["requests"] == 0
    repo.specdrift("baseline", "--reason", "Old")
    assert repo.check().exit_code == 0
    assert repo.write({"c.py": "log(email)\n"}).check().exit_code == 1


def test_documents_are_sent_only_when_admitted_and_secrets_never(repo, judge):
    judge.answer(finds_emails)
    repo.commit(RULED).replace("rules/log.yml", "exclude:", "allow-non-source: true, exclude:")
    repo.stage().check("--staged")
    assert sorted(p for r in judge.requests for p in r["state"]["code"]) == [
        "a.py",
        "b.py",
        "notes.md",
    ]


def test_the_catalogue_is_one_request_a_file(repo, judge):
    judge.answer(lambda state, question: 0.01)
    report = repo.commit({"specdrift.toml": 'rules = ["GEN"]', "a.py": "x = 1  # one\n"}).check()
    [request] = judge.requests
    assert len(request["questions"]) == len(report["checks"]) >= 4
    assert "# one" in code_of(request["state"])


@pytest.mark.parametrize("scope", SCOPES)
def test_an_assertion_is_a_noul_for_system_one(repo, judge, scope):
    judge.answer(
        lambda s, q: (
            0.05 if "refused" in q["instructions"] and "refuse(" not in code_of(s) else None
        )
    )
    repo.commit(ASSERTIONS).replace("src/router.js", "refuse(", "accept(")
    report = in_scope(repo, scope, "--judge", "typesafe")
    assert (report.blocking, report.statuses["slash"]) == (["unknown-paths"], "pass")
    assert "// Routes." in code_of(judge.requests[0]["state"])


@pytest.mark.parametrize("scope", SCOPES)
def test_an_assertion_is_one_call_for_a_reasoner(repo, agent, scope):
    flags, calls = agent
    repo.commit(ASSERTIONS).replace("src/router.js", "refuse(", "accept(")
    report = in_scope(repo, scope, *flags)
    assert report.blocking == ["unknown-paths"]
    assert report.only("unknown-paths")["reasoning"] == "I read it."
    repo.check(*SCOPES[scope], *flags)
    assert calls.read_text().count("call") == 2


def test_an_unrelated_change_asks_about_no_assertion(repo, agent):
    flags, _ = agent
    assert (
        repo.commit(ASSERTIONS).stage({"notes.txt": "x"}).check("--staged", *flags)["checks"] == []
    )


def test_only_what_is_inconclusive_is_escalated(repo, judge, agent):
    flags, calls = agent
    judge.answer(lambda state, q: 0.6 if "refunded" in q["instructions"] else None)
    report = repo.commit(shop(GENERATED)).check("--escalate", *flags)
    assert (report["status"], report.only("REQ-01")["reasoning"]) == ("pass", "I read it.")
    assert calls.read_text() == "call\n" * 2  # this agent takes no batch, so it is asked again
    assert repo.check("--escalate").exit_code == 2
    assert repo.check("--escalate", "--offline").exit_code == 0


def test_a_rules_known_drift_follows_its_file_but_not_a_copy(repo, judge):
    judge.answer(finds_emails)
    repo.write(RULED).replace("a.py", "user.id", "user.email")
    repo.specdrift("baseline", "--reason", "Old")
    repo.commit().git("mv", "a.py", "c.py")
    for scope in (["--staged"], []):
        report = repo.check(*scope)
        assert (report.exit_code, report["warnings"]) == (0, [])
    repo.commit().git("mv", "c.py", "d.py")
    assert repo.commit().specdrift("baseline", "--offline").returncode == 0
    assert '"rules:d.py#LOG001"' in repo.read("specdrift.lock")
    assert repo.check().exit_code == 0
    assert repo.write({"e.py": repo.read("d.py")}).check().blocking == ["LOG001"]


def test_a_verbose_dry_run_shows_what_a_reasoner_would_be_given(repo, agent):
    flags, calls = agent
    shown = repo.write(ASSERTIONS).specdrift("check", "--dry-run", "--verbose", *flags).stdout
    assert ("They are refused." in shown, "verdict" in shown, calls.read_text()) == (True, True, "")


def test_a_merge_is_not_blamed_for_an_assertion_that_failed_where_it_was_written(repo, agent):
    flags, _ = agent
    code = ASSERTIONS["src/router.js"].replace("refuse(", "serve(")
    repo.commit({"src/router.js": code}).git("checkout", "-qb", "side")
    repo.commit({**ASSERTIONS, "src/router.js": code}).git("checkout", "-q", "main")
    repo.commit({"src/router.js": code + "export const b = 1\n"}).git(
        "merge", "--no-commit", "side"
    )
    report = repo.check("--staged", *flags)
    assert (report.exit_code, report.only("unknown-paths")["reason"]) == (0, "known")


def test_the_escalated_checks_of_a_change_share_a_call(repo, judge):
    judge.answer(lambda state, question: 0.6)
    repo.commit(shop(GENERATED))
    path = next(name for name in shop(GENERATED) if name.endswith(".py"))
    repo.stage({path: repo.read(path) + "LIMIT = 1\n"})
    answers = ", ".join(f'{{"id": "R{n}", "verdict": "pass"}}' for n in range(1, 10))
    with ChatServer() as chat:
        chat.script(f'{{"answers": [{answers}]}}')
        report = repo.check("--staged", "--escalate", *chat.flags)
    assert {check["reason"] for check in report["checks"]} == {"unaffected"}
    assert len(chat.requests) == 1


def test_keeping_a_rule_to_tests_is_reported(repo):
    repo.commit(RULED).replace("rules/log.yml", "files: {", "files: {tests: only, ").stage()
    warnings = repo.check("--staged", "--offline")["warnings"]
    assert warnings == ["This change changes the files that the rule LOG001 covers."]
