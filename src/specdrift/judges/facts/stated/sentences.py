"""Dividing a requirement into sentences, each with the text that it leans on."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from specdrift.judges.facts.stated.typography import as_typed
from specdrift.model.specs import Requirement
from specdrift.text.offsets import Range, indent_of

MAX_SENTENCE = 2000

_FENCE = re.compile(r"[ \t>]*+(`{3,}+(?!.*`)|~{3,})")
_HEADING = r"#{1,6} +(?:\d++(?:[.)]|(?:\.\d++)++\.?) +)?"  # with its section's number
_MARKER = re.compile(rf"[ \t>]*+(?:[-*+] +(?:\[.\] )?|\d++(?:\.\d++)*+[.)] +|{_HEADING}|(?=\|))")
_NOT_STATED = re.compile(
    r"<!--(?s:.*?)(?:-->|\Z)|~~[^~\n]++~~|</?(?:a|br|b|i|em|strong|span)\b[^<>\n]*+>"
    r"|(?<=\]\()(?:#|https?:|\.{1,2}/)[^)\s]*+|\[NEEDS CLARIFICATION[^\]\n]*+\]?"
    r"|\((?i:previously|formerly|was)[: ][^)]{1,400}+\)"
)
# A fence holds examples, but a schema in one gives defaults in earnest.
_STATED_DEFAULT = re.compile(r"(?i)\bdefaults?(?: to|[:(]| is)? ?[\d\"']")
_SET_UP = re.compile(r"(?i)\W*+given\b.{1,600}?\W(?=then\b)")
_REVISION = re.compile(r"[+~]\d+")
CODE_SPAN = r"(?<!`)(?P<ticks>`{1,2})(?!`)(?P<code>[^\n]{1,300}?)(?<!`)(?P=ticks)(?!`)"
_SENTENCE_END = re.compile(
    CODE_SPAN + r'|"[^"\n]{1,300}+"|(?P<end>(?=[.!?])'
    r"(?<!e\.g|i\.e|z\.B)(?<!\be[xj])(?<!\bz)(?<!z\. B). +(?=[A-Z`*])|。)"
)


class Sentence(NamedTuple):
    text: str  # on one line, and as long as it is in the spec
    start: int  # in the requirement's text
    lead: str  # the item that it is nested under, or its table's header
    scene: int  # the sentences of one scenario, or of one block outside any, share it


class _Block(NamedTuple):
    start: int
    end: int
    indent: int
    line: int


def sentences(requirement: Requirement) -> Iterator[Sentence]:
    text = as_typed(_NOT_STATED.sub(_blank, requirement.text))
    if requirement.explicit_id:
        text = _without_id(text, requirement.id)
    context = " ".join(excerpt.text for excerpt in requirement.context[:1])
    parents: list[tuple[int, str]] = []
    for block in _blocks(text):
        body = text[block.start : block.end].replace("\n", " ").replace("**", "  ")
        scenario = _scenario_at(requirement, block.line)
        if scenario is None and block.line and not _is_stated(body, requirement):
            continue
        while parents and parents[-1][0] >= block.indent:
            parents.pop()
        lead = parents[-1][1] if parents else context
        scene = block.line if scenario is None else scenario
        ends = [found.end() for found in _SENTENCE_END.finditer(body) if found["end"]]
        # The set-up of a scenario on one line is a step of its own.
        if set_up := _SET_UP.match(body):
            ends = sorted({*ends, set_up.end()})
        spans = list(zip([0, *ends], [*ends, len(body)], strict=True))
        if ends and not block.line and requirement.id not in requirement.text:
            spans = _own_spans(body, spans, requirement.statement)
        for start, end in spans:
            yield Sentence(body[start:end][:MAX_SENTENCE], block.start + start, lead, scene)
        if body.rstrip().endswith(":") or body.startswith("|"):
            parents.append((block.indent - 1, lead if parents and body[0] == "|" else body))
        else:
            parents.append((block.indent, body))
        parents[-1] = parents[-1][0], parents[-1][1][-MAX_SENTENCE // 10 :]


def _own_spans(body: str, spans: list[Range], statement: str) -> list[Range]:
    """Where a requirement is one sentence of a paragraph, its lines hold its neighbours too."""
    stated = _letters(statement)
    for first, (start, _) in enumerate(spans):
        said = ""
        for last in range(first, len(spans)):
            said += _letters(body[slice(*spans[last])])
            if not said or not stated.startswith(said):
                break
            # The last sentence may go on in a list below it.
            if said == stated or (start and last == len(spans) - 1):
                return spans[first : last + 1]
    return spans


def _letters(text: str) -> str:
    return re.sub(r"\]\([^)]*+\)|[\W_]", "", text)


def _blocks(text: str) -> list[_Block]:
    """Paragraphs, list items, headings and table rows, without markers or fenced examples."""
    blocks: list[_Block] = []
    start, fence, wraps = 0, "", False
    for number, line in enumerate(text.split("\n")):
        end = start + len(line)
        opened = _FENCE.match(line)
        if fence and not opened and _STATED_DEFAULT.search(line):
            blocks.append(_Block(start, end, indent_of(line), number))
        elif fence or opened or not line.strip(" \t>|-:="):
            if opened and opened[1].startswith(fence):
                fence = "" if fence else opened[1]
            wraps = False
        elif wraps and not _MARKER.match(line):
            blocks[-1] = blocks[-1]._replace(end=end)
        else:
            marker = _MARKER.match(line)
            indent = indent_of(line)
            blocks.append(_Block(start + (marker.end() if marker else 0), end, indent, number))
            wraps = not line.lstrip().startswith(("#", "|"))
        start = end + 1
    return blocks


def _blank(found: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", found[0])


def _without_id(text: str, name: str) -> str:
    """An ID such as `config.dir` names no code. An ID that is a title is read like the rest."""
    start = text.find(name)
    if start < 0 or " " in name:
        return text
    end = _REVISION.match(text, start + len(name))
    stop = end.end() if end else start + len(name)
    return text[:start] + " " * (stop - start) + text[stop:]


def _scenario_at(requirement: Requirement, line: int) -> int | None:
    line += requirement.span.line
    spans = (scenario.span for scenario in requirement.scenarios)
    return next((-span.line for span in spans if span.line <= line <= span.end_line), None)


def _is_stated(block: str, requirement: Requirement) -> bool:
    """A rationale, a status or a note lies within a requirement's lines but not its statement."""
    longest = sorted(re.findall(r"[^\W_]+", block), key=len)[-4:]
    return all(word in requirement.statement for word in longest)
