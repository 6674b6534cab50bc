"""The repository, its config and its hook, and then each judge that it uses."""

from collections.abc import Callable, Iterable, Iterator

from specdrift.config.loading import load_projects
from specdrift.doctor.findings import Diagnosis, Topic
from specdrift.judges.reasoning.agents import find_agent
from specdrift.judges.reasoning.settings import command_line, completions_url, validate
from specdrift.model.problems import SpecdriftError
from specdrift.pipeline.inputs import Inputs, read_inputs
from specdrift.pipeline.options import Options
from specdrift.pipeline.plan.planning import plan
from specdrift.pipeline.select.selection import select
from specdrift.pipeline.session import Session
from specdrift.setup.agents.installing import agent_states
from specdrift.setup.hooks import hook_state
from specdrift.text.phrases import plural


def examine(session: Session, options: Options) -> list[Diagnosis]:
    try:
        inputs = read_inputs(session, options)
    except SpecdriftError as error:
        return [Diagnosis.of("repository", error.problem)]
    findings = [
        *_guarded("git", _git, inputs),
        *_guarded("config", _config, inputs),
        *_guarded("hook", _hook, inputs),
        *_guarded("agent", _agents, inputs),
        *_guarded("judge", _judges, inputs),
        *_guarded("reasoner", _reasoner, inputs),
    ]
    # A broken config stops several steps, and is told once.
    first: dict[str, Diagnosis] = {}
    return [f for f in findings if f.status != "error" or first.setdefault(f.message, f) is f]


def _guarded(
    topic: Topic, step: Callable[[Inputs], Iterable[Diagnosis]], inputs: Inputs
) -> Iterator[Diagnosis]:
    try:
        yield from step(inputs)
    except SpecdriftError as error:
        yield Diagnosis.of("config" if error.problem.kind == "config" else topic, error.problem)


def _git(inputs: Inputs) -> Iterator[Diagnosis]:
    version = inputs.snapshot.git.require_version()
    yield Diagnosis("git", "ok", f"git {version} is new enough.", "", {"version": version})


def _config(inputs: Inputs) -> Iterator[Diagnosis]:
    planned = plan(select(inputs))
    checks = len(planned.cases)
    paths = [project.path for project in inputs.projects if project.path]
    source = paths[0] if len(paths) == 1 else plural(len(paths), "config")
    details = {"paths": paths, "checks": checks}
    if checks:
        origin = f"from {source}" if paths else "from discovered specs, with no config"
        yield Diagnosis("config", "ok", f"{plural(checks, 'check')}, {origin}.", "", details)
    elif not planned.diagnostics.errors:
        hint = "`specdrift init` finds your specs and writes a config."
        yield Diagnosis("config", "error", "There is nothing to check.", hint, details)
    yield from (Diagnosis.of("config", problem) for problem in planned.diagnostics.errors)
    yield from (Diagnosis("config", "warning", warning) for warning in planned.diagnostics.warnings)


def _hook(inputs: Inputs) -> Iterator[Diagnosis]:
    active, summary, hint, merges = hook_state(inputs.snapshot.git.root)
    if active and (config := _config_that_hooks_miss(inputs)):
        summary += f" But hooks start at the git root, where {config} is not used."
        step = "Keep it as a specdrift.toml that no config excludes, or check from its folder too."
        hint = f"{step}\n{hint}".strip()
    details = {"active": active, "merges": merges}
    yield Diagnosis("hook", "warning" if hint else "ok", summary, hint, details)


def _config_that_hooks_miss(inputs: Inputs) -> str | None:
    if inputs.options.config or not inputs.configs.folder:
        return None
    try:
        nearest, may_run = inputs.projects[0].path, inputs.options.python_config
        used = load_projects(inputs.snapshot, inputs.store, "", None, may_run)
    except SpecdriftError:
        return None  # which stops a commit too
    return None if any(project.path == nearest for project in used) else nearest


def _agents(inputs: Inputs) -> Iterator[Diagnosis]:
    for agent, installed, summary, hint, is_faulty in agent_states(inputs.snapshot.git.root):
        details = {"agent": agent.name, "installed": installed}
        yield Diagnosis("agent", "warning" if is_faulty else "ok", summary, hint, details)


def _judges(inputs: Inputs) -> Iterator[Diagnosis]:
    modelled = [project for project in inputs.projects if inputs.models.uses_system_one(project)]
    if not modelled:
        why = "This run is offline" if inputs.options.is_offline else "No model is configured"
        if inputs.models.reasoner_is_asked_for:
            why = "No System One model is configured"
        yield Diagnosis("judge", "ok", f"{why}, so the built-in judge checks stated facts alone.")
        return
    from specdrift.doctor.endpoints import examine_endpoint

    for endpoint in dict.fromkeys(inputs.models.endpoint(project) for project in modelled):
        yield from examine_endpoint(endpoint)


def _reasoner(inputs: Inputs) -> Iterator[Diagnosis]:
    """It is not called: even one question to an agent takes time and money."""
    if settings := inputs.models.reasoner:
        validate(settings)
        if settings.agent:
            agent = find_agent(settings.agent)
            named = f"{agent.title} ({agent.program()})"
            named += f" with {settings.model}" if settings.model else ""
            is_asked_for = inputs.models.reasoner_is_asked_for
            named += " for this repository" if is_asked_for else " for *.spec.md assertions"
        elif settings.command:
            named = f"the command {command_line(settings.command)[0]}"
        else:
            named = f"{settings.model} at {completions_url(settings.url or '')}"
        yield Diagnosis("reasoner", "ok", f"Your config names {named}. It was not called.")
