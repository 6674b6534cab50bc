"""From the selected targets and files to jobs, each case with its baseline entry."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from specdrift.model.problems import SpecdriftError
from specdrift.model.results import Shortlisted, Verdict
from specdrift.pipeline.baseline import Baseline
from specdrift.pipeline.case import Case
from specdrift.pipeline.diagnostics import Collector, Diagnostics
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.plan.cases import History, rule_cases, target_cases
from specdrift.pipeline.plan.code_paths import (
    CodePaths,
    described_files,
    files_about,
    moves_out_of_map,
)
from specdrift.pipeline.plan.jobs import Job, Rank, Ranks, RuleJob, TargetJob, refuse_unread
from specdrift.pipeline.plan.validation import validate
from specdrift.pipeline.select.selection import Selected, select
from specdrift.pipeline.select.target_specs import read_specs
from specdrift.pipeline.select.targets import ResolvedTarget
from specdrift.text.phrases import did_you_mean

if TYPE_CHECKING:
    from specdrift.pipeline.plan.proposals import Alternatives, Proposals

J = TypeVar("J", TargetJob, RuleJob)


class Plan(NamedTuple):
    selected: Selected
    baselines: dict[str, Baseline]  # by the config's folder
    targets: list[TargetJob]
    unbuilt: list[TargetJob]  # those marked `planned`: listed, and never judged
    rules: list[RuleJob]
    alternatives: list["Alternatives"]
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
    planner, proposals = _Planner(selected, notes), _proposals(inputs, notes)
    jobs: list[TargetJob] = []
    for target in selected.targets:
        with notes.isolated():
            if job := planner.target_job(target):
                jobs.append(job)
    built = [job for job in jobs if not job.target.settings.planned]
    unbuilt = [planner.narrowed(job) for job in jobs if job.target.settings.planned]
    ranks = cache(partial(_ranks, inputs, built))
    targets, alternatives = [], []
    for job in built:
        with notes.isolated():
            job = planner.narrowed(job._replace(ranks=ranks))
            job, proposed = proposals.apply(job) if proposals else (job, None)
            targets.append(_without_left_out_specs(job))
            if proposed:
                alternatives.append(proposed._replace(job=_without_left_out_specs(proposed.job)))
    rules = planner.rule_jobs()
    planned = Plan(
        selected, planner.baselines, targets, unbuilt, rules, alternatives, ranks, notes.diagnostics
    )
    _refuse_unknown_keys(planned)
    return planned


def _proposals(inputs: Inputs, notes: Collector) -> "Proposals | None":
    if not any("openspec/" in path for path in (*inputs.snapshot.documents, *inputs.changed_paths)):
        return None
    from specdrift.pipeline.plan.proposals import Proposals

    return Proposals(inputs, notes)


def _ranks(inputs: Inputs, jobs: list[TargetJob]) -> Mapping[str, Rank]:
    if not inputs.befores:
        return {}
    if inputs.options.is_narrowed:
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
        self._code_paths = CodePaths(inputs, selected.config_change)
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
        inputs, config_change = self._inputs, self._selected.config_change
        baseline = self.baselines.get(target.project.folder)
        if baseline is None:
            return None
        specs, code_paths = read_specs(inputs, target, inputs.snapshot), self._code_paths.of(target)
        self._notes.warn(*moves_out_of_map(inputs, target, code_paths))
        if not validate(inputs, config_change, target, specs, code_paths, self._notes):
            return None
        cases = self._with_entries(baseline, target_cases(target, specs, self._histories))
        beside = described_files(inputs, target, specs)
        if inputs.befores:
            reconfigured = config_change.reconfigures(target)
            cases = [
                case._replace(forced=True) if reconfigured or baseline.edits(case) else case
                for case in cases
            ]
        job = TargetJob(inputs, target, specs, code_paths, beside, cases)
        return job._replace(code_edited=bool(self._changed) and job.has_code_in(self._changed))

    def narrowed(self, job: TargetJob) -> TargetJob:
        inputs = self._inputs
        if inputs.befores:
            job = _narrow_to_change(job)
        if self._named is not None:
            job = _narrow_to_paths(job, self._named)
        return job._replace(cases=_narrow_to_keys(job.cases, inputs.options.keys))

    def rule_jobs(self) -> list[RuleJob]:
        inputs = self._inputs
        files = [file for file in self._selected.files if file.project.folder in self.baselines]
        readable = set(inputs.code.readable(file.path for file in files)) if files else set()
        jobs = []
        for file in files:
            if file.path in readable:
                cases = self._with_entries(self.baselines[file.project.folder], rule_cases(file))
                jobs.append(RuleJob(inputs, file, _narrow_to_keys(cases, inputs.options.keys)))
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


def _without_left_out_specs(job: TargetJob) -> TargetJob:
    """A question quotes its requirement, so only facts judge a spec that is left out."""
    code, is_named_spec = job.inputs.code, not job.target.discovered
    paths = (spec.path for spec in job.specs.files)
    left_out = {path for path in paths if not code.may_send(path, as_spec=is_named_spec)}

    def settle(case: Case) -> Case:
        requirement = case.check.requirement
        if case.settled or requirement is None or requirement.span.path not in left_out:
            return case
        message = "its spec is left out, so no model is asked"
        return case._replace(settled=case.unjudged("no_model", message))

    return job._replace(cases=list(map(settle, job.cases))) if left_out else job


def _refuse_unknown_keys(planned: Plan) -> None:
    for name in () if planned.selected.is_empty else planned.inputs.options.keys:
        if any(_is_named(case, (name,)) for case in planned.cases):
            continue
        for problem in planned.diagnostics.errors:
            raise SpecdriftError(*problem)  # it may be what hides the check
        known = [case.check.key if "#" in name else case.check.id for case in planned.cases]
        hint = did_you_mean(name, known) or "`specdrift list` shows them."
        raise SpecdriftError("usage", f"This run has no check named {name}.", hint)


def _narrow_to_change(job: TargetJob) -> TargetJob:
    """Mapped code concerns every check of its target. Other code concerns the shortlist."""
    changed = job.inputs.changed_paths
    spec_edited = bool(job.target.specs_among(changed))
    beside_edited = bool(job.beside) and not set(job.beside).isdisjoint(changed)
    concerns_all = job.target.is_mapped and (job.code_edited or spec_edited)
    listed = set() if job.target.is_mapped else {*job.ranks(), *_about_changed_files(job)}

    def narrowed(case: Case) -> Case:
        # A freely named rubric is about the whole spec.
        reworded = spec_edited if case.check.requirement is None else case.is_reworded
        forced = case.forced or reworded or beside_edited
        return case._replace(
            forced=forced, relevant=forced or concerns_all or case.check.key in listed
        )

    return job._replace(cases=list(map(narrowed, job.cases)))


def _about_changed_files(job: TargetJob) -> list[str]:
    """The keys of those about tests or documents, if a model can be shown a change to them."""
    inputs = job.inputs
    if not inputs.models.uses_system_one(job.project):
        return []
    edited = [s for s in ("tests", "documents") if files_about(s, job.target, inputs.changed_paths)]
    subjects = job.subjects() if edited else {}
    return [key for key, subject in subjects.items() if subject in edited]


def _narrow_to_paths(job: TargetJob, named: set[str]) -> TargetJob:
    spec_paths = [spec.path for spec in job.specs.files]
    if named.issuperset(spec_paths) or not named.isdisjoint(job.beside):
        return job
    names_code = job.has_code_in(named)
    if names_code and job.target.is_mapped:
        return job
    files = job.files_by_key() if names_code else {}

    def narrowed(case: Case) -> Case:
        specs = [case.path] if case.check.requirement else spec_paths
        return case._replace(excluded=named.isdisjoint([*specs, *files.get(case.check.key, ())]))

    return job._replace(cases=list(map(narrowed, job.cases)))


def _narrow_to_keys(cases: list[Case], names: tuple[str, ...]) -> list[Case]:
    """A check that is asked for by its key or ID is judged, whatever changed."""
    if not names:
        return cases
    return [
        case._replace(excluded=not _is_named(case, names), relevant=True, forced=True)
        for case in cases
    ]


def _is_named(case: Case, names: tuple[str, ...]) -> bool:
    return case.check.key in names or case.check.id in names
