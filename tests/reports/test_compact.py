"""The short JSON of `check` and `list`."""

import json

import pytest
from jsonschema import Draft202012Validator

from specdrift.model.evidence import Location
from specdrift.model.text import Span
from specdrift.reports.compact_schema import compact_list_schema, compact_report_schema
from specdrift.reports.formats import render
from tests.reports import results as make

SPEC = """\
- REQ-1: An idle session MUST be closed, and
  `IDLE_MINUTES` MUST be 30.
- REQ-2: A refund MUST be refused for an archived invoice.
"""
FILES = {"specs/shop.md": SPEC, "src/session.py": "IDLE_MINUTES = 30\n"}
MAP = '[targets.shop]\nspec = "specs/shop.md"\ncode = [{}]\n'


def read(text, schema=compact_report_schema):
    document = json.loads(text)
    Draft202012Validator(schema()).validate(document)
    return document


def listed(repo, *argv):
    return read(repo.specdrift("list", "--compact", *argv).stdout, compact_list_schema)


@pytest.mark.parametrize("flags", ["--compact", "--json --compact", "--format compact"])
def test_a_drift_quotes_the_contradicted_line_and_the_code(repo, flags):
    repo.commit(FILES).replace("src/session.py", "30", "60")
    done = repo.specdrift("check", "--diff", *flags.split())
    report = read(done.stdout)
    [finding] = report["findings"]
    line = {"path": "specs/shop.md", "line": 2, "quote": "`IDLE_MINUTES` MUST be 30."}
    assert (done.returncode, finding["spec"]) == (1, line)
    assert finding["code"][0]["quote"] == "IDLE_MINUTES = 60"
    assert repo.check("--diff").only("REQ-1")["spec_line"] == line


@pytest.mark.parametrize("text", ["word " * 900, "会话" * 900, "😀" * 900, '"\\' * 900])
def test_one_drift_takes_at_most_2_kb_and_the_rest_is_counted(text):
    places = tuple(Location(Span(make.CODE, n, n), text, text, f"x{text}") for n in range(1, 9))
    drift = make.fact_drift(message=text, reasoning=text, locations=places, spec_line=None)
    drift = drift._replace(check=drift.check._replace(title=text))
    rest = [make.unjudged(f"REQ-{n}") for n in range(300)]
    result = make.result(drift, *rest, warnings=(text,) * 40, errors=(make.OUTAGE,) * 9)
    printed = render("compact", result)
    report = read(printed)
    assert len(printed.encode()) <= 2000 and len(report["findings"]) == 1
    assert report["checks"] == {"drift": 1, "unjudged": 300}
    assert (report["totals"]["warnings"], report["totals"]["errors"]) == (40, 9)


def test_many_drifts_take_at_most_6_kb_unless_verbose():
    result = make.result(*(make.fact_drift(f"REQ-{n}", n + 1) for n in range(99)))
    printed = render("compact", result)
    assert len(printed) <= 6000 and 5 < len(read(printed)["findings"]) < 99
    assert len(read(render("compact", result, verbose=True))["findings"]) == 99


def test_a_mistake_is_told_in_the_same_shape(repo):
    repo.commit(FILES)
    assert read(repo.specdrift("check", "--compact", "--stagd").stdout)["status"] == "error"
    assert "matches no file" in listed(repo, "lib/*.py")["errors"][0]["message"]
    assert "matches no file" in listed(repo, "../elsewhere.py")["errors"][0]["message"]


def test_a_long_list_takes_at_most_6_kb(repo):
    spec = "".join(f"- REQ-{n}: Parcel {n} MUST be weighed.\n" for n in range(400))
    done = repo.commit({**FILES, "specs/shop.md": spec}).specdrift("list", "--compact")
    document = read(done.stdout, compact_list_schema)
    assert len(done.stdout) <= 6000 and document["totals"]["requirements"] == 400
    assert document["requirements"][0]["quote"] == "Parcel 0 MUST be weighed."


@pytest.mark.parametrize(
    ("code", "path", "ids"),
    [
        ('"src/"', "src/deep/new.py", ["REQ-1", "REQ-2"]),
        ('"src/session.py", "src/new.py"', "src/new.py", ["REQ-1", "REQ-2"]),
        ('"src/"', "tools/refunds.py", []),
        (None, "src/refunds.py", ["REQ-2"]),
        (None, "src/[id]/refund.ts", ["REQ-2"]),
        (None, "src/zebra.py", []),
    ],
)
def test_list_takes_a_file_that_does_not_exist_yet(repo, code, path, ids):
    repo.commit(FILES | ({"specdrift.toml": MAP.format(code)} if code else {}))
    document = listed(repo, path)
    assert [each["id"] for each in document["requirements"]] == ids
    assert document["errors"] == [] and "does not exist yet" in document["warnings"][0]
    assert repo.git("status", "--porcelain") == ""
    assert repo.specdrift("check", path).returncode == 2
