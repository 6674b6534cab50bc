"""A check as a statement that a reasoning judge can find true or false, and its verdict."""

from specdrift.gate.decisions import Decision
from specdrift.model.opinions import Opinion
from specdrift.model.questions import Question, Thresholds
from specdrift.model.results import Check, Reason


def statement_of(check: Check, question: Question | None, path: str) -> str:
    if question is None or check.thresholds is None:
        requirement = check.requirement
        if requirement is None:
            return check.title
        return "\n\n".join([*(excerpt.text for excerpt in requirement.context), requirement.text])
    subject = f"the file {path}" if check.kind == "rule" else "the code"
    wanted = _wanted(question, check.thresholds)
    lines = [
        f"Asked of {subject}, the question below has the answer {wanted}.",
        question.instructions,
        *(f"- {name}: {meaning}" for name, meaning in question.criteria),
    ]
    return "\n".join(lines)


def _wanted(question: Question, limits: Thresholds) -> str:
    if question.type == "noul":
        return "yes (true)" if limits.min_probability is not None else "no (false)"
    if question.type == "score":
        low, high = limits.min_score or 0, limits.max_score
        return f"a level from {low:g} to {len(question.criteria) - 1 if high is None else high:g}"
    return " or ".join(limits.passing_choices(name for name, _ in question.criteria))


def read_opinion(opinion: Opinion, known: bool, unbuilt: bool) -> Decision:
    if opinion.verdict == "pass":
        return Decision("pass", "holds", "the reasoner finds that it holds")
    if opinion.verdict == "refused":
        return Decision("inconclusive", "refused", "the reasoner could not settle it")
    if opinion.verdict == "unverified":
        message = "the reasoner says that it fails, but the lines that it quotes do not show it"
        return Decision("inconclusive", "unverified", message)
    finding = "no code for it" if opinion.verdict == "missing" else "that it does not hold"
    reason: Reason = "known" if known else "unbuilt" if unbuilt else "reasoner"
    return Decision("fail", reason, f"the reasoner finds {finding}")


def read_review(
    opinion: Opinion, known: bool, unbuilt: bool, saw_all_code: bool, is_abridged: bool
) -> Decision:
    """An opinion on what a change did, which says nothing of how things stood before it."""
    if opinion.verdict == "pass" and known:
        return Decision("fail", "known", "the baseline records that it fails")
    if opinion.verdict == "pass":
        seen = "what it was shown of this change" if is_abridged else "this change"
        return Decision("pass", "unaffected", f"the reasoner finds that {seen} does not break it")
    if opinion.verdict == "missing" and not (unbuilt or saw_all_code):
        message = "the reasoner finds no code for it, but was shown only a part"
        return Decision("inconclusive", "unverified", message)
    decision = read_opinion(opinion, known, unbuilt)
    if opinion.verdict == "fail" and decision.reason == "reasoner":
        return decision._replace(message="the reasoner finds that this change breaks it")
    return decision
