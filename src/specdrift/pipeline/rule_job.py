"""The rules that apply to one file, bound to that file."""

from functools import partial

from specdrift.evidence.gather import file_slices
from specdrift.model.evidence import Evidence, Location
from specdrift.model.questions import Ask, Question
from specdrift.model.results import Check
from specdrift.model.settings import Rule
from specdrift.model.text import digest
from specdrift.pipeline.baseline.known import looks_back
from specdrift.pipeline.case import Case, EarlierAsks, Inquiry
from specdrift.pipeline.inputs import Workspace
from specdrift.pipeline.select.selection import RULES_TARGET, RuledFile


class RuleJob:
    def __init__(self, workspace: Workspace, file: RuledFile) -> None:
        self.workspace = workspace
        self.project = file.project
        self.path = file.path
        self.cases = [self._case(rule) for rule in file.rules]
        self._edit = None if file.reconfigured else workspace.edit

    def _case(self, rule: Rule) -> Case:
        code, question, thresholds = rule.rubric
        key = f"{RULES_TARGET}:{self.path}#{code}"
        check = Check(key, RULES_TARGET, code, "rule", title=rule.message, thresholds=thresholds)
        return Case(check, self.project, self.path, digest(*question)[:16], question)

    def inquire(self, cases: list[Case], budget: int) -> None:
        slices = file_slices(self.workspace.code, self.path, budget, self._edit)
        for case in cases:
            assert case.question
            case.relevant = bool(slices)
            case.inquiries = [
                Inquiry(
                    case,
                    case.question,
                    evidence,
                    earlier=partial(self._in_parents, case, case.question, budget),
                    suspects=partial(self._suspects, evidence),
                )
                for evidence in slices
            ]

    def _in_parents(self, case: Case, question: Question, budget: int) -> EarlierAsks:
        """Only a file that was seen whole can be compared."""
        edits = self.workspace.edits
        parents = []
        for edit in edits if looks_back(case, self.workspace) else ():
            if edit.sources(self.path)[0] is not None:
                slices = file_slices(edit.before, self.path, budget)
                if len(slices) == 1:
                    parents.append([Ask(slices[0].state, question, case.check.id)])
        return parents

    def _suspects(self, evidence: Evidence) -> list[Location]:
        # Every definition, changed ones first: the violation may be older than this change.
        changed = self._edit.locations([self.path], comments=True) if self._edit else []
        names = {location.name for location in changed}
        others = [
            Location(definition.span, definition.name)
            for definition in self.workspace.code.source(self.path).definitions
            if definition.name and definition.name not in names
        ]
        shown = [s for s in (*changed, *others) if any(map(s.span.overlaps, evidence.code))]
        return shown or [Location(span) for span in evidence.code[:1]]
