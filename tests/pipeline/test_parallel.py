"""Large runs use other cores, and give what one core would."""

import os
from functools import partial

import pytest

from benchmarks import projects
from specdrift.model.problems import SpecdriftError
from specdrift.pipeline.parallel import cache_ahead, spread
from specdrift.pipeline.session import Session
from tests.support.repos import Repo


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
