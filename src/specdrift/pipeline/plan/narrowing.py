"""Which of a target's cases a change, or the command line, is about."""

from specdrift.pipeline.case import Case
from specdrift.pipeline.plan.jobs import TargetJob


def narrow_to_change(job: TargetJob) -> TargetJob:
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
    from specdrift.pipeline.plan.subject_files import files_about

    edited = [s for s in ("tests", "documents") if files_about(s, job.target, inputs.changed_paths)]
    subjects = job.subjects() if edited else {}
    return [key for key, subject in subjects.items() if subject in edited]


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
