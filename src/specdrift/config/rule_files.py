"""Rule files: Jeff's YAML, with choice and score questions added."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from specdrift.config.globs import compile_globs
from specdrift.config.rubric_tables import (
    ChoiceAndScoreBounds,
    Criteria,
    Levels,
    Options,
    question_from,
    thresholds_for,
)
from specdrift.config.validation import Invalid, Origin, Probability, Table, Text, Texts
from specdrift.config.yaml import YamlDocument
from specdrift.model.globs import Glob, Globs
from specdrift.model.questions import Question, QuestionType, Rubric
from specdrift.model.settings import Rule

_TYPED_KEYS = (
    *("allow-non-source", "pass_below", "fail_at_or_above"),
    *("min_score", "max_score", "min_confidence"),
)


class FilesTable(Table):
    include: Annotated[Texts, Field(min_length=1)]
    exclude: Texts = Field([])
    allow_non_source: bool = Field(False, alias="allow-non-source")
    tests: Literal["any", "only", "never"] = "any"


class NoulQuestion(Table):
    type: QuestionType
    instructions: Text
    criteria: Criteria | None = None


class ChoiceQuestion(Table):
    type: QuestionType
    instructions: Text
    criteria: Options


class ScoreQuestion(Table):
    type: QuestionType
    instructions: Text
    criteria: Levels


class DecisionTable(ChoiceAndScoreBounds):
    pass_below: Probability | None = None
    fail_at_or_above: Probability | None = None


class RuleTable(Table):
    code: Text
    name: Text
    message: Text
    explanation: str = ""
    scope: Literal["file"] = "file"
    files: FilesTable
    question: dict[str, Any]
    decision: DecisionTable


class RuleFile(Table):
    family: Text
    rules: Annotated[list[Any], Field(min_length=1)]


def read_rule_files(
    texts: Mapping[str, str], folder: str, built_in: Collection[str]
) -> tuple[Rule, ...]:
    """`texts` is by path. `built_in` holds the catalogue's codes that are in use."""
    families: dict[str, str] = {}
    owners = dict.fromkeys(built_in, "a built-in rule")
    rules = []
    for path, text in texts.items():
        document = YamlDocument(path, text, _TYPED_KEYS)
        origin = Origin(path, document.lines.copy)
        file = origin.validate(RuleFile, document.data)
        with origin.at("family"):
            _check_family(file.family, families)
        families[file.family] = path
        for index, data in enumerate(file.rules):
            code = data.get("code") if isinstance(data, dict) else None
            label = code[:20] if isinstance(code, str) else index + 1
            place = origin._replace(table=("rules", str(index)), subject=f"rule {label}")
            table = place.validate(RuleTable, data)
            with place.at("code"):
                _check_code(table.code, file.family, owners)
            owners[table.code] = "an earlier rule"
            rules.append(_rule(place, table, folder))
    return tuple(rules)


def _check_family(family: str, families: Mapping[str, str]) -> None:
    if not re.fullmatch("[A-Z]{2,8}", family):
        raise Invalid([], "must be 2 to 8 capital letters", "For example, LOG.")
    if family in families:
        raise Invalid([], f"is {family}, as in {families[family]}", "Give each file its own.")


def _check_code(code: str, family: str, owners: Mapping[str, str]) -> None:
    if not re.fullmatch(f"{family}[0-9]{{3}}", code):
        raise Invalid([], "must be the family and 3 digits", f"For example, {family}001.")
    if code in owners:
        raise Invalid([], f"is taken by {owners[code]}", "Give each rule its own.")


def _rule(origin: Origin, table: RuleTable, folder: str) -> Rule:
    question = _question(origin, table.question)
    with origin.at("decision"):
        thresholds = thresholds_for(question, dict(table.decision))
    with origin.at("files", "include"):
        included = tuple(_globs(table.files.include, folder))
    with origin.at("files", "exclude"):
        excluded = [g._replace(include=not g.include) for g in _globs(table.files.exclude, folder)]
    if any(glob.include for glob in excluded):
        fault = "holds a pattern that starts with `!`"
        raise origin.error(Invalid(["files", "exclude"], fault, "Leave out the `!`."))
    return Rule(
        rubric=Rubric(table.code, question, thresholds),
        name=table.name,
        message=table.message.strip(),
        files=Globs((*included, *excluded)),
        allow_non_source=table.files.allow_non_source,
        tests=table.files.tests,
        explanation=table.explanation.strip(),
        origin=origin.name,
    )


def _question(origin: Origin, data: dict[str, Any]) -> Question:
    kind = str(data.get("type"))
    # A config calls them `options` and `levels`, so those names work here too.
    synonym = {"choice": "options", "score": "levels"}.get(kind)
    if synonym in data and "criteria" not in data:
        data = {"criteria" if key == synonym else key: value for key, value in data.items()}
    table: NoulQuestion | ChoiceQuestion | ScoreQuestion
    if kind == "choice":
        table = origin.validate(ChoiceQuestion, data, "question")
    elif kind == "score":
        table = origin.validate(ScoreQuestion, data, "question")
    else:
        table = origin.validate(NoulQuestion, data, "question")
    return question_from(table.type, table.instructions, table.criteria)


def _globs(patterns: list[str], folder: str) -> Iterator[Glob]:
    """As in Jeff, a backslash parts folders, and `src/*` does not reach into subfolders."""
    for glob in compile_globs((p.replace("\\", "/") for p in patterns), folder).patterns:
        last = glob.written.rpartition("/")[2]
        names_files = "*" in last and last != "**"
        yield glob._replace(regex=f"{glob.regex}$") if names_files else glob
