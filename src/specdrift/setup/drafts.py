"""A config that is about to be written, and its TOML text."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

PINNED_MODEL = "jev-1.13.0"

_WIDTH = 100
_HEADER = "# specdrift checks the code against these specs. Paths start at this folder."
_JUDGE_COMMENT = (
    "# Spec and code are sent to this model. Its key comes from `specdrift auth login`."
)
_NO_JUDGE = f"""\
# Stated values and names are checked offline. To have a model judge behaviour too, uncomment:
# [judge]
# model = "{PINNED_MODEL}"\
"""


@dataclass
class ConfigDraft:
    data: dict[str, Any] = field(default_factory=dict)  # as the TOML will parse
    comments: dict[str, str] = field(default_factory=dict)  # by key, such as "targets.auth"
    summaries: dict[str, str] = field(default_factory=dict)  # a line for the user, by target
    notes: list[str] = field(default_factory=list)  # for the user; they are not written
    offers: dict[str, dict[str, Any]] = field(default_factory=dict)  # targets, as comments

    def text(self) -> str:
        return "\n\n".join(filter(None, self._blocks())) + "\n"

    def _blocks(self) -> Iterator[str]:
        yield _HEADER
        for key, value in self.data.items():
            if key not in ("judge", "targets"):
                yield self._comment(key) + _pair(key, value)
        if "judge" in self.data:
            yield f"{_JUDGE_COMMENT}\n{_table(['judge'], self.data['judge'])}"
        else:
            yield _NO_JUDGE
        yield self._comment("targets").rstrip()
        for name, target in self.data.get("targets", {}).items():
            settings = {key: value for key, value in target.items() if key != "rubrics"}
            yield _table(["targets", name], settings)
            for rubric, entries in target.get("rubrics", {}).items():
                yield _table(["targets", name, "rubrics", rubric], entries)
        for name, target in self.offers.items():
            table = _table(["targets", name], target)
            yield _commented(f"To hold the code to these too, uncomment:\n{table}").rstrip()

    def _comment(self, key: str) -> str:
        return _commented(self.comments.get(key, ""))


def _commented(text: str) -> str:
    return "".join(f"# {''.join(filter(str.isprintable, line))}\n" for line in text.splitlines())


def _table(path: list[str], entries: dict[str, Any]) -> str:
    header = f"[{'.'.join(map(_key, path))}]"
    return "\n".join([header, *(_pair(key, value) for key, value in entries.items())])


def _pair(key: str, value: Any) -> str:
    line = f"{_key(key)} = {_value(value)}"
    if len(line) <= _WIDTH or not isinstance(value, list):
        return line
    return "\n".join([f"{_key(key)} = [", *(f"    {_value(item)}," for item in value), "]"])


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key)


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_key(key)} = {_value(item)}' for key, item in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    # JSON's scalars are TOML's, but for the one control character that JSON lets through.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
