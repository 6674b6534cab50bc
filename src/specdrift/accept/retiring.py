"""Retiring a requirement whose feature is gone, in the way of its format."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from specdrift.accept.files import edit_at, edited, line_end_of, lines_of, parsed
from specdrift.accept.members import deleted
from specdrift.code.data_files import without_data
from specdrift.code.diff import tokens
from specdrift.evidence.search.ranking import Ranker
from specdrift.model.results import Verdict
from specdrift.model.spec_changes import SpecEdit
from specdrift.model.specs import Requirement, Spec
from specdrift.model.text import Span
from specdrift.pipeline.inputs import Inputs
from specdrift.specs.keywords import formal_level
from specdrift.specs.markdown.inline import sentences

# What comes before a statement: list markers, a checkbox, an anchor.
_LEAD = r"[ \t>]*(?:#{1,6} +|[-*+] +(?:\[.\] )?|\d+(?:\.\d+)*[.)]? +|\| *)?(?:<a [^<>]*></a> *)?"
_STATUS = r"(?i)(\W*status\W*:[*_ ]*)(\w+(?: \w+)*)"
_AND_MUST = r"(?i),? and (?=(?:it )?(?:must|shall) )"
_NAME = r"(?<![A-Za-z\d]){}(?![A-Za-z\d])"
# What rules a thing out still holds when the thing is gone.
_DENIES = r"(?i)\b(?:not?|never|without|rather than|instead of)\b"
_STEP = r"(?i)\W*(given|when|then|and)\b"


class Retirement(NamedTuple):
    requirement: Requirement
    edit: SpecEdit
    part: str = ""  # "scenario" or "step", where the rest of the requirement stays


def retirements(verdict: Verdict, inputs: Inputs) -> list[Retirement]:
    requirement = verdict.check.requirement
    # A Purpose describes the whole spec, which outlives any one name in it.
    if requirement is None or (requirement.unmarked and "Purpose" in requirement.headings):
        return []
    text = inputs.snapshot.read(requirement.span.path).decode()
    parts = list(_dead_parts(verdict, requirement, lines_of(text)))
    scenarios = sum(each.part == "scenario" for each in parts)
    has_no_use = 0 < scenarios == len(requirement.scenarios)
    if not (verdict.successor or has_no_use or _is_gone(verdict, requirement, inputs)):
        return parts
    if not verdict.successor and _is_cited(requirement, inputs):
        return []
    edit = _ending(requirement, text)
    return [Retirement(requirement, edit)] if edit else []


def _is_gone(verdict: Verdict, requirement: Requirement, inputs: Inputs) -> bool:
    """One that still holds in part calls for new wording."""
    findings = verdict.facts.findings
    if verdict.facts.agreed or any(each.certain and each.event == "changed" for each in findings):
        return False
    if any(finding.certain and finding.fact == "feature" for finding in findings):
        return _has_a_tag(requirement) or not _names_what_is_left(requirement, inputs)
    lost = deleted(verdict)
    clauses = (c for each in sentences(requirement.statement) for c in re.split(_AND_MUST, each))
    demands = list(filter(formal_level, clauses))
    return all(_is_only_about(each, lost) for each in demands or [requirement.statement])


def _names_what_is_left(requirement: Requirement, inputs: Inputs) -> bool:
    """Whether the changed files still have a name that it quotes."""
    change, names = inputs.change, set(re.findall(r"`(\w+)`", requirement.statement))
    sources = (change.sources(path)[1] for path in change.product_paths) if change else ()
    return any(names.intersection(tokens(source.code)) for source in sources if source)


def _is_only_about(text: str, lost: set[str]) -> bool:
    def has_lost(part: str) -> bool:
        return any(re.search(_NAME.format(re.escape(name)), part) for name in lost)

    return has_lost(text) and all(map(has_lost, re.findall(r"`([^`]+)`", text)))


def _has_a_tag(requirement: Requirement) -> bool:
    """That of tracey or OpenFastTrace. An ID such as FR-001 may be another spec's."""
    return requirement.explicit_id and bool(re.fullmatch(r"[a-z]\S*[.~]\S+", requirement.id))


def _is_cited(requirement: Requirement, inputs: Inputs) -> bool:
    if not _has_a_tag(requirement):
        return False
    paths = [path for path in inputs.snapshot.paths if not path.endswith(".md")]
    return bool(Ranker.shared(inputs.code, without_data(inputs.code, paths)).tagged(requirement))


def _dead_parts(
    verdict: Verdict, requirement: Requirement, lines: list[str]
) -> Iterator[Retirement]:
    """A scenario that starts from something deleted or leads only to it, or one such outcome."""
    lost = deleted(verdict)
    for path, first, last in (scenario.span for scenario in requirement.scenarios):
        own = lines[first - 1 : last]
        steps = {
            n: step[1].lower() for n, line in enumerate(own) if (step := re.match(_STEP, line))
        }
        then = next((n for n, word in steps.items() if word == "then"), 0)
        dead = [n for n in steps if _is_only_about(own[n], lost) and not re.search(_DENIES, own[n])]
        outcomes = {n for n in steps if n >= then}
        if dead and (dead[0] < then or outcomes <= set(dead)):
            yield Retirement(requirement, _deletion(Span(path, first, last), lines), "scenario")
            continue
        for n in dead:
            if steps[n] == "and" and (n + 1 in steps or n + 1 == len(own)):
                yield Retirement(requirement, SpecEdit(path, first + n, 0, own[n], ""), "step")


def _deletion(span: Span, lines: list[str]) -> SpecEdit:
    """With the blank line after it."""
    gap = [line for line in lines[span.end_line : span.end_line + 1] if not line.strip()]
    return SpecEdit(
        span.path, span.line, 0, "".join(lines[span.line - 1 : span.end_line] + gap), ""
    )


def _ending(requirement: Requirement, text: str) -> SpecEdit | None:
    """The first way that ends this requirement and leaves every other as it was."""
    spec = parsed(requirement.span.path, text)
    others = _outline(spec, without=requirement.id)
    for edit in _ways(requirement, spec.format, text) if others != _outline(spec) else ():
        if _outline(parsed(spec.path, edited(text, [edit]))) == others:
            return edit
    return None


def _outline(spec: Spec, without: str = "") -> list[tuple[str, str]]:
    """Kiro's numbers are not written as IDs, but tasks and tests cite them."""
    has_numbers = spec.format == "kiro"
    return [
        (each.id if each.explicit_id or has_numbers else "", each.statement)
        for each in spec.checked
        if each.id != without
    ]


def _ways(requirement: Requirement, format: str, text: str) -> Iterator[SpecEdit]:
    path, first, last = requirement.span
    lines, end = lines_of(text), line_end_of(text)
    own = dict(enumerate(lines[first - 1 : last], first))

    def replacing(pattern: str, new: str, among: dict[int, str]) -> Iterator[SpecEdit]:
        for number, line in among.items():
            if found := re.match(pattern, line):
                yield SpecEdit(path, number, found.start(2), found[2], new)

    if format == "openspec" and not requirement.unmarked:
        # It keeps no retired requirements: archiving a removal deletes it.
        yield _deletion(requirement.span, lines)
    if format == "doorstop":
        yield from replacing(r"(active:[ '\"]*)(\w+)", "false", dict(enumerate(lines[:first], 1)))
        yield SpecEdit(path, 2, 0, "", f"active: false{end}")
    if format == "tracey":
        yield from replacing(r"([> ]*\w+\[[^\]]* status=)([^\s\]]+)", "removed", own)
        yield from replacing(r"([> ]*\w+\[[^\]]+)(\])", " status=removed]", own)
    if format == "openfasttrace":
        # It has no other status for an item that is over.
        yield from replacing(_STATUS, "rejected", own)
        yield from replacing(r"(`?\w+~\S+~\d+.*?)()\r?$", f"{end}Status: rejected", own)
    yield from replacing(_STATUS, "Deprecated", own)
    if format == "strictdoc":
        field = rf" \{end}**Status**: Deprecated"
        yield from replacing(r"(\*\*[UM]ID\W+[^\s\\]+)()", field, own)
    # A sentence that shares its paragraph has no name to keep, and a label would be misread.
    words = r"[\s>]+".join(map(re.escape, requirement.statement.split()))
    block = "".join(own.values())
    shared = re.search(rf"{words} +(?=\w)|(?<=[.!?]) +{words}", block)
    if shared and format in ("rfc2119", "prose") and requirement.id not in block:
        yield edit_at(path, first, block, *shared.span(), "")
    name = rf"(?:[*`\[]*{re.escape(requirement.id)}[*`\]:.]* +(?:\| *)?)?"
    yield from replacing(rf"({_LEAD}{name})()", "(Removed) ", {first: own[first]})
    yield SpecEdit(path, first, len(own[first].rstrip("\r\n")), "", f"{end}Status: Deprecated")
