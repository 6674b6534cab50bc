"""Which generated questions a System One judge gets for a change, and what they are shown."""

import pytest

from specdrift.gate.baseline import question_digest
from specdrift.specs.parse import parse_spec
from specdrift.specs.questions import questions_for
from specdrift.specs.subjects import subject_of
from tests.support.requests import REFUNDS, SESSIONS, SPEC, filler, shop

JUDGE = ("--judge", "typesafe")
REFUND = "# Refunds\n\n- REQ-2: A refund of an archived invoice MUST be refused.\n"
ABOUT = """\
# Upkeep

- REQ-7: The README MUST explain how to install the till.
- REQ-8: Unit tests MUST cover the refund of an archived invoice.
- REQ-9: The team MUST meet every week.
"""
PROJECT = shop() | {
    "docs/specs/upkeep.md": ABOUT,
    "README.md": "# Till\n\nTo install the till, run the wombat script.\n",
    "tests/test_refunds.py": "def test_refund_of_archived_invoice():\n    assert numbat()\n",
}


def asked(repo):
    report = repo.check("--staged", "--dry-run", *JUDGE)
    shown = {c["id"]: {span["path"] for span in c["evidence"]} for c in report["checks"]}
    return {name: paths for name, paths in shown.items() if paths}, report


def requirement(text):
    return parse_spec("spec.md", text).requirements[0]


def test_unmapped_targets_share_one_request(repo):
    idle = "# Sessions\n\n- REQ-1: An idle session MUST expire.\n"
    repo.commit(shop() | {"docs/specs/a.md": idle, "docs/specs/b.md": REFUND})
    repo.stage({"src/refunds.py": REFUNDS.replace("if ", "if not ")})
    repo.stage({"src/sessions.py": SESSIONS.replace(" > ", " < ")})
    shown, report = asked(repo)
    assert (set(shown), report["usage"]["requests"]) == ({"REQ-1", "REQ-2"}, 1)


def test_in_a_large_repository_a_question_sees_the_file_that_changed_code_names(repo):
    files = {f"other/p{n}/m{n}.py": filler(n, 2) for n in range(45)}
    files["lib/ledger.py"] = "def is_archived_invoice(invoice):\n    return invoice.archived\n"
    repo.commit(files | {"docs/specs/b.md": REFUND, "src/refunds.py": REFUNDS})
    repo.stage({"src/refunds.py": REFUNDS.replace("invoice.archived", "ledger.shut(invoice)")})
    assert asked(repo)[0]["REQ-2"] >= {"src/refunds.py", "lib/ledger.py"}


def test_deleted_code_is_still_asked_and_compared_with_before(repo, judge):
    repo.commit(shop() | {"docs/specs/b.md": REFUND}).stage({"src/refunds.py": None})
    judge.answer(lambda state, question: 0.95 if "invoice.archived" in str(state) else 0.02)
    assert repo.check("--staged", *JUDGE).only("REQ-2")["status"] == "fail"


@pytest.mark.parametrize(("flags", "reason"), [([], "unasked"), (["--strict"], "dry_run")])
def test_what_a_target_over_the_budget_does_not_ask_is_unjudged(repo, flags, reason):
    config = '[judge]\nmax_state_tokens = 2000\n[targets.a]\nspec = "a.md"\ncode = ["src/**"]\n'
    repo.commit(shop() | {"a.md": SPEC, "specdrift.toml": config})
    repo.stage({"src/refunds.py": REFUNDS.replace("if ", "if not ")})
    report = repo.check("--staged", "--dry-run", *JUDGE, *flags)
    assert (report.only("REQ-1")["status"], report.only("REQ-1")["reason"]) == ("unjudged", reason)
    assert report.only("REQ-2")["reason"] == "dry_run"


@pytest.mark.parametrize(
    ("name", "path", "word"),
    [("REQ-7", "README.md", "wombat"), ("REQ-8", "tests/test_refunds.py", "numbat")],
)
@pytest.mark.parametrize("deletes", [False, True])
def test_a_change_to_only_tests_or_documents_is_judged(repo, judge, name, path, word, deletes):
    repo.commit(PROJECT).stage({path: None if deletes else PROJECT[path].replace(word, "other")})
    judge.answer(lambda state, question: 0.95 if word in str(state) else 0.02)
    assert repo.check("--staged", *JUDGE).only(name)["status"] == "fail"


def test_a_left_out_document_is_not_sent(repo, judge):
    repo.commit(PROJECT | {"specdrift.toml": 'discover = true\nexclude = ["README.md"]\n'})
    repo.check(*JUDGE)
    assert ("numbat" in repr(judge.requests), "wombat" in repr(judge.requests)) == (True, False)


def test_a_requirement_about_people_is_not_asked_and_says_so(repo):
    check = repo.commit(PROJECT).check("--dry-run", *JUDGE).only("REQ-9")
    assert (check["status"], check["evidence"]) == ("unjudged", [])
    assert "not about the repository" in check["message"]


@pytest.mark.parametrize(
    ("statement", "subject"),
    [
        ("All developers MUST attend a security course.", "outside"),
        ("The hosting provider MUST guarantee power.", "outside"),
        ("Customer satisfaction MUST improve by 20%.", "outside"),
        ("Maintainers MUST be able to approve a request.", "code"),
        ("The team MUST meet weekly. The bot MUST send the invitation.", "code"),
        ("The tool MUST run the tests.", "code"),
        ("Every flag MUST be documented.", "documents"),
    ],
)
def test_only_plain_wording_makes_a_subject_other_than_code(statement, subject):
    assert subject_of(requirement(f"- REQ-1: {statement}\n")) == subject


def test_a_question_names_its_heading_but_is_recorded_without_it():
    texts = (REFUND, REFUND.replace("Refunds", "Returns"), REFUND.partition("\n")[2])
    questions = [questions_for(requirement(text))[0] for text in texts]
    assert questions[0].instructions.endswith("heading: Refunds")
    assert (len(set(questions)), len(set(map(question_digest, questions)))) == (3, 1)
