"""Finding a file's comments, and the literals in which whitespace matters."""

import re
from typing import Any

from ast_grep_py import SgNode

from specdrift.code.languages import BY_NAME, Language
from specdrift.code.syntax import offsets, parse
from specdrift.text.offsets import Range, outermost


def find_comments(
    text: str, language: Language, tree: SgNode | None
) -> tuple[list[Range], list[Range]]:
    """The comments and docstrings, and the string literals of several lines."""
    comments, literals = _in_tree(tree, language) if tree else _in_text(text, language)
    directive = re.compile(rf"\A#!|[ \t]*(?:{language.directives or '(?!)'})")
    prose = {(start, end) for start, end in comments if not directive.match(text, start, end)}
    kept = outermost([*prose, *literals])
    return [found for found in kept if found in prose], [f for f in kept if f not in prose]


def _in_tree(tree: SgNode, language: Language) -> tuple[list[Range], list[Range]]:
    comments: list[Range] = []
    literals: list[Range] = []
    rules: list[Any] = [{"kind": kind} for kind in language.comments]
    rules += language.docstrings
    rules += [{"kind": kind, "regex": r"\n"} for kind in language.strings]
    for node in tree.find_all(any=rules):
        (literals if node.kind() in language.strings else comments).append(offsets(node))
    for rule, name in language.embedded:
        inner = BY_NAME[name]._replace(embedded=())
        for node in tree.find_all(**rule):
            shift, _ = offsets(node)
            inner_comments, inner_literals = _in_tree(parse(node.text(), inner), inner)
            comments += [(start + shift, end + shift) for start, end in inner_comments]
            literals += [(start + shift, end + shift) for start, end in inner_literals]
    return comments, literals


def _in_text(text: str, language: Language) -> tuple[list[Range], list[Range]]:
    if language.grammar or not language.comments:
        return [], []
    pattern = "|".join((*language.strings, f"(?P<comment>{'|'.join(language.comments)})"))
    found = list(re.finditer(pattern, text))
    return (
        [match.span() for match in found if match["comment"]],
        [match.span() for match in found if not match["comment"] and "\n" in match[0]],
    )
