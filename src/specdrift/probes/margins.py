"""How far apart a model put intact and broken code, and a threshold that lies between them."""

from collections.abc import Sequence

from specdrift.gate.decisions import USUAL_NOISE, show
from specdrift.model.questions import Answer, Thresholds
from specdrift.model.results import Verdict
from specdrift.model.settings import GateSettings
from specdrift.probes.outcomes import Separation, Setting

Suggestion = dict[str, Setting]

# By whether a higher figure is better: the bounds that lie between intact and broken code.
_BOUNDS = {
    True: ("fail_below", "min_probability", "min_score"),
    False: ("max_probability", "fail_above", "pass_below", "fail_at_or_above", "max_score"),
}


def separation(pairs: Sequence[tuple[Verdict, Verdict]], gate: GateSettings) -> Separation | None:
    """`pairs` are one check's verdicts, intact and broken. None where no model answered both."""
    answers = [both for pair in pairs if (both := _answers(*pair))]
    if not answers:
        return None
    written = pairs[0][0].check.thresholds
    limits = written or Thresholds(min_probability=gate.pass_at)
    is_choice = answers[0][0].type == "choice"
    found = _by_choices(answers, limits) if is_choice else _by_figures(answers, limits)
    in_force = all(getattr(written, name, None) == value for name, value in found.suggestion)
    return found._replace(in_force=bool(found.suggestion) and in_force)


def _answers(intact: Verdict, broken: Verdict) -> tuple[Answer, Answer] | None:
    if not intact.answer or not broken.answer or intact.answer.model != broken.answer.model:
        return None
    # Of several generated questions, each side reports its own worst. Compare like with like.
    if broken.check.thresholds is None and broken.reference is not None:
        return intact.answer._replace(probability=broken.reference), broken.answer
    return intact.answer, broken.answer


def _figure(answer: Answer) -> float:
    return (answer.score if answer.type == "score" else answer.probability) or 0.0


def _by_figures(answers: list[tuple[Answer, Answer]], limits: Thresholds) -> Separation:
    given = {name: value for name, value in limits._asdict().items() if value is not None}
    sides = [up for up, names in _BOUNDS.items() if given.keys() & set(names)]
    figures = [(_figure(intact), _figure(broken)) for intact, broken in answers]
    # With bounds on both sides or neither, the break shows which side matters.
    up = sides[0] if len(sides) == 1 else figures[0][1] <= figures[0][0]
    intact = (min if up else max)(figure for figure, _ in figures)
    broken = (max if up else min)(figure for _, figure in figures)
    margin = round(intact - broken if up else broken - intact, 6)
    found = Separation(margin, show(intact, broken), show(broken, intact))
    # A score's scale is as long as its levels, and its noise grows with it.
    room = USUAL_NOISE * max(1, len(answers[0][0].probabilities) - 1)
    if found.margin < round(2 * room, 6):
        return found
    low, high = min(intact, broken) + room, max(intact, broken) - room
    bounds = {name: given[name] for name in _BOUNDS[up] if name in given}
    bounds = bounds or {"min_score" if up else "max_score": (low + high) / 2}
    suggestion: Suggestion = {name: _within(value, low, high) for name, value in bounds.items()}
    confidence = min(answer.confidence or 0.0 for answer, _ in answers)
    return found._replace(suggestion=tuple((suggestion | _eased(limits, confidence)).items()))


def _by_choices(answers: list[tuple[Answer, Answer]], limits: Thresholds) -> Separation:
    options = [option for option, _ in answers[0][0].probabilities]
    blocked = limits.blocked_choices or ()
    accepted = {option for option in limits.allowed_choices or options if option not in blocked}
    good, bad = ({answer.choice or "" for answer in side} for side in zip(*answers, strict=True))
    wanted = (accepted - bad) | good

    def share(answer: Answer) -> float:
        return sum(p for option, p in answer.probabilities if option in wanted)

    intact = min((answer for answer, _ in answers), key=share)
    broken = max((answer for _, answer in answers), key=share)
    margin = round(share(intact) - share(broken), 6)
    found = Separation(margin, repr(intact.choice), repr(broken.choice))
    suggestion: Suggestion = {}
    if limits.allowed_choices or wanted != accepted:
        suggestion["allowed_choices"] = _ordered(wanted, limits.allowed_choices or (), options)
    if blocked:
        suggestion["blocked_choices"] = tuple(option for option in blocked if option not in wanted)
    sure = min(answer.confidence or 0.0 for answer, _ in answers)
    # Where a break gets an intact answer, only a loss of confidence can tell them apart.
    doubts = [answer.confidence or 0.0 for _, answer in answers if answer.choice in good]
    gap = sure - max(doubts) if doubts else margin
    if round(gap, 6) < 2 * USUAL_NOISE:
        return found
    suggestion |= _eased(limits, sure)
    if doubts:
        low, high = max(doubts) + USUAL_NOISE, sure - USUAL_NOISE
        suggestion["min_confidence"] = _within(limits.min_confidence or (low + high) / 2, low, high)
    elif not suggestion:
        suggestion["min_confidence"] = limits.min_confidence or 0.0
    return found._replace(suggestion=tuple(suggestion.items()))


def _eased(limits: Thresholds, confidence: float) -> Suggestion:
    """A `min_confidence` that the intact answer misses would fail it, whatever else is set."""
    if limits.min_confidence is None or confidence >= limits.min_confidence:
        return {}
    return {"min_confidence": round(max(0.0, confidence - USUAL_NOISE), 2)}


def _within(value: float, low: float, high: float) -> float:
    """Moved no further than it must: subtler breaks than the probe may lie just beyond it."""
    if round(low, 6) <= value <= round(high, 6):
        return value
    return round(min(max(value, low), high), 2)


def _ordered(wanted: set[str], written: Sequence[str], options: list[str]) -> tuple[str, ...]:
    return tuple(option for option in dict.fromkeys([*written, *options]) if option in wanted)
