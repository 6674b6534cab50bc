"""Which files are specs, when no config says. A wrong pick causes false alarms, so doubt is no."""

import re
from collections.abc import Callable, Sequence

from specdrift.model.globs import MARKDOWN
from specdrift.model.specs import Level, Spec
from specdrift.specs.discovery import places, product
from specdrift.specs.discovery.places import Place, place_of, split
from specdrift.specs.formats import MARKED_FORMATS
from specdrift.specs.keywords import (
    REQUIREMENT_PREFIXES,
    capital_level,
    declares_keywords,
    family_of,
    formal_level,
    stated_level,
)
from specdrift.specs.patterns import lazy
from specdrift.specs.proposals import is_beside_deltas, proposal_files
from specdrift.text.phrases import plural

_ASSERTION_SUFFIX = ".spec.md"
_SPEC_PLACES = ("folder", "name", "contract")
_SEVERAL, _MANY = 3, 5  # requirements
_PREAMBLE_CHARACTERS = 600  # further down, a status is that of one requirement
# "Draft" is not among them: spec-kit writes it into every file, and nobody changes it.
_NOT_BUILT = lazy(
    r"(?im)^(?:[-*> ]{0,4}status[* ]{0,3}:|#{2,3} status:?\s+)[*\"' ]{0,4}"
    r"(?:planned|proposed|not started|superseded|rejected)\b"
)
_EDITION = lazy(r"(.*/)(\d{4}-\d\d-\d\d)/")


def spec_candidates(paths: Sequence[str]) -> list[str]:
    """The files that may be specs, by path alone. Give it all of the repository's paths."""
    found = [
        path
        for path in paths
        if path[-9:].lower().endswith(MARKDOWN) and not is_assertion_file(path) and place_of(path)
    ]
    return _latest_editions(_without_companions(found))


def specs_in_named_folder(paths: Sequence[str]) -> list[str]:
    """Of the Markdown files in a folder that a user says holds specs, those that may be one."""
    found = [p for p in paths if not (places.is_working_paper(p) or is_beside_deltas(p))]
    return _without_companions(found)


def how_to_name_specs(paths: Sequence[str]) -> str:
    """What to do where none was discovered among `paths`."""
    if deltas := proposal_files(paths):
        folder = deltas[0].partition("openspec/changes/")[0] + "openspec/changes"
        return (
            f"{folder} holds {plural(len(deltas), 'delta spec')}, which may not be built yet."
            " Move those that are into force with `openspec archive NAME`,"
            f" or check them where they are: `specdrift init {folder}/NAME`."
        )
    return "Name your Markdown specs or their folder: `specdrift init docs/api.md`."


def is_in_spec_place(path: str) -> bool:
    """Whether a candidate is worth parsing whatever its text looks like."""
    return place_of(path) in (*_SPEC_PLACES, "product")


def _without_companions(paths: list[str]) -> list[str]:
    """Beside a feature's spec.md or requirements.md lie its plan and notes."""
    main = {path for path in paths if split(path)[1] in places.MAIN_FILES}
    features = {path.rpartition("/")[0] for path in main if "specs" in split(path)[0][:-1]}
    return [
        p for p in paths if p in main or not _is_under(p, features) or place_of(p) == "contract"
    ]


def _is_under(path: str, folders: set[str]) -> bool:
    while path := path.rpartition("/")[0]:
        if path in folders:
            return True
    return False


def _latest_editions(paths: list[str]) -> list[str]:
    """Of `spec/2024-11-05/` and `spec/2025-06-18/`, only the second is in force."""
    editions = {path: (m[1], m[2]) for path in paths if (m := _EDITION.match(path))}
    latest = dict(sorted(editions.values()))
    return [p for p in paths if p not in editions or latest[editions[p][0]] == editions[p][1]]


def is_spec(spec: Spec, is_cited: Callable[[Spec], bool] = lambda _: False) -> bool:
    """The less a file's place says, the more its content must.

    `is_cited` says whether the source is tagged with its IDs. It is asked only as a last resort.
    """
    if not is_in_force(spec):
        return False
    place = place_of(spec.path)
    if place == "contract":
        return True
    if place == "product" and product.is_unstarted_story(spec.path, _preamble(spec)):
        return False
    is_named = place in ("product", "name") and product.is_product_path(*split(spec.path))
    if is_named and (product.lists_requirements(spec.path, spec.text) or _has_numbered_list(spec)):
        return True
    if spec.format in ("rfc2119", "prose"):
        return _is_normative_prose(spec, place)
    if place in _SPEC_PLACES:
        return True
    if place == "elsewhere" and len(spec.requirements) < _SEVERAL:
        return False
    if spec.format in MARKED_FORMATS:
        return True
    # Plans and reports number their items too, but few of those items have a keyword.
    stated = _count(stated_level if place in ("docs", "product") else formal_level, spec)
    if stated >= 2 and 2 * stated >= len(spec.requirements):
        return True
    # Reports and plans list acceptance criteria and findings, which code may cite too.
    families = {family_of(requirement.id) for requirement in spec.requirements}
    return not families.isdisjoint(set(REQUIREMENT_PREFIXES) - {"AC"}) and is_cited(spec)


def is_in_force(spec: Spec) -> bool:
    return bool(spec.requirements) and not _NOT_BUILT.search(_preamble(spec))


def _preamble(spec: Spec) -> str:
    return spec.text[:_PREAMBLE_CHARACTERS]


def _has_numbered_list(spec: Spec) -> bool:
    numbered = [r for r in spec.requirements if family_of(r.id) in REQUIREMENT_PREFIXES]
    return sum(requirement.explicit_id for requirement in numbered) >= 2


def _is_normative_prose(spec: Spec, place: Place | None) -> bool:
    folders, name = split(spec.path)
    if place == "folder":
        is_main = name in places.MAIN_FILES or folders[-1] in places.SPEC_FOLDERS
        return is_main or _count(formal_level, spec) > 0
    if place in ("name", "product"):
        is_main = name in ("spec", "specification") and len(folders) <= 1
        return is_main or _count(formal_level, spec) >= _SEVERAL
    return declares_keywords(spec.text) and _count(capital_level, spec) >= _MANY


def _count(level_of: Callable[[str], Level | None], spec: Spec) -> int:
    return sum(level_of(requirement.statement) is not None for requirement in spec.requirements)


def is_assertion_file(path: str) -> bool:
    return path[-len(_ASSERTION_SUFFIX) :].lower() == _ASSERTION_SUFFIX


def assertion_files(paths: Sequence[str]) -> list[str]:
    return [
        path
        for path in paths
        if is_assertion_file(path) and places.VENDORED_FOLDERS.isdisjoint(split(path)[0])
    ]


def target_name(path: str) -> str:
    """A short name: `auth` for `docs/specs/auth.md` and for `openspec/specs/auth/spec.md`."""
    folders, name = split(path)
    generic = places.SPEC_FOLDERS | places.DOCS_FOLDERS | places.TOOL_FOLDERS | places.FRONT_PAGES
    names = [*folders, name.removesuffix(".spec")]
    chosen = next((name for name in reversed(names) if name not in generic), "spec")
    return re.sub(r"[^\w-]+", "-", chosen).strip("-") or "spec"
