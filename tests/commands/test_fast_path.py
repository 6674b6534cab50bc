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


@pytest.mark.parametrize(
    "line",
    [
        "review",
        "review --diff --json --verbose",
        "review --staged --config=x.toml --no-python-config",
        "list",
        "list src docs --json --config x.toml",
        "list --compact",
    ],
)
def test_both_parsers_agree_on_review_and_list(monkeypatch, line):
    seen = []

    def note(*given):
        seen.append([each for each in given if isinstance(each, tuple | bool)])  # all but git
        return 0

    for name in ("review.review", "reviewing.review", "list.list", "list_report.list"):
        monkeypatch.setattr(f"specdrift.commands.{name}_and_report", note)
    assert fast_command(line.split())() == run_command(line.split()) == 0
    quick, full = seen
    assert quick == full


@pytest.mark.parametrize(
    "line", ["review src", "review --compact", "list --staged", "list --json="]
)
def test_a_flag_of_another_command_is_left_to_typer(line):
    assert fast_command(line.split()) is None
