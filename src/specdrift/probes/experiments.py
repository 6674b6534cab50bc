"""One break, as a change that the pipeline plans and judges like any commit."""

from collections.abc import Sequence

from specdrift.gate.decisions import EXCUSED, severity
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.model.results import Verdict
from specdrift.pipeline.case import Case
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.plan.planning import Plan, plan
from specdrift.pipeline.select.selection import select
from specdrift.probes.outcomes import Attempt, Break, Outcome

Verdicts = dict[Case, Verdict]


def identity(case: Case) -> tuple[str, ...]:
    """What is probed as one check. A rule is one, whichever files a patch puts it to."""
    check = case.check
    return case.project.folder, check.target, "" if check.kind == "rule" else case.path, check.id


class Experiment:
    """`cases` are the intact check: a single case, or a rule's case for each of its files."""

    def __init__(self, inputs: Inputs, cases: list[Case], tried: Break) -> None:
        self.tried = tried
        self._case = case = cases[0]
        is_rule = case.check.kind == "rule"
        self.intact = [c for c in cases if not is_rule or c.path in tried.contents]
        # Naming the check in `keys` would force it to be asked, where a commit might not ask it.
        options = inputs.options._replace(diff="HEAD", keys=(), targets=(case.check.target,))
        detail = inputs.detail._replace(quotes_shortlist=False)
        self._is_dry_run = options.dry_run
        self.plan: Plan | None = None
        try:
            made = plan(select(inputs.with_edit(tried.contents, options, detail)))
        except SpecdriftError as error:
            errors: Sequence[Problem] = [error.problem]
        else:
            self.plan = made.only(lambda other: identity(other) == identity(case))
            errors = made.diagnostics.errors
        self.problems = [p._replace(message=f"With {tried.title}: {p.message}") for p in errors]

    def attempt(self, verdicts: Verdicts) -> Attempt:
        intact_by_path = {case.path: verdicts.get(case) for case in self.intact}
        pairs = [
            (intact_by_path.get(case.path), verdicts[case])
            for case in (self.plan.cases if self.plan else ())
            if case in verdicts
        ]
        intact: Verdict | None = next(iter(intact_by_path.values()), None)
        broken = None
        if pairs:
            intact, broken = max(pairs, key=lambda pair: severity(pair[1].status, pair[1].reason))
        return Attempt(self.tried, *self._outcome(intact, broken), intact, broken)

    def _outcome(self, intact: Verdict | None, broken: Verdict | None) -> tuple[Outcome, str]:
        if intact and fails_anew(intact):
            return "failing", intact_failure(intact)
        for verdict in (intact, broken):
            if verdict and verdict.status == "error":
                return "error", verdict.message
        if self.problems:
            return "error", self.problems[0].message
        if broken and broken.reason in ("waived", "proposal"):
            return "skipped", why_skipped(broken)
        if self._is_dry_run:
            return "untried", f"{self.tried.title} applies"
        if broken and fails_anew(broken):
            note = f" (a {broken.check.level} warns, and does not block)"
            return "caught", broken.message if broken.blocking else broken.message + note
        if self.tried.kind != "patch":
            return "survived", self._why_not_caught(broken)
        if intact and intact.status == "fail":
            return "failing", "it is known drift on the intact code, and the patch is no worse"
        return "missed", self._why_not_caught(broken)

    def _why_not_caught(self, broken: Verdict | None) -> str:
        if broken is None and self._case.check.level == "MAY":
            return "a MAY is not asked, and no stated fact is contradicted"
        if broken is None:
            return "the check does not cover the code that this changes"
        if broken.reason == "no_model":
            return "no stated fact is contradicted, and no model was asked"
        lead = {"pass": "it still passes", "fail": "it counts as known drift"}
        return f"{lead.get(broken.status, f'it is only {broken.status}')}: {broken.message}"


def fails_anew(verdict: Verdict) -> bool:
    return verdict.status == "fail" and verdict.reason not in EXCUSED


def intact_failure(verdict: Verdict) -> str:
    return f"it fails on the intact code: {verdict.message}"


def why_skipped(verdict: Verdict) -> str:
    return f"it is waived: {verdict.message}" if verdict.reason == "waived" else verdict.message
