"""The guards and comparisons in a stretch of code, as mutations."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ast_grep_py import SgNode

from specdrift.code.source import Source
from specdrift.code.syntax import label, offsets
from specdrift.model.text import Span
from specdrift.probes.mutation.mutations import Mutation, Splice

_PAIRS = (
    *(("<", ">="), (">", "<="), ("==", "!="), ("===", "!=="), ("is", "is not"), ("in", "not in")),
    *(("-lt", "-ge"), ("-gt", "-le"), ("-eq", "-ne")),
)
_OPPOSITES = dict(_PAIRS) | {second: first for first, second in _PAIRS}
# Grammars name their nodes alike enough that these serve for all of them.
_COMPARISON = re.compile("binary|compar|equality|relational|infix")
_CONDITIONAL = re.compile(r"(call:)?(if|unless|guard)(_statement|_expression|_modifier)?")
_SEQUENCE = re.compile(
    r"block|do_block|statements|statement_list|(compound|body)_statement|statement_block"
    r"|then|else|do_group|module|program|source_file"
)
_OTHER_BRANCH = re.compile(r"els(e|if)|elif")
_LEAVES = re.compile(r"\b(return|raise|throw|exit|panic|abort|bail|continue|break|next)\b")
# Where a block may not be empty.
_NO_OPERATION = {"Python": "pass", "Shell": ":"}
_MINIFIED_LINE = 2000
_MAX_GUARD_LINES = 12


class Condition(NamedTuple):
    mutation: Mutation
    extent: range  # of its offsets
    text: str  # the code whose words say what it is about
    leaves: bool = False  # it is a guard that returns or raises


def conditions(source: Source, span: Span) -> Iterator[Condition]:
    lines = source.text.split("\n")
    if source.tree is None or max(map(len, lines)) > _MINIFIED_LINE:
        return
    pending = [source.tree]
    while pending:
        node = pending.pop()
        where = node.range()
        if where.end.line + 1 < span.line or where.start.line + 1 > span.end_line:
            continue
        children = node.children()
        pending += reversed(children)
        if _COMPARISON.search(node.kind()):
            yield from _flips(source, node, children, lines[where.start.line])
        is_short = where.end.line - where.start.line < _MAX_GUARD_LINES
        if is_short and node.is_named() and _CONDITIONAL.fullmatch(label(node)):
            yield from _deletion(source, node)


def _flips(source: Source, node: SgNode, children: list[SgNode], line: str) -> Iterator[Condition]:
    opposite = _OPPOSITES.get(children[1].text()) if len(children) == 3 else None
    # Outside Python, `in` and `is` have no opposite of this spelling.
    if opposite and (not opposite[0].isalpha() or node.kind() == "comparison_operator"):
        splice = Splice(source.path, *offsets(children[1]), opposite)
        yield Condition(Mutation("comparison", (splice,)), range(*offsets(node)), line)


def _deletion(source: Source, node: SgNode) -> Iterator[Condition]:
    branches = [*node.children(), *(c for b in node.children()[-1:] for c in b.children())]
    has_else = any(_OTHER_BRANCH.match(branch.kind()) for branch in branches)
    if has_else and node.kind() != "guard_statement":
        return
    start, end = offsets(node)
    statement = node
    while (parent := statement.parent()) and not _SEQUENCE.fullmatch(parent.kind()):
        if offsets(parent) != (start, end):
            return  # it is the `else` of another, or a part of an expression
        statement = parent
    text, code = source.text, source.code
    siblings = [n for n in (*statement.prev_all(), *statement.next_all()) if _is_code(n)]
    filler = _NO_OPERATION.get(source.language.name, "") if source.language else ""
    about = code[start:end]
    if siblings or not filler:
        filler = ""
        line_start, line_end = text.rfind("\n", 0, start) + 1, text.find("\n", end - 1) + 1
        if line_end and not (code[line_start:start] + code[end:line_end]).strip():
            start, end = line_start, line_end
    mutation = Mutation("guard", (Splice(source.path, start, end, filler),))
    yield Condition(mutation, range(start, end), about, bool(_LEAVES.search(about)))


def _is_code(node: SgNode) -> bool:
    return node.is_named() and "comment" not in node.kind()
