import pytest

from benchmarks.noise import blocked_commits, gate
from specdrift.gate import generated
from specdrift.gate.decisions import Observed, SamplesNeeded
from specdrift.model.questions import Answer
from specdrift.model.settings import GateSettings
from tests.support.recorded import RECORDED


def noul(probability, model="m"):
    return Answer("noul", model, probability)


def steady(now, before=None, recorded=None, **options):
    return gate(lambda: now, before and (lambda: before), recorded, **options)[:2]


@pytest.mark.parametrize(("yes_is_right", "intact", "broken"), RECORDED)
def test_recorded_breaks_block_and_intact_answers_do_not(yes_is_right, intact, broken):
    if not yes_is_right:
        intact, broken = round(1 - intact, 2), round(1 - broken, 2)
    assert steady(broken, before=intact) == ("fail", "fall")
    assert steady(intact, before=intact) == ("pass", "holds")


@pytest.mark.parametrize(
    ("now", "before", "recorded", "expected"),
    [
        (0.70, 0.95, None, ("fail", "fall")),
        (0.71, 0.95, None, ("inconclusive", "uncertain")),
        (0.30, 0.40, None, ("fail", "fall")),
        (0.30, 0.39, None, ("inconclusive", "uncertain")),
        (0.15, 0.30, None, ("fail", "known")),
        (0.05, 0.30, None, ("fail", "fall")),
        (0.30, None, None, ("fail", "threshold")),
        (0.31, None, None, ("inconclusive", "uncertain")),
        (0.55, 0.75, 0.95, ("fail", "fall")),
        (0.55, 0.95, 0.60, ("fail", "fall")),
        (0.10, None, 0.12, ("fail", "known")),
    ],
)
def test_the_table(now, before, recorded, expected):
    assert steady(now, before, recorded) == expected


def test_a_low_answer_on_a_slice_or_ahead_of_the_code_does_not_block():
    assert steady(0.1, whole=False) == ("inconclusive", "uncertain")
    assert steady(0.1, unbuilt=True) == ("fail", "unbuilt")


def decide(**observed):
    return generated.decide(Observed(**observed), GateSettings(), whole=True)


def test_a_clear_break_takes_no_second_sample_and_a_near_one_takes_it_on_both_sides():
    assert decide(now=(noul(0.05),), earlier=(((noul(0.95),),),)).reason == "fall"
    assert decide(now=(noul(0.68),), earlier=(((noul(0.95),),),)) == SamplesNeeded(2, before=2)


def test_answers_of_another_model_are_no_reference():
    assert decide(now=(noul(0.6),), recorded=noul(0.95, "older")).status == "inconclusive"
    assert decide(now=(noul(0.6),), earlier=(((noul(0.95, "older"),),),)).before == 2


def test_a_merge_answers_only_for_what_is_worse_than_in_both_parents():
    parents = (((noul(0.95),),), ((noul(0.1),),))
    outcome = decide(now=(noul(0.1),), earlier=parents, merge=True, recorded=noul(0.95))
    assert outcome.reason == "known"


def test_noise_blocks_under_one_in_a_thousand_harmless_commits():
    assert blocked_commits(commits=4000, seed=1) < 4
