"""An answer held against the question that it answers. Both are as they are on the wire."""

from collections.abc import Iterator, Sequence
from typing import Any

from specdrift.judges.http.replies import field
from specdrift.judges.systemone.contract import Clause, Deviation
from specdrift.judges.systemone.shapes import ANSWERS, shown
from specdrift.model.questions import Answer, QuestionType

Json = dict[str, Any]

# Probabilities have two decimals, so each may be off by half of the last.
ROUNDING = 0.005
_NEAR_TIE = 2 * ROUNDING + 1e-9
_SLACK = 0.02 + 1e-9  # for a derived number, which a server may work out before rounding


def outcomes(question: Json) -> list[str]:
    """The keys of a choice's or a score's `probabilities`, in the question's order."""
    if question["type"] == "score":
        return [str(level) for level in range(len(question["criteria"]))]
    return list(question["criteria"])


def sums_to_one(values: Sequence[float]) -> bool:
    total = sum(values)
    # Only a value with two decimals was rounded, and a 0 was not rounded up.
    rounded = sum(abs(p - round(p, 2)) < 1e-7 for p in values if p or total < 1)
    return total > 0 and abs(total - 1) <= max(0.05, rounded * ROUNDING) + 1e-9


def derive(kind: QuestionType, probabilities: dict[str, float], model: str = "") -> Answer:
    return Answer.from_distribution(kind, model, tuple(probabilities.items()))


def to_answer(question: Json, answer: Json, model: str) -> Answer:
    """An answer that has only harmless deviations."""
    if question["type"] == "noul":
        return Answer("noul", model, float(answer["noul"]))
    ordered = {name: float(answer["probabilities"][name]) for name in outcomes(question)}
    return derive(question["type"], ordered, model)


def answer_deviations(question: Json, answer: Any) -> list[Deviation]:
    kind = question["type"]
    if field(answer, "type") != kind:
        message = f"a {kind} got an answer of type {shown(field(answer, 'type'))}"
        return [Deviation(Clause.ANSWER_TYPE, message)]
    shape = ANSWERS[kind]
    valid, deviations = shape.inspect(answer)
    if "legend" in valid:
        deviations += _legend_deviations(question["criteria"], valid["legend"])
    if "probabilities" in valid:
        deviations += _distribution_deviations(question, valid)
    return deviations + shape.unprefixed(answer)


def _distribution_deviations(question: Json, valid: Json) -> Iterator[Deviation]:
    is_choice = question["type"] == "choice"
    names, given = outcomes(question), valid["probabilities"]
    if given.keys() != set(names):
        clause = Clause.CHOICE_KEYS if is_choice else Clause.SCORE_KEYS
        yield Deviation(clause, f"`probabilities` names {shown(list(given))}, not {shown(names)}")
    elif not sums_to_one(list(given.values())):
        clause = Clause.CHOICE_SUM if is_choice else Clause.SCORE_SUM
        yield Deviation(clause, f"the probabilities add up to {sum(given.values()):.3f}, not 1")
    else:
        ordered = {name: given[name] for name in names}
        if "choice" in valid:
            yield from _choice_deviations(valid["choice"], ordered)
        if "score" in valid:
            yield from _score_deviations(valid["score"], ordered)
        if "confidence" in valid:
            yield from _confidence_deviations(question["type"], valid["confidence"], ordered)


def _legend_deviations(levels: list[Any], legend: Json) -> Iterator[Deviation]:
    expected = {str(number): level for number, level in enumerate(levels)}
    # A level that is an object or an array may come back written out as text.
    if legend.keys() != expected.keys() or not all(
        legend[key] == level or (isinstance(legend[key], str) and not isinstance(level, str))
        for key, level in expected.items()
    ):
        yield Deviation(Clause.SCORE_LEGEND, f"`legend` is {shown(legend)}, not {shown(expected)}")


def _choice_deviations(choice: str, probabilities: dict[str, float]) -> Iterator[Deviation]:
    top = max(probabilities, key=probabilities.__getitem__)
    if choice not in probabilities:
        yield Deviation(Clause.CHOICE_TOP, f"`choice` is {shown(choice)}, which nobody offered")
    elif probabilities[top] - probabilities[choice] > _NEAR_TIE:
        yield Deviation(
            Clause.CHOICE_TOP, f"`choice` is {shown(choice)}, but {shown(top)} is likelier"
        )


def _score_deviations(score: float, probabilities: dict[str, float]) -> Iterator[Deviation]:
    mean = sum(level * p for level, p in enumerate(probabilities.values()))
    rescaled = mean / sum(probabilities.values())
    tolerance = _SLACK + ROUNDING * sum(range(len(probabilities)))
    if min(abs(score - mean), abs(score - rescaled)) > tolerance:
        yield Deviation(
            Clause.SCORE_MEAN, f"`score` is {score:g}, but the mean level is {mean:.3f}"
        )


def _confidence_deviations(
    kind: QuestionType, confidence: float, probabilities: dict[str, float]
) -> Iterator[Deviation]:
    top = max(probabilities.values())
    # Before rounding, any outcome near the top may have been the likeliest.
    readings = [probabilities] + [
        probabilities | {name: top + 1e-9}
        for name, p in probabilities.items()
        if kind == "score" and top - p <= _NEAR_TIE
    ]
    expected = [derive(kind, reading).confidence or 0.0 for reading in readings]
    tolerance = _SLACK + 2 * ROUNDING * (len(probabilities) if kind == "score" else 1)
    if all(abs(confidence - value) > tolerance for value in expected):
        message = f"`confidence` is {confidence:.3f}, but the probabilities give {expected[0]:.3f}"
        yield Deviation(Clause.CONFIDENCE_VALUE, message, harmless=True)
