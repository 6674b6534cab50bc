"""The files that a `!` pattern or an `exclude` leaves out, which no model may be sent.

Any config counts, whether or not the run uses it, and so does its copy on disk.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from specdrift.config.loading import CONFIG_NAMES, folder_of, is_config_file, read_config
from specdrift.model.globs import Globs
from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import Project
from specdrift.pipeline.configs import Configs
from specdrift.pipeline.options import Options
from specdrift.repo.snapshot import Snapshot
from specdrift.repo.views import View
from specdrift.store import Store


class _Patterns:
    """What one version of one config leaves out."""

    def __init__(self, project: Project, reason: str) -> None:
        self.reason = reason
        self._exclude = project.exclude
        # The targets' lists that have a `!`.
        self._specs = {t.spec for t in project.targets if t.spec.has_negation}
        self._code = {t.code for t in project.targets if t.code and t.code.has_negation}

    def __bool__(self) -> bool:
        return bool(self._exclude.patterns or self._specs or self._code)

    def leave_out(self, path: str, as_spec: bool) -> bool:
        lists = self._specs if as_spec else (*self._specs, *self._code)
        return self._exclude.matches(path) or any(globs.takes_out(path) for globs in lists)


class LeftOut:
    def __init__(self, view: View, store: Store, options: Options, configs: Configs) -> None:
        self._snapshot, self._befores = view
        self._store = store
        self._options = options
        self._configs = configs
        self._by_folder: dict[str, list[_Patterns]] = {}

    def reason(self, path: str, as_spec: bool = False) -> str | None:
        """Why it may not be sent. `!*.md` in a list of code does not withhold a target's spec."""
        return self._by_name(path, as_spec) or self._across_renames.get(path)

    def _by_name(self, path: str, as_spec: bool = False) -> str | None:
        patterns = self._in_force(folder_of(path))
        # The change that stops leaving a file out may be the one that takes a secret out of it.
        if self._earlier and path in self._old_versions:
            patterns = [*patterns, *self._earlier]
        return next((each.reason for each in patterns if each.leave_out(path, as_spec)), None)

    def _in_force(self, folder: str) -> list[_Patterns]:
        """A config that git does not have is found by looking in each folder above a file."""
        if folder not in self._by_folder:
            outer = self._in_force(folder_of(folder[:-1])) if folder else self._listed
            paths = (folder + name for name in CONFIG_NAMES)
            unlisted = [path for path in paths if path not in self._snapshot]
            self._by_folder[folder] = [*outer, *self._patterns(self._on_disk(unlisted))]
        return self._by_folder[folder]

    @cached_property
    def _listed(self) -> list[_Patterns]:
        """Those of the configs that git has, and of the one that the command line names."""
        snapshot = self._snapshot
        used = [project.path for project in self._configs.projects if project.path]
        paths = list(filter(is_config_file, snapshot.documents))
        paths += filter(snapshot.is_file, self._configs.python_paths)
        others = [path for path in paths if path not in used]
        edited = self._on_disk([path for path in (*used, *others) if path in snapshot])
        return self._patterns([*self._configs.projects, *self._readable(snapshot, others), *edited])

    def _on_disk(self, paths: list[str]) -> list[Project]:
        """The configs that differ there. One that cannot be read may leave anything out."""
        disk, differing = self._snapshot.as_on_disk(self._wanted(paths))
        projects = []
        for path in differing:
            try:
                projects.append(read_config(disk, self._store, path, allow_python=True))
            except SpecdriftError as error:
                kind, message, hint, _ = error.problem
                why = "Nothing is sent until the copy on disk says which files it leaves out."
                raise SpecdriftError(kind, message, f"{hint} {why}".strip()) from None
        return [project for project in projects if project]

    def _readable(self, snapshot: Snapshot, paths: list[str]) -> Iterator[Project]:
        for path in self._wanted(paths):
            # A run that uses a faulty config reports it.
            with suppress(SpecdriftError):
                if project := read_config(snapshot, self._store, path, allow_python=True):
                    yield project

    def _wanted(self, paths: list[str]) -> list[str]:
        """Not an excluded config, which is an example, nor Python that this run would not run."""
        return [p for p in paths if self._may_run(p) and not self._configs.is_excluded(p)]

    def _may_run(self, path: str) -> bool:
        options = self._options
        if not path.endswith(".py") or path == self._configs.projects[0].path:
            return True
        is_above = folder_of(path) in self._configs.folders_upward
        return options.python_config and not options.config and is_above

    @cached_property
    def _earlier(self) -> list[_Patterns]:
        """Those of the configs as they were before the change. Old Python is never run."""
        used = {project.path for project in self._configs.projects}
        projects: list[Project] = []
        for before in self._befores:
            edited = (p for p in before.changed if is_config_file(p) or p in used)
            paths = [p for p in edited if p in before.snapshot and not p.endswith(".py")]
            projects += self._readable(before.snapshot, paths)
        return self._patterns(projects, "not sent: it was left out before this change")

    @cached_property
    def _old_versions(self) -> set[str]:
        befores = self._befores
        return {path for before in befores for path in before.changed if path in before.snapshot}

    @cached_property
    def _across_renames(self) -> dict[str, str]:
        """The other name of each file that is left out under its old name or its new."""
        after, found = self._snapshot, {}
        for before in self._befores:
            deleted, added = before.deleted_files, before.added_files
            if not (deleted and added):
                continue
            from specdrift.code.renames import find_renames

            left_out = set(filter(self._by_name, (*deleted, *added)))
            for old_is_left_out in (True, False):
                olds = [path for path in deleted if (path in left_out) == old_is_left_out]
                news = [path for path in added if (path in left_out) != old_is_left_out]
                renames = find_renames(before.snapshot, olds, after, news) if olds and news else {}
                for new, old in renames.items():
                    other, known = (new, old) if old_is_left_out else (old, new)
                    found[other] = f"not sent: it is left out under the name {known}"
        return found

    def _patterns(self, projects: list[Project], reason: str = "") -> list[_Patterns]:
        found = []
        for project in map(self._seen_from_here, projects):
            found.append(_Patterns(project, reason or f"not sent: {project.path} leaves it out"))
        return list(filter(None, found))

    def _seen_from_here(self, project: Project) -> Project:
        """To exclude a whole folder with its config sets a project apart, to be run on its own."""
        here = self._configs.projects[0].folder
        if project.folder == here or not here.startswith(project.folder):
            return project
        # No pattern can name this file, so one that matches it matches the whole folder.
        patterns = project.exclude.patterns
        kept = tuple(glob for glob in patterns if not glob.matches(f"{here}\0"))
        return project._replace(exclude=Globs(kept))
