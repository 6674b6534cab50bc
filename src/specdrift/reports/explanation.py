"""One check in full: its questions, evidence and answers, and the rule that decided it."""

from collections.abc import Iterator, Mapping, Sequence

from specdrift.judges.facts.stated.description import FactAsRead
from specdrift.model.evidence import Finding
from specdrift.model.questions import Answer
from specdrift.model.results import Reason, Result, Trial, Verdict
from specdrift.reports.advice import remedy
from specdrift.reports.diagnostics import headline, quote_rows, remark_rows
from specdrift.reports.json import answer_document, as_document
from specdrift.reports.places import code_quotes, extent
from specdrift.reports.rows import INDENT, Row, detail
from specdrift.text.phrases import plural

Stated = Mapping[str, Sequence[FactAsRead]]  # by the key of a check

_RULES: dict[Reason, str] = {
    "holds": "The answer is within its threshold, and no stated fact is contradicted.",
    "unaffected": "The reasoning judge finds that this change does not break it."
    " Whether it held before was not asked.",
    "threshold": "The answer breaches its threshold, and no baseline or earlier state excuses it.",
    "fall": "A generated question fails when its probability falls far from its reference:"
    " the higher of its baseline and the same question on the code before the change.",
    "fact": "A stated fact that the code contradicts fails a requirement, whatever a model says.",
    "reasoner": "The reasoning judge's verdict is `fail`.",
    "known": "It fails, but no worse than in the baseline or before the change.",
    "unbuilt": "Specs come before code, so in a commit a new requirement only warns.",
    "uncertain": "The answer is too low to pass, and neither low enough nor fallen enough to fail.",
    "suspect": "A stated fact may be lost, but no line of code can be shown to contradict it.",
    "unlisted": "The code has gained a member beside those that the requirement lists.",
    "refused": "The reasoner found it too vague or saw too little, or its samples did not agree.",
    "unverified": "A reasoner's failure counts only if the lines that it quotes are found:"
    " one of the requirement, and one of the change or, in a full run, of the code.",
    "proposal": "The code departs from the spec in the way that an open proposal asks for.",
    "no_model": "No model was asked, and a fact that matches never makes a requirement pass.",
    "no_evidence": "No code was found for it, so no model was asked.",
    "unasked": "No model is asked about what is off the shortlist, or outside the repository.",
    "dry_run": "A dry run asks nothing.",
    "waived": "The baseline sets it aside until its text changes.",
    "error": "A judge was asked, and gave no valid answer.",
}


def _deciding_rule(verdict: Verdict) -> str:
    rule = _RULES[verdict.reason]
    if verdict.status == "fail" and verdict.check.level != "MUST":
        rule += f" A {verdict.check.level} blocks only under --strict."
    return rule


def document(result: Result, stated: Stated) -> dict[str, object]:
    """The JSON report, with the grounds of its verdict added to each check."""
    report = as_document(result)
    checks = [
        {
            **check,
            "rule": _deciding_rule(verdict),
            "thresholds": _thresholds(verdict),
            "stated_facts": [fact._asdict() for fact in stated.get(verdict.check.key, ())],
            "findings": [_finding_document(finding) for finding in verdict.facts.findings],
            "trials": [_trial_document(trial) for trial in verdict.trials],
        }
        for check, verdict in zip(report["checks"], result.verdicts, strict=True)
    ]
    return {**report, "checks": checks}


def _finding_document(finding: Finding) -> dict[str, object]:
    return {
        "fact": finding.fact,
        "certain": finding.certain,
        "message": finding.message,
        "spec_line": finding.spec_line,
        "score": round(finding.score, 2) if finding.features else None,
        "features": [{"name": name, "weight": round(w, 2)} for name, w in finding.features],
    }


def _thresholds(verdict: Verdict) -> dict[str, object]:
    limits = verdict.check.thresholds
    return {name: v for name, v in limits._asdict().items() if v is not None} if limits else {}


def _trial_document(trial: Trial) -> dict[str, object]:
    return {
        "question": trial.question.instructions,
        "criteria": dict(trial.question.criteria),
        "evidence": [span._asdict() for span in trial.evidence],
        "state_tokens": trial.state_tokens,
        "answers": [answer_document(answer) for answer in trial.samples],
        "answers_before": [answer_document(answer) for answer in trial.before],
    }


def rows(result: Result, stated: Stated) -> Iterator[Row]:
    for verdict in result.verdicts:
        yield from _verdict_rows(verdict, result, stated.get(verdict.check.key, ()))
    yield from remark_rows(result.warnings, result.errors)


def _verdict_rows(verdict: Verdict, result: Result, facts: Sequence[FactAsRead]) -> Iterator[Row]:
    check = verdict.check
    yield headline(verdict)
    yield detail(f"{check.key} · {check.kind} · {check.level}", "dim")
    if check.requirement:
        yield from _heading(f"Requirement, {extent(check.requirement.span)}")
        yield from map(detail, check.requirement.text.split("\n"))
    for trial in verdict.trials:
        yield from _trial_rows(trial)
    if check.requirement:
        yield from _heading(f"Stated facts: {len(facts)} read, {verdict.facts.checked} checked")
        yield from (_field(f"line {fact.line}", _described(fact)) for fact in facts)
    for finding in verdict.facts.findings:
        yield from _finding_rows(finding)
    if verdict.reasoning:
        yield from _heading(f"Reasoning, by {verdict.judge}")
        yield from map(detail, verdict.reasoning.split("\n"))
    if verdict.locations:
        yield from _heading("Where to look")
        yield from quote_rows([quote for at in verdict.locations for quote in code_quotes(at)])
    yield from _heading("Decided by")
    yield detail(_deciding_rule(verdict))
    figures = _thresholds(verdict) or {"passes at": verdict.threshold}
    for name, value in {**figures, "reference": verdict.reference}.items():
        if value is not None:
            yield _field(name, ", ".join(value) if isinstance(value, tuple) else str(value))
    if advice := remedy(verdict, result):
        yield detail(advice, "bold")
    yield Row()


def _described(fact: FactAsRead) -> str:
    return f"{fact.written} ({', '.join([fact.kind, *fact.notes])})"


def _finding_rows(finding: Finding) -> Iterator[Row]:
    yield from _heading("Finding")
    yield detail(finding.report)
    for name, weight in finding.features:
        yield Row((INDENT, (f"{weight:+6.2f}  ", "dim")), name)
    if finding.features:
        yield Row((INDENT, (f"{finding.score:+6.2f}  ", "bold")), "in all; 0 or more blocks")


def _trial_rows(trial: Trial) -> Iterator[Row]:
    yield from _heading(f"Question ({trial.question.type})")
    yield from map(detail, trial.question.instructions.split("\n"))
    yield from (_field(name, meaning) for name, meaning in trial.question.criteria)
    size = plural(trial.state_tokens, "token")
    yield _field("evidence", f"{', '.join(map(extent, trial.evidence))} (about {size})")
    for name, answers in (("answers", trial.samples), ("before", trial.before)):
        if answers:
            yield _field(name, f"{'; '.join(map(_shown, answers))} ({answers[-1].model})")


def _shown(answer: Answer) -> str:
    if answer.probability is not None:
        return f"{answer.probability:g}"
    return ", ".join(f"{name} {share:g}" for name, share in answer.probabilities)


def _heading(text: str) -> list[Row]:
    return [Row(), Row((), text, "bold")]


def _field(name: str, value: str) -> Row:
    return Row((INDENT, (f"{name}: ", "dim")), value)
