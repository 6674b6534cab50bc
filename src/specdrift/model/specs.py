"""What a spec file says."""

from typing import Literal, NamedTuple

from specdrift.model.text import Excerpt, Span

Level = Literal["MUST", "SHOULD", "MAY"]
ChangeKind = Literal["added", "reworded", "removed"]

_STRENGTH = {"MAY": 0, "SHOULD": 1, "MUST": 2}


class Requirement(NamedTuple):
    id: str  # unique within its file
    explicit_id: bool  # written in the spec, so it survives rewording; Kiro's numbers are not
    level: Level
    span: Span  # scenarios included
    text: str  # the lines of `span` as written, less any fence round criteria
    statement: str  # what is required, without its ID, list marker, scenarios or metadata
    fingerprint: str  # a digest of the wording, blind to numbering and line wrapping
    headings: tuple[str, ...] = ()  # outermost first
    tags: tuple[str, ...] = ()
    scenarios: tuple[Excerpt, ...] = ()
    context: tuple[Excerpt, ...] = ()  # a lead-in, a table's header, glossary terms
    prohibition: bool = False  # it forbids something, so code anywhere can break it
    unmarked: bool = False  # plain text, in a file that marks its requirements

    @property
    def name(self) -> tuple[str, str]:
        """Unique in a snapshot, as the ID alone is not."""
        return self.span.path, self.id

    @property
    def meaning(self) -> tuple[object, ...]:
        """The same for one that was only moved, renumbered or wrapped anew."""
        return self.fingerprint, self.level, [excerpt.text.split() for excerpt in self.context]


class Section(NamedTuple):
    """A heading and everything under it, subsections included."""

    headings: tuple[str, ...]
    span: Span
    tags: tuple[str, ...] = ()


class Duplicate(NamedTuple):
    """An ID defined again. The later requirement is kept, under a numbered ID."""

    id: str
    explicit_id: bool
    first_line: int
    line: int


class Slip(NamedTuple):
    """Something that is opened and not closed, and so hides the lines after it."""

    line: int
    end_line: int
    opener: str  # such as "comment"


class Spec(NamedTuple):
    path: str
    format: str
    text: str
    requirements: tuple[Requirement, ...]
    sections: tuple[Section, ...] = ()
    duplicates: tuple[Duplicate, ...] = ()
    unmarked: tuple[Requirement, ...] = ()  # the statements beside `requirements`
    slips: tuple[Slip, ...] = ()
    conflict_line: int = 0  # where an unresolved merge conflict starts

    @property
    def checked(self) -> tuple[Requirement, ...]:
        """Everything that gets a check, in the file's order."""
        if not self.unmarked:
            return self.requirements
        return tuple(sorted(self.requirements + self.unmarked, key=lambda r: r.span.line))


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
