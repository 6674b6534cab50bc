"""The commands, flags, routes, config keys and environment variables that no spec mentions."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from specdrift.code.files import searchable
from specdrift.code.surface.offers import surface_of
from specdrift.code.word_index import raw_texts
from specdrift.judges.facts.wanted import BUILT_IN_FLAGS
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.new_surface import SpecWords, may_offer
from specdrift.pipeline.plan.jobs import TargetJob
from specdrift.pipeline.select.targets import without_excluded
from specdrift.repo.snapshot import Snapshot

_KINDS = ("command", "flag", "route", "config_key", "environment_variable")
# What builds or tests the product, such as `vite.config.ts`, has settings of its own.
_TOOLING = (
    r"(?i)(^|/)([\w.-]+\.(config|setup)[\w.-]*\.[cm]?[jt]s|build\.rs|(setup|noxfile)\.py)$"
    r"|(^|[/_.-])(tests?|test(util|helper)s?|harness|mocks?|e2e|bench|seeds?)[/_.-]"
    r"|(?-i:[a-z]Test(s|ing)?[A-Z/])|(^|/)(archived?|attic|conformance|compliance)/"
    r"|(^|/)(xtask|fuzz|hack|evals?|spikes?|experiments?|prototypes?|fastlane|packaging)/"
    r"|\.gradle(\.kts)?$|(^|/)ios/[^/]+\.rb$"
)
_PROGRAM_STARTS = ("main", "__main__", "cli", "app", "server")
_FOR_TESTS = r"(^|_)(TEST|TESTING|E2E)(_|$)"
# Spec Kit and Kiro give a feature a folder, where its design and contracts are beside this file.
# `is_design` will not do: it takes archived changes too, and misses an unnumbered folder.
_FEATURE_SPEC = r"(.*specs/.+/)(spec|requirements)\.md"


def unmentioned(
    inputs: Inputs, jobs: Sequence[TargetJob], specs: Sequence[str]
) -> dict[str, list[int]]:
    """By path, their positions in `surface_of`. Each name is given once."""
    words = SpecWords(inputs, also=_beside(specs, inputs.snapshot.paths))
    found: dict[str, list[int]] = {}
    seen = set()
    for path in _product(inputs, jobs):
        for position, (kind, name, *_) in enumerate(surface_of(inputs.code, path)):
            if kind in _KINDS and name not in BUILT_IN_FLAGS and (kind, name) not in seen:
                seen.add((kind, name))
                if not words.speak_of(name) and not _is_for_others(inputs, path, kind, name):
                    found.setdefault(path, []).append(position)
    return found


def _product(inputs: Inputs, jobs: Sequence[TargetJob]) -> list[str]:
    """The files whose names users meet."""
    mapped = {path for job in jobs if job.target.is_mapped for path in job.code_paths}
    # Code that no target maps is the likeliest to lack a spec.
    is_narrowed = inputs.options.targets and all(job.target.is_mapped for job in jobs)
    others = [] if is_narrowed else searchable(inputs.snapshot.paths)
    for project in inputs.projects:
        others = without_excluded(project, others)
    offering = filter(may_offer, mapped.union(others))
    paths = sorted(path for path in offering if not re.search(_TOOLING, path))
    inputs.code.load(paths)
    programs = (path for path, text in raw_texts(inputs.snapshot, paths) if b"__main__" in text)
    scripts = {path for path in programs if _is_loose(path, inputs.snapshot)} - mapped
    if 2 * len(scripts) >= len(paths):
        return paths  # they are the product
    return [path for path in paths if path not in scripts]


def _is_loose(path: str, snapshot: Snapshot) -> bool:
    """Python that is in no package and is not named as a program's start is."""
    file = PurePosixPath(path)
    if file.suffix != ".py" or file.stem in _PROGRAM_STARTS:
        return False
    return not any(str(folder / "__init__.py") in snapshot for folder in file.parents)


def _beside(specs: Sequence[str], paths: Sequence[str]) -> list[str]:
    """The other files of each feature's folder."""
    folders = tuple(found[1] for spec in specs if (found := re.fullmatch(_FEATURE_SPEC, spec)))
    return [path for path in paths if path.startswith(folders)]


def _is_action(path: str) -> bool:
    return PurePosixPath(path).name in ("action.yml", "action.yaml")


def _is_for_others(inputs: Inputs, path: str, kind: str, name: str) -> bool:
    """A variable for the tests, an action's input, or one that is set for another program."""
    if kind != "environment_variable":
        return False
    if re.search(_FOR_TESTS, name):
        return True
    if name.startswith("INPUT_") and any(map(_is_action, inputs.snapshot.paths)):
        return True
    pattern = rf"""(?i:env\w*)(\.|\[["']){re.escape(name)}["'\]]* = """
    return re.search(pattern, inputs.code.source(path).text) is not None
