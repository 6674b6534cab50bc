"""What a requirement is about, by its English wording. In any doubt, that is the code."""

from typing import Literal

from specdrift.model.specs import Requirement
from specdrift.text.patterns import lazy

Subject = Literal["code", "tests", "documents", "outside"]

_MODAL = r"(?:must|shall|should|will)"
_TESTS = lazy(
    rf"(?i)\b(?:tests|test (?:suite|case|file)s?|(?:unit|integration|e2e) test)\b[^.,]{{0,40}}"
    rf"\b{_MODAL}\b|\b(?:covered|verified|exercised) (?:by|with) [\w -]{{0,30}}\btests?\b"
    r"|\b(?:unit|integration|regression|end-to-end|e2e|automated) tests?\b|\bbe tested\b"
)
_DOCUMENTS = lazy(
    r"(?i)\b(?:readme|changelog|contributing\.md|release notes|(?:be|is|are) documented)\b"
    rf"|\b(?:documentation|docs|guide|manual) {_MODAL}\b"
    rf"|\b{_MODAL} (?:document|(?:include|provide|have) (?:\w+ )?documentation)\b"
)
# People may be the product's users, so it takes a deed that no program sees as well.
_PROCESS = lazy(
    r"(?i)(?:(?:the|all|each|every|new|an?|project|development|support|security) )*"
    r"(?:team(?: member)?|staff|maintainer|developer|engineer|contributor|stakeholder|employee"
    rf"|product owner|management)s? {_MODAL} "
    r"(?:meet|attend|hold|conduct|be trained|(?:receive|complete|undergo) [\w -]{0,30}training"
    r"|sign off|discuss|agree|be consulted|be on call)\b"
)
_OTHER_PARTY = lazy(
    r"(?i)(?:the|our) (?:(?:hosting|cloud) provider|data cent(?:er|re)|contractor|legal \w+)"
    rf" {_MODAL} (?:provide|guarantee|maintain|deliver|supply|review|approve)\b"
)
_GOAL = lazy(
    r"(?i)(?:at least )?\d+ ?% of (?:\w+ )?(?:users|customers|developers|participants)"
    r" (?:\w+ )?(?:rate|report|say|prefer|agree|recommend)\b"
    r"|(?:reduce|increase|improve|grow) (?:\w+ )?(?:support tickets|revenue|market share|sales)\b"
    r".{0,80}\d ?%"
    r"|(?:the |\w+ )?(?:(?:user|customer) satisfaction|support tickets|revenue|market share)\b"
    r".{0,60}\b(?:increase|decrease|improve|grow|drop|fall|rise)s?\b.{0,30}\d ?%"
)


def subject_of(requirement: Requirement) -> Subject:
    statement = requirement.statement
    if _is_outside(requirement):
        return "outside"
    if _DOCUMENTS.search(statement):
        return "documents"
    return "tests" if _TESTS.search(statement) else "code"


def _is_outside(requirement: Requirement) -> bool:
    """A second sentence, a scenario or a quoted name may well be about the code."""
    statement = requirement.statement.strip()
    if requirement.scenarios or any(mark in statement for mark in ("`", "\n", ". ", "; ")):
        return False
    return any(pattern.match(statement) for pattern in (_PROCESS, _OTHER_PARTY, _GOAL))
