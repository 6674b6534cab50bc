"""Parsing, on every core, the specs and changed files that a run is about to read."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.select.targets import ResolvedTarget

if TYPE_CHECKING:
    from specdrift.code.codebase import Codebase
    from specdrift.fork import Channel, Fork

_SPECS_WORTH_A_FORK = 6
_SAMPLED = 8  # specs
_MOST_SOURCES = 2000  # their text is held until it is read


class Sequel(NamedTuple):
    """What the two cores turn to after parsing a change."""

    modules: Sequence[str]  # this one imports them
    # The worker runs it, as the `then` of `cache_ahead`.
    serve: Callable[[Inputs, ResolvedTarget, "Channel", Callable[[], object]], None]


def parse_ahead(
    inputs: Inputs, targets: list[ResolvedTarget], sequel: Sequel | None
) -> "Fork | None":
    """It only saves time. It returns the worker that runs the sequel, if there is one.

    That worker is sent what the cache has gained about the changed files, and a few requirements.
    """
    session, snapshot = inputs.session, inputs.snapshot
    paths = dict.fromkeys(path for target in targets for path in target.spec_paths(snapshot))
    specs = session.unparsed(paths, snapshot)
    wanted = _sources(inputs, targets if specs else []) if session.may_fork else []
    sides = [inputs.code, *(change.before for change in inputs.changes[:1])] if wanted else []
    sources = [(code, path) for code in sides for path in code.unparsed(wanted)]
    worker = None
    if sources or len(specs) >= _SPECS_WORTH_A_FORK:
        for code in sides:  # here, so that a worker seldom needs a git of its own
            code.snapshot.prefetch(wanted, keep=bool(inputs.befores))
            code.load(wanted)
        then = partial(sequel.serve, inputs, targets[0]) if sequel and sources else None
        worker = _parse(inputs, specs, sources, sequel.modules if sequel else (), then)
    loaded = session.load_specs(paths, snapshot)
    if worker:
        entries = inputs.store.copy_new(key for code, path in sources for key in code.keys(path))
        worker.send((entries, [one for spec in loaded[:_SAMPLED] for one in spec.checked[:2]]))
    return worker


def _parse(
    inputs: Inputs,
    specs: list[str],
    sources: list[tuple["Codebase", str]],
    modules: Sequence[str],
    then: Callable[["Channel", Callable[[], object]], None] | None,
) -> "Fork | None":
    from specdrift.code.files import is_test
    from specdrift.pipeline.parallel import cache_ahead, usable_cores

    inputs.snapshot.prefetch(specs)
    if usable_cores(inputs.session) == 1:
        return None
    # The largest go first, so that no core is left waiting for one at the end.
    sizes = inputs.snapshot.sizes(specs)
    specs.sort(key=lambda path: -sizes.get(path, 0))
    ours = [partial(_parse_spec, inputs, path) for path in specs]
    theirs: list[partial[None]] = []
    for code, path in sources:
        # The facts judge reads the product's syntax trees, which cannot be handed over.
        (ours if is_test(path) else theirs).append(partial(_parse_source, inputs, code, path))
    return cache_ahead(inputs.session, ours, theirs, modules, then)


def _sources(inputs: Inputs, new_targets: list[ResolvedTarget]) -> list[str]:
    """The files that a change edits or, in a first full run, that a model will be sent."""
    may_ask = any(map(inputs.models.uses_system_one, inputs.projects))
    if inputs.befores:
        # A commit that asks a model wants the other core for its client.
        paths = [] if may_ask else inputs.changed_paths
    else:
        mapped = (target for target in new_targets if may_ask and target.is_mapped)
        paths = sorted({p for target in mapped for p in target.code_among(inputs.snapshot.paths)})
    if not paths:
        return []
    inputs.session.git.start_reader()
    from specdrift.code.data_files import without_data
    from specdrift.code.files import may_bear_on_specs
    from specdrift.code.languages import language_of

    paths = [path for path in paths if language_of(path) and may_bear_on_specs(path)]
    return without_data(inputs.code, paths[:_MOST_SOURCES])


def _parse_spec(inputs: Inputs, path: str) -> None:
    from specdrift.pipeline.select.retirement import markers_of

    spec = inputs.spec(path)
    markers_of(spec, inputs.snapshot, inputs.store)
    if inputs.befores and spec.checked:
        from specdrift.evidence.search.requirement_index import postings_of

        postings_of(spec.checked, inputs.store)


def _parse_source(inputs: Inputs, code: "Codebase", path: str) -> None:
    source = code.source(path)
    _ = source.definitions if inputs.befores else source.lines()
