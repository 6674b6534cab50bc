"""Which stated facts the code should hold. Examples and a scenario's samples are not among them."""

import re

from specdrift.code.literals.values import HOLE
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.stated.facts import TOOLS, Fact

_STEP = r"(?i)[\s>*_+\d.-]*(given|when|then|and|but)\b"
_DEMAND = r"(?i)\b(shall|must|should|then)\b"
# The names in an expression or a command line are facts of their own.
_EXPRESSION = (
    r"\w[(\[]|[=|{$]|^[\w.\"'-]+: (\S+|.*[<\[].*)$|^-|^[A-Z]+ /|^\S*[-/.]\S* | --?\w|/\S+$"
    r"| [-+*/] |^[(#<]"
)
_OTHER_PROGRAM = rf"""[`'"(](?:\$ |sudo )?(?:{TOOLS}|npx|bun|python3?|node|sh|bash|deno) [^`)]*"""
# Notations, and places that are outside the repository or are only pointed to.
_NOT_LITERAL = (
    r"YYYY|HH:(MM|mm)|XXX|xxx|NNN|[!?@]\w|\?\.|^\*|\.\.\.\??$"
    r"|^\.\./|^/(Users|home)/|\.[a-z]+:\d|\.0/\d|\\$"
)
_UNWANTED = (
    r"(?i)\b(no|not|never|without|remove[sd]?|eliminate|split|move|replac(e|es|ing)|rather than"
    r"|renames?|retired?|previous(ly)?|former(ly)?)\b|しない|てはならない|廃止"
    r"|旧|不存在|不得|不应|不需|不再|退役|废弃|移除"
)
_CONDITION = r"(?i)\b(if|when|unless)\b.*?(?=\b(shall|must|should)\b)"
_SAYS = (
    r"(?i)print|show|display|error|message|return|say|prompt|log|warn|label|title|ask|report|output"
    r"|contain|text|descri|default|:\W*$|`$|^\W*$|[^\0-\x7f]"
)
_LONGEST_TERM = 3  # words in a code span; fewer are a command or a term, and no message
# Figures that are measured and not set, such as speed, old ones, and references to lines.
_MEASURED = (
    r"(?i)\b(previous|coverage|lines?|parameters|complexity|performance|latency|in under)\b"
    r"|\.\w+:\d|\b(complete|respond|finish|load|render)s? (with)?in\b|\d-\d"
)
# Parsers of command lines provide these themselves.
BUILT_IN_FLAGS = ("--help", "--version")


def may_be_found(claim: ParsedClaim, fact: Fact) -> bool:
    return not (fact.example or fact.kind == "relation" or _is_set_up(claim, fact))


def must_be_found(claim: ParsedClaim, fact: Fact) -> bool:
    """Whether its absence says something. A plain word may be put another way in the code."""
    if fact.prose or not (fact.distinct or fact.kind == "number") or not may_be_found(claim, fact):
        return False
    lines = claim.requirement.text.split("\n")
    line = lines[fact.line]
    if line.startswith("#"):
        return False  # a title only sums up what is stated under it
    commands = re.findall(_OTHER_PROGRAM, line)
    if any(fact.kind == "flag" or fact.written in command for command in commands):
        return False
    if fact.kind == "number":
        topic = " ".join([*claim.requirement.headings[-1:], line])
        return _is_a_setting(claim, fact) and not re.search(_MEASURED, topic)
    if is_unwanted(fact, line):
        return False
    if fact.kind == "flag":
        return fact.text.startswith("--") and fact.text not in BUILT_IN_FLAGS
    if re.search(_NOT_LITERAL, fact.written) or not _is_spelled_out(fact, line):
        return False
    if _follows_set_up(claim, fact) and _may_be_data(fact):
        return False
    # What comes out of a scenario often repeats what went in.
    set_up = (text for number, text in enumerate(lines) if _is_set_up_step(lines, number))
    samples = [other.text for other in claim.facts if other.text and _is_set_up(claim, other)]
    is_echo = any(sample in fact.text for sample in samples if len(sample) > 1)
    return not is_echo and not any(fact.written in text for text in set_up)


def is_unwanted(fact: Fact, text: str) -> bool:
    """Whether the text round it may forbid or retire it."""
    # The "no" of "If no till is open, it MUST print …" is not said of the message.
    said = re.sub(_CONDITION, "", text) if fact.kind == "message" else text
    return re.search(_UNWANTED, said.replace(fact.written, "")) is not None


def _is_set_up(claim: ParsedClaim, fact: Fact) -> bool:
    supposes = claim.stated.statements[fact.statement].supposes
    return supposes or _is_set_up_step(claim.requirement.text.split("\n"), fact.line)


def _is_set_up_step(lines: list[str], number: int) -> bool:
    """A GIVEN or WHEN step, or an AND that continues one."""
    for line in reversed(lines[: number + 1]):
        step = re.match(_STEP, line)
        if step is None or re.search(_DEMAND, line):
            return False
        if step[1].lower() in ("given", "when"):
            return True
    return False


def _is_a_setting(claim: ParsedClaim, fact: Fact) -> bool:
    """As against a count in passing, or a result that follows from a scenario's set-up."""
    if fact.span and not fact.role:
        return False  # a sample in a piece of code
    is_sized = fact.unit.dimension or fact.key or (fact.bound and fact.number > 2)
    return bool(fact.role or (is_sized and not _follows_set_up(claim, fact)))


def _follows_set_up(claim: ParsedClaim, fact: Fact) -> bool:
    line = claim.requirement.span.line + fact.line
    spans = (scenario.span for scenario in claim.requirement.scenarios)
    is_in_scenario = any(span.line <= line <= span.end_line for span in spans)
    return is_in_scenario or any(s.supposes for s in claim.stated.statements[: fact.statement])


def _may_be_data(fact: Fact) -> bool:
    """A scenario's result is often a sample, unless it is an identifier, a route or a sentence."""
    if fact.kind == "message":
        return len(fact.written.split()) <= _LONGEST_TERM or not fact.written[0].isascii()
    return not (fact.method or re.fullmatch(r"[A-Za-z_]+", fact.written))


def _is_spelled_out(fact: Fact, line: str) -> bool:
    """Whether code would have this very text, as it would not have a formula or a command line."""
    written = fact.written
    if f"`{written}`" not in line:
        is_quoted = re.search(rf"""["'“‘]{re.escape(written)}["'”’]""", line)
        is_name = re.fullmatch(r"[\w-]+", written, re.ASCII)
        if is_quoted and fact.kind == "message":
            # Quotes also mark a term, or the name of another requirement.
            return re.search(_SAYS, line[: is_quoted.start()]) is not None
        return bool(is_quoted or is_name or fact.method)
    if fact.kind != "message":
        # Code puts a name with a placeholder together at run time.
        return HOLE not in fact.text and re.search(r"[(\[=]", written) is None
    is_phrase = len(written.split()) > _LONGEST_TERM
    return is_phrase and re.search(_EXPRESSION, written) is None
