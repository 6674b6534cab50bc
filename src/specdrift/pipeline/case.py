"""A check as it is planned: with its history, its baseline entry and its place in this run."""

from typing import NamedTuple

from specdrift.gate.baseline import Entry
from specdrift.model.questions import Question
from specdrift.model.results import Check, Reason, Scope, Verdict
from specdrift.model.settings import Project
from specdrift.model.specs import Requirement


class Case(NamedTuple):
    """Judges return what they found in dictionaries that are keyed by the case."""

    check: Check
    project: Project
    path: str  # its spec, or the file that a rule is asked of
    wording: str  # a digest of what it checks
    question: Question | None = None  # a written one
    previous: tuple[Requirement | None, ...] = ()  # its requirement in each parent
    entry: Entry | None = None
    relevant: bool = True  # false where the change does not bear on it
    forced: bool = False  # it is asked even if its evidence is as it was
    excluded: bool = False  # the command line asks for other checks
    settled: Verdict | None = None  # its verdict, where no model may be asked
    removed_by: str = ""  # an open proposal that removes its requirement
    rechecked: bool = False  # the change closes a proposal that it was under

    # By identity: hashing a whole config is slow, and a probe plans equal cases on other code.
    def __hash__(self) -> int:
        return id(self)

    def __eq__(self, other: object) -> bool:
        return self is other

    def __ne__(self, other: object) -> bool:
        return self is not other

    @property
    def is_new(self) -> bool:
        return bool(self.previous) and not any(self.previous)

    @property
    def is_reworded(self) -> bool:
        return any(map(self.differs_in, range(len(self.previous))))

    def differs_in(self, parent: int) -> bool:
        """Whether its requirement was absent there, or worded otherwise."""
        now = self.check.requirement
        if now is None:
            return False
        old = self.previous[parent]
        return old is not now and (old is None or old.meaning != now.meaning)

    def may_be_unbuilt(self, scope: Scope) -> bool:
        """A commit may add a requirement before its code, unless it archives its proposal."""
        return scope == "staged" and self.is_new and not self.rechecked

    @property
    def is_waived(self) -> bool:
        return self.entry is not None and self.entry.waived

    @property
    def is_recorded_failing(self) -> bool:
        """Whether the baseline says that a model failed it."""
        return self.entry is not None and self.entry.failing

    @property
    def binds(self) -> bool:
        """A MAY binds nobody, unless someone wrote a question for it."""
        return self.check.level != "MAY" or self.question is not None

    @property
    def is_for_a_model(self) -> bool:
        return self.relevant and self.binds and not self.excluded and self.settled is None

    def unjudged(self, reason: Reason, message: str) -> Verdict:
        return Verdict(self.check, "unjudged", reason, message)
