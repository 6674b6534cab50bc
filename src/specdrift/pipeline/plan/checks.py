"""A case for each requirement, each freely named rubric, and each rule on a file."""

from collections import Counter

from specdrift.model.problems import SpecdriftError
from specdrift.model.questions import Rubric
from specdrift.model.results import Check, Kind
from specdrift.model.specs import Requirement
from specdrift.model.text import digest
from specdrift.pipeline.case import Case
from specdrift.pipeline.plan.history import History
from specdrift.pipeline.select.rules import RULES_TARGET, RuledFile
from specdrift.pipeline.select.target_specs import TargetSpecs
from specdrift.pipeline.select.targets import ResolvedTarget


def target_cases(
    target: ResolvedTarget, specs: TargetSpecs, histories: list[History]
) -> list[Case]:
    settings = target.settings
    rubrics = {rubric.name: rubric for rubric in settings.rubrics}
    uses = Counter(requirement.id for requirement in specs.requirements)
    for name in rubrics:
        if uses[name] > 1:
            paths = " and ".join(r.span.path for r in specs.requirements if r.id == name)
            raise SpecdriftError(
                "config",
                f"{target.project.path}: targets.{settings.name}.rubrics.{name} could mean the"
                f" requirement in {paths}.",
                "Give each of those specs a target of its own.",
            )
    assertions = {spec.path for spec in specs.files if spec.format == "assertions"}
    earlier = [history.of(target, specs) for history in histories]
    cases = []
    for requirement, *previous in zip(specs.requirements, *earlier, strict=True):
        rubric = rubrics.get(requirement.id)
        if rubric or settings.generate:
            kind: Kind = "assertion" if requirement.span.path in assertions else "generated"
            cases.append(_case(target, requirement, rubric, kind, tuple(previous)))
    bound = {*uses, *(requirement.id for requirement in specs.retired)}
    free = [rubric for rubric in settings.rubrics if rubric.name not in bound]
    return cases + [_free_case(target, specs, rubric) for rubric in free if specs.files]


def _case(
    target: ResolvedTarget,
    requirement: Requirement,
    rubric: Rubric | None,
    kind: Kind,
    previous: tuple[Requirement | None, ...],
) -> Case:
    path = requirement.span.path
    check = Check(
        key=f"{target.name}:{path}#{requirement.id}",
        target=target.name,
        id=requirement.id,
        kind="written" if rubric else kind,
        level=requirement.level,
        requirement=requirement,
        spec=requirement.span,
        title=requirement.statement,
        thresholds=rubric.thresholds if rubric else None,
    )
    wording = digest(requirement.fingerprint, *(rubric.question if rubric else ()))[:16]
    return Case(check, target.project, path, wording, rubric.question if rubric else None, previous)


def _free_case(target: ResolvedTarget, specs: TargetSpecs, rubric: Rubric) -> Case:
    # With several specs, the config's path keeps the key stable as specs come and go.
    path = specs.files[0].path if len(specs.files) == 1 else target.project.path or ""
    check = Check(
        key=f"{target.name}:{path}#{rubric.name}",
        target=target.name,
        id=rubric.name,
        kind="written",
        spec=specs.excerpts[0].span if specs.excerpts else None,
        title=rubric.question.instructions,
        thresholds=rubric.thresholds,
    )
    return Case(check, target.project, path, digest(*rubric.question)[:16], rubric.question)


def rule_cases(file: RuledFile) -> list[Case]:
    cases = []
    for rule in file.rules:
        code, question, thresholds = rule.rubric
        key = f"{RULES_TARGET}:{file.path}#{code}"
        check = Check(key, RULES_TARGET, code, "rule", title=rule.message, thresholds=thresholds)
        cases.append(Case(check, file.project, file.path, digest(*question)[:16], question))
    return cases
