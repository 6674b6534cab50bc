"""A written rubric as a config states it, and whether its thresholds make sense together."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Annotated, Any, get_args

from pydantic import BeforeValidator, ConfigDict, Field

from specdrift.config.validation import Invalid, Probability, Table, Text, Texts, suggest
from specdrift.model.questions import Question, QuestionType, Rubric, Thresholds

MAX_ID_PARTS = 32

Options = Annotated[dict[Text, Text], Field(min_length=2, max_length=255)]
Levels = Annotated[list[Text], Field(min_length=2, max_length=10)]
Choices = Annotated[Texts, Field(min_length=1)]
Score = Annotated[float, Field(ge=0)]

_CRITERIA_KEY = {"noul": "criteria", "choice": "options", "score": "levels"}

DEFAULT_MIN_PROBABILITY = 0.85

_APPLICABLE = {
    "noul": (
        *("min_probability", "max_probability", "fail_below", "fail_above"),
        *("pass_below", "fail_at_or_above"),
    ),
    "choice": ("allowed_choices", "blocked_choices", "min_confidence"),
    "score": ("min_score", "max_score", "min_confidence"),
}
_ASCENDING = (
    ("fail_below", "min_probability", "max_probability", "fail_above"),
    ("pass_below", "fail_at_or_above"),
    ("min_score", "max_score"),
)
_NEEDS = {
    "fail_below": "min_probability",
    "fail_above": "max_probability",
    "pass_below": "fail_at_or_above",
    "fail_at_or_above": "pass_below",
}


class Criteria(Table):
    """What counts as yes and as no."""

    true: Text | None = Field(None, description="When the answer is yes.")
    false: Text | None = Field(None, description="When the answer is no.")


def question_from(
    type: QuestionType, instructions: str, criteria: Criteria | Options | Levels | None
) -> Question:
    if isinstance(criteria, Criteria):
        criteria = criteria.model_dump(exclude_none=True)
    elif isinstance(criteria, list):
        criteria = {str(level): text for level, text in enumerate(criteria)}
    return Question(type, instructions.strip(), tuple((criteria or {}).items()))


class ChoiceAndScoreBounds(Table):
    allowed_choices: Choices | None = Field(None, description="The options that pass.")
    blocked_choices: Choices | None = Field(None, description="The options that fail.")
    min_score: Score | None = Field(None, description="The lowest score that passes.")
    max_score: Score | None = Field(None, description="The highest score that passes.")
    min_confidence: Probability | None = Field(
        None, description="The confidence that a choice or score needs."
    )


class RubricTable(ChoiceAndScoreBounds):
    """A question and its thresholds. It has one of `noul`, `choice` and `score`."""

    model_config = ConfigDict(
        title="Rubric",
        json_schema_extra={
            "oneOf": [
                {"required": ["noul"]},
                {"required": ["choice", "options"]},
                {"required": ["score", "levels"]},
            ]
        },
    )

    noul: Text | None = Field(None, description="A yes-or-no question about the code.")
    criteria: Criteria | None = Field(None, description="What a noul's yes and no mean.")
    min_probability: Probability | None = Field(
        None, description="The lowest probability of yes that passes; 0.85 if no bound is set."
    )
    max_probability: Probability | None = Field(
        None, description="The highest probability of yes that passes."
    )
    fail_below: Probability | None = Field(
        None, description="From here up to `min_probability` is inconclusive."
    )
    fail_above: Probability | None = Field(
        None, description="From `max_probability` up to here is inconclusive."
    )
    choice: Text | None = Field(None, description="A question that one of `options` answers.")
    options: Options | None = Field(None, description="Each option's name and description.")
    score: Text | None = Field(None, description="A question that a point on `levels` answers.")
    levels: Levels | None = Field(None, description="The levels from low to high, counted from 0.")

    def rubric(self, name: str) -> Rubric:
        fields = dict(self)
        types = [type for type in get_args(QuestionType) if fields[type]]
        if len(types) != 1:
            fault = "asks more than one question" if types else "asks no question"
            raise Invalid([], fault, "Give it one of `noul`, `choice` and `score`.")
        [type] = types
        for owner, key in _CRITERIA_KEY.items():
            if owner != type and fields[key]:
                raise Invalid([key], f"belongs to a {owner}", f"Use `{_CRITERIA_KEY[type]}`.")
            if owner == type != "noul" and not fields[key]:
                raise Invalid([key], "is missing", f"A {type} needs at least two.")
        question = question_from(type, fields[type], fields[_CRITERIA_KEY[type]])
        return Rubric(name, question, thresholds_for(question, fields))


def _join_dotted_ids(rubrics: Any) -> Any:
    """TOML reads `[rubrics.3.2]` as a table inside a table, but the ID is "3.2"."""
    if not isinstance(rubrics, dict):
        return rubrics
    joined = {}
    for name, table in (entry for item in rubrics.items() for entry in _entries(*item)):
        if name in joined:
            raise Invalid([name], "is defined twice", "Keep one.")
        joined[name] = table
    return joined


def _entries(name: str, table: Any, depth: int = 1) -> Iterator[tuple[str, Any]]:
    if not isinstance(table, dict) or depth == MAX_ID_PARTS:
        yield name, table
        return
    inner = {
        key: value
        for key, value in table.items()
        if isinstance(value, dict) and (_asks(value) or not _is_leaf(table, key))
    }
    own = {key: value for key, value in table.items() if key not in inner}
    if own or not inner:
        yield name, own
    for key, value in inner.items():
        yield from _entries(f"{name}.{key}", value, depth + 1)


def _asks(table: dict[str, Any]) -> bool:
    """Whether this is a rubric, and not the options of a choice that is named "score"."""
    texts = sum(isinstance(value, str) for value in table.values())
    return texts == 1 and any(isinstance(table.get(type), str) for type in _CRITERIA_KEY)


def _is_leaf(table: dict[str, Any], key: str) -> bool:
    """Beside plain values, a table of plain values is a setting, though it may be mistyped."""
    return not all(isinstance(value, dict) for value in table.values()) and not any(
        isinstance(value, dict) for value in table[key].values()
    )


Rubrics = Annotated[dict[Text, RubricTable], BeforeValidator(_join_dotted_ids)]


def thresholds_for(question: Question, fields: Mapping[str, Any]) -> Thresholds:
    """Take the thresholds from among a table's fields."""
    given: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value
        for name in Thresholds._fields
        if (value := fields.get(name)) is not None
    }
    applicable = [name for name in _APPLICABLE[question.type] if name in fields]
    hint = f"A {question.type} takes {', '.join(applicable)}."
    for name in given:
        if name not in applicable:
            raise Invalid([name], f"does not apply to a {question.type}", hint)
    if "min_probability" in applicable and "max_probability" not in given:
        given.setdefault("min_probability", DEFAULT_MIN_PROBABILITY)
    if not given:
        raise Invalid([], "sets no threshold, so nothing could fail", hint)
    _check_order(given)
    thresholds = Thresholds(**given)
    _check_choices(question, thresholds)
    _check_scores(question, given)
    return thresholds


def _check_order(given: Mapping[str, Any]) -> None:
    for name, partner in _NEEDS.items():
        if name in given and partner not in given:
            raise Invalid([name], f"needs `{partner}` beside it", "Set both.")
    for names in _ASCENDING:
        for low, high in pairwise(name for name in names if name in given):
            if given[low] > given[high]:
                fault = f"is {given[low]:g}, above `{high}` at {given[high]:g}"
                raise Invalid([low], fault, f"Keep {' <= '.join(names)}.")


def _check_choices(question: Question, thresholds: Thresholds) -> None:
    if question.type != "choice":
        return
    options = dict(question.criteria)
    allowed, blocked = thresholds.allowed_choices or (), thresholds.blocked_choices or ()
    for key, choices in (("allowed_choices", allowed), ("blocked_choices", blocked)):
        for choice in choices:
            if choice not in options:
                fault = f'names "{choice}", which is not an option'
                raise Invalid([key], fault, suggest(choice, options))
    if both := sorted(set(allowed) & set(blocked)):
        raise Invalid(["blocked_choices"], f'names "{both[0]}", which is allowed too', "Keep one.")
    if set(blocked) == set(options):
        raise Invalid(["blocked_choices"], "blocks every option", "Leave one that can pass.")


def _check_scores(question: Question, given: Mapping[str, Any]) -> None:
    top = len(question.criteria) - 1
    for name in ("min_score", "max_score"):
        if name in given and given[name] > top:
            hint = f"Levels count from 0, so these score from 0 to {top}."
            raise Invalid([name], f"is {given[name]:g}, above the top level", hint)
