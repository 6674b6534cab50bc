"""Large runs use other cores, and give what one core would."""

import json
import os
import sys
from functools import partial

import pytest

from benchmarks import projects
from specdrift.model.problems import SpecdriftError
from specdrift.pipeline.parallel import cache_ahead, spread
from specdrift.pipeline.session import Session
from tests.support.repos import Repo, Report


def test_a_large_run_finds_drift_in_every_share_cold_and_warm(tmp_path):
    repo = Repo(
        projects.create(tmp_path / "large", targets=22, requirements=22, files=99, functions=0)
    )
    repo.replace("src/area0/part0.py", " * 60\n", " * 61\n")
    repo.replace("src/area21/part0.ts", " * 60_000", " * 61_000")
    cold = repo.check("--offline")
    assert cold.blocking == ["REQ-0-0", "REQ-21-0"]
    assert repo.check("--offline") == cold
    assert b"* 61" not in (repo.root / ".git/specdrift/cache.sqlite").read_bytes()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="workers are forks")
def test_the_share_of_a_worker_that_dies_is_done_all_the_same(repo, monkeypatch):
    monkeypatch.setattr("specdrift.pipeline.parallel.usable_cores", lambda _: 2)
    home = os.getpid()

    def double(number):
        return 2 * number if os.getpid() == home else os._exit(1)

    with Session(str(repo.root)) as session:
        assert spread(session, double, range(5)) == [0, 2, 4, 6, 8]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="workers are forks")
def test_each_task_is_done_once_and_a_failed_one_stops_no_other(repo, monkeypatch):
    monkeypatch.setattr("specdrift.pipeline.parallel.usable_cores", lambda _: 3)

    def task(number):
        if number == 7:
            raise SpecdriftError("spec", "It is faulty.")
        with (repo.root / "done").open("a") as done:
            done.write(f"{number}\n")
        session.store.put(str(number), number)

    wanted = [number for number in range(600) if number != 7]
    with Session(str(repo.root)) as session:
        tasks = [partial(task, number) for number in range(600)]
        cache_ahead(session, tasks[:500], tasks[500:])
        assert sorted(session.store.get_many(map(str, range(600))).values()) == wanted
    assert sorted(map(int, repo.read("done").split())) == wanted


# The command, on so many cores. It says on stderr whether this process judged the facts itself.
_ON_CORES = """
import os, sys
from specdrift.commands.checking import run_and_report
from specdrift.pipeline.options import Options

cores, dies_in = int(sys.argv[1]), sys.argv[2]
os.sched_getaffinity = lambda _: range(cores)
os.register_at_fork(
    after_in_child=lambda: sys.setprofile(
        lambda frame, *_: frame.f_code.co_name == dies_in and os._exit(1)
    )
)
run_and_report(Options(staged=True, offline=True, cache=False), "json")
print("specdrift.judges.facts.judge" in sys.modules, end="", file=sys.stderr)
try:
    os.wait()
    sys.exit("A worker was left.")
except ChildProcessError:
    pass
"""


@pytest.fixture
def drifted(repo):
    areas = ("upload", "export", "search", "login", "backup", "invite", "report", "import")
    for number, area in enumerate(areas, 11):
        spec = f"# {area}\n\n- **REQ-{number}**: The {area} timeout MUST be {number} seconds.\n"
        repo.write({f"specs/{area}.md": spec})
        repo.write({f"src/{area}s.py": f"{area.upper()}_TIMEOUT_SECONDS = {number}\n"})
        repo.write({f"tests/test_{area}.py": f"def test_{area}():\n    assert wait({number})\n"})
    repo.commit({"src/table.py": "A = 1\n"})
    repo.replace("src/uploads.py", "11", "90").replace("tests/test_upload.py", "11", "90")
    repo.replace("src/backups.py", "15", "70")
    return repo.stage({"src/table.py": b"A = 1\n\0"})


def on_cores(repo, cores, dies_in=""):
    done = repo.run(sys.executable, "-c", _ON_CORES, cores, dies_in)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), done.stderr == "True"


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forks")
@pytest.mark.parametrize("cores", [2, 4])
def test_a_worker_judges_the_facts_of_a_change_as_one_core_would(drifted, cores):
    alone, judged_here = on_cores(drifted, 1)
    assert Report(alone, 1).blocking == ["REQ-15", "REQ-11"] and judged_here
    assert [omission["path"] for omission in alone["omitted"]] == ["src/table.py"]
    assert on_cores(drifted, cores) == (alone, False)


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forks")
@pytest.mark.parametrize("dies_in", ["first", "serve", "run_all", "lost_facts"])
def test_a_change_is_still_judged_if_its_worker_dies(drifted, dies_in):
    assert on_cores(drifted, 2, dies_in) == on_cores(drifted, 1)
