"""The mock's answers: scripted in a JSON file, or else repeatable and meaningless."""

import json
import math
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from random import Random
from typing import Annotated, Any
from unicodedata import normalize

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from specdrift.judges.systemone.validation import Json, outcomes
from specdrift.model.problems import SpecdriftError
from specdrift.server.service import wire_answer

# A probability or a score; an option; probabilities by option; or, with a `type`, a whole answer.
Scripted = float | str | Json | None
Script = Callable[[Any, Json], Scripted]

UNSCRIPTED_NOUL = 0.95

MAX_SCRIPT_BYTES = 16 * 1024 * 1024
_FORM = (
    'Write {"ID": ANSWER, …}, or a list of rules with `answer` and any of `id`, `question` and'
    " `state`. An answer is a number, an option, or probabilities by option."
)


class ScriptError(Exception):
    """A scripted answer does not fit the question that it was matched with."""


def make_answer(
    state: Any, question: Json, scripted: Scripted, jitter: Callable[[], float]
) -> Json:
    """`jitter` gives what is added to a logit."""
    if isinstance(scripted, dict) and isinstance(scripted.get("type"), str):
        return scripted
    if question["type"] == "noul":
        return {"type": "noul", "noul": _noul(scripted, jitter())}
    weights = _weights(state, question, scripted)
    noisy = {name: weight * math.exp(jitter()) for name, weight in weights.items()}
    as_written = isinstance(scripted, dict) and noisy == weights
    return wire_answer(question, weights if as_written else _in_hundredths(noisy))


def _noul(scripted: Scripted, shift: float) -> float:
    probability = UNSCRIPTED_NOUL if scripted is None else scripted
    if not isinstance(probability, float | int):
        raise ScriptError(f"a noul takes a probability, not {scripted!r}")
    if not shift:
        return probability
    yes = probability * math.exp(shift)
    return round(yes / (yes + 1 - probability), 2)


def _weights(state: Any, question: Json, scripted: Scripted) -> dict[str, float]:
    names = outcomes(question)
    if scripted is None:
        asked = [state, question.get("instructions"), question["criteria"]]
        dice = Random(json.dumps(asked, sort_keys=True))
        return {name: math.exp(dice.uniform(-2, 2)) for name in names}
    if isinstance(scripted, float | int):
        if question["type"] != "score" or not 0 <= scripted <= len(names) - 1:
            raise ScriptError(f"{scripted} is no answer to a {question['type']} of {names}")
        return {name: max(0.0, 1 - abs(level - scripted)) for level, name in enumerate(names)}
    given = {scripted: 1.0} if isinstance(scripted, str) else scripted
    if not given.keys() <= set(names) or not any(given.values()):
        raise ScriptError(f"{scripted!r} is no answer to a {question['type']} of {names}")
    return {name: given.get(name, 0.0) for name in names}


def _in_hundredths(weights: dict[str, float]) -> dict[str, float]:
    """Two decimals, as Jev gives, that still add up to 1."""
    total = sum(weights.values())
    exact = {name: 100 * weight / total for name, weight in weights.items()}
    whole = {name: int(share) for name, share in exact.items()}
    most_cut = sorted(exact, key=lambda name: whole[name] - exact[name])
    for name in most_cut[: 100 - sum(whole.values())]:
        whole[name] += 1
    return {name: share / 100 for name, share in whole.items()}


class _Rule(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    id: str = "*"  # a glob
    question: str = ""  # text in the instructions
    state: str = ""  # text in the state
    answer: Annotated[float, Field(ge=0)] | str | Json

    @field_validator("answer")
    @classmethod
    def _has_probabilities(cls, answer: Scripted) -> Scripted:
        if not isinstance(answer, dict) or isinstance(answer.get("type"), str):
            return answer
        if not all(type(p) in (int, float) and 0 <= p <= 1 for p in answer.values()):
            raise ValueError("each probability is a number from 0 to 1")
        return answer

    def matches(self, state: Any, question: Json) -> bool:
        return (
            (self.id == question["id"] or fnmatchcase(question["id"], self.id))
            and _mentions(question.get("instructions"), self.question)
            and _mentions(state, self.state)
        )


def load_script(path: Path) -> Script:
    """The first rule that matches a question answers it."""
    rules = [_rule(path, number, entry) for number, entry in enumerate(_entries(path), 1)]
    return lambda state, question: next(
        (rule.answer for rule in rules if rule.matches(state, question)), None
    )


def _entries(path: Path) -> list[Any]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_SCRIPT_BYTES + 1)
        if len(content) > MAX_SCRIPT_BYTES:
            raise SpecdriftError("limit", f"{path} is larger than 16 MB.", "Use fewer rules.")
        document = json.loads(content)
    except OSError as error:
        raise SpecdriftError("usage", f"{path}: {error.strerror}.", "Check the path.") from error
    except (ValueError, RecursionError) as error:
        raise SpecdriftError("config", f"{path} is not JSON: {error}.", _FORM) from error
    if isinstance(document, dict):
        return [{"id": name, "answer": answer} for name, answer in document.items()]
    if not isinstance(document, list):
        raise SpecdriftError("config", f"{path} holds neither an object nor a list.", _FORM)
    return document


def _rule(path: Path, number: int, entry: Any) -> _Rule:
    try:
        return _Rule.model_validate(entry)
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f", `{name}`" for name in first["loc"][:1])
        message = f"{path}, rule {number}{place}: {first['msg']}."
        raise SpecdriftError("config", message, _FORM) from error


def _mentions(value: Any, wanted: str) -> bool:
    wanted = _as_read(wanted)
    return not wanted or any(wanted in _as_read(text) for text in _texts(value))


def _as_read(text: str) -> str:
    """Spacing and the encoding of accents are not what a rule is about."""
    return " ".join(normalize("NFC", text).split())


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _texts(part)
