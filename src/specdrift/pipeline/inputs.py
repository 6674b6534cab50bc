"""What one run reads. No stage changes any of it."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Final

from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import Project
from specdrift.pipeline.configs import Configs
from specdrift.pipeline.options import Detail, Options
from specdrift.pipeline.session import Session
from specdrift.repo import views
from specdrift.repo.snapshot import Snapshot

if TYPE_CHECKING:
    from specdrift.code.change import Change
    from specdrift.code.codebase import Codebase, FileCache
    from specdrift.model.specs import Spec
    from specdrift.pipeline.left_out import LeftOut
    from specdrift.pipeline.models import Models

LOCK_NAME = "specdrift.lock"


class Inputs:
    """Each part is worked out when it is first read, since most commits need few of them."""

    def __init__(
        self, session: Session, options: Options, detail: Detail, view: views.View
    ) -> None:
        self.session: Final = session
        self.store: Final = session.store
        self.options: Final = options
        self.detail: Final = detail
        self.view: Final = view
        self.snapshot: Final = view.after  # what is judged
        self.befores: Final = view.befores  # one for each parent, and none in a full run
        self.retirements: Final[dict[Snapshot, Any]] = {}  # the memo of `retirement_in`

    @cached_property
    def configs(self) -> Configs:
        return Configs(self.session, self.options, self.view)

    @property
    def projects(self) -> list[Project]:
        return self.configs.projects

    @cached_property
    def models(self) -> "Models":
        from specdrift.pipeline.models import Models

        with_reasoner = self.detail.reasoner
        return Models(self.options, self.store, self.session.git, with_reasoner=with_reasoner)

    @cached_property
    def code(self) -> "Codebase":
        return self._codebase(self.snapshot)

    @cached_property
    def changes(self) -> tuple["Change", ...]:
        """What differs from each parent."""
        from specdrift.code.change import Change

        return tuple(Change(self._codebase(b.snapshot), self.code, b.changed) for b in self.befores)

    @property
    def change(self) -> "Change | None":
        """What differs from the first parent."""
        return self.changes[0] if self.befores else None

    @property
    def is_merge(self) -> bool:
        return len(self.befores) > 1

    @property
    def changed_paths(self) -> list[str]:
        """Those of `change`, for a commit that may never need to read them."""
        return self.befores[0].changed if self.befores else []

    def spec(self, path: str, snapshot: Snapshot | None = None) -> "Spec":
        return self.session.spec(path, snapshot or self.snapshot)

    @cached_property
    def left_out(self) -> "LeftOut | None":
        """None where no model is asked, so that nothing is sent."""
        if not any(map(self.models.uses_any, self.projects)):
            return None
        from specdrift.pipeline.left_out import LeftOut

        return LeftOut(self.view, self.store, self.options, self.configs)

    @cached_property
    def _files(self) -> "FileCache":
        return self.session.files

    def _codebase(self, snapshot: Snapshot) -> "Codebase":
        from specdrift.code.codebase import Codebase

        return Codebase(snapshot, self._files, self._why_left_out)

    def _why_left_out(self, path: str, as_spec: bool) -> str | None:
        return self.left_out.reason(path, as_spec) if self.left_out else None

    def apart(self) -> "Inputs":
        """The same, but whatever is parsed for it from now on is freed with it."""
        copy = self._under_same_configs(self.options, self.detail, self.view)
        copy._files = self._files.copy()
        return copy

    def unnarrowed(self) -> "Inputs":
        """The same change, as if the command line named no part of it."""
        options = self.options._replace(targets=(), shard=None, paths=(), keys=())
        whole = self._under_same_configs(options, self.detail, self.view)
        whole.code, whole.changes = self.code, self.changes
        return whole

    def with_edit(
        self, contents: Mapping[str, bytes | None], options: Options, detail: Detail
    ) -> "Inputs":
        """A change to this snapshot, made in memory."""
        from specdrift.code.change import Change

        after = self.snapshot.with_contents(contents)
        before = views.Before(after, {path: self.snapshot.entry(path) for path in contents})
        before.snapshot = self.snapshot
        edited = self._under_same_configs(options, detail, views.View(after, (before,)))
        # Its "before" is our own code, with all that has been derived from that.
        edited.changes = (Change(self.code, edited.code, before.changed),)
        return edited

    def _under_same_configs(self, options: Options, detail: Detail, view: views.View) -> "Inputs":
        other = Inputs(self.session, options, detail, view)
        other.configs, other.models = self.configs, self.models
        other.left_out, other._files = self.left_out, self._files
        return other


def read_inputs(session: Session, options: Options, detail: Detail | None = None) -> Inputs:
    if options.staged and options.diff is not None:
        raise SpecdriftError("usage", "--staged and --diff are different scopes.", "Give one.")
    if options.scope == "staged":
        view = views.staged(session.git)
    elif options.scope == "range":
        view = views.commit_range(session.git, options.revisions or "")
    else:
        view = views.working_tree(session.git, options.diff)
    return Inputs(session, options, detail or Detail(), view)
