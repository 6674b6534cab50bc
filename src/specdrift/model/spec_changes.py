"""Changes to a spec: those that a commit makes, and those that `accept` offers."""

from typing import Literal, NamedTuple

from specdrift.model.specs import Requirement

ChangeKind = Literal["added", "reworded", "removed"]

_STRENGTH = {"MAY": 0, "SHOULD": 1, "MUST": 2}


class SpecEdit(NamedTuple):
    """New text for a part of a spec, which starts on `line`. Columns count characters from 0."""

    path: str
    line: int
    column: int
    old: str
    new: str
    whole_line: str = ""  # or lines, as reports may show them, with secrets masked
    shown_column: int = 0  # in the first of them


class SpecChange(NamedTuple):
    """A requirement that a change adds, rewords or removes."""

    before: Requirement | None
    after: Requirement | None
    lost_values: tuple[str, ...] = ()  # stated before, with none in their place now
    superseded_by: str = ""  # the path and ID of the newer requirement that retires it

    @property
    def kind(self) -> ChangeKind:
        if self.before and self.after:
            return "reworded"
        return "removed" if self.before else "added"

    @property
    def requirement(self) -> Requirement:
        """As it is now or, if it was removed, as it was."""
        requirement = self.after or self.before
        assert requirement
        return requirement

    @property
    def lowers_level(self) -> bool:
        if self.before is None or self.after is None:
            return False
        return _STRENGTH[self.after.level] < _STRENGTH[self.before.level]

    @property
    def weakens(self) -> bool:
        return self.after is None or self.lowers_level or bool(self.lost_values)
