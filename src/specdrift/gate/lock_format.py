"""`specdrift.lock`: a header line, then one JSON line for each recorded check."""

import json
from collections.abc import Iterable
from typing import Any

from specdrift.gate.baseline import Entry, by_identity
from specdrift.model.problems import SpecdriftError

FORMAT = 2
# Format 1 refuses these as damage. A lock that has none is written in it, and opens in any release.
_NEW_IN_FORMAT_2 = ("found", "drift_reason", "config")
_HEADER = "specdrift_lock"
_REPAIR = "Restore the file from git, or delete that line and run `specdrift baseline`."


def render(entries: Iterable[Entry]) -> str:
    lines: list[dict[str, object]] = []
    for entry in sorted(entries):
        fields = entry._asdict() | {"answers": dict(entry.answers), "found": dict(entry.found)}
        lines.append({name: value for name, value in fields.items() if value})
    is_new = any(name in line for line in lines for name in _NEW_IN_FORMAT_2)
    header: dict[str, object] = {_HEADER: FORMAT if is_new else 1}
    return "".join(f"{_as_json(line)}\n" for line in [header, *lines])


def _as_json(line: dict[str, object]) -> str:
    from unicodedata import is_normalized

    # Reading composes accents, which would turn a path with decomposed ones into another path.
    text = json.dumps(line, ensure_ascii=False)
    return text if is_normalized("NFC", text) else json.dumps(line)


def parse(path: str, text: str) -> list[Entry]:
    entries = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith(("<<<<<<<", "=======", ">>>>>>>")):
            raise SpecdriftError(
                "config",
                f"{path}:{number}: the baseline has a merge conflict.",
                "Keep the lines that you want from each side, and delete the markers.",
            )
        try:
            fields = json.loads(line) if line.strip() else {_HEADER: FORMAT}
            if _HEADER not in fields:
                entries.append(_entry(fields))
            elif type(fields[_HEADER]) is not int or fields[_HEADER] < 1:
                raise ValueError("the format is no version number")
            elif fields[_HEADER] > FORMAT:
                message = f"{path}:{number}: format {fields[_HEADER]} is from a later release."
                raise SpecdriftError("config", message, "Upgrade specdrift.")
        except (ValueError, TypeError, AttributeError, RecursionError) as error:
            cause = error if type(error) is ValueError else "this line is no baseline entry"
            raise SpecdriftError("config", f"{path}:{number}: {cause}.", _REPAIR) from None
    return list(by_identity(entries).values())


def _entry(fields: dict[str, Any]) -> Entry:
    entry = Entry(**{"path": "", **fields})
    answers = tuple((name, tuple(own)) for name, own in fields.get("answers", {}).items())
    found = tuple(fields.get("found", {}).items())
    texts = [entry.key, entry.target, entry.path, entry.wording, entry.model, entry.config]
    texts += [entry.reason, entry.drift_reason, *entry.facts, *dict(found).values()]
    is_well_typed = (
        isinstance(fields.get("facts", []), list)
        and all(isinstance(text, str) for text in texts)
        and all(isinstance(flag, bool) for flag in (entry.failing, entry.waived))
        and all(own and all(0 <= p <= 1 for p in own) for _, own in answers)
    )
    if not is_well_typed:
        raise TypeError
    if (entry.waived or entry.has_drift) and not entry.reason.strip():
        raise ValueError(f"{entry.key} is set aside with no reason")
    return entry._replace(answers=answers, facts=tuple(entry.facts), found=found)
