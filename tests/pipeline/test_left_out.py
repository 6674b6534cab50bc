"""A file that a `!` pattern or an `exclude` leaves out reaches no model."""

import json
import sys
from pathlib import Path

import pytest

from specdrift.judges.reasoning.browser import CodeBrowser
from specdrift.judges.reasoning.export import Export
from specdrift.pipeline.inputs import read_inputs
from specdrift.pipeline.options import Options, ReasonerOptions
from specdrift.pipeline.session import Session
from tests.support.shop import CODE, GENERATED, SPEC

MARK = "wombat_ledger"
PRIVATE = f"def refund(order):\n    {MARK}.pay(order)\n    order.cancelled = True\n"
LIMIT_SPEC = "# Limits\n\n- REQ-L-01: An idle session MUST expire after 30 minutes.\n"
NEGATED = GENERATED.replace('["src/**"]', '["src/**", "!src/local.py"]')
EXCLUDED = f'    exclude = ["local.py"]\n{GENERATED}'
SECOND_TARGET = '    [targets.limits]\n    spec = "docs/limits.md"\n    code = ["src/local.py"]\n'


def project(config, folder=""):
    files = {"specdrift.toml": config, "docs/shop.md": SPEC, "src/shop.py": CODE}
    return {folder + path: text for path, text in (files | {"src/local.py": PRIVATE}).items()}


def sent(judge):
    assert judge.requests
    return repr(judge.requests)


def withheld(report):
    return [each["path"] for each in report["omitted"] if each["reason"].startswith("not sent")]


def test_a_mapped_file_is_sent_unless_it_is_left_out(repo, judge):
    repo.commit(project(GENERATED)).check()
    assert MARK in sent(judge)


@pytest.mark.parametrize("config", [NEGATED, EXCLUDED])
def test_it_is_not_sent_for_a_discovered_spec_or_a_rule(repo, judge, config):
    config = f'    discover = true\n    rules = ["GEN"]\n{config}'
    repo.commit(project(config) | {"specs/pay.md": "- REQ-P-01: An order MUST be refunded.\n"})
    assert "REQ-P-01" in repo.check().statuses
    assert MARK not in sent(judge)


@pytest.mark.parametrize(
    ("cwd", "flags"), [(".", ()), ("pkg", ()), (".", ("--config", "pkg/specdrift.toml"))]
)
def test_an_outer_exclude_holds_for_a_nested_config(repo, judge, cwd, flags):
    repo.commit(project(GENERATED, "pkg/") | {"specdrift.toml": 'exclude = ["local.py"]\n'})
    assert withheld(repo.check(*flags, cwd=cwd)) == ["pkg/src/local.py"]
    assert MARK not in sent(judge)


def test_an_excluded_folder_with_its_own_config_can_be_run_on_its_own(repo, judge):
    outer = {"specdrift.toml": 'exclude = ["examples", "local.py"]\n'}
    report = repo.commit(project(GENERATED, "examples/shop/") | outer).check(cwd="examples/shop")
    assert withheld(report) == ["examples/shop/src/local.py"]
    assert "send_email" in sent(judge)


@pytest.mark.parametrize(
    "unstaged",
    [
        {"specdrift.toml": NEGATED},
        {"specdrift.toml": EXCLUDED},
        {"src/specdrift.toml": 'exclude = ["local.py"]\n'},
    ],
)
def test_an_edit_that_is_not_staged_counts(repo, judge, unstaged):
    repo.commit(project(GENERATED)).replace("src/shop.py", "reserve(", "hold(").stage()
    assert withheld(repo.write(unstaged).check("--staged")) == ["src/local.py"]
    assert MARK not in sent(judge)


def test_nothing_is_sent_while_an_unstaged_edit_cannot_be_read(repo, judge):
    repo.commit(project(GENERATED)).replace("src/shop.py", "reserve(", "hold(").stage()
    repo.write({"specdrift.toml": 'exclude = ["local.py"\n'})
    assert repo.check("--staged").exit_code == 2
    assert not judge.requests
    assert repo.check("--staged", "--offline").exit_code == 0


def test_a_target_that_maps_it_is_judged_on_facts_and_says_so(repo, judge):
    limits = {"docs/limits.md": LIMIT_SPEC, "src/local.py": "IDLE_SESSION_MINUTES = 30\n"}
    repo.commit(project(NEGATED + SECOND_TARGET) | limits)
    report = repo.replace("src/local.py", "30", "60").stage().check("--staged")
    assert (report.blocking, withheld(report)) == (["REQ-L-01"], ["src/local.py"])
    assert "IDLE_SESSION" not in repr(judge.requests)
    assert repo.check("--staged").blocking == ["REQ-L-01"]


@pytest.mark.parametrize(
    ("config", "change"),
    [
        (GENERATED, {"specdrift.toml": NEGATED.replace("local", "own"), "src/own.py": PRIVATE}),
        (NEGATED, {"specdrift.toml": NEGATED.replace("local", "own"), "src/own.py": PRIVATE}),
        (NEGATED, {"src/own.py": PRIVATE}),
        (NEGATED, {"specdrift.toml": GENERATED}),
        (EXCLUDED, {"specdrift.toml": GENERATED, "src/local.py": "def refund(order): ...\n"}),
    ],
)
def test_neither_its_old_name_nor_its_old_version_is_sent(repo, judge, config, change):
    repo.commit(project(config)).replace("src/shop.py", "refund(order)", "pass")
    judge.answer(lambda *_: 0.1)  # so that "before" is asked too
    repo.stage({"src/local.py": None} | change).check("--staged")
    assert "refund(order)" in sent(judge)
    assert MARK not in sent(judge)


def test_a_spec_that_is_left_out_is_not_quoted(repo, judge):
    config = '    exclude = ["docs/limits.md"]\n' + GENERATED.replace("docs/shop.md", "docs/*.md")
    report = repo.commit(project(config) | {"docs/limits.md": LIMIT_SPEC}).check()
    assert (report.statuses["REQ-L-01"], withheld(report)) == ("unjudged", ["docs/limits.md"])
    assert "idle session" not in sent(judge)


def test_leaving_markdown_out_of_the_code_keeps_the_spec(repo, judge):
    report = repo.commit(project(GENERATED.replace('["src/**"]', '["src/**", "!*.md"]'))).check()
    assert report.statuses["REQ-01"] == "pass"


def test_a_probe_sends_no_mutant_of_it(repo, judge):
    config = NEGATED + SECOND_TARGET.replace("src/local.py", "src/**")
    limits = {"docs/limits.md": LIMIT_SPEC, "src/local.py": f"IDLE_SESSION_MINUTES = 30\n{PRIVATE}"}
    done = repo.commit(project(config) | limits).specdrift("probe", "--json")
    assert json.loads(done.stdout)["checks"]
    assert MARK not in sent(judge)


def test_a_reasoner_cannot_read_find_or_be_given_it(repo):
    repo.commit(project(NEGATED))
    options = Options(reasoner=ReasonerOptions(command=sys.executable))
    with Session(str(repo.root)) as session:
        library = CodeBrowser(read_inputs(session, options).code)
        assert "is withheld" in library.read("src/local.py")
        assert library.listing("src") == "shop.py"
        assert library.search(MARK, "") == library.search(MARK, "src/local.py")
        assert MARK not in library.search(MARK, "")
        export = Export(library)
        copied = [path.name for path in Path(export.folder, "src").iterdir()]
        export.remove()
    assert copied == ["shop.py"]
