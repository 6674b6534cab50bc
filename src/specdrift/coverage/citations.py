"""The tests and code that cite each requirement, and the tags that cite none."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from specdrift.code.codebase import Codebase
from specdrift.code.files import is_source, is_test, is_vendored
from specdrift.code.source import Source
from specdrift.coverage.tags import Tag, id_key, name_key, names_in, tags_in
from specdrift.model.coverage import TagFault
from specdrift.model.specs import Requirement, Spec
from specdrift.model.text import Span
from specdrift.specs.discovery import target_name
from specdrift.specs.superseding import Name
from specdrift.text.offsets import indent_of, line_finder
from specdrift.text.words import stems

_FEWEST_WORDS = 3  # a shorter name is in many tests by chance
_CHARS_AROUND = 300
_CLEAR_LEAD = 2  # words in common, by which one requirement must lead the others of its ID
_NUMBERED = (r"(?:feature|spec)\W{0,3}(\d+)", r"\b(\d++)[ /:]+[a-z]+-\d")
_TO_DO = r"\b(?:TODO|FIXME)\b"
# The line that starts a test which is commented out, or is skipped whatever the conditions.
_IDLE = (
    r"(?:#|//|/\*) *(?:(?:async )?(?:def|fn|func) \w+\(|(?:it|test)\([\"'`])"
    r"|(?:it|test|describe|test\.describe)\.(?:skip|todo|fixme)\([\"'`]"
    r"|x(?:it|test|describe)\b *[(\"']"
    r"|@(?:pytest\.mark\.skip|unittest\.skip|Disabled|Ignore)\b"
)
_ABOVE_A_TEST = ("#", "//", "/*", "*", "@")  # its comments and annotations
_FEATURE_LABEL = r"Feature(?<=\bFeature): *[\w-]+, Property"  # Kiro's
_FILES_AT_ONCE = 200


class Cited(NamedTuple):
    tests: dict[Name, list[Span]]
    code: dict[Name, list[Span]]
    strays: list[tuple[Span, int, int, TagFault]]


def find_citations(code: Codebase, specs: Sequence[Spec]) -> Cited:
    index, cited = _CitableIndex(specs), Cited({}, {}, [])
    for source in _sources(code):
        file = _CitingFile(source, index)
        for tag in file.tags():
            line = file.line_at(tag.start)
            place = Span(source.path, line, line)
            meant = file.meant_by(tag)
            if len(meant) == 1:
                is_in_test = tag.start >= file.tests_start if tag.verifies is None else tag.verifies
                name = (meant[0].span.path, meant[0].id)
                places = (cited.tests if is_in_test else cited.code).setdefault(name, [])
                if place not in places[-1:]:
                    places.append(place)
            elif meant and tag.form != "name" and tag.start >= file.tests_start:
                cited.strays.append((place, tag.start, tag.end, "ambiguous"))
            elif not meant and index.is_lost(tag):
                cited.strays.append((place, tag.start, tag.end, "unknown"))
    return cited._replace(strays=list(dict.fromkeys(cited.strays)))


def _sources(code: Codebase) -> Iterator[Source]:
    paths = [
        path
        for path in code.snapshot.paths
        if (is_source(path) or path.endswith((".feature", ".bats"))) and not is_vendored(path)
    ]
    for start in range(0, len(paths), _FILES_AT_ONCE):
        read = code.read(paths[start : start + _FILES_AT_ONCE])
        # Sorted, or the order of a report would depend on what this run had loaded already.
        yield from (source for path in sorted(read) if isinstance(source := read[path], Source))


class _CitableIndex:
    """The requirements of every spec, by each ID and name that may cite them."""

    def __init__(self, specs: Sequence[Spec]) -> None:
        self.by_key: dict[str, list[Requirement]] = defaultdict(list)
        self.features = {spec.path: _feature(spec.path) for spec in specs}
        self.words_of = cache(_words_of)
        self._families = set()
        # A spec also has IDs that are not checked, such as those of success criteria.
        self._written = {
            tag.key for spec in specs for tag in tags_in(spec.text) if not tag.key[:1].isdigit()
        }
        for requirement in (r for spec in specs for r in spec.checked):
            titles = [s.text.partition("\n")[0].strip("#*- ") for s in requirement.scenarios]
            names = map(name_key, [requirement.id, *titles])
            keys = {name for name in names if name.count(" ") + 1 >= _FEWEST_WORDS}
            if requirement.explicit_id or requirement.id[:1].isdigit():
                keys.add(id_key(requirement.id))
                self._families.add(_family(id_key(requirement.id)))
            for key in keys:
                self.by_key[key].append(requirement)

    def is_lost(self, tag: Tag) -> bool:
        """Whether it is meant as a citation, though no requirement answers to it."""
        if tag.form == "name" or tag.key in self._written:
            return False
        family = _family(tag.key)
        # One letter before a number, as in T-1170, is more often a ticket.
        is_like_an_id = len(family) > 1 and family != tag.key and family in self._families
        return tag.form == "tag" or is_like_an_id


class _CitingFile:
    def __init__(self, source: Source, index: _CitableIndex) -> None:
        self._source = source
        self._text = source.text
        self._index = index
        self._mentions: dict[str, list[int]] = {}
        self.line_at = line_finder(source.text)

    @cached_property
    def tests_start(self) -> int:
        """The offset from which the file is tests."""
        source = self._source
        if is_test(source.path) or not is_source(source.path):
            return 0
        syntax = source.language and source.language.syntax
        inline = (
            re.search(syntax.inline_tests, self._text) if syntax and syntax.inline_tests else None
        )
        return inline.start() if inline else len(self._text)

    def tags(self) -> list[Tag]:
        names = names_in(self._text) if self.tests_start < len(self._text) else ()
        known = (t for t in names if t.key in self._index.by_key and t.start >= self.tests_start)
        tags = (tag for tag in (*tags_in(self._text), *known) if not self._is_unwritten(tag))
        return sorted(tags, key=lambda tag: tag.start)

    def _is_unwritten(self, tag: Tag) -> bool:
        """In a note of work to do, or in a test that never runs."""
        before = self._text[max(0, tag.start - _CHARS_AROUND) : tag.start].rpartition("\n")[2]
        return bool(re.search(_TO_DO, before)) or self.line_at(tag.start) in self._idle_lines

    @cached_property
    def _idle_lines(self) -> set[int]:
        """Each such test with what stands above it and what is indented under it."""
        lines, idle = self._text.split("\n"), set[int]()
        for found in re.finditer(rf"\n[ \t]*+(?:{_IDLE})", f"\n{self._text}"):
            first = last = self.line_at(found.start())
            if found.start() < self.tests_start or first in idle:
                continue
            depth, is_annotation = indent_of(lines[first - 1]), found[0].lstrip()[0] == "@"
            while first > 1 and lines[first - 2].lstrip().startswith(_ABOVE_A_TEST):
                first -= 1
            # A comment goes on to its end, and an annotation to the line that it is for.
            while last < len(lines) and lines[last - 1].lstrip().startswith(_ABOVE_A_TEST):
                if not (is_annotation or lines[last].lstrip().startswith(_ABOVE_A_TEST)):
                    break
                last += 1
            while last < len(lines) and (not lines[last].strip() or indent_of(lines[last]) > depth):
                last += 1
            idle.update(range(first, last + 1))
        return idle

    def meant_by(self, tag: Tag) -> list[Requirement]:
        """Every feature has its own FR-001 or 1.2, so the file must show which it means."""
        rivals = self._index.by_key.get(tag.key, [])
        line_end = self._text.find("\n", tag.start) % (len(self._text) + 1)
        nearness = [self._nearness(rival.span.path, line_end) for rival in rivals]
        nearest = max(nearness, default=-2)
        label = max((start for start in self._labels if start < tag.start), default=-2)
        if tag.form == "tag" and tag.key[:1].isdigit() and label > nearest:
            return []  # it is under the name of a feature that has no such requirement
        if len(rivals) < 2:
            return rivals
        rivals = [r for r, near in zip(rivals, nearness, strict=True) if near == nearest]
        if len(rivals) == 1:
            return rivals
        around = self._text[max(0, tag.start - _CHARS_AROUND) : tag.end + _CHARS_AROUND]
        words = {word for word in stems(f"{self._source.path} {around}") if word.isalpha()}
        shared = [len(words & self._index.words_of(r.span.path, r.statement)) for r in rivals]
        best, second = sorted(shared, reverse=True)[:2]
        is_clear = best >= second + _CLEAR_LEAD and best >= 2 * second
        return [rivals[shared.index(best)]] if is_clear else rivals

    @cached_property
    def _labels(self) -> list[int]:
        return [found.start() for found in re.finditer(_FEATURE_LABEL, self._text)]

    @cached_property
    def _lowered(self) -> str:
        return self._text.replace("İ", "i").lower()  # the one letter that would move the offsets

    @cached_property
    def _feature_numbers(self) -> set[str]:
        return {n.lstrip("0") for way in _NUMBERED for n in re.findall(way, self._lowered)}

    def _nearness(self, spec: str, line_end: int) -> int:
        """Highest for the feature that was named last, up to the end of the tag's line."""
        if spec not in self._mentions:
            self._mentions[spec] = [-2, *self._mentions_of(self._index.features[spec])]
        mentions = self._mentions[spec]
        return mentions[bisect_left(mentions, line_end) - 1]

    def _mentions_of(self, feature: "_Feature") -> Iterator[int]:
        """The pattern is slow and there may be hundreds, so it is tried only where it may start."""
        name, digits, pattern = feature
        if pattern.search(f" feature {self._source.path}"):
            yield -1
        if name in self._lowered or (digits and digits.lstrip("0") in self._feature_numbers):
            end = 0
            for start in sorted({*self._openings, *self._starts(re.escape(digits or name))}):
                if start >= end and (found := pattern.match(self._text, start)):
                    end = found.end()
                    yield start

    @cached_property
    def _openings(self) -> list[int]:
        return self._starts("feature|spec|capability")

    def _starts(self, pattern: str) -> list[int]:
        return [found.start() for found in re.finditer(pattern, self._lowered)]


def _words_of(spec: str, statement: str) -> set[str]:
    return set(stems(f"{target_name(spec)} {statement}"))


class _Feature(NamedTuple):
    name: str
    digits: str  # that its name starts with
    pattern: re.Pattern[str]  # how a test gives it: "003-jobs", "spec 003", "Feature: jobs"


def _feature(spec: str) -> _Feature:
    name = target_name(spec).rpartition("/")[2]
    ways = [rf"(?:feature|specs?|capability)\W{{1,4}}{re.escape(name)}"]
    if re.search(r"[-_]", name):
        ways.append(re.escape(name))
    if number := re.match(r"(\d+)[-_]", name):
        ways.append(rf"(?:feature|spec)\W{{0,3}}0*{int(number[1])}")
        ways.append(rf"{number[1]}(?=[ /:]+[A-Z]+-\d)")
    pattern = re.compile(rf"(?i)(?<![\w-])(?:{'|'.join(ways)})(?![\w-])")
    return _Feature(name.lower(), number[1] if number else "", pattern)


def _family(key: str) -> str:
    """`fr` for FR-001, and nothing for 1.2."""
    return re.sub(r"(?:^|-)\d.*", "", key)
