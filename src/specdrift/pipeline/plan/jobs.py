"""A target's cases, bound to their evidence."""

from functools import cached_property, partial

from specdrift.code.change import Change
from specdrift.evidence.gather import (
    EvidenceRequest,
    Gathered,
    Query,
    beside_assertions,
    concerned,
    counterpart,
    gather,
    is_edited,
)
from specdrift.model.evidence import Evidence, Location
from specdrift.model.problems import SpecdriftError
from specdrift.model.questions import Ask, Question
from specdrift.model.results import Verdict
from specdrift.model.specs import Requirement
from specdrift.model.text import Excerpt
from specdrift.pipeline.baseline.known import looks_back
from specdrift.pipeline.case import Case, EarlierAsks, Inquiry
from specdrift.pipeline.inputs import Workspace
from specdrift.pipeline.models import has_model
from specdrift.pipeline.select.target_specs import Reading, read
from specdrift.pipeline.select.targets import Unit
from specdrift.specs import questions

# Only for choosing among checks, where no judge has set a budget.
_USUAL_BUDGET = 24_000


class TargetJob:
    def __init__(
        self,
        workspace: Workspace,
        unit: Unit,
        reading: Reading,
        code_paths: list[str],
        cases: list[Case],
    ) -> None:
        self.workspace = workspace
        self.unit = unit
        self.project = unit.project
        self.reading = reading
        self.code_paths = code_paths
        self.cases = cases
        self.mapped = unit.target.code is not None
        self.code_edited = False

    def narrow_to_change(self, changed: set[str]) -> None:
        edit = self.workspace.edits[0]
        spec_edited = bool(self.unit.target.spec.among(edit.paths))
        beside_edited = not changed.isdisjoint(self.beside)
        self.code_edited = code_edited = self._has_code_in(changed)
        bears_on = self._concerned(edit) if code_edited and not self.mapped else set()
        for case in self.cases:
            free = case.check.requirement is None
            case.forced |= case.is_reworded or beside_edited or (free and spec_edited)
            everything = self.mapped and (code_edited or spec_edited)
            case.relevant = case.forced or everything or case.check.key in bears_on

    def _concerned(self, edit: Change) -> set[str]:
        """Stated facts are judged whatever a ranking says, so one is made only if it is used."""
        workspace, options, brief = self.workspace, self.workspace.options, self.brief()
        is_shown = options.names_unjudged or options.strict or options.dry_run
        if is_shown or has_model(workspace, self.project):
            return concerned(workspace.code, brief, edit)
        return {case.check.key for case in self.cases} if is_edited(brief, edit) else set()

    def narrow_to_paths(self, wanted: set[str]) -> None:
        if wanted.issuperset(spec.path for spec in self.reading.specs):
            return
        names_code = self._has_code_in(wanted)
        if (names_code and self.mapped) or not wanted.isdisjoint(self.beside):
            return
        files = self.files_by_key if names_code else {}
        for case in self.cases:
            own = case.check.spec.path if case.check.requirement and case.check.spec else None
            specs = [own] if own else [spec.path for spec in self.reading.specs]
            case.excluded = wanted.isdisjoint([*specs, *files.get(case.check.key, ())])

    def _has_code_in(self, paths: set[str]) -> bool:
        return not paths.isdisjoint(self.workspace.code.path_set(self.code_paths))

    @cached_property
    def files_by_key(self) -> dict[str, list[str]]:
        """The files that each check rests on."""
        if self.mapped:
            return {case.check.key: self.code_paths for case in self.cases}
        from specdrift.evidence.search.ranking import Ranker

        ranker = Ranker.shared(self.workspace.code, self.code_paths)
        return {
            case.check.key: list(dict.fromkeys([*self.beside, *ranker.files(_subject(case))]))
            for case in self.cases
        }

    def with_likely_code(self, verdicts: dict[Case, Verdict]) -> dict[Case, Verdict]:
        """Those of its verdicts that point nowhere, pointing at their best-ranked definitions."""
        gathered = gather(self.workspace.code, self.brief(), None)
        return {
            case: verdicts[case]._replace(locations=gathered[case.check.key].best)
            for case in self.cases
            if case in verdicts and not verdicts[case].locations
        }

    @cached_property
    def beside(self) -> list[str]:
        found = {
            path
            for spec in self.reading.specs
            if spec.format == "assertions" and not self.mapped
            for requirement in spec.requirements
            for path in beside_assertions(self.workspace.code, spec, requirement)
        }
        return sorted(path for path in found if not self.project.exclude.matches(path))

    def brief(self, budget: int = _USUAL_BUDGET) -> EvidenceRequest:
        assertions = any(spec.format == "assertions" for spec in self.reading.specs)
        return EvidenceRequest(
            [_subject(case) for case in self.cases],
            self.reading.excerpts,
            self.code_paths,
            self.mapped,
            self.unit.target.comments or assertions,
            budget,
            self.beside,
        )

    def inquire(self, cases: list[Case], budget: int) -> None:
        workspace, brief = self.workspace, self.brief(budget)
        gathered = gather(workspace.code, brief, workspace.edit)
        if self.mapped:
            # As with any fault in a target, a change answers only for what it brought.
            edit = workspace.edit
            workspace.refuse_unread(
                self.unit.code_among([*edit.paths]) if edit else self.code_paths
            )
        for case in cases:
            found = gathered[case.check.key]
            # Whole files are always asked: what is unchanged in them is cached.
            if workspace.befores and not (case.forced or found.whole or found.touched):
                case.relevant = False
            elif found.main is None:
                case.settle("unjudged", "no_evidence", "no code was found for it")
            else:
                case.inquiries = self._inquiries(case, brief, found, found.main)

    def _inquiries(
        self, case: Case, brief: EvidenceRequest, found: Gathered, main: Evidence
    ) -> list[Inquiry]:
        def suspects() -> list[Location]:
            return list(found.changed or found.best)

        def inquiry(question: Question, evidence: Evidence, inverted: bool = False) -> Inquiry:
            earlier = partial(self._earlier, case, brief, question, evidence, inverted)
            return Inquiry(
                case, question, evidence, inverted=inverted, earlier=earlier, suspects=suspects
            )

        requirement = case.check.requirement
        if case.question or requirement is None:
            assert case.question
            return [inquiry(case.question, evidence) for evidence in (main, *found.others)]
        return [
            *(inquiry(question, main) for question in _generated(case, requirement)),
            *(inquiry(questions.violation_question(requirement), e, True) for e in found.others),
        ]

    def _earlier(
        self,
        case: Case,
        brief: EvidenceRequest,
        question: Question,
        evidence: Evidence,
        inverted: bool,
    ) -> EarlierAsks:
        workspace, requirement = self.workspace, case.check.requirement
        if case.question and not looks_back(case, workspace):
            return []
        parents = []
        for index, edit in enumerate(workspace.edits):
            old = case.previous[index] if case.previous else None
            wordings: list[tuple[Question, tuple[Excerpt, ...] | None]] = []
            if case.question:
                wordings = [(question, self._old_excerpts[index])] if old or not requirement else []
            elif old and requirement and (was := _as_worded(case, question, old, inverted)):
                wordings = [(was, self._old_excerpts[index])]
                wordings += [(question, None)] if was != question else []
            states = [
                (asked, counterpart(evidence, workspace.code, brief, edit, spec))
                for asked, spec in wordings
            ]
            if asks := [Ask(then.state, asked, case.check.id) for asked, then in states if then]:
                parents.append(asks)
        return parents

    @cached_property
    def _old_excerpts(self) -> list[tuple[Excerpt, ...] | None]:
        def excerpts(index: int) -> tuple[Excerpt, ...] | None:
            before = self.workspace.befores[index]
            if not self.unit.target.spec.among(before.changed):
                return None
            try:
                return read(self.workspace, self.unit, before.snapshot).excerpts or None
            except SpecdriftError:
                return None

        return [excerpts(index) for index in range(len(self.workspace.befores))]


def _subject(case: Case) -> Query:
    check = case.check
    if case.question and check.thresholds:
        forbids = check.thresholds.max_probability is not None
        only_forbids = forbids and check.thresholds.min_probability is None
        return Query(check.key, check.requirement, case.question.instructions, only_forbids)
    forbids = bool(check.requirement and check.requirement.prohibition)
    return Query(check.key, check.requirement, "", forbids and check.kind == "generated")


def _generated(case: Case, requirement: Requirement) -> tuple[Question, ...]:
    if case.check.kind == "assertion":
        return (questions.assertion_question(requirement),)
    return questions.questions_for(requirement)


def _as_worded(case: Case, question: Question, old: Requirement, inverted: bool) -> Question | None:
    """What stood in a question's place before; None for a scenario that is new."""
    if inverted:
        return questions.violation_question(old)
    assert case.check.requirement
    then, now = _generated(case, old), _generated(case, case.check.requirement)
    if question in then:
        return question
    added = [q for q in now if q not in then]
    dropped = [q for q in then if q not in now]
    return dict(zip(added, dropped, strict=False)).get(question)
