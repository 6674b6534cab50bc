"""Writing cases from today's answers: what to expect, given repeated samples of each."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple

from specdrift.canary.asking import Model
from specdrift.canary.cases import UnrecordedCase, case_files, read_case
from specdrift.canary.drift import value_of
from specdrift.judges.systemone.judge import Outcomes
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.model.questions import Answer, Usage
from specdrift.repo.files import replace_file

# A few samples often agree by chance, so a tolerance is never less than this share of the scale.
SMALLEST_SHARE = 0.10
# With five samples of normal noise, about 99 in 100 later answers lie within this many.
DEVIATIONS = 5
RECORDED_FIELDS = ("expected", "tolerance", "tolerances", "minConfidence", "recordedWith")


class CaseToRecord(NamedTuple):
    case: UnrecordedCase
    document: dict[str, Any]  # as it is written, with any fields of the user's own
    destination: Path
    overwrites: bool  # recording it would lose something


class Recording(NamedTuple):
    written: dict[Path, int]  # each file, and how many of its answers are watched
    warnings: list[str]
    errors: dict[Problem, None]
    usage: Usage


def blanks_from_files(paths: Sequence[Path], output: Path | None) -> list[CaseToRecord]:
    cases: dict[Path, CaseToRecord] = {}
    for path in case_files(paths):
        case, document = read_case(path, UnrecordedCase)
        destination = output / path.name if output else path
        if destination in cases:
            message = f"Two cases would be written to {destination}."
            raise SpecdriftError("usage", message, "Rename one, or record them where they are.")
        is_filled_in = any(map(document.get, RECORDED_FIELDS))
        overwrites = is_filled_in if destination == path else destination.exists()
        cases[destination] = CaseToRecord(case, document, destination, overwrites)
    return list(cases.values())


def record(cases: Sequence[CaseToRecord], model: Model, samples: int, force: bool) -> Recording:
    """Each file is written whole or not at all, and one failure loses no other."""
    if not force and (kept := next((each for each in cases if each.overwrites), None)):
        raise SpecdriftError(
            "usage",
            f"{kept.destination} has expectations or tolerances, so nothing was asked or written.",
            "Add --force to replace them, or --output FOLDER to write elsewhere.",
        )
    asks = [ask for each in cases for n in range(samples) for ask in each.case.asks(n).values()]
    outcomes, usage = model.ask(asks)
    recording = Recording({}, [], {}, usage)
    for each in cases:
        try:
            _write(each, expectations(each.case, _answers(each.case, samples, outcomes)), recording)
        except SpecdriftError as error:
            recording.errors[error.problem] = None
    return recording


def _answers(case: UnrecordedCase, samples: int, outcomes: Outcomes) -> dict[str, list[Answer]]:
    """Every sample, by its question's name."""
    answers: dict[str, list[Answer]] = {name: [] for name in case.questions}
    for sample in range(samples):
        for name, ask in case.asks(sample).items():
            if isinstance(outcome := outcomes[ask], Problem):
                raise SpecdriftError(*outcome)
            answers[name].append(outcome)
    return answers


def _write(pending: CaseToRecord, recorded: dict[str, Any], recording: Recording) -> None:
    path, expected = pending.destination, recorded["expected"]
    if not expected:
        message = f"{path} was not written: no answer in it is steady enough to watch."
        raise SpecdriftError("model", message, "Ask something that the state answers clearly.")
    if unsteady := [name for name in pending.case.questions if name not in expected]:
        recording.warnings.append(f"{path}: too unsteady to watch: {', '.join(unsteady)}.")
    document = {key: value for key, value in pending.document.items() if key not in RECORDED_FIELDS}
    document |= {key: value for key, value in recorded.items() if value != {}}
    replace_file(path.resolve(), json.dumps(document, indent=2, ensure_ascii=False) + "\n")
    recording.written[path] = len(expected)


def expectations(case: UnrecordedCase, samples: dict[str, list[Answer]]) -> dict[str, Any]:
    """The recorded fields of a case. An answer too unsteady to watch is not among `expected`."""
    expected: dict[str, str | float] = {}
    tolerances: dict[str, float] = {}
    min_confidence: dict[str, float] = {}
    for name, answers in samples.items():
        first, scale = value_of(answers[0]), case.questions[name].highest
        if isinstance(first, str):
            if not _is_clear_choice(first, answers):
                continue
            expected[name] = first
        else:
            values = [float(value_of(answer)) for answer in answers]
            # Half the scale to each side would let nearly any answer pass.
            if (margin := _margin(values, scale)) >= scale / 2:
                continue
            expected[name], tolerances[name] = round(fmean(values), 3), margin
        if confidences := [a.confidence for a in answers if a.confidence is not None]:
            min_confidence[name] = max(0.0, round(fmean(confidences) - _margin(confidences), 2))
    # The one figure that jev-watch reads: loose enough for every question.
    doubts = [round(1 - floor, 2) for floor in min_confidence.values()]
    overall = max([*tolerances.values(), *doubts], default=0)
    tolerances = {name: margin for name, margin in tolerances.items() if margin != overall}
    model = next(iter(samples.values()))[0].model
    fields = expected, overall, tolerances, min_confidence, model
    return dict(zip(RECORDED_FIELDS, fields, strict=True))


def _spread(values: Sequence[float]) -> float:
    return DEVIATIONS * stdev(values) if len(values) > 1 else 0.0


def _margin(values: Sequence[float], scale: float = 1) -> float:
    return math.ceil(round(100 * max(SMALLEST_SHARE * scale, _spread(values)), 6)) / 100


def _is_clear_choice(choice: str, answers: Sequence[Answer]) -> bool:
    """Whether its lead over the runner-up is more than noise."""
    leads = []
    for answer in answers:
        others = dict(answer.probabilities)
        leads.append(others.pop(choice) - max(others.values()))
    return min(leads) > 0 and fmean(leads) > _spread(leads)
