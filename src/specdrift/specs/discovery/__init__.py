"""Which files may be specs, when no config says. `content` has the last word."""

import re
from collections.abc import Sequence

from specdrift.model.globs import MARKDOWN
from specdrift.specs.assertion_files import is_assertion_file
from specdrift.specs.discovery import places
from specdrift.specs.discovery.places import place_of, split
from specdrift.specs.proposals import is_beside_deltas, proposal_files
from specdrift.text.patterns import lazy, word_set
from specdrift.text.phrases import plural

_WORKING_PAPERS = word_set("tasks todo plan proposal research quickstart checklist changelog")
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
    found = [p for p in paths if not (split(p)[1] in _WORKING_PAPERS or is_beside_deltas(p))]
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
    return place_of(path) in (*places.SPEC_PLACES, "product")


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


def target_name(path: str) -> str:
    """A short name: `auth` for `docs/specs/auth.md` and for `openspec/specs/auth/spec.md`."""
    folders, name = split(path)
    generic = places.SPEC_FOLDERS | places.DOCS_FOLDERS | places.TOOL_FOLDERS | places.FRONT_PAGES
    names = [*folders, name.removesuffix(".spec")]
    chosen = next((name for name in reversed(names) if name not in generic), "spec")
    return re.sub(r"[^\w-]+", "-", chosen).strip("-") or "spec"
