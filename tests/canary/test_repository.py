"""`canary record` and `canary compare` on a repository's own checks."""

import json

import pytest

from tests.reasoning.sample import SECRET

CONFIG = """
    [judge]
    model = "jev-1.13.0"

    [targets.auth]
    spec = "auth.md"
    code = "/auth.py"

    [targets.auth.rubrics.team]
    choice = "Who handles this?"
    options = { shipping = "Delivery", billing = "Payment" }
    allowed_choices = ["shipping"]

    [targets.auth.rubrics.depth]
    score = "How complete is it?"
    levels = ["A stub", "The usual path", "Errors too"]
    min_score = 1.5
"""
FILES = {
    "specdrift.toml": CONFIG,
    "auth.md": "- REQ-1: A session MUST expire.\n- REQ-2: A token MUST be random.\n",
    "auth.py": f'KEY = "{SECRET}"\n\ndef expire(session):\n    session.end()\n',
}


@pytest.fixture(autouse=True)
def project(repo):
    return repo.commit(FILES)


def test_recorded_cases_ask_what_a_check_asks(canary, repo, mock, answers):
    repo.check(env=mock.env)
    code, report = canary("record", "--samples", "2")
    assert (code, report["written"]) == (
        0,
        [{"path": ".specdrift/canaries/auth.json", "answers": 4}],
    )
    assert SECRET not in repo.read(".specdrift/canaries/auth.json")
    assert canary("run")[0] == 0
    assert len(mock.requests) == 4
    assert len(set(map(json.dumps, mock.requests))) == 1

    repo.write({"auth.py": "def gone(): ...\n"})
    answers["REQ-2"] = 0.5
    code, report = canary("run")
    assert (code, [drift["question"] for drift in report["cases"][0]["drifts"]]) == (1, ["REQ-2"])


def test_code_goes_only_to_the_judge_that_its_own_config_names(canary, repo, mock):
    nested = {f"private/{name}": text.replace("expire(", "hush(") for name, text in FILES.items()}
    local = CONFIG.replace('model = "jev-1.13.0"', 'provider = "llamacpp"')
    repo.write(nested | {"private/specdrift.toml": local})
    code, report = canary("record", "--samples", "1")
    assert (code, len(report["written"])) == (0, 1)
    assert "private/specdrift.toml has another judge" in report["warnings"][0]
    assert "hush" not in str(mock.requests)


@pytest.mark.parametrize("arguments", [["record"], ["compare", "--model", "jev-1.14.0"]])
def test_a_repository_that_asks_no_model_sends_nothing(canary, repo, mock, arguments):
    repo.write({"specdrift.toml": '[targets.auth]\nspec = "auth.md"\n'})
    code, report = canary(*arguments)
    assert (code, mock.requests) == (2, [])
    assert "asks no model" in report["errors"][0]["message"]


def test_compare_shows_the_verdicts_that_flip(canary, repo, mock, answers):
    repo.check(env=mock.env)
    answers |= {"REQ-1": 0.1, "REQ-2": 0.9}  # the old model's are cached, so these are the new's
    arguments = ("compare", "--model", "jev-1.14.0", "--samples", "1")
    code, report = canary(*arguments)
    [flip] = [check for check in report["checks"] if check["flips"]]
    assert (code, len(report["checks"]), flip["key"]) == (1, 4, "auth:auth.md#REQ-1")
    assert (flip["old"]["status"], flip["new"]["blocking"]) == ("pass", True)
    lines = repo.specdrift("canary", *arguments, env=mock.env).stdout.splitlines()
    assert lines[:2] == ["flip  auth:auth.md#REQ-1", "  old  pass: 0.95"]
    assert lines[-1].startswith("1 of 4 verdicts would flip · mock-jev-1.13.0 to mock-jev-1.14.0")
    assert repo.git("status", "--porcelain") == ""


def test_compare_passes_on_agreement_and_errs_on_an_unknown_model(canary):
    assert canary("compare", "--model", "jev-1.14.0")[0] == 0
    code, report = canary("compare", "--model", "jev-typo")
    assert (code, report["checks"], report["errors"][0]["kind"]) == (2, [], "model")


def test_compare_needs_a_model_to_try(repo, mock):
    done = repo.specdrift("canary", "compare", "--model", "", env=mock.env)
    assert (done.returncode, mock.requests) == (2, [])


def test_the_default_folder_is_beside_the_config(repo, mock, answers):
    def paths(folder, *arguments):
        done = repo.specdrift("canary", *arguments, "--json", cwd=folder, env=mock.env)
        report = json.loads(done.stdout)
        assert done.returncode == 0, report
        return [each["path"] for each in report.get("written") or report["cases"]]

    repo.write({"src/a.py": "", "app/src/a.py": ""})
    record = ("record", "--samples", "1")
    assert paths("src", *record) == paths("src", "run") == ["../.specdrift/canaries/auth.json"]
    assert paths(".", "run") == [".specdrift/canaries/auth.json"]

    repo.write({f"app/{name}": text for name, text in FILES.items()})
    assert paths("app/src", *record) == ["../.specdrift/canaries/auth.json"]

    # As the first release wrote them when it was run there.
    repo.write({"src/.specdrift/canaries/own.json": repo.read(".specdrift/canaries/auth.json")})
    assert paths("src", "run") == [".specdrift/canaries/own.json"]
