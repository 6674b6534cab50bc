"""Which judges a run uses. Code leaves the machine only when a config or a flag asks for it."""

from typing import TYPE_CHECKING

from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import JudgeSettings, Project, ReasonerSettings
from specdrift.pipeline.inputs import Workspace
from specdrift.pipeline.options import Options

if TYPE_CHECKING:
    from specdrift.judges.systemone.providers import Endpoint


def uses_model(workspace: Workspace, project: Project) -> bool:
    """Whether a System One model judges this project. A key in the environment never says so."""
    options = workspace.options
    written = any(target.rubrics for target in project.targets)
    wanted = options.judge or project.judge or written or project.rules
    return bool(wanted) and not options.is_offline


def has_model(workspace: Workspace, project: Project) -> bool:
    """Whether a model of either kind may be asked."""
    return uses_model(workspace, project) or reasoner_settings(workspace) is not None


def judge_settings(workspace: Workspace, project: Project) -> JudgeSettings:
    return combined(workspace.options, project.judge, workspace.user_settings.judge)


def combined(options: Options, ours: JudgeSettings | None, user: JudgeSettings) -> JudgeSettings:
    """Flags, then the repository's config, then the user's."""
    ours = ours or JudgeSettings()
    provider = options.judge or ours.provider or user.provider
    # Providers name their models differently, so a pin holds only with its own provider.
    pins = [s.model for s in (ours, user) if (s.provider or provider) == provider and s.model]
    lenient = "warn" in (ours.on_unavailable, user.on_unavailable)
    default = JudgeSettings()
    return ours._replace(
        max_requests=(user if ours.max_requests == default.max_requests else ours).max_requests,
        max_cost=(user if ours.max_cost == default.max_cost else ours).max_cost,
        provider=provider,
        model=options.model or next(iter(pins), None),
        on_unavailable="warn" if lenient else "error",
        concurrency=options.concurrency or ours.concurrency or user.concurrency,
        max_state_tokens=ours.max_state_tokens or user.max_state_tokens,
    )


def endpoint_of(workspace: Workspace, project: Project) -> "Endpoint":
    from specdrift.judges.systemone.providers import resolve_endpoint

    settings, saved_url = judge_settings(workspace, project), workspace.user_settings.base_url
    return resolve_endpoint(
        settings.provider, settings.model, workspace.options.base_url, saved_url
    )


def reasoner_settings(workspace: Workspace) -> ReasonerSettings | None:
    """None where no reasoner is given, by flags or in the user's config."""
    flags = workspace.options.reasoner
    if workspace.options.is_offline:
        return None
    if flags.command and flags.url:
        message = "--reasoner-url and --reasoner-command name two reasoners."
        raise SpecdriftError("usage", message, "Give one.")
    saved = workspace.user_settings.reasoner
    if flags.command or flags.url:
        saved = saved._replace(url=None, command=None)
    given = {name: value for name, value in flags._asdict().items() if value is not None}
    settings = saved._replace(**given)
    if flags.model and not (settings.url or settings.command):
        raise SpecdriftError("usage", "--reasoner-model names no server.", "Add --reasoner-url.")
    return settings if settings.url or settings.command else None
