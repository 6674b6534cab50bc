"""The requirements that a change bears on, with no judge at all."""

from specdrift.code.languages import language_of
from specdrift.model.results import Review
from specdrift.pipeline.inputs import read_inputs
from specdrift.pipeline.options import Detail, Options
from specdrift.pipeline.plan.planning import plan
from specdrift.pipeline.results import how_to_add_specs
from specdrift.pipeline.select.selection import select
from specdrift.pipeline.select.targets import possible_targets
from specdrift.pipeline.session import Session
from specdrift.text.phrases import listed


def review(session: Session, options: Options) -> Review:
    """With no scope given, it is of the working tree against HEAD."""
    if options.scope == "full":
        options = options._replace(diff="HEAD")
    inputs = read_inputs(session, options._replace(offline=True), Detail(every_target=True))
    planned = plan(select(inputs))
    errors, warnings = planned.diagnostics
    if not possible_targets(inputs.projects, inputs.snapshot, inputs.store):
        warnings += (f"No spec was found. {how_to_add_specs(inputs)}",)
    shortlist = planned.shortlist()  # which finds out what cannot be read
    omitted = filter(None, map(inputs.code.omitted.get, inputs.changed_paths))
    if unread := [f"{path} ({reason})" for path, reason in omitted if language_of(path)]:
        warnings += (f"These changed files were not read: {listed(unread)}.",)
    return Review(options.scope, shortlist, len(inputs.changed_paths), errors, warnings)
