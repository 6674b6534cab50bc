"""Where to look: the definitions that bear on a failure, with the model's pick first."""

from specdrift.gate.decisions import EXCUSED
from specdrift.model.evidence import Location
from specdrift.model.questions import Answer, Ask
from specdrift.pipeline.case import Case
from specdrift.pipeline.judge.rounds import Rounds
from specdrift.specs.questions import where_question

# The fewest options that a known server takes in one choice.
_MOST_CANDIDATES = 26
_MOST_SHOWN = 3


def locate(rounds: Rounds, change_run: bool) -> None:
    asked: dict[Case, tuple[Ask, dict[str, Location]]] = {}
    for case, inquiry in rounds.deciding.items():
        verdict = case.verdict
        if verdict is None or verdict.status not in ("fail", "inconclusive"):
            continue
        suspects = inquiry.suspects()[:_MOST_CANDIDATES]
        is_rule = case.check.kind == "rule"
        case.verdict = verdict._replace(locations=tuple(suspects[:_MOST_SHOWN]))
        candidates = {_label(location): location for location in reversed(suspects)}
        fresh = verdict.status == "fail" and verdict.reason not in EXCUSED
        if fresh and len(candidates) > 1 and (change_run or is_rule):
            statement = f"No code here has this fault: {case.check.title}" if is_rule else None
            question = where_question(statement or case.check.title, list(reversed(candidates)))
            asked[case] = (
                Ask(inquiry.evidence.state, question, f"where-{case.check.id}"),
                candidates,
            )

    rounds.ask([ask for ask, _ in asked.values()])
    for case, (ask, candidates) in asked.items():
        answer = rounds.answers[ask]
        # With no answer the ranking's order stands, and the verdict is the same.
        if case.verdict and isinstance(answer, Answer) and answer.choice in candidates:
            picked = candidates[answer.choice]
            others = [] if case.check.kind == "rule" else case.verdict.locations
            ordered = tuple(dict.fromkeys([picked, *others]))
            case.verdict = case.verdict._replace(locations=ordered[:_MOST_SHOWN])


def _label(location: Location) -> str:
    return f"{location.name or 'the top level'} in {location.span.path}"
