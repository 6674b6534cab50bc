"""What a reasoner starts from: the statement, and the code where the answer most likely lies."""

from collections.abc import Sequence
from typing import NamedTuple

from specdrift.code.codebase import Codebase
from specdrift.code.secrets import mask_secrets
from specdrift.judges.reasoning import prompts
from specdrift.judges.reasoning.library import MAX_READ_CHARS, Library, Lookup
from specdrift.model.text import Span

MAX_LEADS = 40


class Assignment(NamedTuple):
    statement: str
    spec: Span | None
    leads: tuple[Span, ...]  # where to start reading
    code: Codebase | None = None  # if it is about another snapshot than the reasoner's own


class Briefing(NamedTuple):
    statement: str
    opening: str
    lookups: tuple[Lookup, ...]  # what the opening already shows
    library: Library


def brief(assignment: Assignment, library: Library) -> Briefing:
    """Showing the leads at once saves a round trip, and is often all that is needed."""
    leads = [lead for lead in assignment.leads[:MAX_LEADS] if library.has_file(lead.path)]
    if leads:
        opening, lookups = _quote(leads, library)
    else:
        opening, lookups = f"The repository's root holds:\n{library.listing('')}", ()
    statement, _ = mask_secrets(assignment.statement)
    spec_path = assignment.spec.path if assignment.spec else None
    return Briefing(prompts.quoted(statement, spec_path), opening, lookups, library)


def _quote(leads: Sequence[Span], library: Library) -> tuple[str, tuple[Lookup, ...]]:
    quoted: dict[Span, str] = {}
    room = MAX_READ_CHARS
    for lead in leads:
        lines = library.read(*lead)
        if len(lines) <= room or not quoted:
            quoted[lead] = f"<file path={lead.path!r}>\n{lines}\n</file>"
            room -= len(lines)
    parts = ["Start from these files. The rest of the repository may matter too.", *quoted.values()]
    if others := [f"{s.path}:{s.line}-{s.end_line}" for s in leads if s not in quoted]:
        parts.append("These may matter as well, and are not shown:\n" + "\n".join(others))
    return "\n\n".join(parts), tuple(dict.fromkeys(Lookup("read", lead.path) for lead in quoted))
