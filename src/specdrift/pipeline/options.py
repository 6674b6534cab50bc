"""What a run was asked to do."""

import os
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from specdrift.model.problems import SpecdriftError
from specdrift.model.results import Scope
from specdrift.repo.git import EMPTY_TREE


class ReasonerOptions(NamedTuple):
    """None leaves a setting to the user's own config."""

    url: str | None = None
    model: str | None = None
    command: str | None = None
    timeout: float | None = None
    retries: int | None = None
    consensus: int | None = None
    agree: int | None = None
    agent: str | None = None

    @property
    def names_one(self) -> bool:
        return any((self.agent, self.url, self.model, self.command))


class Options(NamedTuple):
    """The flags of `specdrift check`, each under its own name. Paths are as the user typed them."""

    paths: tuple[str, ...] = ()
    staged: bool = False
    diff: str | None = None
    targets: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()  # only these checks, each named by its key or ID
    shard: tuple[int, int] | None = None
    config: str | None = None
    python_config: bool = True
    offline: bool = False
    judge: str | None = None
    model: str | None = None
    base_url: str | None = None
    concurrency: int | None = None
    reasoner: ReasonerOptions = ReasonerOptions()
    escalate: bool = False
    strict: bool = False
    cache: bool = True
    dry_run: bool = False
    verbose: bool = False  # a dry run keeps its request bodies

    @property
    def revisions(self) -> str | None:
        """`diff`, or the range that the pre-commit framework gives a `--staged` hook."""
        if not self.staged:
            return self.diff
        start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
        if start and end:
            return f"{start}...{end}"
        # A push that includes the first commit has no range: all that it holds is new.
        pushed = os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
        return f"{EMPTY_TREE}..{pushed}" if pushed else self.diff

    @property
    def scope(self) -> Scope:
        if self.revisions is None:
            return "staged" if self.staged else "full"
        return "range" if ".." in self.revisions else "diff"

    @property
    def is_narrowed(self) -> bool:
        """Whether it names only some of the targets or files."""
        return bool(self.targets or self.shard or self.paths)

    @property
    def is_offline(self) -> bool:
        switch = os.environ.get("SPECDRIFT_OFFLINE", "").strip().lower()
        return self.offline or switch not in ("", "0", "false", "no", "off")


class Detail(NamedTuple):
    """How much the caller needs to know. Each part costs time, and none is a flag."""

    samples: int = 1  # the fewest samples to take of each question
    locate: bool = True  # find where to look in a failure, which may take a round of its own
    sources: bool = False  # the code itself, for a report that shows it
    quotes_shortlist: bool = True  # false where the report only names what is on it
    every_target: bool = False  # also those whose code the change leaves alone
    reasoner: bool = True  # false sets aside a reasoner that the user has configured


def options_from(flags: Mapping[str, Any]) -> Options:
    """From flags by name, as the command line and `specdrift.check` give them. None is unset."""
    fields: dict[str, Any] = {}
    reasoner: dict[str, Any] = {}
    for name, value in flags.items():
        if value is None:
            continue
        if value == "" and name in ("reasoner", "reasoner_url", "reasoner_command"):
            # As from a variable that CI did not set. To go on would pass what nothing judged.
            flag = f"--{name.replace('_', '-')}"
            raise SpecdriftError("usage", f"{flag} is empty.", "Give it a value, or leave it out.")
        if name.startswith("no_"):
            fields[name.removeprefix("no_")] = not value
        elif name == "reasoner":
            reasoner["agent"] = value
        elif name.startswith("reasoner_") or name not in Options._fields:
            reasoner[name.removeprefix("reasoner_")] = value
        elif name == "shard":
            fields[name] = _parse_shard(value)
        else:
            fields[name] = tuple(value) if isinstance(value, list) else value
    return Options(**fields, reasoner=ReasonerOptions(**reasoner))


def _parse_shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,6})/(\d{1,6})", text)
    if match is None or not 1 <= int(match[1]) <= int(match[2]):
        raise SpecdriftError("usage", f"--shard {text} is no part.", "Write I/N, from 1/N to N/N.")
    return int(match[1]), int(match[2])
