"""Reading the answer to a question that nobody tuned, by how far it fell."""

from specdrift.gate.decisions import (
    WORST_NOISE,
    Decision,
    Observed,
    SamplesNeeded,
    from_model,
    mean,
    show,
)
from specdrift.model.settings import GateSettings

MAX_SAMPLES = 6  # of each side, for a verdict that is too close to call


def decide(
    observed: Observed, settings: GateSettings, *, whole: bool, unbuilt: bool = False
) -> Decision | SamplesNeeded:
    """`whole`: the judge saw all the code. `unbuilt`: the spec may be ahead of the code."""
    answer = mean(observed.now)
    now = answer.probability or 0.0
    taken = len(observed.now)

    def decided(decision: Decision) -> Decision:
        return decision._replace(answer=answer, threshold=settings.pass_at)

    if now >= settings.pass_at:
        return decided(Decision("pass", "holds", f"probability {show(now)}"))
    # An alias may have moved since "before" was cached, so ask until one model answers both.
    unmatched = [
        len(samples)
        for parent in observed.earlier
        for samples in parent
        if not from_model(samples, answer.model) and len(samples) < MAX_SAMPLES
    ]
    if unmatched:
        count = max(unmatched) + 1
        return SamplesNeeded(max(taken, count), before=count)

    reference = _reference(observed, answer.model)
    is_low = now <= settings.fail_at
    was_low = observed.recorded_failing if reference is None else reference <= settings.fail_at
    shown = f"probability {show(now, settings.pass_at)}"
    if reference is not None and (margin := _fall_margin(now, reference, settings)) >= 0:
        message = f"probability fell from {show(reference)} to {show(now)}"
        decision = Decision("fail", "fall", message, reference=reference)
    elif is_low and was_low:
        return decided(Decision("fail", "known", f"{shown}, as low as before", reference=reference))
    elif is_low and reference is None and whole:
        if unbuilt:
            return decided(Decision("fail", "unbuilt", f"{shown}: not built yet"))
        margin = settings.fail_at - now
        decision = Decision("fail", "threshold", f"{shown} is {settings.fail_at:g} or less")
    else:
        message = f"{shown} is below {settings.pass_at:g}"
        return decided(Decision("inconclusive", "uncertain", message, reference=reference))

    # One wild sample moves a mean by at most this much.
    if taken < MAX_SAMPLES and margin < WORST_NOISE / taken:
        count = 2 if taken == 1 else MAX_SAMPLES
        return SamplesNeeded(count, before=count)
    return decided(decision)


def _reference(observed: Observed, model: str) -> float | None:
    """What a fall is measured from: the higher of the answer before and the baseline's."""
    parents = []
    for wordings in observed.earlier:
        alike = filter(None, (from_model(samples, model) for samples in wordings))
        if means := [mean(samples).probability or 0.0 for samples in alike]:
            parents.append(max(means))
    # A merge answers only for what is worse than in every parent.
    candidates = [min(parents)] if parents else []
    recorded = observed.recorded
    if recorded and recorded.model == model and not (observed.merge and parents):
        candidates.append(recorded.probability or 0.0)
    return max(candidates, default=None)


def _fall_margin(now: float, reference: float, settings: GateSettings) -> float:
    """How far past blocking the fall is; negative where it does not block."""
    fall = reference - now
    margin = fall - settings.fall
    if reference > settings.fail_at:
        margin = max(margin, min(fall - settings.crossing_fall, settings.fail_at - now))
    return round(margin, 6)
