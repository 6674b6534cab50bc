"""Holding an answer against the thresholds that a user or a rule wrote."""

from collections.abc import Iterator
from typing import NamedTuple

from specdrift.gate.decisions import (
    BASELINE_SAMPLES,
    USUAL_NOISE,
    WORST_NOISE,
    Decision,
    Observed,
    SamplesNeeded,
    from_model,
    mean,
    show,
)
from specdrift.model.questions import Answer, Thresholds

# A failure by less than this may be noise, so the question is asked again before it blocks.
SECOND_SAMPLE_MARGIN = 0.15


class ThresholdBreach(NamedTuple):
    """`distance` is how far the answer is from not failing, on a scale of 0 to 1."""

    fails: bool  # false: it lies in the inconclusive band
    distance: float
    message: str
    threshold: float | None = None


def decide(observed: Observed, thresholds: Thresholds) -> Decision | SamplesNeeded:
    answer = mean(observed.now)
    breach = _worst_breach(answer, thresholds)
    if breach is None:
        return Decision("pass", "holds", _describe(answer), answer, None, _bound(thresholds))
    recorded = observed.recorded
    if recorded is not None and recorded.model != answer.model:
        recorded = None
    reference = None if recorded is None else _figure(recorded)
    decision = Decision("fail", "threshold", breach.message, answer, reference, breach.threshold)
    if not breach.fails:
        return decision._replace(status="inconclusive", reason="uncertain")

    accepted = 0.0  # how large a breach the baseline, or the code before, excuses
    if observed.recorded_failing:
        # Another model's figure cannot show that it got worse.
        accepted = 1.0 if recorded is None else _tolerated(recorded, thresholds)
    parents = [wordings[0] for wordings in observed.earlier]
    if parents and (observed.merge or accepted):
        if not all(parents):
            return SamplesNeeded(len(observed.now), before=1)
        alike = [same for samples in parents if (same := from_model(samples, answer.model))]
        before = max((_tolerated(mean(same), thresholds) for same in alike), default=accepted)
        # One noisy answer about the old code must not undo what the baseline accepts.
        if before < breach.distance <= accepted and min(map(len, parents)) < BASELINE_SAMPLES:
            return SamplesNeeded(BASELINE_SAMPLES, before=BASELINE_SAMPLES)
        accepted = before if observed.merge else min(accepted, before)
    if accepted and breach.distance <= accepted:
        return decision._replace(reason="known")
    # The mean that the baseline recorded must be able to excuse one wild sample of its own.
    unsettled = recorded is not None and len(observed.now) < BASELINE_SAMPLES
    if unsettled and breach.distance - accepted <= WORST_NOISE:
        return SamplesNeeded(BASELINE_SAMPLES)
    if len(observed.now) < 2 and breach.distance - accepted <= SECOND_SAMPLE_MARGIN:
        return SamplesNeeded(2)
    return decision


def _describe(answer: Answer) -> str:
    if answer.type == "choice":
        return f"the answer is {answer.choice!r}"
    noun = "score" if answer.type == "score" else "probability"
    return f"{noun} {show(_figure(answer) or 0.0)}"


def _figure(answer: Answer) -> float | None:
    return answer.score if answer.type == "score" else answer.probability


def _bound(limits: Thresholds) -> float | None:
    """The one that a report shows beside a pass."""
    bounds = [limits.min_probability, limits.max_probability, limits.pass_below]
    bounds += [limits.min_score, limits.max_score]
    return next((bound for bound in bounds if bound is not None), None)


def _tolerated(earlier: Answer, limits: Thresholds) -> float:
    """The largest breach that is no worse than this answer's, allowing for noise."""
    breach = _worst_breach(earlier, limits)
    return round(breach.distance + USUAL_NOISE, 6) if breach and breach.fails else 0.0


def _worst_breach(answer: Answer, limits: Thresholds) -> ThresholdBreach | None:
    return max(_breaches(answer, limits), key=lambda b: (b.fails, b.distance), default=None)


def _breaches(answer: Answer, limits: Thresholds) -> Iterator[ThresholdBreach]:
    if (p := answer.probability) is not None:
        yield from _outside("probability", p, "below", limits.min_probability, limits.fail_below)
        yield from _outside("probability", p, "above", limits.max_probability, limits.fail_above)
        yield from _violation(p, limits)
    if answer.score is not None:
        scale = len(answer.probabilities) - 1
        yield from _outside("score", answer.score, "below", limits.min_score, scale=scale)
        yield from _outside("score", answer.score, "above", limits.max_score, scale=scale)
    if answer.choice is not None:
        yield from _unwanted_choice(answer, answer.choice, limits)
    if answer.confidence is not None:
        yield from _outside("confidence", answer.confidence, "below", limits.min_confidence)


def _outside(
    noun: str,
    value: float,
    side: str,
    bound: float | None,
    fail_at: float | None = None,
    scale: int = 1,
) -> Iterator[ThresholdBreach]:
    sign = 1 if side == "above" else -1
    if bound is None or sign * (value - bound) <= 0:
        return
    distance = sign * (value - (bound if fail_at is None else fail_at))
    message = f"{noun} {show(value, bound)} is {side} {bound:g}"
    yield ThresholdBreach(distance > 0, round(distance / scale, 6), message, bound)


def _violation(probability: float, limits: Thresholds) -> Iterator[ThresholdBreach]:
    low, high = limits.pass_below, limits.fail_at_or_above
    if low is None or high is None or probability < low:
        return
    fails = probability >= high
    place = f"is at or above {high:g}" if fails else f"lies between {low:g} and {high:g}"
    message = f"probability {show(probability, high)} {place}"
    yield ThresholdBreach(fails, round(probability - high, 6), message, high)


def _unwanted_choice(answer: Answer, choice: str, limits: Thresholds) -> Iterator[ThresholdBreach]:
    shares = dict(answer.probabilities)
    wanted = limits.passing_choices(shares)
    if choice not in wanted:
        lead = shares[choice] - max((shares.get(option, 0.0) for option in wanted), default=0.0)
        message = f"the answer is {choice!r}, not {' or '.join(map(repr, wanted))}"
        # Each point that the leader loses, the runner-up may gain.
        yield ThresholdBreach(True, round(lead / 2, 6), message)
