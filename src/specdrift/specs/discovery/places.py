"""What a Markdown file's path says about whether it is a spec."""

import re
from functools import lru_cache
from typing import Literal

from specdrift.specs.assertion_files import VENDORED_FOLDERS
from specdrift.specs.discovery.product import is_product_path, words_of
from specdrift.text.patterns import word_set

# "folder": among specs. "name": named like one. "docs": where specs are sometimes kept.
# "product": named like a PRD or a story. "contract": a feature's contract or data model.
Place = Literal["folder", "name", "product", "contract", "docs", "elsewhere"]


SPEC_PLACES = ("folder", "name", "contract")
SPEC_FOLDERS = word_set(
    "spec specs .spec .specs specification specifications requirements reqs srs"
)
DOCS_FOLDERS = word_set("doc docs documentation design swdesign architecture")
TOOL_FOLDERS = word_set("openspec .kiro .specify .spec-workflow .claude .agent-os")
MAIN_FILES = word_set("spec requirements")
FRONT_PAGES = word_set("readme index _index")
_SPEC_NAMES = SPEC_FOLDERS | word_set("req protocol")
_FOREIGN_FOLDERS = VENDORED_FOLDERS | word_set(
    "demo demos __fixtures__ testdata test-data test tests __tests__ __snapshots__ external deps"
    " dist build target skill skills prompts steering i18n locales translations versioned_docs blog"
    " guides tutorials _bmad bmad-core web-bundles expansion-packs"
)
_UNSETTLED_FOLDERS = word_set(
    "old deprecated obsolete superseded changes proposal proposals draft drafts backlog planned"
    " future ideas plans tasks research notes reports checklists adr adrs decisions rfcs bugfixes"
    " seps peps keps audits issues meetings"
)
# Plans are no specs, but the PRDs and requirement lists that lie among them are.
_PLANNING_FOLDERS = word_set(".planning .taskmaster .bmad-output plans tasks")
# These count as any word of a folder's name, as in `example-projects`.
_FOREIGN_WORDS = word_set(
    "example examples sample samples fixture fixtures template templates archive archives archived"
)
_OTHER_DOCUMENTS = word_set(
    "changelog contributing license licence agents claude gemini skill copilot instructions"
    " plan plans tasks todo roadmap backlog ideas template proposal draft research notes quickstart"
    " checklist design decision decisions adr guide tutorial faq"
    " glossary example examples traceability implementation writing"
)
# These could be features among specs. Elsewhere, any of them in a name rules the file out.
_RECORDS = _OTHER_DOCUMENTS | word_set(
    "readme changes history news release releases governance conduct maintainers summary report"
    " review analysis audit status progress complete completion verification coverage matrix"
    " test tests testing"
)
# Among specs, `code-review.md` and `pricing-plans.md` may be features, so their content decides.
_AMBIGUOUS_NAMES = word_set("summary report review analysis plans")


def split(path: str) -> tuple[list[str], str]:
    """The folders and the name without its suffix, in lower case."""
    *folders, name = path.lower().split("/")
    return folders, name.rpartition(".")[0]


@lru_cache(maxsize=16_384)  # a run asks several times about each Markdown file
def place_of(path: str) -> Place | None:
    """None where no spec is looked for, whatever the file holds."""
    folders, name = split(path)
    if _is_capability(folders, name):
        return None if is_foreign(folders[: folders.index("openspec")], "") else "folder"
    if (depth := _feature_depth(folders, name)) and not is_foreign(folders[:depth], "spec"):
        return "contract"
    place = _place(folders, name)
    if place and is_foreign(folders, name):
        place = None
    return "product" if place not in ("folder", "name") and _is_product(folders, name) else place


def _is_capability(folders: list[str], name: str) -> bool:
    """Below `openspec/specs/`, a folder such as `reports` or `templates` names a capability."""
    if name != "spec" or "openspec" not in folders:
        return False
    below = folders[folders.index("openspec") + 1 :]
    is_archived = not {"archive", "archived"}.isdisjoint(below[1:2] if below[2:] else ())
    is_set_aside = is_archived or any(folder.startswith(("_", ".")) for folder in below)
    return below[:1] == ["specs"] and not is_set_aside


def _feature_depth(folders: list[str], name: str) -> int:
    """For a contract or a data model, how many of its folders lead to its feature. Otherwise 0."""
    if name == "data-model" and folders[-2:-1] == ["specs"]:
        return len(folders)
    depth = folders.index("contracts") if "contracts" in folders else 0
    is_contract = depth > 1 and folders[depth - 2] == "specs" and name not in FRONT_PAGES
    return depth if is_contract and _FOREIGN_WORDS.isdisjoint([name, *folders[depth:]]) else 0


def feature_spec(path: str) -> str | None:
    """The spec.md that a contract or a data model stands and falls with."""
    depth = _feature_depth(*split(path))
    return "/".join([*path.split("/")[:depth], "spec.md"]) if depth else None


def _is_product(folders: list[str], name: str) -> bool:
    if name in _OTHER_DOCUMENTS or not is_product_path(folders, name):
        return False
    # Below `.planning/` lie the records of past phases and milestones.
    if ".planning" in folders[:-1]:
        return False
    return not is_foreign([folder for folder in folders if folder not in _PLANNING_FOLDERS], name)


def _place(folders: list[str], name: str) -> Place | None:
    among_specs = not SPEC_FOLDERS.isdisjoint(folders)
    parent = folders[-1] if folders else ""
    words = words_of(name)
    if name in FRONT_PAGES:
        if among_specs:
            return "docs" if name == "readme" else "name"
        return "docs" if parent in ("swdesign", "design") else None
    if name == "design" and (among_specs or parent in DOCS_FOLDERS):
        return "docs"  # OpenFastTrace keeps requirements there.
    if words[-1] in _OTHER_DOCUMENTS and words[-1] not in _AMBIGUOUS_NAMES:
        return None
    if not among_specs and (words[0] in _OTHER_DOCUMENTS or words[0] == "test"):
        return None
    # A dated file is mostly a record of one day.
    if words[-1] in _AMBIGUOUS_NAMES or re.match(r"\d{4}-\d\d-\d\d", name):
        return "docs" if among_specs else None
    if among_specs:
        return "folder"
    if words[0] in _SPEC_NAMES or words[-1] in _SPEC_NAMES:
        return "name"
    if parent in DOCS_FOLDERS:
        return "docs"
    return None if names_record(name) else "elsewhere"


def names_record(name: str) -> bool:
    return not _RECORDS.isdisjoint(words_of(name))


def is_foreign(folders: list[str], name: str) -> bool:
    """Whether it lies among what is not this project's, or not settled."""
    for folder, below in zip(folders, [*folders[1:], ""], strict=False):
        if folder in TOOL_FOLDERS and below not in SPEC_FOLDERS:
            return True
        if folder.startswith(".") and folder not in TOOL_FOLDERS | SPEC_FOLDERS:
            return True
    # Directly below `specs/`, a folder such as `email-templates` or `tasks` names a feature.
    is_feature = name in MAIN_FILES and folders[-2:-1] == ["specs"]
    if is_feature and not re.fullmatch(r"_.*|template|example|archived?", folders[-1]):
        folders = folders[:-1]
    return any(
        folder in _FOREIGN_FOLDERS
        or folder in _UNSETTLED_FOLDERS
        or not _FOREIGN_WORDS.isdisjoint(words_of(folder))
        for folder in folders
    )
