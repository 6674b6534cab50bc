"""The facts judge: each rule is run over a target's requirements, and the findings are merged."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from specdrift.code.change import Change
from specdrift.code.codebase import Codebase
from specdrift.judges.facts.code.changes import CodeChange, TargetChange
from specdrift.judges.facts.code.product import product_files
from specdrift.judges.facts.code.records import WithoutRecords
from specdrift.judges.facts.code.shelves import Library, Shelf
from specdrift.judges.facts.reporting import report
from specdrift.judges.facts.rules.bounds import turned_bounds, turned_conditions, turns_in
from specdrift.judges.facts.rules.cases import Case
from specdrift.judges.facts.rules.exits import unstated_exits
from specdrift.judges.facts.rules.guards import deleted_guards
from specdrift.judges.facts.rules.losses import removed_values
from specdrift.judges.facts.rules.names import lost_names
from specdrift.judges.facts.rules.routes import changed_methods
from specdrift.judges.facts.rules.settings import Settings
from specdrift.judges.facts.rules.standing import Past
from specdrift.judges.facts.rules.values import Replacements
from specdrift.judges.facts.stated.facts import Fact, Reading
from specdrift.model.evidence import FactsReport, Finding
from specdrift.model.specs import Requirement
from specdrift.store import Store


class Claim(NamedTuple):
    requirement: Requirement
    previous: Requirement | None = None  # as it was before the change; None if it is new


class _Code:
    """What is worked out about one list of paths, which all unmapped targets share."""

    def __init__(
        self,
        paths: Sequence[str],
        product: Sequence[str],
        library: Library,
        change: CodeChange | None,
    ) -> None:
        self.paths = paths
        self.whole = Settings(Shelf(library, product))
        self.change = TargetChange(change, product) if change else None
        self.touched = Settings(self.change.touched) if self.change else self.whole
        self.past = Past(self.change) if self.change else None


class FactsJudge:
    def __init__(self, code: Codebase, edit: Change | None) -> None:
        self._store = code.store
        self._edit = edit
        self._library = WithoutRecords(code, edit)
        self._change = CodeChange(edit, self._library) if edit else None
        self._code: _Code | None = None

    def judge(
        self, claims: Sequence[Claim], paths: Sequence[str], mapped: bool
    ) -> list[FactsReport]:
        """A report for each claim of one target, whose code is `paths`."""
        if self._code is None or self._code.paths != paths:
            self._code = self._read(paths)
        code = self._code
        readings = read_all([claim.requirement for claim in claims], self._store)
        cases = [self._case(*pair, mapped) for pair in zip(claims, readings, strict=True)]
        # Otherwise only the changed files matter, and reading them names those that are unread.
        if code.change is None or any(case.reworded for case in cases):
            code.whole.shelf.name_unread()
        findings: dict[Case, list[Finding]] = {case: [] for case in cases}
        for case, finding in _losses(cases, code.change) if code.change else ():
            findings[case].append(finding)
        return [report(c, findings[c], code.whole, code.touched, code.past, cases) for c in cases]

    def _read(self, paths: Sequence[str]) -> _Code:
        library, edit, change = self._library, self._edit, self._change
        product = product_files(library.code, edit, paths) or paths
        if edit and change:
            changed = sorted({*change.product_paths, *change.paths.intersection(product)})
            if changed != change.product_paths:
                change = CodeChange(Change(edit.before, edit.after, edit.paths, changed), library)
        return _Code(paths, product, library, change)

    def _case(self, claim: Claim, reading: Reading, mapped: bool) -> Case:
        now, before = claim
        if self._change is None or (before and before.fingerprint == now.fingerprint):
            return Case(now, reading, mapped)
        return Case(now, reading, mapped, partial(self._facts_of, before))

    def _facts_of(self, requirement: Requirement | None) -> tuple[Fact, ...]:
        return read_all([requirement], self._store)[0].facts if requirement else ()


def read_all(requirements: Sequence[Requirement], store: Store) -> list[Reading]:
    def read() -> list[Reading]:
        from specdrift.judges.facts.stated.reader import read_requirement

        return [read_requirement(requirement) for requirement in requirements]

    wording = [(r.span.path, r.id, r.headings, r.text, r.context) for r in requirements]
    return store.memo(("stated facts", wording), read)


def _losses(cases: Sequence[Case], change: TargetChange) -> Iterator[tuple[Case, Finding]]:
    if not change.hunks:
        return
    replacements, turns = Replacements(change, cases), turns_in(change)
    for case in cases:
        found = [
            *replacements.findings(case),
            *removed_values(case, change),
            *lost_names(case, change),
            *changed_methods(case, change),
            *turned_bounds(case, turns),
        ]
        yield from ((case, finding) for finding in found)
    yield from deleted_guards(cases, change)
    yield from turned_conditions(cases, turns)
    yield from unstated_exits(cases, change)
