"""Finding values in a syntax tree."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from specdrift.code.languages import Syntax
from specdrift.code.literals.folding import MAX_EXPRESSION, Lookup, fold, fold_text
from specdrift.code.literals.uses import use_of
from specdrift.code.literals.values import HOLE, Standing, Use, Value, string_content
from specdrift.code.syntax import label, offsets
from specdrift.text.offsets import outermost, rewrite

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_MAX_CLIMB = 16  # from a number to the arithmetic around it
# Stepping to a neighbour costs as much as there are siblings, so a huge table is only sampled.
_MAX_STEPS = 4_000_000


class TreeReader:
    def __init__(
        self,
        code: str,
        root: "SgNode",
        syntax: Syntax,
        lookup: Lookup,
        constants: Mapping[int, str],
    ) -> None:
        """`constants` names, by where their values start, those that are defined without `=`."""
        self._code = code
        self._lookup = lookup
        self._constants = constants
        self._root = root
        self._listed: dict[tuple[int, ...], list[SgNode]] = {}
        self._strings: dict[int, Value] = {}
        self._syntax = syntax
        self._texts = syntax.texts.split()

    def values(self, start: int, end: int) -> Iterator[Value]:
        """The literals that overlap a stretch of text, each with the arithmetic around it."""
        literals, reaches = self._literals
        folded_until = -1
        begin = bisect_right(reaches, start)
        for index in range(begin, min(len(literals), begin + _MAX_STEPS // (len(literals) + 1))):
            first, last, node = literals[index]
            if first >= end:
                break
            if last <= start or first < folded_until or not self._code[first:last].strip():
                continue
            if node.kind() in self._texts:
                # A long string is asked for again with each of its lines.
                if index not in self._strings:
                    self._strings[index] = self._string(node, first, last)
                yield self._strings[index]
            elif node.text().lower() in ("true", "false"):
                yield self._value(node, node.text().lower())
            elif (value := self._number(node)).amount:
                folded_until = value.end
                yield value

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
        head = self._code[offsets(functions[0])[0] : offset]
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
        path: tuple[int, ...] = ()
        while children := self._children(node, path):
            index = bisect_right(children, start, key=lambda child: offsets(child)[0]) - 1
            if index < 0 or offsets(children[index])[1] < end:
                break
            node, path = children[index], (*path, index)
        return node

    def _children(self, node: "SgNode", path: tuple[int, ...]) -> list["SgNode"]:
        """Kept, since a file of constants has thousands, and each is looked up."""
        if path not in self._listed:
            self._listed[path] = node.children()
        return self._listed[path]

    def _string(self, node: "SgNode", start: int, end: int) -> Value:
        literal, holes = self._code[start:end], []
        if self._syntax.holes and re.search(r"[{$]|\\\(", literal):
            holes = outermost(map(offsets, node.find_all(any=_kinds(self._syntax.holes))))
            literal = rewrite(literal, ((a - start, b - start) for a, b in holes), lambda _: HOLE)
        text = string_content(literal.replace("\\(" + HOLE + ")", HOLE))
        return self._value(node, text)._replace(amount=fold_text(text), holes=tuple(holes))

    def _number(self, node: "SgNode") -> Value:
        start, end = offsets(node)
        widest, amount = node, fold(self._code[start:end].strip(), self._lookup)
        failures = 0
        for _ in range(_MAX_CLIMB):
            parent = node.parent()
            # A part such as `minutes=30` is no constant, though the call around it is.
            if parent is None or failures > 3 or len(text := parent.text()) > MAX_EXPRESSION:
                break
            # The brackets of a call would read as those of arithmetic.
            is_list = "argument" in parent.kind() or parent.kind() in ("call_suffix", "token_tree")
            if not is_list and (wider := fold(text, self._lookup)):
                widest, amount, failures = parent, wider, 0
            else:
                failures += 1
            node = parent
        return self._value(widest)._replace(amount=amount)

    def _value(self, node: "SgNode", text: str | None = None) -> Value:
        start, end = offsets(node)
        name = self._constants.get(start)
        return Value(start, end, Use("binding", name, whole=True) if name else use_of(node), text)


def _kinds(kinds: str) -> list[Any]:
    return [{"kind": kind} for kind in kinds.split()]
