import json
import random
import sys
from xml.etree import ElementTree

import pytest
from jevcompat.spec import REQUIREMENTS
from markdown_it import MarkdownIt

from specdrift.judges.systemone.contract import Clause
from specdrift.judges.systemone.keys import Key
from specdrift.model.problems import SpecdriftError
from specdrift.server.conformance.client import ConformanceOptions
from specdrift.server.conformance.rendering import RENDERERS
from specdrift.server.conformance.run import examine, refuse_typesafe
from specdrift.server.mock.catalogue import find_fault
from specdrift.server.mock.violations import VIOLATIONS
from tests.support.oracle import CLAUSES, FAULTS, key_to_show, oracle
from tests.support.servers import KEY

# A body that is not JSON is not in the right shape either.
_ALSO_BREAKS = {
    Clause.JSON_BODY: {Clause.MODEL_LIST},
    Clause.ERROR_JSON: {Clause.MEDIA_TYPE, Clause.VALIDATION_ERROR, Clause.OTHER_ERROR},
}


def having(report, status):
    return {outcome.clause for outcome in report.outcomes if outcome.status == status}


def assert_blames_only(report, clause):
    assert having(report, "fail") - _ALSO_BREAKS.get(clause, set()) == {clause}
    assert report.exit_code == (1 if clause.level == "MUST" else 0)


def test_our_requirements_cover_jevcompats_at_the_same_levels():
    assert {name: clause.level for name, clause in CLAUSES.items()} == {
        name: requirement.level for name, requirement in REQUIREMENTS.items()
    }
    assert set(CLAUSES.values()) == set(Clause)


@pytest.mark.parametrize(("key", "busy_every"), [(None, 0), (Key(KEY, "the test"), 7)])
def test_jevcompats_mock_is_conformant(key, busy_every):
    with oracle(key=key, busy_every=busy_every) as url:
        report = examine(ConformanceOptions(url, key, concurrency=1, sdk=True))
    assert report.status == "conformant"
    assert len(having(report, "pass")) == len(Clause) - (1 if key else 3)


@pytest.mark.parametrize(("seed", "noise"), [(0, 0.05), (1, 0.3), (2, 0.3), (3, 1.0)])
def test_noise_is_not_taken_for_a_leak(seed, noise):
    with oracle(noise=noise, rng=random.Random(seed)) as url:
        report = examine(ConformanceOptions(url, concurrency=1))
    assert (report.status, having(report, "fail")) == ("conformant", set())


def test_a_leak_is_found_through_noise():
    with oracle("id-leaks", noise=0.5) as url:
        assert_blames_only(examine(ConformanceOptions(url, concurrency=1)), Clause.ID_BLIND)


@pytest.mark.parametrize("fault", FAULTS)
def test_each_of_jevcompats_faults_is_reported_under_its_requirement(fault):
    key = key_to_show(FAULTS[fault])
    with oracle(fault, key=key) as url:
        assert_blames_only(examine(ConformanceOptions(url, key, concurrency=4)), FAULTS[fault])


@pytest.mark.parametrize("fault", VIOLATIONS)
def test_each_fault_of_our_mock_breaks_the_requirement_that_it_names(mock, fault):
    key = key_to_show(VIOLATIONS[fault].breaks)
    mock.key = key and key.value
    mock.fault(fault)
    assert_blames_only(examine(ConformanceOptions(mock.url, key)), VIOLATIONS[fault].breaks)


def test_each_of_jevcompats_fault_names_breaks_the_same_requirement_here():
    assert {name: find_fault(name).breaks for name in FAULTS} == FAULTS


def test_the_sdk_finds_what_it_cannot_read(mock, monkeypatch):
    mock.fault("score-fields")
    assert Clause.OFFICIAL_SDK in having(examine(ConformanceOptions(mock.url, sdk=True)), "fail")
    mock.faults.clear()
    monkeypatch.setitem(sys.modules, "typesafe_sdk", None)
    assert examine(ConformanceOptions(mock.url, sdk=True)).status == "incomplete"


@pytest.mark.parametrize(
    ("fault", "code", "said"),
    [
        ("bad-key", 3, "--key"),
        ("redirect", 3, "redirects"),
        ("overloaded", 3, "busy"),
        ("stall", 2, "did not answer"),
    ],
)
def test_a_server_that_cannot_be_tested_is_not_blamed(mock, fault, code, said):
    mock.fault(fault)
    report = examine(ConformanceOptions(mock.url, timeout=0.1 if fault == "stall" else 60))
    assert (report.exit_code, having(report, "fail")) == (code, set())
    assert said in report.stopped


def test_too_much_noise_leaves_the_test_incomplete(mock):
    dice = random.Random(0)
    mock.answer(lambda state, q: float(dice.random() < 0.5) if q["type"] == "noul" else None)
    report = examine(ConformanceOptions(mock.url, concurrency=1))
    assert (report.status, having(report, "fail")) == ("incomplete", set())


def test_reports_show_the_exchange_and_keep_a_servers_words_inert(mock):
    hostile = f"<script>\n# {KEY} \x1b[2J\u202e```"
    mock.answer(lambda state, q: {"type": "noul", "noul": hostile} if q["type"] == "noul" else None)
    report = examine(ConformanceOptions(mock.url, Key(KEY, "the test")))
    rendered = {name: render(report) for name, render in RENDERERS.items()}
    assert "fail  5.1 MUST noul-value" in rendered["terminal"]
    assert 'request  POST /v1/systemone {"model"' in rendered["terminal"]
    assert "reply    200 {" in rendered["terminal"]
    assert not any(bad in text for text in rendered.values() for bad in (KEY, "\x1b", "\u202e"))
    assert "<script>" not in MarkdownIt().render(rendered["markdown"])
    [failed] = [r for r in json.loads(rendered["json"])["requirements"] if r["status"] == "fail"]
    assert (failed["number"], failed["failures"][0]["status"]) == ("5.1", 200)
    assert "not conformant" in "".join(ElementTree.fromstring(rendered["badge"]).itertext())


@pytest.mark.parametrize(
    "url", ["https://api.typesafe.ai", "http://API.TypeSafe.AI.:443/x", "https://typesafe.ai"]
)
def test_typesafes_own_host_is_refused(url):
    with pytest.raises(SpecdriftError, match="terms forbid"):
        refuse_typesafe(url)


def test_the_refusal_comes_before_any_request(mock, monkeypatch):
    monkeypatch.setattr("specdrift.server.conformance.run._TYPESAFE", ".127.0.0.1")
    with pytest.raises(SpecdriftError):
        examine(ConformanceOptions(mock.url))
    assert mock.calls == []
