"""A jeff.toml as a config of ours."""

from pydantic import ConfigDict, Field

from specdrift.config.toml import key_lines, parse_toml
from specdrift.config.validation import Origin, Table, Text, Texts
from specdrift.setup.drafts import ConfigDraft

# Jeff always runs its catalogue, and these are our rules for the same four concerns.
_COUNTERPARTS = ["GEN001", "GEN002", "GEN003", "GEN004"]
_ADVICE = {
    "cache-dir": "the cache is in the git directory, and SPECDRIFT_CACHE_DIR moves it",
    "output-format": "use --format",
}


class _Settings(Table):
    model_config = ConfigDict(alias_generator=lambda name: name.replace("_", "-"))

    src: Texts = Field([])
    include: Texts = Field([])
    exclude: Texts = Field([])
    rule_files: Texts = Field([])
    jev_version: Text | None = None


def convert_jeff(name: str, text: str) -> ConfigDraft:
    data = parse_toml(name, text)
    known = {field.alias for field in _Settings.model_fields.values()}
    origin = Origin(name, lambda: key_lines(text))
    settings = origin.validate(_Settings, {key: data[key] for key in data if key in known})

    draft = ConfigDraft({"rules": _COUNTERPARTS})
    draft.comments["rules"] = "Jeff's four concerns, in other words: see `specdrift rules`."
    if settings.rule_files:
        draft.data["rule_files"] = _patterns(settings.rule_files)
    exclude = _patterns(settings.exclude)
    folders = [folder.removeprefix("./").strip("/") for folder in _patterns(settings.src)]
    if folders and not {"", "."} & set(folders):
        wanted = [*(f"/{folder}" for folder in folders), *_patterns(settings.include)]
        exclude = ["*", *(f"!{pattern}" for pattern in wanted), *exclude]
    if exclude:
        draft.data["exclude"] = exclude
        draft.comments["exclude"] = "This hides specs too. A `!` pattern takes files back in."
    draft.data["judge"] = {"model": settings.jev_version} if settings.jev_version else {}
    for key in data:
        if key not in known:
            draft.notes.append(f"{key}: {_ADVICE.get(key, 'specdrift has no such setting')}.")
    return draft


def _patterns(patterns: list[str]) -> list[str]:
    return [pattern.replace("\\", "/") for pattern in patterns]
