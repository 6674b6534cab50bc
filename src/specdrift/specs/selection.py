"""The parts of a spec that a target takes."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from specdrift.model.settings import Selection
from specdrift.model.specs import Requirement, Spec
from specdrift.model.text import Excerpt, Span


class SelectedParts(NamedTuple):
    requirements: tuple[Requirement, ...]
    excerpts: tuple[Excerpt, ...]  # the text to send, as written
    matched: frozenset[tuple[str, str]]  # such as ("headings", "Sessions")


def select(spec: Spec, selection: Selection | None) -> SelectedParts:
    if selection is None or not any(selection):
        text = spec.text.rstrip("\n")
        whole = Excerpt(Span(spec.path, 1, text.count("\n") + 1), text)
        return SelectedParts(spec.checked, (whole,), frozenset())
    spans: list[Span] = []
    chosen: set[str] = set()
    matched = set()
    for field, find in (("headings", _by_heading), ("ids", _by_id), ("tags", _by_tag)):
        for entry in getattr(selection, field):
            sections, requirements = find(spec, entry)
            if sections or requirements:
                matched.add((field, entry))
            spans += sections
            chosen.update(requirement.id for requirement in requirements)
    taken = tuple(requirement for requirement in spec.checked if requirement.id in chosen)
    for requirement in taken:
        spans += [requirement.span, *(excerpt.span for excerpt in requirement.context)]
    return SelectedParts(taken, _excerpts(spec, spans), frozenset(matched))


def _by_heading(spec: Spec, entry: str) -> tuple[list[Span], list[Requirement]]:
    """`entry` is a heading, or the end of a path such as "Sessions > Expiry"."""
    whole, steps = [_key(entry)], [_key(step) for step in entry.split(" > ")]
    spans = [
        section.span
        for section in spec.sections
        if _ends_with(section.headings, whole) or _ends_with(section.headings, steps)
    ]
    lines = {line for span in spans for line in _lines(span)}
    return spans, [r for r in spec.checked if not lines.isdisjoint(_lines(r.span))]


def _lines(span: Span) -> range:
    return range(span.line, span.end_line + 1)


def _key(title: str) -> str:
    """Letter case, emphasis and spacing do not count, but `C++` is not `C#`."""
    return " ".join(re.sub(r"[`*_]", "", title.lstrip("# ")).casefold().split()).rstrip(":")


def _ends_with(titles: tuple[str, ...], keys: list[str]) -> bool:
    pairs = zip(reversed(titles), reversed(keys), strict=False)
    return len(titles) >= len(keys) and all(key in _names(title) for title, key in pairs)


def _names(title: str) -> tuple[str, ...]:
    """ "Requirement 3: Sessions" answers to either half, and "2. Sessions" to "Sessions"."""
    from specdrift.specs.markdown.inline import slug, unnumbered

    key = _key(title)
    label, _, name = key.partition(": ")
    halves = (label, name) if name and (label.startswith("req") or label[-1:].isdigit()) else ()
    return (key, unnumbered(key), key.partition(" (")[0], slug(key), *halves)


def _by_id(spec: Spec, entry: str) -> tuple[list[Span], list[Requirement]]:
    # OpenFastTrace's revision is no part of the ID.
    pieces = re.sub(r"(?<=\w)~\d+$", "", entry).casefold().split("*")
    return [], [r for r in spec.checked if _matches(r.id.casefold(), pieces)]


def _matches(name: str, pieces: list[str]) -> bool:
    """Whether `name` is the pieces in order, with anything between them."""
    if len(pieces) == 1:
        return name == pieces[0]
    position = len(pieces[0])
    for piece in pieces[1:-1]:
        if (position := name.find(piece, position)) < 0:
            return False
        position += len(piece)
    return name.startswith(pieces[0]) and name[position:].endswith(pieces[-1])


def _by_tag(spec: Spec, entry: str) -> tuple[list[Span], list[Requirement]]:
    tag = entry.lower().removeprefix("#")
    spans = [section.span for section in spec.sections if tag in section.tags]
    return spans, [requirement for requirement in spec.checked if tag in requirement.tags]


def _excerpts(spec: Spec, spans: Iterable[Span]) -> tuple[Excerpt, ...]:
    """In the file's order, with those that touch or have only blank lines between them joined."""
    lines = spec.text.split("\n")
    joined: list[Span] = []
    for span in sorted(set(spans)):
        between = range(joined[-1].end_line, span.line - 1) if joined else ()
        if joined and not any(lines[index].strip() for index in between):
            joined[-1] = joined[-1]._replace(end_line=max(joined[-1].end_line, span.end_line))
        else:
            joined.append(span)
    return tuple(Excerpt(s, "\n".join(lines[s.line - 1 : s.end_line])) for s in joined)
