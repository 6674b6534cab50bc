"""Taking a deleted name out of a list: in a sentence, among bullets, or among a table's rows."""

import re
from collections.abc import Iterator
from itertools import pairwise

from specdrift.accept.files import edit_at, lines_of
from specdrift.accept.mentions import Mention, Mentions
from specdrift.accept.numbers import recounted
from specdrift.accept.sameness import is_past
from specdrift.judges.facts.stated.facts import Fact
from specdrift.judges.facts.stated.reader import read_requirement
from specdrift.model.results import Verdict
from specdrift.model.spec_changes import SpecEdit
from specdrift.pipeline.inputs import Inputs

_ASIDE = r"(?: \((?:[^()\n]|\([^()\n]*\))*\))?"
_QUOTED = r"""`[^`\n]+`|"[^"\n]+"|(?<!\w)'[^'\n]+'|\*\*[^*\n]+\*\*"""
_JOINS = "and|or|e|ou|y|und|oder|et"
_ITEM = rf"(?P<name>{_QUOTED}|(?<![\w/-])(?!(?:{_JOINS})\b)[\w/-]+(?:\.[\w/-]+)*){_ASIDE}"
_GAP = rf"(?:,?\s+(?P<word>{_JOINS})\s+|\s*[,、/|]\s*|\s*[和或]\s*)(?:> )?"
_ROW = r"(?P<marker>[>\s]*(?:[-*+] +|\| *))[`*\"]*"
# Without one of its members, such a list would say something else.
_RELATES = (
    r"(?i)\b(?:between|respectively|together|combin\w+|exclusive|same|equal|differ\w*|conflicts?"
    r"|not|never|no|neither|without)\b"
)
_CONDITION = r"(?i)\b(?:if|when|while|unless|given)\b(?!.*\b(?:then|must|shall|should)\b)"
_NUMBER = r"\d+|three|four|five|six|seven|eight|nine|ten"
_COUNT = rf"(?i)\b({_NUMBER})(?: [a-z-]+){{0,2}} [a-z]+s(?::| \(| [—–-]) ?$"


def deleted(verdict: Verdict) -> set[str]:
    """The stated names that a change deleted. A line that was rewritten may still say the same."""
    found = set()
    for finding in verdict.facts.findings:
        is_lost = finding.certain and finding.event == "removed"
        if is_lost and not finding.standing and (at := finding.location):
            old, new = (set(re.findall(r"\w+", line or "")) for line in (at.old, at.new))
            if new <= old:
                found.add(finding.fact)
    return found


def deleted_facts(verdict: Verdict) -> list[Fact]:
    requirement, lost = verdict.check.requirement, deleted(verdict)
    facts = read_requirement(requirement).facts if requirement else ()
    return [fact for fact in facts if fact.written in lost and fact.kind != "number"]


def without_deleted(verdict: Verdict, inputs: Inputs) -> Iterator[SpecEdit]:
    """For each deleted name that is in a list which outlives it."""
    requirement, lost = verdict.check.requirement, deleted(verdict)
    if not (requirement and lost) or verdict.successor:
        return
    path, first, last = requirement.span
    mentions = Mentions(inputs.spec(path), False)
    lines = lines_of(inputs.snapshot.read(path).decode())
    for fact in deleted_facts(verdict):
        for mention in mentions.of_text(fact):
            has_secret = lines[mention.line - 1].rstrip("\r\n") != mention.text
            if first <= mention.line <= last and not (has_secret or is_past(mention)):
                yield from _from_sentence(mention, lines, lost) or _from_rows(mention, lines, lost)


def _from_sentence(mention: Mention, lines: list[str], lost: set[str]) -> list[SpecEdit]:
    path, first, last = mention.claim.requirement.span
    text = "".join(lines[first - 1 : last])
    at = sum(map(len, lines[first - 1 : mention.line - 1])) + mention.column

    def edit(start: int, end: int, new: str) -> SpecEdit:
        made = edit_at(path, first, text, start, end, new)
        is_one_line = made.line == mention.line and len(lines_of(made.old)) == 1
        return (
            made._replace(whole_line=mention.text, shown_column=made.column)
            if is_one_line
            else made
        )

    for aside in re.finditer(rf" \(or ({_QUOTED})\)", text):
        if aside.start() <= at < aside.end() and _name(aside[1]) in lost:
            return [edit(*aside.span(), "")]
    items = _list_at(text, at)
    kept = [item for item in items if _name(item["name"]) not in lost]
    if not kept or not any(item.start() <= at < item.end() for item in items if item not in kept):
        return []
    start, end = items[0].start(), items[-1].end()
    gaps = [text[one.end() : other.start()] for one, other in pairwise(items)]
    before = re.split(r"[.;。]\s|\n[>\s]*(?:[-*+#]|\n)", text[:start])[-1]
    after = re.split(r"[.;。](?:\s|$)|\n[>\s]*(?:[-*+#]|\n|$)", text[end:])[0]
    if not _can_shrink(before, after, gaps, len(kept)):
        return []
    edits = [edit(start, end, _joined(kept, items, gaps))]
    count = re.search(_COUNT, before)
    if count and (fewer := recounted(count[1], len(items), len(kept))):
        offset = start - len(before)
        edits.append(edit(offset + count.start(1), offset + count.end(1), fewer))
    return edits


def _name(item: str) -> str:
    return item.strip("`\"'*")


def _list_at(text: str, at: int) -> list[re.Match[str]]:
    """The run of items round an offset. They are all quoted alike, so no prose is among them."""
    run: list[re.Match[str]] = []
    for item in re.finditer(_ITEM, text):
        if run and not _continues(run, item):
            if run[-1].end() > at:
                break
            run = []
        run.append(item)
    is_plain = bool(run) and run[0]["name"] == _name(run[0]["name"])
    return [] if len(run) < 2 + is_plain else run


def _continues(run: list[re.Match[str]], item: re.Match[str]) -> bool:
    text, last = item.string, run[-1]
    quotes = [re.match(r"[`\"'*]?", each[0]) for each in (last, item)]
    is_alike = len({quote and quote[0] for quote in quotes}) == 1
    closing = run[1:] and re.fullmatch(_GAP, text[run[-2].end() : last.start()])
    gap = re.fullmatch(_GAP, text[last.end() : item.start()])
    # After "and", a list goes on only as in "a and b and c".
    is_closed = closing and closing["word"] and gap and gap["word"] != closing["word"]
    return is_alike and gap is not None and not is_closed


def _can_shrink(before: str, after: str, gaps: list[str], left: int) -> bool:
    is_choice = bool(re.search(r"\b(?:or|ou|oder)\b|[或|/]", gaps[-1]))
    if re.search(_RELATES, f"{before} {after.partition(',')[0]}"):
        return False
    if not is_choice and re.search(_CONDITION, before.replace("\n", " ")):
        return False  # it would then apply to more
    is_plural = re.search(r"(?i)\b(?:both|either|all|each|any|one of)\b", before + after)
    return left > 1 or not (is_plural or re.match(r" (?:are|have|\w+s)\b", after))


def _joined(kept: list[re.Match[str]], items: list[re.Match[str]], gaps: list[str]) -> str:
    """Each keeps the gap before it, and the last one gets the closing "and"."""
    if len(kept) == 1:
        return kept[0][0]
    middle = "".join(gaps[items.index(item) - 1] + item[0] for item in kept[1:-1])
    closing = gaps[-1] if len(kept) > 2 else re.sub(r"^,(?=\s+\w)", "", gaps[-1])
    return kept[0][0] + middle + closing + kept[-1][0]


def _from_rows(mention: Mention, lines: list[str], lost: set[str]) -> list[SpecEdit]:
    """A row that opens with the member, among others that open alike."""
    row, span = re.match(_ROW, mention.text), mention.claim.requirement.span
    is_entry = re.match(
        r"[^\s`*\"|:]+[`*\"]*(?:$|[:,;.]| *[|(—–]| - )", mention.text[mention.column :]
    )
    if not (row and is_entry) or row.end() != mention.column or span.line == span.end_line:
        return []
    opening = [line for line in lines[span.line - 1 : span.end_line] if line.startswith(row[0])]
    names = {re.split(r"[\s`*\"|:,;]", line[row.end() :])[0] for line in opening}
    header = int("|" in row["marker"] and row[0] == row["marker"])
    if len(names.difference(lost)) <= header or mention.line == span.line:
        return []
    end = mention.line
    while end < span.end_line and lines[end].startswith(" " * len(row["marker"])):
        end += 1
    return [SpecEdit(span.path, mention.line, 0, "".join(lines[mention.line - 1 : end]), "")]
