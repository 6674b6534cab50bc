import pytest

from specdrift.gate.baseline import Entry
from specdrift.gate.loosened import loosened_entries


def recorded(*probabilities):
    return [Entry("t:a.md#A", "t", "a.md", "ab12", "m", (("q", probabilities),))]


@pytest.mark.parametrize(("old", "new"), [((0.9,), (0.6,)), ((0.1, 0.8, 0.1), (0.1, 0.2, 0.7))])
def test_a_move_in_any_recorded_probability_is_reported(old, new):
    found = loosened_entries(recorded(*old), recorded(*new))
    assert found == {("moves the baseline of", ""): ["t:a.md#A"]}


def test_noise_is_no_move():
    assert loosened_entries(recorded(0.1, 0.8, 0.1), recorded(0.1, 0.75, 0.15)) == {}
