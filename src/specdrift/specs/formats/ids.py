"""An ID opening a heading, list item, table row, blockquote or paragraph; spec-kit is one case."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import filterfalse, pairwise
from typing import NamedTuple

from specdrift.specs import limits
from specdrift.specs.formats.draft import CRITERIA_LABEL, Draft, opens_metadata, split_body
from specdrift.specs.formats.nonbinding import why_item
from specdrift.specs.formats.sections import is_among_requirements, why_section
from specdrift.specs.keywords import (
    REQUIREMENT_PREFIXES,
    capital_level,
    family_of,
    formal_level,
    is_priority,
    stated_level,
)
from specdrift.specs.markdown.blocks import Block
from specdrift.specs.markdown.document import (
    Document,
    Part,
    extent,
    introduces,
    last_line,
    row_wording,
    wording,
)
from specdrift.specs.markdown.inline import plain
from specdrift.text.patterns import lazy, word_set

_KNOWN = "|".join(REQUIREMENT_PREFIXES)
_LABEL = lazy(
    r"(?P<open>(?:[*_`\[(【~ ]|<[a-z][^<>]{0,80}>|</a>|(?![\x00-\xff])\W){0,12}+)"
    r"(?:(?i:requirement):? )?"
    r"(?>(?P<coded>[A-Z][A-Z0-9]{0,15}(?:_[A-Za-z0-9]{1,30}){1,10}_\d{1,6}(?![-.]?[A-Za-z0-9])"
    r"|[A-Z][A-Z0-9]{0,15}(?:[-_.][A-Za-z0-9]{1,30}){0,6}?[-_][A-Z]{0,4}\d{1,6}"
    r"(?:[-.][A-Z]{0,4}\d{1,6}){0,4}(?:[-.]?[a-z](?![a-z])|[A-Z](?![A-Za-z]))?"
    rf"|(?:{_KNOWN})(?:-[A-Z0-9]{{1,30}}){{1,6}}|(?i:{_KNOWN})-(?:[a-z]{{1,30}}-){{0,6}}\d{{1,6}})"
    r"|(?P<short>[A-Z]{1,5}\d{1,4}(?:\.\d{1,3}){0,3}[a-z]?)"
    r"|(?P<dotted>[a-z][a-z0-9_-]{0,40}(?:\.[a-z0-9_-]{1,40}){1,6}))"
    r"(?![A-Za-z0-9]|[-_/][A-Za-z0-9]|['’]s)"
    r"(?P<close>(?:[*_`\])】~]|</[a-z]{1,8}>|\(#[^()]{0,80}\)){0,8})"
    r"(?P<separator>[ \t]{0,8}(?:[:：.–—|]|--?(?=\s))(?:\*\*|__)?)?\s*"
)
_ANOTHER_ID = lazy(r"(?:[,/&+~→…]|\.\.|and|to|through)? ?[*`]{0,2}[A-Z]{1,8}-[A-Z-]{0,20}\d")

_STANDARDS = word_set(
    "AES BCP CVE CWE ECMA GPT HMAC HTTP IEC IEEE ISO KEP PEP SEP RFC RSA SHA TLS UTF"
)
# Standards, and the other things that specs number: decisions, goals, stories, tasks and tests.
_NO_REQUIREMENT = _STANDARDS | word_set("ADR CHK DEC OQ PHASE Q RISK SC STEP T TASK TC TODO US")
# Among the requirements of a to-do app, `TASK-01` is the first one about tasks.
_ALSO_FEATURES = ("PHASE", "RISK", "STEP", "TASK", "TODO")


class Label(NamedTuple):
    """An ID, such as `REQ-AUTH-01` or `**http.json** —`, read off the start of a text."""

    id: str
    family: str  # its leading letters, in capitals; "." for a dotted ID
    rest: str
    marked: bool  # set off by emphasis or punctuation, as a mention seldom is
    struck: bool


@lru_cache(maxsize=1024)
def read_label(text: str) -> Label | None:
    match = _LABEL.match(text)
    if not match:
        return None
    name = match["coded"] or match["short"] or match["dotted"]
    opening, rest = match["open"], text[match.end() :]
    bold = "**" in opening or "__" in opening
    marked = bold or "[" in opening or bool(match["separator"]) or not rest
    if match["dotted"] and not (bold and match["separator"] and capital_level(rest)):
        return None
    if (match["short"] and not marked) or "(#" in match["close"] or _is_another(rest, name):
        return None
    if not match["separator"] and (rest.startswith(",") or (not marked and _reads_on(rest))):
        return None
    # In `**REQ-1: Title** text`, the emphasis that opened before the ID is still open.
    if "**" in opening and "**" not in text[match.end("open") : match.end()]:
        rest = f"**{rest}"
    is_struck = "~~" in opening or "<del>" in opening
    # What takes the place of a struck requirement may follow on its line.
    after = read_label(rest.rpartition("~~ ")[2]) if is_struck and "~~ " in rest else None
    if after and after.marked and not after.struck and stated_level(after.rest):
        return after
    family = "." if match["dotted"] else family_of(name)
    return Label(name, family, rest, marked, is_struck)


def names_standard(label: Label) -> bool:
    return label.family in _STANDARDS


def numbers_something_else(label: Label, text: str, part: Part) -> bool:
    """Whether `text` is a goal, story, task or the like."""
    if not label.marked or label.family not in _NO_REQUIREMENT or formal_level(text):
        return False
    return not (label.family in _ALSO_FEATURES and is_among_requirements(part))


def _is_another(rest: str, name: str) -> bool:
    """ "FR-1, FR-2" is a list of references, but "FR-1: UTF-8 text" is a definition."""
    return _ANOTHER_ID.match(rest) is not None and name[:2] in rest[:14]


def _reads_on(rest: str) -> bool:
    """In "REQ-1 is covered by a test", the ID is the subject of the sentence."""
    return rest[:1].islower() and not re.match(r"(?:the|an?|each|every|all|when|if) ", rest)


class _Candidate(NamedTuple):
    label: Label
    kind: str
    draft: Draft


def find(document: Document) -> list[Draft]:
    split = {part: document.split_paragraphs(part, _opens) for part in document.parts}
    labels = {
        block.line: label
        for part, blocks in split.items()
        for block in (part.heading, *blocks)
        if (label := label_of(block))
    }
    limits.enforce(document.path, len(labels), limits.MAX_REQUIREMENTS, "requirements")
    found = list(_candidates(split, labels))
    wanted = _requirement_families(found)
    kept = {line: label for line, label in labels.items() if label.family in wanted}
    if kept != labels:  # Read again, so that an ID of another family ends no requirement.
        found = list(_candidates(split, kept))
    return _definitions(found)


def _opens(line: str, above: str) -> bool:
    if label := read_label(line):
        ended = above.rstrip("*_ \t").endswith((".", "。", ":", "："))
        return ended or (label.marked and bool(label.rest) and not label.rest[0].islower())
    return opens_metadata(line) and line.lower() not in ("note", "notes")


def _requirement_families(candidates: list[_Candidate]) -> set[str]:
    """Prefixes other than the usual ones must earn their place with keywords."""
    families = defaultdict(list)
    for candidate in candidates:
        families[candidate.label.family].append(candidate)
    known = {family for family in families if family in REQUIREMENT_PREFIXES}
    level = capital_level if known else stated_level
    normative, repeated = set(), set()
    for family, members in families.items():
        if family in known or family in _NO_REQUIREMENT:
            continue
        first = members[0]
        is_title = first.kind == "heading" and first.draft.part.heading.depth == 1
        hyphenated = "-" in first.label.id
        if len(members) == 1 and (is_title or not (hyphenated or family == ".")):
            continue
        # Half is enough, since a requirement may be worded without a keyword.
        if 2 * sum(bool(level(member.draft.statement)) for member in members) >= len(members):
            normative.add(family)
        # `HTTP_404` may be a constant, but only an ID is padded with zeros.
        elif (hyphenated or "_0" in first.label.id) and len(members) > 1:
            repeated.add(family)
    return (known | normative) or repeated


def _definitions(candidates: list[_Candidate]) -> list[Draft]:
    """Where an ID opens several blocks, those that only refer to it are left out."""
    best: dict[str, tuple[bool, ...]] = {}
    ranks = [_likeness_to_definition(candidate) for candidate in candidates]
    for candidate, rank in zip(candidates, ranks, strict=True):
        best[candidate.label.id] = max(rank, best.get(candidate.label.id, rank))
    return [c.draft for c, rank in zip(candidates, ranks, strict=True) if rank == best[c.label.id]]


def _likeness_to_definition(candidate: _Candidate) -> tuple[bool, ...]:
    draft, kind = candidate.draft, candidate.kind
    as_criterion = CRITERIA_LABEL.fullmatch(draft.part.title)
    return (not as_criterion, bool(stated_level(draft.statement)), kind == "heading", kind != "row")


def _candidates(split: dict[Part, list[Block]], labels: dict[int, Label]) -> Iterator[_Candidate]:
    for part in filterfalse(why_section, split) if labels else ():
        if label := labels.get(part.heading.line):
            yield from _under_heading(part, label, split, labels)
        yield from _in_blocks(part, split[part], labels)


def label_of(block: Block) -> Label | None:
    if block.header:
        return read_label(block.cells[_id_column(block.header)])
    return read_label(block.text) if block.kind in ("text", "heading") else None


def _id_column(header: Block) -> int:
    named = (n for n, name in enumerate(header.cells[:3]) if name.strip("* ").upper() == "ID")
    return next(named, 0)


def _under_heading(
    part: Part, label: Label, split: dict[Part, list[Block]], labels: dict[int, Label]
) -> Iterator[_Candidate]:
    blocks = [block for below in part.walk() for block in (below.heading, *split[below])][1:]
    inner = (n for n, b in enumerate(blocks) if b.line in labels and labels[b.line].id != label.id)
    end = next(inner, len(blocks))
    if 0 < end < len(blocks) and blocks[end].header is blocks[end - 1]:
        end -= 1
    body = split_body(blocks[:end])
    title = plain(label.rest)
    stated = wording(block for block in body.stated if block.kind != "heading")
    if end < len(blocks) and not stated_level(
        stated if is_priority(title) else f"{title} {stated}"
    ):
        return  # It only groups the requirements under it.
    statement = f"{title}\n{stated}".strip() if _says_more(title, stated) else stated
    end_line = last_line([part.heading, *blocks[:end]])
    draft = Draft(label.id, "written", part, part.heading.line, end_line, statement, body.scenarios)
    reasons = filter(None, map(why_item, (title, stated, wording(body.metadata))))
    draft.why_left_out = "withdrawn" if label.struck else next(reasons, None)
    yield _Candidate(label, "heading", draft)


def _says_more(title: str, stated: str) -> bool:
    return bool(stated_level(title)) or not stated_level(stated)


def _in_blocks(part: Part, blocks: list[Block], labels: dict[int, Label]) -> Iterator[_Candidate]:
    starts = [index for index, block in enumerate(blocks) if block.line in labels]
    lead_ins = _lead_ins(blocks) if starts else {}
    for start, stop in pairwise([*starts, len(blocks)]):
        block, label = blocks[start], labels[blocks[start].line]
        draft = Draft(label.id, "written", part, block.line, block.end_line, "")
        if block.header:
            cells = list(block.cells)
            cells[_id_column(block.header)] = label.rest
            draft.statement = row_wording(block.with_(cells=tuple(cells)))
            draft.context = [block.header]
        else:
            own = [block.with_(text=label.rest), *blocks[start + 1 : _end(blocks, start, stop)]]
            body = split_body(own[1:])
            draft.end_line, draft.scenarios = last_line(own), body.scenarios
            draft.statement = wording([own[0], *body.stated]).lstrip(":：–— ")
            if label.rest.startswith("**[**"):  # as in `**SRS_A_01_001: [** It shall… **]**`
                draft.statement = _unbracketed(draft.statement)
            draft.why_left_out = why_item(wording(body.metadata))
        if (lead_in := lead_ins.get(start)) and draft.statement:
            draft.context = [lead_in, *draft.context]
            if not stated_level(draft.statement) and stated_level(lead_in.text[:500]):
                above = labels.get(lead_in.line)
                words = plain((above.rest if above else lead_in.text)[:500])
                draft.statement = f"{words} {draft.statement}"
        if label.struck:
            draft.why_left_out = "withdrawn"
        if draft.statement or draft.why_left_out:
            yield _Candidate(label, block.kind, draft)


def _unbracketed(statement: str) -> str:
    inside, bracket, after = statement[1:].rpartition("]")
    return f"{inside.rstrip() if bracket else ''}{after}".strip()


def _end(blocks: list[Block], start: int, stop: int) -> int:
    first, end = blocks[start], extent(blocks, start, stop)
    if first.marker:
        # A parent that only introduces its numbered children says nothing without them.
        return extent(blocks, start, len(blocks)) if introduces(first) else end
    label = read_label(first.text)
    only_a_title = label is not None and not stated_level(label.rest) and not _is_sentence(label)
    while end < stop and blocks[end].kind != "rule" and blocks[end].quote == first.quote:
        block = blocks[end]
        if not (first.quote or only_a_title or block.depth or opens_metadata(block.text)):
            break
        end += 1
    return end


def _is_sentence(label: Label) -> bool:
    return label.rest.rstrip().endswith((".", "。"))


def _lead_ins(blocks: list[Block]) -> dict[int, Block]:
    """For each list item, by index, the text that introduces its list."""
    found, by_depth = {}, dict[int, Block | None]()
    for index, block in enumerate(blocks):
        if block.marker and (lead_in := by_depth.get(block.depth - 1)):
            found[index] = lead_in
        by_depth[block.depth] = block if introduces(block) else None
    return found
