"""Findings quote source, which the cache must not hold, so there a quote is a pair of offsets."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import TYPE_CHECKING, NamedTuple

from specdrift.model.evidence import FactsReport, Location
from specdrift.repo.snapshot import Unreadable

if TYPE_CHECKING:
    from specdrift.code.codebase import Codebase

Sides = tuple["Codebase", ...]  # the code now and, in a change, before


class _Pointer(NamedTuple):
    side: int
    path: str
    start: int
    end: int


class _File(NamedTuple):
    side: int
    path: str
    text: str


_Pieces = tuple[str | _Pointer, ...]


class Unquoted(NamedTuple):
    report: FactsReport
    # For each finding with a location: its message, the location's texts, and what was found.
    pointers: tuple[tuple[_Pieces | None, ...], ...]


def unquote(report: FactsReport, sides: Sides, changed: Sequence[str]) -> Unquoted:
    findings, pointers = [], []
    for finding in report.findings:
        if at := finding.location:
            files = _quoted_files(at, sides, changed)
            message = tuple(_point_at(part, files) for part in _around_code(finding.message, at))
            texts = (at.name, at.old, at.new, finding.found)
            quotes = [None if text is None else (_point_at(text, files),) for text in texts]
            pointers.append((message, *quotes))
            finding = finding._replace(message="", found="", location=Location(at.span))
        findings.append(finding)
    return Unquoted(report._replace(findings=tuple(findings)), tuple(pointers))


def requote(unquoted: Unquoted, sides: Sides) -> FactsReport:
    def text(piece: str | _Pointer) -> str:
        if isinstance(piece, str):
            return piece
        return sides[piece.side].source(piece.path).text[piece.start : piece.end]

    findings, pointers = [], iter(unquoted.pointers)
    for finding in unquoted.report.findings:
        if at := finding.location:
            message, name, old, new, found = (
                None if pieces is None else "".join(map(text, pieces)) for pieces in next(pointers)
            )
            location = Location(at.span, name or "", old, new)
            finding = finding._replace(message=message or "", found=found or "", location=location)
        findings.append(finding)
    return unquoted.report._replace(findings=tuple(findings))


def _around_code(message: str, at: Location) -> list[str]:
    """The message, cut where it starts and stops repeating the quoted lines."""
    from difflib import SequenceMatcher

    cuts = {0, len(message)}
    for line in filter(None, (at.old, at.new)):
        start, _, size = SequenceMatcher(None, message, line, autojunk=False).find_longest_match()
        cuts |= {start, start + size}
    return [message[start:end] for start, end in pairwise(sorted(cuts))]


def _quoted_files(at: Location, sides: Sides, changed: Sequence[str]) -> list[_File]:
    """The location's file on each side and, if the code moved, the file that had the old line."""
    files = [file for side in range(len(sides)) for file in _read(sides, side, [at.span.path])]
    if at.old and not any(at.old in file.text for file in files):
        olds = _read(sides, len(sides) - 1, changed)
        files += islice((file for file in olds if at.old in file.text), 1)
    return files


def _read(sides: Sides, side: int, paths: Iterable[str]) -> Iterator[_File]:
    for path in paths:
        with suppress(Unreadable):
            yield _File(side, path, sides[side].source(path).text)


def _point_at(text: str, files: list[_File]) -> str | _Pointer:
    """What stands in none of the files is our own words, and stays."""
    for file in files:
        if (start := file.text.find(text)) >= 0:
            return _Pointer(file.side, file.path, start, start + len(text))
    return text
