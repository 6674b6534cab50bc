"""What a spec file says."""

from typing import Literal, NamedTuple

from specdrift.model.text import Excerpt, Span

Level = Literal["MUST", "SHOULD", "MAY"]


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
