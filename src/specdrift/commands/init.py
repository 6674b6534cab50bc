import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import typer

from specdrift.code.files import searchable
from specdrift.commands import suggestions
from specdrift.commands.printing import print_rows, say
from specdrift.config import disk
from specdrift.config.loading import CONFIG_NAMES
from specdrift.coverage.audit import audit
from specdrift.judges.reasoning.agents import Agent, find_agent, installed_agents
from specdrift.judges.systemone.providers import DEFAULT_PROVIDER, PROVIDERS, find_provider
from specdrift.model.problems import SpecdriftError
from specdrift.pipeline.configs import from_root
from specdrift.pipeline.inputs import LOCK_NAME, Inputs, read_inputs
from specdrift.pipeline.options import Options
from specdrift.pipeline.session import Session
from specdrift.repo.git import Git
from specdrift.reports.coverage.terminal import summary_rows
from specdrift.reports.diagnostics import remark_rows
from specdrift.reports.escaping import printable
from specdrift.reports.output import write
from specdrift.setup import starting
from specdrift.setup.agents.installing import agent_states, install_agents
from specdrift.setup.drafts import PINNED_MODEL, ConfigDraft
from specdrift.setup.from_specs import discover
from specdrift.setup.hooks import hook_state, install_hooks
from specdrift.setup.user_config import save_reasoner
from specdrift.text.phrases import plural

_MAX_LISTED = 20
_MOST_AUDITED = 2_000_000  # bytes of code; more would keep a new user waiting


def command(
    specs: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATH", help="Spec files or folders, in place of those found."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Ask nothing.")] = False,
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="FILE", help="Convert a jev-spec config or a jeff.toml."),
    ] = None,
    judge: Annotated[
        str | None,
        typer.Option(
            metavar="PROVIDER",
            help=f"Use a model: {', '.join(PROVIDERS)}.",
            autocompletion=suggestions.providers,
        ),
    ] = None,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="The model to pin.")] = None,
    reasoner: Annotated[
        str | None,
        typer.Option(
            metavar="AGENT",
            help="Have your own claude, codex, gemini or copilot judge this repository.",
            autocompletion=suggestions.agents,
        ),
    ] = None,
    hook: Annotated[
        bool, typer.Option(help="Install the git hook, as by default, or leave it.")
    ] = True,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the config, and change nothing.")
    ] = False,
) -> None:
    """Find the specs, write specdrift.toml, and install the hook."""
    if source and specs:
        raise SpecdriftError("usage", "--from takes its specs from that file.", "Name no others.")
    asks = not (yes or dry_run) and sys.stdin.isatty() and sys.stdout.isatty()
    agent = None if reasoner is None else find_agent(reasoner)
    if agent:
        agent.program()
    with Session() as session:
        inputs = read_inputs(session, Options())
        root, folder = inputs.snapshot.git.root, _folder(inputs, source)
        existing = None if dry_run else starting.existing_config(root, folder)
        wants_new = bool(source or specs or judge or model or dry_run)
        if existing and wants_new:
            hint = "Delete it, or add --dry-run to print the new config and copy from that."
            raise SpecdriftError("usage", f"{existing} is there, and is not overwritten.", hint)
        other = None if source or specs else starting.convertible_config(root, folder)
        if other and asks and not existing and typer.confirm(f"Convert {other}?", default=True):
            source, other = Path(other), None
        try:
            draft = None if existing else _draft(inputs, folder, source, specs or [], other, asks)
        except SpecdriftError as error:
            # A folder with no specs of its own belongs to the project above it.
            draft, existing = None, starting.config_above(root, folder)
            if wants_new or not existing or error.problem.kind != "spec":
                raise
        config = existing or folder + CONFIG_NAMES[0]
        is_ignored = disk.is_ignored(inputs.snapshot.git, config)
        has_model = bool(judge or model or (draft and "judge" in draft.data))
        if existing:
            has_model = any(project.judge for project in inputs.projects)
        has_reasoner = agent is not None or inputs.models.reasoner_is_asked_for
    if draft is None:
        say(f"Kept {existing}, which was there already.")
    elif not dry_run:
        say(*_findings(draft))
    # Where a System One model judges the requirements, an agent would not be asked them.
    if asks and not (has_model or has_reasoner):
        agent = _ask_for_agent()
    if draft is not None:
        if asks and not (has_model or agent):
            judge, model = _ask_for_model()
        if judge or model:
            draft.data["judge"] = _judge_table(judge, model, draft.data.get("judge", {}))
        if dry_run:
            write(draft.text(), as_utf8=True)
            typer.echo("".join(f"{printable(note)}\n" for note in draft.notes), err=True, nl=False)
            return
        say(f"Wrote {starting.write_config(root, folder, draft)}.")
        if folder and not source:
            say(f"Its specs are checked against the code under {folder} alone.")
    if agent:
        _save(root, agent)
    if is_ignored:
        say(f"git ignores {config}, so no check will use it until you add it with `git add -f`.")
    if hook and (not asks or typer.confirm("Check each commit, with a git hook?", default=True)):
        _install(root)
    if hook and asks:
        _offer_agent_hooks(root)
    steps = _next_steps(root, config, draft, is_ignored)
    say("", "Next:", *(f"  {step}" for step in steps))
    _print_coverage()


def _print_coverage() -> None:
    with Session() as session:
        snapshot = read_inputs(session, Options()).snapshot
        if sum(snapshot.sizes(searchable(snapshot.paths)).values()) > _MOST_AUDITED:
            say("", "`specdrift coverage` shows what is guarded today. It is slow at first.")
            return
        say("", "Today, as `specdrift coverage` shows in full:")
        coverage = audit(session, Options())
    print_rows(summary_rows(coverage))
    print_rows(remark_rows(coverage.warnings, coverage.errors))


def _folder(inputs: Inputs, source: Path | None) -> str:
    home = source and starting.home_of(source)
    if not home or not home.is_relative_to(inputs.snapshot.git.root):
        return starting.project_folder(inputs.snapshot, inputs.configs.folder)
    return f"{home.relative_to(inputs.snapshot.git.root).as_posix()}/".removeprefix("./")


def _draft(
    inputs: Inputs,
    folder: str,
    source: Path | None,
    specs: list[str],
    other: str | None,
    asks: bool,
) -> ConfigDraft:
    """`other` is a config that could be converted. That turns a model on, so it is only offered."""
    if source:
        return starting.convert(source, inputs.snapshot, folder)
    named = [from_root(inputs.session, path) for path in specs]
    convert = f"`specdrift init --from {other}`"
    confirm = (lambda question: typer.confirm(printable(question), default=False)) if asks else None
    try:
        draft = discover(inputs, folder, named, confirm)
    except SpecdriftError as error:
        if other is None:
            raise
        hint = f"To convert {other}, run {convert}. {error.problem.hint}"
        raise SpecdriftError(error.problem.kind, error.problem.message, hint) from None
    if other:
        draft.notes.append(f"{other} was not read. {convert} converts it, in place of this config.")
    return draft


def _findings(draft: ConfigDraft) -> Iterator[str]:
    listed = dict(list(draft.summaries.items())[:_MAX_LISTED])
    if listed:
        yield f"{plural(len(draft.summaries), 'target')}:"
        width = max(map(len, listed))
        yield from (f"  {name:{width}}  {summary}" for name, summary in listed.items())
    if len(draft.summaries) > len(listed):
        yield f"  and {len(draft.summaries) - len(listed):,} more"
    yield from draft.notes


def _ask_for_agent() -> Agent | None:
    agents = installed_agents()
    if agents:
        say("", "Your coding agent can judge each commit, under your own login and at your cost.")
    for agent in agents:
        if typer.confirm(f"Send this repository's specs and code to {agent.title}?", default=False):
            return agent
    return None


def _save(root: str, agent: Agent) -> None:
    with closing(Git(root)) as git:
        save_reasoner(git, agent.name)
    say(f"Saved {agent.title} as your reasoner for this repository, in {disk.user_config_path()}.")


def _ask_for_model() -> tuple[str | None, str | None]:
    say("", "Stated values and names are checked offline. A model judges behaviour as well.")
    if not typer.confirm("Send spec and code to a model?", default=False):
        return None, None
    provider = ""
    while provider not in PROVIDERS:
        provider = typer.prompt(f"Provider ({', '.join(PROVIDERS)})", default=DEFAULT_PROVIDER)
    return provider, typer.prompt("Model", default=_pin(provider))


def _pin(provider: str) -> str | None:
    """The default provider's own default is an alias, which moves."""
    return PINNED_MODEL if provider == DEFAULT_PROVIDER else find_provider(provider).model


def _judge_table(provider: str | None, model: str | None, found: dict[str, Any]) -> dict[str, str]:
    provider = provider or DEFAULT_PROVIDER
    default = _pin(provider)
    model = model or (found.get("model") if provider == DEFAULT_PROVIDER else None) or default
    if model is None:
        raise SpecdriftError("usage", f"{provider} has no default model.", "Give --model NAME.")
    return {"provider": provider, "model": model}


def _install(root: str) -> None:
    try:
        say(*install_hooks(root))
    except SpecdriftError as error:
        say(f"The hook was not installed. {error}")


def _offer_agent_hooks(root: str) -> None:
    for agent in [state.agent for state in agent_states(root) if not state.installed]:
        question = f"Have {agent.title} check its own work, with hooks in {agent.settings}?"
        if typer.confirm(question, default=True):
            try:
                say(*install_agents(root, [agent]))
            except SpecdriftError as error:
                say(f"They were not installed. {error}")


def _next_steps(
    root: str, config: str, draft: ConfigDraft | None, is_ignored: bool
) -> Iterator[str]:
    judge = draft.data.get("judge") if draft else None
    path = shlex.quote(os.path.relpath(os.path.join(root, config)))
    steps = {f"git add -f {path}": "have it read, though git ignores it"} if is_ignored else {}
    steps["specdrift list"] = "see each requirement and its code"
    if judge is not None and find_provider(judge.get("provider", DEFAULT_PROVIDER)).needs_key:
        steps["specdrift auth login"] = "save the model's key"
    steps["specdrift check"] = "see where the code stands today"
    # In a fresh clone, a new baseline would only excuse what has drifted since the team's.
    if not Path(root, config).with_name(LOCK_NAME).exists():
        steps['specdrift baseline --reason "..."'] = "accept the drift that is there already"
    if not hook_state(root).merges:
        steps["specdrift hook install"] = "check each commit and merge"
    for state in agent_states(root):
        if not state.installed:
            install = f"specdrift hook install --agent {state.agent.name}"
            steps[install] = f"have {state.agent.title} check its own work"
    if draft and not is_ignored:
        steps[f"git add {path}"] = "the hook reads only what is staged"
    width = max(map(len, steps))
    return (f"{step:{width}}  # {purpose}" for step, purpose in steps.items())
