"""The requirements that newer ones supersede, in each snapshot of a run."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from specdrift.model.globs import is_markdown
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.model.specs import Spec
from specdrift.pipeline.diagnostics import Collector
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.select.targets import ResolvedTarget, holds_a_spec, possible_targets
from specdrift.repo.snapshot import Snapshot
from specdrift.specs.selection import select
from specdrift.store import Store, memo_key

if TYPE_CHECKING:
    from specdrift.specs.superseding import Marker, MarkerFault, Name


class Retirement(NamedTuple):
    successors: dict["Name", "Name"]  # by the retired requirement
    faults: list["MarkerFault"]
    specs: list[str]  # the files that a marker may cite


def retirement_in(inputs: Inputs, snapshot: Snapshot) -> Retirement:
    if snapshot is not inputs.snapshot and not _edits_markdown(inputs):
        snapshot = inputs.snapshot  # which has the same specs, and is read anyway
    if snapshot not in inputs.retirements:
        inputs.retirements[snapshot] = _read(inputs, snapshot)
    found: Retirement = inputs.retirements[snapshot]
    return found


def _edits_markdown(inputs: Inputs) -> bool:
    return any(is_markdown(path) for before in inputs.befores for path in before.changed)


def _read(inputs: Inputs, snapshot: Snapshot) -> Retirement:
    owners: dict[str, list[ResolvedTarget]] = {}
    for target in possible_targets(inputs.projects, snapshot, inputs.store):
        paths = [target.discovered_path] if target.discovered else target.spec_paths(snapshot)
        for path in filter(snapshot.is_file, paths):
            owners.setdefault(path, []).append(target)
    specs = sorted(owners)
    markers = [
        marker
        for marker in _markers(inputs, snapshot, specs)
        if any(_is_checked(inputs, snapshot, t, marker.newer) for t in owners[marker.newer[0]])
    ]
    if not markers:
        return Retirement({}, [], specs)
    from specdrift.specs.superseding import Citations

    documents = [p for p in snapshot.documents if is_markdown(p) and snapshot.is_file(p)]
    read = partial(inputs.spec, snapshot=snapshot)
    # A document that only mentions an ID must not make a citation ambiguous.
    checked = [p for p in specs if any(holds_a_spec(inputs, t, snapshot) for t in owners[p])]
    citations = Citations(checked, documents, read)
    return Retirement(*citations.resolve(markers), specs)


def _markers(inputs: Inputs, snapshot: Snapshot, paths: list[str]) -> list["Marker"]:
    """Only a file whose content is new is read, and only one with a marker's verb is parsed."""
    keys = {path: _markers_key(path, snapshot) for path in paths}
    known = inputs.store.get_many(keys.values())
    new = [path for path in paths if keys[path] not in known]
    snapshot.prefetch(new)
    for path in new:
        from specdrift.specs.superseding import may_have_markers

        with suppress(SpecdriftError):  # its own target reports that
            if may_have_markers(snapshot.document(path)):
                known[keys[path]] = markers_of(inputs.spec(path, snapshot), snapshot, inputs.store)
            else:
                inputs.store.put(keys[path], ())
    return [marker for path in paths for marker in known.get(keys[path], ())]


def markers_of(spec: Spec, snapshot: Snapshot, store: Store) -> tuple["Marker", ...]:
    """They are put in the store."""
    from specdrift.specs.superseding import markers_in

    markers = markers_in(spec)
    store.put(_markers_key(spec.path, snapshot), markers)
    return markers


def _markers_key(path: str, snapshot: Snapshot) -> str:
    return memo_key("markers", path, snapshot.digest(path))


def _is_checked(inputs: Inputs, snapshot: Snapshot, target: ResolvedTarget, name: "Name") -> bool:
    """A requirement that is only planned, or is not selected, takes no other's place."""
    if target.settings.planned or not holds_a_spec(inputs, target, snapshot):
        return False
    path, _ = name
    selected = select(inputs.spec(path, snapshot), target.settings.select)
    return any(requirement.name == name for requirement in selected.requirements)


def retired_or_restored(inputs: Inputs) -> set["Name"]:
    """Those whose standing the change alters, though it may not touch their files."""
    now = retirement_in(inputs, inputs.snapshot).successors
    return now.keys() ^ retirement_in(inputs, inputs.befores[0].snapshot).successors.keys()


def report_faults(inputs: Inputs, targets: list[ResolvedTarget], notes: Collector) -> None:
    """A change run fails only for a fault that it brought."""
    faults = retirement_in(inputs, inputs.snapshot).faults
    earlier = (retirement_in(inputs, b.snapshot) for b in inputs.befores if faults)
    inherited = {fault.marker._replace(line=0) for each in earlier for fault in each.faults}
    for marker, what, hint in faults:
        path, newer = marker.newer
        cited = f"{marker.file} {marker.id}".strip()
        message = f"{path}:{marker.line}: {newer} supersedes {cited}, which {what}."
        is_in_run = any(target.specs_among([path]) for target in targets)
        is_new = marker._replace(line=0) not in inherited
        if is_in_run or (is_new and inputs.befores):
            notes.report(Problem("spec", message, hint), is_error=is_new)
