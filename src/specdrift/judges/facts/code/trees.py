"""Finding values in a syntax tree."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from specdrift.code.languages import Syntax
from specdrift.code.syntax import label, offsets
from specdrift.judges.facts.code.folding import MAX_EXPRESSION, fold, fold_text
from specdrift.judges.facts.code.sites import Site, Use, string_content
from specdrift.judges.facts.code.uses import use_of
from specdrift.judges.facts.stated.facts import HOLE
from specdrift.text.offsets import outermost, rewrite

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from specdrift.judges.facts.code.pages import Page

Standing = Literal["outside", "name", "parameter", "inside"]  # with respect to functions

_MAX_CLIMB = 16
# Stepping to a neighbour costs as much as there are siblings, so a huge table is only sampled.
_MAX_STEPS = 4_000_000


class TreeReader:
    def __init__(self, page: "Page", root: "SgNode", syntax: Syntax) -> None:
        self._page = page
        self._root = root
        self._syntax = syntax
        self._texts = syntax.texts.split()

    def sites(self, start: int, end: int) -> Iterator[Site]:
        """The literals that overlap a stretch of text, each with the arithmetic around it."""
        literals, reaches = self._literals
        folded_until = -1
        begin = bisect_right(reaches, start)
        for index in range(begin, min(len(literals), begin + _MAX_STEPS // (len(literals) + 1))):
            first, last, node = literals[index]
            if first >= end:
                break
            if last <= start or first < folded_until or not self._page.code[first:last].strip():
                continue
            if node.kind() in self._texts:
                yield self._string(node, first, last)
            elif node.text().lower() in ("true", "false"):
                yield self._site(node, node.text().lower())
            elif (site := self._number(node)).amount:
                folded_until = site.end
                yield site

    def use_at(self, start: int, end: int) -> Use:
        return use_of(self._node_at(start, end))

    def operands(self, start: int, end: int) -> tuple[str, str]:
        """What stands on each side of the operator at these offsets."""
        operator = self._node_at(start, end)
        left, right = operator.prev(), operator.next()
        return left.text() if left else "", right.text() if right else ""

    def standing(self, offset: int) -> Standing:
        kinds = self._syntax.functions.split()
        functions = [n for n in self._node_at(offset, offset + 1).ancestors() if label(n) in kinds]
        if not functions:
            return "outside"
        body = functions[0].field("body") or functions[0].named_children()[-1]
        if len(functions) > 1 or offset >= offsets(body)[0]:
            return "inside"
        head = self._page.code[offsets(functions[0])[0] : offset]
        return "parameter" if head.count("(") > head.count(")") else "name"

    @cached_property
    def _literals(self) -> tuple[list[tuple[int, int, "SgNode"]], list[int]]:
        """In order, with how far each, or one that holds it, reaches."""
        nodes = self._root.find_all(any=_kinds(f"{self._syntax.scalars} {self._syntax.texts}"))
        literals = [(*offsets(node), node) for node in nodes]
        reaches = [0]
        for _, end, _ in literals:
            reaches.append(max(end, reaches[-1]))
        return literals, reaches[1:]

    def _node_at(self, start: int, end: int) -> "SgNode":
        node = self._root
        while children := node.children():
            index = bisect_right(children, start, key=lambda child: offsets(child)[0]) - 1
            if index < 0 or offsets(children[index])[1] < end:
                break
            node = children[index]
        return node

    def _string(self, node: "SgNode", start: int, end: int) -> Site:
        literal, holes = self._page.code[start:end], []
        if self._syntax.holes and re.search(r"[{$]|\\\(", literal):
            holes = outermost(map(offsets, node.find_all(any=_kinds(self._syntax.holes))))
            literal = rewrite(literal, ((a - start, b - start) for a, b in holes), lambda _: HOLE)
        text = string_content(literal.replace("\\(" + HOLE + ")", HOLE))
        return self._site(node, text)._replace(amount=fold_text(text), holes=tuple(holes))

    def _number(self, node: "SgNode") -> Site:
        start, end = offsets(node)
        widest, amount = node, fold(self._page.code[start:end].strip(), self._page.constant_amount)
        failures = 0
        for _ in range(_MAX_CLIMB):
            parent = node.parent()
            if parent is None or failures > 3 or len(text := parent.text()) > MAX_EXPRESSION:
                break
            # The brackets of a call would read as those of arithmetic.
            is_list = "argument" in parent.kind() or parent.kind() in ("call_suffix", "token_tree")
            if not is_list and (wider := fold(text, self._page.constant_amount)):
                widest, amount, failures = parent, wider, 0
            else:
                failures += 1
            node = parent
        return self._site(widest)._replace(amount=amount)

    def _site(self, node: "SgNode", text: str | None = None) -> Site:
        start, end = offsets(node)
        use = self._page.constant_use(start) or use_of(node)
        return Site(self._page, start, end, self._page.line_at(start), use, text)


def _kinds(kinds: str) -> list[Any]:
    return [{"kind": kind} for kind in kinds.split()]
