"""The requests of the test: those that a server must take, and those that it must not."""

from typing import Any, NamedTuple

from specdrift.judges.systemone.contract import DEFAULT_MODEL, LEVEL_RANGE, OPTION_RANGE, Clause
from specdrift.judges.systemone.validation import Json

STATE = (
    "The nightly backup has failed twice this week with 'disk full'. Last night's ran after old"
    " logs were removed, but the disk is at 93% again. Nobody has tried to restore from it."
)
# Questions that the state leaves open: on a clear one, every formula and every leak gives about 1.
NOUL: Json = {"type": "noul", "instructions": "Will tonight's backup succeed?"}
CHOICE: Json = {
    "type": "choice",
    "instructions": "What should be done first?",
    "criteria": {
        "Grow": "Add disk space",
        "Prune": "Delete more old files",
        "Restore": "Test a restore",
        "Wait": "Watch it for another night",
    },
}
SCORE: Json = {
    "type": "score",
    "instructions": "How urgent is this?",
    "criteria": ["It can wait", "This week", "Today", "Right now"],
}
MIXED: dict[str, Json] = {"tonight": NOUL, "first": CHOICE, "urgency": SCORE}


class ValidRequest(NamedTuple):
    clause: Clause  # the one that a refusal breaks
    questions: dict[str, Json]
    fields: Json | None = None  # in place of the usual ones
    symptom: Clause | None = None  # a deviation from that clause is then blamed on this one


def _one(clause: Clause, question: Json, **changes: Any) -> ValidRequest:
    return ValidRequest(clause, {"q": question | changes})


def _options(count: int) -> Json:
    return {f"Host {number}": f"Move it to host {number}" for number in range(count)}


def _levels(count: int) -> list[str]:
    return [f"Within {count - number} days" for number in range(count)]


_YES, _NO = "It finishes without an error", "It fails or is cut short"
# These names have no other letter case, so only their encoding can be got wrong.
_NAMES = dict.fromkeys(("ディスクを増やす", "기다리기", "🧹"), "次の一手")

VALID = [
    _one(Clause.ROUTE, NOUL),
    *(
        ValidRequest(Clause.STATE_FORMS, {"q": NOUL}, {"state": state})
        for state in (STATE, {"report": STATE, "disk": {"used": 0.93}}, STATE.split(". "))
    ),
    ValidRequest(Clause.DEFAULT_MODEL, {"q": NOUL}, {"model": DEFAULT_MODEL}),
    ValidRequest(Clause.MIXED_QUESTIONS, MIXED, symptom=Clause.ANSWER_IDS),
    *(
        ValidRequest(Clause.ANY_ID, {name: NOUL}, symptom=Clause.ANSWER_IDS)
        for name in ("REQ-7.2", "two words/#1", "今夜 🌙")
    ),
    ValidRequest(
        Clause.UNICODE,
        {"q": CHOICE | {"instructions": "まず何をすべきですか?", "criteria": _NAMES}},
        {"state": "La sauvegarde a échoué. バックアップが失敗しました 💾"},
        symptom=Clause.CHOICE_KEYS,
    ),
    ValidRequest(Clause.UNKNOWN_FIELDS, {"q": NOUL}, {"x_run": "conformance", "priority": 1}),
    _one(
        Clause.STRUCTURED_TEXT,
        NOUL,
        instructions={"predict": "tonight's backup"},
        criteria={"true": [_YES], "false": {"means": _NO}},
    ),
    _one(
        Clause.STRUCTURED_TEXT,
        CHOICE,
        instructions=["Pick the first step."],
        criteria={"Grow": {"adds": "space"}, "Prune": ["logs", "dumps"], "Wait": "Do nothing"},
    ),
    _one(Clause.STRUCTURED_TEXT, SCORE, criteria=[{"when": "later"}, ["today"], "now"]),
    *(
        _one(Clause.NOUL_CRITERIA, NOUL, criteria=criteria)
        for criteria in ({"true": _YES, "false": _NO}, {"true": _YES}, {"false": _NO}, None)
    ),
    _one(Clause.BARE_NOUL, {"type": "noul"}, criteria={"true": _YES, "false": _NO}),
    _one(Clause.BARE_OPTIONS, CHOICE, criteria=dict.fromkeys(("Mon", "Tue", "Wed", "Thu", "Fri"))),
    *(
        _one(Clause.OPTION_COUNT, CHOICE, criteria=_options(count))
        for count in (OPTION_RANGE[0], 20, OPTION_RANGE[-1])
    ),
    *(
        _one(Clause.LEVEL_COUNT, SCORE, criteria=_levels(count))
        for count in (LEVEL_RANGE[0], 5, LEVEL_RANGE[-1])
    ),
]

OMITTED = object()
NOT_JSON_BODY = b'{"state": "cut off'

# Changes to a valid request, and the clause that answering it breaks.
MALFORMED: list[tuple[Clause, Json]] = [
    (Clause.REJECTS_INVALID, {"state": OMITTED}),
    (Clause.REJECTS_INVALID, {"questions": OMITTED}),
    (Clause.REJECTS_INVALID, {"questions": {}}),
    (Clause.REJECTS_INVALID, {"questions": {"q": {"instructions": "Will it?"}}}),
    (Clause.REJECTS_INVALID, {"questions": {"q": NOUL | {"type": "boolean"}}}),
    (Clause.REJECTS_INVALID, {"questions": {"q": CHOICE | {"criteria": {}}}}),
    (Clause.REJECTS_LEVEL_MAP, {"questions": {"q": SCORE | {"criteria": {"0": "No", "1": "Yes"}}}}),
]

# Past the stated limits, a server may answer or refuse.
BORDERLINE: list[Json] = [
    {"state": None},
    *(
        {"questions": {"q": CHOICE | {"criteria": _options(count)}}}
        for count in (OPTION_RANGE[0] - 1, OPTION_RANGE[-1] + 1)
    ),
    *(
        {"questions": {"q": SCORE | {"criteria": levels}}}
        for levels in (_levels(LEVEL_RANGE[0] - 1), _levels(LEVEL_RANGE[-1] + 1), ["Low", None])
    ),
    {"model": "jev-that-nobody-has"},
]
