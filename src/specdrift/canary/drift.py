"""Today's answers held against those that the cases expect."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from specdrift.canary.asking import Model
from specdrift.canary.cases import RecordedCase, case_files, read_case
from specdrift.judges.systemone.reading import LEFT_OUT
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.model.questions import Answer, Usage

DriftKind = Literal["choice", "score", "probability", "confidence", "no_answer"]

_ROUNDING = 1e-9  # 1 - 0.7 is a little over 0.3


class Drift(NamedTuple):
    question: str
    kind: DriftKind
    expected: str | float  # for a confidence, the least that will do
    actual: str | float | None
    tolerance: float | None = None


class CaseResult(NamedTuple):
    """What became of one case file."""

    path: Path
    case: RecordedCase | None  # none if it could not be read
    answers: dict[str, Answer]
    drifts: tuple[Drift, ...] = ()
    errors: tuple[Problem, ...] = ()

    @property
    def status(self) -> Literal["pass", "drift", "error"]:
        return "drift" if self.drifts else "error" if self.errors else "pass"


def run_cases(paths: Sequence[Path], model: Model) -> tuple[list[CaseResult], Usage]:
    """A file that cannot be read stops no other."""
    loaded = [_load(path) for path in case_files(paths)]
    asks = {result.path: result.case.asks() if result.case else {} for result in loaded}
    outcomes, usage = model.ask([ask for named in asks.values() for ask in named.values()])
    return [
        _judged(result, {name: outcomes[ask] for name, ask in asks[result.path].items()})
        for result in loaded
    ], usage


def value_of(answer: Answer) -> str | float:
    values = (answer.choice, answer.score, answer.probability)
    return next(value for value in values if value is not None)


def _load(path: Path) -> CaseResult:
    try:
        return CaseResult(path, read_case(path, RecordedCase)[0], {})
    except SpecdriftError as error:
        return CaseResult(path, None, {}, errors=(error.problem,))


def _judged(result: CaseResult, outcomes: dict[str, Answer | Problem]) -> CaseResult:
    if result.case is None:
        return result
    drifts: list[Drift] = []
    errors: dict[Problem, None] = {}
    for name, expected in result.case.expected.items():
        outcome = outcomes[name]
        if isinstance(outcome, Answer):
            drifts += _drifts(result.case, name, outcome)
        elif outcome.kind == "refusal" or LEFT_OUT in outcome.message:
            drifts.append(Drift(name, "no_answer", expected, None))
        else:
            errors[outcome] = None
    answers = {name: found for name, found in outcomes.items() if isinstance(found, Answer)}
    return result._replace(answers=answers, drifts=tuple(drifts), errors=tuple(errors))


def _drifts(case: RecordedCase, name: str, answer: Answer) -> Iterator[Drift]:
    expected, actual, tolerance = case.expected[name], value_of(answer), case.tolerance_of(name)
    if isinstance(actual, str):
        if actual != expected:
            yield Drift(name, "choice", expected, actual)
    elif abs(actual - expected) > tolerance + _ROUNDING:
        kind: DriftKind = "score" if answer.type == "score" else "probability"
        yield Drift(name, kind, expected, actual, tolerance)
    least = case.min_confidence_of(name)
    if answer.confidence is not None and answer.confidence < least - _ROUNDING:
        yield Drift(name, "confidence", least, answer.confidence)
