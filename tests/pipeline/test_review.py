"""`specdrift review`: the requirements that a change bears on."""

import json

import pytest

from tests.support.requests import made_up_words

FILLER = "".join(
    f"- REQ-{n}: The {a} MUST {b} each {c}.\n"
    for n in range(10, 40)
    for a, b, c in [made_up_words(n, 3)]
)
SPEC = f"""\
- REQ-1: An idle session MUST expire after 30 minutes.
- REQ-2: A refund MUST be refused once the invoice is archived.
- REQ-3: A parcel MUST be weighed before its label is printed.
{FILLER}"""
REFUNDS = """\
def refund(invoice):
    # Too late.
    if invoice.archived:
        raise Refused("no")
    return invoice.pay_back(full=True, notify=False)
"""
FILES = {
    "specs/shop.md": SPEC,
    "src/refunds.py": REFUNDS,
    "src/auth.py": "N = 1800\n\n\ndef is_expired(session):\n    return session.idle > N\n",
    "src/depot.ts": "export function go(x) {\n  a(x);\n  b(x);\n}\n",
    "tests/test_depot.py": "def test_it():\n    x = go()\n    assert x.weighed_before_label\n",
}
GUARD = '    if invoice.archived:\n        raise Refused("no")\n'


def review(repo, *flags):
    done = repo.specdrift("review", "--json", *flags)
    assert done.returncode == 0, done.stdout
    return json.loads(done.stdout)["requirements"]


def ids(repo, *flags):
    return [each["id"] for each in review(repo, *flags)]


@pytest.fixture
def shop(repo):
    return repo.commit(FILES)


def test_a_deleted_check_lists_its_requirement_with_the_line(shop):
    [listed] = review(shop.replace("src/refunds.py", GUARD, ""))
    assert listed["key"] == "shop:specs/shop.md#REQ-2"
    assert listed["text"] == SPEC.split("\n")[1]
    assert listed["spec"] == {"path": "specs/shop.md", "line": 2, "end_line": 2}
    [at] = listed["locations"]
    assert (at["path"], at["name"], at["old"]) == (
        "src/refunds.py",
        "refund",
        "if invoice.archived:",
    )


def test_people_get_the_text_and_the_changed_line(shop):
    shown = shop.replace("src/refunds.py", GUARD, "").specdrift("review").stdout
    assert "1. REQ-2  specs/shop.md:2" in shown
    assert "once the invoice is archived" in shown
    assert "- if invoice.archived:" in shown
    assert "None was judged" in shown


def test_the_scopes_are_those_of_check(shop):
    shop.replace("src/refunds.py", GUARD, "")
    assert "Nothing is staged" in shop.specdrift("review", "--staged").stdout
    assert ids(shop.stage(), "--staged") == ["REQ-2"]
    assert ids(shop.commit()) == []
    assert ids(shop, "--diff", "HEAD^..HEAD") == ids(shop, "--diff", "HEAD^") == ["REQ-2"]


def test_a_constant_is_known_by_the_code_that_uses_it(shop):
    assert ids(shop.replace("src/auth.py", "1800", "900"))[0] == "REQ-1"


def test_a_deleted_assertion_tells_what_the_code_does_not(shop):
    shop.replace("src/depot.ts", "  a(x);\n", "")
    assert ids(shop) == []
    shop.replace("tests/test_depot.py", "    assert x.weighed_before_label\n", "")
    assert ids(shop) == ["REQ-3"]


def test_so_does_an_id_in_a_comment(shop):
    shop.replace("src/depot.ts", "export", "// REQ-3\nexport").commit()
    assert ids(shop.replace("src/depot.ts", "  a(x);\n", "")) == ["REQ-3"]


def test_a_deleted_file_counts(shop):
    assert ids(shop.write({"src/refunds.py": None})) == ["REQ-2"]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("src/refunds.py", "Too late.", "A refund of an archived invoice is refused."),
        ("src/refunds.py", "(full=True, notify=False)", "(\n  full=True,\n  notify=False,\n)"),
        ("src/refunds.py", '"no"', "'no'"),
        ("src/refunds.py", "\n", "\r\n"),
        ("specs/shop.md", "30 minutes", "an hour"),
    ],
)
def test_comments_and_formatting_list_nothing(shop, path, old, new):
    assert ids(shop.replace(path, old, new)) == []


def test_a_space_in_a_string_is_no_formatting(shop):
    assert ids(shop.replace("src/refunds.py", '"no"', '"no "')) == ["REQ-2"]


def test_a_file_that_only_moved_lists_nothing(shop):
    shop.git("mv", "src/refunds.py", "src/money.py")
    assert ids(shop) == []


def test_indentation_counts_where_it_has_a_meaning(shop):
    assert ids(shop.replace("src/refunds.py", "    return", "        return")) == ["REQ-2"]


@pytest.mark.parametrize(
    "texts",
    [
        ["系统必须在会话超时后删除令牌。", "系统必须在上传文件前检查大小。"],
        [
            "セッションがタイムアウトしたらトークンを削除しなければならない。",
            "ファイルのサイズを確認する。",
        ],
    ],
)
def test_chinese_and_japanese(repo, texts):
    spec = "".join(f"### Requirement: R{n}\n{text}\n\n" for n, text in enumerate(texts))
    code = "def on_timeout(session):\n    delete(session.token)\n    log()\n"
    repo.commit({"openspec/specs/a/spec.md": spec, "a.py": code})
    assert ids(repo.replace("a.py", "    delete(session.token)\n", ""))[0] == "R0"


def test_each_part_of_a_large_change_is_covered(shop):
    words = {n: made_up_words(n, 3) for n in range(10, 40)}
    shop.commit({f"src/p{n}.py": f"def {a}():\n    {b}({c})\n" for n, (a, b, c) in words.items()})
    shop.write({f"src/p{n}.py": f"def {a}():\n    pass\n" for n, (a, _, _) in words.items()})
    assert sorted(ids(shop)) == [f"REQ-{n}" for n in words]


def test_a_map_keeps_other_code_away_from_its_target(shop):
    shop.commit({"specdrift.toml": '[targets.a]\nspec = "specs/shop.md"\ncode = ["src/auth.py"]\n'})
    assert ids(shop.replace("src/refunds.py", GUARD, "")) == []
    assert ids(shop.replace("src/auth.py", "1800", "900"))[:2] in (
        ["REQ-1", "REQ-2"],
        ["REQ-2", "REQ-1"],
    )


def test_a_secret_in_a_changed_line_is_masked(shop):
    shop.replace("src/refunds.py", "full=True", 'password="Zq7fKxT4bW9mR2cV"')
    shown = shop.specdrift("review").stdout
    assert "REQ-2" in shown and "Zq7fK" not in shown


def test_with_no_spec_it_says_so(repo):
    repo.commit({"a.py": "x = 1\n"}).write({"a.py": "x = 2\n"})
    assert "No spec was found" in repo.specdrift("review").stdout


def test_check_reports_the_same_list(shop):
    report = shop.replace("src/auth.py", "idle >", "idle <").check("--diff")
    assert report["shortlist"] == review(shop)


def test_imports_that_are_only_sorted_list_nothing(shop):
    lines = ["import refund_invoice\n", "import a\n", "import archived_invoice\n"]
    shop.commit({"src/refunds.py": "".join(lines) + REFUNDS})
    assert ids(shop.stage({"src/refunds.py": "".join(sorted(lines)) + REFUNDS})) == []


@pytest.mark.parametrize(
    ("path", "frame", "line"),
    [
        ("src/a.py", "from x import (\n{})\n", "    {},\n"),
        ("src/a.go", "package a\n\nimport (\n{})\n", '\t"shop/{}"\n'),
        ("src/a.ts", "{}", 'export * from "./{}";\n'),
        ("src/a.rs", "{}", "pub use crate::{};\n"),
    ],
)
def test_nor_does_a_sorted_list_of_imports(shop, path, frame, line):
    lines = [line.format(name) for name in ("refund_invoice", "a", "archived_invoice")]
    shop.commit({path: frame.format("".join(lines))})
    assert ids(shop.stage({path: frame.format("".join(sorted(lines)))})) == []


def test_a_statement_that_now_runs_later_is_listed(shop):
    guard, rest = "app.use(refuseArchivedInvoice);\n", "app.use(log);\napp.use(routes);\n"
    shop.commit({"src/app.js": guard + rest})
    assert ids(shop.stage({"src/app.js": rest + guard}))[:1] == ["REQ-2"]


def test_a_deleted_file_is_quoted_at_its_old_line(shop):
    [listed] = review(shop.write({"src/refunds.py": None}))
    assert [(at["line"], at["old"]) for at in listed["locations"]] == [(3, "if invoice.archived:")]


def test_lines_that_were_only_aligned_anew_are_not_quoted(shop):
    rule = "package p\n\nvar refund = Rule{\n\tRefusedOnceArchived:%s invoice,\n%s}\n"
    shop.commit({"src/rule.go": rule % ("", "")})
    shop.write({"src/rule.go": rule % ("   ", "\tExceptForAdministrators: true,\n")})
    shown = shop.specdrift("review").stdout
    assert "src/rule.go:5   + ExceptForAdministrators: true," in shown
    assert "RefusedOnceArchived" not in shown


def test_an_edit_far_into_a_line_is_quoted(shop):
    shop.replace("src/refunds.py", "if invoice", f"if ok{tuple(range(200))} and invoice").commit()
    shown = shop.replace("src/refunds.py", "archived", "closed").specdrift("review").stdout
    assert "and invoice.archived:" in shown
    assert "and invoice.closed:" in shown


def test_a_change_of_indentation_is_quoted_as_one(shop):
    shown = shop.replace("src/refunds.py", "    return", "        return").specdrift("review")
    assert "-     return invoice" in shown.stdout
    assert "+         return invoice" in shown.stdout


def test_a_scenario_is_shown_whole_or_not_at_all(repo):
    scenario = "#### Scenario: Case {0}\n- **WHEN** {0} is asked\n- **THEN** {0} is refused\n\n"
    spec = "## Requirements\n\n### Requirement: Refunds\nAn archived invoice MUST stay.\n\n"
    spec += "".join(map(scenario.format, "ABCDEF"))
    repo.commit({**FILES, "openspec/specs/refunds/spec.md": spec})
    shown = repo.replace("src/refunds.py", GUARD, "").specdrift("review").stdout
    assert shown.count("#### Scenario") == shown.count("**THEN**") == 3


def test_a_changed_file_that_cannot_be_read_is_named(shop):
    shop.write({"src/refunds.py": REFUNDS.replace(GUARD, "\0"), "logo.png": "\0"})
    assert "were not read: src/refunds.py (binary)." in shop.specdrift("review").stdout
