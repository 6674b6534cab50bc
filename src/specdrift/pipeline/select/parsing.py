"""Parsing, on every core, the specs and changed files that a run is about to read."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.select.targets import ResolvedTarget

if TYPE_CHECKING:
    from specdrift.code.codebase import Codebase

_SPECS_WORTH_A_FORK = 6
_MOST_SOURCES = 2000  # their text is held until it is read
_FOR_NEW_SPECS = ("specdrift.judges.facts.stated.reader",)


def parse_ahead(inputs: Inputs, targets: list[ResolvedTarget], modules: Sequence[str]) -> None:
    """It only saves time. `modules` are those that the caller will import next."""
    session, snapshot = inputs.session, inputs.snapshot
    paths = dict.fromkeys(path for target in targets for path in target.spec_paths(snapshot))
    specs = session.unparsed(paths, snapshot)
    sources = _sources(inputs, targets if specs else []) if session.may_fork else {}
    if len(specs) < _SPECS_WORTH_A_FORK and not any(sources.values()):
        return
    from specdrift.code.files import is_source, is_test
    from specdrift.pipeline.parallel import cache_ahead, usable_cores

    snapshot.prefetch(specs)
    if usable_cores(session) == 1:
        return
    # The largest go first, so that no core is left waiting for one at the end.
    sizes = snapshot.sizes(specs)
    specs.sort(key=lambda path: -sizes.get(path, 0))
    theirs = [partial(_parse_spec, inputs, path) for path in specs]
    ours: list[partial[None]] = []
    for code, unparsed in sources.items():
        code.load(unparsed)  # here, so that no worker needs a git of its own
        for path in unparsed:
            # The facts judge reads the product's syntax trees, which no worker can hand over.
            is_product = is_source(path) and not is_test(path)
            tasks = ours if is_product else theirs
            tasks.append(partial(_parse_source, inputs, code, path, is_product))
    also = _FOR_NEW_SPECS if specs and modules else ()
    cache_ahead(session, theirs, ours, [*modules, *also])


def _sources(inputs: Inputs, new_targets: list[ResolvedTarget]) -> dict["Codebase", list[str]]:
    """The unparsed files that a change edits or, in a first full run, that a model will be sent."""
    may_ask = any(map(inputs.models.uses_system_one, inputs.projects))
    if inputs.befores:
        # A commit that asks a model wants the other core for its client.
        paths = [] if may_ask else inputs.changed_paths
    else:
        mapped = (target for target in new_targets if may_ask and target.is_mapped)
        paths = sorted({p for target in mapped for p in target.code_among(inputs.snapshot.paths)})
    if len(paths) < 2:
        return {}
    from specdrift.code.files import is_config, may_bear_on_specs
    from specdrift.code.languages import language_of

    paths = [p for p in paths if language_of(p) and may_bear_on_specs(p) and not is_config(p)]
    sides = inputs.code, *(change.before for change in inputs.changes[:1])
    return {code: code.unparsed(paths[:_MOST_SOURCES]) for code in sides}


def _parse_spec(inputs: Inputs, path: str) -> None:
    from specdrift.pipeline.select.retirement import markers_of

    spec = inputs.spec(path)
    markers_of(spec, inputs.snapshot, inputs.store)
    if inputs.befores and spec.checked:
        from specdrift.evidence.search.requirement_index import postings_of

        postings_of(spec.checked, inputs.store)


def _parse_source(inputs: Inputs, code: "Codebase", path: str, is_product: bool) -> None:
    if not inputs.befores:
        code.source(path).lines()
        return
    _ = code.source(path).definitions
    if is_product and code is inputs.code:
        from specdrift.code.surface.offers import surface_of

        surface_of(code, path)
