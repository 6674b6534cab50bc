"""Edits to a JSON text that leave every other character alone, comments included.

A library would write the whole document anew, in its own layout.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_TOKEN = (
    r"(?P<blank>[ \t\r\n]+|\A\ufeff|//[^\r\n]*|/\*[\s\S]*?\*/)"
    r'|"(?:[^"\\]|\\.)*"|[\w.+-]+|[\s\S]'
)
_CLOSERS = {"{": "}", "[": "]"}
_SPACE = " \t\r\n"


class JsonNode(NamedTuple):
    value: Any
    start: int  # of its key, where it has one
    end: int
    children: tuple["JsonNode", ...] = ()
    key: str | None = None
    comma: int | None = None  # where the one after it is

    def child(self, key: str) -> "JsonNode | None":
        """Of two with one key, the last counts."""
        return next((child for child in reversed(self.children) if child.key == key), None)


def parse(text: str) -> JsonNode:
    """Raises `json.JSONDecodeError`. Comments and trailing commas are allowed."""
    reader = _JsonReader(text)
    node = reader.value()
    reader.expect("")
    return node


class _JsonReader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens: Iterator[tuple[str, int]] = (
            (found[0], found.start()) for found in re.finditer(_TOKEN, text) if not found["blank"]
        )
        self._advance()

    def _advance(self) -> None:
        self._token, self._at = next(self._tokens, ("", len(self._text)))

    def _error(self, wanted: str) -> json.JSONDecodeError:
        return json.JSONDecodeError(f"expected {wanted}", self._text, self._at)

    def expect(self, token: str) -> None:
        if self._token != token:
            raise self._error(repr(token) if token else "the end")
        self._advance()

    def value(self) -> JsonNode:
        token, start = self._token, self._at
        if token in _CLOSERS:
            return self._container()
        try:
            value = json.loads(token)
        except ValueError:
            raise self._error("a value") from None
        self._advance()
        return JsonNode(value, start, start + len(token))

    def _container(self) -> JsonNode:
        closer, start, children = _CLOSERS[self._token], self._at, []
        self._advance()
        while self._token != closer:
            child = self._member() if closer == "}" else self.value()
            if self._token != closer:
                child = child._replace(comma=self._at)
                self.expect(",")
            children.append(child)
        end = self._at + 1
        self._advance()
        value = {c.key: c.value for c in children} if closer == "}" else [c.value for c in children]
        return JsonNode(value, start, end, tuple(children))

    def _member(self) -> JsonNode:
        if not self._token.startswith('"'):
            raise self._error("a quoted key")
        key = self.value()
        self.expect(":")
        return self.value()._replace(start=key.start, key=key.value)


def appended(text: str, parent: JsonNode, value: object, key: str | None = None) -> str:
    """With a last child added to `parent`, laid out as the rest is."""
    closer = parent.end - 1
    at = len(text[:closer].rstrip(_SPACE))
    label = "" if key is None else f"{json.dumps(key)}: "
    last = parent.children[-1] if parent.children else None
    after = text[at:]
    if last and "\n" not in text[parent.start : parent.end]:
        added = f" {label}{json.dumps(value)}"
    else:
        newline = "\r\n" if "\r\n" in text else "\n"
        indented = re.search(r'(?m)^([ \t]+)"', text)
        step, outer = indented[1] if indented else "  ", _indent_at(text, parent.start)
        indent = _indent_at(text, last.start) if last else outer + step
        added = f"\n{label}{json.dumps(value, indent=step)}".replace("\n", newline + indent)
        if last is None:
            after = newline + outer + text[closer:]
    if last is None:
        return text[:at] + added + after
    if last.comma is not None:
        return f"{text[:at]}{added},{after}"
    return f"{text[: last.end]},{text[last.end : at]}{added}{after}"


def removed(text: str, parent: JsonNode, child: JsonNode) -> str:
    """Without `child`, its comma, and the space before it."""
    before, after = text[: child.start], text[child.end :]
    position = parent.children.index(child)
    if child.comma is not None:
        after = text[child.end : child.comma] + text[child.comma + 1 :]
    elif position and (comma := parent.children[position - 1].comma) is not None:
        before = before[:comma] + before[comma + 1 :]
    trimmed = before.rstrip(_SPACE)
    # What follows on the child's line must not end up in a comment.
    may_end_in_comment = "//" in trimmed.rpartition("\n")[2] and "\n" in before[len(trimmed) :]
    if may_end_in_comment and after.partition("\n")[0].strip():
        return before + after
    return trimmed + after


def _indent_at(text: str, position: int) -> str:
    line = text[:position].rpartition("\n")[2]
    return line[: len(line) - len(line.lstrip(" \t"))]
