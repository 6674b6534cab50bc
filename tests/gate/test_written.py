import pytest

from specdrift.gate import written
from specdrift.gate.decisions import Observed, SamplesNeeded
from specdrift.model.questions import Answer, Thresholds
from tests.support.recorded import RECORDED


def noul(probability, model="m"):
    return Answer("noul", model, probability)


def spread(type, **shares):
    return Answer.from_distribution(type, "m", tuple(shares.items()))


def settled(answer, observed=None, **limits):
    """The decision once a steady model has been sampled as often as the gate likes."""
    observed = (observed or Observed(()))._replace(now=(answer,) * 3)
    return written.decide(observed, Thresholds(**limits))


@pytest.mark.parametrize(("yes_is_right", "intact", "broken"), RECORDED)
def test_recorded_answers_pass_intact_and_fail_broken(yes_is_right, intact, broken):
    limits = {"min_probability": 0.85} if yes_is_right else {"max_probability": 0.30}
    assert settled(noul(intact), **limits).status == "pass"
    assert settled(noul(broken), **limits)[:2] == ("fail", "threshold")


@pytest.mark.parametrize(
    ("probability", "limits", "status"),
    [
        (0.85, {"min_probability": 0.85}, "pass"),
        (0.30, {"max_probability": 0.30}, "pass"),
        (0.50, {"min_probability": 0.85, "fail_below": 0.5}, "inconclusive"),
        (0.49, {"min_probability": 0.85, "fail_below": 0.5}, "fail"),
        (0.60, {"max_probability": 0.3, "fail_above": 0.6}, "inconclusive"),
        (0.61, {"max_probability": 0.3, "fail_above": 0.6}, "fail"),
        (0.29, {"pass_below": 0.3, "fail_at_or_above": 0.75}, "pass"),
        (0.30, {"pass_below": 0.3, "fail_at_or_above": 0.75}, "inconclusive"),
        (0.75, {"pass_below": 0.3, "fail_at_or_above": 0.75}, "fail"),
    ],
)
def test_the_edges_of_each_bound(probability, limits, status):
    assert settled(noul(probability), **limits).status == status


def test_a_near_miss_is_shown_with_enough_decimals():
    assert settled(noul(0.849), min_probability=0.85).message == "probability 0.849 is below 0.85"


def test_only_a_failure_near_its_threshold_is_sampled_again_and_the_mean_decides():
    limits = Thresholds(min_probability=0.85)
    assert written.decide(Observed((noul(0.82),)), limits) == SamplesNeeded(2)
    assert written.decide(Observed((noul(0.08),)), limits).status == "fail"
    assert written.decide(Observed((noul(0.86),)), limits).status == "pass"
    assert written.decide(Observed((noul(0.82), noul(0.92))), limits).status == "pass"


def test_choices():
    plain = spread("choice", hashed=0.3, plain=0.4, none=0.3)
    assert settled(plain, allowed_choices=("plain", "none")).status == "pass"
    assert settled(plain, blocked_choices=("plain",)).status == "fail"
    assert "confidence" in settled(plain, allowed_choices=("plain",), min_confidence=0.5).message


def test_an_unsure_answer_does_not_hide_a_wrong_choice():
    unsure = spread("choice", hashed=0.33, plain=0.34, none=0.33)
    assert settled(unsure, allowed_choices=("hashed",), min_confidence=0.9).status == "fail"


def test_scores():
    middling = spread("score", **{"0": 0.1, "1": 0.6, "2": 0.3})
    assert settled(middling, min_score=1.2).status == "pass"
    assert settled(middling, min_score=1.5).message == "score 1.20 is below 1.5"
    assert settled(middling, max_score=1.0).status == "fail"


@pytest.mark.parametrize(("now", "reason"), [(0.7, "known"), (0.56, "known"), (0.3, "threshold")])
def test_a_recorded_failure_is_excused_while_it_is_no_worse(now, reason):
    recorded = Observed((), recorded=noul(0.6), recorded_failing=True)
    assert settled(noul(now), recorded, min_probability=0.85).reason == reason


@pytest.mark.parametrize("merge", [False, True])
@pytest.mark.parametrize(
    ("before", "reason"), [(0.6, "known"), (0.8, "threshold"), (1, "threshold")]
)
def test_a_recorded_failure_may_not_fall_behind_the_code_before(merge, before, reason):
    earlier = (((noul(before),) * 3,),)
    observed = Observed((), earlier, merge, recorded=noul(0.6), recorded_failing=True)
    assert settled(noul(0.6), observed, min_probability=0.85).reason == reason
