"""A new config: where it goes, converting another tool's, and writing it."""

import os
from collections.abc import Iterator
from pathlib import Path

from specdrift.code.files import is_source
from specdrift.config.disk import read_document
from specdrift.config.loading import (
    CONFIG_NAMES,
    SCRIPT_SUFFIXES,
    may_have_our_table,
    read_toml,
    upward,
)
from specdrift.model.globs import Globs, starting_with
from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import Project
from specdrift.repo.snapshot import Snapshot
from specdrift.setup.drafts import ConfigDraft
from specdrift.setup.from_jeff import convert_jeff
from specdrift.setup.from_jev_spec import convert_jev_spec
from specdrift.specs.discovery.places import DOCS_FOLDERS, SPEC_FOLDERS, TOOL_FOLDERS
from specdrift.store import Store
from specdrift.text.phrases import plural

OTHER_CONFIGS = (
    *(f"{stem}.config{suffix}" for stem in ("jev-spec", "jev") for suffix in SCRIPT_SUFFIXES),
    "jeff.toml",
)


def home_of(source: Path) -> Path | None:
    """A config under its usual name marks the folder that its paths start at."""
    return source.resolve().parent if source.name in OTHER_CONFIGS else None


def project_folder(snapshot: Snapshot, start: str) -> str:
    """The nearest folder with a config or with code, since a config sees no code above itself."""
    root = snapshot.git.root
    for folder in upward(start)[:-1]:
        if existing_config(root, folder) or convertible_config(root, folder):
            return folder
        paths = starting_with(folder, snapshot.paths)
        if not _is_for_documents(folder) and any(map(is_source, paths)):
            return folder
    return ""


def _is_for_documents(folder: str) -> bool:
    """Its source files, such as a contract or Sphinx's conf.py, are not the product's."""
    return not (SPEC_FOLDERS | DOCS_FOLDERS | TOOL_FOLDERS).isdisjoint(folder.lower().split("/"))


def config_above(root: str, folder: str) -> str | None:
    return next(filter(None, (existing_config(root, each) for each in upward(folder)[1:])), None)


def convertible_config(root: str, folder: str) -> str | None:
    """The name of another tool's config in `folder`."""
    return next((name for name in OTHER_CONFIGS if Path(root, folder, name).is_file()), None)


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


def convert(source: Path, snapshot: Snapshot, folder: str) -> ConfigDraft:
    if source.suffix not in (*SCRIPT_SUFFIXES, ".toml"):
        hint = "Name a jev-spec config (.ts or .js) or a jeff.toml."
        raise SpecdriftError("usage", f"{source} cannot be converted.", hint)
    converter = convert_jev_spec if source.suffix in SCRIPT_SUFFIXES else convert_jeff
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


def validate(draft: ConfigDraft, folder: str) -> Project:
    """Read the text back, so that no config is written that `check` would refuse."""
    path = folder + CONFIG_NAMES[0]
    return read_toml(Store(), path, folder, draft.text()) or Project(path)


def _unmatched(project: Project, snapshot: Snapshot) -> Iterator[str]:
    lists = [project.rule_files, *(g for t in project.targets for g in (t.spec, t.code or Globs()))]
    for written in dict.fromkeys(w for globs in lists for w in globs.unmatched(snapshot.paths)):
        yield f'"{written}" matches no file: correct or remove it.'


def write_config(root: str, folder: str, draft: ConfigDraft) -> str:
    path = folder + CONFIG_NAMES[0]
    validate(draft, folder)
    try:
        with open(os.path.join(root, path), "x", encoding="utf-8", newline="\n") as file:
            file.write(draft.text())
    except OSError as error:
        message = f"{path} cannot be written: {str(error.strerror).lower()}."
        raise SpecdriftError("config", message, "Use --dry-run to print it instead.") from None
    return path
