"""Parsing, on every core, the specs and changed files that a run is about to read."""

from collections.abc import Sequence
from functools import partial

from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.select.targets import ResolvedTarget

_SPECS_WORTH_A_FORK = 6
_MOST_SOURCES = 2000  # their text is held until it is read
_FOR_NEW_SPECS = ("specdrift.judges.facts.stated.reader",)


def parse_ahead(inputs: Inputs, targets: list[ResolvedTarget], modules: Sequence[str]) -> None:
    """It only saves time. `modules` are those that the caller will import next."""
    session, snapshot = inputs.session, inputs.snapshot
    paths = dict.fromkeys(path for target in targets for path in target.spec_paths(snapshot))
    specs = session.unparsed(paths, snapshot)
    sources = _sources(inputs, targets if specs else []) if session.may_fork else []
    if len(specs) < _SPECS_WORTH_A_FORK and not sources:
        return
    from specdrift.code.files import is_test
    from specdrift.pipeline.parallel import cache_ahead, usable_cores

    snapshot.prefetch(specs)
    if usable_cores(session) > 1:
        # Read here, so that no worker needs a git of its own.
        for code in (inputs.code, *(change.before for change in inputs.changes[:1])):
            code.load(sources)
        theirs = [partial(_parse_spec, inputs, path) for path in specs]
        ours = []
        # The facts judge reads the syntax trees of the product, which no worker can hand over.
        for path in sources:
            (theirs if is_test(path) else ours).append(partial(_parse_source, inputs, path))
        also = _FOR_NEW_SPECS if specs and modules else ()
        cache_ahead(session, theirs, ours, [*modules, *also])


def _sources(inputs: Inputs, new_targets: list[ResolvedTarget]) -> list[str]:
    """The unparsed files that a change edits or, in a first full run, that a model will be sent."""
    may_ask = any(map(inputs.models.uses_system_one, inputs.projects))
    if inputs.befores:
        # A commit that asks a model wants the other core for its client.
        paths = [] if may_ask else inputs.changed_paths
    else:
        mapped = (target for target in new_targets if may_ask and target.is_mapped)
        paths = sorted({p for target in mapped for p in target.code_among(inputs.snapshot.paths)})
    if len(paths) < 2:
        return []
    from specdrift.code.files import is_source, is_vendored

    paths = [path for path in paths if is_source(path) and not is_vendored(path)]
    return inputs.code.unparsed(paths[:_MOST_SOURCES])


def _parse_spec(inputs: Inputs, path: str) -> None:
    spec = inputs.spec(path)
    if inputs.befores and spec.checked:
        from specdrift.evidence.search.requirement_index import postings_of

        postings_of(spec.checked, inputs.store)


def _parse_source(inputs: Inputs, path: str) -> None:
    from specdrift.code.files import is_test

    if inputs.change is None:
        inputs.code.source(path).lines()
        return
    for source in filter(None, inputs.change.sources(path)):
        _ = source.definitions
    if not is_test(path):
        from specdrift.code.surface.offers import surface_of

        surface_of(inputs.code, path)
