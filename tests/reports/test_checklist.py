"""The shortlist in a hook's line, as a checklist, and as `specdrift review` prints it."""

import json

import pytest
from jsonschema import Draft202012Validator

from specdrift.reports.formats import render
from tests.reports import results as make

SPEC = """\
- REQ-1: A refund MUST be refused once the invoice is archived.
- REQ-2: An archived invoice MUST stay readable.
- REQ-3: A parcel MUST be weighed.
"""
CODE = "def refund(invoice):\n    if invoice.archived:\n        raise Refused()\n    return 1\n"


@pytest.fixture
def shop(repo):
    repo.commit({"specs/shop.md": SPEC, "refunds.py": CODE})
    return repo.replace("refunds.py", "invoice.archived", "invoice.paid").stage()


def reviewed(*verdicts, **fields):
    """The shortlist is in the reverse of the checks' order."""
    return make.result(*verdicts, shortlist=make.shortlisted(*reversed(verdicts)), **fields)


@pytest.mark.parametrize("format", ["terminal", "concise"])
@pytest.mark.parametrize("scope", [["--staged"], ["--diff", "main"]])
def test_a_passing_run_names_the_closest_in_one_line_with_a_command_that_works(shop, format, scope):
    done = shop.specdrift("check", *scope, "--format", format)
    closest, _summary = done.stdout.splitlines()
    assert done.returncode == 0
    assert "REQ-1, REQ-2;" in closest
    assert "1. REQ-1" in shop.specdrift(*closest.split("`")[1].split()[1:]).stdout


def test_the_line_is_short_and_leaves_out_what_was_judged():
    result = reviewed(*(make.unjudged(f"R-{n}") for n in range(9)), make.judged("R-HOLDS"))
    assert "judged: R-8, R-7, R-6 and 6 more;" in render("terminal", result)


def test_the_line_tells_equal_ids_apart():
    both = [make.unjudged(check=make.check("1.1", path=path)) for path in ("a.md", "b.md")]
    assert "1.1 (b.md), 1.1 (a.md);" in render("terminal", reviewed(*both))


def test_a_blocked_commit_gets_no_such_line():
    assert "review" not in render("terminal", reviewed(make.unjudged(), make.fact_drift()))


def test_markdown_lists_the_undecided_best_first_and_counts_the_rest():
    result = reviewed(make.unjudged("R-LAST"), make.judged(), make.waived(), make.unsure("R-FIRST"))
    result = result._replace(verdicts=(*result.verdicts, make.unjudged("R-FAR")))
    report = render("markdown", result)
    assert [line for line in report.splitlines() if line.startswith("- [ ]")] == [
        f"- [ ] `{name}`: A revoked token MUST be refused. (`docs/specs/auth.md:12`)"
        for name in ("R-FIRST", "R-LAST")
    ]
    assert "  - IDLE_TIMEOUT = timedelta(minutes=30)" in report
    assert "| unjudged" not in report and "Not shown: 1 unjudged check," in report
    assert "R-FAR" in render("markdown", result, verbose=True)


def test_a_full_run_keeps_its_unjudged_rows():
    assert "| unjudged | REQ-1" in render("markdown", make.result(make.unjudged(), scope="full"))


def test_a_long_checklist_fits_in_a_comment():
    report = render("markdown", reviewed(*(make.unjudged(f"R-{n}") for n in range(900))))
    assert len(report) < 65_536 and "more; `--verbose` lists all" in report


def test_the_job_summary_has_the_checklist(shop, tmp_path):
    summary = tmp_path / "summary.md"
    shop.specdrift(
        "check", "--staged", "--format=github", env={"GITHUB_STEP_SUMMARY": str(summary)}
    )
    assert "- [ ] `REQ-1`" in summary.read_text("utf-8")
    assert "+ if invoice.paid:" in summary.read_text("utf-8")


def test_review_quotes_a_line_once(shop):
    shown = shop.specdrift("review").stdout
    assert shown.count("if invoice.paid:") == 1 and "(quoted under 1)" in shown
    assert shop.specdrift("review", "-v").stdout.count("if invoice.paid:") == 2


def test_after_the_commit_review_says_how_to_see_it(shop):
    command = shop.commit().specdrift("review", "--staged").stdout.split("`")[1]
    assert "1. REQ-1" in shop.specdrift(*command.split()[1:]).stdout


@pytest.mark.parametrize(
    ("flags", "code"), [([], 0), (["--diff", "nowhere"], 2), (["--no-such-flag"], 2)]
)
def test_review_json_fits_its_schema_on_every_exit(shop, flags, code):
    done = shop.specdrift("review", "--json", *flags)
    document = json.loads(done.stdout)
    Draft202012Validator(json.loads(shop.specdrift("schema", "review").stdout)).validate(document)
    assert (done.returncode, done.stderr, document["scope"]) == (code, "", "diff")
    assert (bool(document["errors"]), bool(document["requirements"])) == (code == 2, code == 0)
