"""The shape of the JSON report. These types check the renderer and generate the schema.

Only type checkers and `schema.py` import this module, so `--json` does not wait for pydantic.
"""

from typing import Annotated, Literal, NotRequired

from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

from specdrift.model.problems import ProblemKind
from specdrift.model.questions import QuestionType
from specdrift.model.results import Kind, Reason, Scope, Status
from specdrift.model.specs import ChangeKind, Level

Count = Annotated[int, Field(ge=0)]
Line = Annotated[int, Field(ge=1)]
Probability = Annotated[float, Field(ge=0, le=1)]


class Span(TypedDict):
    """Lines of a file, counted from 1, both ends included."""

    path: str
    """Relative to the git root, with forward slashes."""
    line: Line
    end_line: Line


class Location(Span):
    """Where to look in the code."""

    name: NotRequired[str]
    """The definition there."""
    old: NotRequired[str]
    """The line before the change."""
    new: NotRequired[str]
    """The line now."""


class Answer(TypedDict):
    """A System One answer: the mean, if it was sampled more than once."""

    type: QuestionType
    probability: NotRequired[Probability]
    """A noul's probability of yes."""
    choice: NotRequired[str]
    score: NotRequired[float]
    probabilities: NotRequired[dict[str, Probability]]
    """By option, or by level from "0"."""
    confidence: NotRequired[float]


class Check(TypedDict):
    """One check and its verdict."""

    key: str
    """Unique and stable. `specdrift explain` and `specdrift waive` take it."""
    target: str
    id: str
    """The requirement's ID, the rubric's name or the rule's code."""
    kind: Kind
    level: Level
    title: str
    """What is required."""
    status: Status
    blocking: bool
    """Whether it makes the run exit 1."""
    reason: Reason
    judge: str | None
    """The resolved model, "facts", or null where nothing judged it."""
    cached: bool
    message: str
    hint: str | None
    """What to do next."""
    question: str | None
    """The question that decided."""
    answer: Answer | None
    reference: float | None
    """The earlier answer that it was compared with."""
    threshold: float | None
    """The probability or score that the answer was held against."""
    sliced: bool
    """Whether the judge saw only a part of the target's code."""
    reasoning: str | None
    """A reasoning judge's account."""
    facts_checked: Count
    """Facts that the requirement states and that were compared with the code."""
    spec: Span | None
    locations: list[Location]
    evidence: NotRequired[list[Span]]
    """Under `--dry-run`: the code that a model would see."""
    state_tokens: NotRequired[Count]
    """Under `--dry-run`: the estimate for the largest state that it is asked of."""


class Wording(Span):
    """A requirement on one side of a change."""

    id: str
    level: Level
    text: str
    """Its lines as written, scenarios included."""
    context: list[str]
    """Its lead-in, its table's header and the glossary terms that it uses."""


class SpecChange(TypedDict):
    """A requirement that the change adds, rewords or removes."""

    id: str
    kind: ChangeKind
    before: Wording | None
    after: Wording | None
    lost_values: list[str]
    """Values that it stated, and that have none in their place now."""
    lowers_level: bool
    weakens: bool
    """Whether it is removed, loses a value or has a lower level."""


class Problem(TypedDict):
    """Something that kept checks from being made."""

    kind: ProblemKind
    message: str
    hint: str
    retryable: bool
    """Whether the same command may work later."""


class Omission(TypedDict):
    """A file that no judge saw, or that had secrets masked."""

    path: str
    reason: str


class Usage(TypedDict):
    """What was sent or, under `--dry-run`, the estimate."""

    requests: Count
    input_tokens: Count
    cost_usd: Annotated[float, Field(ge=0)]


@with_config(ConfigDict(title="specdrift report", use_attribute_docstrings=True, extra="forbid"))
class Report(TypedDict):
    """What `specdrift check --json` prints, on every exit."""

    schema_version: Literal[1]
    status: Literal["pass", "partial", "fail", "error"]
    """`partial`: nothing blocks, but not everything passed. `fail` is exit 1, `error` exit 2."""
    scope: Scope
    dry_run: bool
    checks: list[Check]
    errors: list[Problem]
    warnings: list[str]
    spec_changes: list[SpecChange]
    """Empty in a full run."""
    omitted: list[Omission]
    facts_checked: Count
    usage: Usage
    request_bodies: NotRequired[list[str]]
    """Under `--dry-run --verbose`: each body, exactly as it would be sent."""
