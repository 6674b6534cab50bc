"""What the gate is given for one question, and what it gives back."""

from typing import NamedTuple

from specdrift.model.questions import Answer
from specdrift.model.results import Reason, Status

Samples = tuple[Answer, ...]

# Nine in ten repeats of one ask differ by less than this.
USUAL_NOISE = 0.05
# The most that two identical asks have been seen to differ by.
WORST_NOISE = 0.40
# A reference stands for a long time, so one noisy answer must not become it.
BASELINE_SAMPLES = 3


class Observed(NamedTuple):
    """Everything known about one question so far."""

    now: Samples
    # For each parent that had the requirement, the samples of each wording asked of its code.
    earlier: tuple[tuple[Samples, ...], ...] = ()
    merge: bool = False
    recorded: Answer | None = None  # the baseline's answer
    recorded_failing: bool = False


class SamplesNeeded(NamedTuple):
    """How many samples the gate wants of each side before it decides."""

    now: int
    before: int = 0


class Decision(NamedTuple):
    """Whether a `fail` blocks is left to the check's level and to `reason`."""

    status: Status
    reason: Reason
    message: str
    answer: Answer | None = None
    reference: float | None = None
    threshold: float | None = None


# Failures that this change is not to blame for.
EXCUSED: tuple[Reason, ...] = ("known", "unbuilt")


def severity(status: Status, reason: Reason) -> int:
    """Drift outranks an error, and an error outranks anything that would let a commit through."""
    if status == "fail":
        return 3 if reason in EXCUSED else 5
    return {"error": 4, "inconclusive": 2, "unjudged": 1}.get(status, 0)


def mean(samples: Samples) -> Answer:
    """The mean of the samples that came from the newest one's model."""
    last = samples[-1]
    alike = from_model(samples, last.model)
    if len(alike) == 1:
        return last
    cached = all(sample.cached for sample in alike)
    if last.type == "noul":
        average = sum(sample.probability or 0.0 for sample in alike) / len(alike)
        return last._replace(probability=round(average, 6), cached=cached)
    averages = tuple(
        (name, round(sum(sample.probabilities[index][1] for sample in alike) / len(alike), 6))
        for index, (name, _) in enumerate(last.probabilities)
    )
    return Answer.from_distribution(last.type, last.model, averages)._replace(cached=cached)


def from_model(samples: Samples, model: str) -> Samples:
    return tuple(sample for sample in samples if sample.model == model)


def show(value: float, beside: float | None = None) -> str:
    """Two decimals, or as many more as it takes to tell `value` from `beside`."""
    for decimals in range(2, 7):
        text = f"{value:.{decimals}f}"
        if beside is None or value == beside or float(text) != round(beside, decimals):
            break
    return text
