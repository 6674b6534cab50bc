"""Finding and reading configs. While a repository's are unchanged, this imports no parser."""

import os
import re
from collections.abc import Callable

from specdrift.config.disk import read_document, user_config_path
from specdrift.model.globs import Glob, Globs
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.model.settings import (
    JudgeSettings,
    Project,
    ReasonerSettings,
    Rule,
    SavedChoice,
    UserSettings,
)
from specdrift.model.text import digest
from specdrift.repo.snapshot import Snapshot
from specdrift.store import Store

PYPROJECT = "pyproject.toml"
PYTHON_CONFIG = "specdrift.config.py"
CONFIG_NAMES = ("specdrift.toml", PYTHON_CONFIG, PYPROJECT)
# A Python config runs only where it was asked for, never because it lies somewhere below.
_NESTED_ENDINGS = ("/specdrift.toml", f"/{PYPROJECT}")
# Of a jev-spec config, which `init` converts, as it does a jeff.toml.
SCRIPT_SUFFIXES = (".ts", ".mts", ".cts", ".js", ".mjs", ".cjs")


def is_config_file(path: str) -> bool:
    return path.rpartition("/")[2] in CONFIG_NAMES


def load_projects(
    snapshot: Snapshot,
    store: Store,
    folder: str,
    explicit: str | None = None,
    allow_python: bool = True,
) -> list[Project]:
    """The config nearest to `folder`, or else the defaults, and then the configs nested in it.

    A faulty rule file or nested config is not raised, but left in `faults`.
    """
    if explicit is not None:
        projects = [_explicit(snapshot, store, explicit, allow_python)]
    else:
        paths = (above + name for above in upward(folder) for name in CONFIG_NAMES)
        found = (
            read_config(snapshot, store, path, allow_python) for path in paths if path in snapshot
        )
        nearest = next(filter(None, found), Project(None))
        projects = [nearest, *_nested(snapshot, store, nearest)]
    return [_with_rule_files(snapshot, store, project) for project in projects]


def folder_of(path: str) -> str:
    return path[: path.rfind("/") + 1]


def upward(folder: str) -> list[str]:
    """The folder, and each one above it as far as the git root."""
    return [folder, *upward(folder_of(folder[:-1]))] if folder else [""]


def _nested(snapshot: Snapshot, store: Store, outer: Project) -> list[Project]:
    # The first test is there for speed: it is the one that every path of a monorepo meets.
    paths = [path for path in snapshot.documents if path.endswith(_NESTED_ENDINGS)]
    paths = [p for p in paths if p.startswith(outer.folder) and not outer.exclude.matches(p)]
    if not paths:
        return []
    key = ("nested configs", outer.folder, [(path, snapshot.digest(path)) for path in paths])
    return store.memo(key, lambda: _read_nested(snapshot, store, outer, paths))


def _read_nested(
    snapshot: Snapshot, store: Store, outer: Project, paths: list[str]
) -> list[Project]:
    snapshot.prefetch(paths)
    enclosing, nested = [outer], []
    # Outer folders come first, so that their `exclude` is known; in each, specdrift.toml does.
    for path in sorted(paths, key=lambda path: (folder_of(path), path.endswith(PYPROJECT))):
        while not path.startswith(enclosing[-1].folder):
            enclosing.pop()
        if folder_of(path) == enclosing[-1].folder:
            continue
        if any(project.exclude.matches(path) for project in enclosing):
            continue
        try:
            project = read_config(snapshot, store, path, allow_python=False)
        except SpecdriftError as error:
            project = _unread(path, error.problem)
        if project:
            enclosing.append(project)
            nested.append(project)
    return nested


def _unread(path: str, fault: Problem) -> Project:
    """It checks nothing and, since it may leave out any file, leaves out all of its folder."""
    folder = folder_of(path)
    everything = Globs((Glob("**", re.escape(folder), folder),))
    return Project(path, folder, discover=False, exclude=everything, faults=(fault,))


def _explicit(snapshot: Snapshot, store: Store, disk_path: str, allow_python: bool) -> Project:
    parent, name = os.path.split(disk_path)
    real = os.path.join(os.path.realpath(parent), name)
    root = os.path.join(snapshot.git.root, "")
    inside = os.path.normcase(real).startswith(os.path.normcase(root))
    path = real[len(root) :].replace(os.sep, "/") if inside else disk_path
    if name == "jeff.toml" or name.endswith(SCRIPT_SUFFIXES):
        import shlex

        typed = shlex.quote(os.path.relpath(disk_path))
        hint = f"Convert it with `specdrift init --from {typed}`, and then leave out --config."
        raise SpecdriftError("config", f"{path} is another tool's config.", hint)
    if snapshot.is_file(path):
        project = read_config(snapshot, store, path, allow_python)
    else:
        folder = folder_of(path) if inside else ""
        project = _parse(snapshot, store, path, folder, read_document(disk_path), allow_python)
    if project is None:
        hint = "Add the table, or name another file."
        raise SpecdriftError("config", f"{path} has no [tool.specdrift] table.", hint)
    return project


def read_config(snapshot: Snapshot, store: Store, path: str, allow_python: bool) -> Project | None:
    def read() -> Project | None:
        is_shared = path.rpartition("/")[2] == PYPROJECT
        if is_shared and not (snapshot.is_file(path) and may_have_our_table(snapshot.read(path))):
            return None
        if not snapshot.is_file(path):
            hint = "Put the config itself here, or name it with --config."
            raise SpecdriftError("config", f"{path} is a link, and links are not followed.", hint)
        text = snapshot.document(path)
        return _parse(snapshot, store, path, folder_of(path), text, allow_python)

    if path.endswith(".py"):
        return read()
    return store.memo(("config file", path, snapshot.digest(path)), read)


def _parse(
    snapshot: Snapshot, store: Store, path: str, folder: str, text: str, allow_python: bool
) -> Project | None:
    if not path.endswith(".py"):
        return read_toml(store, path, folder, text)
    if not allow_python:
        message = f"{path} is code, and this run may not run a Python config."
        hint = "Write it as specdrift.toml or, if you trust it, leave out --no-python-config."
        raise SpecdriftError("config", message, hint)
    from specdrift.config.python import key_lines, run_config

    data = run_config(path, text, os.path.join(snapshot.git.root, path))
    return _project(store, path, folder, data, lambda: key_lines(text))


def _with_rule_files(snapshot: Snapshot, store: Store, project: Project) -> Project:
    if not project.rule_files.patterns:
        return project
    hint = "Paths start at the config's folder. A commit sees only files added to git."
    faults = [
        Problem("config", f'{project.path}: "{pattern}" in `rule_files` matches no file.', hint)
        for pattern in project.rule_files.unmatched(snapshot.paths)
    ]
    paths = project.rule_files.among(snapshot.paths)
    try:
        rules = _rules_in(snapshot, store, project, paths)
    except SpecdriftError:
        # One faulty file must not switch off the rules of the others.
        sound: list[str] = []
        rules = ()
        for path in paths:
            try:
                rules = _rules_in(snapshot, store, project, [*sound, path])
                sound.append(path)
            except SpecdriftError as error:
                faults.append(error.problem)
    return project._replace(rules=project.rules + rules, faults=tuple(faults))


def _rules_in(
    snapshot: Snapshot, store: Store, project: Project, paths: list[str]
) -> tuple[Rule, ...]:
    built_in = [rule.rubric.name for rule in project.rules]

    def read() -> tuple[Rule, ...]:
        from specdrift.config.rule_files import read_rule_files

        snapshot.prefetch(paths)
        texts = {path: snapshot.document(path) for path in paths}
        return read_rule_files(texts, project.folder, built_in)

    files = [(path, snapshot.digest(path)) for path in paths]
    return store.memo(("rule files", project.folder, files, built_in), read)


def load_user_settings(store: Store) -> UserSettings:
    path = user_config_path()
    if not os.path.exists(path):
        return UserSettings()
    from specdrift.config.toml import key_lines, parse_toml

    text = read_document(path)
    data = parse_toml(path, text)

    def validate() -> None:
        from specdrift.config.tables import UserFile
        from specdrift.config.validation import Origin

        Origin(path, lambda: key_lines(text)).validate(UserFile, data)

    # Only its validity is cached: a command or URL may hold a secret, and caches get shared.
    store.memo(("user config", digest(text)), validate)
    judge = data.get("judge", {})
    base_url = judge.pop("base_url", None)
    choices = tuple(
        SavedChoice(repository, table["reasoner"], table.get("model"))
        for repository, table in data.get("repositories", {}).items()
    )
    reasoner = ReasonerSettings(**data.get("reasoner", {}))
    return UserSettings(JudgeSettings(**judge), base_url, reasoner, choices)


def may_have_our_table(pyproject: bytes) -> bool:
    """A file without it is none of our business, even if it is broken."""
    data = pyproject.replace(b"\0", b"")  # so that UTF-16 is refused, and not overlooked
    key = rb"""(?m)(^|[.{,])[ \t"']*specdrift["']?[ \t]*[.=\]]"""
    return b"specdrift" in data and re.search(key, data) is not None


def read_toml(store: Store, path: str, folder: str, text: str) -> Project | None:
    """None for a pyproject.toml that has no table of ours."""
    from specdrift.config.toml import key_lines, parse_toml

    data: object = parse_toml(path, text)
    table = ("tool", "specdrift") if os.path.basename(path) == PYPROJECT else ()
    for key in table:
        if not isinstance(data, dict) or key not in data:
            return None
        data = data[key]
    return _project(store, path, folder, data, lambda: key_lines(text), table)


def _project(
    store: Store,
    path: str,
    folder: str,
    data: object,
    key_lines: Callable[[], dict[str, int]],
    table: tuple[str, ...] = (),
) -> Project:
    """Memoised by the data, so that an edit elsewhere in the file costs no validation."""

    def build() -> Project:
        from specdrift.config.projects import build_project
        from specdrift.config.validation import Origin

        return build_project(Origin(path, key_lines, table), data, folder)

    return store.memo(("project", path, folder, data), build)
