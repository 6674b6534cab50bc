"""Syntax trees, for the languages that have a grammar."""

import re

from ast_grep_py import SgNode, SgRoot

from specdrift.code.languages import Language

# ast-grep reads a node's whole line to say where it is. This bounds the characters read for a line.
_MAX_COMMENT_SCAN = 50_000_000


def is_parsable(text: str, language: Language) -> bool:
    """What is not, such as a minified bundle full of comments, is taken as plain text."""
    if language.fatal and re.search(language.fatal, text):
        return False
    return (
        _scan(text) <= _MAX_COMMENT_SCAN or max(map(_scan, text.split("\n"))) <= _MAX_COMMENT_SCAN
    )


def _scan(text: str) -> int:
    return len(text) * (text.count("/*") + text.count("<!--"))


def parse(text: str, language: Language) -> SgNode:
    if language.grammar is None:
        raise ValueError(f"{language.name} has no grammar")
    return SgRoot(text, language.grammar).root()


def offsets(node: SgNode) -> tuple[int, int]:
    """Where a node starts and ends, in characters."""
    where = node.range()
    return where.start.index, where.end.index


def label(node: SgNode) -> str:
    """Its kind, or "call:name" for a call, since some languages define things by calling."""
    target = node.field("target") if node.kind() == "call" else None
    return f"call:{target.text()}" if target else node.kind()
