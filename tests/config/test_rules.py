import json
import shutil

import pytest

from specdrift.config.catalogue import CATALOGUE
from specdrift.model.questions import Question, Thresholds
from specdrift.store import Store
from tests.support.repos import PROJECT

CONFIG = {"specdrift.toml": 'rule_files = ["rules"]'}
RULES = """\
family: LOG
rules:
  - code: LOG001
    name: personal-data-in-logs
    message: A log line may hold personal data.
    scope: file
    files: {include: ["**/*.py"], exclude: ["gen/**"], allow-non-source: false}
    question:
      type: noul
      instructions: Is an email logged?
      criteria: {"true": "It is", "false": "It is not"}
    decision: {pass_below: 0.30, fail_at_or_above: 0.75}
"""
RULE = RULES.partition("rules:\n")[2]


@pytest.fixture
def rules(load):
    return lambda text: load(CONFIG | {"rules/log.yml": text})[0].rules


def test_a_rule_of_jeffs(rules):
    [rule] = rules(RULES)
    assert rule.rubric == (
        "LOG001",
        Question("noul", "Is an email logged?", (("true", "It is"), ("false", "It is not"))),
        Thresholds(pass_below=0.30, fail_at_or_above=0.75),
    )
    assert rule.files.among(["a.py", "a.ts", "gen/b.py", "src/c.py"]) == ["a.py", "src/c.py"]
    assert (rule.origin, rule.allow_non_source) == ("rules/log.yml", False)


@pytest.mark.parametrize(
    "saved",
    [
        RULES.replace('"true"', "true").replace('"false"', "False"),
        RULES.replace("source: false", "source: no"),
        RULES.replace("\n", "\r\n").encode("utf-8-sig"),
        "---\n" + RULES.replace("instructions: ", "instructions: >\n        "),
        RULES.replace("    scope: file\n", "    explanation:\n"),
        RULES.replace("{pass_below", "{<<: {fail_at_or_above: 1}, pass_below"),
    ],
    ids=["bare keys", "no", "bom and crlf", "folded", "empty", "merge"],
)
def test_other_spellings_mean_the_same(rules, saved):
    assert rules(saved) == rules(RULES)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [("src/*", ["src/a.py"]), (r"src\\deep\\*.py", ["src/deep/b.py"]), ("**/*", None)],
)
def test_patterns_reach_as_far_as_they_do_in_jeff(rules, pattern, expected):
    paths = ["a.py", "src/a.py", "src/deep/b.py"]
    assert rules(RULES.replace("**/*.py", pattern))[0].files.among(paths) == (expected or paths)


def test_choices_scores_and_aliases(rules):
    choice, score = rules("""\
        family: API
        rules:
          - {code: API001, name: a, message: m, files: &files {include: ["*.go"], tests: never},
             question: {type: choice, instructions: Q, criteria: {yes: Y, no: N, 404: Gone}},
             decision: {blocked_choices: [no, 404]}}
          - {code: API002, name: b, message: m, files: *files,
             question: {type: score, instructions: Q, levels: [Low, High]},
             decision: {min_score: 0.5}}
    """)
    assert choice.rubric.question.criteria == (("yes", "Y"), ("no", "N"), ("404", "Gone"))
    assert choice.rubric.thresholds.blocked_choices == ("no", "404")
    assert score.rubric.question.criteria == (("0", "Low"), ("1", "High"))
    assert (score.files, score.tests) == (choice.files, "never")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("family: LOG", "family: log", "1: `family` must be 2 to 8 capital"),
        ("code: LOG001", "code: LOG1", "3: rule LOG1: `code` must be the family"),
        ("code: LOG001\n    ", "", "3: rule 1: `code` is missing"),
        (
            "message:",
            "mesage:",
            "5: rule LOG001: `mesage` is an unknown key. Did you mean 'message'",
        ),
        ("scope: file", "scope: function", "6: rule LOG001: `scope` must be 'file'"),
        ("scope: file", "name: again", "6: `name` is set twice"),
        ('["**/*.py"]', "[]", "7: rule LOG001: `files.include`"),
        ('"**/*.py"', "**/*.py", "7: this is not valid YAML"),
        ('"gen/**"', '"!gen"', "7: rule LOG001: `files.exclude`"),
        ("source: false", 'source: "false"', "7: rule LOG001: `files.allow-non-source` must be"),
        ("type: noul", "type: nuol", "9: rule LOG001: `question.type`"),
        ("type: noul", "type: score", "11: rule LOG001: `question.criteria` must be a list"),
        ("Is an email logged?", "!!python/name:os.getcwd ''", "10: tags are not supported"),
        ("      type", "\ttype", "9: this is not valid YAML"),
        ("0.30", '"0.30"', "12: rule LOG001: `decision.pass_below` must be a number"),
        ("0.30", ".nan", "12: rule LOG001: `decision.pass_below` must be a finite"),
        ("0.30", "0.80", "12: rule LOG001: `decision.pass_below` is 0.8, above"),
        ("pass_below: 0.30, ", "", "12: rule LOG001: `decision.fail_at_or_above` needs"),
        (RULE, RULE * 2, "13: rule LOG001: `code` is taken"),
        (RULES, "", "1: it must be a table"),
        (RULES, f"{RULES}---\n{RULES}", "13: this is not valid YAML"),
        (RULES, "a: &a [*a]", "1: it is nested too deeply"),
        (RULES, "[" * 2000, "1: it is nested too deeply"),
        (RULES, "#" * 600_000, "1: it is over 512 KiB"),
    ],
    ids=range(24),
)
def test_a_malformed_file_names_the_line_rule_and_field(refusal, old, new, expected):
    message = refusal(CONFIG | {"rules/log.yml": RULES.replace(old, new)})
    assert message.startswith(f"rules/log.yml:{expected}")


@pytest.mark.parametrize("shape", ["[{}]", "{{<<: [{}]}}"])
def test_an_alias_bomb_is_refused(refusal, shape):
    levels = [f"a{n}: &a{n} " + shape.format(", ".join([f"*a{n - 1}"] * 9)) for n in range(1, 12)]
    text = "\n".join(["a0: &a0 {k: v}", *levels])
    assert "aliases expand" in refusal(CONFIG | {"rules/log.yml": text})


def test_families_and_codes_are_unique(refusal):
    assert "as in rules/a.yml" in refusal(CONFIG | {"rules/a.yml": RULES, "rules/b.yaml": RULES})
    files = {"rules/b.yaml": RULES.replace("LOG", "GEN")}
    files["specdrift.toml"] = 'rules = ["GEN"]\n' + CONFIG["specdrift.toml"]
    assert "taken by a built-in rule" in refusal(files)


def test_an_entry_that_matches_nothing_is_an_error(refusal):
    files = {"specdrift.toml": 'rule_files = ["rules/*.yml", "log.yml"]', "rules/log.yml": RULES}
    assert '"log.yml" in `rule_files` matches no file' in refusal(files)


def test_an_edited_rule_file_is_read_again(load):
    store = Store()
    load(CONFIG | {"rules/log.yml": RULES}, store=store)
    [project] = load({"rules/log.yml": RULES.replace("0.75", "0.5")}, store=store)
    assert project.rules[0].rubric.thresholds.fail_at_or_above == 0.5


def test_the_catalogue_is_opt_in_and_keeps_to_its_project(load):
    root, nested = load({"specdrift.toml": "", "a/specdrift.toml": 'rules = ["GEN", "GEN001"]'})
    assert root.rules == ()
    assert [rule.rubric for rule in nested.rules] == [rule.rubric for rule in CATALOGUE]
    assert nested.rules[0].files.among(["a/x.py", "b/x.py"]) == ["a/x.py"]


def test_the_command_lists_and_explains(repo):
    shutil.copytree(PROJECT / "examples/rules", repo.root, dirs_exist_ok=True)
    listed = json.loads(repo.specdrift("rules", "--json").stdout)["rules"]
    enabled = [rule["code"] for rule in listed if rule["enabled"]]
    assert enabled == ["GEN002", "GEN005", "SHOP001", "SHOP002", "SHOP003"]
    assert "What type holds amounts" in repo.specdrift("rules", "shop002").stdout
    unknown = repo.specdrift("rules", "money-as-flot")
    assert unknown.returncode == 2 and "'money-as-float'" in unknown.stderr


def test_the_command_needs_no_repository(repo):
    listed = repo.specdrift("rules", cwd="..").stdout
    assert "GEN006" in listed and "starting points" in listed


def test_the_example_catches_its_planted_fault(repo, mock):
    def answer(state, question):
        if question["type"] != "noul":
            return {"choice": "exact", "score": 2.0}[question["type"]]
        return 0.9 if "email" in question["instructions"] and "log.info" in str(state) else 0.05

    shutil.copytree(PROJECT / "examples/rules", repo.root, dirs_exist_ok=True)
    mock.answer(answer)
    [failure] = [check for check in repo.check(env=mock.env)["checks"] if check["blocking"]]
    assert (failure["id"], failure["locations"][0]["path"]) == ("SHOP001", "shop/receipts.py")


def test_an_explained_rule_holds_no_command_for_a_log(repo):
    explanation = "    explanation: '::stop-commands::x ##[group]'\n    scope: file"
    repo.commit(CONFIG | {"rules/log.yml": RULES.replace("    scope: file", explanation)})
    for flags in ((), ("--json",)):
        shown = repo.specdrift("rules", "LOG001", *flags).stdout
        assert "stop-commands" in shown
        assert "\n::" not in shown
        assert "##[" not in shown
