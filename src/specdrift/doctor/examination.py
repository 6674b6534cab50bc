"""The repository, its config and its hook, and then each judge that it uses."""

from collections.abc import Callable, Iterable, Iterator

from specdrift.doctor.findings import Finding, Topic
from specdrift.judges.reasoning.settings import command_line, completions_url, validate
from specdrift.model.problems import SpecdriftError
from specdrift.pipeline.inputs import Workspace, open_workspace
from specdrift.pipeline.models import endpoint_of, reasoner_settings, uses_model
from specdrift.pipeline.options import Options
from specdrift.pipeline.run import plan
from specdrift.setup.hooks import hook_state
from specdrift.text.phrases import plural


def examine(options: Options) -> list[Finding]:
    try:
        with open_workspace(options) as workspace:
            findings = [
                *_guarded("git", _git, workspace),
                *_guarded("config", _config, workspace),
                *_guarded("hook", _hook, workspace),
                *_guarded("judge", _judges, workspace),
                *_guarded("reasoner", _reasoner, workspace),
            ]
    except SpecdriftError as error:
        return [Finding.of("repository", error.problem)]
    # A broken config stops several steps, and is told once.
    first: dict[str, Finding] = {}
    return [f for f in findings if f.status != "error" or first.setdefault(f.message, f) is f]


def _guarded(
    topic: Topic, step: Callable[[Workspace], Iterable[Finding]], workspace: Workspace
) -> Iterator[Finding]:
    try:
        yield from step(workspace)
    except SpecdriftError as error:
        yield Finding.of("config" if error.problem.kind == "config" else topic, error.problem)


def _git(workspace: Workspace) -> Iterator[Finding]:
    version = workspace.snapshot.git.require_version()
    yield Finding("git", "ok", f"git {version} is new enough.", "", {"version": version})


def _config(workspace: Workspace) -> Iterator[Finding]:
    planned = plan(workspace)
    checks = len(planned.cases) if planned else 0
    paths = [project.path for project in workspace.projects if project.path]
    source = paths[0] if len(paths) == 1 else plural(len(paths), "config")
    details = {"paths": paths, "checks": checks}
    if checks:
        origin = f"from {source}" if paths else "from discovered specs, with no config"
        yield Finding("config", "ok", f"{plural(checks, 'check')}, {origin}.", "", details)
    elif not workspace.errors:
        hint = "`specdrift init` finds your specs and writes a config."
        yield Finding("config", "error", "There is nothing to check.", hint, details)
    yield from (Finding.of("config", problem) for problem in workspace.errors)
    yield from (Finding("config", "warning", warning) for warning in workspace.warnings)


def _hook(workspace: Workspace) -> Iterator[Finding]:
    active, summary, hint, merges = hook_state(workspace.snapshot.git.root)
    details = {"active": active, "merges": merges}
    yield Finding("hook", "warning" if hint else "ok", summary, hint, details)


def _judges(workspace: Workspace) -> Iterator[Finding]:
    modelled = [project for project in workspace.projects if uses_model(workspace, project)]
    if not modelled:
        why = "This run is offline" if workspace.options.is_offline else "No model is configured"
        yield Finding("judge", "ok", f"{why}, so the built-in judge checks stated facts alone.")
        return
    from specdrift.doctor.endpoints import examine_endpoint

    for endpoint in dict.fromkeys(endpoint_of(workspace, project) for project in modelled):
        yield from examine_endpoint(endpoint)


def _reasoner(workspace: Workspace) -> Iterator[Finding]:
    """It is not called: even one question to an agent takes time and money."""
    if settings := reasoner_settings(workspace):
        validate(settings)
        if settings.command:
            named = f"the command {command_line(settings.command)[0]}"
        else:
            named = f"{settings.model} at {completions_url(settings.url or '')}"
        yield Finding("reasoner", "ok", f"Your config names {named}. It was not called.")
