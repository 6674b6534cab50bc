import shlex

import pytest

from specdrift.model.evidence import Location, Omission
from specdrift.model.questions import Usage
from specdrift.model.text import Span
from specdrift.reports.formats import render
from tests.reports import results as make


def terminal(*verdicts, verbose=False, **fields):
    return render("terminal", make.result(*verdicts, **fields), verbose)


def test_a_contradicted_fact_reads_like_a_compiler_diagnostic():
    holding = [make.judged(f"REQ-{number}") for number in range(11)]
    assert terminal(make.fact_drift(), *holding, usage=Usage(1, 1840, 0.00008)).splitlines() == [
        "drift  REQ-AUTH-03  the spec says 30 minutes, the code now says 60",
        "  docs/specs/auth.md:21     An idle session MUST expire after 30 minutes.",
        "  src/auth/session.py:8   - IDLE_TIMEOUT = timedelta(minutes=30)",
        "                          + IDLE_TIMEOUT = timedelta(minutes=60)",
        "  Fix the code. If the spec's owner wants the new behaviour,"
        " change the spec with `specdrift accept --staged`.",
        "",
        "1 drifted, 11 hold · 1 fact checked · staged · jev-1.13.0 · 1 request, $0.0001, 0.5 s",
    ]


def test_all_is_well_in_one_line():
    report = terminal(make.judged(cached=True), make.waived())
    assert report == "1 holds, 1 waived · staged · jev-1.13.0 · cached, 0.5 s\n"


def test_a_change_that_touches_nothing_says_so():
    assert terminal() == "nothing to check · staged · 0.5 s\n"


@pytest.mark.parametrize(
    ("facts", "words"),
    [(0, "no stated fact is affected"), (2, "4 facts checked")],
)
def test_a_run_without_a_model_is_not_worded_as_a_pass(facts, words):
    report = terminal(make.unjudged("A", facts), make.unjudged("B", facts))
    assert report == f"2 requirements not judged by a model · {words} · staged · 0.5 s\n"


def test_requirements_without_code_are_counted_apart():
    report = terminal(make.unjudged(reason="no_evidence"), make.unjudged("B"))
    assert report.startswith("1 requirement not judged by a model, 1 with no code found")


def test_a_model_s_failure_gives_commands_that_can_be_pasted():
    drift = make.model_drift("Don't reuse $tokens")
    commands = [
        line.partition(": ")[2] for line in terminal(drift).splitlines() if "specdrift " in line
    ]
    assert [shlex.split(command) for command in commands] == [
        ["specdrift", "explain", drift.check.key, "--staged"],
        ["specdrift", "waive", drift.check.key, "--reason", "TEXT"],
    ]


@pytest.mark.parametrize(
    ("scope", "revisions", "flags"),
    [("full", None, ""), ("diff", "HEAD", " --diff"), ("range", "v1..HEAD", " --diff v1..HEAD")],
)
def test_explain_is_offered_for_the_same_scope(scope, revisions, flags):
    assert f"#REQ-AUTH-02'{flags}\n" in terminal(
        make.model_drift(), scope=scope, revisions=revisions
    )


def test_only_a_full_run_offers_the_baseline():
    assert "specdrift baseline --reason" in terminal(make.fact_drift(), scope="full")
    assert "baseline" not in terminal(make.fact_drift())


def test_a_rule_s_advice_does_not_speak_of_a_spec():
    rule = make.check("LOG001", "A log line may hold personal data.", kind="rule", spec=None)
    report = terminal(make.model_drift(check=rule._replace(requirement=None, key="LOG001")))
    assert "A log line may hold personal data." in report
    assert "keeps the rule" in report
    assert "spec's owner" not in report


def test_a_rubric_s_question_is_not_passed_off_as_the_spec_s_words():
    free = make.check("storage", "Is it hashed?", 1, kind="written", requirement=None)
    report = terminal(make.model_drift(check=free))
    assert "  docs/specs/auth.md:1\n" in report
    assert "  Asked: " in report


def test_a_fact_in_a_scenario_quotes_that_line():
    drift = make.fact_drift(spec_line=23)
    span = Span(make.SPEC, 21, 23)
    text = "Sessions MUST expire.\n#### Scenario: idle\n- **THEN** it ends after 30 minutes"
    requirement = drift.check.requirement._replace(span=span, text=text)
    check = drift.check._replace(requirement=requirement, spec=span, title="Sessions MUST expire.")
    assert "auth.md:23     - **THEN** it ends after 30 minutes" in terminal(
        drift._replace(check=check)
    )


@pytest.mark.parametrize(
    "verdict",
    [make.known, make.unsure, make.waived, make.unjudged, make.erred, make.fact_drift],
)
def test_500_requirements_do_not_flood_a_hook_but_verbose_lists_them(verdict):
    verdicts = [verdict(f"REQ-{number}") for number in range(500)]
    brief = terminal(*verdicts)
    assert len(brief.splitlines()) <= (130 if verdict is make.fact_drift else 6)
    assert brief.splitlines()[-1].startswith("500 ")
    everything = terminal(*verdicts, verbose=True)
    assert all(f"  {verdict.check.id}  " in everything for verdict in verdicts)


def test_strict_says_that_it_is_what_blocks():
    report = terminal(*(make.unjudged(f"REQ-{number}", blocking=True) for number in range(500)))
    assert "add `[judge]`" in report
    assert "497 more that --strict blocks" in report
    assert "drifted" not in report


def test_an_outage_is_printed_once_and_hides_no_drift():
    verdicts = [make.fact_drift(), *(make.erred(f"REQ-{number}") for number in range(9))]
    for verbose in (False, True):
        report = terminal(*verdicts, errors=(make.OUTAGE,), verbose=verbose)
        assert report.count(make.OUTAGE.message) == report.count(make.OUTAGE.hint) == 1
        assert "1 drifted, 9 could not be checked" in report


def test_it_names_what_was_left_out_or_masked():
    omitted = (Omission("prod.env", "credentials"), Omission("a.py", "2 secrets masked"))
    assert "prod.env (credentials), a.py (2 secrets masked)" in terminal(
        make.judged(), omitted=omitted
    )


def test_a_minified_line_is_cut_around_its_edit():
    old, new = ("a=1;" * 100_000 + f"limit={limit};" + "b=2;" * 100_000 for limit in (30, 60))
    report = terminal(make.fact_drift(locations=(Location(Span("a.js", 1, 1), "", old, new),)))
    assert "limit=30" in report
    assert "limit=60" in report
    assert len(report) < 1000


def test_a_deleted_line_has_no_added_side():
    gone = Location(Span("a.py", 3, 3), "check", old="if revoked: raise Refused")
    report = terminal(make.fact_drift(locations=(gone,)))
    assert "- if revoked: raise Refused" in report
    assert " + " not in report


def test_a_dry_run_shows_evidence_tokens_cost_and_bodies():
    priced = [make.judged(id, status="unjudged", reason="dry_run", judge=None) for id in "AB"]
    body = '{"state": "%s"}' % ("x  " * 500)
    report = terminal(*priced, dry_run=True, usage=Usage(1, 2100, 0.0002), request_bodies=(body,))
    assert "evidence  auth  2 checks, about 1,840 tokens" in report
    assert report.count("src/auth/session.py:1-15") == 1
    assert body in report.splitlines()
    assert "2 would be asked" in report
    assert "nothing sent: 1 request, about 2,100 tokens, $0.0002" in report
