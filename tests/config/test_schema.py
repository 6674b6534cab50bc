import json
import re
import tomllib

import pytest
from jsonschema import Draft202012Validator

from specdrift.config.catalogue import CATALOGUE
from specdrift.config.tables import config_schema
from tests.support.repos import PROJECT

SCHEMA = config_schema()
TABLES = [SCHEMA, *SCHEMA["$defs"].values()]
RUBRIC = '[targets.a]\nspec = "a"\n[targets.a.rubrics.r]\n'


@pytest.mark.parametrize("document", ["config", "report"])
def test_the_command_prints_a_valid_schema(repo, document):
    schema = json.loads(repo.specdrift("schema", document).stdout)
    Draft202012Validator.check_schema(schema)
    assert {"config": "targets", "report": "checks"}[document] in schema["properties"]


def test_every_key_is_described_in_the_schema_and_the_manual():
    manual = (PROJECT / "docs/configuration.md").read_text(encoding="utf-8")
    for table in TABLES:
        for key, described in table["properties"].items():
            assert described["description"] and re.search(rf"`\[?{key}\b", manual), key
    rules = (PROJECT / "docs/rules.md").read_text(encoding="utf-8")
    for rule in CATALOGUE:
        band = rule.rubric.thresholds
        row = f"{rule.rubric.name}.*{rule.name}.*{band.pass_below:.2f}.*{band.fail_at_or_above:.2f}"
        assert re.search(row, rules)


@pytest.mark.parametrize(
    "text",
    ["exlude = []", "[targets.a]", RUBRIC, RUBRIC + 'choice = "Q"', '[judge]\nprovider = "x"'],
)
def test_the_schema_catches_mistakes(text):
    assert not Draft202012Validator(SCHEMA).is_valid(tomllib.loads(text))
