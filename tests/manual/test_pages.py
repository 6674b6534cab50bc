"""Every page of the manual: its commands run, its examples load, and its links lead somewhere.

Mark a command that cannot run in a test with a comment that starts `# Needs`: see `reader.lines`.
"""

import json
import posixpath
import re
import shlex
import sys
import tomllib
from urllib.parse import unquote

import pytest
import typer
import yaml
from jsonschema import Draft202012Validator

from specdrift.commands.app import COMMANDS, build
from specdrift.commands.fast_path import with_default_revision
from specdrift.commands.spellings import in_our_spelling
from specdrift.config.loading import load_projects
from specdrift.config.tables import UserFile, config_schema
from specdrift.config.validation import validated
from specdrift.specs.parse import parse_spec
from specdrift.store import Store
from tests.manual.pages import PAGES, SKILLS, anchors, blocks, code_spans, links
from tests.manual.reader import Reader, lines
from tests.support.repos import PROJECT

ROOT = typer.main.get_command(build())
LANGUAGES = {"sh", "toml", "python", "yaml", "json", "markdown", "text", "diff", ""}
# Text that a file must hold once its page has been followed.
LEFT_BEHIND = {
    "README.md": {
        "specdrift.lock": "REQ-AUTH-02",
        ".git/hooks/pre-commit": "specdrift",
        "docs/specs/auth.md": "expire after 60 minutes",
    },
    "docs/probes.md": {"probes/REQ-AUTH-02.patch": "-        if session.revoked"},
    "docs/reports.md": {
        "report.html": "timedelta(minutes=30)",
        "report.sarif": '"version": "2.1.0"',
        "results.txt": "<testsuites",
    },
    f"{SKILLS}specdrift-setup/SKILL.md": {"specdrift.lock": "REQ-AUTH-02"},
}


def having(*languages):
    return [page for page in PAGES if blocks(page, *languages)]


def every(language):
    found = [block for page in PAGES for block in blocks(page, language)]
    return pytest.mark.parametrize("block", found, ids=lambda block: block.place)


@pytest.mark.skipif(sys.platform == "win32", reason="the commands are a Unix shell's")
@pytest.mark.parametrize("page", having("sh"))
def test_the_commands_run(page, repo, mock):
    with Reader(page, repo, mock) as reader:
        for block in blocks(page):
            if block.language == "sh":
                reader.type(block)
            elif block.language == "toml" and page.startswith(("README", SKILLS)):
                # These pages are followed step by step, and each such block is an addition.
                repo.write({"specdrift.toml": f"{repo.read('specdrift.toml')}\n{block.text}"})
            elif block.language == "python" and not is_config(block):
                done = repo.run(sys.executable, "-c", block.text, env=mock.env)
                assert done.returncode == 0, f"{block.place}\n{done.stderr}"
    for name, text in LEFT_BEHIND.get(page, {}).items():
        assert text in repo.read(name)
    if page.startswith("examples/"):
        assert repo.git("status", "--porcelain", "examples") == "", "a break was not undone"


@pytest.mark.skipif(sys.platform == "win32", reason="the commands are a Unix shell's")
def test_the_mock_s_script_fails_only_the_check_that_the_page_names(repo, mock):
    page = "docs/servers.md"
    with Reader(page, repo, mock) as reader:
        reader.type(blocks(page, "sh")[-1])
        url = reader.servers["8787"]
        done = repo.specdrift("check", "--base-url", url, "--json", cwd="examples/auth")
    checks = json.loads(done.stdout)["checks"]
    assert [check["id"] for check in checks if check["status"] != "pass"] == ["REQ-AUTH-02"]


def test_a_marked_command_is_not_run():
    script = "a  # exits 1\nb  # Needs a key\n# A remark\nc \\\n d\n# Needs a GPU\ne"
    assert list(lines(script)) == [
        ("a", True, 1),
        ("b", False, 0),
        ("c   d", True, 0),
        ("e", False, 0),
    ]


@pytest.mark.parametrize("page", PAGES)
def test_every_command_that_is_shown_or_mentioned_parses(page):
    assert {block.language for block in blocks(page)} <= LANGUAGES, "it would go untested"
    shown = [line.command for block in blocks(page, "sh") for line in lines(block.text)]
    short = [f"specdrift {s}" for s in code_spans(page) if s.split()[0] in COMMANDS and " -" in s]
    for text in shown + short + code_spans(page):
        for arguments in re.findall(r"(?:^|[|=]\S* |uv run )specdrift (.+?)(?= [|>&]|$)", text):
            try:
                spelled = re.sub(r"-completion$", "-completion bash", arguments)
                parse(with_default_revision(in_our_spelling(shlex.split(spelled))))
            except typer.TyperException as error:
                pytest.fail(f"{page}: `{text}`: {error.format_message()}")


def parse(arguments, command=ROOT, parent=None):
    """Names of commands and flags only, since a value may be a placeholder."""
    context = typer.Context(command, parent, command.name, **command.context_settings)
    _, rest, _ = command.make_parser(context).parse_args(arguments)
    if rest and hasattr(command, "commands"):
        _, child, rest = command.resolve_command(context, rest)
        parse(rest, child, context)
    else:
        assert not rest, f"{context.command_path} does not take {rest}"


@pytest.mark.parametrize("wrong", ["chek", "check --stagd", "server mock --port", "hook add"])
def test_a_wrong_command_does_not_parse(wrong):
    with pytest.raises(typer.TyperException):
        parse(wrong.split())


def is_config(block):
    return bool(re.search(r"(?m)^config = ", block.text))


def loaded(repo, files):
    projects = load_projects(repo.write(files).view().after, Store(), "")
    assert not any(project.faults for project in projects)
    return projects[0]


@every("toml")
def test_a_toml_config_loads_and_fits_the_schema(block, repo):
    text = block.text
    if re.search(r"(?m)^(\[reasoner\]|base_url)", text):
        validated(UserFile, tomllib.loads(text))
        return
    for name, target in tomllib.loads(text).get("targets", {}).items():
        if list(target) == ["rubrics"]:  # an addition to a target that the reader has
            text += f'\n[targets.{name}]\nspec = "spec.md"\n'
    Draft202012Validator(config_schema()).validate(tomllib.loads(text))
    rules = (PROJECT / "examples/rules/rules/shop.yml").read_bytes()
    assert loaded(repo, {"specdrift.toml": text, "rules/shop.yml": rules}).path


@every("python")
def test_a_python_example_compiles_and_a_config_loads(block, repo):
    compile(block.text, block.place, "exec")
    if is_config(block):
        assert loaded(repo, {"specdrift.config.py": block.text}).targets


@every("yaml")
def test_a_yaml_example_parses_and_a_rule_file_loads(block, repo):
    document = yaml.safe_load(block.text)
    if "family" in document:
        files = {"specdrift.toml": 'rule_files = "rules.yml"', "rules.yml": block.text}
        assert len(loaded(repo, files).rules) == len(document["rules"])


@every("json")
def test_a_json_example_parses_and_a_canary_runs(block, repo, mock):
    if "testName" in json.loads(block.text):
        repo.write({"case.json": block.text})
        done = repo.specdrift("canary", "run", "case.json", "--json", env=mock.env)
        assert json.loads(done.stdout)["errors"] == [] and mock.requests


def test_each_example_of_a_spec_has_requirements():
    examples = blocks("docs/spec-formats.md", "markdown")
    assert [len(parse_spec("spec.md", b.text).requirements) for b in examples] == [4, 3, 1]


@pytest.mark.parametrize("page", [page for page in PAGES if page.startswith(SKILLS)])
def test_a_skill_keeps_to_the_format(page):
    _, front_matter, body = (PROJECT / page).read_text("utf-8").split("---\n", 2)
    fields = yaml.safe_load(front_matter)
    assert fields.keys() <= {"name", "description", "license", "compatibility", "metadata"}
    assert fields["name"] == page.split("/")[-2]
    assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", fields["name"])
    assert 0 < len(fields["description"]) <= 1024 and len(fields["compatibility"]) <= 500
    assert body.count("\n") < 500


@pytest.mark.parametrize("page", PAGES)
def test_the_links_lead_somewhere(page):
    assert [link for link in links(page) if not resolves(page, unquote(link))] == []


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = posixpath.normpath(posixpath.join(posixpath.dirname(page), path)) if path else page
    return (PROJECT / target).exists() and (not anchor or anchor in anchors(target))


def test_the_readme_lists_every_page():
    rows = re.findall(r"(?m)^\| \[.*?\]\((.*?)\)", (PROJECT / "README.md").read_text("utf-8"))
    assert sorted(rows) == [page for page in PAGES if page.startswith("docs/")]
