"""The guards and comparisons in a stretch of code, as mutations."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ast_grep_py import SgNode

from specdrift.code.checks.conditions import guard_statement, nodes_in, operator_of
from specdrift.code.checks.idioms import LEAVING
from specdrift.code.source import Source
from specdrift.code.syntax import offsets
from specdrift.model.text import Span
from specdrift.probes.mutation.mutations import Mutation, Splice

_PAIRS = (
    *(("<", ">="), (">", "<="), ("==", "!="), ("===", "!=="), ("is", "is not"), ("in", "not in")),
    *(("-lt", "-ge"), ("-gt", "-le"), ("-eq", "-ne")),
)
_OPPOSITES = dict(_PAIRS) | {second: first for first, second in _PAIRS}


class Condition(NamedTuple):
    mutation: Mutation
    extent: range  # of its offsets
    text: str  # the code whose words say what it is about
    leaves: bool = False  # it is a guard that returns or raises


def conditions(source: Source, span: Span) -> Iterator[Condition]:
    lines = source.text.split("\n")
    for node in nodes_in(source, span):
        if operator := operator_of(node):
            yield from _flips(source, node, operator, lines[node.range().start.line])
        elif statement := guard_statement(node):
            yield _deletion(source, statement)


def _flips(source: Source, node: SgNode, operator: SgNode, line: str) -> Iterator[Condition]:
    opposite = _OPPOSITES.get(operator.text())
    # Outside Python, `in` and `is` have no opposite of this spelling.
    if opposite and (not opposite[0].isalpha() or node.kind() == "comparison_operator"):
        splice = Splice(source.path, *offsets(operator), opposite)
        yield Condition(Mutation("comparison", (splice,)), range(*offsets(node)), line)


def _deletion(source: Source, statement: SgNode) -> Condition:
    start, end = offsets(statement)
    text, code = source.text, source.code
    about = code[start:end]
    is_alone = not any(map(_is_code, [*statement.prev_all(), *statement.next_all()]))
    filler = source.language.no_op if source.language and is_alone else ""
    line_start, line_end = text.rfind("\n", 0, start) + 1, text.find("\n", end - 1) + 1
    has_own_lines = line_end and not (code[line_start:start] + code[end:line_end]).strip()
    if has_own_lines and not filler:
        start, end = line_start, line_end
    mutation = Mutation("guard", (Splice(source.path, start, end, filler),))
    return Condition(mutation, range(start, end), about, bool(re.search(LEAVING, about)))


def _is_code(node: SgNode) -> bool:
    return node.is_named() and "comment" not in node.kind()
