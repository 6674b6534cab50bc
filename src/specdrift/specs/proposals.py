"""What open OpenSpec proposals are about to change."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from specdrift.model.specs import Requirement, Spec
from specdrift.text.patterns import lazy

if TYPE_CHECKING:
    from specdrift.specs.markdown.document import Part

_DELTA = lazy(r"((?:.*/)?openspec/)changes/(?!archive/)([^/]+)/(specs/.+\.md)")


class Proposed(NamedTuple):
    spec_path: str
    requirement_id: str
    proposal: str  # the name of its folder
    wording: Requirement | None  # None where it removes the requirement


def proposal_files(paths: Sequence[str]) -> list[str]:
    return [path for path in paths if "openspec/changes/" in path and _DELTA.fullmatch(path)]


def is_beside_deltas(path: str) -> bool:
    """Whether it is a proposal's reasons, design or tasks, or is archived."""
    return "/openspec/changes/" in f"/{path}" and not _DELTA.fullmatch(path)


def spec_of(delta_path: str) -> str:
    """The spec that a delta is merged into when its proposal is archived."""
    return _DELTA.sub(r"\1\3", delta_path)


def with_proposed_specs(sorted_paths: list[str]) -> list[str]:
    """A change to a delta concerns its spec too."""
    specs = set(map(spec_of, proposal_files(sorted_paths)))
    return sorted(specs.union(sorted_paths)) if specs else sorted_paths


def proposed_changes(delta: Spec) -> tuple[Proposed, ...]:
    """The requirements that a delta adds, modifies or removes, each under its present name."""
    from specdrift.specs.markdown.document import Document

    path = _DELTA.fullmatch(delta.path)
    if not path:
        return ()
    named: dict[str, list[str]] = {}
    for part in Document(delta.path, delta.text).parts:
        if part.heading.depth <= 2:
            operation = part.title.lower().partition(" ")[0]
            named.setdefault(operation, []).extend(_requirement_names(part))
    renamed = named.get("renamed", [])  # each FROM is followed by its TO
    present_name = dict(zip(renamed[1::2], renamed[::2], strict=False))
    wordings = {requirement.id: requirement for requirement in delta.requirements}
    changes: dict[str, Requirement | None] = dict.fromkeys(named.get("removed", ()))
    for name in (*named.get("added", ()), *named.get("modified", ())):
        if name in wordings:
            changes[present_name.get(name, name)] = wordings[name]
    return tuple(
        Proposed(spec_of(delta.path), name, path[2], wording) for name, wording in changes.items()
    )


def _requirement_names(part: "Part") -> list[str]:
    """Those that a section has as headings, or lists as "FROM: `### Requirement: Login`"."""
    from specdrift.specs.formats.openspec import requirement_name
    from specdrift.specs.markdown.inline import plain

    lines = [line for b in part.blocks if b.kind == "text" for line in b.text.split("\n")]
    titles = [*(plain(_listed_title(line)) for line in lines), *(c.title for c in part.children)]
    return list(filter(None, map(requirement_name, titles)))


def _listed_title(line: str) -> str:
    title = re.sub(r"(?i)^\W{0,4}(?:from|to)\W{0,2}:\**", "", line).strip()
    if title.startswith("`"):
        title = title[1:].removesuffix("`")
    return title.lstrip("# ")
