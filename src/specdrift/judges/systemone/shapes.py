"""The JSON types of a reply's parts, checked strictly: `"0.9"` and `true` are no numbers.

They are pydantic-core schemas, since pydantic's models take three times as long to load.
"""

import json
from typing import Any, NamedTuple

from pydantic_core import CoreSchema, SchemaValidator, ValidationError, core_schema

from specdrift.judges.http.replies import one_line
from specdrift.judges.systemone.contract import EXTENSION_PREFIX, Clause, Deviation

_TEXT = core_schema.str_schema(strict=True)
_OBJECT = core_schema.dict_schema(strict=True)
_COUNT = core_schema.int_schema(strict=True, ge=0, lt=2**53)  # exact as a float
_NUMBER = core_schema.float_schema(strict=True, allow_inf_nan=False)
_PROBABILITY = core_schema.float_schema(strict=True, allow_inf_nan=False, ge=0, le=1)
_DISTRIBUTION = core_schema.dict_schema(values_schema=_PROBABILITY, strict=True)


class Field(NamedTuple):
    schema: CoreSchema
    clause: Clause | None = None  # for a wrong value, where that has a clause of its own
    needed: bool = True  # by a client that derives all it can from the probabilities


class Shape:
    def __init__(self, clause: Clause, **fields: Field) -> None:
        self.clause = clause
        self.fields = fields
        members = {name: core_schema.typed_dict_field(f.schema) for name, f in fields.items()}
        self._validator = SchemaValidator(core_schema.typed_dict_schema(members, strict=True))

    def inspect(self, value: Any) -> tuple[dict[str, Any], list[Deviation]]:
        """The fields that are as they should be, and what is wrong with the others."""
        try:
            return self._validator.validate_python(value), []
        except ValidationError as error:
            mistakes = error.errors()
        deviations = [self._deviation(m["loc"], m["type"], m["input"], m["msg"]) for m in mistakes]
        if not isinstance(value, dict):
            return {}, deviations
        wrong = {mistake["loc"][0] for mistake in mistakes}
        return {name: value[name] for name in self.fields if name not in wrong}, deviations

    def extras(self, value: dict[str, Any]) -> list[str]:
        return [name for name in value if name not in self.fields]

    def unprefixed(self, value: dict[str, Any]) -> list[Deviation]:
        names = [name for name in self.extras(value) if not name.startswith(EXTENSION_PREFIX)]
        if not names:
            return []
        message = f"{shown(names)} should be named with {EXTENSION_PREFIX}"
        return [Deviation(Clause.EXTENSIONS, message, harmless=True)]

    def _deviation(
        self, place: tuple[int | str, ...], kind: str, value: Any, why: str
    ) -> Deviation:
        if not place:
            return Deviation(self.clause, f"{shown(value)} is not an object")
        field = self.fields[str(place[0])]
        name = ".".join(map(str, place))
        if kind == "missing":
            return Deviation(self.clause, f"`{name}` is missing", harmless=not field.needed)
        message = f"`{name}` is {shown(value)}, but {why.removeprefix('Input ')}"
        return Deviation(field.clause or self.clause, message)


def shown(value: Any, limit: int = 60) -> str:
    """A value as it was on the wire, cut short."""
    text = ""
    for piece in json.JSONEncoder(ensure_ascii=False).iterencode(value):
        text += piece
        if len(text) > limit:
            return one_line(f"{text[:limit]}…")
    return one_line(text)


ENVELOPE = Shape(
    Clause.ENVELOPE,
    model=Field(_TEXT),
    answers=Field(_OBJECT),
    usage=Field(_OBJECT),
)
USAGE = Shape(Clause.USAGE, input_tokens=Field(_COUNT), output_tokens=Field(_COUNT))

MODEL_ENTRY = Shape(
    Clause.MODEL_LIST, name=Field(_TEXT), description=Field(_TEXT), release_date=Field(_TEXT)
)

_CONFIDENCE = Field(_PROBABILITY, Clause.CONFIDENCE_RANGE, needed=False)
ANSWERS = {
    "noul": Shape(Clause.NOUL_VALUE, type=Field(_TEXT), noul=Field(_PROBABILITY)),
    "choice": Shape(
        Clause.CHOICE_FIELDS,
        type=Field(_TEXT),
        choice=Field(_TEXT),
        probabilities=Field(_DISTRIBUTION, Clause.CHOICE_SUM),
        confidence=_CONFIDENCE,
    ),
    "score": Shape(
        Clause.SCORE_FIELDS,
        type=Field(_TEXT),
        score=Field(_NUMBER),
        legend=Field(_OBJECT, Clause.SCORE_LEGEND, needed=False),
        probabilities=Field(_DISTRIBUTION, Clause.SCORE_SUM),
        confidence=_CONFIDENCE,
    ),
}
