"""A case for each requirement, each freely named rubric, and each rule on a file."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from specdrift.gate.baseline import wording_digest
from specdrift.model.globs import is_markdown
from specdrift.model.problems import SpecdriftError
from specdrift.model.questions import Rubric
from specdrift.model.results import Check, Kind
from specdrift.model.specs import Requirement
from specdrift.model.text import Span
from specdrift.pipeline.case import Case
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.select.retirement import retirement_in
from specdrift.pipeline.select.selection import RULES_TARGET, RuledFile
from specdrift.pipeline.select.target_specs import TargetSpecs
from specdrift.pipeline.select.targets import ResolvedTarget, configured_targets
from specdrift.repo.snapshot import Snapshot
from specdrift.repo.views import Before


class History:
    """Each requirement as it was in one parent, whichever target or file held it then."""

    def __init__(self, inputs: Inputs, targets: list[ResolvedTarget], before: Before) -> None:
        self._inputs = inputs
        self._targets = targets
        self._before = before

    def of(self, target: ResolvedTarget, specs: TargetSpecs) -> list[Requirement | None]:
        earlier: list[Requirement | None] = list(specs.requirements)
        if target.specs_among(self._before.changed):
            earlier = [self._pairs.get((r.span, r.id), r) for r in specs.requirements]
        # One that was retired then comes back as if it were new.
        retired = retirement_in(self._inputs, self._before.snapshot).successors
        return [None if r and r.name in retired else r for r in earlier]

    @cached_property
    def _pairs(self) -> dict[tuple[Span, str], Requirement | None]:
        """The specs that differ are paired up once, for all targets."""
        from specdrift.gate.spec_edits import pair_up

        inputs, changed = self._inputs, self._before.changed
        targets = [*configured_targets(inputs.projects), *self._targets]
        edited = {path for target in targets for path in target.specs_among(changed)}
        gone = {path for path in changed if is_markdown(path) and path not in inputs.snapshot}
        now = list(self._requirements(edited, inputs.snapshot))
        earlier = list(self._requirements(edited | gone, self._before.snapshot))
        return {(r.span, r.id): old for r, old in zip(now, pair_up(now, earlier), strict=True)}

    def _requirements(self, paths: set[str], snapshot: Snapshot) -> Iterator[Requirement]:
        for path in filter(snapshot.is_file, sorted(paths)):
            # Its own target reports a faulty spec, and this change may be the one that repairs it.
            with suppress(SpecdriftError):
                yield from self._inputs.spec(path, snapshot).checked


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
    question = rubric.question if rubric else None
    wording = wording_digest(requirement.fingerprint, question)
    return Case(check, target.project, path, wording, question, previous)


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
    return Case(check, target.project, path, wording_digest(None, rubric.question), rubric.question)


def rule_cases(file: RuledFile) -> list[Case]:
    cases = []
    for rule in file.rules:
        code, question, thresholds = rule.rubric
        key = f"{RULES_TARGET}:{file.path}#{code}"
        check = Check(key, RULES_TARGET, code, "rule", title=rule.message, thresholds=thresholds)
        cases.append(Case(check, file.project, file.path, wording_digest(None, question), question))
    return cases
