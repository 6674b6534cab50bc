from typing import get_args

import pytest

from specdrift.config.toml import key_lines
from specdrift.judges.systemone.providers import PROVIDERS
from specdrift.model.questions import Question, Thresholds
from specdrift.model.settings import GateSettings, JudgeSettings, Provider, Selection
from tests.reasoning.sample import SECRET

TARGET = '[targets.auth]\nspec = "auth.md"\n'
RUBRIC = TARGET + "[targets.auth.rubrics.R-1]\n"
NOUL = RUBRIC + 'noul = "Is it?"\n'
CHOICE = RUBRIC + 'choice = "How?"\noptions = { hashed = "H", plain = "P" }\n'
SCORE = RUBRIC + 'score = "How well?"\nlevels = ["a", "b", "c"]\n'
WHOLE = """\
exclude = ["gen/"]
comments = true
rules = ["gen002"]

[judge]
provider = "openrouter"
model = "typesafe/jev-1.13"
on_unavailable = "warn"
max_requests = 10
max_cost = 2

[gate]
fall = 0.2

[targets.auth]
spec = "docs/café.md"
code = ["src/**", "!*_test.py"]
select = { headings = "Sessions", ids = ["REQ-*"] }
generate = false

[targets.later]
spec = ["later.md"]
planned = true
comments = false
"""


def test_every_setting_arrives(load):
    [project] = load({"specdrift.toml": WHOLE})
    auth, later = project.targets
    assert project.judge == JudgeSettings(
        "openrouter", "typesafe/jev-1.13", "warn", max_requests=10, max_cost=2
    )
    assert project.gate == GateSettings(fall=0.2)
    assert project.exclude.matches("src/gen/a.py")
    assert [rule.rubric.name for rule in project.rules] == ["GEN002"]
    assert auth.code.among(["src/a.py", "src/a_test.py"]) == ["src/a.py"]
    assert auth.select == Selection(("Sessions",), ("REQ-*",))
    assert (auth.generate, auth.planned, auth.comments) == (False, False, True)
    assert (later.code, later.generate, later.planned, later.comments) == (None, True, True, False)


@pytest.mark.parametrize(
    "saved",
    [
        WHOLE.encode("utf-8-sig"),
        WHOLE.replace("\n", "\r\n").encode(),
        WHOLE.replace("é", "e\u0301").encode(),
        WHOLE.replace(" = ", "\t=\t").rstrip().encode(),
    ],
    ids=["bom", "crlf", "decomposed", "tabs"],
)
def test_a_file_as_people_save_it_means_the_same(load, saved):
    assert load({"specdrift.toml": saved}) == load({"specdrift.toml": WHOLE})


def test_only_a_judge_table_asks_for_a_model(load):
    assert load({"specdrift.toml": TARGET})[0].judge is None
    assert load({"specdrift.toml": "[judge]"})[0].judge == JudgeSettings()


def test_the_providers_are_those_of_the_client():
    assert set(get_args(Provider)) == set(PROVIDERS)


@pytest.mark.parametrize(
    ("text", "question", "thresholds"),
    [
        (NOUL, Question("noul", "Is it?"), Thresholds(min_probability=0.85)),
        (NOUL + "fail_below = 0.5", None, Thresholds(min_probability=0.85, fail_below=0.5)),
        (NOUL + "max_probability = 0", None, Thresholds(max_probability=0)),
        (
            NOUL + 'criteria = { false = "N", true = "Y" }',
            Question("noul", "Is it?", (("true", "Y"), ("false", "N"))),
            Thresholds(min_probability=0.85),
        ),
        (
            CHOICE + 'allowed_choices = ["hashed"]\nmin_confidence = 0.7',
            Question("choice", "How?", (("hashed", "H"), ("plain", "P"))),
            Thresholds(allowed_choices=("hashed",), min_confidence=0.7),
        ),
        (
            SCORE + "min_score = 2",
            Question("score", "How well?", (("0", "a"), ("1", "b"), ("2", "c"))),
            Thresholds(min_score=2),
        ),
    ],
    ids=range(6),
)
def test_rubrics(load, text, question, thresholds):
    [rubric] = load({"specdrift.toml": text})[0].targets[0].rubrics
    assert rubric == ("R-1", question or rubric.question, thresholds)


def test_rubric_ids_may_hold_dots_with_or_without_quotes(load):
    ids = ["3.2", "3.10", '"4.1"', "http", "http.json", "http.options", "a.score.b", "a.criteria"]
    text = TARGET + "".join(f'[targets.auth.rubrics.{id}]\nnoul = "Q"\n' for id in ids)
    text += '[targets.auth.rubrics.x.y]\nchoice = "Q"\noptions = { score = "S", other = "O" }\n'
    rubrics = load({"specdrift.toml": text + "min_confidence = 0.5"})[0].targets[0].rubrics
    assert [rubric.name for rubric in rubrics] == [*(id.strip('"') for id in ids), "x.y"]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("exlude = []", 1, "`exlude` is an unknown key. Did you mean 'exclude'?"),
        ("\n[Judge]", 2, "Did you mean 'judge'?"),
        (
            '[targets.a]\nspce = "a.md"',
            2,
            "`targets.a.spce` is an unknown key. Did you mean 'spec'",
        ),
        (TARGET + 'select = { heading = ["A"] }', 3, "Did you mean 'headings'?"),
        (NOUL + "minProbability = 0.9", 5, "Did you mean 'min_probability'?"),
        (NOUL + 'criterion = { true = "Y" }', 5, "Did you mean 'criteria'?"),
        (RUBRIC + 'nuol = "Q"', 4, "Did you mean 'noul'?"),
        ("[gate]\nzzz = 1", 2, "Use one of: pass_at, fail_at"),
        ("[judge]\nexclude = []", 2, "above the first table"),
        ("[tool.specdrift.judge]", 1, "Only pyproject.toml"),
        ('[judge]\nprovider = "typsafe"', 2, "Did you mean 'typesafe'?"),
        ('rules = ["GEN007"]', 1, "no built-in rule"),
        ('[targets.a]\ncode = "x"', 1, "`targets.a.spec` is missing"),
        ('[[targets]]\nspec = "x"', 1, "must be a table"),
        ("[targets.a]\nspec = []", 2, "can match no file"),
        (TARGET + 'code = ["!tests"]', 3, "can match no file"),
        (TARGET + 'code = [\n"a",\n"../b"]', 3, "outside the repository"),
        (TARGET + "select = {}", 3, "selects nothing"),
        (TARGET + "select = { ids = [3.2] }", 3, "must be text, not 3.2. Put it in quotes"),
        (TARGET + 'generate = "false"', 3, 'must be true or false, not "false"'),
        (TARGET + "planned = 1", 3, "must be true or false"),
        (NOUL + 'min_probability = "0.9"', 5, "without quotes"),
        (NOUL + "min_probability = nan", 5, "finite"),
        (NOUL + "min_probability = true", 5, "must be a number"),
        (NOUL + "min_probability = 85", 5, "must be 1 or less"),
        (NOUL + "min_probability = 0.9\nmax_probability = 0.3", 5, "above `max_probability`"),
        (NOUL + "fail_below = 0.9", 5, "above `min_probability`"),
        (NOUL + "fail_above = 0.9", 5, "needs `max_probability`"),
        (NOUL + "min_score = 1", 5, "does not apply to a noul"),
        (NOUL + 'levels = ["a", "b"]', 5, "belongs to a score"),
        (NOUL + 'choice = "Q"', 3, "more than one question"),
        (RUBRIC + 'noul = " "', 4, "not blank"),
        (RUBRIC, 3, "asks no question"),
        (RUBRIC + 'choice = "Q"', 3, "options` is missing"),
        (CHOICE, 3, "sets no threshold"),
        (CHOICE + 'allowed_choices = ["hashd"]', 6, "Did you mean 'hashed'?"),
        (CHOICE + 'allowed_choices = ["plain"]\nblocked_choices = ["plain"]', 7, "allowed too"),
        (CHOICE + 'blocked_choices = ["plain", "hashed"]', 6, "every option"),
        (SCORE + "min_score = 3", 6, "from 0 to 2"),
        (RUBRIC + 'score = "Q"\nlevels = ["a"]', 5, "length 2 or more"),
        (TARGET + '[targets.auth.rubrics.3.2]\nnoul = "Q"\nfail_below = 2', 5, "3.2.fail_below"),
        ("[gate]\nfail_at = 0.9", 1, "below pass_at"),
        ("[judge]\nmax_cost = -1", 2, "0 or more"),
        ("\n\ncomments = True", 3, "lower case"),
        ("[targets.a]\nspec = “a.md”", 2, "straight quotes"),
        ('[targets.a]\nspec = "docs\\specs"', 2, "forward slashes"),
        ("```toml\ncomments = true\n```", 1, "Markdown fence"),
        ("comments =\xa0true", 1, "unusual space"),
        (TARGET + TARGET, 3, "not valid TOML"),
        ('exclude = [\n"a",\n', 2, "not valid TOML"),
        ("# é\ncomments = true".encode("latin-1"), 1, "not UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, int) else "",
)
def test_a_mistake_is_named_with_its_line(refusal, text, line, words):
    message = refusal({"specdrift.toml": text})
    assert message.startswith(f"specdrift.toml:{line}: ")
    assert words in message


@pytest.mark.parametrize(
    ("text", "home"),
    [
        ('[judge]\nbase_url = "http://127.0.0.1:1/s3cr3t"', "TYPESAFE_BASE_URL"),
        ('baseUrl = "http://127.0.0.1:1/s3cr3t"', "your own config"),
        ('[judge]\nprovider = "http://127.0.0.1:1/s3cr3t"', "--base-url"),
        ('[judge]\napi_key = "s3cr3t"', "specdrift auth login"),
        ('[judge]\ntoken = "s3cr3t"', "specdrift auth login"),
        ('[judge]\ncommand = "s3cr3t"', "--reasoner-command"),
        ('[reasoner]\nurl = "http://127.0.0.1:1/s3cr3t"', "[reasoner] in your own config"),
    ],
)
def test_a_repository_cannot_name_a_url_a_key_or_a_command(refusal, text, home):
    message = refusal({"specdrift.toml": text})
    assert "is refused" in message and home in message
    assert "s3cr3t" not in message


def test_a_key_pasted_in_the_wrong_place_is_not_repeated(refusal):
    message = refusal({"specdrift.toml": f'[judge]\nprovider = "{SECRET}"'})
    assert "MASKED_SECRET" in message and SECRET not in message


@pytest.mark.parametrize(
    "text", ["a = " + "[" * 5000, "a." * 100_000 + "a = 1", "[" + "a." * 100_000 + "a]"], ids="abc"
)
def test_absurd_nesting_is_refused(refusal, text):
    assert "nested too deeply" in refusal({"specdrift.toml": text})


def test_lines_are_not_misled_by_strings_comments_or_arrays():
    text = (
        '# b = 1\na = """\n[t]\nb = \\""" """\nc = [\n  [1],\n  { d = "]" },\n]\n[t."u.v"]\nb = 1'
    )
    assert key_lines(text) == {"a": 2, "c": 5, "c.d": 7, "t": 9, "t.u.v": 9, "t.u.v.b": 10}
