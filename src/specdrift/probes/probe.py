"""A check under test: the breaks that are tried on it, and what they add up to."""

from typing import get_args

from specdrift.model.problems import Problem
from specdrift.pipeline.case import Case
from specdrift.probes.experiments import Experiment, Verdicts, fails_anew, intact_failure
from specdrift.probes.margins import separation
from specdrift.probes.outcomes import Attempt, Break, Outcome, Probed


class Probe:
    """`cases` is one case, or a rule's case for each of its files."""

    def __init__(self, cases: list[Case]) -> None:
        self.cases = cases
        self.case = cases[0]
        self.has_patch = False
        self.skipped = ""  # why nothing is tried
        self.breaks: list[Break] = []
        self.attempts: list[Attempt] = []

    @property
    def is_rule(self) -> bool:
        return self.case.check.kind == "rule"

    def refuse(self, path: str, problem: Problem) -> None:
        self.attempts.append(Attempt(Break("patch", path, {}), "error", problem.message))

    def record(self, experiment: Experiment, verdicts: Verdicts) -> None:
        attempt = experiment.attempt(verdicts)
        if attempt.intact and attempt.broken:
            apart = separation([(attempt.intact, attempt.broken)], self.case.project.gate)
            attempt = attempt._replace(margin=apart and apart.margin)
        self.attempts.append(attempt)

    def conclusion(self, verdicts: Verdicts) -> Probed:
        check, intact = self.case.check, verdicts.get(self.case)
        attempts = tuple(self.attempts)
        worst = min(attempts, key=lambda a: get_args(Outcome).index(a.outcome), default=None)
        if self.is_rule:
            intact = worst and worst.intact
            check = next((v.check for a in attempts for v in (a.broken, a.intact) if v), check)
        outcome: Outcome = "skipped"
        message = self.skipped or "no mutant could be made of its code"
        if intact and fails_anew(intact):
            outcome, message = "failing", intact_failure(intact)
        elif worst:
            outcome, message = worst.outcome, _summary(worst, attempts)
        elif intact and intact.status == "error":
            outcome, message = "error", intact.message
        # A mutant may be harmless, so it sets no threshold where a patch can.
        patches = [a for a in attempts if a.tried.kind == "patch"]
        caught = [a for a in attempts if a.outcome == "caught"]
        pairs = [(a.intact, a.broken) for a in patches or caught if a.intact and a.broken]
        apart = separation(pairs, self.case.project.gate)
        return Probed(check, outcome, message, intact, attempts, apart)


def _summary(worst: Attempt, attempts: tuple[Attempt, ...]) -> str:
    patches = [a for a in attempts if a.tried.kind == "patch"]
    mutants = [a for a in attempts if a.tried.kind != "patch"]
    is_single_patch = len(patches) == 1 and not mutants
    if worst.outcome in ("failing", "error", "skipped") or is_single_patch:
        return worst.message
    counts = []
    for group, noun, nouns in ((patches, "patch", "patches"), (mutants, "mutant", "mutants")):
        total = f"{len(group)} {noun if len(group) == 1 else nouns}"
        caught = sum(a.outcome == "caught" for a in group)
        if group:
            counts.append(total if worst.outcome == "untried" else f"{caught} of {total} caught")
    return ", ".join(counts)
