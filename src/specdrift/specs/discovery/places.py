"""What a Markdown file's path says about whether it is a spec."""

import re
from functools import lru_cache
from typing import Literal

# "folder": among specs. "name": named like one. "docs": where specs are sometimes kept.
Place = Literal["folder", "name", "docs", "elsewhere"]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


SPEC_FOLDERS = _words("spec specs .spec .specs specification specifications requirements reqs srs")
DOCS_FOLDERS = _words("doc docs documentation design swdesign architecture")
TOOL_FOLDERS = _words("openspec .kiro .specify .spec-workflow .claude .agent-os")
MAIN_FILES = _words("spec requirements")
FRONT_PAGES = _words("readme index _index")
VENDORED_FOLDERS = _words(
    "node_modules bower_components vendor vendored third_party third-party thirdparty"
    " site-packages venv .venv"
)
_SPEC_NAMES = SPEC_FOLDERS | _words("req protocol")
_FOREIGN_FOLDERS = VENDORED_FOLDERS | _words(
    "demo demos __fixtures__ testdata test-data test tests __tests__ __snapshots__ external deps"
    " dist build target skill skills prompts steering i18n locales translations versioned_docs blog"
    " guides tutorials"
)
_UNSETTLED_FOLDERS = _words(
    "old deprecated obsolete superseded changes proposal proposals draft drafts backlog planned"
    " future ideas plans tasks research notes reports checklists adr adrs decisions rfcs bugfixes"
    " seps peps keps audits issues meetings"
)
# These count as any word of a folder's name, as in `example-projects`.
_FOREIGN_WORDS = _words(
    "example examples sample samples fixture fixtures template templates archive archives archived"
)
_OTHER_DOCUMENTS = _words(
    "changelog contributing license licence agents claude gemini skill copilot instructions"
    " plan plans tasks todo roadmap backlog ideas template proposal draft research notes quickstart"
    " checklist design decision decisions adr guide tutorial faq"
    " glossary example examples traceability implementation writing"
)
_WORKING_PAPERS = _words("tasks todo plan proposal research quickstart checklist changelog")
# These could be features among specs. Elsewhere, any of them in a name rules the file out.
_RECORDS = _OTHER_DOCUMENTS | _words(
    "readme changes history news release releases governance conduct maintainers summary report"
    " review analysis audit status progress complete completion verification coverage matrix"
    " test tests testing"
)
# Among specs, `code-review.md` may be a feature, so its content decides.
_AMBIGUOUS_NAMES = _words("summary report review analysis")


def split(path: str) -> tuple[list[str], str]:
    """The folders and the name without its suffix, in lower case."""
    *folders, name = path.lower().split("/")
    return folders, name.rpartition(".")[0]


def is_working_paper(path: str) -> bool:
    return split(path)[1] in _WORKING_PAPERS


@lru_cache(maxsize=16_384)  # a run asks several times about each Markdown file
def place_of(path: str) -> Place | None:
    """None where no spec is looked for, whatever the file holds."""
    folders, name = split(path)
    place = _place(folders, name)
    return place if place and not _is_foreign(folders, name) else None


def _place(folders: list[str], name: str) -> Place | None:
    among_specs = not SPEC_FOLDERS.isdisjoint(folders)
    parent = folders[-1] if folders else ""
    words = _words_of(name)
    if name in FRONT_PAGES:
        if among_specs:
            return "docs" if name == "readme" else "name"
        return "docs" if parent in ("swdesign", "design") else None
    if name == "design" and (among_specs or parent in DOCS_FOLDERS):
        return "docs"  # OpenFastTrace keeps requirements there.
    if words[-1] in _OTHER_DOCUMENTS:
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
    return "elsewhere" if _RECORDS.isdisjoint(words) else None


def _words_of(name: str) -> list[str]:
    return re.split(r"[-_. ]+", name)


def _is_foreign(folders: list[str], name: str) -> bool:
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
        or not _FOREIGN_WORDS.isdisjoint(_words_of(folder))
        for folder in folders
    )
