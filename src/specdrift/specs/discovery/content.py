"""Whether a parsed file is a spec. A wrong pick causes false alarms, so doubt is no."""

import re
from collections.abc import Callable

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
from specdrift.text.patterns import lazy

_SEVERAL, _MANY = 3, 5  # requirements
_PREAMBLE_CHARACTERS = 600  # further down, a status is never the file's
# "Draft" is not among them: spec-kit writes it into every file, and nobody changes it.
_NOT_BUILT = lazy(
    r"(?im)^(?:[-*> ]{0,4}status[* ]{0,3}:|#{2,3} status:?\s+)[*\"' ]{0,4}"
    r"(?:planned|proposed|not started|superseded|rejected)\b(?!\W+(?:in )?part)"
)
_OPENING_ID = lazy(r"(?m)^(?:#{2,6} |[-*] )?\**([A-Z]+)[A-Z-]*\d")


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
    if place in ("product", "name") and len(spec.checked) >= _MANY and _is_called_one(spec):
        return True
    if spec.format in ("rfc2119", "prose"):
        return _is_normative_prose(spec, place)
    if place in places.SPEC_PLACES:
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
    status = _NOT_BUILT.search(_preamble(spec))
    if status and _opens_requirement(spec, spec.text[: status.start()]):
        return not all(_NOT_BUILT.search(each.text) for each in spec.requirements)
    return bool(spec.requirements) and not status


def _opens_requirement(spec: Spec, text: str) -> bool:
    """Even one that is withdrawn. A status below it is its own, and not the file's."""
    if marker := MARKED_FORMATS.get(spec.format):
        return bool(re.search(f"(?m)^(?:{marker})", text[text.find("\n##") :]))
    families = {family_of(requirement.id) for requirement in spec.requirements}
    return spec.format != "prose" and not families.isdisjoint(_OPENING_ID.findall(text))


def _preamble(spec: Spec) -> str:
    return spec.text[:_PREAMBLE_CHARACTERS]


def _is_called_one(spec: Spec) -> bool:
    name = split(spec.path)[1]
    return not places.names_record(name) and product.is_called_one(name, spec.text)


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
