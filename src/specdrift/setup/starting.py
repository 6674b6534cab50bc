"""Where a new config goes, what it is made from, and writing it."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from specdrift.code.codebase import Codebase, FileCache
from specdrift.config.files import may_have_our_table, read_toml
from specdrift.config.globs import compile_globs, escape
from specdrift.config.loading import CONFIG_NAMES, folder_of, is_config_file
from specdrift.config.user import read_document
from specdrift.model.globs import MARKDOWN, Globs
from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import Project
from specdrift.repo.git import Git
from specdrift.repo.snapshot import Snapshot
from specdrift.setup.drafts import Draft
from specdrift.setup.from_jeff import convert_jeff
from specdrift.setup.from_jev_spec import convert_jev_spec
from specdrift.setup.survey import survey
from specdrift.specs.discovery import specs_in_named_folder
from specdrift.store import Store
from specdrift.text.phrases import plural

_SCRIPTS = (".ts", ".mts", ".cts", ".js", ".mjs", ".cjs")
_OTHER_CONFIGS = (
    *(f"{stem}.config{suffix}" for stem in ("jev-spec", "jev") for suffix in _SCRIPTS),
    "jeff.toml",
)


def home_of(source: Path) -> Path | None:
    """A config under its usual name marks the folder that its paths start at."""
    return source.resolve().parent if source.name in _OTHER_CONFIGS else None


def convertible_config(root: str, folder: str) -> str | None:
    """The name of another tool's config in `folder`."""
    return next((name for name in _OTHER_CONFIGS if Path(root, folder, name).is_file()), None)


def is_ignored(git: Git, path: str) -> bool:
    return git.start("check-ignore", "--", f"./{path}").output_or_none() is not None


def existing_config(root: str, folder: str) -> str | None:
    """On the disk, so that an ignored config is not overwritten or shadowed either."""
    for name in CONFIG_NAMES:
        path = os.path.join(root, folder, name)
        if not os.path.lexists(path):
            continue
        if name != CONFIG_NAMES[-1] or _has_our_table(folder + name, folder, path):
            return folder + name
    return None


def _has_our_table(name: str, folder: str, path: str) -> bool:
    mentions_us = os.path.isfile(path) and may_have_our_table(Path(path).read_bytes())
    return mentions_us and read_toml(Store(), name, folder, read_document(path)) is not None


def discover(snapshot: Snapshot, store: Store, folder: str, named: Sequence[str]) -> Draft:
    """`named` are spec files or folders, from the git root."""
    paths = [path for path in snapshot.paths if path.startswith(folder)]
    homes = {folder_of(path) for path in paths if is_config_file(path)} - {folder}
    nested = tuple(home for home in homes if existing_config(snapshot.git.root, home))
    paths = [path for path in paths if not path.startswith(nested)]
    specs: set[str] = set()
    for path in named:
        found = compile_globs([escape(path)], anchored=True, suffixes=MARKDOWN).among(paths)
        found = found if path in found else specs_in_named_folder(found)
        if not found:
            hint = "Name a Markdown file or its folder, under this one and not ignored by git."
            raise SpecdriftError("usage", f"{path} holds no spec.", hint)
        specs.update(found)
    others = [path for path in paths if os.path.basename(path) in _OTHER_CONFIGS]
    paths = [path for path in paths if path not in others]
    draft = survey(Codebase(snapshot, FileCache(store)), paths, folder, sorted(specs))
    if others:
        draft.data["exclude"] = [f"/{escape(path.removeprefix(folder))}" for path in others]
        draft.comments["exclude"] = "Another tool's config repeats the specs, but is not code."
    return draft


def convert(source: Path, snapshot: Snapshot, folder: str) -> Draft:
    if source.suffix not in (*_SCRIPTS, ".toml"):
        hint = "Name a jev-spec config (.ts or .js) or a jeff.toml."
        raise SpecdriftError("usage", f"{source} cannot be converted.", hint)
    converter = convert_jev_spec if source.suffix in _SCRIPTS else convert_jeff
    draft = converter(str(source), read_document(str(source)))
    draft.notes = [f"Not carried over: {note}" for note in draft.notes]
    try:
        project = validate(draft, folder)
    except SpecdriftError as error:
        fault = error.problem.message.partition(" ")[2]
        raise SpecdriftError("config", f"{source}: {fault}", error.problem.hint) from None
    for target in project.targets:
        rubrics = plural(len(target.rubrics), "rubric")
        draft.summaries[target.name] = f"{target.spec.patterns[0].written}: {rubrics}"
    draft.notes += _unmatched(project, snapshot)
    return draft


def validate(draft: Draft, folder: str) -> Project:
    """Read the text back, so that no config is written that `check` would refuse."""
    path = folder + CONFIG_NAMES[0]
    return read_toml(Store(), path, folder, draft.text()) or Project(path)


def _unmatched(project: Project, snapshot: Snapshot) -> Iterator[str]:
    lists = [project.rule_files, *(g for t in project.targets for g in (t.spec, t.code or Globs()))]
    for written in dict.fromkeys(w for globs in lists for w in globs.unmatched(snapshot.paths)):
        yield f'"{written}" matches no file: correct or remove it.'


def write_config(root: str, folder: str, draft: Draft) -> str:
    path = folder + CONFIG_NAMES[0]
    validate(draft, folder)
    try:
        with open(os.path.join(root, path), "x", encoding="utf-8", newline="\n") as file:
            file.write(draft.text())
    except OSError as error:
        message = f"{path} cannot be written: {str(error.strerror).lower()}."
        raise SpecdriftError("config", message, "Use --dry-run to print it instead.") from None
    return path
