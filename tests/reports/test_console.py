"""Real processes writing to real pipes and terminals."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.support.repos import PROJECT

PRELUDE = """
import sys, time
from specdrift.reports.formats import emit
from specdrift.commands.sessions import ProgressBar
from tests.reports.results import *
"""
HEAVY = {"rich", "pydantic", "dataclasses", "pathlib", "logging", "datetime", "asyncio", "xml"}


def start(code, env=None, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    command = [sys.executable, "-c", PRELUDE + code]
    return subprocess.Popen(command, cwd=PROJECT, env=os.environ | (env or {}), **streams)


def piped(code, **env):
    with start(code, env) as process:
        out, err = process.communicate()
    assert (process.returncode, err) == (0, b"")
    return out


def on_terminal(code, columns=100, **env):
    pty = pytest.importorskip("pty")
    screen, device = pty.openpty()
    env = {"TERM": "xterm", "COLUMNS": str(columns)} | env
    shown = b""
    with start(code, env, stdout=device, stderr=device) as process:
        os.close(device)
        with suppress(OSError):
            while chunk := os.read(screen, 65536):
                shown += chunk
    os.close(screen)
    assert process.returncode == 0, shown
    return shown.decode().replace("\r\n", "\n")


def unstyled(text):
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def test_a_terminal_gets_the_piped_words_in_colour():
    code = "emit('terminal', result(fact_drift()))"
    coloured = on_terminal(code, columns=200)  # wide enough that no line wraps
    assert "\x1b[31m" in coloured
    assert unstyled(coloured) == piped(code, PYTHONIOENCODING="utf-8").decode()


@pytest.mark.parametrize("env", [{"NO_COLOR": "1"}, {"TERM": "dumb"}])
def test_colour_can_be_refused(env):
    assert not re.search(r"\x1b\[(\d;)?3\dm", on_terminal("emit('terminal', mixed())", **env))


@pytest.mark.parametrize("columns", [24, 60])
def test_a_narrow_terminal_loses_no_word_and_breaks_no_command(columns):
    code = "emit('terminal', mixed())"
    narrow = unstyled(on_terminal(code, columns))
    assert "".join(narrow.split()) == "".join(
        piped(code, PYTHONIOENCODING="utf-8").decode().split()
    )
    too_long = [line for line in narrow.splitlines() if len(line.rstrip()) > columns]
    assert all(line.startswith("    specdrift ") for line in too_long)
    assert "specdrift explain 'auth:docs/specs/auth.md#REQ-AUTH-02' --staged\n" in narrow


def test_where_a_place_leaves_no_room_the_old_and_new_lines_stand_under_it():
    lines = unstyled(on_terminal("emit('terminal', result(fact_drift()))", 60)).splitlines()
    old = lines.index("    - IDLE_TIMEOUT = timedelta(minutes=30)")
    assert lines[old - 1].endswith(".py:8")
    assert lines[old + 1] == "    + IDLE_TIMEOUT = timedelta(minutes=60)"


def test_rich_markup_and_escapes_stay_text_on_a_terminal():
    shown = on_terminal(
        r"emit('terminal', saying('[blink]:boom: \x1b]0;title\x07\udcff'), True)", 200
    )
    assert r"[blink]:boom: \x1b]0;title\x07\xff" in shown
    assert "\x1b" not in unstyled(shown)


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_a_legacy_console_gets_what_it_can_show(encoding):
    code = r"emit('terminal', saying('会话 ✓ \udcff'))"
    report = piped(code, PYTHONIOENCODING=encoding).decode(encoding)
    assert r"\u4f1a\u8bdd \u2713 \xff" in report
    assert (" · " if encoding == "cp1252" else " | ") in report
    assert r"\u2713" in on_terminal(code, PYTHONIOENCODING="ascii")


def test_a_document_is_utf8_whatever_the_console_is():
    assert "会话" in piped("emit('junit', saying('会话'))", PYTHONIOENCODING="cp1252").decode()


def test_piped_json_is_whole_even_if_the_process_exits_at_once():
    code = "import os; emit('json', result(*[judged()] * 2000)); os._exit(0)"
    assert len(json.loads(piped(code))["checks"]) == 2000


@pytest.mark.parametrize("format", ["terminal", "json"])
def test_a_closed_pipe_keeps_the_exit_code_and_prints_nothing(format):
    with start(f"emit({format!r}, result(*[fact_drift()] * 2000), True); sys.exit(7)") as process:
        process.stdout.read(10)
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 7


def test_a_hook_s_report_imports_nothing_heavy():
    listing = "; print(*set(sys.modules) - before)"
    before = "before = set(sys.modules); "
    passing = "p = ProgressBar(''); p.update(0, 1); p.close(); "
    passing += "emit('terminal', result(judged(), known()))"
    failing = "emit('terminal', mixed()); emit('json', mixed())"
    for shown in (
        on_terminal(before + passing + listing),
        piped(before + failing + listing).decode(),
    ):
        loaded = set(shown.splitlines()[-1].split())
        assert "specdrift.reports.terminal" in loaded
        assert not HEAVY & loaded


def test_progress_appears_on_a_terminal_while_the_server_is_silent():
    code = """
p = ProgressBar("Asking the judge", delay=0)
p.update(3, 40)
for thread in __import__("threading").enumerate()[1:2]:
    thread.join()
p.update(17, 40)
p.close()
"""
    shown = on_terminal(code)
    assert "Asking the judge" in shown
    assert "17/40" in shown
    assert shown.rindex("\x1b[?25h") > shown.rindex("\x1b[?25l")  # the cursor is back
    assert piped(code, FORCE_COLOR="1") == b""


def test_a_quick_run_shows_no_progress():
    assert on_terminal("p = ProgressBar('', delay=60); p.update(1, 2); p.close()") == ""
