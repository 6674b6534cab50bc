"""A jev-spec config as one of ours."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from specdrift.config.globs import compile_globs
from specdrift.config.rubric_tables import RubricTable
from specdrift.config.tables import SelectTable
from specdrift.config.validation import Invalid, validated
from specdrift.model.problems import SpecdriftError
from specdrift.setup.drafts import ConfigDraft
from specdrift.setup.typescript import Computed, exported_value

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "defineConfig": lambda config: config,
    "freeze": lambda value: value,
    "noul": lambda text: {"type": "noul", "question": text},
    "choice": lambda text, options: {"type": "choice", "description": text, "options": options},
    "score": lambda text, levels: {"type": "score", "description": text, "levels": levels},
}
_URL_ADVICE = "use TYPESAFE_BASE_URL, or `base_url` in your own config"
_CLIENT_ADVICE = {
    "apiKey": "use `specdrift auth login`, or TYPESAFE_API_KEY",
    "baseUrl": _URL_ADVICE,
    "allowCustomBaseUrl": _URL_ADVICE,
    "timeoutMs": "use SPECDRIFT_TIMEOUT, in seconds",
    "mock": "use `specdrift server mock`, or --offline",
}
_TARGET_KEYS = ("description", "specPath", "codePaths", "specFilter", "rubrics", "assertions")
_NO_EQUIVALENT = "specdrift has no such setting"


def convert_jev_spec(name: str, text: str) -> ConfigDraft:
    config = exported_value(name, text, _FUNCTIONS)
    if not isinstance(config, dict):
        hint = "It must have `export default defineConfig({...})`, with the object written out."
        raise SpecdriftError("config", f"{name} exports no config that can be read.", hint)
    converter = _Converter()
    converter.convert(config)
    if not converter.draft.data["targets"]:
        hint = " ".join(converter.draft.notes[:3]) or "A jev-spec config has `targets` or `zones`."
        raise SpecdriftError("config", f"{name} has no target that can be converted.", hint)
    return converter.draft


class _Converter:
    def __init__(self) -> None:
        self.draft = ConfigDraft({"judge": {}, "targets": {}})
        self.draft.comments["targets"] = (
            "Remove `generate = false` to check the requirements that have no rubric, too."
        )

    def convert(self, config: dict[str, Any]) -> None:
        for key, value in config.items():
            if key == "client":
                self._client(self._table(key, value))
            elif key in ("targets", "zones"):
                for name, target in self._table(key, value).items():
                    self._target(f"{key}.{name}", name, target)
            else:
                self._drop(key, _computed(value) or _NO_EQUIVALENT)

    def _drop(self, where: str, why: str) -> None:
        self.draft.notes.append(f"{where}: {why.rstrip('.')}.")

    def _table(self, where: str, value: Any) -> dict[str, Any]:
        if value is not None and not isinstance(value, dict):
            self._drop(where, _computed(value) or "it is not an object")
        return value if isinstance(value, dict) else {}

    def _client(self, client: dict[str, Any]) -> None:
        for key, value in client.items():
            if key == "model" and isinstance(value, str):
                self.draft.data["judge"]["model"] = value
            else:
                why = _CLIENT_ADVICE.get(key) or _computed(value) or _NO_EQUIVALENT
                self._drop(f"client.{key}", why)

    def _target(self, where: str, name: str, source: Any) -> None:
        spec = source.get("specPath") if isinstance(source, dict) else source
        if not isinstance(source, dict) or not isinstance(spec, str):
            return self._drop(where, _computed(spec) or "it has no specPath")
        for key in (key for key in source if key not in _TARGET_KEYS):
            self._drop(f"{where}.{key}", _computed(source[key]) or _NO_EQUIVALENT)
        if isinstance(description := source.get("description"), str):
            self.draft.comments[f"targets.{name}"] = description
        parts = {
            "code": self._code(f"{where}.codePaths", source.get("codePaths")),
            "select": self._select(f"{where}.specFilter", source.get("specFilter")),
            "rubrics": dict(self._rubrics(where, source)),
        }
        target = {"spec": spec} | {key: part for key, part in parts.items() if part}
        self.draft.data["targets"][name] = target | {"generate": False}
        return None

    def _code(self, where: str, paths: Any) -> list[str]:
        patterns = []
        for path in paths if isinstance(paths, list) else [paths]:
            try:
                patterns.append(_rooted(path))
            except (ValueError, SpecdriftError) as error:
                self._drop(where, str(error))
        # There, a `!` pattern wins wherever it stands.
        patterns.sort(key=lambda pattern: pattern.startswith("!"))
        return patterns if patterns and not patterns[0].startswith("!") else []

    def _select(self, where: str, source: Any) -> dict[str, Any]:
        select = {key: value for key, value in self._table(where, source).items() if value}
        if isinstance(select.get("requirementPrefix"), str):
            select["ids"] = [select.pop("requirementPrefix") + "*"]
        try:
            if select:
                validated(SelectTable, select)
        except Invalid as invalid:
            self._drop(where, f"the whole spec is taken, since {_computed(select) or invalid}")
            return {}
        if len(select) > 1:
            self._drop(where, "a section had to match every filter, but `select` takes any match")
        return select

    def _rubrics(self, where: str, source: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
        rubrics = self._table(f"{where}.rubrics", source.get("rubrics"))
        assertions = self._table(f"{where}.assertions", source.get("assertions"))
        for name in (name for name in assertions if name not in rubrics):
            self._drop(
                f"{where}.assertions.{name}", _computed(assertions[name]) or "no such rubric"
            )
        for name, rubric in rubrics.items():
            try:
                yield name, _rubric(name, rubric, assertions.get(name))
            except ValueError as error:
                self._drop(f"{where}.rubrics.{name}", str(error))


def _rubric(name: str, rubric: Any, assertion: Any) -> dict[str, Any]:
    if computed := _computed([rubric, assertion]):
        raise ValueError(computed)
    if not assertion:
        raise ValueError("it has no assertion, and here every rubric can fail")
    if not isinstance(rubric, dict) or not isinstance(assertion, dict):
        raise ValueError("it is not a rubric with an assertion")
    table = {str(rubric.get("type")): rubric.get("question") or rubric.get("description")}
    table |= {key: rubric[key] for key in ("options", "levels") if key in rubric}
    for key, value in assertion.items():
        if value is not None:
            table[re.sub("[A-Z]", r"_\g<0>", key).lower()] = value
    validated(RubricTable, table).rubric(name)
    return table


def _rooted(path: Any) -> str:
    """There, a pattern with no slash matches in the top folder only."""
    if not isinstance(path, str):
        raise ValueError(_computed(path) or "it is not a list of paths")
    if re.search(r"[@?*+]\(|.!\(|\([^)]*\|", path):
        raise ValueError(f'"{path}" is an extended glob: write it with braces and `!`')
    pattern = path.removeprefix("!")
    if not re.match(r"[^{]*/.|/", pattern) and pattern != "**":
        pattern = f"/{pattern}"
    compile_globs([pattern])
    return f"!{pattern}" if path.startswith("!") else pattern


def _computed(value: Any) -> str | None:
    if isinstance(value, Computed):
        return f"line {value.line} is computed when the config runs"
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return next(filter(None, map(_computed, items)), None)
