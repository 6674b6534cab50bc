import pytest
from markdown_it import MarkdownIt

from specdrift.model.results import Successor
from specdrift.model.spec_changes import SpecEdit
from specdrift.reports.formats import render
from tests.reports import results as make

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def parsed(result):
    tokens = PARSER.parse(render("markdown", result))
    return [part for token in tokens for part in token.children or [token]]


def test_a_failure_shows_both_lines_as_a_diff():
    [fence] = [token for token in parsed(make.result(make.fact_drift())) if token.type == "fence"]
    assert fence.content.splitlines() == [
        "@@ docs/specs/auth.md:21 @@",
        "  An idle session MUST expire after 30 minutes.",
        "@@ src/auth/session.py:8 @@",
        "- IDLE_TIMEOUT = timedelta(minutes=30)",
        "+ IDLE_TIMEOUT = timedelta(minutes=60)",
    ]


def test_every_check_is_named():
    report = render("markdown", make.mixed())
    assert all(verdict.check.id in report for verdict in make.mixed().verdicts)


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x></details><!-- &lt;",
        "[a](b) ![a](b) <http://example.invalid>",
        "**a** _b_ __c__ ~~d~~ snake_case_",
        "a | b \\| c \\",
        "``` ```` ` x",
        "# a #",
    ],
)
def test_text_changes_no_structure_and_reads_back_the_same(text):
    tokens = parsed(make.saying(text))
    assert [t.type for t in tokens] == [t.type for t in parsed(make.saying("plain"))]
    words = [token.content for token in tokens if token.type == "text"]
    assert f"Drift: {text}" in words
    assert text in words  # a table's cell


def test_github_finds_no_mention_issue_link_or_formula():
    report = render("markdown", make.result(warnings=("@team #12 https://a.b www.a.b $x$",)))
    assert r"@&#8203;team #&#8203;12 https\://a.b www\.a.b \$x\$" in report


def test_a_large_report_fits_in_a_comment_unless_verbose():
    result = make.result(*(make.model_drift(f"REQ-{number}") for number in range(2000)))
    assert len(render("markdown", result)) < 65_536
    assert "And 1,935 more" in render("markdown", result)
    assert "REQ-1999" in render("markdown", result, verbose=True)


def accepted(*edits):
    fences = [t for t in parsed(make.result(make.fact_drift(edits=edits))) if t.type == "fence"]
    return fences[-1].content.splitlines()


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_an_edit_over_several_lines_is_one_hunk_with_those_beside_it(end):
    first, second = "It takes 3 flags: `-a`,", "  `-b` and `-c`, in 5 s."
    assert accepted(
        SpecEdit("s.md", 4, 9, "3", "2", first, 9),
        SpecEdit("s.md", 4, 22, f",{end}  `-b` and", " and", f"{first}\n{second}", 22),
        SpecEdit("s.md", 5, 20, "5", "10", second, 20),
        SpecEdit("s.md", 6, 0, f"- `-b`{end}  waits{end}", "", "- `-b`\n  waits"),
    ) == [
        *("@@ s.md:4 @@", f"- {first}", f"- {second}"),
        "+ It takes 2 flags: `-a` and `-c`, in 10 s.",
        *("@@ s.md:6 @@", "- - `-b`", "-   waits"),
    ]


@pytest.mark.parametrize("name", ["<img src=x> [a](b) **c**", "a `` <b> ` <i>", "`a``<b>`"])
def test_the_name_of_a_newer_requirement_stays_text(name):
    newer = Successor(make.check(name, path=name).requirement, "Supersedes REQ-1.")
    kinds = {token.type for token in parsed(make.result(make.fact_drift(successor=newer)))}
    assert kinds <= {token.type for token in parsed(make.result(make.fact_drift()))}
