"""From the selected targets and files to jobs, each case with its baseline entry."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import NamedTuple, TypeVar

from specdrift.model.problems import SpecdriftError
from specdrift.model.results import Shortlisted, Verdict
from specdrift.pipeline.baseline.entries import Baseline
from specdrift.pipeline.case import Case
from specdrift.pipeline.diagnostics import Collector, Diagnostics
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.plan.checks import rule_cases, target_cases
from specdrift.pipeline.plan.code_paths import CodePaths, described_files, moves_out_of_map
from specdrift.pipeline.plan.history import History
from specdrift.pipeline.plan.jobs import Job, Rank, Ranks, RuleJob, TargetJob, refuse_unread
from specdrift.pipeline.plan.narrowing import (
    is_named,
    narrow_to_change,
    narrow_to_keys,
    narrow_to_paths,
)
from specdrift.pipeline.plan.proposals import Alternatives, Proposals
from specdrift.pipeline.plan.validation import validate
from specdrift.pipeline.select.selection import Selected, select
from specdrift.pipeline.select.target_specs import read_specs
from specdrift.pipeline.select.targets import ResolvedTarget
from specdrift.text.phrases import did_you_mean

J = TypeVar("J", TargetJob, RuleJob)


class Plan(NamedTuple):
    selected: Selected
    baselines: dict[str, Baseline]  # by the config's folder
    targets: list[TargetJob]
    unbuilt: list[TargetJob]  # those marked `planned`: listed, and never judged
    rules: list[RuleJob]
    alternatives: list[Alternatives]
    ranks: Ranks
    diagnostics: Diagnostics  # with those of the selection

    @property
    def inputs(self) -> Inputs:
        return self.selected.inputs

    @property
    def jobs(self) -> list[Job]:
        return [*self.targets, *self.rules]

    @property
    def cases(self) -> list[Case]:
        return [case for job in self.jobs for case in job.cases]

    def cases_in(self, folder: str) -> list[Case]:
        """All that share the baseline in this folder, the unbuilt ones too."""
        jobs = (job for job in (*self.jobs, *self.unbuilt) if job.project.folder == folder)
        return [case for job in jobs for case in job.cases]

    def shortlist(self) -> tuple[Shortlisted, ...]:
        """The requirements that the change bears on, best first."""
        ranks, is_quoted = self.ranks(), self.inputs.detail.quotes_shortlist
        listed = {
            case.check.key: case.check.requirement
            for case in self.cases
            if case.check.key in ranks and case.check.requirement and not case.excluded
        }
        return tuple(
            Shortlisted(key, listed[key], rank.locations() if is_quoted else ())
            for key, rank in ranks.items()
            if key in listed
        )

    def only(self, is_wanted: Callable[[Case], bool]) -> "Plan":
        """With every other case excluded. The wanted ones stay the very same objects."""

        def kept(job: J) -> J:
            cases = [c if is_wanted(c) else c._replace(excluded=True) for c in job.cases]
            return job._replace(cases=cases)

        return self._replace(
            targets=[kept(job) for job in self.targets],
            rules=[kept(job) for job in self.rules],
            alternatives=[each._replace(job=kept(each.job)) for each in self.alternatives],
        )


def plan(selected: Selected) -> Plan:
    inputs, notes = selected.inputs, Collector(selected.diagnostics)
    planner, proposals = _Planner(selected, notes), Proposals(inputs, notes)
    jobs: list[TargetJob] = []
    for target in selected.targets:
        with notes.isolated():
            jobs += filter(None, [planner.target_job(target)])
    built = [job for job in jobs if not job.target.settings.planned]
    unbuilt = [planner.narrowed(job) for job in jobs if job.target.settings.planned]
    ranks = cache(partial(_ranks, inputs, built))
    targets, alternatives = [], []
    for job in built:
        with notes.isolated():
            job, others = proposals.apply(planner.narrowed(job._replace(ranks=ranks)))
            targets.append(_withheld(job))
            alternatives += [others._replace(job=_withheld(others.job))] if others else []
    rules = planner.rule_jobs()
    made = Plan(
        selected, planner.baselines, targets, unbuilt, rules, alternatives, ranks, notes.diagnostics
    )
    _refuse_unknown_keys(made)
    return made


def _ranks(inputs: Inputs, jobs: list[TargetJob]) -> Mapping[str, Rank]:
    if not inputs.befores:
        return {}
    if inputs.options.targets or inputs.options.shard or inputs.options.paths:
        # Verdicts depend on ranks, so a part of a run has those of the whole.
        return plan(select(inputs.unnarrowed())).ranks()
    from specdrift.pipeline.plan.shortlisting import rank_checks

    return rank_checks(inputs, jobs)


class _Planner:
    """What the jobs of one plan share while they are made."""

    def __init__(self, selected: Selected, notes: Collector) -> None:
        self._selected = selected
        self._inputs = inputs = selected.inputs
        self._notes = notes
        self._code_paths = CodePaths(inputs, selected.configs)
        self._histories = [History(inputs, selected.targets, before) for before in inputs.befores]
        self._named = None if selected.named is None else set(selected.named)
        self._changed = set(inputs.changed_paths)
        self._keys: set[str] = set()
        self.baselines: dict[str, Baseline] = {}
        owners = [t.project for t in selected.targets] + [f.project for f in selected.files]
        for folder, project in {project.folder: project for project in owners}.items():
            with notes.isolated():  # a damaged lock stops only its own project
                self.baselines[folder] = Baseline(inputs, project)

    def target_job(self, target: ResolvedTarget) -> TargetJob | None:
        inputs, configs = self._inputs, self._selected.configs
        baseline = self.baselines.get(target.project.folder)
        if baseline is None:
            return None
        specs, code_paths = read_specs(inputs, target, inputs.snapshot), self._code_paths.of(target)
        self._notes.warn(*moves_out_of_map(inputs, target, code_paths))
        if not validate(inputs, configs, target, specs, code_paths, self._notes):
            return None
        cases = self._with_entries(baseline, target_cases(target, specs, self._histories))
        beside = described_files(inputs, target, specs)
        if inputs.befores:
            reconfigured = configs.reconfigures(target)
            cases = [
                case._replace(forced=True) if reconfigured or baseline.edits(case) else case
                for case in cases
            ]
        job = TargetJob(inputs, target, specs, code_paths, beside, cases)
        return job._replace(code_edited=bool(self._changed) and job.has_code_in(self._changed))

    def narrowed(self, job: TargetJob) -> TargetJob:
        inputs = self._inputs
        if inputs.befores:
            job = narrow_to_change(job)
        if self._named is not None:
            job = narrow_to_paths(job, self._named)
        return job._replace(cases=narrow_to_keys(job.cases, inputs.options.keys))

    def rule_jobs(self) -> list[RuleJob]:
        inputs = self._inputs
        files = [file for file in self._selected.files if file.project.folder in self.baselines]
        readable = set(inputs.code.readable(file.path for file in files)) if files else set()
        jobs = []
        for file in files:
            if file.path in readable:
                cases = self._with_entries(self.baselines[file.project.folder], rule_cases(file))
                jobs.append(RuleJob(inputs, file, narrow_to_keys(cases, inputs.options.keys)))
            else:
                with self._notes.isolated():
                    refuse_unread(inputs, [file.path])
        return jobs

    def _with_entries(self, baseline: Baseline, cases: list[Case]) -> list[Case]:
        attached = baseline.attach([self._with_own_key(case) for case in cases])
        return [_waived(case) for case in attached]

    def _with_own_key(self, case: Case) -> Case:
        """Two configs of a monorepo may give one spec the same target name."""
        if case.check.key in self._keys:
            key = case.project.folder + case.check.key
            case = case._replace(check=case.check._replace(key=key))
        self._keys.add(case.check.key)
        return case


def _waived(case: Case) -> Case:
    if case.entry is None or not case.entry.waived:
        return case
    return case._replace(settled=Verdict(case.check, "waived", "waived", case.entry.reason))


def _withheld(job: TargetJob) -> TargetJob:
    """A question quotes its requirement, so only facts judge a spec that is left out."""
    code, is_named_spec = job.inputs.code, not job.target.discovered
    paths = (spec.path for spec in job.specs.files)
    hidden = {path for path in paths if not code.may_send(path, as_spec=is_named_spec)}

    def settle(case: Case) -> Case:
        requirement = case.check.requirement
        if case.settled or requirement is None or requirement.span.path not in hidden:
            return case
        message = "its spec is left out, so no model is asked"
        return case._replace(settled=Verdict(case.check, "unjudged", "no_model", message))

    return job._replace(cases=list(map(settle, job.cases))) if hidden else job


def _refuse_unknown_keys(made: Plan) -> None:
    for name in () if made.selected.is_empty else made.inputs.options.keys:
        if any(is_named(case, (name,)) for case in made.cases):
            continue
        for problem in made.diagnostics.errors:
            raise SpecdriftError(*problem)  # it may be what hides the check
        known = [case.check.key if "#" in name else case.check.id for case in made.cases]
        hint = did_you_mean(name, known) or "`specdrift list` shows them."
        raise SpecdriftError("usage", f"This run has no check named {name}.", hint)
