import json

import pytest

from tests.specs.samples import PATHS, SAMPLES, parse, sample

MARKED = ["ids", "spec-kit", "kiro", "openspec", "tracey", "openfasttrace"]


def strays(text):
    return [(stray.span.line, stray.text) for stray in parse(text).strays]


@pytest.mark.parametrize("format", MARKED)
def test_a_demand_outside_every_requirement_is_recorded_and_not_counted(format):
    title, _, rest = SAMPLES[format].partition("\n")
    spec = parse(f"{title}\n\nIt is small. Logs\nSHALL be **kept**.\n{rest}", PATHS[format])
    assert spec.strays[0] == ((spec.path, 3, 4), "Logs SHALL be kept.")
    assert len(spec.strays) == len(sample(format).strays) + 1
    assert [r.id for r in spec.requirements] == [r.id for r in sample(format).requirements]


@pytest.mark.parametrize(
    "text",
    [
        "The key words MUST and SHALL are to be interpreted as in RFC 2119.",
        "**Rationale:** It is slow. Users MUST not wait.",
        "For example:\n\n- A cart MUST be empty.",
        "## Examples\n\nA cart MUST be empty.",
        "## Non-Goals\n\nIt MUST scale.",
        "> A client MUST retry.",
        'The RFC says "a client MUST retry", and `MUST` is a keyword.',
        "```\nA client MUST retry.\n```",
        "A client must retry, and SHOULD wait. The name is REQUIRED.",
        "- ~~REQ-3: It MUST fly.~~",
        "The server\nMUST:\n\n- REQ-3: log each call",
    ],
)
def test_what_demands_nothing_of_its_own_is_not_recorded(text):
    assert strays(f"# A\n\n- REQ-1: It MUST run.\n- REQ-2: It MUST stop.\n\n## B\n\n{text}") == []


def test_list_names_those_in_what_a_target_selects(repo):
    spec = "## A\n\nLogs MUST be kept.\n\n- REQ-1: It MUST run.\n\n## B\n\nIt MUST be quick.\n"
    config = '[targets.a]\nspec = "a.md"\nselect = { headings = ["A"] }'
    repo.write({"a.md": f"{spec}\n- REQ-2: It MUST stop.", "specdrift.toml": config})
    assert json.loads(repo.specdrift("list", "--json").stdout)["stray_sentences"] == [
        {"text": "Logs MUST be kept.", "spec": {"path": "a.md", "line": 3, "end_line": 3}}
    ]
    assert "line 3: Logs MUST be kept." in repo.specdrift("list").stdout
