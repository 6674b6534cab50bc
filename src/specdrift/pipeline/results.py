"""The parts of a result that every run has, whether or not it found anything to judge."""

from specdrift.model.problems import Problem
from specdrift.model.results import Result
from specdrift.pipeline.diagnostics import Collector, Diagnostics
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.select.selection import Selected
from specdrift.pipeline.select.unread import unread_configs


def empty_result(selected: Selected) -> Result:
    return completed(Result(selected.inputs.options.scope), selected, selected.diagnostics)


def completed(result: Result, selected: Selected, diagnostics: Diagnostics) -> Result:
    inputs, options = selected.inputs, selected.inputs.options
    notes = Collector(diagnostics)
    if options.scope != "range":
        notes.warn(*unread_configs(inputs))
    # A run that checked nothing passes only if the change, or the shard, had nothing to check.
    may_be_empty = selected.is_spare_shard or (inputs.befores and not options.keys)
    if not (result.verdicts or may_be_empty or notes.diagnostics.errors):
        notes.fail(_nothing_to_check(inputs))
    errors, warnings = notes.diagnostics
    return result._replace(
        errors=errors,
        warnings=warnings,
        dry_run=options.dry_run,
        spec_changes=selected.spec_changes,
    )


def how_to_add_specs(inputs: Inputs) -> str:
    if config := inputs.projects[0].path:
        return f"Name your specs under [targets] in {config}."
    from specdrift.specs.discovery import how_to_name_specs

    return how_to_name_specs(inputs.snapshot.documents)


def _nothing_to_check(inputs: Inputs) -> Problem:
    if keys := inputs.options.keys:
        hint = "A MAY is not asked, and --staged and --diff check only what the change concerns."
        return Problem("usage", f"This run does not check {', '.join(keys)}.", hint)
    if paths := inputs.options.paths:
        message = f"No check concerns {', '.join(paths)}."
        return Problem("usage", message, "`specdrift list` shows what is checked.")
    if any(project.targets for project in inputs.projects):
        message = "There is nothing to check: every target is planned, optional or empty."
        return Problem("config", message, "`specdrift list` shows each requirement.")
    message = "There is nothing to check: no config names a spec, and none was discovered."
    return Problem("config", message, how_to_add_specs(inputs))
