"""The quick reading of a command line is Typer's, or else leaves it to Typer."""

import pytest

from specdrift.commands import check, checking
from specdrift.commands.app import run_command
from specdrift.commands.fast_path import fast_command


@pytest.mark.parametrize(
    "line",
    [
        "",
        "--staged --offline --strict --verbose --no-cache --no-python-config",
        "--diff --json",
        "--diff main...HEAD --format github",
        "--format=json --json --diff=a --diff b",
        "src docs/a.md --config x.toml --judge ollama --model=m --base-url http://127.0.0.1:1/a=b",
    ],
)
def test_both_parsers_agree(monkeypatch, line):
    seen = []
    for module in (check, checking):
        monkeypatch.setattr(module, "run_and_report", lambda *given: seen.append(given[:2]) or 0)
    arguments = ["check", *line.split()]
    assert fast_command(arguments)() == run_command(arguments) == 0
    quick, full = seen
    assert quick == full


@pytest.mark.parametrize(
    "line", ["--help", "--stagde", "--model", "--format pdf", "--json --format html", "-- -a"]
)
def test_anything_else_is_left_to_typer(line):
    assert fast_command(["check", *line.split()]) is None
