"""Where files went, by this change or by earlier commits."""

from collections.abc import Iterable
from functools import partial

from specdrift.code.renames import find_renames
from specdrift.model.problems import SpecdriftError
from specdrift.pipeline.inputs import Inputs
from specdrift.repo import views

Moves = dict[str, str | None]  # for each deleted path, its new name if it was renamed


def present_names(inputs: Inputs, missing: Iterable[str]) -> dict[str, str]:
    """The name that each has now. One that was deleted is left out."""
    git = inputs.snapshot.git
    has_change = inputs.options.scope in ("staged", "range")
    moves = _moves(inputs.view if has_change else views.working_tree(git, "HEAD"))
    names = {}
    for first in missing:
        path: str | None = first
        followed = set()
        while path and path not in inputs.snapshot and path not in followed:
            followed.add(path)
            if path not in moves:
                moves = _in_last_commit_of(inputs, path) | moves
            path = moves.get(path)
        if path and path in inputs.snapshot:
            names[first] = path
    return names


def _in_last_commit_of(inputs: Inputs, path: str) -> Moves:
    call = inputs.snapshot.git.start("rev-list", "-1", "HEAD", "--", f":(literal){path}")
    commit = (call.output_or_none() or b"").decode().strip()
    try:
        compute = partial(_in_commit, inputs, commit)
        return inputs.store.memo(("moves", commit), compute) if commit else {}
    except SpecdriftError:
        return {}  # a shallow clone lacks its parent


def _in_commit(inputs: Inputs, commit: str) -> Moves:
    return _moves(views.commit_range(inputs.snapshot.git, f"{commit}^..{commit}"))


def _moves(view: views.View) -> Moves:
    before = view.befores[0]
    deleted = before.deleted_files
    renames = find_renames(before.snapshot, deleted, view.after, before.added_files)
    return dict.fromkeys(deleted) | {old: new for new, old in renames.items()}
