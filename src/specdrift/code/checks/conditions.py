"""The comparisons and guards in a syntax tree, each with its exact extent."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from specdrift.code.checks.idioms import OPENING
from specdrift.code.source import Source
from specdrift.code.syntax import label, offsets
from specdrift.model.text import Span

# Grammars name their nodes alike enough that these serve for all of them.
_COMPARISON = re.compile("binary|compar|equality|relational|infix")
_CONDITIONAL = re.compile(rf"(call:)?({OPENING})(_statement|_expression|_modifier)?")
_SEQUENCE = re.compile(
    r"block|do_block|statements|statement_list|(compound|body)_statement|statement_block"
    r"|then|else|do_group|module|program|source_file"
)
_OTHER_BRANCH = re.compile(r"els(e|if)|elif")
_MINIFIED_LINE = 2000  # placing a node takes as long as its line is
_MAX_GUARD_LINES = 12  # a longer branch does the work, and does not just guard it


def nodes_in(source: Source, span: Span) -> Iterator[SgNode]:
    """Those that overlap these lines, each before its children."""
    if source.tree is None or max(map(len, source.text.split("\n"))) > _MINIFIED_LINE:
        return
    pending = [source.tree]
    while pending:
        node = pending.pop()
        where = node.range()
        if where.end.line + 1 >= span.line and where.start.line + 1 <= span.end_line:
            pending += reversed(node.children())
            yield node


def operator_of(node: SgNode) -> SgNode | None:
    """What stands between its two operands, if it may be a comparison."""
    children = node.children() if _COMPARISON.search(node.kind()) else []
    return children[1] if len(children) == 3 else None


def guard_statement(node: SgNode) -> SgNode | None:
    """The statement that it makes up, if it is a short conditional with no other branch."""
    if not (node.is_named() and _CONDITIONAL.fullmatch(label(node))):
        return None
    where = node.range()
    if where.end.line - where.start.line >= _MAX_GUARD_LINES or _has_other_branch(node):
        return None
    statement = node
    while (parent := statement.parent()) and not _SEQUENCE.fullmatch(parent.kind()):
        if offsets(parent) != offsets(node):
            return None  # it is the `else` of another, or a part of an expression
        statement = parent
    return statement


def _has_other_branch(node: SgNode) -> bool:
    if node.kind() == "guard_statement":
        return False  # in Swift, its `else` is its only branch
    children = node.children()
    branches = [*children, *children[-1].children()] if children else []
    return any(_OTHER_BRANCH.match(branch.kind()) for branch in branches)
