"""The closed lists in a requirement: in a sentence, as bullets, or as a table's first column."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from specdrift.code.surface.sets import member_key
from specdrift.model.specs import Requirement

_ITEM = r"""(?:`[^`\n]+`|"[\w -]+"|(?<![\w`-])-{0,2}(?!(?:and|or)\b)[A-Za-z][A-Za-z\d_-]*+\??)"""
_ASIDE = r"(?: \([^()\n]*\))?"
_BETWEEN = r"(?:(?:,\s*|\s+)(?:and|or|e|ou|y|und|oder|et)\s+|\s*[,、|/和或]\s*)"
_RUN = rf"{_ITEM}(?:{_ASIDE}{_BETWEEN}{_ITEM})+"
_ROW = (
    r"([>\s]*(?:[-*+]|\d+\.|\|))\s+\**"
    r"(?:[`\"]([^`\"]+)[`\"]|([A-Za-z][\w -]*?)\**\s*(?:[:|(—]| - |$))"
)
_OPENER = (
    r"\b(?:such as|including|e\.g\.|for (?:example|instance)|like|at least|at (?:a )?minimum"
    r"|among|not limited to|examples?)(?!\w)|例如|至少"
)
_OPEN_BEFORE = rf"(?i)(?:{_OPENER})(?:[^.;。]|\.\w)*$"
_OPEN_AFTER = (
    r"(?i)\W{0,4}(?:etc\b|and so on|(?:and|or|among) (?:other|more|similar))|,? ?(?:…|\.\.\.|等)"
)
_FORBIDS = r"(?i)\b(?:(?:shall|must|should) not|never|without)\b[^.;,]*$"


class ListedSet(NamedTuple):
    lines: dict[str, int]  # of each member, by its key; the requirement's first line is 0
    is_code: bool  # its members are marked as code, so they are no words that happen to match
    is_scattered: bool = False  # all that the requirement marks as code, so it may hold many sets
    is_shape: bool = False  # written as code would, such as `{ id, name }`


def lists_in(requirement: Requirement) -> list[ListedSet]:
    text = requirement.text
    found = [*_in_sentences(text), *_in_rows(text)]
    if not re.search(rf"(?i){_OPENER}|\betc\b", text):
        found.append(_scattered(text))
    return [listed for listed in found if len(listed.lines) > 1]


def _item_key(item: str) -> str:
    """`args[]`, `limit?` and `-t/--top N` list `args`, `limit` and `--top`."""
    name = re.search(r"(?:-\w[/,] ?(?=--))?([-/]*\w[\w./-]*)", item)
    return member_key(name[1]) if name else ""


def _in_sentences(text: str) -> Iterator[ListedSet]:
    runs = [(found, re.sub(r" \([^()]*\)", "", found[0])) for found in re.finditer(_RUN, text)]
    # A list inside one code span, such as `{ id, name }`.
    runs += [(found, found[1]) for found in re.finditer(r"\{([^{}\n]+,[^{}\n]+)\}", text)]
    runs += [(found, found[1]) for found in re.finditer(r"`([^`\s]+(?: ?\| ?[^`\s]+)+)`", text)]
    for found, run in runs:
        before = re.split(r"\n[>\s]*(?:[-*#|]|\n)", text[: found.start()][-300:])[-1]
        if re.search(_OPEN_BEFORE, before) or re.search(_FORBIDS, before):
            continue
        if re.compile(_OPEN_AFTER).match(text, found.end()) or re.search(r"\betc$|\.\.\.|…", run):
            continue
        items = re.split("[,|]", run) if found.lastindex else re.findall(_ITEM, run)
        items = [item for item in items if item not in ("e", "ou", "y", "und", "oder", "et")]
        marked = [item for item in items if found.lastindex or item[0] in '`"']
        keys = map(_item_key, marked if len(marked) > 1 else items)
        is_code = len(marked) > 1 or all("_" in item for item in items)
        lines = dict.fromkeys(keys, text.count("\n", 0, found.start()))
        yield ListedSet(lines, is_code, is_shape=bool(found.lastindex))


def _scattered(text: str) -> ListedSet:
    lines: dict[str, int] = {}
    for number, line in enumerate(text.split("\n")):
        for span in re.findall(r"`([^`]+)`", line):
            lines.setdefault(_item_key(span), number)
    return ListedSet(lines, is_code=True, is_scattered=True)


def _in_rows(text: str) -> Iterator[ListedSet]:
    lines = text.split("\n")
    rows: dict[tuple[int, str], list[tuple[int, re.Match[str]]]] = defaultdict(list)
    leads: dict[int, int] = {}  # for each depth, the line that leads into its rows
    for number, line in enumerate(lines):
        marker = re.match(r"[>\s]*(?:[-*+] |\d+\. |\|)", line)
        if marker is None:
            if line.strip("> ") and not line.startswith("  "):
                leads = {0: number}
            continue
        depth = len(marker[0]) - len(marker[0].lstrip("> \t"))
        leads = {outer: lead for outer, lead in leads.items() if outer <= depth}
        lead = leads[max(leads)] if leads else 0
        leads[depth + 1] = number
        if row := re.match(_ROW, line):
            rows[lead, row[1][-1]].append((number, row))
    for (lead, _), found in rows.items():
        if not re.search(_OPEN_BEFORE, lines[lead]):
            marked = {_item_key(row[2]): number for number, row in found if row[2]}
            plain = {member_key(row[3] or row[2]): number for number, row in found}
            yield ListedSet(marked if len(marked) > 1 else plain, len(marked) > 1)
