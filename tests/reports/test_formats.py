"""What holds for every format, and the two that are plain lines."""

import json
import re
import shlex
import unicodedata

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from specdrift.commands.checking import run_and_report
from specdrift.model.problems import SpecdriftError
from specdrift.model.results import Unspecified
from specdrift.pipeline.options import Options
from specdrift.reports.escaping import printable
from specdrift.reports.formats import FORMATS, emit, format_for_path, render
from tests.reports import results as make

PIECES = [
    *("\n", "\r", "\t", " ", "\x00", "\x1b[2J", "\x9b", "\x85", "\u2028", "\u202e", "\u2067"),
    *("\udcff", "\uffff", "::stop-commands::x", "#", "[", "##[group]", "##vso[task]"),
]
BIDI = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join))
@example("".join(PIECES))
@example("::stop-commands::x\n ::stop-commands::x")
def test_no_text_acts_on_a_terminal_or_a_log(text):
    result = make.saying(text)._replace(dry_run=True, request_bodies=(text,))
    for format in FORMATS:
        report = render(format, result, verbose=True)
        for character in set(report) - {"\n", "\t"}:
            assert unicodedata.category(character) not in ("Cc", "Cs", "Cn", "Zl"), format
            assert unicodedata.bidirectional(character) not in BIDI, format
        assert not re.search(r"##(vso)?\[|(?m:^\s*::stop)", report), format


@pytest.mark.parametrize("format", FORMATS)
def test_half_an_emoji_from_a_model_can_be_written(format):
    drift = make.model_drift(message="\ud83d", reasoning="\ud83d")
    assert b"\\ud83d" in render(format, make.result(drift)).encode()


def test_a_real_run_puts_no_secret_in_any_report(repo):
    secret = "ghp_" + "a1B2c3D4e5F6" * 3
    spec = f"- **REQ-IDLE-1**: An idle session MUST expire after 30 minutes, even for {secret}.\n"
    code = f'IDLE_TIMEOUT = timedelta(minutes=30); TOKEN = "{secret}"\n'
    repo.commit({"auth.md": spec, "session.py": code})
    repo.commit({"specdrift.toml": '[targets.auth]\nspec = "auth.md"\ncode = ["session.py"]\n'})
    repo.replace("session.py", "minutes=30", "minutes=60").stage()
    outputs = [f"--output={format}=../{format}" for format in FORMATS]
    assert repo.specdrift("check", "--staged", "--verbose", *outputs).returncode == 1
    for format in FORMATS:
        assert "REQ-IDLE-1" in repo.read(f"../{format}")
        assert secret not in repo.read(f"../{format}"), format


def test_ordinary_text_is_left_alone():
    text = "std::vector ## naïve 会话 می\u200cخواهم 👩\u200d💻 a\u00a0b"
    assert printable(text) == text


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_reports_a_run_that_could_not_start(format):
    assert make.OUTAGE.message in render(format, make.result(errors=(make.OUTAGE,)))


@pytest.mark.parametrize(
    ("path", "format"),
    [("a.sarif.json", "sarif"), ("a.JSON", "json"), ("o/a.xml", "junit"), ("a.md/report", None)],
)
def test_a_suffix_names_its_format(path, format):
    assert format_for_path(path) == format


def test_an_unknown_format_lists_the_known():
    with pytest.raises(SpecdriftError, match="terminal, json"):
        render("schema", make.mixed())


def test_concise_is_a_line_a_finding():
    report = render("concise", make.result(make.judged(), make.unsure(), make.fact_drift()))
    assert report.splitlines()[:-1] == [
        "src/auth/session.py:8: drift REQ-AUTH-03: the spec says 30 minutes, the code now says 60"
        " (docs/specs/auth.md:21)",
        "docs/specs/auth.md:12: inconclusive REQ-UNSURE: probability 0.61 is too close to call",
    ]


def test_github_annotates_by_severity_and_leaves_known_drift_to_the_summary():
    *commands, _ = render("github", make.mixed()).splitlines()
    assert [command.split("::")[1] for command in commands] == [
        "error title=specdrift REQ-AUTH-03,file=src/auth/session.py,line=8,endLine=8",
        "error title=specdrift REQ-AUTH-02,file=src/auth/session.py,line=11,endLine=15",
        "warning title=specdrift REQ-SHOULD,file=src/auth/session.py,line=11,endLine=15",
        "notice title=specdrift REQ-UNSURE,file=docs/specs/auth.md,line=12,endLine=12",
        "error title=specdrift",
        "warning title=specdrift",
    ]


def test_a_path_cannot_add_properties_to_an_annotation():
    first = render("github", make.saying("a,line=9::b%0A")).splitlines()[0]
    assert "file=a%2Cline=9%3A%3Ab%250A,line=1," in first
    assert "b%0A" not in first.replace("b%250A", "")


def test_github_appends_the_job_summary(tmp_path, monkeypatch, capsys):
    summary = tmp_path / "summary.md"
    summary.write_text("Earlier.\n")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary))
    emit("github", make.mixed())
    assert summary.read_text("utf-8") == f"Earlier.\n{render('markdown', make.mixed())}\n"
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path))
    emit("github", make.mixed())
    assert "::warning title=specdrift::The job summary was not written" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("format", "sign"),
    [
        ("github", "::error "),
        ("sarif", '"level": "error"'),
        ("junit", "<failure"),
        ("html", "<h1>Not everything passed"),
    ],
)
@pytest.mark.parametrize("blocking", [True, False])
def test_a_new_name_is_an_error_where_it_blocks(format, sign, blocking):
    new = Unspecified("flag", "--fast", make.fact_drift().locations[0], blocking)
    report = render(format, make.result(unspecified=(new,)))
    assert "--fast" in report
    assert (sign in report) == blocking


def drifted_session(repo):
    spec = "- **FR-001**: An idle session MUST expire after a timeout of 30 minutes.\n"
    repo.commit({"specs/001-auth/spec.md": spec, "session.py": "IDLE_TIMEOUT_MINUTES = 30\n"})
    return repo.replace("session.py", "30", "60")


def test_the_hint_accepts_what_the_run_compared(repo):
    drifted_session(repo).commit()
    [check] = json.loads(repo.specdrift("check", "--diff", "HEAD~1", "--json").stdout)["checks"]
    _, *words = shlex.split(check["hint"].split("`")[1])
    assert words == ["accept", "--diff", "HEAD~1"]
    assert repo.specdrift(*words, "--yes").returncode == 0
    assert "60 minutes" in repo.read("specs/001-auth/spec.md")


def test_drift_is_reported_though_its_edit_cannot_be_made(repo, monkeypatch, capsys):
    def refuse(*_):
        raise SpecdriftError("git", "git is busy.")

    monkeypatch.chdir(drifted_session(repo).root)
    monkeypatch.setattr("specdrift.accept.offer.with_edits", refuse)
    assert run_and_report(Options(diff="HEAD"), "markdown") == 1
    report = capsys.readouterr().out
    assert "### Drift: FR-001" in report
    assert "git is busy." in report
