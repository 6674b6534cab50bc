"""The commands, flags, routes, config keys and environment variables that no spec mentions."""

from collections.abc import Sequence

from specdrift.code.files import searchable
from specdrift.code.surface.offers import surface_of
from specdrift.judges.facts.wanted import BUILT_IN_FLAGS
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.new_surface import SpecWords, may_offer
from specdrift.pipeline.plan.jobs import TargetJob

_KINDS = ("command", "flag", "route", "config_key", "environment_variable")


def unmentioned(
    inputs: Inputs, jobs: Sequence[TargetJob], words: SpecWords
) -> dict[str, list[int]]:
    """By path, their positions in `surface_of`. Each name is given once."""
    mapped = {path for job in jobs if job.target.is_mapped for path in job.code_paths}
    # Code that no target maps is the likeliest to lack a spec.
    is_narrowed = inputs.options.targets and all(job.target.is_mapped for job in jobs)
    others = () if is_narrowed else searchable(inputs.snapshot.paths)
    paths = sorted(filter(may_offer, mapped.union(others)))
    inputs.code.load(paths)
    found: dict[str, list[int]] = {}
    seen = set()
    for path in paths:
        for position, (kind, name, *_) in enumerate(surface_of(inputs.code, path)):
            if kind in _KINDS and name not in BUILT_IN_FLAGS and (kind, name) not in seen:
                seen.add((kind, name))
                if not words.mention(name):
                    found.setdefault(path, []).append(position)
    return found
