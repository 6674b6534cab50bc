"""The keys of a repository's config and of the user's own, and the JSON Schema made of them."""

import os
import re
from collections.abc import Collection
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    field_validator,
    model_validator,
)
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from specdrift.config.disk import user_config_path
from specdrift.config.rubric_tables import Rubrics
from specdrift.config.validation import Count, Invalid, Probability, Table, Text, Texts, as_list
from specdrift.model.settings import (
    MAX_COST,
    MAX_REQUESTS,
    AgentName,
    Doubt,
    GateSettings,
    OnUnavailable,
    Provider,
    ReasonerSettings,
)

Doubts = Annotated[
    list[Doubt], BeforeValidator(as_list, json_schema_input_type=Doubt | list[Doubt])
]

_GATE, _REASONER = GateSettings(), ReasonerSettings()
_KEY_NAME = r"(?i).*(api.?key|secret|password).*|(.*[_-])?key|((api|auth|access).?)?token"
_URL_NAME = r"(?i).*(url|endpoint)|host|api.?base"
_COMMAND_NAME = r"(?i).*(command|cmd)|reasoner.*|repositories"


def _web_address(url: str) -> str:
    if not re.fullmatch(r"(?i)https?://[^\s/]\S*", url):
        raise Invalid([], "is not a URL", "Start it with https:// or http://.")
    return url


Url = Annotated[str, AfterValidator(_web_address)]
Fall = Annotated[float, Field(gt=0, le=1)]


def _url_refusal(*keys: str) -> Invalid:
    return Invalid(
        keys,
        "is refused: a repository's config may not say where code and keys are sent",
        "Use --base-url, TYPESAFE_BASE_URL, or `base_url` under [judge] in your own config, "
        f"{user_config_path()}.",
    )


class KeylessTable(Table):
    @classmethod
    def unknown_key(cls, key: str, known: Collection[str]) -> Invalid:
        if re.fullmatch(_KEY_NAME, key[:100]):
            hint = "Use `specdrift auth login`, or a variable such as TYPESAFE_API_KEY."
            return Invalid([key], "is refused: an API key does not belong in a config file", hint)
        return super().unknown_key(key, known)


class RepositoryTable(KeylessTable):
    """Anyone who can open a pull request can write these, so they name no URL and no command."""

    @classmethod
    def unknown_key(cls, key: str, known: Collection[str]) -> Invalid:
        if re.fullmatch(_COMMAND_NAME, key[:100]):
            return Invalid(
                [key],
                "is refused: a repository's config may not name a reasoner or a command",
                "Use `specdrift init --reasoner NAME`, --reasoner-command, --reasoner-url, "
                "or [reasoner] in your own config, "
                f"{user_config_path()}.",
            )
        if re.fullmatch(_URL_NAME, key[:100]):
            return _url_refusal(key)
        if key in ConfigFile.model_fields:
            return Invalid([key], "is in the wrong table", "Move it up, above the first table.")
        if key == "tool":
            hint = "Only pyproject.toml needs `tool.specdrift`: leave it out of the headers here."
            return Invalid([key], "is an unknown key", hint)
        return super().unknown_key(key, known)


class JudgeKeys(KeylessTable):
    provider: Provider | None = Field(None, description="Who serves the model.")
    model: Text | None = Field(None, description="The model's version, such as `jev-1.13.0`.")
    on_unavailable: OnUnavailable | None = Field(
        None, description="`warn` lets a commit go on with facts alone while the service is down."
    )
    concurrency: Count | None = Field(None, description="How many requests run at once.")
    max_state_tokens: Annotated[int, Field(ge=256)] | None = Field(
        None, description="The most spec and code in one request. Larger targets are sliced."
    )
    max_requests: Annotated[int, Field(ge=0)] | None = Field(
        None, description=f"A run that needs more requests is refused. By default {MAX_REQUESTS}."
    )
    max_cost: Annotated[float, Field(ge=0)] | None = Field(
        None,
        description=f"A run that costs more US dollars is refused. By default {MAX_COST}.",
    )


class JudgeTable(JudgeKeys, RepositoryTable):
    """The model. With this table, even an empty one, spec and code are sent to it."""

    model_config = ConfigDict(title="Judge")

    @field_validator("provider", "model", mode="before")
    @classmethod
    def _refuse_urls(cls, value: Any) -> Any:
        if isinstance(value, str) and "://" in value:
            raise _url_refusal()
        return value


class GateTable(RepositoryTable):
    """How the probability of a generated question is read, and which doubts block."""

    model_config = ConfigDict(title="Gate")

    pass_at: Probability = Field(_GATE.pass_at, description="This or more passes.")
    fail_at: Probability = Field(_GATE.fail_at, description="This or less fails.")
    fall: Fall = Field(_GATE.fall, description="A fall of this much from the reference fails.")
    crossing_fall: Fall = Field(
        _GATE.crossing_fall, description="A fall of this much fails if it reaches `fail_at`."
    )
    block_on: Doubts = Field([], description="The doubts that block, as drift does.")

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.fail_at >= self.pass_at:
            fault = f"has `fail_at` at {self.fail_at:g} and `pass_at` at {self.pass_at:g}"
            raise Invalid([], fault, "Keep fail_at below pass_at.")
        return self


class SelectTable(RepositoryTable):
    """The parts of the spec to take: whatever any entry matches."""

    model_config = ConfigDict(title="Select")

    headings: Texts = Field([], description="Sections, by their heading.")
    ids: Texts = Field([], description="Requirements, by their ID, which may hold `*`.")
    tags: Texts = Field([], description="Requirements and sections, by their tag.")

    @model_validator(mode="after")
    def _check_not_empty(self) -> Self:
        if not (self.headings or self.ids or self.tags):
            raise Invalid([], "selects nothing", "Give it headings, ids or tags, or remove it.")
        return self


class TargetTable(RepositoryTable):
    """Specs, or parts of them, and the code that implements them."""

    model_config = ConfigDict(title="Target")

    spec: Texts = Field(description="Spec files: paths, folders or globs.")
    code: Texts | None = Field(
        None, description="The code, in gitignore syntax. If omitted, it is found by ranking."
    )
    select: SelectTable | None = Field(None, description="Take only these parts of the spec.")
    generate: bool = Field(
        True, description="Generate a question for each requirement that has no written rubric."
    )
    planned: bool = Field(False, description="Not built yet, so listed and not judged.")
    comments: bool | None = Field(None, description="Overrides the top-level `comments`.")
    rubrics: Rubrics = Field({}, description="Written questions, by requirement ID or any name.")


class ConfigFile(RepositoryTable):
    """A specdrift.toml, or [tool.specdrift] in pyproject.toml. Paths start at its folder."""

    model_config = ConfigDict(title="specdrift configuration")

    exclude: Texts = Field([], description="Files to leave out of everything, in gitignore syntax.")
    discover: bool | None = Field(
        None, description="Also check the specs that no target names. Default: if there is none."
    )
    comments: bool = Field(False, description="Keep comments and docstrings in the code sent.")
    rules: Texts = Field([], description="Built-in file rules, by code or family, such as `GEN`.")
    rule_files: Texts = Field([], description="YAML files of rules: paths, folders or globs.")
    judge: JudgeTable | None = Field(None, description="Ask a model, and which one.")
    gate: GateTable | None = Field(None, description="What fails, and what blocks.")
    targets: dict[Text, TargetTable] = Field(
        {}, description="Specs and their code, by name. With none, specs are discovered."
    )


class UserJudgeTable(JudgeKeys):
    base_url: Url | None = None


class ReasonerTable(KeylessTable):
    url: Url | None = None
    model: Text | None = None
    command: Text | None = None
    agent: AgentName | None = None
    timeout: float = Field(_REASONER.timeout, gt=0)
    max_steps: int = Field(_REASONER.max_steps, ge=0)
    retries: int = Field(_REASONER.retries, ge=0)
    consensus: Count = _REASONER.consensus
    agree: Count | None = None

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.url and self.command:
            raise Invalid(["command"], "is set beside `url`", "Keep one of the two.")
        if self.agent and (self.url or self.command):
            raise Invalid(["agent"], "is set beside `url` or `command`", "Keep one of them.")
        if self.agree and self.agree > self.consensus:
            fault = f"is {self.agree}, but `consensus` is {self.consensus}"
            raise Invalid(["agree"], fault, "No more samples can agree than are taken.")
        return self


class ChoiceTable(KeylessTable):
    reasoner: AgentName
    model: Text | None = None


class UserFile(KeylessTable):
    judge: UserJudgeTable | None = None
    reasoner: ReasonerTable | None = None
    repositories: dict[Text, ChoiceTable] = Field({})

    @model_validator(mode="after")
    def _check_paths(self) -> Self:
        # A relative path would name whichever repository we run in.
        for path in self.repositories:
            if "\0" in path or not os.path.isabs(os.path.expanduser(path)):
                hint = "Write the whole path of the repository's folder."
                raise Invalid(["repositories", path], "is not an absolute path", hint)
        return self


class _ForToml(GenerateJsonSchema):
    """TOML has no null, so an optional key is simply one that may be left out."""

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        generated = super().default_schema(schema)
        return {key: value for key, value in generated.items() if value is not None}

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def config_schema() -> dict[str, Any]:
    schema = ConfigFile.model_json_schema(schema_generator=_ForToml)
    return {"$schema": _ForToml.schema_dialect, **schema}
