"""What is tried, and what comes of it."""

from typing import Literal, NamedTuple

from specdrift.model.problems import Problem
from specdrift.model.questions import Usage
from specdrift.model.results import Check, Verdict, exit_code

BreakKind = Literal["patch", "value", "name", "comparison", "guard"]
# The most pressing first: a check has the first outcome that any of its breaks has.
Outcome = Literal["failing", "missed", "error", "survived", "caught", "untried", "skipped"]
Setting = float | tuple[str, ...]


class Break(NamedTuple):
    """An edit that should make one check fail: a user's patch, or a mutant of ours."""

    kind: BreakKind
    title: str  # a patch's path, or what a mutant does and where
    contents: dict[str, bytes | None]
    diff: str = ""  # a mutant's, with secrets masked


class Attempt(NamedTuple):
    tried: Break
    outcome: Outcome
    message: str
    intact: Verdict | None = None
    broken: Verdict | None = None
    margin: float | None = None


class Separation(NamedTuple):
    """How far apart a model put the intact code and the nearest break."""

    margin: float
    intact: str  # the two answers, as they are shown
    broken: str
    suggestion: tuple[tuple[str, Setting], ...] = ()  # empty where no threshold separates them
    in_force: bool = False  # the suggestion is what the config says already


class Probed(NamedTuple):
    """One check, with everything that was tried on it."""

    check: Check
    outcome: Outcome
    message: str
    intact: Verdict | None = None
    attempts: tuple[Attempt, ...] = ()
    separation: Separation | None = None


class QuestionWarning(NamedTuple):
    place: str  # the rubric or rule, and the file that holds it
    question: str
    form: str
    message: str
    hint: str


class ProbeResult(NamedTuple):
    checks: tuple[Probed, ...] = ()
    question_warnings: tuple[QuestionWarning, ...] = ()
    errors: tuple[Problem, ...] = ()
    warnings: tuple[str, ...] = ()
    usage: Usage = Usage()  # under a dry run, the estimate
    seconds: float = 0.0
    dry_run: bool = False
    request_bodies: tuple[str, ...] = ()

    @property
    def status(self) -> Literal["pass", "fail", "error"]:
        if any(check.outcome in ("failing", "missed") for check in self.checks):
            return "fail"
        return "error" if self.errors else "pass"

    @property
    def exit_code(self) -> int:
        return exit_code(self.status)
