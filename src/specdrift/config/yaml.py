"""YAML text to data and the lines of its keys, with YAML's surprises taken out."""

from collections.abc import Collection, Iterator
from typing import Any

import yaml

from specdrift.config.paste_hints import paste_hint
from specdrift.model.problems import SpecdriftError

MAX_CHARS = 512 * 1024
MAX_EXPANDED_CHARS = 4 * MAX_CHARS  # aliases of aliases grow exponentially
MAX_DEPTH = 32
_CHARS_PER_NODE = 16  # so that empty nodes count too
_STANDARD_TAG = "tag:yaml.org,2002:"
_BOOLEANS = ("True", "TRUE", "False", "FALSE")  # as the keys of a question's criteria
_QUOTE_HINT = "Indent with spaces, and quote text that starts with * or ! or holds a colon."


class YamlDocument:
    """A scalar is text, so `no` and `true:` stay as written, unless its key is in `typed_keys`."""

    def __init__(self, name: str, text: str, typed_keys: Collection[str]) -> None:
        self._name, self._typed_keys = name, typed_keys
        self._budget = MAX_EXPANDED_CHARS
        self.lines: dict[str, int] = {}  # by dotted key, with list positions from 0
        if len(text) > MAX_CHARS:
            raise self._error(0, f"it is over {MAX_CHARS >> 10} KiB", "Split it.")
        try:
            self._loader = yaml.SafeLoader(text)
            root = self._loader.get_single_node()
            self.data = self._value(root, ()) if root else None
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark or error.context_mark
            fault = ", ".join(filter(None, (error.context, error.problem)))
            line = mark.line if mark else 0
            # YAML often stumbles one line after the cause.
            near = " ".join(text.split("\n")[max(0, line - 1) : line + 1])
            hint = paste_hint(near) or _QUOTE_HINT
            raise self._error(line, f"this is not valid YAML: {fault}", hint) from None
        except yaml.reader.ReaderError as error:
            line = text.count("\n", 0, error.position)
            raise self._error(line, "there is a control character", "Delete it.") from None
        except RecursionError:
            raise self._error(0, "it is nested too deeply", "Flatten it.") from None

    def _value(self, node: yaml.Node, path: tuple[str, ...]) -> Any:
        self._admit(node, len(path))
        if isinstance(node, yaml.MappingNode):
            return {key: value for key, value in self._pairs(node, path) if value is not None}
        if isinstance(node, yaml.SequenceNode):
            return [self._child(item, item, (*path, str(n))) for n, item in enumerate(node.value)]
        kind = node.tag.removeprefix(_STANDARD_TAG)
        if kind in ("bool", "int", "float") and path and path[-1] in self._typed_keys:
            try:
                return self._loader.construct_object(node)
            except (ValueError, LookupError):
                return node.value
        return None if kind == "null" else node.value

    def _child(self, start: yaml.Node, node: yaml.Node, path: tuple[str, ...]) -> Any:
        self.lines[".".join(path)] = start.start_mark.line + 1
        return self._value(node, path)

    def _pairs(self, node: yaml.MappingNode, path: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
        seen = set()
        # Merged keys come first, so that the table's own replace them.
        for key, value in sorted(node.value, key=lambda pair: pair[0].value != "<<"):
            line = key.start_mark.line
            if not isinstance(key, yaml.ScalarNode):
                raise self._error(line, "a key must be text", _QUOTE_HINT)
            self._admit(key, len(path))
            name = key.value.lower() if key.value in _BOOLEANS else key.value
            if name in seen:
                raise self._error(line, f"`{name}` is set twice", "Keep one.")
            seen.add(name)
            if name != "<<":
                yield name, self._child(key, value, (*path, name))
                continue
            merged = self._value(value, (*path, name))
            for table in reversed(merged) if isinstance(merged, list) else [merged]:
                if not isinstance(table, dict):
                    raise self._error(line, "`<<` must name a table", "Give it an alias of one.")
                yield from table.items()

    def _admit(self, node: yaml.Node, depth: int) -> None:
        line = node.start_mark.line
        if not node.tag.startswith(_STANDARD_TAG) or "python" in node.tag:
            raise self._error(line, "tags are not supported", _QUOTE_HINT)
        self._budget -= _CHARS_PER_NODE + len(node.value)
        if self._budget < 0:
            limit = f"{MAX_EXPANDED_CHARS >> 20} MiB"
            raise self._error(line, f"its aliases expand to over {limit}", "Use fewer.")
        if depth > MAX_DEPTH:
            raise self._error(line, "it is nested too deeply", "Flatten it.")

    def _error(self, line_from_zero: int, fault: str, hint: str) -> SpecdriftError:
        return SpecdriftError("config", f"{self._name}:{line_from_zero + 1}: {fault}.", hint)
