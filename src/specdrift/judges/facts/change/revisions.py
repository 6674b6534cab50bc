"""The values and names that a change took away, each with what took its place."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from specdrift.code.parsed.file import ParsedFile, Site
from specdrift.judges.facts.change.hunks import Atom, ParsedHunk, ParsedSide

_REFERENCE = r"[$@:.]?[A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)*"
# A field's name, as Go declares it or as most other languages do.
_FIELD = r"^(\w+) +\S+ +`|(\w+)\??\s*(?::[^:]|[;=,)]|\{ *get|$)"
_QUALIFIER = r"(?:\w+(?:\.|::))*[$@]?$"


class Revision(NamedTuple):
    """A site with neither text nor amount is a name, which may stand for a constant."""

    old: Site
    new: Site | None
    hunk: ParsedHunk


class LostName(NamedTuple):
    name: str
    start: int
    successor: str  # the name in its place, if there is one
    new_start: int
    hunk: ParsedHunk
    file: ParsedFile

    @property
    def site(self) -> Site:
        return self.file.name_at(self.start, self.name)

    @property
    def is_member(self) -> bool:
        """Whether it is chosen from a type, as in `Status.Active` or `.active`."""
        before = self.file.code[max(0, self.start - 40) : self.start]
        is_called = self.file.code.startswith("(", self.start + len(self.name))
        return not is_called and re.search(r"(\b[A-Z]\w*| )(\.|::)$", before) is not None

    @property
    def is_variant(self) -> bool:
        """Whether it is a renamed case of an enum, whose name libraries show in lower case."""
        file, line = self.file, self.file.line_at(self.start)
        opens_line = file.code[file.starts[line - 1] : self.start].strip() in ("", "case")
        headers = file.headers(line)[:1] if self.successor and opens_line else ()
        return any("enum" in file.lines[header - 1].split() for header in headers)


class WireName(NamedTuple):
    field: Site
    name: str


def revisions_in(hunk: ParsedHunk) -> Iterator[Revision]:
    yield from _rebound(hunk)
    by_key = {_key_in(site): site for _, come in hunk.edits for site in _sites(come)}
    for gone, come in hunk.edits:
        olds, news = _sites(gone), _sites(come)
        if len(olds) + len(news) < 2 and gone and come:
            olds = olds or _reference(hunk.old.file, gone)
            news = news or _reference(hunk.new.file, come)
        successors: list[Site | None] = [*news]
        if len(olds) != len(news):
            starts_alike = gone and come and gone[0].site and come[0].site and olds[0].text
            successors = [news[0] if starts_alike else None, *[None] * len(olds)][: len(olds)]
        for old, new in zip(olds, successors, strict=True):
            if key := _key_in(old):  # lines that came in beside it may have shifted the rest
                new = by_key.get(key, None if new and _key_in(new) else new)
            if new and (not _same_place(old, new) or _closed_the_gap(new, hunk)):
                new = None
            yield Revision(old, new, hunk)
            for pair in zip(old.embedded(), new.embedded() if new else (), strict=False):
                if pair[0].amount != pair[1].amount:
                    yield Revision(*pair, hunk)


def _rebound(hunk: ParsedHunk) -> Iterator[Revision]:
    """A diff sees no loss where a key gets a new value, and the old one is kept beside it."""
    given = {s for gone, come in hunk.edits if len(come) > len(gone) for s in _sites(come)}
    if not (given and hunk.is_one_for_one):
        return
    taken = {site for gone, _ in hunk.edits for site in _sites(gone)}
    news = _by_label(hunk.new)
    for label, old in _by_label(hunk.old).items():
        if old not in taken and (new := news.get(label)) in given:
            yield Revision(old, new, hunk)


def _by_label(side: ParsedSide) -> dict[str, Site]:
    """The values that are bound to a name which has no other."""
    sites = side.file.sites(side.lines[0], side.lines[-1]) if side.file else []
    bound = [site for site in sites if site.use.whole]
    counts = Counter(site.use.label for site in bound)
    return {site.use.label: site for site in bound if counts[site.use.label] == 1}


def names_lost_in(hunk: ParsedHunk) -> Iterator[LostName]:
    for gone, come in hunk.edits:
        for position, atom in enumerate(gone):
            if _is_name(atom) and (file := hunk.old.file):
                new = come[position] if len(gone) == len(come) else None
                successor = (str(new.key), new.start) if new and _is_name(new) else ("", 0)
                yield LostName(str(atom.key), atom.start, *successor, hunk, file)


def _key_in(site: Site) -> str:
    """The name in a string such as `DAILY=7`."""
    name, equals, _ = (site.text or "").partition("=")
    return name if equals and " " not in name and "?" not in name else ""


def _is_name(atom: Atom) -> bool:
    return isinstance(atom.key, str) and (atom.key[0].isalpha() or atom.key[0] == "_")


def _sites(atoms: list[Atom]) -> list[Site]:
    return [atom.site for atom in atoms if atom.site]


def _reference(file: ParsedFile | None, atoms: list[Atom]) -> list[Site]:
    start, end = atoms[0].start, atoms[-1].end
    if file is None or not re.fullmatch(_REFERENCE, file.code[start:end]):
        return []
    qualifier = re.search(_QUALIFIER, file.code[max(0, start - 60) : start])
    return [file.mention(start - len(qualifier[0] if qualifier else ""), end)]


def _closed_the_gap(new: Site, hunk: ParsedHunk) -> bool:
    """Whether it is the next item of a list that lost one."""
    before, after = hunk.old.text, hunk.new.text
    return not hunk.keeps_its_length and before.count(new.written) >= after.count(new.written)


def _same_place(old: Site, new: Site) -> bool:
    """In rewritten lines, brackets and commas line up by chance."""
    if old.use.role != new.use.role:
        return False
    if (old.use.role, old.use.label) == (new.use.role, new.use.label) and old.use.label:
        return True
    ours, theirs = _words_around(old), _words_around(new)
    return old.use.whole or 2 * len(ours & theirs) >= len(ours | theirs)


def _words_around(site: Site) -> set[str]:
    file = site.file
    before = file.code[file.starts[site.line - 1] : site.start]
    after = file.code[site.end : file.starts[file.line_at(site.end - 1)] - 1]
    return set(re.findall(r"\w+", f"{before} {after}"))


def wire_names_added(hunk: ParsedHunk) -> Iterator[WireName]:
    old, file = hunk.old.file, hunk.new.file
    if old is None or file is None or not file.syntax.wire_name or '"' not in hunk.new.text:
        return
    for line in hunk.new.lines:
        renames = re.search(file.syntax.wire_name, file.lines[line - 1])
        if renames is None or f'"{renames[1]}"' in old.code or re.search(renames.re, hunk.old.text):
            continue
        # The field is on the annotation's own line or on the next.
        for number, text in enumerate(file.lines[line - 1 : line + 1], line):
            field = re.search(_FIELD, re.sub(r"#?\[[^\]]*\]$|@[\w:]+\([^)]*\)", "", text.strip()))
            if field:
                name = field[1] or field[2]
                if _was_declared(name, hunk):
                    start = file.starts[number - 1] + text.rfind(
                        name, 0, None if field[2] else text.find("`")
                    )
                    yield WireName(file.name_at(start, name), renames[1])
                break


def _was_declared(name: str, hunk: ParsedHunk) -> bool:
    old = hunk.old.file
    if old is None or hunk.definition[1] is None:
        return False
    return (
        re.search(rf"\b{name}\b", old.source.excerpt(old.definition_at(hunk.old.line).span))
        is not None
    )
