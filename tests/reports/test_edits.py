"""SARIF and Markdown carry the edit that `accept` makes."""

import json
import re

import pytest

from tests.accept.test_removals import CODE, SPEC, spelled


def reports(repo, listed):
    spec = f"- **FR-001**: The CLI MUST accept {spelled(listed)}\n"
    repo.commit({SPEC: spec.encode(), "src/cli.py": CODE})
    repo.replace("src/cli.py", 'parser.add_argument("--keep-alive")\n', "").stage()
    shown = [repo.specdrift("check", "--staged", "--format", f) for f in ("sarif", "markdown")]
    assert [done.returncode for done in shown] == [1, 1]
    return spec, *(done.stdout for done in shown)


def with_fix(spec, sarif):
    [result] = json.loads(sarif)["runs"][0]["results"]
    starts = [0, *(found.end() for found in re.finditer("\n", spec))]
    for each in reversed(result["fixes"][0]["artifactChanges"][0]["replacements"]):
        region = each["deletedRegion"]
        start = starts[region["startLine"] - 1] + region["startColumn"] - 1
        end = starts[region["endLine"] - 1] + region["endColumn"] - 1
        spec = spec[:start] + each["insertedContent"]["text"] + spec[end:]
    return spec


def with_diff(spec, markdown):
    lines = spec.splitlines()
    diff = markdown.partition("makes this edit:")[2].split("```")[1]
    for number, hunk in reversed(re.findall(r"@@ .*:(\d+) @@\n((?:[-+].*\n)+)", diff)):
        old, new = (re.findall(rf"(?m)^[{sign}] (.*)", hunk) for sign in "-+")
        touched = slice(int(number) - 1, int(number) - 1 + len(old))
        assert lines[touched] == old
        lines[touched] = new
    return lines


@pytest.mark.parametrize(
    "listed",
    [
        "{a},\r\n  {x} and\r\n  {b}.",
        "three flags: {a},\n  {b}, {x}.",
        ":\n  - {a}: tries\n  - {x}: waits\n    a while\n  - {b}",
        ":\n  - {a}\n  - {b}\n  - {x}",
    ],
)
def test_an_edit_over_several_lines(repo, listed):
    spec, sarif, markdown = reports(repo, listed)
    assert repo.specdrift("accept", "--staged", "--yes").returncode == 0
    accepted = (repo.root / SPEC).read_bytes().decode()
    assert with_fix(spec, sarif) == accepted
    assert with_diff(spec, markdown) == accepted.splitlines()


def test_an_edit_that_would_quote_a_secret_is_left_out(repo):
    secret = "ghp_" + "a1B2c3D4e5F6" * 3
    _, sarif, markdown = reports(repo, f"{{x}},\n  {{a}} ({secret}) and {{b}}.")
    assert secret not in sarif + markdown
