"""Nothing passes unchecked: bad input is exit 2 with its remedy, and loses no other result."""

import json
import os
from pathlib import Path

import pytest

import specdrift
from specdrift.repo.snapshot import MAX_FILE_BYTES
from tests.support.shop import GENERATED, SPEC, WRITTEN, break_refunds, code_of, model, shop

MAIL = {"docs/mail.md": "- MAIL-1: It MUST send.\n", "mail/a.py": "post = 1\n"}
MAIL_TARGET = '    [targets.mail]\n    spec = "docs/mail.md"\n    code = ["mail/**"]\n'


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ('"src/**"', '"src/**", "scr/**"', "targets.shop.code: 'scr/**'"),
        ("docs/shop.md", "docs/shpo.md", "targets.shop.spec: 'docs/shpo.md'"),
        ("generate = false", 'select = { headings = ["Odrers"] }', "select.headings: 'Odrers'"),
    ],
)
def test_an_entry_that_matches_nothing(repo, judge, old, new, named):
    repo.commit(shop()).replace("specdrift.toml", old, new).stage()
    for scope in ([], ["--staged"]):
        report = repo.check(*scope)
        assert report.exit_code == 2
        assert named in report["errors"][0]["message"]
    assert judge.requests == []


def test_a_change_is_blamed_for_the_entry_that_it_emptied_and_no_other(repo, judge):
    repo.commit(shop(WRITTEN.replace('"src/**"', '"src/**", "gone/**"')))
    report = repo.stage({"src/more.py": "x = 1"}).check("--staged")
    assert (report.exit_code, len(report["warnings"])) == (0, 1)
    assert repo.stage({"src/more.py": None, "src/shop.py": None}).check("--staged").exit_code == 2


def test_removing_a_feature_whole_passes_and_is_reported(repo, judge):
    repo.commit({**shop(WRITTEN + MAIL_TARGET), **MAIL})
    report = repo.stage({"specdrift.toml": WRITTEN, **dict.fromkeys(MAIL)}).check("--staged")
    assert report.exit_code == 0
    assert report["warnings"] == [
        "This change removes the target mail.",
        "This change removes MAIL-1 of docs/mail.md.",
    ]


@pytest.mark.parametrize(
    ("path", "old", "new", "reported"),
    [
        ("specdrift.toml", "0.85", "0.5", "min_probability goes from 0.85 to 0.5"),
        ("specdrift.toml", "0.85", "0.85\nfail_below = 0.1", "fail_below goes from unset to 0.1"),
        (
            "specdrift.toml",
            "generate",
            "planned = true\ngenerate",
            "marks the target shop as planned",
        ),
        ("specdrift.toml", '"src/**"', '"src/**", "!src/b.py"', "takes src/b.py out of the target"),
        ("specdrift.toml", "Is a cancelled", "Might a cancelled", "rewords the rubric REQ-01"),
        ("docs/shop.md", "MUST be refunded", "SHOULD be refunded", "from MUST to SHOULD"),
        ("docs/shop.md", "- REQ-01: A cancelled order MUST be refunded.\n", "", "removes REQ-01"),
    ],
)
def test_loosening_is_reported(repo, judge, path, old, new, reported):
    repo.commit({**shop(), "src/b.py": "x = 1"}).replace(path, old, new).stage()
    assert reported in " ".join(repo.check("--staged")["warnings"])


def test_tightening_is_not_reported(repo, judge):
    repo.commit(shop()).replace("specdrift.toml", "0.85", "0.9").stage()
    assert repo.check("--staged")["warnings"] == []


def test_an_old_python_config_is_never_run(repo, judge, tmp_path):
    config = """\
        from specdrift import Config, Target
        config = Config(targets={"shop": Target(spec="docs/shop.md", code=["src/**"])})
        """
    marker = tmp_path / "ran"
    old = f"{config}open({str(marker)!r}, 'w')"
    repo.commit({**shop(), "specdrift.config.py": old}).commit({"specdrift.toml": None})
    report = repo.stage({"specdrift.config.py": config}).check("--staged")
    assert len(report["checks"]) == 3
    assert "never run" in report["warnings"][0]
    assert not marker.exists()
    assert repo.check("--no-python-config").exit_code == 2


def test_a_rubric_that_outlived_its_requirement_is_named(repo, judge):
    repo.commit(shop()).replace("docs/shop.md", "REQ-01", "REQ-09")
    assert "rubrics.REQ-01 names no requirement" in repo.check()["warnings"][0]


def test_a_spec_with_an_id_twice_or_with_none(repo):
    repo.commit(shop(GENERATED)).write({"docs/shop.md": SPEC.replace("REQ-03", "REQ-01")})
    [error] = repo.check("--offline")["errors"]
    assert error["message"] == "docs/shop.md:10: REQ-01 is already defined on line 5."
    [error] = repo.write({"docs/shop.md": "\n"}).check("--offline")["errors"]
    assert error["message"].startswith("docs/shop.md:1: no requirement")


def test_a_full_run_with_nothing_to_check(repo):
    assert repo.commit({"a.py": "x = 1"}).check().exit_code == 2
    assert repo.write(shop(GENERATED + "planned = true")).check().exit_code == 2


@pytest.mark.parametrize(
    "content", [b"x" * (MAX_FILE_BYTES + 1), "x = 1".encode("utf-16")], ids=["huge", "utf-16"]
)
def test_source_that_cannot_be_read_does_not_pass_unseen(repo, judge, content):
    report = repo.commit(shop()).stage({"src/odd.py": content}).check("--staged")
    assert report.exit_code == 2
    assert "src/odd.py" in report["errors"][0]["message"]
    assert repo.check("--staged", "--offline")["omitted"][0]["path"] == "src/odd.py"


def test_what_is_left_out_is_named(repo, judge):
    repo.commit({**shop(), "src/prod.env": "A=1", "src/logo.png": b"\0\1"})
    assert [o["path"] for o in repo.check()["omitted"]] == ["src/logo.png", "src/prod.env"]
    assert list(judge.requests[0]["state"]["code"]) == ["src/shop.py"]


def test_one_targets_error_loses_no_other_result(repo, judge):
    invalid = {"type": "noul", "noul": 2}
    judge.answer(lambda state, q: invalid if "post" in code_of(state) else model(state, q))
    report = repo.commit({**shop(WRITTEN + MAIL_TARGET), **MAIL}).check()
    assert (report.exit_code, report.statuses) == (2, {"REQ-01": "pass", "MAIL-1": "error"})
    assert break_refunds(repo).check().exit_code == 1


def test_a_key_alone_sends_nothing(repo, judge):
    report = repo.commit(shop(GENERATED.split("\n\n")[1])).check()
    assert (report.exit_code, report["status"], judge.requests) == (0, "partial", [])
    assert repo.check("--strict").exit_code == 1
    assert repo.check("--judge", "typesafe", env={"SPECDRIFT_OFFLINE": "1"})["status"] == "partial"
    assert repo.check("--judge", "typesafe")["status"] == "pass"


def test_no_key_is_exit_2_and_says_how_to_go_on(repo):
    [error] = repo.stage(shop()).check("--staged")["errors"]
    assert error["kind"] == "auth"
    assert "SPECDRIFT_OFFLINE=1 git commit" in error["hint"]
    assert "--offline" not in error["hint"]
    assert "--offline" in repo.check()["errors"][0]["hint"]


def test_an_outage_stops_a_commit_unless_the_config_says_warn(repo, judge):
    judge.fault("reset")
    assert repo.stage(shop(GENERATED)).check("--staged").exit_code == 2
    repo.replace("specdrift.toml", "[judge]", '[judge]\non_unavailable = "warn"').stage()
    report = repo.check("--staged")
    assert (report.exit_code, set(report.statuses.values())) == (0, {"unjudged"})
    assert "facts alone" in report["warnings"][-1]
    assert repo.check().exit_code == 2


@pytest.mark.parametrize("limit", ["max_requests = 1", "max_cost = 0.000001"])
def test_a_run_past_its_limit_sends_nothing(repo, judge, limit):
    config = GENERATED.replace("[judge]", f"[judge]\n    {limit}") + MAIL_TARGET
    [error] = repo.commit({**shop(config), **MAIL}).check()["errors"]
    assert limit.split()[0] in error["message"]
    assert judge.requests == []


def test_a_repositorys_limit_holds_even_where_it_is_the_default(repo, judge):
    own = Path(os.environ["XDG_CONFIG_HOME"], "specdrift/config.toml")
    own.parent.mkdir(parents=True, exist_ok=True)
    own.write_text("[judge]\nmax_requests = 0\n")
    assert repo.commit(shop(GENERATED)).check().exit_code == 2
    repo.replace("specdrift.toml", "[judge]", "[judge]\nmax_requests = 2000")
    assert repo.check().exit_code == 0


def test_a_dry_run_shows_the_very_request(repo, judge):
    report = repo.commit(shop()).check("--dry-run", "--verbose", "--strict")
    assert (report.exit_code, judge.requests) == (0, [])
    assert report.only("REQ-01")["evidence"] == [{"path": "src/shop.py", "line": 1, "end_line": 10}]
    repo.check()
    assert [json.loads(body) for body in report["request_bodies"]] == judge.requests


@pytest.mark.parametrize("flags", [["--stagde"], ["--staged", "--diff"], ["--shard", "3/2"]])
def test_a_usage_error_is_json_too(repo, flags):
    report = repo.check(*flags)
    assert (report.exit_code, report["errors"][0]["kind"]) == (2, "usage")


def test_one_run_writes_several_reports(repo, judge, tmp_path):
    break_refunds(repo.commit(shop()))
    outputs = [f"--output={tmp_path}/new/r.sarif", f"--output=concise={tmp_path}/r"]
    done = repo.specdrift("check", *outputs)
    assert (done.returncode, done.stdout[:5]) == (1, "drift")
    assert json.loads((tmp_path / "new/r.sarif").read_text())["version"] == "2.1.0"
    assert (tmp_path / "r").read_text().startswith("src/shop.py:")


def test_the_python_function_returns_the_typed_result(repo, judge, tmp_path, capsys):
    break_refunds(repo.commit(shop())).stage()
    result = specdrift.check(repo.root, staged=True)
    assert isinstance(result, specdrift.Result)
    assert [(v.check.id, v.answer.probability) for v in result.verdicts] == [("REQ-01", 0.05)]
    assert (result.status, result.exit_code) == ("fail", 1)
    assert specdrift.check(tmp_path).errors[0].kind == "git"
    assert capsys.readouterr() == ("", "")


def test_the_python_function_takes_a_single_path_object(repo, judge):
    break_refunds(repo.write(shop()))
    assert specdrift.check(repo.root, paths=repo.root / "src").exit_code == 1


def test_an_offline_run_names_the_same_omissions_after_a_run_with_a_model(repo, judge):
    repo.commit({**shop(), "src/logo.png": b"\0\1"}).check()
    assert repo.check("--offline")["omitted"] == repo.check("--offline", "--no-cache")["omitted"]


def test_removing_an_exception_from_exclude_is_reported(repo):
    repo.commit({"specdrift.toml": 'exclude = ["src/*", "!src/shop.py"]\n'})
    report = repo.stage({"specdrift.toml": 'exclude = ["src/*"]\n'}).check("--staged")
    assert report["warnings"] == ["This change removes the exception !src/shop.py from `exclude`."]
    assert repo.stage({"specdrift.toml": "exclude = []\n"}).check("--staged")["warnings"] == []


def test_a_renamed_spec_is_told_its_new_path(repo):
    repo.commit(shop(GENERATED)).git("mv", "docs/shop.md", "docs/store.md")
    [error] = repo.check("--staged", "--offline")["errors"]
    assert "Write 'docs/store.md' there" in error["hint"]


def test_a_merge_conflict_in_a_spec_is_named(repo):
    sides = "<<<<<<< HEAD\n- REQ-09: It MUST wait.\n=======\n- REQ-09: It MUST go.\n>>>>>>> b\n"
    repo.commit(shop(GENERATED)).stage({"docs/shop.md": f"# Shop\n\n{sides}"})
    for scope in ([], ["--staged"]):
        [error] = repo.check(*scope, "--offline")["errors"]
        assert error["message"] == "docs/shop.md:3: this spec has a merge conflict."
    repo.stage({"docs/shop.md": f"- REQ-09: It MUST show:\n\n```\n{sides}```\n"})
    assert repo.check("--staged", "--offline")["errors"] == []
