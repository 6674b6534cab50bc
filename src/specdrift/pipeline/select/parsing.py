"""Parsing, on every core, the specs and changed files that a run is about to read."""

from collections.abc import Callable, Sequence
from functools import partial

from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.select.targets import ResolvedTarget

_SPECS_WORTH_A_FORK = 6
_MOST_SOURCES = 2000  # their text is held until it is read


def parse_ahead(inputs: Inputs, targets: list[ResolvedTarget], modules: Sequence[str]) -> None:
    """It only saves time. `modules` are those that the caller will import next."""
    session, snapshot = inputs.session, inputs.snapshot
    paths = dict.fromkeys(path for target in targets for path in target.spec_paths(snapshot))
    specs = session.unparsed(paths, snapshot)
    sources = _unparsed_sources(inputs) if session.may_fork else []
    if len(specs) < _SPECS_WORTH_A_FORK and not sources:
        return
    from specdrift.pipeline.parallel import cache_ahead, usable_cores

    snapshot.prefetch(specs)
    if usable_cores(session) > 1:
        tasks: list[Callable[[], None]] = [partial(_parse_spec, inputs, path) for path in specs]
        for change in inputs.changes[:1] if sources else ():
            change.among(sources)  # which reads them, so that no worker needs a git of its own
        tasks += [partial(_parse_source, inputs, path) for path in sources]
        cache_ahead(session, tasks, modules)


def _unparsed_sources(inputs: Inputs) -> list[str]:
    """None where one file changed, or where the other core is wanted for a model's client."""
    if len(inputs.changed_paths) < 2 or any(map(inputs.models.uses_system_one, inputs.projects)):
        return []
    from specdrift.code.files import is_source, is_vendored

    paths = [path for path in inputs.changed_paths if is_source(path) and not is_vendored(path)]
    return inputs.code.unparsed(paths[:_MOST_SOURCES])


def _parse_spec(inputs: Inputs, path: str) -> None:
    spec = inputs.spec(path)
    if inputs.befores and spec.checked:
        from specdrift.evidence.search.requirement_index import postings_of

        postings_of(spec.checked, inputs.store)


def _parse_source(inputs: Inputs, path: str) -> None:
    from specdrift.code.files import is_test

    for source in filter(None, inputs.changes[0].sources(path)):
        _ = source.definitions
    if not is_test(path):
        from specdrift.code.surface.offers import surface_of

        surface_of(inputs.code, path)
