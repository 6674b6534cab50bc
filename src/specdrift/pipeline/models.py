"""Which models a run asks. Code leaves the machine only when a config or a flag asks for it."""

from functools import cached_property
from typing import TYPE_CHECKING

from specdrift.config.disk import repository_name
from specdrift.config.loading import load_user_settings
from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import (
    JudgeSettings,
    Project,
    ReasonerSettings,
    SavedChoice,
    UserSettings,
)
from specdrift.pipeline.options import Options
from specdrift.repo.git import Git
from specdrift.store import Store

if TYPE_CHECKING:
    from specdrift.judges.systemone.providers import Endpoint


class Models:
    """Flags come first, then the repository's config, and then the user's."""

    def __init__(
        self, options: Options, store: Store, git: Git | None = None, *, with_reasoner: bool = True
    ) -> None:
        self._options = options
        self._store = store
        self._git = git
        self._with_reasoner = with_reasoner

    @cached_property
    def user(self) -> UserSettings:
        return load_user_settings(self._store)

    def uses_system_one(self, project: Project) -> bool:
        """A key in the environment never says so."""
        has_questions = project.rules or any(target.rubrics for target in project.targets)
        is_wanted = self._options.judge or project.judge or has_questions
        return bool(is_wanted) and not self._options.is_offline

    def uses_any(self, project: Project) -> bool:
        return self.uses_system_one(project) or self.reasoner is not None

    def settings(self, project: Project) -> JudgeSettings:
        options, ours, user = self._options, project.judge or JudgeSettings(), self.user.judge
        provider = options.judge or ours.provider or user.provider
        # Providers name their models differently, so a pin holds only with its own provider.
        pins = [s.model for s in (ours, user) if (s.provider or provider) == provider and s.model]
        is_lenient = "warn" in (ours.on_unavailable, user.on_unavailable)
        return JudgeSettings(
            max_requests=user.max_requests if ours.max_requests is None else ours.max_requests,
            max_cost=user.max_cost if ours.max_cost is None else ours.max_cost,
            provider=provider,
            model=options.model or next(iter(pins), None),
            on_unavailable="warn" if is_lenient else "error",
            concurrency=options.concurrency or ours.concurrency or user.concurrency,
            max_state_tokens=ours.max_state_tokens or user.max_state_tokens,
        )

    def endpoint(self, project: Project) -> "Endpoint":
        from specdrift.judges.systemone.providers import resolve_endpoint

        settings = self.settings(project)
        return resolve_endpoint(
            settings.provider, settings.model, self._options.base_url, self.user.base_url
        )

    @cached_property
    def reasoner(self) -> ReasonerSettings | None:
        """None where no reasoner is given, by flags or in the user's config."""
        flags = self._options.reasoner
        if self._options.is_offline or not self._with_reasoner:
            return None
        ways = {
            "--reasoner": flags.agent,
            "--reasoner-url": flags.url,
            "--reasoner-command": flags.command,
        }
        named = [flag for flag, value in ways.items() if value]
        if len(named) > 1:
            message = f"{named[0]} and {named[1]} name two reasoners."
            raise SpecdriftError("usage", message, "Give one.")
        saved = self.user.reasoner
        if flags.url or flags.command:
            saved = _switched(saved, agent=None)
        else:
            if self._choice:
                saved = _switched(saved, self._choice.agent)
                saved = saved._replace(model=self._choice.model or saved.model)
            if flags.agent:
                saved = _switched(saved, flags.agent)
        given = {name: value for name, value in flags._asdict().items() if value not in (None, "")}
        settings = saved._replace(**given)
        if settings.agent:
            return settings._replace(max_steps=0)  # it is given no tools
        if settings.url or settings.command:
            return settings
        if flags.model:
            message = "--reasoner-model names no server."
            raise SpecdriftError("usage", message, "Add --reasoner-url, or --reasoner AGENT.")
        return None

    @property
    def reasoner_is_asked_for(self) -> bool:
        """For this repository's requirements. `[reasoner]` alone is no request to send them."""
        by_flag = self._options.reasoner.names_one
        return self.reasoner is not None and (by_flag or self._choice is not None)

    @cached_property
    def _choice(self) -> SavedChoice | None:
        if not (self._git and self.user.choices):
            return None
        return self.user.choice_for(repository_name(self._git))


def _switched(settings: ReasonerSettings, agent: str | None) -> ReasonerSettings:
    """The same limits for another reasoner. An agent's model means nothing to any other."""
    model = settings.model if agent == settings.agent else None
    return settings._replace(url=None, command=None, agent=agent, model=model)
