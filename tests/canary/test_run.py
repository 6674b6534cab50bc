import asyncio

import pytest

from specdrift.canary.asking import Model
from specdrift.canary.drift import Drift, run_cases
from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import JudgeSettings
from tests.canary.sample import STORED, stored
from tests.support.repos import Repo


@pytest.fixture
def run(mock, answers):
    def run(path=STORED, **settings):
        return run_cases([path], Model(mock.endpoint(), JudgeSettings(**settings)))[0]

    return run


def test_stored_cases_still_run_and_are_sent_as_jev_watch_sends_them(run, mock):
    assert [trial.status for trial in run()] == ["pass", "pass"]
    parcel, sessions = sorted(mock.requests, key=lambda sent: isinstance(sent["state"], dict))
    assert parcel["state"] == "My parcel is a week late."
    assert parcel["questions"] == {
        "team": {
            "type": "choice",
            "instructions": "Who handles this?",
            "criteria": {"shipping": "Delivery", "billing": "Payment"},
        },
        "urgency": {"type": "score", "instructions": "How urgent is it?", "criteria": ["0", "1"]},
    }
    assert list(sessions["state"]) == ["spec", "code"]
    assert sessions["questions"]["depth"]["criteria"] == ["A stub", "The usual path", "Errors too"]


@pytest.mark.parametrize(
    ("moved", "drifts"),
    [
        ({"team": "billing"}, [Drift("team", "choice", "shipping", "billing")]),
        ({"team": {"shipping": 0.95, "billing": 0.05}, "expires": 0.83, "depth": 1.9}, []),
        ({"team": {"shipping": 0.94, "billing": 0.06}}, [Drift("team", "confidence", 0.9, 0.88)]),
        ({"urgency": 0.02}, [Drift("urgency", "score", 0.97, 0.02, 0.1)]),
        ({"expires": 0.82}, [Drift("expires", "probability", 0.93, 0.82, 0.1)]),
        ({"depth": 2}, [Drift("depth", "score", 1.7, 2, 0.2)]),
        ({"depth": 1.55}, [Drift("depth", "confidence", 0.45, 0.325)]),
        ({"team": {"type": "refusal"}}, [Drift("team", "no_answer", "shipping", None)]),
    ],
)
def test_exactly_what_moved(run, answers, moved, drifts):
    answers |= moved
    assert [drift for trial in run() for drift in trial.drifts] == drifts


def test_a_missing_answer_is_drift_and_an_invalid_one_is_an_error(run, mock, answers):
    respond = mock.respond

    async def without_team(request):
        outcome = await respond(request)
        outcome.content["answers"].pop("team", None)
        return outcome

    mock.respond = without_team
    answers["expires"] = {"type": "noul", "noul": 2}
    parcel, sessions = run()
    assert ([drift.kind for drift in parcel.drifts], sessions.status) == (["no_answer"], "error")


def test_cases_run_at_once(run, mock, tmp_path):
    for number in range(6):
        (tmp_path / f"{number}.json").write_bytes(stored(state=f"Parcel {number}"))
    respond, together = mock.respond, asyncio.Barrier(6)

    async def when_all_are_here(request):
        await together.wait()
        return await respond(request)

    mock.respond = when_all_are_here
    assert [trial.status for trial in run(tmp_path)] == ["pass"] * 6


def test_a_run_past_the_limit_sends_nothing(run, mock):
    with pytest.raises(SpecdriftError, match="max_requests"):
        run(max_requests=1)
    assert mock.requests == []


def test_the_command_is_uncached_uses_the_pin_and_exits_0_1_or_2(canary, repo, mock, answers):
    repo.write({"specdrift.toml": '[judge]\nmodel = "jev-1.14.0"\n', "cases/a.json": stored()})
    code, report = canary("run", "cases")
    assert (code, report["status"], report["models"]) == (0, "pass", ["mock-jev-1.14.0"])

    repo.write({"cases/broken.json": "{"})
    code, report = canary("run", "cases")
    assert (code, [case["status"] for case in report["cases"]]) == (2, ["pass", "error"])

    answers["team"] = "billing"
    code, report = canary("run", "cases")
    assert (code, report["status"], len(mock.requests)) == (1, "drift", 3)
    assert report["cases"][0]["drifts"][0]["actual"] == "billing"


@pytest.mark.parametrize("env", [{}, {"SPECDRIFT_OFFLINE": "1"}])
def test_a_failure_to_start_is_a_document_too(canary, mock, env):
    code, report = canary("run", STORED if env else "gone", **env)
    assert (code, report["errors"][0]["kind"], mock.requests) == (2, "usage", [])


def test_it_reads_well_and_needs_no_repository(tmp_path, mock, answers):
    answers |= {"team": "billing", "urgency": 0.5}
    folder = Repo(tmp_path).write({"a.json": stored(testName="late \x1b[2Jparcel")})
    done = folder.specdrift("canary", "run", "a.json", env=mock.env)
    assert done.returncode == 1
    assert done.stdout.splitlines()[:4] == [
        r"drift  late \x1b[2Jparcel  a.json",
        '  team: the choice moved from "shipping" to "billing"',
        "  urgency: the score moved from 0.97 to 0.5, further than 0.1",
        "  urgency: the confidence is 0, below 0.9",
    ]


def test_jev_watchs_variables_apply_and_each_passing_case_has_a_line(repo, mock, answers):
    env = {"JEV_API_URL": mock.url, "JEV_MODEL": "jev-1.14.0", "TYPESAFE_BASE_URL": ""}
    done = repo.specdrift("canary", "run", STORED, env=env)
    assert [line.split()[0] for line in done.stdout.splitlines()[:2]] == ["pass", "pass"]
    assert {request["model"] for request in mock.requests} == {"jev-1.14.0"}


def test_a_key_in_env_local_is_said_not_to_be_read(repo, mock, answers):
    mock.key = "only-in-the-file"
    repo.write({".env.local": f"JEV_API_KEY={mock.key}\n"})
    done = repo.specdrift("canary", "run", STORED, "--base-url", mock.url)
    assert (done.returncode, ".env.local is not read" in done.stdout) == (2, True)


def test_a_mistyped_flag_gets_the_canarys_own_document(canary):
    code, document = canary("run", "--nope")
    assert (code, set(document)) == (2, {"schema_version", "status", "errors", "warnings", "usage"})


def test_a_tolerance_that_lets_any_answer_pass_is_a_warning(canary, repo):
    repo.write({"wide.json": stored(tolerance=10).decode(), "usual.json": stored().decode()})
    code, report = canary("run", "wide.json", "usual.json")
    warning = "wide.json: the tolerance of urgency is so wide that any answer passes."
    assert (code, report["warnings"]) == (0, [warning])
