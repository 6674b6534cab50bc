"""The patches in `probes/`, and the check that each one is named after."""

import posixpath
import re
import unicodedata
from itertools import product
from typing import NamedTuple

from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import Project
from specdrift.pipeline.case import Case
from specdrift.repo.snapshot import Snapshot
from specdrift.text.phrases import did_you_mean

FOLDER = "probes/"
_SUFFIXES = (".patch", ".diff")
_LABEL_MARK = "+"
_KEYS_NAMED = 3
_FOLDER_HINT = (
    f"Put it in a folder of {FOLDER} named after its target, its spec or its spec's folder."
)


class PatchFile(NamedTuple):
    path: str
    project: Project

    @property
    def folders(self) -> list[str]:
        """Those between `probes/` and the file."""
        return self.path.removeprefix(self.project.folder + FOLDER).split("/")[:-1]


def patch_files(snapshot: Snapshot, projects: list[Project]) -> list[PatchFile]:
    patches = [path for path in snapshot.paths if is_patch(path)]
    return [
        PatchFile(path, project)
        for project in projects
        for path in patches
        if path.startswith(project.folder + FOLDER)
    ]


def is_patch(path: str) -> bool:
    return path.lower().endswith(_SUFFIXES) and not posixpath.basename(path).startswith(".")


def named_id(path: str) -> str:
    """`REQ-1` for `probes/REQ-1.patch`, and for `probes/REQ-1+label.patch`."""
    return _stem(path).rpartition(_LABEL_MARK)[0] or _stem(path)


class ChecksByName:
    """The checks of a run, by the names that a patch may have."""

    def __init__(self, cases: list[Case]) -> None:
        self._by_slug: dict[tuple[str, str], list[Case]] = {}
        for case in cases:
            self._by_slug.setdefault((case.project.folder, _slug(case.check.id)), []).append(case)

    def named_by(self, patch: PatchFile) -> list[Case]:
        """Each folder that the patch is in must be the check's target, or in its spec's path."""
        stems = _stem(patch.path), named_id(patch.path)
        for stem, depth in product(stems, range(len(patch.folders), -1, -1)):
            name = "/".join([*patch.folders[depth:], stem])  # an ID may have slashes too
            alike = self._by_slug.get((patch.project.folder, _slug(name)), ())
            folders = set(map(_slug, patch.folders[:depth]))
            if found := [case for case in alike if folders <= _fitting_folders(case)]:
                return [case for case in found if case.check.id == name] or found
        return []

    def unknown(self, patch: PatchFile) -> SpecdriftError:
        known = [
            cases[0].check.id
            for (folder, _), cases in self._by_slug.items()
            if folder == patch.project.folder
        ]
        hint = "Name it after an ID that `specdrift list` shows, a rubric or a rule's code."
        hint = f"{did_you_mean(named_id(patch.path), known)} {hint}".lstrip()
        if named_id(patch.path) in known:
            hint = _FOLDER_HINT
        return SpecdriftError("config", f"{patch.path} names no check.", hint)


def ambiguous(patch: PatchFile, cases: list[Case]) -> SpecdriftError:
    keys = ", ".join(case.check.key for case in cases[:_KEYS_NAMED])
    return SpecdriftError(
        "config",
        f"{patch.path} could mean {len(cases)} checks, among them {keys}.",
        _FOLDER_HINT,
    )


def _stem(path: str) -> str:
    return posixpath.basename(path).rpartition(".")[0]


def _fitting_folders(case: Case) -> set[str]:
    return set(map(_slug, (case.check.target, _stem(case.path), *case.path.split("/"))))


def _slug(name: str) -> str:
    """An ID may be a phrase, with characters that no file name can hold."""
    return re.sub(r"[\W_]+", "-", unicodedata.normalize("NFC", name).casefold()).strip("-")
