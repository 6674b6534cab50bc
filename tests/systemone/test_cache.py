import time
from contextlib import closing

import pytest

from specdrift.judges.systemone.judge import ALIAS_LIFETIME, AnswerCache, SystemOne
from specdrift.model.questions import Answer
from specdrift.store import Store
from tests.support.asks import CHOICE, NOUL, SCORE, answer, ask, separate

ASKS = [ask(NOUL), ask(CHOICE), ask(SCORE)]


def test_a_later_run_gets_the_same_answers_with_no_request_and_no_key(mock, tmp_path, monkeypatch):
    first = answer(mock.endpoint(), ASKS, Store(str(tmp_path)))
    monkeypatch.setenv("TYPESAFE_API_KEY", "not a usable key")
    renamed = [one._replace(name="renamed") for one in ASKS]
    judge = SystemOne(mock.endpoint(), Store(str(tmp_path)))
    assert list(judge.answer(renamed).values()) == [a._replace(cached=True) for a in first]
    assert (judge.price(ASKS), judge.bodies(ASKS), judge.usage) == ((0, 0, 0), [], (0, 0, 0))
    assert len(mock.requests) == 1


def test_only_the_new_question_is_sent(mock):
    store = Store()
    answer(mock.endpoint(), ASKS[:2], store)
    assert [a.cached for a in answer(mock.endpoint(), ASKS, store)] == [True, True, False]
    assert [q["type"] for q in mock.requests[1]["questions"].values()] == ["score"]


def test_the_key_has_the_endpoint_model_state_question_and_sample(endpoint):
    store = Store()
    AnswerCache(endpoint, store).keep(ask(), Answer("noul", "jev-1.13.0", 0.9))
    assert AnswerCache(endpoint, store).find([ask()])
    for other in (endpoint._replace(base_url="http://127.0.0.1:2"), endpoint._replace(model="m")):
        assert not AnswerCache(other, store).find([ask()])
    described = NOUL._replace(criteria=(("true", "Yes"),))
    assert not AnswerCache(endpoint, store).find([ask(code="x=1"), ask(described), ask(sample=1)])


@pytest.mark.parametrize(
    ("asked", "answered", "lasts"),
    [
        ("jev-1.13.0", "jev-1.13.0", True),
        ("typesafe/jev-1.13", "typesafe/jev-1.13-20260915", True),
        ("jev-latest", "jev-1.13.0", False),
        ("jev-1.13", "jev-1.13.2", False),
        ("jev-1.13.0", "mock-jev-1.13.0", False),
    ],
)
def test_only_a_pinned_models_answers_outlast_a_day(endpoint, monkeypatch, asked, answered, lasts):
    cache, now = AnswerCache(endpoint._replace(model=asked), Store()), time.time()
    cache.keep(ask(), Answer("noul", answered, 0.9))
    monkeypatch.setattr(time, "time", lambda: now + ALIAS_LIFETIME - 600)
    assert cache.find([ask()])
    monkeypatch.setattr(time, "time", lambda: now + ALIAS_LIFETIME + 600)
    assert bool(cache.find([ask()])) is lasts


@pytest.mark.parametrize(
    "entry", [None, "x", (0, 1, (0.5,)), (0, "jev-1.13.0", (2.0,)), (0, "jev-1.13.0", (0, 0, 0))]
)
def test_a_damaged_entry_is_a_miss(endpoint, monkeypatch, entry):
    monkeypatch.setattr(Store, "get_many", lambda self, keys: dict.fromkeys(keys, entry))
    assert AnswerCache(endpoint, Store()).find(ASKS) == {}


def test_a_problem_is_not_cached(mock):
    store = Store()
    mock.fault("refusal", times=1)
    assert answer(mock.endpoint(), [ask()], store)[0].kind == "refusal"
    assert answer(mock.endpoint(), [ask()], store)[0].probability == 0.95


def test_the_cache_holds_no_source_question_or_option(mock, tmp_path):
    answer(mock.endpoint(), [ask(CHOICE, code="PLANTED = 1")], Store(str(tmp_path)))
    saved = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert b"mock-jev" in saved
    assert not any(text in saved for text in (b"PLANTED", b"passwords", b"Hashed"))


def test_an_interrupt_keeps_the_answers_so_far(mock, tmp_path):
    def interrupt(done, total):
        if done == 3:
            raise KeyboardInterrupt

    judge = SystemOne(mock.endpoint(), Store(str(tmp_path)), 1, on_progress=interrupt)
    with pytest.raises(KeyboardInterrupt), closing(judge):
        judge.answer(separate(200))
    assert len(mock.requests) < 200
    assert SystemOne(mock.endpoint(), Store(str(tmp_path))).price(separate(200)).requests == 197
