"""Entries that 0.1.0 recorded for requirements that it masked or read otherwise.

An entry holds digests of a requirement's masked text and of the questions made from it. Without
this, a better mask would look like a rewording, and a waiver or known drift would lapse.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from specdrift.gate.baseline import question_digest, wording_digest
from specdrift.model.specs import Requirement
from specdrift.model.text import Span
from specdrift.pipeline.case import Case
from specdrift.pipeline.inputs import Inputs
from specdrift.specs import questions
from specdrift.specs.formats import MARKED_FORMATS

_FIRST_FORMATS = ("openspec", "openfasttrace", "tracey")  # the marked ones that 0.1.0 knew
_NEWER_FORMATS = tuple(name for name in MARKED_FORMATS if name not in _FIRST_FORMATS)


class _FormerWording(NamedTuple):
    """Only digests, since it is cached and the former text may show a secret."""

    fingerprint: str
    questions: dict[str, str]  # today's digest, by the former one


def with_first_entries(
    inputs: Inputs, cases: list[Case], attach: Callable[[list[Case]], list[Case]]
) -> list[Case]:
    """A case that finds an entry under its former wording takes that wording."""
    formers = _formers_of(inputs, [case for case in cases if case.entry is None])
    found = {}
    # An item in a newer format may have been several requirements, and any one's entry is its own.
    for nth in range(max(map(len, formers.values()), default=0)):
        tried = {c: each[nth] for c, each in formers.items() if nth < len(each) and c not in found}
        as_before = [
            case._replace(wording=wording_digest(former.fingerprint, case.question))
            for case, former in tried.items()
        ]
        for (case, former), attached in zip(tried.items(), attach(as_before), strict=True):
            if entry := attached.entry:
                answers = tuple((former.questions.get(name, name), p) for name, p in entry.answers)
                found[case] = attached._replace(entry=entry._replace(answers=answers))
    return [found.get(case, case) for case in cases]


def _formers_of(inputs: Inputs, cases: list[Case]) -> dict[Case, list[_FormerWording]]:
    own = {case: case.check.requirement for case in cases if case.check.requirement}
    by_path = {}
    for path in {case.path for case in own}:
        key = ("first mask", path, inputs.snapshot.digest(path))
        by_path[path] = inputs.store.memo(key, partial(_masked_otherwise, inputs, path))
    return {case: by_path[case.path].get((r.span, r.fingerprint), []) for case, r in own.items()}


def _masked_otherwise(inputs: Inputs, path: str) -> dict[tuple[Span, str], list[_FormerWording]]:
    from specdrift.code.secrets.first_release import first_mask
    from specdrift.specs.parse import parse_spec

    text = first_mask(inputs.snapshot.document(path))
    formers = parse_spec(path, text, without=_NEWER_FORMATS)
    is_newer = inputs.spec(path).format in _NEWER_FORMATS
    by_line: dict[int, list[Requirement]] = {}
    for requirement in formers.requirements if is_newer else formers.checked:
        by_line.setdefault(requirement.span.line, []).append(requirement)
    found: dict[tuple[Span, str], list[_FormerWording]] = {}
    for now in inputs.spec(path).checked:
        if is_newer:  # 0.1.0 took the item's section, or each of its sentences with a keyword.
            lines = range(now.span.line, now.span.end_line + 1)
            olds = [old for line in lines for old in by_line.pop(line, ())]
        else:
            olds = [on_line.pop(0)] if (on_line := by_line.get(now.span.line)) else []
        for old in olds:
            if old.fingerprint != now.fingerprint:
                renamed = dict(zip(_question_digests(old), _question_digests(now), strict=False))
                former = _FormerWording(old.fingerprint, renamed)
                found.setdefault((now.span, now.fingerprint), []).append(former)
    return found


def _question_digests(requirement: Requirement) -> list[str]:
    asked = (
        questions.assertion_question(requirement),
        questions.violation_question(requirement),
        *questions.questions_for(requirement),
    )
    return [question_digest(question) for question in asked]
