"""Guessing, before the questions are known, whether a run will have to ask System One."""

from collections.abc import Iterator
from contextlib import contextmanager

from specdrift.pipeline.inputs import Inputs
from specdrift.store import memo_key

# Enough to tell one change from the next.
_PATHS_COMPARED = 20


@contextmanager
def head_start(inputs: Inputs) -> Iterator[None]:
    """Have another core load the client meanwhile. A wrong guess costs only a little time."""
    if inputs.session.may_fork and _may_ask(inputs) and _is_new(inputs):
        from specdrift.judges.systemone.client_process import client_started_early
        from specdrift.pipeline.parallel import usable_cores

        if usable_cores(inputs.session) > 1:
            inputs.session.close()  # so that the fork shares neither git nor the store
            with client_started_early():
                yield
            return
    yield


def _may_ask(inputs: Inputs) -> bool:
    return not inputs.options.dry_run and any(map(inputs.models.uses_system_one, inputs.projects))


def _is_new(inputs: Inputs) -> bool:
    """Whether this code is judged for the first time. If not, its answers are likely cached."""
    snapshot = inputs.snapshot
    paths = [path for path in inputs.changed_paths[:_PATHS_COMPARED] if path in snapshot]
    key = memo_key("judged", list(map(snapshot.digest, paths)) or snapshot.identity)
    if inputs.store.get(key):
        return False
    inputs.store.put(key, True)
    return True
