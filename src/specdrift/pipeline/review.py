"""The requirements that a change bears on, with no judge at all."""

from specdrift.model.results import Review
from specdrift.pipeline.inputs import read_inputs
from specdrift.pipeline.options import Detail, Options
from specdrift.pipeline.plan.planning import plan
from specdrift.pipeline.results import how_to_add_specs
from specdrift.pipeline.select.selection import select
from specdrift.pipeline.select.targets import possible_targets
from specdrift.pipeline.session import Session


def review(session: Session, options: Options) -> Review:
    """With no scope given, it is of the working tree against HEAD."""
    if options.scope == "full":
        options = options._replace(diff="HEAD")
    inputs = read_inputs(session, options._replace(offline=True), Detail(every_target=True))
    planned = plan(select(inputs))
    errors, warnings = planned.diagnostics
    if not possible_targets(inputs.projects, inputs.snapshot, inputs.store):
        warnings += (f"No spec was found. {how_to_add_specs(inputs)}",)
    return Review(options.scope, planned.shortlist(), len(inputs.changed_paths), errors, warnings)
