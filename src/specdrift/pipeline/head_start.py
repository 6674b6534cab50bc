"""Guessing, before the questions are known, whether a run will have to ask System One."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from specdrift.pipeline.inputs import Inputs
from specdrift.store import memo_key

# Enough to tell one change from the next.
_PATHS_COMPARED = 20


@contextmanager
def head_start(inputs: Inputs) -> Iterator[None]:
    """Have another core load the client meanwhile. A wrong guess costs only a little time."""
    with ExitStack() as stack:
        if inputs.session.may_fork and _may_ask(inputs):
            # Code that was judged before is likely to have its answers cached.
            judged = _content_key(inputs)
            if not inputs.store.get(judged):
                from specdrift.judges.systemone.client_process import client_started_early
                from specdrift.pipeline.parallel import usable_cores

                if usable_cores(inputs.session) > 1:
                    inputs.session.close()  # so that the fork shares neither git nor the store
                    stack.enter_context(client_started_early())
                inputs.store.put(judged, True)
        yield


def _may_ask(inputs: Inputs) -> bool:
    return not inputs.options.dry_run and any(map(inputs.models.uses_system_one, inputs.projects))


def _content_key(inputs: Inputs) -> str:
    snapshot = inputs.snapshot
    paths = [path for path in inputs.changed_paths[:_PATHS_COMPARED] if path in snapshot]
    return memo_key("judged", list(map(snapshot.digest, paths)) or snapshot.identity)
