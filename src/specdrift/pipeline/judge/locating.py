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


def locate(rounds: Rounds, change_run: bool) -> dict[Case, tuple[Location, ...]]:
    """For each case that did not pass. It may take one more round."""
    found: dict[Case, list[Location]] = {}
    asked: dict[Case, tuple[Ask, dict[str, Location]]] = {}
    for case, inquiry in rounds.deciding.items():
        verdict = rounds.results[case].verdict
        if verdict is None or verdict.status not in ("fail", "inconclusive"):
            continue
        found[case] = inquiry.locations()[:_MOST_CANDIDATES]
        candidates = {_label(location): location for location in reversed(found[case])}
        is_fresh = verdict.status == "fail" and verdict.reason not in EXCUSED
        is_rule = case.check.kind == "rule"
        if is_fresh and len(candidates) > 1 and (change_run or is_rule):
            lead = "No code here has this fault: " if is_rule else ""
            question = where_question(lead + case.check.title, list(reversed(candidates)))
            ask = Ask(inquiry.evidence.state, question, f"where-{case.check.id}")
            asked[case] = ask, candidates

    answers = rounds.ask([ask for ask, _ in asked.values()])
    for case, (ask, candidates) in asked.items():
        answer = answers[ask]
        # With no answer the ranking's order stands, and the verdict is the same.
        if isinstance(answer, Answer) and answer.choice in candidates:
            others = [] if case.check.kind == "rule" else found[case][:_MOST_SHOWN]
            found[case] = list(dict.fromkeys([candidates[answer.choice], *others]))
    return {case: tuple(locations[:_MOST_SHOWN]) for case, locations in found.items()}


def _label(location: Location) -> str:
    return f"{location.name or 'the top level'} in {location.span.path}"
