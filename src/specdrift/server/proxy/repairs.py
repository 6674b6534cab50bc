"""Requests and answers made to conform, where that needs no guess at what was meant."""

import json
from collections.abc import Iterator
from math import isclose
from typing import Any
from unicodedata import normalize

from specdrift.judges.http.replies import field
from specdrift.judges.systemone.contract import EXTENSION_PREFIX, Clause
from specdrift.judges.systemone.shapes import ANSWERS, Shape, shown
from specdrift.judges.systemone.validation import Json, answer_deviations, outcomes, sums_to_one
from specdrift.server.inspection import is_finite
from specdrift.server.service import wire_answer

_NEARLY_ONE = 0.1

_OTHERWISE = "Anything else."
_BY_CRITERIA = "Which of the two descriptions fits?"


class BeyondRepairError(Exception):
    pass


def repaired_answer(question: Json, answer: Any, renormalize: bool) -> Json:
    """Only the probabilities are believed: what follows from them is worked out again."""
    kind, claimed = question["type"], field(answer, "type")
    if not isinstance(answer, dict) or (claimed != kind and claimed in (*ANSWERS, "refusal")):
        raise BeyondRepairError(f"a {kind} got an answer of type {shown(claimed)}")
    if kind == "noul":
        known = {"type": kind, "noul": answer.get("noul")}
    else:
        known = wire_answer(question, _rescaled(_probabilities(question, answer), renormalize))
    if deviations := answer_deviations(question, known):
        raise BeyondRepairError(deviations[0].message)
    return known | extensions(ANSWERS[kind], answer)


def extensions(shape: Shape, value: Json) -> Json:
    """The server's own fields, named as such."""
    return {
        EXTENSION_PREFIX + name.removeprefix(EXTENSION_PREFIX): value[name]
        for name in shape.extras(value)
        if is_finite(value[name])
    }


def _probabilities(question: Json, answer: Json) -> dict[str, float]:
    names, given = outcomes(question), answer.get("probabilities")
    if question["type"] == "score":
        given = _from_zero(given)
        _check_legend(question["criteria"], _from_zero(answer.get("legend")))
    elif (choice := answer.get("choice")) is not None and _loose(choice) not in map(_loose, names):
        raise BeyondRepairError(f"`choice` is {shown(choice)}, which nobody offered")
    valid, _ = ANSWERS[question["type"]].inspect({"probabilities": given})
    if "probabilities" not in valid:
        raise BeyondRepairError(f"`probabilities` is {shown(given)}")
    return _by_name(names, valid["probabilities"])


def _from_zero(levels: Any) -> Any:
    """Levels that came as a list, or numbered from 1."""
    if isinstance(levels, dict) and levels.keys() == {str(n + 1) for n in range(len(levels))}:
        levels = [levels[key] for key in sorted(levels, key=int)]
    return {str(n): level for n, level in enumerate(levels)} if type(levels) is list else levels


def _check_legend(levels: list[Any], legend: Any) -> None:
    """With its levels in another order, the probabilities may be in that order too."""
    for number, level in enumerate(levels):
        given = field(legend, str(number))
        if given != level and given in levels:
            raise BeyondRepairError("`legend` has the levels in another order")


def _by_name(names: list[str], given: dict[str, float]) -> dict[str, float]:
    """Names may differ in case, accents' encoding and outer spaces, if that leaves no doubt."""
    if given.keys() == set(names):
        return {name: given[name] for name in names}
    loosely = {_loose(name): p for name, p in given.items()}
    if not len(loosely) == len(given) == len(names) or loosely.keys() != set(map(_loose, names)):
        raise BeyondRepairError(f"`probabilities` names {shown(list(given))}, not {shown(names)}")
    return {name: loosely[_loose(name)] for name in names}


def _loose(name: object) -> str:
    return normalize("NFC", str(name)).casefold().strip()


def _rescaled(probabilities: dict[str, float], renormalize: bool) -> dict[str, float]:
    values = list(probabilities.values())
    total = sum(values)
    if isclose(total, 1):
        return probabilities
    if not total:
        raise BeyondRepairError("every probability is 0")
    if not (renormalize or abs(total - 1) <= _NEARLY_ONE or sums_to_one(values)):
        raise BeyondRepairError(f"the probabilities add up to {total:.3f} (see --renormalize)")
    return {name: p / total for name, p in probabilities.items()}


def in_common_form(state: Any, question: Json) -> tuple[str, Json]:
    """The same state and question, for a server that takes none of the `rare_forms`."""
    kind, criteria = question["type"], question.get("criteria")
    plain: Json = {"type": kind}
    if (instructions := question.get("instructions")) is not None:
        plain["instructions"] = _text(instructions)
    elif kind == "noul":
        plain["instructions"] = _BY_CRITERIA
    if kind == "score":
        plain["criteria"] = [_text(level) for level in question["criteria"]]
    elif kind == "choice":
        plain["criteria"] = {k: _text(text or k) for k, text in question["criteria"].items()}
    elif criteria:
        plain["criteria"] = {k: _text(criteria.get(k) or _OTHERWISE) for k in ("true", "false")}
    return _text(state), plain


def rare_forms(state: Any, question: Json) -> Iterator[Clause]:
    """The clauses that allow this request's forms, where many servers do not."""
    criteria = question.get("criteria") or []
    texts = list(criteria.values()) if isinstance(criteria, dict) else criteria
    if not isinstance(state, str):
        yield Clause.STATE_FORMS
    if any(isinstance(text, dict | list) for text in [question.get("instructions"), *texts]):
        yield Clause.STRUCTURED_TEXT
    if question["type"] == "choice" and None in texts:
        yield Clause.BARE_OPTIONS
    if question["type"] == "noul":
        if question.get("instructions") is None:
            yield Clause.BARE_NOUL
        if "criteria" in question and (len(texts) < 2 or None in texts):
            yield Clause.NOUL_CRITERIA


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
