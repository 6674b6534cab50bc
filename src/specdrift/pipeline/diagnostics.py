"""The errors and warnings that a stage returns beside its result."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from specdrift.model.problems import Problem, SpecdriftError


class Diagnostics(NamedTuple):
    errors: tuple[Problem, ...] = ()
    warnings: tuple[str, ...] = ()


class Collector:
    """Gathers one stage's diagnostics, each once, starting from those of `earlier` stages."""

    def __init__(self, *earlier: Diagnostics) -> None:
        self._errors = dict.fromkeys(error for each in earlier for error in each.errors)
        self._warnings = dict.fromkeys(warning for each in earlier for warning in each.warnings)

    @property
    def diagnostics(self) -> Diagnostics:
        return Diagnostics(tuple(self._errors), tuple(self._warnings))

    def fail(self, problem: Problem) -> None:
        self._errors[problem] = None

    def warn(self, *messages: str) -> None:
        self._warnings |= dict.fromkeys(messages)

    def report(self, problem: Problem, is_error: bool) -> None:
        if is_error:
            self.fail(problem)
        else:
            self.warn(problem.with_hint)

    @contextmanager
    def isolated(self) -> Iterator[None]:
        """Note an expected failure and carry on, so that it loses no other result."""
        try:
            yield
        except SpecdriftError as error:
            self.fail(error.problem)
