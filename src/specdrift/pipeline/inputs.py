"""Everything that one run reads, and the problems that it meets on the way."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from specdrift.config.loading import load_projects, load_user_settings, upward
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.model.settings import Project, UserSettings
from specdrift.pipeline.options import Options
from specdrift.repo import views
from specdrift.repo.git import Git
from specdrift.repo.snapshot import Snapshot
from specdrift.store import Store, cache_folder

if TYPE_CHECKING:
    from specdrift.code.change import Change
    from specdrift.code.codebase import Codebase
    from specdrift.model.specs import Spec, SpecChange
    from specdrift.pipeline.left_out import LeftOut

LOCK_NAME = "specdrift.lock"
_NEEDED_LATER = (
    "specdrift.specs.parse",
    "specdrift.pipeline.judge.judging",
    "specdrift.judges.systemone.session",
    "specdrift.judges.facts.judge",
)


class Workspace:
    def __init__(self, options: Options, view: views.View, store: Store) -> None:
        self.options = options
        self.snapshot = view.after
        self.befores = view.befores
        self.store = store
        self.errors: dict[Problem, None] = {}  # ordered sets
        self.warnings: dict[str, None] = {}
        self.spec_changes: tuple[SpecChange, ...] = ()
        self._specs: dict[tuple[str, str], Spec] = {}

    @cached_property
    def folder(self) -> str:
        """Where the run was started, from the git root: empty, or ending in a slash."""
        relative = self.from_root(".")
        return "" if relative == "." or relative.startswith("..") else f"{relative}/"

    @cached_property
    def folders_upward(self) -> list[str]:
        return upward(self.folder)

    @cached_property
    def projects(self) -> list[Project]:
        def load(snapshot: Snapshot) -> list[Project]:
            return self.projects_in(snapshot, self.options.python_config)

        # With nothing cached, loading the config's validator is a third of a run.
        if self.store.is_blank():
            from specdrift.pipeline.parallel import while_importing

            projects = while_importing(self, load, self.snapshot, _NEEDED_LATER)
        else:
            projects = load(self.snapshot)
        for project in projects:
            for fault in project.faults:
                if not self._may_pass_over(project, fault):
                    raise SpecdriftError(*fault)
                self.warn(f"{fault.message} {fault.hint}".strip())
        return projects

    def _may_pass_over(self, project: Project, fault: Problem) -> bool:
        """A change is not stopped by an older fault, unless that leaves it with no config."""
        is_unread = not project.rule_files.patterns
        for before in self.befores:
            if is_unread and any(path.startswith(project.folder) for path in before.changed):
                continue
            # An old Python config is never run, and one that is unchanged is not old.
            configs = {f"{folder}specdrift.config.py" for folder in self.folders_upward}
            configs.add(self.from_root(self.options.config or "."))
            allow_python = self.options.python_config and configs.isdisjoint(before.changed)
            with suppress(SpecdriftError):
                olds = self.projects_in(before.snapshot, allow_python)
                if any(fault in old.faults for old in olds):
                    return True
        return False

    @cached_property
    def left_out(self) -> "LeftOut | None":
        """None where no model is asked, so that nothing is sent."""
        from specdrift.pipeline.models import has_model

        if not any(has_model(self, project) for project in self.projects):
            return None
        from specdrift.pipeline.left_out import LeftOut

        return LeftOut(self)

    def why_withheld(self, path: str, as_spec: bool) -> str | None:
        return self.left_out.reason(path, as_spec) if self.left_out else None

    @cached_property
    def user_settings(self) -> UserSettings:
        return load_user_settings(self.store)

    @cached_property
    def files(self):  # type: ignore
        from specdrift.code.codebase import FileCache

        return FileCache(self.store)

    @cached_property
    def code(self) -> "Codebase":
        from specdrift.code.codebase import Codebase

        return Codebase(self.snapshot, self.files, self.why_withheld)

    @cached_property
    def edits(self) -> list["Change"]:
        """One for each parent, and none in a full run."""
        from specdrift.code.change import Change
        from specdrift.code.codebase import Codebase

        return [
            Change(Codebase(b.snapshot, self.files, self.why_withheld), self.code, b.changed)
            for b in self.befores
        ]

    @property
    def edit(self) -> "Change | None":
        return self.edits[0] if self.befores else None

    def with_contents(self, contents: Mapping[str, bytes | None], options: Options) -> "Workspace":
        """A change to this one, made in memory. It keeps the configs, and whatever was read."""
        from specdrift.code.change import Change

        after = self.snapshot.with_contents(contents)
        before = views.Before(after, {path: self.snapshot.entry(path) for path in contents})
        before.snapshot = self.snapshot
        changed = Workspace(options, views.View(after, (before,)), self.store)
        changed.projects, changed._specs = self.projects, self._specs
        changed.left_out = self.left_out
        changed.files = self.files
        changed.edits = [Change(self.code, changed.code, before.changed)]
        return changed

    def projects_in(self, snapshot: Snapshot, allow_python: bool) -> list[Project]:
        config = self.options.config
        explicit = config and os.path.join(os.path.realpath(self.options.folder), config)
        return load_projects(
            snapshot, self.store, self.folder, explicit, allow_python, keep_faults=True
        )

    def from_root(self, path: str) -> str:
        """A path as the user typed it, as git names it."""
        absolute = os.path.normpath(os.path.join(os.path.realpath(self.options.folder), path))
        folder, name = (absolute, "") if os.path.isdir(absolute) else os.path.split(absolute)
        resolved = os.path.join(os.path.realpath(folder), name)
        try:
            relative = os.path.relpath(resolved, self.snapshot.git.root).replace(os.sep, "/")
        except ValueError:
            return resolved  # on another Windows drive
        if relative.isascii() or sys.platform != "darwin":
            return relative
        from unicodedata import normalize

        return normalize("NFC", relative)  # there, git composes the accents in names

    def spec(self, path: str, snapshot: Snapshot | None = None) -> "Spec":
        source = snapshot or self.snapshot
        identity = (path, source.digest(path))
        if identity not in self._specs:
            self._specs[identity] = self.store.memo(
                ("spec", identity), lambda: _parse_spec(path, source)
            )
        return self._specs[identity]

    def refuse_unread(self, paths: list[str]) -> None:
        """Source that was left out for its size, encoding or permissions must not pass unseen."""
        from specdrift.code.files import is_credentials, is_source

        sources = [path for path in paths if self.snapshot.is_file(path) and is_source(path)]
        self.code.load(sources)
        for path in sources:
            if not is_credentials(path) and self.code.may_send(path):
                self.code.source(path)

    def release_handles(self) -> None:
        """Save the cache and stop git. Each reopens when next used, so a fork shares neither."""
        self.store.close()
        self.snapshot.git.close()

    def fail(self, problem: Problem) -> None:
        self.errors[problem] = None

    def warn(self, message: str) -> None:
        self.warnings[message] = None

    @contextmanager
    def isolated(self) -> Iterator[None]:
        """Note an expected failure and carry on, so that it loses no other result."""
        try:
            yield
        except SpecdriftError as error:
            self.fail(error.problem)


def _parse_spec(path: str, snapshot: Snapshot) -> "Spec":
    from specdrift.code.secrets import mask_secrets
    from specdrift.specs.parse import parse_spec

    return parse_spec(path, mask_secrets(snapshot.document(path))[0])


@contextmanager
def open_workspace(options: Options) -> Iterator[Workspace]:
    if options.staged and options.diff is not None:
        raise SpecdriftError("usage", "--staged and --diff are different scopes.", "Give one.")
    git = Git(options.folder)
    try:
        if options.scope == "staged":
            view = views.staged(git)
        elif options.scope == "range":
            view = views.commit_range(git, options.revisions or "")
        else:
            view = views.working_tree(git, options.diff)
        store = Store(cache_folder(git.common_directory) if options.cache else None)
        try:
            yield Workspace(options, view, store)
        finally:
            store.close()
    finally:
        git.close()
