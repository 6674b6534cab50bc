"""The typed form of the config, for `specdrift.config.py`.

Each name builds the plain dictionary that TOML would give, so one validator serves both forms,
and a config whose result has not changed needs no validator at all.
"""

from collections.abc import Mapping, Sequence
from typing import NewType, Required, TypedDict, Unpack

from specdrift.model.settings import Doubt, OnUnavailable, Provider

__all__ = ["Config", "Gate", "Judge", "Select", "Target", "choice", "noul", "score"]

Rubric = NewType("Rubric", Mapping[str, object])


class NoulCriteria(TypedDict, total=False):
    true: str
    false: str


class NoulSettings(TypedDict, total=False):
    criteria: NoulCriteria
    min_probability: float
    max_probability: float
    fail_below: float
    fail_above: float


class ChoiceSettings(TypedDict, total=False):
    allowed_choices: Sequence[str]
    blocked_choices: Sequence[str]
    min_confidence: float


class ScoreSettings(TypedDict, total=False):
    min_score: float
    max_score: float
    min_confidence: float


def noul(question: str, **settings: Unpack[NoulSettings]) -> Rubric:
    """A yes-or-no question. With no threshold, `min_probability` is 0.85."""
    return Rubric({"noul": question, **settings})


def choice(question: str, options: Mapping[str, str], **settings: Unpack[ChoiceSettings]) -> Rubric:
    """A question that one option answers. `options` gives each name its description."""
    return Rubric({"choice": question, "options": options, **settings})


def score(question: str, levels: Sequence[str], **settings: Unpack[ScoreSettings]) -> Rubric:
    """A question that a point on a scale answers. `levels` run from low to high, from 0."""
    return Rubric({"score": question, "levels": levels, **settings})


class Select(TypedDict, total=False):
    """The parts of the spec to take: whatever any entry matches."""

    headings: Sequence[str]
    ids: Sequence[str]
    tags: Sequence[str]


class Target(TypedDict, total=False):
    """Specs, or parts of them, and the code that implements them."""

    spec: Required[str | Sequence[str]]
    code: str | Sequence[str] | None
    select: Select | None
    generate: bool
    planned: bool
    comments: bool
    rubrics: Mapping[str, Rubric]


class Judge(TypedDict, total=False):
    """The model. With a judge, even an empty one, spec and code are sent to it."""

    provider: Provider
    model: str
    on_unavailable: OnUnavailable
    concurrency: int
    max_state_tokens: int
    max_requests: int
    max_cost: float


class Gate(TypedDict, total=False):
    """How the probability of a generated question is read."""

    pass_at: float
    fail_at: float
    fall: float
    crossing_fall: float
    block_on: Doubt | list[Doubt]


class Config(TypedDict, total=False):
    """Assign one to the name `config`. Paths start at the file's folder."""

    exclude: Sequence[str]
    discover: bool
    comments: bool
    rules: Sequence[str]
    rule_files: Sequence[str]
    judge: Judge | None
    gate: Gate
    targets: Mapping[str, Target]
