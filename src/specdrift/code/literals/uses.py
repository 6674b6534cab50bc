"""What a value in a syntax tree is for. Grammars differ in their nodes, but share operators."""

import re
from itertools import takewhile
from typing import TYPE_CHECKING

from specdrift.code.literals.values import COMPARISONS, MIRRORED, Role, Use

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_BINDING = frozenset(("=", ":=", ":", "=>", "->", "\\\\", "?="))
_FALLBACK = frozenset(("??", "??=", "||", "||=", "or", "?:", ":-"))
_ARITHMETIC = frozenset(("+", "-", "*", "/", "%", "<<", "**", "+=", "-=", "*="))
_ARGUMENTS = ("arguments", "argument_list", "token_tree", "command")
_STATEMENT_ENDS = ("block", "statement", "statements", "body", "statement_list", "declaration_list")
_CHOICES = ("ternary", "conditional", "slice")
_KEY = r"""["':][\w ,<>\[\].-]{1,50}["']?"""
_MAX_CLIMB = 9  # nodes; what is further out says little about the value
_LABEL_CHARS = 80


def use_of(node: "SgNode") -> Use:
    steps: list[tuple[Role, str]] = []
    comparison = ""
    listed = False
    for _ in range(_MAX_CLIMB):
        parent = node.parent()
        if parent is None:
            break
        before, after = node.prev(), node.next()
        left, right = _symbol(before), _symbol(after)
        kind = parent.kind()
        if before and left in COMPARISONS:
            comparison = comparison or COMPARISONS[left]
            steps.append(("comparison", _text(before.prev())))
        elif after and right in COMPARISONS:
            comparison = comparison or MIRRORED[COMPARISONS[right]]
            steps.append(("comparison", _text(after.next())))
        elif before and left in _FALLBACK:
            steps.append(("fallback", _text(before.prev())))
        elif left in _ARITHMETIC or right in _ARITHMETIC:
            steps.append(("term", ""))
        elif before and (name := _bound_name(before, left, kind)):
            steps.append(("binding", name))
        elif kind.endswith(_ARGUMENTS):
            steps.append(("argument", _callee(parent, node)))
        elif left == "return":
            steps.append(("return", ""))
        elif not steps:
            listed = listed or "," in (left, right) or left in ("[", "{", "?")
        if kind.endswith(_STATEMENT_ENDS):
            break
        node = parent
    if not steps:
        return Use()
    (role, label), wider = steps[0], " ".join(name for _, name in steps[1:4])
    comparison = comparison if role == "comparison" else ""
    return Use(role, label, wider, comparison, role == "binding" and not listed)


def _symbol(node: "SgNode | None") -> str:
    return node.text().strip() if node and node.is_leaf() else ""


def _text(node: "SgNode | None") -> str:
    return node.text()[-_LABEL_CHARS:] if node else ""


def _bound_name(before: "SgNode", symbol: str, kind: str) -> str:
    if symbol[1:].endswith(":") and symbol[0].isalpha():
        return symbol[:-1]  # a keyword that includes its colon
    if symbol not in _BINDING or any(choice in kind for choice in _CHOICES):
        return ""
    name = before.prev()
    while name and (_is_declared_type(name) or _symbol(name) == ":") and name.prev():
        name = name.prev()
    return _text(name).partition(": ")[0].strip("\"'")


def _is_declared_type(node: "SgNode") -> bool:
    return "type" in node.kind() or node.kind() == "accessor_list"


def _callee(arguments: "SgNode", argument: "SgNode") -> str:
    """What is called, with the key that it is given first and a unit that follows the value."""
    leading = (arguments.child(1), arguments.child(3)) if arguments.kind() != "command" else ()
    earlier = takewhile(lambda node: node != argument, filter(None, leading))
    key = next(filter(re.compile(_KEY).fullmatch, map(_text, earlier)), "")
    unit = re.search(r"Unit\.\w+", _text(arguments))
    called = arguments.child(0) if arguments.kind() == "command" else _called(arguments)
    name = re.findall(r"[\w.:]+", _text(called))[-1:]
    return " ".join([*name, key, unit[0] if unit else ""]).strip()


def _called(arguments: "SgNode") -> "SgNode | None":
    parent = arguments.parent()
    called = arguments.prev() or (parent.prev() if parent else None)
    return called.prev() if called and _symbol(called) == "!" else called
