import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import Selection
from specdrift.specs import limits
from specdrift.specs.parse import parse_spec
from specdrift.specs.questions import questions_for, violation_question
from specdrift.specs.selection import select
from tests.specs.samples import SAMPLES, lines, only, parse, statements


@pytest.mark.parametrize(
    "hidden",
    [
        "```sh\n# comment\nREQ-9: It MUST hide.\n```",
        "~~~~\n```\n### Requirement: Hidden\n~~~~",
        "<!--\n# comment\n\nREQ-9: It MUST hide.\n-->",
        "Text <!-- a\nREQ-9: It MUST hide. --> more.",
        "\n    REQ-9: It MUST hide.",
        "<pre>\nr[hidden.rule]\n</pre>",
    ],
)
def test_code_and_comments_define_nothing_and_hide_nothing_else(hidden):
    spec = parse_spec("a.md", f"# Title\n{hidden}\n\nREQ-1: It MUST show.\n")
    assert [r.id for r in spec.requirements] == ["REQ-1"]
    assert [section.headings for section in spec.sections] == [("Title",)]


def test_setext_headings_and_code_in_headings():
    requirement = only("Title\n=====\n\nThe `run` **command**\n---\n\nIt MUST run.")
    assert requirement.headings == ("Title", "The `run` command")


@pytest.mark.parametrize(
    "literal",
    [
        "`a  **b** <!-- c -->`",
        '"**Done** [1](2)"',
        "List<Token>",
        "<name>",
        "src/**/a/**",
        "__init__",
    ],
)
def test_literals_are_kept_as_written(literal):
    assert (
        only(f"REQ-1: It **MUST** give {literal} back.").statement
        == f"It MUST give {literal} back."
    )


def test_struck_words_stay_in_the_text_but_not_in_the_statement():
    requirement = only("REQ-1: It ~~never~~ logs [in](http://a.invalid/30).")
    assert (requirement.statement, requirement.prohibition) == ("It logs in.", False)
    assert "~~never~~" in requirement.text


def test_fingerprint_ignores_wrapping_and_emphasis_but_not_words():
    fingerprint = only("- REQ-1: It MUST wait 30 s.").fingerprint
    assert only("**REQ-7** It **MUST**\nwait 30 s. #slow").fingerprint == fingerprint
    assert only("- REQ-1: It MUST wait 60 s.").fingerprint != fingerprint


def test_mdx():
    text = """
        ---
        title: It MUST NOT count
        ---
        import { MUST } from './keywords'

        {/* It MUST hide. */}

        <Tabs
          kind="MUST"
        >
            <Tab title="One">
                It MUST show.
            </Tab>
        </Tabs>

        <Note>It SHOULD help.</Note>
    """
    spec = parse(text, "spec.mdx")
    assert [(r.statement, r.span.line) for r in spec.requirements] == [
        ("It MUST show.", 12),
        ("It SHOULD help.", 16),
    ]


def test_text_in_html_blocks_counts():
    assert statements("<details>\n    REQ-1: It MUST show.\n</details>") == {
        "REQ-1": "It MUST show."
    }


@pytest.mark.parametrize("text", ["", "\n\n", "# Only a title", "```\nIt MUST hide.", "---\n"])
def test_a_file_may_have_no_requirement(text):
    assert statements(text) == {}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x" * (limits.MAX_CHARACTERS + 1), "a.md: .* characters"),
        ("\n" * (limits.MAX_LINES + 1), "a.md: .* lines"),
        ("ok\n\n" + "> " * 5000 + "x", "a.md:3: .* nesting"),
        ("".join("  " * depth + "- x\n" for depth in range(30)), "a.md:21: .* nesting"),
        ("|a" * 200 + "|\n" + "|-" * 200 + "|\n", "a.md:1: .* columns"),
        ("It MUST go. " * (limits.MAX_REQUIREMENTS + 1), "a.md: .* requirements"),
    ],
    ids=["characters", "lines", "quotes", "lists", "columns", "requirements"],
)
def test_limits_are_refused_with_the_place(text, message):
    with pytest.raises(SpecdriftError, match=message) as refused:
        parse_spec("a.md", text)
    assert refused.value.problem.kind == "limit"


def test_a_huge_table_loses_no_row():
    rows = "".join(f"| REQ-{n} | It MUST do {n}. |\n" for n in range(3000))
    spec = parse_spec("a.md", f"| ID | Text |\n|---|---|\n{rows}")
    assert (len(spec.requirements), lines(spec.requirements[-1])) == (3000, (3002, 3002))


_SAMPLE_LINES = sorted({line for text in SAMPLES.values() for line in text.split("\n")})
_PIECES = ["", "```", "<!--", "-->", "<div>", "---", "| a | b |", "|-|-|", "It MUST:", "REQ-1", "#"]
_noise = st.lists(
    st.tuples(
        st.sampled_from(["", "", "", "- ", "> ", "  ", "\t", "1. ", "## "]),
        st.sampled_from(_SAMPLE_LINES) | st.sampled_from(_PIECES) | st.text(max_size=12),
    ).map("".join),
    max_size=25,
).map("\n".join)
_paths = st.sampled_from(["a.md", "a.mdx", "a.spec.md", "specs/a/requirements.md"])


@settings(derandomize=True, database=None, deadline=None, max_examples=250)
@given(_paths, _noise)
def test_any_text_parses_to_requirements_that_quote_it(path, text):
    spec = parse_spec(path, text)
    written = text.split("\n")
    assert len({r.id for r in spec.requirements}) == len(spec.requirements)
    for requirement in spec.requirements:
        line, end_line = lines(requirement)
        assert 1 <= line <= end_line <= len(written)
        assert requirement.text == "\n".join(written[line - 1 : end_line])
        assert questions_for(requirement) and violation_question(requirement)
    excerpts = select(spec, Selection(ids=("*",))).excerpts
    assert all(any(r.text in excerpt.text for excerpt in excerpts) for r in spec.requirements)


_FORMS = [
    "- **REQ-{n}**: It MUST {0}\n  and {1}",
    "### REQ-{n}: Title\n\nIt MUST {0}\n\n- and {1}",
    "| ID | A | B |\n|-|-|-|\n| REQ-{n} | {0} | {1} |",
    "### Requirement: Name {n}\nIt SHALL {0}\nand {1}",
    "> r[rule.n{n}]\n> It MUST {0}\n>\n> And {1}",
    "## Item {n}\n`req~n{n}~1`\n\nIt shall {0}\n\n* {1}\n\nNeeds: impl",
    "### Requirement {n}\n#### Acceptance Criteria\n1. It SHALL {0}\n   - {1}",
    "## Part {n}\nWhen {0} it\nMUST {1}",
]
_words = st.lists(
    st.sampled_from(
        ["wait", "30", "`a*b*`", '"No. Go"', "List<T>", "--fast", "期限", "a_b_c", "<"]
    ),
    min_size=1,
    max_size=5,
).map(" ".join)


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.sampled_from(_FORMS), st.lists(st.tuples(_words, _words), min_size=1, max_size=4))
def test_no_word_of_a_requirement_is_lost(form, contents):
    text = "\n\n".join(form.format(*words, n=n) for n, words in enumerate(contents, 1))
    requirements = parse_spec("a.md", text).requirements
    for requirement, words in zip(requirements, contents, strict=True):
        assert all(part in requirement.statement and part in requirement.text for part in words)


@pytest.mark.parametrize(
    "text",
    [
        "<prefix>/jobs MUST list 30 jobs.",
        "- <script-name> MUST end in 30 s.",
        "## Risks\n\nIt may be slow.\n\n##验收标准\n\n- 会话在30分钟后过期。",
        "## Risks\n\nIt may be slow.\n\n##\u3000機能要件\n\n- セッションは30分で失効する。",
        "## Sessions\n\t- A session MUST expire after 30 minutes.",
        "## Sessions\n\n    1. A session expires after 30 minutes.",
        "```\nREQ-3: The system SHALL lock after 30 failures.\n```",
        "| ID | Text |\n|-|-|\n| REQ-3 | It MUST take a | b for 30 s |",
    ],
)
def test_a_common_way_of_typing_loses_no_statement(text):
    spec = parse_spec("a.md", f"# Shop\n\nREQ-1: It MUST run.\n\nREQ-2: It MUST stop.\n\n{text}\n")
    assert any("30" in requirement.statement for requirement in spec.checked)
    assert not spec.slips


@pytest.mark.parametrize(
    "text",
    ["Steps:\n\n    - run: make all\n    - wait: 30", "Example:\n\n    - It MUST wait 30 s."],
)
def test_an_indented_list_may_still_be_code(text):
    spec = parse_spec("a.md", f"# Shop\n\nREQ-1: It MUST run.\n\n## More\n\n{text}\n")
    assert not any("30" in requirement.statement for requirement in spec.checked)


def test_a_pipe_in_code_leaves_the_other_cells_in_their_columns():
    table = "| ID | Text | Owner |\n|-|-|-|\n| REQ-1 | It MUST take `a|b|c` | Sam |"
    assert only(table).statement == "Text: It MUST take `a|b|c`; Owner: Sam"
