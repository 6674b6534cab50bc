"""Known drift over several commits: baselines, fixes, relapses and merges."""

import json

import pytest

from tests.support.shop import GENERATED, WRITTEN, break_refunds, shop

SPEC = """\
    - REQ-01: A password MUST have at least 12 characters.
    - REQ-02: A login MUST respond with status 201.
    """
LOGIN = "def login(request):\n    log(request)\n    return respond(request, status=201)\n"


def minimum(value):
    return {"src/rules.py": f"MIN_PASSWORD_LENGTH = {value}\n"}


def record(repo):
    assert repo.specdrift("baseline", "--reason", "Later").returncode == 0
    return repo


@pytest.fixture
def drifting(repo):
    return record(repo.commit({"specs/auth.md": SPEC, **minimum(8)})).commit()


def says_fixed(report):
    return any("has been fixed" in warning for warning in report["warnings"])


def test_a_fix_is_announced_and_its_undoing_blocks(drifting):
    assert not says_fixed(drifting.check())
    assert says_fixed(drifting.stage(minimum(12)).check("--staged"))
    assert says_fixed(drifting.commit().check())
    assert drifting.stage(minimum(8)).check("--staged").blocking == ["REQ-01"]


def test_a_change_elsewhere_announces_no_fix(drifting):
    assert not says_fixed(drifting.stage({"src/login.py": LOGIN}).check("--staged"))


def test_a_deleted_setting_is_not_called_fixed(drifting):
    [warning] = drifting.commit({"src/rules.py": "x = 1\n"}).check()["warnings"]
    assert "is no longer found" in warning


def test_ground_that_was_gained_is_kept(drifting):
    assert drifting.stage(minimum(11)).check("--staged").only("REQ-01")["reason"] == "known"
    assert drifting.commit().check().only("REQ-01")["reason"] == "known"
    assert drifting.stage(minimum(9)).check("--staged").blocking == ["REQ-01"]


def test_a_full_run_sees_that_drift_is_worse_than_recorded(drifting):
    check = drifting.commit(minimum(1)).check().only("REQ-01")
    assert check["blocking"] and "worse than the baseline" in check["message"]


def test_an_entry_with_no_value_still_applies(drifting):
    entry = json.loads(drifting.read("specdrift.lock").splitlines()[1])
    entry.pop("found", None)
    drifting.commit({"specdrift.lock": f'{{"specdrift_lock": 1}}\n{json.dumps(entry)}\n'})
    assert drifting.check().only("REQ-01")["reason"] == "known"
    assert drifting.stage(minimum(1)).check("--staged").blocking == ["REQ-01"]


def test_a_change_may_record_the_drift_that_it_brings(repo):
    record(repo.commit({"specs/auth.md": SPEC, **minimum(12)}).write(minimum(8)))
    assert repo.stage().check("--staged").only("REQ-01")["reason"] == "known"
    assert repo.stage(minimum(1)).check("--staged").blocking == ["REQ-01"]


def test_another_edit_of_the_lock_revives_no_entry(drifting):
    drifting.commit(minimum(12)).specdrift("waive", "REQ-02", "--reason", "Later")
    assert drifting.stage(minimum(8)).check("--staged").blocking == ["REQ-01"]


@pytest.mark.parametrize("format", ["terminal", "json", "sarif", "junit", "html", "github"])
def test_a_saved_report_excuses_nothing(repo, format):
    spec = """\
        - REQ-01: An idle session MUST expire after 30 minutes.
        - REQ-02: A refused login MUST say "Invalid name or password".
        """
    code = 'IDLE_TIMEOUT = timedelta(minutes=30)\nREFUSED = "Invalid name or password"\n'
    config = '[targets.auth]\nspec = "auth.md"\ncode = ["**"]\n'
    repo.commit({"specdrift.toml": config, "auth.md": spec, "a.py": code})
    repo.replace("a.py", "30", "60").replace("a.py", "Invalid name or password", "No such user")
    repo.specdrift("check", "--diff", "--format", format, "--output", f"saved.{format}")
    assert repo.stage().check("--staged").blocking == ["REQ-01", "REQ-02"]
    assert repo.commit().check().blocking == ["REQ-01"]


def test_the_cache_holds_no_line_of_a_renamed_file(repo):
    repo.commit({"specs/auth.md": SPEC, "src/a.py": LOGIN})
    repo.stage({"src/a.py": None, "src/b.py": LOGIN.replace("201", "200")})
    cold, warm = (repo.check("--staged").only("REQ-02") for _ in range(2))
    assert cold["blocking"] and cold["locations"] == warm["locations"]
    cached = [
        path.read_bytes() for path in repo.root.glob(".git/specdrift*/**/*") if path.is_file()
    ]
    assert cached and not any(b"status=201" in content for content in cached)


def merging(repo, ours, theirs):
    repo.git("switch", "-q", "-c", "topic")
    repo.commit(theirs).git("switch", "-q", "main")
    repo.commit(ours).git("merge", "--no-commit", "topic")
    return repo


def test_a_merge_may_inherit_drift_but_not_worsen_it(repo):
    repo.commit({"specs/auth.md": SPEC, **minimum(12), "src/login.py": LOGIN})
    theirs = minimum(8) | {"src/login.py": LOGIN.replace("201", "200")}
    merging(repo, {"src/login.py": f"import os\n\n\n{LOGIN}"}, theirs)
    assert repo.check("--staged").exit_code == 0
    assert repo.stage(minimum(1)).check("--staged").blocking == ["REQ-01"]


@pytest.mark.parametrize("side", [0, 1])
def test_a_parent_that_lacked_the_code_excuses_nothing(repo, side):
    sides = [{"src/login.py": LOGIN}, {"src/more.py": "x = 1\n"}]
    merging(repo.commit({"specs/auth.md": SPEC, **minimum(12)}), sides[side], sides[1 - side])
    assert repo.check("--staged").exit_code == 0
    assert repo.replace("src/login.py", "201", "200").stage().check("--staged").blocking == [
        "REQ-02"
    ]


def relapse(repo):
    """Refunds were broken, recorded as such and mended, and now break again."""
    assert says_fixed(repo.commit({"src/shop.py": shop()["src/shop.py"]}).check())
    return break_refunds(repo).stage()


@pytest.mark.parametrize("config", [GENERATED, WRITTEN], ids=["generated", "written"])
def test_a_models_failure_that_comes_back_blocks(repo, judge, config):
    record(break_refunds(repo.write(shop(config)))).commit()
    repo.stage({"src/more.py": "x = 1\n"})
    assert repo.check("--staged").only("REQ-01")["reason"] == "known"
    assert relapse(repo).check("--staged").blocking == ["REQ-01"]


@pytest.fixture
def first_format(repo):
    record(repo.commit({"specs/auth.md": SPEC, **minimum(8)}))
    entry = json.loads(repo.read("specdrift.lock").splitlines()[1])
    del entry["found"]
    return repo.commit({"specdrift.lock": f'{{"specdrift_lock": 1}}\n{json.dumps(entry)}\n'})


def test_an_entry_with_no_value_gains_the_one_that_it_was_recorded_with(first_format):
    repo = first_format.commit({"src/login.py": LOGIN})
    repo.git("mv", "src/rules.py", "src/limits.py")
    assert repo.commit().specdrift("baseline").returncode == 0
    assert '"found"' in repo.read("specdrift.lock")


def test_an_entry_with_no_value_takes_a_reason_to_accept_a_worse_one(first_format, tmp_path):
    repo = first_format.commit(minimum(1))
    repo.specdrift("waive", "REQ-02", "--reason", "A later edit of the lock")
    repo.commit().git("clone", "-q", "--depth=1", repo.root.as_uri(), tmp_path / "shallow")
    for folder in (".", tmp_path / "shallow"):
        done = repo.specdrift("baseline", cwd=folder)
        assert done.returncode == 2 and "REQ-01" in done.stdout
    assert record(repo).check().only("REQ-01")["reason"] == "known"


@pytest.mark.parametrize("place", ["svc", "services/auth"])
def test_a_folder_that_moves_with_its_config_is_warned_only_of_real_edits(repo, place):
    config = 'exclude = ["old"]\n\n[targets.auth]\nspec = "auth.md"\ncode = ["src/**"]\n'
    files = {"specdrift.toml": config, "auth.md": SPEC, "src/login.py": LOGIN, **minimum(8)}
    record(repo.commit({f"app/{name}": text for name, text in files.items()})).commit()
    (repo.root / place).parent.mkdir(exist_ok=True)
    repo.git("mv", "app", place)
    for folder in (".", place):
        report = repo.check("--staged", cwd=folder)
        assert (report.exit_code, report["warnings"]) == (0, [])
    repo.specdrift("waive", "REQ-02", "--reason", "Later")
    repo.replace(f"{place}/specdrift.toml", '"old"', '"old", "new"')
    [excludes, waives] = repo.stage().check("--staged")["warnings"]
    assert "excludes new" in excludes and "REQ-02" in waives
    hidden = repo.stage({"specdrift.toml": f'exclude = ["{place}"]\n'}).check("--staged")
    assert "This change removes the config app/specdrift.toml." in hidden["warnings"]
