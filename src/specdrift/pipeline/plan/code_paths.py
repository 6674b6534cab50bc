"""The files in which a target's evidence is looked for: its code, tests and documents."""

from collections.abc import Iterator
from functools import cached_property

from specdrift.code.files import is_credentials, is_document, is_source, is_test, is_vendored
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.select.config_change import ConfigChange
from specdrift.pipeline.select.target_specs import TargetSpecs
from specdrift.pipeline.select.targets import ResolvedTarget, paths_under
from specdrift.text.phrases import listed

_MOST_NAMED = 3
# What is written there states requirements, and so cannot show that one is met.
_SPEC_FOLDERS = frozenset(("spec", "specs", "openspec"))


class CodePaths:
    def __init__(self, inputs: Inputs, config_change: ConfigChange) -> None:
        self._inputs = inputs
        self._config_change = config_change
        self._searchable: dict[str, list[str]] = {}  # by folder: unmapped targets share the list

    def of(self, target: ResolvedTarget) -> list[str]:
        paths, folder = self._on_either_side, target.project.folder
        if target.is_mapped:
            own = target.code_among(paths)
            return sorted({*own, *self._former(target, own)}) if self._deleted else own
        if folder not in self._searchable:
            from specdrift.code.data_files import without_data

            self._searchable[folder] = without_data(self._inputs.code, target.code_among(paths))
        return self._searchable[folder]

    def _former(self, target: ResolvedTarget, own: list[str]) -> list[str]:
        """Deleted code that an edited map no longer names, and without which "before" is wrong."""
        if not self._config_change.reconfigures(target):
            return []
        old = self._config_change.old_settings(target)
        if old and old.code:
            return old.code.among(self._deleted)
        # The target is renamed or moved, or its old config is Python.
        renames = self._inputs.changes[0].renames
        return [renames[path] for path in own if path in renames]

    @cached_property
    def _deleted(self) -> list[str]:
        snapshot, befores = self._inputs.snapshot, self._inputs.befores
        return sorted({p for before in befores for p in before.changed if p not in snapshot})

    @cached_property
    def _on_either_side(self) -> list[str]:
        """Deleted code is evidence too: of what a requirement has lost."""
        paths = self._inputs.snapshot.paths
        return sorted([*paths, *self._deleted]) if self._deleted else paths


def described_files(inputs: Inputs, target: ResolvedTarget, specs: TargetSpecs) -> list[str]:
    """What an unmapped `*.spec.md` sits beside, or mentions."""
    assertions = [spec for spec in specs.files if spec.format == "assertions"]
    if target.is_mapped or not assertions:
        return []
    from specdrift.evidence import beside

    found = {
        path
        for spec in assertions
        for requirement in spec.requirements
        for path in beside.described_files(inputs.snapshot, spec, requirement)
    }
    return sorted(path for path in found if not target.project.exclude.matches(path))


def moves_out_of_map(inputs: Inputs, target: ResolvedTarget, paths: list[str]) -> Iterator[str]:
    """A warning for each piece of code that the change takes where the target does not look."""
    if not inputs.befores or not target.is_mapped:
        return
    if inputs.code.path_set(paths).issuperset(inputs.changed_paths):
        return
    from specdrift.code.moves import moves_out_of

    for old_path, new_path, names in moves_out_of(inputs.changes[0], paths):
        what = f"{listed(names, _MOST_NAMED)} from {old_path}" if names else old_path
        yield (
            f"This change moves {what} to {new_path}, outside the target {target.name}."
            f" To keep it checked, add that file to the target's `code` in {target.project.path}."
        )


def files_about(subject: str, target: ResolvedTarget, sorted_paths: list[str]) -> list[str]:
    """The tests or the documents among these paths."""
    is_wanted = _is_test_source if subject == "tests" else _is_manual
    return [
        path
        for path in filter(is_wanted, paths_under(target.project, sorted_paths))
        if not (is_vendored(path) or is_credentials(path) or target.settings.spec.matches(path))
    ]


def _is_test_source(path: str) -> bool:
    return is_test(path) and is_source(path)


def _is_manual(path: str) -> bool:
    if not is_document(path) or is_test(path) or path.endswith(".spec.md"):
        return False
    folders = path.lower().split("/")[:-1]
    return not any(name in _SPEC_FOLDERS or name.startswith(".") for name in folders)
