"""Telling a reformat from an edit. Where in doubt, it is an edit.

Code was only reformatted if it has the same *shape*: its syntax tree, less the spaces and
punctuation that a formatter adds at will. What a literal holds is part of the shape.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from specdrift.code.languages import BY_NAME, Language
from specdrift.code.source import Source, parse_file
from specdrift.store import Store, memo_key
from specdrift.text.offsets import line_finder

if TYPE_CHECKING:
    from ast_grep_py import SgNode

Scope = str | None  # the name of a definition, or None for the whole file
_Piece = tuple[range, str]  # of a shape, with the numbers of its definitions, from 1
_Locator = Callable[[int, int], range]  # those numbers, by its first and last line

_NOT_WORDING = b" \t\r\n'\"\\,;()"
# The tree says all that these do.
_GROUPING = ("parenthesized_expression", "formal_parameters", "required_parameter")
_OPTIONAL = ("(", ")", ";", "line_continuation")
_CLOSING = (")", "]", "}", ">")
# But `for (;a;)` is not `for (a;;)`, and `a[1,]` is not `a[1]`.
_PUNCTUATED = ("for_statement", "for_clause", "subscript")
# Besides the strings of `Language`, these hold text that is in none of their children.
_VERBATIM = ("ERROR", "heredoc_redirect", "string", "string_lit", "quoted_template")
_QUOTED = r"""(?s)(\w*)('''|\"""|'|")(.*)\2"""
# Without a tree: a string, a run that a space would split, or punctuation but a last comma.
_TOKEN = r"""(["'`])(?:\\.|(?!\1).)*+\1?|[^\s"'`=,;<>()[\]{}]+|[^\s,]|,(?!\s*[)\]}])"""


def only_reformatted(old: Source, new: Source, names: Iterable[Scope], store: Store) -> set[Scope]:
    """Those of these definitions, and None for the file, that mean what they did."""
    was, now = _texts(old), _texts(new)
    # Most edits change a word, and then no tree need be walked.
    alike = [scope for scope in {None, *names} if _wording(was[scope]) == _wording(now[scope])]
    if not alike:
        return set()
    before, after = _shapes(old, store), _shapes(new, store)
    return {scope for scope in alike if before[scope] == after[scope]}


def _wording(text: str) -> bytes:
    return text.encode(errors="replace").translate(None, _NOT_WORDING)


def _texts(source: Source) -> dict[Scope, str]:
    own = (source.excerpt(span) for _, span in source.definitions)
    return _by_scope(source, ["".join(source.lines()), *own])


def _shapes(source: Source, store: Store) -> dict[Scope, str]:
    parts = ("shapes", source.code, source.language and source.language.name)
    return _by_scope(source, store.memo(parts, lambda: _digests(source)))


def _by_scope(source: Source, values: list[str]) -> dict[Scope, str]:
    """`values` are the file's, and then each definition's. Several may have one name."""
    grouped = defaultdict(list)
    for scope, value in zip([None, *(name for name, _ in source.definitions)], values, strict=True):
        grouped[scope].append(value)
    return defaultdict(str, {scope: "".join(group) for scope, group in grouped.items()})


def _digests(source: Source) -> list[str]:
    starts = [span.line for _, span in source.definitions]

    def definitions_on(first: int, last: int) -> range:
        return range(bisect_right(starts, first), bisect_right(starts, last) + 1)

    tree = parse_file(source.code, source.path)
    if tree and source.language:
        pieces = _of_tree(tree, source.language, definitions_on)
    else:
        pieces = _of_text(source, definitions_on)
    shapes: list[list[str]] = [[] for _ in range(len(starts) + 1)]
    for numbers, piece in pieces:
        for number in (0, *numbers):
            shapes[number].append(piece)
    return [memo_key("shape", "\0".join(shape)) for shape in shapes]


def _of_text(source: Source, definitions_on: _Locator) -> Iterator[_Piece]:
    language, line_at = source.language, line_finder(source.code)
    patterns = [*language.strings] if language and not language.grammar else []
    if language and language.indentation_matters:
        patterns.append(r"(?m:^[ \t]+(?=\S))")
    patterns.append(r"\S(?:.*\S)?" if language and language.bare_values else _TOKEN)
    for found in re.finditer("|".join(patterns), source.code):
        yield definitions_on(line_at(found.start()), line_at(found.end())), found[0]


def _of_tree(root: "SgNode", language: Language, definitions_on: _Locator) -> Iterator[_Piece]:
    from specdrift.code.syntax import parse

    texts = language.syntax.texts.split() if language.syntax else []
    literals = {*_VERBATIM, *language.strings, *texts}
    stack = [(root, root.kind(), 0, range(0))]
    while stack:
        node, kind, depth, numbers = stack.pop()
        if len(numbers) != 1:  # it is slow to ask where a node is
            where = node.range()
            numbers = definitions_on(where.start.line + 1, where.end.line + 1)
        if kind in literals or node.is_leaf():
            inner = [BY_NAME[name] for rule, name in language.embedded if node.matches(**rule)]
            if inner and inner[0].name != language.name:
                within = _of_tree(parse(node.text(), inner[0]), inner[0], lambda *_: range(1))
                yield numbers, "\0".join(piece for _, piece in within)
            elif text := _leaf(kind, node.text(), language):
                yield numbers, f"{depth} {text}"
            continue
        if kind not in _GROUPING:
            yield numbers[:1], f"{depth} {kind}"
            depth += 1
        following = ""
        for child in reversed(node.children()):
            own = child.kind()
            is_optional = own in _OPTIONAL or (own == "," and following in _CLOSING)
            if not is_optional or kind in _PUNCTUATED:
                stack.append((child, own, depth, numbers))
            following = own


def _leaf(kind: str, text: str, language: Language) -> str:
    if kind == "jsx_text":  # space that holds a line break is dropped at its ends
        return " ".join(filter(None, re.split(r"(?<!\s)\s*\n\s*", text)))
    quoted = language.either_quote and re.fullmatch(_QUOTED, text)
    if not quoted or not re.fullmatch(language.either_quote, quoted[3]):
        return f"{kind} {text}"
    prefix, content = quoted[1], quoted[3]
    if "r" not in prefix.lower():
        content = re.sub(r"""(\\\\)|\\(['"])""", r"\1\2", content)
    return f"{prefix}'{content}'"
