"""JSON that every parser reads and no CI log obeys."""

import json
import re
from collections.abc import Mapping

from specdrift.reports.escaping import LOG_COMMAND, spelled_out

# An escaped backslash and a surrogate pair are matched only to step over them.
_LONE_SURROGATE = r"\\\\|\\ud[89ab]..\\ud[c-f]..|\\u(d[89a-f]..)"


def dumps(value: object) -> str:
    """ASCII, on one line."""
    text = json.dumps(value)
    if "\\ud" in text:
        text = re.sub(_LONE_SURROGATE, _as_text, text)
    return without_log_commands(text)


def without_log_commands(text: str) -> str:
    """For JSON, or a report that quotes it."""
    return re.sub(LOG_COMMAND, r"\1\\u005b", text) if "##" in text else text


def dumps_by_line(document: Mapping[str, object]) -> str:
    """A line for each field and list item: easy to grep, and far quicker than `indent`."""
    fields = []
    for name, value in document.items():
        if isinstance(value, list) and value:
            items = ",\n".join(f"    {dumps(item)}" for item in value)
            fields.append(f"  {dumps(name)}: [\n{items}\n  ]")
        else:
            fields.append(f"  {dumps(name)}: {dumps(value)}")
    return "{\n" + ",\n".join(fields) + "\n}\n"


def _as_text(found: re.Match[str]) -> str:
    return f"\\{spelled_out(chr(int(found[1], 16)))}" if found[1] else found[0]
