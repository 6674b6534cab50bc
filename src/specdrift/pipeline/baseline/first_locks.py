"""Entries that 0.1.0 recorded for requirements that it masked otherwise.

An entry holds digests of a requirement's masked text and of the questions made from it. Without
this, a better mask would look like a rewording, and a waiver or known drift would lapse.
"""

from functools import partial
from typing import NamedTuple

from specdrift.gate.baseline import question_digest
from specdrift.model.specs import Requirement
from specdrift.model.text import Span, digest
from specdrift.pipeline.baseline.entries import Records
from specdrift.pipeline.case import Case
from specdrift.pipeline.inputs import Workspace
from specdrift.specs import questions


class _Former(NamedTuple):
    """Only digests, since it is cached and the former text may show a secret."""

    fingerprint: str
    questions: dict[str, str]  # today's digest, by the former one


def attach_first_entries(workspace: Workspace, records: Records, cases: list[Case]) -> None:
    """Call it after `records.attach`. A case that finds an entry takes that entry's wording."""
    if not _has_spare_entry(records, cases):
        return
    formers = _formers_of(workspace, [case for case in cases if case.entry is None])
    wordings = {case: case.wording for case in formers}
    for case, former in formers.items():
        case.wording = digest(former.fingerprint, *(case.question or ()))[:16]
    records.attach(list(formers))
    for case, former in formers.items():
        if (entry := case.entry) is None:
            case.wording = wordings[case]
            continue
        answers = tuple((former.questions.get(name, name), p) for name, p in entry.answers)
        case.entry = entry._replace(answers=answers)
        records.entries = [case.entry if other == entry else other for other in records.entries]


def _has_spare_entry(records: Records, cases: list[Case]) -> bool:
    taken = {case.entry for case in cases}
    targets = {case.check.target for case in cases if case.check.requirement}
    paths = {case.path for case in cases if case.check.requirement}
    return any(e not in taken and (e.target in targets or e.path in paths) for e in records.entries)


def _formers_of(workspace: Workspace, cases: list[Case]) -> dict[Case, _Former]:
    by_path = {}
    for path in {case.path for case in cases if case.check.requirement}:
        key = ("first mask", path, workspace.snapshot.digest(path))
        by_path[path] = workspace.store.memo(key, partial(_masked_otherwise, workspace, path))
    return {
        case: former
        for case in cases
        if (now := case.check.requirement)
        and (former := by_path[case.path].get((now.span, now.fingerprint)))
    }


def _masked_otherwise(workspace: Workspace, path: str) -> dict[tuple[Span, str], _Former]:
    from specdrift.code.secrets.first_release import first_mask
    from specdrift.specs.parse import parse_spec

    formers = parse_spec(path, first_mask(workspace.snapshot.document(path))).requirements
    by_line: dict[int, list[Requirement]] = {}
    for requirement in formers:
        by_line.setdefault(requirement.span.line, []).append(requirement)
    found = {}
    for now in workspace.spec(path).requirements:
        if on_line := by_line.get(now.span.line):
            then = on_line.pop(0)
            if then.fingerprint != now.fingerprint:
                renamed = dict(zip(_question_digests(then), _question_digests(now), strict=False))
                found[now.span, now.fingerprint] = _Former(then.fingerprint, renamed)
    return found


def _question_digests(requirement: Requirement) -> list[str]:
    asked = (
        questions.assertion_question(requirement),
        questions.violation_question(requirement),
        *questions.questions_for(requirement),
    )
    return [question_digest(question) for question in asked]
