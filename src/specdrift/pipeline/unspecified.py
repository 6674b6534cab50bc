"""The public surface that a change adds and no spec mentions."""

from specdrift.model.results import Unspecified
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.plan.planning import Plan
from specdrift.pipeline.select.selection import only_named
from specdrift.store import memo_key


def unspecified_in(planned: Plan) -> tuple[Unspecified, ...]:
    inputs, options = planned.inputs, planned.inputs.options
    if not inputs.befores or options.dry_run or options.keys:
        return ()
    changed = set(only_named(inputs.changed_paths, planned.selected.named))
    blocks: dict[str, bool] = {}
    for job in planned.targets:
        for path in changed & inputs.code.path_set(job.code_paths) if job.code_edited else ():
            blocks[path] = blocks.get(path) or "unspecified" in job.project.gate.block_on
    # Names are source, which the cache must not hold. It keeps the files that have any.
    key = _key(inputs, sorted(blocks))
    paths = inputs.store.get_many([key]).get(key, sorted(blocks)) if blocks else []
    if not paths:
        return ()
    from specdrift.pipeline.new_surface import unmentioned_offers

    found = unmentioned_offers(inputs, paths)
    inputs.store.put(key, sorted({offer.location.span.path for offer in found}))
    return tuple(Unspecified(kind, name, at, blocks[at.span.path]) for kind, name, at, _ in found)


def _key(inputs: Inputs, paths: list[str]) -> str:
    sides = [inputs.snapshot.identity, *(before.identity for before in inputs.befores)]
    targets = [project.targets for project in inputs.projects if project.path]
    return memo_key("unspecified", sides, paths, [t.name for own in targets for t in own])
