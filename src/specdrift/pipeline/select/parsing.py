"""Loading the specs of many targets at once."""

from contextlib import suppress

from specdrift.model.problems import SpecdriftError
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.select.targets import ResolvedTarget

# With fewer to parse, a fork costs more than it saves.
_WORTH_A_FORK = 6


def load_specs(inputs: Inputs, targets: list[ResolvedTarget]) -> None:
    """It only saves time: a spec that fails here is read again by the stage that reports it."""
    session, snapshot = inputs.session, inputs.snapshot
    paths = dict.fromkeys(path for target in targets for path in target.spec_paths(snapshot))
    unparsed = session.unparsed(paths, snapshot)
    if len(unparsed) < _WORTH_A_FORK or not session.may_fork:
        return
    from specdrift.pipeline.parallel import caching_ahead, usable_cores

    def parse(some: list[str]) -> None:
        snapshot.prefetch(some)
        for path in some:
            with suppress(SpecdriftError):
                inputs.spec(path)

    if usable_cores(session) > 1:
        with caching_ahead(session, lambda: parse(unparsed[::2])) as wait:
            parse(unparsed[1::2])
            wait()
