"""`--help`, and the reference that is generated from it."""

import re
import runpy
from collections import defaultdict

from specdrift.commands.help import describe
from specdrift.judges.systemone.providers import PROVIDERS
from specdrift.model.settings import ReasonerSettings
from tests.manual.pages import code_spans
from tests.support.repos import PROJECT

WRITER = runpy.run_path(str(PROJECT / "docs/write_cli.py"))
HELP = {context.command_path: describe(context) for context in WRITER["contexts"]()}
ENTRIES = {
    (path, term): meaning
    for path, described in HELP.items()
    for entries in described.sections.values()
    for term, meaning in entries
}


def test_the_reference_is_current():
    current = WRITER["PAGE"].read_text(encoding="utf-8") == WRITER["page"]()
    assert current, "run `uv run python docs/write_cli.py`"


def test_the_reference_lists_every_environment_variable():
    source = "".join(path.read_text("utf-8") for path in (PROJECT / "src").rglob("*.py"))
    read = re.findall(r'(?:environ\.get\(|environ\[|variable\(|[A-Z]_VARIABLE = )"(\w+)"', source)
    read = set(read) - {"COMP_WORDS", "_TYPER_COMPLETE_ARGS"}  # the completion scripts' own
    keys = {name for provider in PROVIDERS.values() for name in provider.key_variables}
    documented = set(code_spans("docs/cli.md"))
    assert {*read, *keys} <= documented
    assert {name for name in documented if re.fullmatch(r"SPECDRIFT_\w+", name)} <= set(read)


def test_everything_has_a_sentence_of_help():
    assert [entry for entry, meaning in ENTRIES.items() if not meaning.endswith(".")] == []


def test_a_flag_takes_the_same_kind_of_value_in_every_command():
    spellings = defaultdict(set)
    for _, term in ENTRIES:
        spellings[term.split()[0]].add(term)
    differing = {flag for flag, terms in spellings.items() if len(terms) > 1}
    assert differing == {"--output", "--from"}  # a report or a folder; a config or a model


def test_the_help_states_the_real_defaults_and_providers():
    defaults = ReasonerSettings()
    for term, value in [
        ("--reasoner-timeout SECONDS", defaults.timeout),
        ("--retries N", defaults.retries),
        ("--consensus N", defaults.consensus),
    ]:
        assert ENTRIES["specdrift check", term].endswith(f"Default: {value:g}.")
    assert all(name in ENTRIES["specdrift check", "--judge PROVIDER"] for name in PROVIDERS)


def test_help_needs_no_repository_and_shows_values_but_no_types(repo):
    done = repo.specdrift("server", "mock", "-h", cwd="..")
    assert done.returncode == 0 and "<" not in done.stdout
    assert re.search(r"(?m)^  --port PORT +The port.* Default: 8787\.$", done.stdout)


def test_a_bare_group_shows_its_commands_once(repo):
    done = repo.specdrift("cache")
    assert (done.returncode, done.stdout.count("Usage: specdrift cache"), done.stderr) == (2, 1, "")


def test_the_help_groups_commands_as_the_readme_groups_pages(repo):
    shown = repo.specdrift("--help").stdout
    groups = re.findall(r"(?m)^\| (\w+) \| About", (PROJECT / "README.md").read_text("utf-8"))
    assert re.findall(r"(?m)^(\w+):$", shown) == [*groups, "Options"]
    assert "Start:\n  init " in shown
