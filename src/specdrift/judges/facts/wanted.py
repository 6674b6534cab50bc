"""Which stated facts the code should hold. Examples and a scenario's samples are not among them."""

import re

from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.stated.facts import Fact

_STEP = r"(?i)[\s>*_+\d.-]*(given|when|then|and|but)\b"
_DEMAND = r"(?i)\b(shall|must|should|then)\b"
# The names in an expression or a command line are facts of their own.
_EXPRESSION = (
    r"\w[(\[]|[=|{$]|^[\w.\"'-]+: (\S+|.*[<\[].*)$|^-|^[A-Z]+ /|^\S*[-/.]\S* | --?\w|/\S+$"
)
_OTHER_PROGRAM = (
    r"`(?:\$ |sudo )?(?:docker|git|gh|npm|npx|pnpm|yarn|bun|cargo|go|pip|uv|brew|make|curl|kubectl"
    r"|pytest|ruff|mypy|python3?|node|sh|bash|systemctl) [^`]*`"
)
_DATE_NOTATION = r"YYYY|HH:(MM|mm)"
# Measures of the source itself, and references to its lines.
_ABOUT_SOURCE = r"(?i)\bcoverage\b|\b(lines?|parameters|complexity)\b|\.\w+:\d"
# Parsers of command lines provide these themselves.
BUILT_IN_FLAGS = ("--help", "--version")


def may_be_found(claim: ParsedClaim, fact: Fact) -> bool:
    return not (fact.example or fact.kind == "relation" or _is_set_up(claim, fact))


def must_be_found(claim: ParsedClaim, fact: Fact) -> bool:
    """Whether its absence says something. A plain word may be put another way in the code."""
    if fact.prose or not (fact.distinct or fact.kind == "number") or not may_be_found(claim, fact):
        return False
    line = claim.requirement.text.split("\n")[fact.line]
    if any(fact.written in command for command in re.findall(_OTHER_PROGRAM, line)):
        return False
    if fact.kind == "number":
        return _is_a_setting(claim, fact) and not re.search(_ABOUT_SOURCE, line)
    if fact.kind == "flag":
        return fact.text not in BUILT_IN_FLAGS
    if _is_expression(claim, fact, line) or re.search(_DATE_NOTATION, fact.written):
        return False
    samples = [other.text for other in claim.facts if other.text and _is_set_up(claim, other)]
    return not any(sample in fact.text for sample in samples if len(sample) > 1)


def _is_set_up(claim: ParsedClaim, fact: Fact) -> bool:
    """In a GIVEN or WHEN step, or in an AND that continues one."""
    if claim.stated.statements[fact.statement].supposes:
        return True
    for line in reversed(claim.requirement.text.split("\n")[: fact.line + 1]):
        step = re.match(_STEP, line)
        if step is None or re.search(_DEMAND, line):
            return False
        if step[1].lower() in ("given", "when"):
            return True
    return False


def _is_a_setting(claim: ParsedClaim, fact: Fact) -> bool:
    """As against a count in passing, or a result that follows from a scenario's set-up."""
    if fact.role:
        return True
    line = claim.requirement.span.line + fact.line
    spans = (scenario.span for scenario in claim.requirement.scenarios)
    if any(span.line <= line <= span.end_line for span in spans):
        return False
    if any(statement.supposes for statement in claim.stated.statements[: fact.statement]):
        return False
    return bool(fact.unit.dimension or fact.key or (fact.bound and fact.number > 2))


def _is_expression(claim: ParsedClaim, fact: Fact, line: str) -> bool:
    if f"`{fact.written}`" not in line or fact.kind == "path":
        return False
    if fact.kind != "message":
        return re.search(r"[(\[=]", fact.written) is not None
    is_command = any(
        other.role == "subcommand" and other.line == fact.line and other.written in fact.written
        for other in claim.facts
    )
    is_short = len(fact.written.split()) <= 3
    return (is_command and is_short) or re.search(_EXPRESSION, fact.written) is not None
