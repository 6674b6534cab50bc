"""The checks of a target: one for each requirement, and one for each freely named rubric."""

from collections import Counter

from specdrift.model.problems import SpecdriftError
from specdrift.model.questions import Rubric
from specdrift.model.results import Check, Kind
from specdrift.model.specs import Requirement
from specdrift.model.text import digest
from specdrift.pipeline.case import Case
from specdrift.pipeline.plan.history import History
from specdrift.pipeline.select.target_specs import Reading
from specdrift.pipeline.select.targets import Unit


def cases_of(unit: Unit, reading: Reading, histories: list[History]) -> list[Case]:
    target = unit.target
    rubrics = {rubric.name: rubric for rubric in target.rubrics}
    uses = Counter(requirement.id for requirement in reading.requirements)
    for name in rubrics:
        if uses[name] > 1:
            paths = " and ".join(r.span.path for r in reading.requirements if r.id == name)
            raise SpecdriftError(
                "config",
                f"{unit.project.path}: targets.{target.name}.rubrics.{name} could mean the"
                f" requirement in {paths}.",
                "Give each of those specs a target of its own.",
            )
    assertions = {spec.path for spec in reading.specs if spec.format == "assertions"}
    earlier = [history.of(unit, reading) for history in histories]
    cases = []
    for requirement, *previous in zip(reading.requirements, *earlier, strict=True):
        rubric = rubrics.get(requirement.id)
        if rubric or target.generate:
            kind: Kind = "assertion" if requirement.span.path in assertions else "generated"
            cases.append(_case(unit, requirement, rubric, kind, tuple(previous)))
    free = [rubric for rubric in target.rubrics if not uses[rubric.name]]
    return cases + [_free_case(unit, reading, rubric) for rubric in free if reading.specs]


def _case(
    unit: Unit,
    requirement: Requirement,
    rubric: Rubric | None,
    kind: Kind,
    previous: tuple[Requirement | None, ...],
) -> Case:
    path = requirement.span.path
    check = Check(
        key=f"{unit.target.name}:{path}#{requirement.id}",
        target=unit.target.name,
        id=requirement.id,
        kind="written" if rubric else kind,
        level=requirement.level,
        requirement=requirement,
        spec=requirement.span,
        title=requirement.statement,
        thresholds=rubric.thresholds if rubric else None,
    )
    wording = digest(requirement.fingerprint, *(rubric.question if rubric else ()))[:16]
    return Case(check, unit.project, path, wording, rubric.question if rubric else None, previous)


def _free_case(unit: Unit, reading: Reading, rubric: Rubric) -> Case:
    # With several specs, the config's path keeps the key stable as specs come and go.
    path = reading.specs[0].path if len(reading.specs) == 1 else unit.project.path or ""
    check = Check(
        key=f"{unit.target.name}:{path}#{rubric.name}",
        target=unit.target.name,
        id=rubric.name,
        kind="written",
        spec=reading.excerpts[0].span if reading.excerpts else None,
        title=rubric.question.instructions,
        thresholds=rubric.thresholds,
    )
    return Case(check, unit.project, path, digest(*rubric.question)[:16], rubric.question)
