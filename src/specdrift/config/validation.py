"""Strict validation, whose every complaint names the file, the line, the key and the remedy."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails

from specdrift.code.secrets import mask_secrets
from specdrift.model.problems import SpecdriftError
from specdrift.text.phrases import did_you_mean

Keys = Sequence[str | int]

Text = Annotated[str, Field(pattern=r"\S")]


def as_list(value: object) -> object:
    """Where a list is expected, one string will do."""
    return [value] if isinstance(value, str) else value


Texts = Annotated[list[Text], BeforeValidator(as_list, json_schema_input_type=Text | list[Text])]
Probability = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=1)]

_EXPECTED = {
    "string_type": "text",
    "string_pattern_mismatch": "text that is not blank",
    "bool_type": "true or false",
    "int_type": "a whole number",
    "float_type": "a number",
    "finite_number": "a finite number",
    "list_type": "a list",
    "dict_type": "a table",
    "model_type": "a table",
    "literal_error": "{expected}",
    "greater_than": "above {gt:g}",
    "greater_than_equal": "{ge:g} or more",
    "less_than_equal": "{le:g} or less",
    "too_short": "of length {min_length} or more",
    "too_long": "of length {max_length} or less",
}


class Invalid(ValueError):
    """A fault at `keys`, below the table that is being validated."""

    def __init__(self, keys: Keys, fault: str, hint: str) -> None:
        super().__init__(fault)
        self.keys, self.fault, self.hint = keys, fault, hint

    def __str__(self) -> str:
        name = dotted(self.keys)[:200]
        return f"`{name}` {self.fault}" if name else f"it {self.fault}"


class Table(BaseModel):
    """A table with known keys, whose values are never coerced."""

    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in data if isinstance(data, dict) else ():
            if key not in known:
                raise cls.unknown_key(str(key), known)
        return data

    @classmethod
    def unknown_key(cls, key: str, known: Collection[str]) -> Invalid:
        return Invalid([key], "is an unknown key", suggest(key, known))


TableT = TypeVar("TableT", bound=Table)


def validated(model: type[TableT], data: object) -> TableT:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise _explain(error.errors()[0]) from None


def suggest(name: str, valid: Collection[str]) -> str:
    """The nearest valid name, even if `name` is in the wrong case, or else all of them."""
    typed = name[:100]  # comparing takes quadratic time
    for spelling in (typed, typed.lower(), typed.upper()):
        if sentence := did_you_mean(spelling, valid):
            return sentence
    return f"Use one of: {', '.join(valid)}."


def dotted(keys: Keys) -> str:
    return ".".join(key for key in keys if isinstance(key, str))


class Origin(NamedTuple):
    """A file under validation. Its keys' lines are worked out only for a complaint."""

    name: str
    key_lines: Callable[[], Mapping[str, int]]
    table: Keys = ()  # where the data sits in the file
    subject: str = ""  # what the data is, where its keys do not say

    def validate(self, model: type[TableT], data: object, *keys: str) -> TableT:
        with self.at(*keys):
            return validated(model, data)

    def error(self, invalid: Invalid) -> SpecdriftError:
        return SpecdriftError("config", f"{self._place(invalid.keys)} {invalid}.", invalid.hint)

    @contextmanager
    def at(self, *keys: str) -> Iterator[None]:
        """Give a place to the complaints of code that does not know which file it serves."""
        try:
            yield
        except Invalid as invalid:
            invalid.keys = [*keys, *invalid.keys]
            raise self.error(invalid) from None
        except SpecdriftError as error:
            message = f"{self._place(keys)} `{dotted(keys)}`: {error.problem.message}"
            raise SpecdriftError("config", message, error.problem.hint) from None

    def _place(self, keys: Keys) -> str:
        lines, path = self.key_lines(), [*self.table, *keys]
        nearest = (lines.get(dotted(path[:end])) for end in range(len(path), 0, -1))
        place = f"{self.name}:{next(filter(None, nearest), 1)}:"
        return f"{place} {self.subject}:" if self.subject else place


def _explain(error: ErrorDetails) -> Invalid:
    keys = [key for key in error["loc"] if key != "[key]"]
    context, value = error.get("ctx", {}), error["input"]
    if isinstance(cause := context.get("error"), Invalid):
        return Invalid([*keys, *cause.keys], cause.fault, cause.hint)
    if error["type"] == "missing":
        return Invalid(keys, "is missing", "Add it.")
    expected = _EXPECTED.get(error["type"], "valid").format(**context)
    hint = "Correct the value."
    if error["type"] == "literal_error" and isinstance(value, str):
        hint = suggest(value, re.findall(r"'(.*?)'", expected))
    elif error["type"] in ("bool_type", "int_type", "float_type") and isinstance(value, str):
        hint = f"Write {expected}, without quotes."
    elif error["type"] == "string_type" and not isinstance(value, list | dict):
        hint = "Put it in quotes."
    return Invalid(keys, f"must be {expected}, not {_shown(value)}", hint)


def _shown(value: object) -> str:
    if isinstance(value, list | dict):
        return f"a {'list' if isinstance(value, list) else 'table'} of length {len(value)}"
    if isinstance(value, str):
        return json.dumps(mask_secrets(value)[0][:60], ensure_ascii=False)
    if isinstance(value, bool):
        return json.dumps(value)
    return "empty" if value is None else str(value)[:60]
