"""The written questions of a run, and the warnings that they earn."""

from collections.abc import Iterator

from specdrift.model.questions import Rubric
from specdrift.pipeline.plan.planning import Plan
from specdrift.probes.outcomes import QuestionWarning
from specdrift.probes.wording import weak_forms


def question_warnings(plan: Plan) -> Iterator[QuestionWarning]:
    requirements = (r for job in plan.targets for s in job.specs.files for r in s.checked)
    # An ID such as `logout` or `3.2` is too likely to be meant as a word or a number.
    ids = {r.id for r in requirements if _is_unmistakable(r.id)}
    for place, rubric in _written(plan):
        for form in weak_forms(rubric, ids):
            yield QuestionWarning(place, rubric.question.instructions, *form)


def _written(plan: Plan) -> Iterator[tuple[str, Rubric]]:
    """Each with its place. The catalogue's questions are not the user's to reword."""
    for job in plan.targets:
        chosen = {case.check.id for case in job.cases if not case.excluded}
        place = f"{job.project.path}: targets.{job.target.name}.rubrics"
        yield from (
            (f"{place}.{r.name}", r) for r in job.target.settings.rubrics if r.name in chosen
        )
    asked = {case.question for job in plan.rules for case in job.cases if not case.excluded}
    for project in plan.inputs.projects:
        for rule in project.rules:
            if rule.origin and rule.rubric.question in asked:
                yield f"{rule.origin}: {rule.rubric.name}", rule.rubric


def _is_unmistakable(name: str) -> bool:
    return "~" in name or (name[:1].isupper() and any(map(str.isdigit, name)))
