"""Giving another core what a run will soon need, while this one imports the later stages."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module

from specdrift.pipeline.inputs import Inputs
from specdrift.store import memo_key

# Enough to tell one change from the next.
_PATHS_COMPARED = 20
_MOST_PARSED = 60
_SOON_NEEDED = ("specdrift.pipeline.plan.shortlisting", "specdrift.judges.facts.judge")


@contextmanager
def head_start(inputs: Inputs) -> Iterator[Callable[[], None]]:
    """Yields what to call once the stages are imported. A wrong guess costs only a little time."""
    with ExitStack() as stack:
        may_ask = _may_ask(inputs)
        if not (may_ask or len(inputs.changed_paths) > 1) or not _is_worth_a_fork(inputs, may_ask):
            yield lambda: None
        elif may_ask:
            from specdrift.judges.systemone.client_process import client_started_early

            inputs.session.close()  # so that the fork shares neither git nor the store
            stack.enter_context(client_started_early())
            yield lambda: None
        else:
            from specdrift.pipeline.parallel import caching_ahead

            wait = stack.enter_context(caching_ahead(inputs.session, lambda: _parse(inputs)))

            def finish() -> None:
                for module in _SOON_NEEDED:
                    import_module(module)
                wait()

            yield finish


def _may_ask(inputs: Inputs) -> bool:
    return not inputs.options.dry_run and any(map(inputs.models.uses_system_one, inputs.projects))


def _is_worth_a_fork(inputs: Inputs, may_ask: bool) -> bool:
    """Code that was judged before is likely to be parsed, and to have its answers cached."""
    if not inputs.session.may_fork:
        return False
    snapshot = inputs.snapshot
    paths = [path for path in inputs.changed_paths[:_PATHS_COMPARED] if path in snapshot]
    content = list(map(snapshot.digest, paths)) or snapshot.identity
    judged = memo_key("judged", content, may_ask)
    if inputs.store.get(judged):
        return False
    inputs.store.put(judged, True)
    from specdrift.pipeline.parallel import usable_cores

    return usable_cores(inputs.session) > 1


def _parse(inputs: Inputs) -> None:
    """Only for the outlines of the changed files, which this memoises."""
    from specdrift.code.files import is_source
    from specdrift.repo.snapshot import Unreadable

    paths = list(filter(is_source, inputs.changed_paths))[:_MOST_PARSED]
    for code in (inputs.code, inputs.changes[0].before):
        code.load(paths)
        for path in paths:
            with suppress(Unreadable):
                _ = code.source(path).definitions
