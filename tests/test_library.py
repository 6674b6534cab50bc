"""`specdrift.check()` in a program that lives long, has threads, or passes nonsense."""

import gc
import os
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

import specdrift
from specdrift.store import Store
from tests.support import shop

SPEC = "- REQ-1: An idle session MUST expire after 30 minutes.\n"
CONFIG = '[targets.auth]\nspec = "specs/auth.md"\ncode = ["src/"]\n'


def timeout(minutes):
    return {"src/session.py": f"IDLE_SESSION_MINUTES = {minutes}\n"}


@pytest.fixture
def drifted(repo):
    files = {"specs/auth.md": SPEC, "specdrift.toml": CONFIG, **timeout(30)}
    return repo.commit(files).write(timeout(60))


def test_it_never_forks_its_host(drifted, monkeypatch):
    monkeypatch.setattr(os, "fork", lambda: pytest.fail("forked"))
    assert specdrift.check(drifted.root, diff="HEAD").exit_code == 1


def test_threads_get_the_same_result(drifted):
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda _: specdrift.check(drifted.root, diff="HEAD"), range(24)))
    assert {(result.exit_code, result.verdicts) for result in results} == {(1, results[0].verdicts)}


def test_a_second_thread_is_served_from_the_cache(repo, mock, monkeypatch):
    for name, value in mock.env.items():
        monkeypatch.setenv(name, value)
    mock.answer(shop.model)
    first = specdrift.check(repo.commit(shop.shop()).root)
    with ThreadPoolExecutor(1) as pool:
        second = pool.submit(specdrift.check, repo.root).result()
    assert (first.usage.requests, second.usage.requests, second.status) == (1, 0, "pass")


def test_nothing_of_a_run_is_kept(drifted):
    def stores_after(runs):
        for minutes in runs:
            result = specdrift.check(drifted.write(timeout(minutes)).root, diff="HEAD")
            assert result.exit_code == 1
        gc.collect()
        return sum(isinstance(each, Store) for each in gc.get_objects())

    stores = stores_after(range(100, 103))
    tracemalloc.start()
    try:
        assert stores_after(range(200, 230)) <= stores
        assert tracemalloc.get_traced_memory()[0] < 300_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "arguments",
    [
        {"folder": 3},
        {"folder": "a\0b"},
        {"folder": "no/such/folder"},
        {"paths": [None]},
        {"paths": b"src"},
        {"targets": 7},
        {"diff": 1},
        {"diff": "HEAD", "staged": True},
        {"concurrency": 0},
        {"concurrency": "4"},
        {"config": object()},
        {"judge": "nobody"},
        {"reasoner_command": ["cat"]},
    ],
)
def test_a_bad_argument_is_an_error_in_the_result(drifted, arguments):
    result = specdrift.check(**{"folder": drifted.root, **arguments})
    assert result.exit_code == 2
    assert [error.kind for error in result.errors] == ["usage"]


def test_none_means_not_given(drifted):
    assert specdrift.check(drifted.root, paths=None, targets=None, diff="HEAD").exit_code == 1
