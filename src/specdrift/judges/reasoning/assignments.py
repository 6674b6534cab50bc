"""What a reasoner starts from: the statement, and the code where the answer most likely lies."""

from collections.abc import Sequence
from typing import NamedTuple

from specdrift.code.codebase import Codebase
from specdrift.code.secrets import mask_secrets
from specdrift.judges.reasoning import prompts
from specdrift.judges.reasoning.browser import MAX_READ_CHARS, CodeBrowser, Lookup
from specdrift.model.text import Span

MAX_SPANS = 40


class Assignment(NamedTuple):
    statement: str
    spec: Span | None
    spans: tuple[Span, ...]  # where to start reading
    code: Codebase | None = None  # if it is about another snapshot than the reasoner's own


class Prompt(NamedTuple):
    statement: str
    opening: str
    lookups: tuple[Lookup, ...]  # what the opening already shows
    browser: CodeBrowser


def prompt_for(assignment: Assignment, browser: CodeBrowser) -> Prompt:
    """Showing the spans at once saves a round trip, and is often all that is needed."""
    spans = [span for span in assignment.spans[:MAX_SPANS] if browser.has_file(span.path)]
    if spans:
        opening, lookups = _quote(spans, browser)
    else:
        opening, lookups = f"The repository's root holds:\n{browser.listing('')}", ()
    statement, _ = mask_secrets(assignment.statement)
    spec_path = assignment.spec.path if assignment.spec else None
    return Prompt(prompts.quoted(statement, spec_path), opening, lookups, browser)


def _quote(spans: Sequence[Span], browser: CodeBrowser) -> tuple[str, tuple[Lookup, ...]]:
    quoted: dict[Span, str] = {}
    room = MAX_READ_CHARS
    for span in spans:
        lines = browser.read(*span)
        if len(lines) <= room or not quoted:
            quoted[span] = f"<file path={span.path!r}>\n{prompts.inert(lines)}\n</file>"
            room -= len(lines)
    parts = ["Start from these files. The rest of the repository may matter too.", *quoted.values()]
    if others := [f"{s.path}:{s.line}-{s.end_line}" for s in spans if s not in quoted]:
        parts.append("These may matter as well, and are not shown:\n" + "\n".join(others))
    return "\n\n".join(parts), tuple(dict.fromkeys(Lookup("read", span.path) for span in quoted))
