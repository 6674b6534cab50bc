"""This repository's verdicts under the model that it has, and under another."""

from typing import NamedTuple

from specdrift.canary.repository import modelled_inputs
from specdrift.model.problems import Problem
from specdrift.model.questions import Usage
from specdrift.model.results import Result, Verdict
from specdrift.pipeline.options import Options
from specdrift.pipeline.run import check
from specdrift.pipeline.session import Session


class Pair(NamedTuple):
    old: Verdict
    new: Verdict

    @property
    def flips(self) -> bool:
        return (self.old.status, self.old.blocking) != (self.new.status, self.new.blocking)


class Comparison(NamedTuple):
    pairs: list[Pair]  # the checks that both models answered
    old_models: list[str]
    new_models: list[str]
    errors: list[Problem]
    usage: Usage

    @property
    def flips(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.flips]


def compare(session: Session, options: Options, new_model: str, samples: int) -> Comparison:
    old = check(modelled_inputs(session, options, samples))
    answered = _answered(old)
    new = Result("full")
    if answered:
        new = check(modelled_inputs(session, options._replace(model=new_model), samples))
    pairs = [Pair(answered[key], v) for key, v in _answered(new).items() if key in answered]
    errors = list(dict.fromkeys((*old.errors, *new.errors)))
    if not pairs and not errors:
        errors.append(Problem("usage", "No check here is put to a model.", "See `specdrift list`."))
    return Comparison(pairs, _models(old), _models(new), errors, old.usage.plus(new.usage))


def _answered(result: Result) -> dict[str, Verdict]:
    return {verdict.check.key: verdict for verdict in result.verdicts if verdict.answer}


def _models(result: Result) -> list[str]:
    return sorted({verdict.answer.model for verdict in result.verdicts if verdict.answer})
