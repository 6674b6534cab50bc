"""Entries that 0.1.0 recorded for requirements that it masked or read otherwise.

An entry holds digests of a requirement's masked text and of the questions made from it. Without
this, a better mask would look like a rewording, and a waiver or known drift would lapse.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from specdrift.gate.baseline import question_digest
from specdrift.model.specs import Requirement
from specdrift.model.text import Span, digest
from specdrift.pipeline.case import Case
from specdrift.pipeline.inputs import Inputs
from specdrift.specs import questions

_NEWER_FORMATS = ("strictdoc", "doorstop")


class _Former(NamedTuple):
    """Only digests, since it is cached and the former text may show a secret."""

    fingerprint: str
    questions: dict[str, str]  # today's digest, by the former one


def with_first_entries(
    inputs: Inputs, cases: list[Case], attach: Callable[[list[Case]], list[Case]]
) -> list[Case]:
    """A case that finds an entry under its former wording takes that wording."""
    formers = _formers_of(inputs, [case for case in cases if case.entry is None])
    as_before = [
        case._replace(wording=digest(former.fingerprint, *(case.question or ()))[:16])
        for case, former in formers.items()
    ]
    found = {}
    for (case, former), attached in zip(formers.items(), attach(as_before), strict=True):
        if entry := attached.entry:
            answers = tuple((former.questions.get(name, name), p) for name, p in entry.answers)
            found[case] = attached._replace(entry=entry._replace(answers=answers))
    return [found.get(case, case) for case in cases]


def _formers_of(inputs: Inputs, cases: list[Case]) -> dict[Case, _Former]:
    by_path = {}
    for path in {case.path for case in cases if case.check.requirement}:
        key = ("first mask", path, inputs.snapshot.digest(path))
        by_path[path] = inputs.store.memo(key, partial(_masked_otherwise, inputs, path))
    return {
        case: former
        for case in cases
        if (now := case.check.requirement)
        and (former := by_path[case.path].get((now.span, now.fingerprint)))
    }


def _masked_otherwise(inputs: Inputs, path: str) -> dict[tuple[Span, str], _Former]:
    from specdrift.code.secrets.first_release import first_mask
    from specdrift.specs.parse import parse_spec

    text = first_mask(inputs.snapshot.document(path))
    formers = parse_spec(path, text, without=_NEWER_FORMATS)
    is_newer = inputs.spec(path).format in _NEWER_FORMATS
    by_line: dict[int, list[Requirement]] = {}
    for requirement in formers.requirements if is_newer else formers.checked:
        by_line.setdefault(requirement.span.line, []).append(requirement)
    found = {}
    for now in inputs.spec(path).checked:
        # In a newer format, 0.1.0 took the item's section, or its first sentence with a keyword.
        lines = range(now.span.line, (now.span.end_line if is_newer else now.span.line) + 1)
        if on_line := next(filter(None, map(by_line.get, lines)), None):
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
