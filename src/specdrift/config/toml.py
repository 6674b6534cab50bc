"""TOML text to data, and back from a key to its line."""

import re
import tomllib
from typing import Any

from specdrift.config.paste_hints import paste_hint
from specdrift.model.problems import SpecdriftError

MAX_KEY_PARTS = 200

_TOKEN = r'''(?sx)
    """(?:[^\\]|\\.)*?"{3,5} | \'\'\'.*?\'{3,5} | "(?:[^"\\]|\\.)*+" | \'[^\']*\'
    | \#[^\n]* | [\w-]+ | [\[\]{}=,\n]
'''
_HINTS = {
    r"\\": "Write paths with forward slashes, and other backslashes in 'single quotes'.",
    r"=\s*(?:True|False|TRUE|FALSE)\b": "Write true and false in lower case.",
    r"=\s*\d+,\d": "Write decimals with a point.",
}


def parse_toml(name: str, text: str) -> dict[str, Any]:
    too_deep = SpecdriftError("config", f"{name} is nested too deeply.", "Flatten it.")
    # tomllib takes quadratic time over the parts of one key.
    if re.search(rf"(?m)(?:^|[{{,])[\t\[]*+(?:[\w\"' -]++\.){{{MAX_KEY_PARTS}}}", text):
        raise too_deep
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise _syntax_error(name, text, str(error)) from None


def _syntax_error(name: str, text: str, description: str) -> SpecdriftError:
    fault, _, place = description.partition(" (at ")
    lines = text.split("\n")
    numbered = re.match(r"line (\d+)", place)
    line = int(numbered[1]) if numbered else text.rstrip().count("\n") + 1
    otherwise = "Put text in quotes, close each bracket, and set each key once."
    return SpecdriftError(
        "config",
        f"{name}:{line}: this is not valid TOML: {fault[0].lower()}{fault[1:200]}.",
        paste_hint(lines[line - 1], _HINTS) or otherwise,
    )


def key_lines(text: str) -> dict[str, int]:
    """The line on which each dotted key of a valid document first appears."""
    lines: dict[str, int] = {}
    table: list[str] = []
    key: list[str] = []
    brackets: list[tuple[str, list[str]]] = []  # those open in a value, each with its key
    line, expects_key = 1, True
    for token in re.findall(_TOKEN, text):
        if token == "\n" and not brackets:
            key, expects_key = list(table), True
        elif token == "=":
            expects_key = False
        elif token in "[]" and expects_key:
            table = key = [] if token == "[" else key
        elif token in ("[", "{"):
            brackets.append((token, key))
            key, expects_key = list(key), token == "{"
        elif token in ("]", "}"):
            key, expects_key = brackets.pop()[1], False
        elif token == ",":
            key, expects_key = list(brackets[-1][1]), brackets[-1][0] == "{"
        elif expects_key and token[0] not in "#\n":
            key.append(token.strip("\"'"))
            lines.setdefault(".".join(key), line)
        line += token.count("\n")
    return lines
