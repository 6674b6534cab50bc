"""Proof that an entry's check is gone. It is not enough that no check of this run took it."""

import os
import re
from functools import cached_property

from specdrift.config.loading import (
    CONFIG_NAMES,
    PYPROJECT,
    folder_of,
    is_config_file,
    may_have_our_table,
    upward,
)
from specdrift.gate.baseline import Entry, wording_digest
from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import Project
from specdrift.model.specs import Spec
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.select.retirement import retirement_in
from specdrift.pipeline.select.selection import RULES_TARGET
from specdrift.pipeline.select.targets import is_claimed, without_excluded
from specdrift.specs.discovery import target_name

_RULE_KEYS = r"\b(rules|rule_files)\b"


class Staleness:
    """What one config's run can tell. Every config in a folder shares that folder's lock."""

    def __init__(self, inputs: Inputs, project: Project, config: str) -> None:
        self._inputs = inputs
        self._snapshot = inputs.snapshot
        self._project = project
        self._targets = {target.name: target for target in project.targets}
        self._config = config  # as its entries name it

    def may_be_of_other_config(self, entry: Entry) -> bool:
        if entry.config != self._config or self._has_unknown_config:
            return True
        if entry.target == RULES_TARGET:
            return any(
                re.search(_RULE_KEYS, text) for text in self._texts_beside + self._texts_above
            )
        # Under --config, a target that is named after its spec may be one that a plain run finds.
        is_usual = not self._project.path or is_config_file(self._project.path)
        if not is_usual and entry.target not in self._targets and _is_named_after_spec(entry):
            return True
        return self._is_named_beside(entry.target)

    def is_gone(self, entry: Entry, path: str, seen: set[tuple[str, str]]) -> bool:
        """`path` is the entry's file now. `seen`: each target and path whose checks were made."""
        if (path, _id(entry)) in retirement_in(self._inputs, self._snapshot).successors:
            return False  # it applies again if the marker is removed
        is_seen = (entry.target, path) in seen
        if self.may_be_of_other_config(entry):
            return is_seen and self._has_lapsed_for_all(entry)
        if path not in self._snapshot:
            # git may have been told to ignore it.
            return is_seen or not os.path.lexists(os.path.join(self._snapshot.git.root, path))
        if entry.target == RULES_TARGET and entry.target not in self._targets:
            return is_seen or not self._is_ruled(entry, path)
        target = self._targets.get(entry.target)
        if path == self._project.path:  # a freely named rubric of several specs
            return is_seen or not target or _id(entry) not in [r.name for r in target.rubrics]
        if target and not target.spec.matches(path):
            return True
        if target or is_seen:
            return self._whole_spec(entry) is not None
        # Its target was removed, unless it is a discovered spec that this run passed over.
        may_be_found = self._project.discover and not is_claimed([self._project], path)
        return not (may_be_found and _is_named_after_spec(entry))

    def _has_lapsed_for_all(self, entry: Entry) -> bool:
        """Whether its requirement is no longer in the spec, and no rubric explains the wording."""
        if entry.config != self._config or entry.target == RULES_TARGET:
            return False
        spec = None if self._is_named_beside(_id(entry)) else self._whole_spec(entry)
        return spec is not None and all(
            wording_digest(requirement.fingerprint, None) != entry.wording
            for requirement in spec.checked
        )

    def _whole_spec(self, entry: Entry) -> Spec | None:
        """None if the entry's requirement may only be hidden, by an edit that is half done."""
        try:
            spec = self._inputs.spec(entry.path)
        except SpecdriftError:
            return None
        is_parsed = any(requirement.id == _id(entry) for requirement in spec.checked)
        opens_a_line = re.search(rf"(?m)^\W*{re.escape(_id(entry))}(?![\w.-]*\w)", spec.text)
        return None if (opens_a_line and not is_parsed) or _is_half_edited(spec) else spec

    def _is_ruled(self, entry: Entry, path: str) -> bool:
        return any(
            rule.rubric.name == _id(entry) and without_excluded(project, rule.files.among([path]))
            for project in self._inputs.projects
            for rule in project.rules
        )

    def _is_named_beside(self, name: str) -> bool:
        """By its text, since another config may be broken for now."""
        key = rf"""(?m)(^\s*|[."'{{,]\s*){re.escape(name)}["']?\s*[.=:\]]"""
        return any(re.search(key, text) for text in self._texts_beside)

    @cached_property
    def _has_unknown_config(self) -> bool:
        """One that git ignores, or a Python one, which may compute any name and is never run."""
        project, root = self._project, self._snapshot.git.root
        usual = [project.folder + name for name in CONFIG_NAMES if name != PYPROJECT]
        unread = [path for path in usual if path not in self._snapshot and path != project.path]
        is_ignored = any(os.path.exists(os.path.join(root, path)) for path in unread)
        return is_ignored or bool(self._configs_beside(".py"))

    @cached_property
    def _texts_beside(self) -> list[str]:
        return self._configs_beside(".toml")

    def _configs_beside(self, suffix: str) -> list[str]:
        paths = [path for path in self._snapshot.paths if path.endswith(suffix)]
        return self._other_configs([p for p in paths if folder_of(p) == self._project.folder])

    @cached_property
    def _texts_above(self) -> list[str]:
        """Their rules reach into this folder, though a run that starts here does not load them."""
        outer = upward(self._project.folder)[1:]
        loaded = [project.path for project in self._inputs.projects]
        paths = [above + name for above in outer for name in CONFIG_NAMES]
        return self._other_configs([path for path in paths if path not in loaded])

    def _other_configs(self, paths: list[str]) -> list[str]:
        paths = [p for p in paths if p != self._project.path and self._snapshot.is_file(p)]
        self._snapshot.prefetch(paths)
        texts = []
        for path in paths:
            try:
                data = self._snapshot.read(path).replace(b"\0", b"")
            except SpecdriftError:
                continue
            if _may_be_config(path, data):
                texts.append(data.decode(errors="replace"))
        return texts


def _may_be_config(path: str, data: bytes) -> bool:
    if path.endswith(PYPROJECT):
        return may_have_our_table(data)
    if path.endswith(".py"):
        return is_config_file(path) or (b"specdrift" in data and b"Config(" in data)
    return re.search(rb"(?m)^[\s\[]*(targets|rules|rule_files)\b", data) is not None


def _id(entry: Entry) -> str:
    return entry.key.partition(f":{entry.path}#")[2]


def _is_named_after_spec(entry: Entry) -> bool:
    return entry.target == target_name(entry.path)


def _is_half_edited(spec: Spec) -> bool:
    return not spec.requirements or bool(spec.conflict_line or spec.slips)
