"""Case files: jev-watch's format, with optional additions. Users store these, so only add to it."""

import json
import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from specdrift.config.disk import read_document
from specdrift.config.validation import Invalid, Origin, Probability, Table, Text, suggest
from specdrift.model.problems import SpecdriftError
from specdrift.model.questions import Ask, Question

Margin = Annotated[float, Field(ge=0)]
# The name of a level, spelled as JavaScript would: 1.0 is "1".
End = Annotated[
    Text,
    BeforeValidator(lambda end: str(end).removesuffix(".0") if type(end) in (int, float) else end),
]

_TOKEN = r'("(?:[^"\\]|\\.)*+")([ \t]*:)?|[{}\n]'


class _OpenTable(Table):
    """jev-watch ignores other fields, and so do we, unless one is a field of ours misspelled."""

    model_config = ConfigDict(extra="ignore")

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in data if isinstance(data, dict) else ():
            absent = [name.lower() for name in known if name not in data]
            # Only a near miss of an absent field counts: any other key may be the user's own.
            if key not in known and get_close_matches(key[:40].lower(), absent, cutoff=0.85):
                raise cls.unknown_key(key, known)
        return data


class CaseQuestion(_OpenTable):
    type: Literal["noul", "choice", "score"]
    instruction: Text
    options: Annotated[dict[str, str], Field(min_length=2, max_length=255)] | None = None
    levels: Annotated[list[Text], Field(min_length=2, max_length=10)] | None = None
    criteria: dict[Literal["true", "false"], str] | None = None
    min: End = "0"
    max: End = "1"

    @model_validator(mode="after")
    def _has_the_fields_of_its_type(self) -> Self:
        for field, owner in (("options", "choice"), ("levels", "score"), ("criteria", "noul")):
            if getattr(self, field) and self.type != owner:
                raise Invalid([field], f"belongs to a {owner}", "Remove it, or change the `type`.")
        if self.type == "choice" and not self.options:
            raise Invalid(["options"], "is missing", "Add it.")
        return self

    @classmethod
    def written(cls, question: Question) -> dict[str, Any]:
        fields: dict[str, Any] = {"type": question.type, "instruction": question.instructions}
        if question.type == "score":
            fields["levels"] = [level for _, level in question.criteria]
        elif question.criteria:
            fields["options" if question.type == "choice" else "criteria"] = dict(question.criteria)
        return fields

    @property
    def question(self) -> Question:
        criteria: list[tuple[str, str]] = [*(self.options or self.criteria or {}).items()]
        if self.type == "score":
            # As in jev-watch, `min` and `max` only name two levels, so the score is from 0 to 1.
            levels = self.levels or [self.min, self.max]
            criteria = [(str(number), level) for number, level in enumerate(levels)]
        return Question(self.type, self.instruction, tuple(criteria))

    @property
    def highest(self) -> int:
        """Of a probability or a score."""
        return len(self.levels) - 1 if self.levels else 1


class UnrecordedCase(_OpenTable):
    """A case that need not have been recorded yet."""

    name: Text = Field(alias="testName")
    state: Any
    questions: Annotated[dict[str, CaseQuestion], Field(min_length=1)]

    @model_validator(mode="after")
    def _has_a_state(self) -> Self:
        if not self.state or not isinstance(self.state, str | dict | list):
            hint = "Give the text, object or list that the questions are about."
            raise Invalid(["state"], "is empty, or of another type", hint)
        try:
            json.dumps(self.state, allow_nan=False)
        except ValueError:
            raise Invalid(["state"], "holds a number that is not finite", "Quote it.") from None
        return self

    def asks(self, sample: int = 0) -> dict[str, Ask]:
        state = json.dumps(self.state, ensure_ascii=False, separators=(",", ":"))
        return {name: Ask(state, q.question, name, sample) for name, q in self.questions.items()}


class RecordedCase(UnrecordedCase):
    expected: Annotated[dict[str, Any], Field(min_length=1)]
    tolerance: Margin
    tolerances: dict[str, Margin] = Field(default_factory=dict)
    min_confidence: dict[str, Probability] = Field(default_factory=dict, alias="minConfidence")
    recorded_with: str | None = Field(None, alias="recordedWith")

    @model_validator(mode="after")
    def _expects_what_it_asks(self) -> Self:
        tables = self.expected, self.tolerances, self.min_confidence
        for field, table in zip(("expected", "tolerances", "minConfidence"), tables, strict=True):
            for name in table:
                if name not in self.questions:
                    raise Invalid([field, name], "is no question", suggest(name, self.questions))
        self.expected = {name: self._expectation(name) for name in self.expected}
        return self

    def tolerance_of(self, name: str) -> float:
        return self.tolerances.get(name, self.tolerance)

    def min_confidence_of(self, name: str) -> float:
        return self.min_confidence.get(name, round(1 - self.tolerance_of(name), 9))

    def cannot_drift(self, name: str) -> bool:
        """Its tolerance spans the scale, as when 10 is written for 10%."""
        expected, highest = self.expected[name], self.questions[name].highest
        if isinstance(expected, str) or self.min_confidence.get(name):
            return False
        return bool(self.tolerance_of(name) >= max(1, expected, highest - expected))

    def _expectation(self, name: str) -> str | float:
        question, value, keys = self.questions[name], self.expected[name], ["expected", name]
        if question.options:
            if isinstance(value, str) and value in question.options:
                return value
            raise Invalid(keys, "is not one of the options", suggest(str(value), question.options))
        try:
            if 0 <= float(value) <= question.highest:
                return float(value)
        except (TypeError, ValueError, OverflowError):
            pass
        hint = (
            "`min` and `max` only name the ends." if question.max != "1" else "Correct the value."
        )
        raise Invalid(keys, f"must be a number from 0 to {question.highest}", hint)


CaseT = TypeVar("CaseT", bound=UnrecordedCase)


def case_files(paths: Sequence[Path]) -> list[Path]:
    """A folder means the JSON files directly in it."""
    files: list[Path] = []
    for path in paths:
        found = sorted(filter(_is_case_file, path.iterdir())) if path.is_dir() else [path]
        if not found or not path.exists():
            fault = "holds no *.json file" if path.exists() else "does not exist"
            hint = (
                f"Name a case file, or write cases with `specdrift canary record --output {path}`."
            )
            raise SpecdriftError("usage", f"{path} {fault}.", hint)
        files += found
    return list({file.resolve(): file for file in files}.values())


def read_case(path: Path, model: type[CaseT]) -> tuple[CaseT, dict[str, Any]]:
    """The case, and the document as it is written."""
    text = read_document(str(path))
    try:
        document = json.loads(text, object_pairs_hook=_unique)
    except json.JSONDecodeError as error:
        message = f"{path}:{error.lineno}: this is not valid JSON: {error.msg.lower()}."
        hint = "JSON takes straight double quotes, and no comments or trailing commas."
        raise SpecdriftError("config", message, hint) from None
    except RecursionError:
        raise SpecdriftError("config", f"{path} is nested too deeply.", "Flatten it.") from None
    except ValueError as error:
        raise SpecdriftError("config", f"{path}: {error}.", "Correct it.") from None
    if not isinstance(document, dict):
        message = f"{path}:1: this is not a JSON object."
        raise SpecdriftError("config", message, "Put one case in each file.")
    return Origin(str(path), lambda: _key_lines(text)).validate(model, document), document


def _is_case_file(path: Path) -> bool:
    # macOS leaves `._name.json` beside a file on a foreign disk.
    return path.suffix.lower() == ".json" and not path.name.startswith(".") and not path.is_dir()


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            raise ValueError(f"`{key[:100]}` is given twice in one object")
        members[key] = value
    return members


def _key_lines(text: str) -> dict[str, int]:
    """The line of each dotted key of a valid document, as deep as a case's own fields go."""
    lines: dict[str, int] = {}
    keys: list[str] = []
    line = 1
    for token in re.finditer(_TOKEN, text):
        if token[0] == "{":
            keys.append("")
        elif token[0] == "}":
            keys.pop()
        elif token[0] == "\n":
            line += 1
        elif token[2] and len(keys) <= 4:
            keys[-1] = json.loads(token[1])[:200]
            lines.setdefault(".".join(keys), line)
    return lines
