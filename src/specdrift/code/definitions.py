"""Dividing a file into definitions, which between them hold every line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ast_grep_py import SgNode

from specdrift.code.languages import Language
from specdrift.code.syntax import label, offsets
from specdrift.text.offsets import Range, line_finder

# Grammars name their nodes much alike, so these serve them all.
_DEFINING = re.compile(
    r"function|method|class|module|decla|defin|_item$|_def$|assign|pair|specifier|^block$|^bind$"
)
_NOT_DEFINING = re.compile(r"import|^use_|_use_|package|call|extern_crate|attribute")
_LEADING = re.compile(r"^(attribute_item|decorator|annotation|signature)$")
_BODY = re.compile(r"body|declaration_list|do_block")
_NAME = re.compile(r"identifier$|^(name|constant|word|variable_name|alias|variable)$")
_NAMELESS = re.compile(r"modifiers|attribute|annotation|type$|parameter|comment")
_NAME_FIELDS = ("name", "declarator", "left", "key")
_DEFINING_CALL = re.compile(r"call:def[a-z]*$")
_MAX_DEPTH = 8
_MAX_NAME = 120
# ast-grep finds a node's column by reading its line, which is quadratic in a minified file.
_MINIFIED_LINE = 20_000

Name = tuple[Range, ...]  # its parts, outermost first


class _Found(NamedTuple):
    name: Name
    start: int
    end: int
    leading: bool = False  # it belongs to what follows it


def find_definitions(code: str, language: Language, tree: SgNode | None) -> list[tuple[Name, int]]:
    """Each definition's name and first line, which is that of the comments above it."""
    lines = code.split("\n")
    if max(map(len, lines)) > _MINIFIED_LINE:
        return [((), 1)]
    found = _members(tree, language, (), 0) if tree else _headings(code, language)
    line_at = line_finder(code)
    starts: list[tuple[Name, int]] = []
    last_line, led = 0, False
    for name, start, end, leading in found:
        text = code[start:end]
        if not text.strip():
            continue
        line = line_at(end - len(text.lstrip()))
        if led:
            starts[-1] = name, starts[-1][1]
        elif line > last_line and (not starts or leading or name != starts[-1][0]):
            while line - 1 > last_line and not lines[line - 2].strip():
                line -= 1
            starts.append((name, line))
        last_line, led = line_at(start + len(text.rstrip()) - 1), leading and bool(starts)
    if not starts or "".join(lines[: starts[0][1] - 1]).strip():
        starts.insert(0, ((), 1))
    return starts


def _headings(code: str, language: Language) -> Iterator[_Found]:
    for match in re.finditer(language.heading or "(?!)", code, re.MULTILINE):
        yield _Found((match.span(1),), *match.span())


def _members(parent: SgNode, language: Language, scope: Name, depth: int) -> Iterator[_Found]:
    for outer in parent.named_children():
        if outer.kind() in language.comments:
            continue
        node = outer
        while node.kind() in language.wrappers and (inner := _inner(node, language)):
            node = inner
        kind = label(node)
        name = (*scope, *_name(node, kind))
        start, end = offsets(outer)
        if kind not in language.containers or depth == _MAX_DEPTH:
            yield _Found(name, start, end, bool(_LEADING.match(kind)))
        elif body := node.field("body") or _child(node, _BODY):
            yield _Found(name, start, start + 1)
            yield from _members(body, language, name, depth + 1)
        else:
            if name != scope:
                yield _Found(name, start, start + 1)
            yield from _members(node, language, name, depth + 1)


def _inner(wrapper: SgNode, language: Language) -> SgNode | None:
    children = reversed(wrapper.named_children())
    return next((child for child in children if child.kind() not in language.comments), None)


def _child(node: SgNode, kind: re.Pattern[str]) -> SgNode | None:
    return next((child for child in node.named_children() if kind.search(child.kind())), None)


def _name(node: SgNode, kind: str) -> Name:
    if _DEFINING_CALL.match(kind):
        named = _name_node(node.named_children()[1], 0)
    elif _DEFINING.search(kind) and not _NOT_DEFINING.search(kind):
        named = _name_node(node, 0)
    else:
        named = None
    if named is None or len(named.text()) > _MAX_NAME or "\n" in named.text():
        return ()
    return (offsets(named),)


def _name_node(node: SgNode, depth: int) -> SgNode | None:
    if _NAME.search(node.kind()):
        return node
    if depth == _MAX_DEPTH:
        return None
    for field in _NAME_FIELDS:
        if child := node.field(field):
            return _name_node(child, depth + 1) or child
    # An implementation is named after its type, not its trait.
    if node.field("body") and (implemented := node.field("type")):
        return _name_node(implemented, depth + 1)
    for child in node.named_children():
        if not _NAMELESS.search(child.kind()) and not _BODY.search(child.kind()):
            return _name_node(child, depth + 1)
    return None
