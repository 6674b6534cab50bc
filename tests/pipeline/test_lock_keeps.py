"""The lock loses nothing."""

import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from specdrift.model.problems import SpecdriftError
from specdrift.pipeline.options import Options
from specdrift.pipeline.recording import record, waive
from specdrift.pipeline.session import Session
from tests.support.repos import Repo

LOCK = "specdrift.lock"
SPEC = """\
# Auth

- REQ-01: An upload MUST be at most 10 MB (`MAX_UPLOAD_BYTES`).
- REQ-02: A session MUST be logged.
"""
CONFIG = '[targets.auth]\nspec = "docs/specs/auth.md"\ncode = ["src/**"]\n'
BILLING = '[targets.billing]\nspec = "docs/specs/billing.md"\ncode = ["src/**"]\n'
FILES = {
    "specdrift.toml": CONFIG,
    "docs/specs/auth.md": SPEC,
    "docs/specs/billing.md": "- BILL-01: An invoice MUST be sent.\n",
    "src/upload.py": "MAX_UPLOAD_BYTES = 25 * 1024 * 1024\n",
    "src/other.py": "x = 1\n",
}
HIDING_EDITS = [
    SPEC.encode("utf-16"),
    b"",
    SPEC.replace("- REQ-02", "```\n- REQ-02"),
    SPEC.replace("- REQ-02", "\n<!--\n- REQ-02"),
    SPEC.replace("- REQ-02: A", "<<<<<<< HEAD\n- REQ-02: Any") + "=======\n>>>>>>> b\n",
]


def entries(repo, path=LOCK):
    lines = map(json.loads, repo.read(path).splitlines()[1:])
    return {line["key"].partition("#")[2]: line for line in lines}


def run(repo, *argv, **options):
    done = repo.specdrift(*argv, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def locked(repo, files=FILES, cwd="."):
    run(repo.commit(files), "baseline", "--reason", "Known", cwd=cwd)
    run(repo, "waive", "REQ-02", "--reason", "Later", cwd=cwd)
    return repo.commit()


def test_a_waiver_comes_and_goes_and_the_known_drift_stays(repo):
    before = locked(repo).read(LOCK)
    for reason in ("First", "Second"):
        run(repo, "waive", "REQ-01", "--reason", reason)
        run(repo, "baseline")
        assert repo.check().only("REQ-01")["message"] == reason
    run(repo, "waive", "REQ-01", "--remove")
    assert repo.read(LOCK) == before


def test_another_wrong_value_takes_a_reason_and_is_reported(repo):
    old = entries(locked(repo))["REQ-01"]["found"]
    assert repo.replace("src/upload.py", "25", "90").specdrift("baseline").returncode == 2
    run(repo, "baseline", "--reason", "Videos")
    entry = entries(repo)["REQ-01"]
    assert entry["found"] != old and entry["reason"] == "Known; Videos"
    report = repo.stage().check("--staged")
    assert report.exit_code == 0 and "accepts another value" in report["warnings"][0]


@pytest.mark.parametrize("order", [1, -1])
def test_both_sides_of_a_merge_are_kept(repo, order):
    known = entries(locked(repo))["REQ-01"]
    waiver = {k: known[k] for k in ("key", "target", "path", "wording")}
    waiver |= {"waived": True, "reason": "Theirs"}
    lapsed = waiver | {"wording": "0" * 16, "reason": "Old text"}
    lines = [known, waiver, lapsed][::order]
    repo.write({LOCK: "".join(f"{json.dumps(line)}\n" for line in lines)})
    assert repo.check().only("REQ-01")["message"] == "Theirs"
    run(repo, "baseline")
    run(repo, "waive", "REQ-01", "--remove")
    assert entries(repo) == {"REQ-01": known}


def test_a_lock_outside_a_sparse_checkout_is_read_from_git(repo):
    locked(repo, {f"pkg/{name}": text for name, text in FILES.items()} | {"a/x": ""}, "pkg")
    repo.git("sparse-checkout", "set", "a")
    run(repo, "baseline")
    assert not (repo.root / "pkg").exists()
    assert "--sparse" in run(repo, "waive", "REQ-01", "--reason", "Too")
    assert [e["reason"] for e in entries(repo, f"pkg/{LOCK}").values()] == ["Too", "Later"]
    run(repo, "baseline")
    repo.git("add", "--sparse", f"pkg/{LOCK}")
    assert repo.check().only("REQ-01")["message"] == "Too"


@pytest.mark.parametrize("place", ["billing.toml", "../billing.toml"])
@pytest.mark.parametrize("config", [CONFIG, None])
@pytest.mark.parametrize(
    ("other", "name"),
    [
        (BILLING, "BILL-01"),
        (CONFIG.replace("targets.auth", "targets.second"), "second:docs/specs/auth.md#REQ-02"),
    ],
)
def test_two_configs_share_a_lock(repo, place, config, other, name):
    files = {path: text for path, text in (FILES | {"specdrift.toml": config}).items() if text}
    locked(repo, files | {place: f"discover = false\n{other}"})
    run(repo, "waive", name, "--reason", "Theirs", "--config", place)
    before = set(repo.read(LOCK).splitlines()[1:])
    assert len(before) == 3
    for flags in (["--config", place], []):
        run(repo, "baseline", "--reason", "Also", *flags)
        assert before <= set(repo.read(LOCK).splitlines())
    assert repo.check()["warnings"] == []


def test_a_python_config_may_name_any_target(repo):
    config = """\
        from specdrift import Config, Target

        names = ["BILLING".lower()]
        config = Config(targets={n: Target(spec=f"docs/specs/{n}.md") for n in names})
        """
    locked(repo, FILES | {"more.py": config})
    run(repo, "waive", "BILL-01", "--reason", "Theirs", "--config", "more.py")
    run(repo, "baseline")
    assert "BILL-01" in entries(repo)


@pytest.mark.parametrize("text", HIDING_EDITS)
@pytest.mark.parametrize("config", [CONFIG, ""])
def test_a_spec_that_is_half_edited_keeps_its_entries(repo, text, config):
    before = entries(locked(repo, FILES | {"specdrift.toml": config}))
    repo.write({"docs/specs/auth.md": text}).specdrift("baseline")
    assert entries(repo) == before


@pytest.mark.parametrize(
    "edit",
    [
        {"specdrift.toml": CONFIG + "planned = true\n" + BILLING},
        {"src/upload.py": b"\0" + FILES["src/upload.py"].encode()},
    ],
)
def test_drift_that_was_not_looked_at_stays_known(repo, edit):
    before = locked(repo).read(LOCK)
    repo.write(edit).specdrift("baseline")
    assert repo.read(LOCK) == before


@pytest.mark.parametrize(
    ("edit", "left"),
    [
        ({"src/upload.py": "MAX_UPLOAD_BYTES = 10 * 1024 * 1024\n"}, ["REQ-02"]),
        ({"docs/specs/auth.md": SPEC.partition("- REQ-02")[0]}, ["REQ-01"]),
        ({"docs/specs/auth.md": SPEC.replace("logged", "audited")}, ["REQ-01"]),
        ({"specdrift.toml": f"discover = false\n{BILLING}"}, []),
        ({"specdrift.toml": BILLING, "docs/specs/auth.md": None}, []),
    ],
)
def test_an_entry_goes_with_proof(repo, edit, left):
    run(locked(repo).write(edit), "baseline")
    assert list(entries(repo)) == left


@pytest.mark.parametrize("config", [CONFIG.replace("auth.md", "*.md"), ""])
def test_a_waiver_follows_its_requirement_when_a_spec_is_split(repo, config):
    locked(repo, FILES | {"specdrift.toml": config})
    stays, _, goes = SPEC.partition("- REQ-02")
    repo.write({"docs/specs/auth.md": stays, "docs/specs/logs.md": f"- REQ-02{goes}"})
    run(repo, "baseline")
    assert entries(repo)["REQ-02"]["path"] == "docs/specs/logs.md"
    assert repo.check().statuses["REQ-02"] == "waived"


PASSING_STATES = [
    *({"docs/specs/auth.md": text} for text in HIDING_EDITS),
    {"specdrift.toml": CONFIG + "planned = true\n"},
    {"specdrift.toml": CONFIG.replace("targets.auth", "targets.renamed")},
    {"specdrift.toml": None},
    {"src/upload.py": b"\0"},
    {"docs/specs/auth.md": SPEC.replace("REQ-0", "REQ-1")},
    {},
]
RUNS = [{}, {"config": "billing.toml"}, {"targets": ("billing",)}, {"paths": ("src/other.py",)}]


@settings(
    max_examples=15,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(st.lists(st.tuples(st.sampled_from(PASSING_STATES), st.sampled_from(RUNS)), max_size=5))
def test_no_run_in_a_passing_state_loses_a_waiver_or_known_drift(tmp_path_factory, steps):
    files = FILES | {"billing.toml": f"discover = false\n{BILLING}"}
    repo = Repo.create(tmp_path_factory.mktemp("lock")).commit(files)
    options = Options(offline=True)

    def in_session(command, *arguments):
        with Session(str(repo.root)) as session:
            command(session, *arguments)

    in_session(record, options, "Known")
    in_session(waive, options, "REQ-02", "Later")
    in_session(waive, options._replace(config="billing.toml"), "BILL-01", "Theirs")
    before = repo.read(LOCK)
    for edit, flags in steps:
        repo.write(edit)
        with suppress(SpecdriftError):
            in_session(record, options._replace(**flags), "")
        repo.write(files)
    in_session(record, options, "")
    assert repo.read(LOCK) == before
