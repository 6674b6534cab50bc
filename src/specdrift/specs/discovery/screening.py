"""The files worth parsing: those in a spec's place, and any other whose text shows signs."""

from collections.abc import Sequence

from specdrift.repo.snapshot import Snapshot, Unreadable
from specdrift.specs.discovery import is_in_spec_place, spec_candidates
from specdrift.specs.discovery.signs import may_hold_requirements
from specdrift.store import Store, memo_key


def worth_parsing(snapshot: Snapshot, store: Store, folder: str, paths: Sequence[str]) -> list[str]:
    """Places are judged from `folder`, so that a project inside `examples/` finds its own."""
    inside = spec_candidates([path.removeprefix(folder) for path in paths])
    placed = [folder + path for path in inside if is_in_spec_place(path)]
    others = {folder + path for path in inside}.difference(placed)
    return sorted([*placed, *_with_signs(snapshot, store, [*filter(snapshot.is_file, others)])])


def _with_signs(snapshot: Snapshot, store: Store, paths: list[str]) -> list[str]:
    """Only a file whose content is new is read."""
    keys = {path: memo_key("signs", snapshot.digest(path)) for path in paths}
    known = store.get_many(keys.values())
    new = [path for path in paths if keys[path] not in known]
    snapshot.prefetch(new)
    for path in new:
        try:
            known[keys[path]] = may_hold_requirements(snapshot.text(path))
        except Unreadable:
            continue
        store.put(keys[path], known[keys[path]])
    return [path for path in paths if known.get(keys[path])]
