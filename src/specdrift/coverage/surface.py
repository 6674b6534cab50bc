"""The commands, flags, routes, config keys and environment variables that no spec mentions."""

import re
from collections.abc import Sequence

from specdrift.code.files import searchable
from specdrift.code.surface.offers import surface_of
from specdrift.judges.facts.wanted import BUILT_IN_FLAGS
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.new_surface import SpecWords, may_offer
from specdrift.pipeline.plan.jobs import TargetJob

_KINDS = ("command", "flag", "route", "config_key", "environment_variable")
# What builds or tests the product, such as `vite.config.ts`, has settings of its own.
_TOOLING = (
    r"(?i)(^|/)(\w+\.(config|setup)[\w.-]*\.[cm]?[jt]s|build\.rs|(setup|noxfile)\.py)$"
    r"|(^|[/_.-])(tests?|test(util|helper)s?|mocks?)[/_.-]"
)


def unmentioned(
    inputs: Inputs, jobs: Sequence[TargetJob], words: SpecWords
) -> dict[str, list[int]]:
    """By path, their positions in `surface_of`. Each name is given once."""
    mapped = {path for job in jobs if job.target.is_mapped for path in job.code_paths}
    # Code that no target maps is the likeliest to lack a spec.
    is_narrowed = inputs.options.targets and all(job.target.is_mapped for job in jobs)
    others = () if is_narrowed else searchable(inputs.snapshot.paths)
    offering = filter(may_offer, mapped.union(others))
    paths = sorted(path for path in offering if not re.search(_TOOLING, path))
    inputs.code.load(paths)
    found: dict[str, list[int]] = {}
    seen = set()
    for path in paths:
        for position, (kind, name, *_) in enumerate(surface_of(inputs.code, path)):
            if kind in _KINDS and name not in BUILT_IN_FLAGS and (kind, name) not in seen:
                seen.add((kind, name))
                if not words.mention(name) and not _is_passed_on(inputs, path, kind, name):
                    found.setdefault(path, []).append(position)
    return found


def _is_passed_on(inputs: Inputs, path: str, kind: str, name: str) -> bool:
    """A variable that the code sets is a setting of the program that it starts."""
    if kind != "environment_variable":
        return False
    pattern = rf"""(?i:env\w*)(\.|\[["']){re.escape(name)}["'\]]* = """
    return re.search(pattern, inputs.code.source(path).text) is not None
