"""What stops a check, as a value and as an exception."""

import os
from typing import Literal, NamedTuple

ProblemKind = Literal[
    "usage",  # the command line
    "config",  # a config, rule, case or baseline file
    "spec",
    "git",
    "evidence",  # code that should be judged cannot be read
    "limit",  # one of our stated limits, `max_requests` or `max_cost`
    "auth",  # no key, a bad key or no credit
    "unavailable",  # an outage, overload or timeout
    "budget",  # the server says that the request is too large
    "firewall",
    "refusal",
    "model",  # an unknown model, or an answer from another than the pinned one
    "protocol",  # a reply that is no valid answer
    "reasoner",
    "internal",
]


class Problem(NamedTuple):
    """`message` names the file, the place and the cause; `hint` is the remedy."""

    kind: ProblemKind
    message: str
    hint: str = ""
    retryable: bool = False

    @property
    def with_hint(self) -> str:
        return f"{self.message} {self.hint}".strip()


class SpecdriftError(Exception):
    """An expected failure: it is reported with exit 2 and no traceback."""

    def __init__(
        self, kind: ProblemKind, message: str, hint: str = "", retryable: bool = False
    ) -> None:
        super().__init__(kind, message, hint, retryable)
        self.problem = Problem(kind, message, hint, retryable)

    def __str__(self) -> str:
        return self.problem.with_hint


def as_problem(error: Exception) -> Problem:
    if isinstance(error, SpecdriftError):
        return error.problem
    # Python 3.11 wraps an interrupt that arrives while a class is made.
    if isinstance(error.__cause__, KeyboardInterrupt):
        raise error.__cause__
    if os.environ.get("SPECDRIFT_DEBUG"):
        raise error
    if isinstance(error, OSError):
        return Problem("internal", f"The system refused: {error}.", retryable=True)
    hint = "This is a fault in specdrift. SPECDRIFT_DEBUG=1 shows where; please report it."
    return Problem("internal", f"{type(error).__name__}: {error}", hint)
