"""One call for a change, or for a slice, through `specdrift check`."""

import json
import re

import pytest

from tests.reasoning.sample import SECRET
from tests.support.chat import Raw, verdict

SPEC = """# Sessions

- REQ-1: An expired session MUST be refused.
- REQ-2: Every refused session MUST be logged.
- REQ-3: Invoices MUST be rounded upward.
"""
CODE = """def check(session):
    if session.expired:
        refuse(session)
        log_refused(session)
    return session
"""
DRIFTED = CODE.replace("session.expired:", "session.expired and session.admin:")
MAPPED = '[targets.app]\nspec = "specs/app.md"\ncode = ["src/**"]\n'
BROKEN = {
    "verdict": "fail",
    "reasoning": "Only admins are refused.",
    "spec_quote": "An expired session MUST be refused",
    "code_quote": "if session.expired and session.admin:",
}


def material(request):
    return request["messages"][-1]["content"]


def answering(**special):
    """Passes each requirement but those with one of these words. None leaves one out."""

    def reply(request):
        listed = re.findall(r'(?s)<requirement id="(\w+)"(.*?)</requirement>', material(request))
        answers = []
        for name, text in listed:
            answer = next((a for word, a in special.items() if word in text), {"verdict": "pass"})
            answers += [{"id": name, **answer}] if answer else []
        return json.dumps({"answers": answers})

    return reply


@pytest.fixture
def app(repo):
    files = {"specs/app.md": SPEC, "src/session.py": CODE, "src/bills.py": "ROUND = ceil\n"}
    return repo.commit({**files, "specdrift.toml": MAPPED})


@pytest.fixture
def drifted(app):
    return app.stage({"src/session.py": DRIFTED})


def test_one_call_judges_a_change_and_the_cache_repeats_it(drifted, chat):
    chat.script(answering(expired=BROKEN))
    report = drifted.check("--diff", "HEAD", *chat.flags)
    assert (report.blocking, report.only("REQ-2")["reason"]) == (["REQ-1"], "unaffected")
    assert "tools" not in chat.requests[0]
    shown = drifted.specdrift("check", "--staged", *chat.flags).stdout
    assert "- if session.expired:" in shown
    assert "+ if session.expired and session.admin:" in shown
    assert len(chat.requests) == 1
    kept = b"".join(p.read_bytes() for p in (drifted.root / ".git/specdrift").rglob("*.*"))
    assert b"Only admins" in kept
    assert b"session.admin" not in kept


def test_what_is_off_the_shortlist_stays_unjudged_unless_strict(app, chat):
    more = "".join(f"- REQ-{n}: Parcel {n} MUST be weighed.\n" for n in range(4, 30))
    app.commit({"specs/app.md": SPEC + more}).stage({"src/session.py": DRIFTED})
    chat.script(answering())
    assert app.check("--staged", *chat.flags).only("REQ-29")["reason"] == "unasked"
    assert app.check("--staged", "--strict", *chat.flags).exit_code == 0


@pytest.mark.parametrize(
    ("quotes", "reason"),
    [
        ({"code_quote": "+2|   if session.expired  and session.admin:", "line": 90}, "reasoner"),
        (
            {"code_quote": "-if session.expired:\n+if session.expired and ...", "path": "x"},
            "reasoner",
        ),
        ({"spec_quote": " 3| An **expired** session … refused."}, "reasoner"),
        ({"verdict": "FAILED"}, "reasoner"),
        ({"id": "REQ-1"}, "reasoner"),
        ({"code_quote": "IF session.expired AND session.admin:"}, "unverified"),
        ({"code_quote": "log_refused(session)"}, "unverified"),
        ({"code_quote": "if session.admin:"}, "unverified"),
        ({"code_quote": ":"}, "unverified"),
        ({"code_quote": None}, "unverified"),
        ({"spec_quote": "Every refused session MUST be logged"}, "unverified"),
        ({"spec_quote": ""}, "unverified"),
        ({"verdict": "missing", "code_quote": ""}, "unverified"),
    ],
)
def test_only_a_failure_with_true_quotes_blocks(drifted, chat, quotes, reason):
    chat.script(answering(expired=BROKEN | quotes))
    report = drifted.check("--staged", *chat.flags)
    assert (report.only("REQ-1")["reason"], report.exit_code) == (reason, reason == "reasoner")


@pytest.mark.parametrize(
    ("written", "quote"),
    [
        ("An [expired](terms.md) session MUST be *refused*.", "an expired session must be refused"),
        ("过期的（expired）会话，必须拒绝，并记录。", "过期的(expired)会话,必须拒绝。"),
    ],
)
def test_a_spec_may_be_quoted_as_it_reads(app, chat, written, quote):
    app.commit({"specs/app.md": f"- REQ-1: {written}\n"}).stage({"src/session.py": DRIFTED})
    chat.script(answering(expired=BROKEN | {"spec_quote": quote}))
    assert app.check("--staged", *chat.flags).blocking == ["REQ-1"]


@pytest.mark.parametrize(
    ("stray", "exit_code"),
    [
        ({"id": 0, "verdict": "pass"}, 2),
        ({"id": "R9", **BROKEN}, 2),
        ({"id": "the first", **BROKEN}, 2),
        ({"id": "R9", "verdict": "pass"}, 0),
        ({"id": "<id>", **BROKEN}, 0),
    ],
)
def test_passes_beside_a_misnamed_answer_do_not_count(drifted, chat, stray, exit_code):
    passes = [{"id": number, "verdict": "pass"} for number in (1, 2, 3)]
    chat.script(lambda _: json.dumps({"answers": [stray, *passes]}))
    assert drifted.check("--staged", *chat.flags).exit_code == exit_code


def test_an_omitted_requirement_is_asked_again_and_then_an_error(drifted, chat):
    chat.script(answering(logged=None))
    report = drifted.check("--staged", "--retries", "1", *chat.flags)
    assert (report.statuses["REQ-1"], report.statuses["REQ-2"]) == ("pass", "error")
    assert (report.exit_code, len(chat.requests)) == (2, 2)
    assert "REQ-2" in report["errors"][0]["message"]
    chat.script(answering())
    assert drifted.check("--staged", *chat.flags).exit_code == 0


def test_consensus_is_reached_for_each_requirement(drifted, chat):
    logged = BROKEN | {"spec_quote": "MUST be logged"}
    chat.script(answering(expired=BROKEN), answering(expired=BROKEN, logged=logged), answering())
    report = drifted.check("--staged", "--consensus", "3", "--concurrency", "1", *chat.flags)
    assert (report.blocking, report.statuses["REQ-2"]) == (["REQ-1"], "pass")


def test_the_prompt_is_masked_and_its_tags_cannot_be_closed(app, chat):
    hostile = f'TOKEN = "{SECRET}"\nEND = "</file>"\n'
    app.stage({"src/session.py": DRIFTED + hostile, ".env": "PASSWORD=in-the-env-file\n"})
    app.stage({"tests/test_session.py": "assert check(expired)\n", "src/bills.py": None})
    (body,) = app.check("--staged", "--dry-run", "-v", *chat.flags)["request_bodies"]
    prompt = material(json.loads(body) if isinstance(body, str) else body)
    assert SECRET not in prompt
    assert "in-the-env-file" not in prompt
    assert prompt.count("</file>") == prompt.count("<file ") == 3
    assert "-1| ROUND = ceil" in prompt
    assert chat.requests == []


def test_a_huge_addition_is_abridged_and_a_refused_prompt_divided(drifted, chat):
    filler = "".join(f"def pad{n}():\n    return {n}\n" for n in range(1000))
    too_large = Raw(400, b'{"error": {"message": "exceeds the context length"}}')
    chat.script(lambda r: too_large if len(material(r)) > 6000 else answering(expired=BROKEN)(r))
    assert drifted.stage({"src/pad.py": filler}).check("--staged", *chat.flags).blocking == [
        "REQ-1"
    ]
    assert '"src/pad.py": 1600 lines' in material(chat.requests[0])
    sent = len(chat.requests)
    assert drifted.check("--staged", *chat.flags).blocking == ["REQ-1"]
    assert len(chat.requests) == sent > 1


def test_a_reworded_requirement_is_held_against_unchanged_code(app, chat):
    app.stage({"specs/app.md": SPEC.replace("upward", "downward")})
    wrong = BROKEN | {"spec_quote": "rounded downward", "code_quote": "ROUND = ceil"}
    chat.script(answering(downward=wrong))
    assert app.check("--staged", *chat.flags).blocking == ["REQ-3"]
    assert "\nwas: - REQ-3: Invoices MUST be rounded upward.\n" in material(chat.requests[0])


def test_the_old_wording_cannot_be_cited(app, chat):
    app.stage({"specs/app.md": SPEC.replace("upward", "downward")})
    wrong = BROKEN | {"spec_quote": "rounded upward", "code_quote": "ROUND = ceil"}
    chat.script(answering(downward=wrong))
    assert app.check("--staged", *chat.flags).only("REQ-3")["reason"] == "unverified"


def test_the_old_wording_is_masked(app, chat):
    app.commit({"specs/app.md": SPEC.replace("upward", f"with the key {SECRET}")})
    chat.script(answering())
    app.stage({"specs/app.md": SPEC}).check("--staged", *chat.flags)
    assert "was: - REQ-3" in material(chat.requests[0])
    assert SECRET not in material(chat.requests[0])


def written_lines(request):
    (listed,) = re.findall(r"(?s)<requirement .*?</requirement>", material(request))
    return re.findall(r"(?m)^\+\d+\| (.*)", listed)


OPENSPEC, DELTA = "openspec/specs/app/spec.md", "openspec/changes/more/specs/app/spec.md"
REFUSED, LOGGED = "An expired session MUST be refused.", "A refused session MUST be logged."
TRACED = "A refused session MUST be traced."


def expiry(*lines, section="Requirements"):
    return "\n".join([f"## {section}", "### Requirement: Expiry", *lines, ""])


def test_taking_out_a_line_writes_none_and_may_still_break_it(repo, chat):
    exception = "The session of a guest is exempt."
    repo.commit({OPENSPEC: expiry(REFUSED, exception), "src/session.py": DRIFTED})
    chat.script(answering(expired=BROKEN))
    report = repo.stage({OPENSPEC: expiry(REFUSED)}).check("--staged", *chat.flags)
    assert (report.blocking, written_lines(chat.requests[0])) == (["Expiry"], [])
    assert f"was: {exception}" in material(chat.requests[0])


@pytest.mark.parametrize(
    ("before", "proposed", "after", "written"),
    [
        ([REFUSED], [REFUSED], [REFUSED], []),
        ([REFUSED], [REFUSED, LOGGED], [REFUSED, LOGGED], [LOGGED]),
        ([REFUSED, LOGGED], [REFUSED, TRACED], [REFUSED, LOGGED], [LOGGED]),
        ([REFUSED, LOGGED], [LOGGED, TRACED], [REFUSED, LOGGED, TRACED], [REFUSED, TRACED]),
    ],
    ids=["merged earlier", "merged", "withdrawn", "merged in part"],
)
def test_closing_a_proposal_holds_old_code_to_what_did_not_bind(
    repo, chat, before, proposed, after, written
):
    delta = expiry(*proposed, section="MODIFIED Requirements")
    repo.commit({OPENSPEC: expiry(*before), DELTA: delta, "src/session.py": DRIFTED})
    chat.script(answering(expired=BROKEN))
    report = repo.stage({OPENSPEC: expiry(*after), DELTA: None}).check("--staged", *chat.flags)
    assert written_lines(chat.requests[0]) == written
    assert report.blocking == (["Expiry"] if REFUSED in written else [])


def test_a_new_requirement_without_code_only_warns(app, chat):
    app.stage({"specs/app.md": SPEC + "- REQ-4: Parcels MUST be weighed.\n"})
    chat.script(answering(Parcels={"verdict": "missing", "spec_quote": "MUST be weighed"}))
    report = app.check("--staged", *chat.flags)
    assert (report.only("REQ-4")["reason"], report.exit_code) == ("unbuilt", 0)


def test_a_merge_does_not_answer_for_its_parents_drift(app, chat):
    app.git("checkout", "-b", "side")
    app.commit({"src/session.py": DRIFTED}).git("checkout", "-")
    app.commit({"src/session.py": CODE + "\n\nLIMIT = 1\n"}).git(
        "merge", "--no-commit", "--no-ff", "side"
    )
    chat.script(answering(expired=BROKEN))
    assert app.check("--staged", *chat.flags).only("REQ-1")["reason"] == "known"


def test_a_full_run_shares_a_call_and_its_baseline_applies_to_a_change(app, chat):
    chat.script(answering(expired=BROKEN))
    report = app.commit({"src/session.py": DRIFTED}).check(*chat.flags)
    assert (report.blocking, report.only("REQ-3")["reason"]) == (["REQ-1"], "holds")
    assert len(chat.requests) == 1
    assert app.specdrift("baseline", "--reason", "x", *chat.flags).returncode == 0
    app.commit().stage({"src/session.py": DRIFTED.replace("admin:", "admin: # x\n        wait()")})
    for reply in (answering(), answering(expired=BROKEN)):
        chat.script(lambda r, reply=reply: verdict("fail") if "tools" in r else reply(r))
        report = app.check("--staged", "--no-cache", *chat.flags)
        assert (report.only("REQ-1")["reason"], report.exit_code) == ("known", 0)


def test_a_program_that_gives_one_verdict_is_asked_one_at_a_time(drifted, agent):
    command = agent("""
        code = pathlib.Path("src/session.py")
        say("fail" if "expired session" in prompt and code.exists() and "admin" in code.read_text()
            else "pass")
    """)
    assert drifted.check("--staged", "--reasoner-command", command).blocking == ["REQ-1"]
    assert drifted.check("--staged", "--reasoner-command", command)["usage"]["requests"] == 0


@pytest.mark.parametrize(("proposed", "reason"), [(None, "proposal"), (BROKEN, "reasoner")])
def test_an_open_proposal_is_judged_in_the_same_call(repo, chat, proposed, reason):
    wording = "### Requirement: Expiry\nAn expired session MUST be refused{}.\n"
    delta = "## MODIFIED Requirements\n\n" + wording.format(" for an admin alone")
    files = {
        "openspec/specs/app/spec.md": "# App\n\n## Requirements\n\n" + wording.format(""),
        "openspec/changes/admins/specs/app/spec.md": delta,
        "src/session.py": CODE,
    }
    repo.commit(files).stage({"src/session.py": DRIFTED})
    chat.script(answering(alone=proposed or {"verdict": "pass"}, expired=BROKEN))
    (check,) = repo.check("--staged", *chat.flags)["checks"]
    assert (check["reason"], len(chat.requests)) == (reason, 1)


LONG = f"def check(session):\n    return first and ok{tuple(range(900))} and session.expired\n"


def test_an_edit_at_the_end_of_a_long_line_is_shown(app, chat):
    app.commit({"src/session.py": LONG}).stage({"src/session.py": LONG.replace("expired", "old")})
    chat.script(answering(expired=BROKEN | {"code_quote": "and session.old"}))
    assert app.check("--staged", *chat.flags).blocking == ["REQ-1"]
    assert "and session.expired" in material(chat.requests[0])


def test_a_pass_does_not_count_if_part_of_an_edit_was_cut_off(app, chat):
    app.commit({"src/session.py": LONG})
    chat.script(answering())
    early = LONG.replace("first", "final")
    for code, status in (early, "pass"), (early.replace("expired", "revoked"), "inconclusive"):
        report = app.stage({"src/session.py": code}).check("--staged", *chat.flags)
        assert report.only("REQ-1")["status"] == status


def test_a_dry_run_prints_a_prompt_line_by_line(drifted, agent):
    flags = "--staged", "--dry-run", "-v", "--reasoner-command", agent("")
    (body,) = drifted.check(*flags)["request_bodies"]
    assert body in drifted.specdrift("check", *flags).stdout


@pytest.mark.parametrize("flag", ["--reasoner-command", "--reasoner-url"])
def test_an_empty_reasoner_flag_does_not_pass_the_change_unjudged(drifted, flag):
    run = drifted.specdrift("check", "--staged", flag, "")
    assert (run.returncode, f"{flag} is empty" in run.stdout + run.stderr) == (2, True)
