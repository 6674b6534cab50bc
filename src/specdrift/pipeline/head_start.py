"""Starting a model's client on another core, while this one prepares the questions."""

from collections.abc import Iterator
from contextlib import contextmanager

from specdrift.pipeline.inputs import Inputs
from specdrift.store import memo_key

_PATHS_COMPARED = 20  # enough to tell one change from the next


@contextmanager
def head_start(inputs: Inputs) -> Iterator[None]:
    """For a run that is likely to send a request. A wrong guess costs only a little time."""
    from specdrift.judges.systemone.client_process import client_started_early
    from specdrift.pipeline.parallel import usable_cores

    if usable_cores(inputs.session) == 1 or inputs.options.dry_run or inputs.options.is_offline:
        yield
        return
    inputs.session.close()  # so that the fork shares neither git nor the store
    with client_started_early():
        yield


def will_ask(inputs: Inputs) -> bool:
    """Code that was judged before is likely to have its answers cached."""
    if not any(map(inputs.models.uses_system_one, inputs.projects)):
        return False
    snapshot = inputs.snapshot
    paths = [path for path in inputs.changed_paths[:_PATHS_COMPARED] if path in snapshot]
    judged = memo_key("judged", list(map(snapshot.digest, paths)) or snapshot.identity)
    if inputs.store.get(judged):
        return False
    inputs.store.put(judged, not inputs.options.dry_run)
    return True
