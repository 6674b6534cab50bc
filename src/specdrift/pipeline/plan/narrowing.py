"""Which of a target's cases a change, or the command line, is about."""

from specdrift.evidence.gather import concerned, is_edited
from specdrift.pipeline.case import Case
from specdrift.pipeline.plan.jobs import TargetJob


def narrow_to_change(job: TargetJob) -> TargetJob:
    changed = set(job.inputs.changed_paths)
    is_mapped = job.target.is_mapped
    spec_edited = bool(job.target.specs_among(job.inputs.changed_paths))
    beside_edited = not changed.isdisjoint(job.beside)
    code_edited = job.has_code_in(changed)
    concerns_all = is_mapped and (code_edited or spec_edited)
    keys = _concerned_keys(job) if code_edited and not is_mapped else set()

    def narrowed(case: Case) -> Case:
        # A freely named rubric is about the whole spec.
        reworded = spec_edited if case.check.requirement is None else case.is_reworded
        forced = case.forced or reworded or beside_edited
        relevant = forced or concerns_all or case.check.key in keys
        return case._replace(forced=forced, relevant=relevant)

    return job._replace(cases=list(map(narrowed, job.cases)), code_edited=code_edited)


def _concerned_keys(job: TargetJob) -> set[str]:
    """Stated facts are judged whatever a ranking says, so one is made only if it is used."""
    inputs, request = job.inputs, job.request()
    options, change = inputs.options, inputs.changes[0]
    is_shown = inputs.detail.names_unjudged or options.strict or options.dry_run
    if is_shown or inputs.models.uses_any(job.project):
        return concerned(inputs.code, request, change)
    return {case.check.key for case in job.cases} if is_edited(request, change) else set()


def narrow_to_paths(job: TargetJob, named: set[str]) -> TargetJob:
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


def narrow_to_keys(cases: list[Case], names: tuple[str, ...]) -> list[Case]:
    """A check that is asked for by its key or ID is judged, whatever changed."""
    if not names:
        return cases
    return [
        case._replace(excluded=not is_named(case, names), relevant=True, forced=True)
        for case in cases
    ]


def is_named(case: Case, names: tuple[str, ...]) -> bool:
    return case.check.key in names or case.check.id in names
