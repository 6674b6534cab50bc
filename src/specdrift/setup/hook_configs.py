"""Whether a script, or a hook manager's config, runs specdrift for one of git's hooks."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# A merge without conflicts runs the second in place of the first.
COMMIT, MERGE = "pre-commit", "pre-merge-commit"

_PUBLISHED_HOOKS = ("specdrift", "specdrift-all")
_OLD_STAGE_NAMES = {COMMIT: "commit", MERGE: "merge-commit"}
_CALL = r"""(?m)^[^#\n]*?specdrift(\.exe|@\S+)?["']? +check\b"""
_COMMIT_HOOK_CALL = r"""(?m)^[^#\n]*?((hooks|husky|[)}]"?)/|hook run )pre-commit(?![\w.-])"""
_JSON_STRING_OR_COMMENT = r'(?s)("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/'


def read_leniently(path: Path) -> str:
    """A hook may be a compiled program, a dangling link, or not there at all."""
    try:
        return path.read_text(encoding="utf-8", errors="surrogateescape")
    except OSError:
        return ""


def calls_specdrift(script: str) -> bool:
    return re.search(_CALL, script) is not None


def calls_commit_hook(script: str) -> bool:
    """As git's own sample of a merge hook does."""
    return re.search(_COMMIT_HOOK_CALL, script) is not None


def pre_commit_runs(config: Path, hook: str) -> bool:
    settings = _read(config)
    for source in _tables(settings.get("repos")):
        for entry in _tables(source.get("hooks")):
            is_ours = entry.get("id") in _PUBLISHED_HOOKS
            command = " ".join(map(str, [entry.get("entry"), *_items(entry.get("args"))]))
            if not is_ours and not calls_specdrift(command):
                continue
            # The hooks that we publish name their stages, so the config's default does not apply.
            is_published = is_ours and source.get("repo") != "local"
            default = None if is_published else settings.get("default_stages")
            stages = _items(entry.get("stages") or default)
            if not stages or hook in stages or _OLD_STAGE_NAMES[hook] in stages:
                return True
    return False


def lefthook_runs(config: Path, hook: str) -> bool:
    return any(map(calls_specdrift, _lefthook_commands(_read(config).get(hook))))


def lefthook_extensions(config: Path, root: Path) -> list[Path]:
    return [root / str(name) for name in _items(_read(config).get("extends"))]


def _lefthook_commands(job: Any) -> Iterator[str]:
    """A hook, a group and a job all hold further jobs in the same way."""
    if not isinstance(job, dict) or job.get("skip") is True:
        return
    yield str(job.get("run", ""))
    commands = job.get("commands")
    named = commands.values() if isinstance(commands, dict) else ()
    for inner in (*named, *_items(job.get("jobs")), job.get("group")):
        yield from _lefthook_commands(inner)


def _read(config: Path) -> dict[str, Any]:
    """A config that cannot be parsed runs nothing, and its own tool says why."""
    import tomli  # prek writes TOML 1.1, which tomllib refuses
    import yaml

    text = read_leniently(config)
    if config.suffix in (".json", ".jsonc"):
        # Without its comments and tabs it is YAML, which allows the trailing commas too.
        text = re.sub(_JSON_STRING_OR_COMMENT, r"\1", text).expandtabs()
    try:
        settings = tomli.loads(text) if config.suffix == ".toml" else yaml.safe_load(text)
    except (ValueError, yaml.YAMLError):
        return {}
    return settings if isinstance(settings, dict) else {}


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _tables(value: Any) -> list[dict[str, Any]]:
    return [item for item in _items(value) if isinstance(item, dict)]
