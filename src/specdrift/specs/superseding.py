"""Markers such as "Supersedes 001-jobs FR-001", and the requirements that they retire."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from specdrift.model.problems import SpecdriftError
from specdrift.model.specs import Requirement, Spec
from specdrift.specs.discovery import target_name
from specdrift.specs.keywords import REQUIREMENT_PREFIXES, family_of
from specdrift.specs.markdown.inline import masked
from specdrift.text.patterns import has_any, lazy, word_set
from specdrift.text.phrases import listed

Name = tuple[str, str]  # a requirement's path and ID

_VERB = lazy(
    r"(?im)(?:^[-*+> \t]*|[.;:!?。|—–,][*_]*\s+|[(\[。]| - )[*_]*"
    r"(?:(?:this|it)(?: requirement)? )?(supersedes|supercedes|replaces)\b[*_]*:?[*_]*"
)
_HIDDEN = lazy(r"(?s)```.*?```|~~~.*?~~~|<!--.*?-->|~~.*?~~")
_LINK = lazy(r"\[([^\[\]]{1,200})\]\(([^()#\s]{0,300})[^()\s]{0,200}\)")
_END = lazy(
    r"[.!?][*_]*(?:\s|$)|[;|。—–]|: | - |,? (?:which|because|since)\b"
    r"|\n[ \t]*(?:\n|$|[-*+#>]|\d+\. |[A-Z][a-z]+:)"
)
_TOKEN = lazy(r'"[^"]+"|“[^”]+”|`[^`]* [^`]*`|[()\]]|[^\s,()\]"`*]+')
_ID = lazy(
    r"(?=.*\d)[A-Z][A-Za-z0-9]*(?:[-_.][A-Za-z0-9]+)*|(?i:req|n?fr|ac)-[\w.-]+"
    r"|\d+(?:\.\d+)+|\w+~[\w.~-]+|[a-z][\w-]*(?:\.[\w-]+)+"
)
_FILLERS = word_set(
    "and & the spec feature requirement requirements criterion old older earlier"
    " previous entirely fully"
)
_SUFFIXES = (".md", ".mdx", ".markdown")
_MOST_CHARACTERS = 600  # of one marker's citations


class Marker(NamedTuple):
    """One citation. "Supersedes FR-1 and FR-2" makes two."""

    newer: Name
    line: int
    file: str  # as written; empty where it names none
    id: str  # empty where it cites a whole file, which is a fault
    says_supersedes: bool  # the other verb, "replaces", also describes what code does


class MarkerFault(NamedTuple):
    marker: Marker
    what: str
    hint: str


def may_have_markers(text: str) -> bool:
    return has_any(text.lower(), ("supersedes", "supercedes", "replaces"))


def markers_in(spec: Spec) -> tuple[Marker, ...]:
    return tuple(marker for requirement in spec.checked for marker in _markers(requirement))


def _markers(requirement: Requirement) -> Iterator[Marker]:
    if not may_have_markers(requirement.text):
        return
    text = _HIDDEN.sub(lambda hidden: re.sub(r"[^\n]", " ", hidden[0]), requirement.text)
    newer = (requirement.span.path, requirement.id)
    for verb in _VERB.finditer(masked(text)):
        line = requirement.span.line + text.count("\n", 0, verb.start(1))
        rest = _LINK.sub(_unlinked, text[verb.end() : verb.end() + _MOST_CHARACTERS])
        end = _END.search(masked(rest))
        for file, cited in _citations(rest[: end.start()] if end else rest):
            yield Marker(newer, line, file, cited, verb[1].lower() != "replaces")


def _unlinked(link: re.Match[str]) -> str:
    label, address = link.groups()
    return f"{label} of {address}" if address and _is_id(label.strip("`*")) else label


def _citations(text: str) -> Iterator[tuple[str, str]]:
    """Nothing unless all of `text` cites: "FR-1 for admins" retires no more than a part."""
    tokens = list(_tokens(text))
    shape = "".join(kind for kind, _ in tokens)
    if shape == "f" or all(kind == "f" and _is_feature(word) for kind, word in tokens):
        yield from ((word, "") for _, word in tokens)
    for group in ("f?i++", "i++of"):
        if re.fullmatch(f"(?:{group})+", shape):
            for match in re.finditer(group, shape):
                own = tokens[match.start() : match.end()]
                file = next((word for kind, word in own if kind == "f"), "")
                yield from ((file, word) for kind, word in own if kind == "i")
            return


def _tokens(text: str) -> Iterator[tuple[str, str]]:
    """Each word with its kind: "i" for an ID, "f" for a file, and "o" for "of" and the like."""
    is_in_brackets = False
    for word in _TOKEN.findall(text):
        if word in (")", "]"):
            if not is_in_brackets:
                return
            is_in_brackets = False
        elif word.lower() in ("(", "of", "in", "from"):
            is_in_brackets = is_in_brackets or word == "("
            yield "o", word
        elif word[0] in '"“`':
            yield "f" if word[1:-1].lower().endswith(_SUFFIXES) else "i", word[1:-1]
        elif word.lower() not in _FILLERS:
            yield from _file_and_id(word.strip("_"))


def _file_and_id(word: str) -> list[tuple[str, str]]:
    file, mark, cited = word.rpartition("#")
    if not mark and (joined := re.fullmatch(r"(.+)[/:]([^/:]+)", word)) and _is_id(joined[2]):
        file, cited = joined.groups()
    if file:
        return [("f", file), ("i", cited)] if cited else [("f", file)]
    return [("i", word)] if _is_id(word) else [("f", re.sub(r"['’]s$", "", word))]


def _is_id(word: str) -> bool:
    return _ID.fullmatch(word) is not None and not word.lower().endswith(_SUFFIXES)


def _is_feature(word: str) -> bool:
    """Like `001-jobs` or `jobs.md`, which can be nothing but a spec."""
    return bool(re.search(r"(?:^|/)0\d\d+(?:[-_/]|$)", word)) or word.lower().endswith(_SUFFIXES)


def _is_numbered(word: str) -> bool:
    """Like `FR-3`, and unlike `3.2`, `session.expiry` or a name."""
    return _is_id(word) and re.match(r"[A-Z]|[a-z]+-\d", word) is not None


def marker_for(older: Name, paths: Sequence[str]) -> str:
    """What to write to retire `older`, where `paths` are all the specs."""
    path, cited = older
    file = target_name(path)
    if list(_tokens(file)) != [("f", file)] or _files_named(file, "", paths) != [path]:
        file = path if list(_tokens(path)) == [("f", path)] else f'"{path}"'
    quoted = f"“{cited}”" if '"' in cited else f'"{cited}"'
    return f"Supersedes {file} {cited if _is_id(cited) else quoted}."


def _files_named(written: str, source: str, paths: Sequence[str]) -> list[str]:
    """By a path, a run of its folders, or a feature's number."""
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(source), written))
    if exact := [path for path in paths if path == written] or [p for p in paths if p == beside]:
        return exact
    name = re.escape(re.sub(r"^(?:\.{0,2}/)+|/$", "", written))
    if written.isdecimal():
        name = rf"0*{written.lstrip('0')}(?:[-_][^/]*)?"
    pattern = re.compile(rf"(?i)(?:^|/){name}(?:/|\.\w+$|$)")
    return [path for path in paths if pattern.search(path) or target_name(path) == written]


class Citations:
    """Finds what markers cite. `specs` are the files that are checked, among all `documents`."""

    def __init__(
        self, specs: Sequence[str], documents: Sequence[str], read: Callable[[str], Spec]
    ) -> None:
        self._specs = specs
        self._documents = documents
        self._read = read

    def resolve(self, markers: Sequence[Marker]) -> tuple[dict[Name, Name], list[MarkerFault]]:
        """Each retired requirement with its successor. A faulty marker retires none."""
        cited: dict[Marker, Name] = {}
        faults: list[MarkerFault] = []
        for marker in markers:
            if not marker.id:
                faults += self._whole_file_faults(marker)
                continue
            found = self._cited_by(marker)
            if len(found) == 1:
                cited[marker] = found[0]
            elif found:
                places = listed([path for path, _ in found])
                example = marker_for(found[0], self._specs)
                hint = f"Name the spec too, as in `{example}`"
                faults.append(MarkerFault(marker, f"could mean the one in {places}", hint))
            elif self._is_meant_to_cite(marker) and not self._is_out_of_force(marker):
                hint = "Correct or remove the marker. `specdrift list` shows each ID."
                faults.append(MarkerFault(marker, "is no other requirement of any spec", hint))
        olders: dict[Name, list[Name]] = {}
        for marker, older in cited.items():
            olders.setdefault(marker.newer, []).append(older)
        retired = {}
        for marker, older in cited.items():
            if _leads_to(older, marker.newer, olders):
                hint = "Remove the marker from the older one."
                faults.append(MarkerFault(marker, "supersedes it in turn, making a cycle", hint))
            else:
                retired[older] = marker.newer
        return retired, faults

    def _whole_file_faults(self, marker: Marker) -> Iterator[MarkerFault]:
        """One line must not switch off a feature's every check from another file."""
        others = [path for path in self._files(marker, self._specs) if path != marker.newer[0]]
        live = next((spec for spec in self._parsed(others) if spec.requirements), None)
        is_feature = _is_feature(marker.file)
        if live and (is_feature or marker.says_supersedes):
            example = marker_for((live.path, live.requirements[0].id), self._specs)
            hint = (
                f"Name each requirement, as in `{example}` To retire them all,"
                f" put `Status: Superseded` under the title of {live.path}."
            )
            yield MarkerFault(marker, "is a whole spec and not a requirement", hint)
        elif is_feature and marker.says_supersedes and not self._files(marker, self._documents):
            yield MarkerFault(marker, "is no spec", "Correct or remove the marker.")

    def _cited_by(self, marker: Marker) -> list[Name]:
        source = marker.newer[0]
        if not marker.file and (own := self._defined(marker, [source])):
            return own
        found = self._defined(marker, self._files(marker, self._specs))
        # In a monorepo, each package may have a feature 001.
        shared = {name: len(posixpath.commonpath([source, name[0]])) for name in found}
        return [name for name in found if shared[name] == max(shared.values())]

    def _files(self, marker: Marker, paths: Sequence[str]) -> Sequence[str]:
        return _files_named(marker.file, marker.newer[0], paths) if marker.file else paths

    def _defined(self, marker: Marker, paths: Sequence[str]) -> list[Name]:
        wanted = _bare(marker.id)
        names = [(spec.path, r.id) for spec in self._parsed(paths) for r in spec.checked]
        return [name for name in names if _bare(name[1]) == wanted and name != marker.newer]

    def _parsed(self, paths: Sequence[str]) -> Iterator[Spec]:
        for path in paths:
            try:
                yield self._read(path)
            except SpecdriftError:
                continue  # its own target reports that

    def _is_meant_to_cite(self, marker: Marker) -> bool:
        """Not so in "Replaces SHA-1", "Replaces `req.body`" or "Supersedes RFC-7231"."""
        if _is_numbered(marker.id):
            specs = self._parsed(self._specs)
            families = {family_of(r.id) for spec in specs for r in spec.requirements}
            return family_of(marker.id) in families.union(REQUIREMENT_PREFIXES)
        names_a_spec = bool(marker.file and self._files(marker, self._specs))
        own = marker.newer[1]
        is_like_own = _is_id(marker.id) == _is_id(own) and not _is_numbered(own)
        return marker.says_supersedes and (names_a_spec or is_like_own)

    def _is_out_of_force(self, marker: Marker) -> bool:
        """Whether it is real, but is withdrawn already or lies in a file that is not checked."""
        files = self._files(marker, self._documents if marker.file else self._specs)
        if self._defined(marker, files):
            return True
        opening = re.compile(
            rf"(?im)^[^\w\n]*(?:x\] \W*)?(?:(?:requirement|uid)\W+|r\[)?{re.escape(marker.id)}"
            r"(?![\w.-]*\w)"
        )
        for spec in self._parsed(files):
            if not spec.requirements and marker.id[0].isdigit():
                return True  # a retired Kiro file, whose numbers are written nowhere
            if (spec.path, marker.id) != marker.newer and opening.search(spec.text):
                return True
        return False


def _bare(requirement_id: str) -> str:
    """OpenFastTrace's revision is no part of an ID."""
    return re.sub(r"(?<=\w)~\d+$", "", requirement_id).casefold()


def _leads_to(start: Name, end: Name, olders: dict[Name, list[Name]]) -> bool:
    seen, waiting = {start}, [start]
    while waiting:
        fresh = set(olders.get(waiting.pop(), ())) - seen
        seen |= fresh
        waiting += fresh
    return end in seen
