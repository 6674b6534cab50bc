"""Carrying out a chat model's tool calls, and remembering what it was shown."""

import json
from typing import Any

from specdrift.judges.reasoning.browser import CodeBrowser, Lookup, tidy_path

MAX_ARGUMENT_CHARS = 1000


class Tools:
    def __init__(self, browser: CodeBrowser) -> None:
        self._browser = browser
        self.lookups: dict[Lookup, None] = {}  # a set that keeps its order

    def call(self, name: str, arguments: str) -> str:
        """A mistake is told to the model, which can then mend it."""
        try:
            given = json.loads(arguments)
            if not isinstance(given, dict):
                raise ValueError("the arguments are not an object")
            return self._dispatch(name, given)
        except (ValueError, RecursionError) as error:
            return f"This call is not valid: {error}."

    def _dispatch(self, name: str, given: dict[str, Any]) -> str:
        path = tidy_path(_text(given, "path"))
        if name == "read":
            line, end_line = _number(given, "line"), _number(given, "end_line")
            self.lookups[Lookup("read", path)] = None
            return self._browser.read(path, line or 1, end_line)
        if name == "list":
            self.lookups[Lookup("list", path)] = None
            return self._browser.listing(path)
        if name == "search":
            if not (text := _text(given, "text")).strip():
                raise ValueError("`text` is missing")
            self.lookups[Lookup("search", path, text)] = None
            return self._browser.search(text, path)
        raise ValueError("the tools are read, list and search")


def _text(given: dict[str, Any], name: str) -> str:
    value = given.get(name) or ""
    if not isinstance(value, str) or len(value) > MAX_ARGUMENT_CHARS:
        raise ValueError(f"`{name}` must be a string of at most {MAX_ARGUMENT_CHARS} characters")
    return value


def _number(given: dict[str, Any], name: str) -> int | None:
    value = given.get(name)
    if value is not None and not str(value).isdecimal():
        raise ValueError(f"`{name}` must be a line number")
    return None if value is None else int(value)
