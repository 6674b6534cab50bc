"""Finding the configs that a run uses, in the snapshot that it judges or in an earlier one."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from specdrift.config.loading import CONFIG_NAMES, PYTHON_CONFIG, folder_of, load_projects, upward
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.model.settings import Project
from specdrift.pipeline.options import Options
from specdrift.pipeline.session import Session
from specdrift.repo.snapshot import Snapshot
from specdrift.repo.views import View

# Imported while another core validates a new config.
_NEEDED_LATER = (
    "specdrift.specs.parse",
    "specdrift.pipeline.judge.judging",
    "specdrift.pipeline.reporting",
    "specdrift.pipeline.judge.system_one",
    "specdrift.specs.questions",
    "specdrift.code.comments",
    "specdrift.code.secrets.assignments",
)


class Configs:
    def __init__(self, session: Session, options: Options, view: View) -> None:
        self._session = session
        self._options = options
        self._view = view

    @cached_property
    def folder(self) -> str:
        """Where the run was started, from the git root: empty, or ending in a slash."""
        relative = from_root(self._session, ".")
        return "" if relative.split("/")[0] in (".", "..") else f"{relative}/"

    @cached_property
    def folders_upward(self) -> list[str]:
        return upward(self.folder)

    @cached_property
    def folders_below(self) -> list[str]:
        """Where a nested config would govern a file that this run concerns."""
        after, befores = self._view
        top, above = self.projects[0].folder, self.folders_upward
        below: set[str] = set()
        for folder in set(map(folder_of, befores[0].changed if befores else after.paths)):
            while folder.startswith(top) and folder not in above and folder not in below:
                below.add(folder)
                folder = folder_of(folder[:-1])
        return sorted(below)

    @property
    def python_paths(self) -> list[str]:
        """Where a Python config may be: one below the run's folder is never run."""
        return [folder + PYTHON_CONFIG for folder in self.folders_upward]

    @cached_property
    def are_new(self) -> bool:
        """Whether there may be a config, and nothing is cached."""
        places = (folder + name for folder in self.folders_upward for name in CONFIG_NAMES)
        return self._session.store.is_blank() and any(path in self._view.after for path in places)

    @cached_property
    def projects(self) -> list[Project]:
        """The nearest config first, and then those nested below it."""

        def load(snapshot: Snapshot) -> list[Project]:
            return self.projects_in(snapshot, self._options.python_config)

        # With nothing cached, loading the config's validator is a third of a run.
        if self.are_new:
            from specdrift.pipeline.parallel import while_importing

            projects = while_importing(self._session, load, self._view.after, _NEEDED_LATER)
        else:
            projects = load(self._view.after)
        for project in projects:
            for fault in project.faults:
                if not self._is_older(project, fault):
                    raise SpecdriftError(*fault)
        return projects

    def warnings(self) -> Iterator[str]:
        """The faults that were there before this change, and so do not stop it."""
        for project in self.projects:
            yield from (fault.with_hint for fault in project.faults)

    def is_excluded(self, config_path: str) -> bool:
        """By a config of another folder, which makes it an example or a project apart."""
        others = (project for project in self.projects if project.folder != folder_of(config_path))
        return any(project.exclude.matches(config_path) for project in others)

    def projects_in(self, snapshot: Snapshot, allow_python: bool) -> list[Project]:
        session, config = self._session, self._options.config
        explicit = config and os.path.join(os.path.realpath(session.folder), config)
        return load_projects(snapshot, session.store, self.folder, explicit, allow_python)

    def _is_older(self, project: Project, fault: Problem) -> bool:
        """A change is not stopped by an older fault, unless that leaves it with no config."""
        # Its fault is either in a rule file, or else the whole config could not be read.
        is_unread = not project.rule_files.patterns
        for before in self._view.befores:
            if is_unread and any(path.startswith(project.folder) for path in before.changed):
                continue
            # An old Python config is never run, and one that is unchanged is not old.
            python = {*self.python_paths, from_root(self._session, self._options.config or ".")}
            allow_python = self._options.python_config and python.isdisjoint(before.changed)
            with suppress(SpecdriftError):
                olds = self.projects_in(before.snapshot, allow_python)
                if any(fault in old.faults for old in olds):
                    return True
        return False


def from_root(session: Session, path: str) -> str:
    """A path as the user typed it, as git names it."""
    absolute = os.path.normpath(os.path.join(os.path.realpath(session.folder), path))
    folder, name = (absolute, "") if os.path.isdir(absolute) else os.path.split(absolute)
    resolved = os.path.join(os.path.realpath(folder), name)
    try:
        relative = os.path.relpath(resolved, session.git.root).replace(os.sep, "/")
    except ValueError:
        return resolved  # on another Windows drive
    if relative.isascii() or sys.platform != "darwin":
        return relative
    from unicodedata import normalize

    return normalize("NFC", relative)  # there, git composes the accents in names
