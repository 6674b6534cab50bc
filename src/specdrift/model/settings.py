"""A validated config. Paths and globs in it are relative to the git root."""

import os
from typing import Literal, NamedTuple

from specdrift.model.globs import Globs
from specdrift.model.problems import Problem
from specdrift.model.questions import Rubric

OnUnavailable = Literal["error", "warn"]
Doubt = Literal["suspect", "unlisted", "unspecified"]
Provider = Literal["typesafe", "openrouter", "vercel", "ollama", "llamacpp"]
AgentName = Literal["claude", "codex", "gemini", "copilot"]


class Selection(NamedTuple):
    """The parts of a spec that a target takes: whatever any entry matches."""

    headings: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()  # may hold `*`
    tags: tuple[str, ...] = ()


class TargetSettings(NamedTuple):
    name: str
    spec: Globs
    code: Globs | None = None  # None: found by ranking
    select: Selection | None = None
    rubrics: tuple[Rubric, ...] = ()
    generate: bool = True
    planned: bool = False
    comments: bool = False  # the target's own setting, or else the config's


class Rule(NamedTuple):
    """A question asked of each matching file. The rubric's name is the rule's code."""

    rubric: Rubric
    name: str
    message: str
    files: Globs
    allow_non_source: bool = False
    tests: Literal["any", "only", "never"] = "any"
    explanation: str = ""
    origin: str = ""  # the rule file, or empty for the built-in catalogue


MAX_REQUESTS = 2000  # for one run, unless a config says otherwise
MAX_COST = 1.0


class JudgeSettings(NamedTuple):
    """`[judge]`. None leaves the choice to the user's config or the provider."""

    provider: str | None = None
    model: str | None = None
    on_unavailable: OnUnavailable | None = None
    concurrency: int | None = None
    max_state_tokens: int | None = None
    max_requests: int | None = None
    max_cost: float | None = None


class GateSettings(NamedTuple):
    """`[gate]`: how a generated question's probability is read, and which doubts block."""

    pass_at: float = 0.85
    fail_at: float = 0.30
    fall: float = 0.25
    crossing_fall: float = 0.10
    block_on: tuple[Doubt, ...] = ()


class Project(NamedTuple):
    """One config file, or the defaults where there is none."""

    path: str | None
    folder: str = ""  # empty for the git root, else it ends with a slash
    targets: tuple[TargetSettings, ...] = ()
    discover: bool = True  # specs in no target are checked too
    judge: JudgeSettings | None = None
    gate: GateSettings = GateSettings()
    exclude: Globs = Globs()
    comments: bool = False
    rules: tuple[Rule, ...] = ()  # the catalogue's, then those of `rule_files`
    rule_files: Globs = Globs()
    faults: tuple[Problem, ...] = ()  # what it lacks: rule files, or all of a nested config


class ReasonerSettings(NamedTuple):
    url: str | None = None
    model: str | None = None
    command: str | None = None
    timeout: float = 300.0
    max_steps: int = 12
    retries: int = 2
    consensus: int = 1
    agree: int | None = None  # None: a strict majority
    agent: str | None = None

    @property
    def identity(self) -> tuple[str | None, ...]:
        """Whose answers these are, for the cache."""
        return self.url, self.command, self.agent, self.model


class SavedChoice(NamedTuple):
    """The agent that the user has asked to judge one repository."""

    repository: str  # as it is written
    agent: str
    model: str | None = None


class UserSettings(NamedTuple):
    """The user's own config: the only file that may say where code is sent."""

    judge: JudgeSettings = JudgeSettings()
    base_url: str | None = None
    reasoner: ReasonerSettings = ReasonerSettings()
    choices: tuple[SavedChoice, ...] = ()

    def choice_for(self, repository: str) -> SavedChoice | None:
        for choice in self.choices:
            written = os.path.realpath(os.path.expanduser(choice.repository))
            if os.path.normcase(written) == os.path.normcase(repository):
                return choice
        return None
