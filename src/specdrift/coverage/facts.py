"""Looking for each stated fact in the code."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from http import HTTPStatus
from itertools import chain
from pathlib import PurePosixPath

from specdrift.code.codebase import Codebase
from specdrift.code.files import (
    is_credentials,
    is_lock,
    is_source,
    is_test,
    is_vendored,
    searchable,
)
from specdrift.code.literals.values import HOLE
from specdrift.code.parsed.file import ParsedFile
from specdrift.code.parsed.file_set import FileSet, ParsedFiles
from specdrift.coverage.signs import Stated, stated_in
from specdrift.coverage.sites import FILES_TO_SEARCH, Placed, SiteSearch
from specdrift.coverage.traces import Traces
from specdrift.judges.facts.change.product import product_files
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.judge import read_all
from specdrift.judges.facts.matching import match
from specdrift.judges.facts.named.settings import Settings
from specdrift.judges.facts.stated.facts import Fact
from specdrift.judges.facts.wanted import may_be_found
from specdrift.model.coverage import AuditedFact
from specdrift.model.specs import Requirement
from specdrift.model.text import Span
from specdrift.text.words import squash

_SHORTEST_PIECE = 4
# Other Markdown, such as a prompt or a template, may be a part of the product.
_DESCRIBING = (
    r"(?i)(^|/)(specs?|openspec|steering|\.specify|docs?)/|specdrift\.|\.spec\.md$"
    r"|(^|/)(readme|changelog|agents|claude)\.|^(\..*|[^/]*)\.md$"
    r"|(^|/)(\.specdrift/|probes/.*\.(patch|diff)$)"  # canaries and probes quote specs and code
)
_FOR_AGENTS = r"^\.\w+/(skills|commands|agents|prompts)/"  # which a spec may be about
_BULKY = (".svg", ".map", ".log")  # text that is long, and that no one wrote


class FactFinder:
    def __init__(self, code: Codebase, specs: Sequence[str]) -> None:
        self._specs = specs
        self._code = code
        self._parsed = ParsedFiles(code)

    def find(
        self, requirement: Requirement, paths: Sequence[str], mapped: bool, beside: str
    ) -> Stated:
        """`beside` is the file that is tried first."""
        claim = ParsedClaim(requirement, read_all([requirement], self._code.store)[0], mapped)
        settings = self._code.once(
            (FactFinder, self._code.path_set(paths)), lambda: self._in(paths)
        )
        # `server.port` is read as itself, and then as each of its parts.
        readings: dict[str, list[Fact]] = defaultdict(list)
        for fact in claim.facts:
            if may_be_found(claim, fact):
                readings[fact.written].append(fact)
        search = SiteSearch(claim, settings.file_set, beside)
        matched, rest = {}, []
        for written, facts in readings.items():
            line = requirement.span.line + facts[0].line
            tried = dict.fromkeys([facts[0], facts[-1]])
            places = (self._place(claim, fact, settings, search) for fact in tried)
            if place := next(filter(None, places), None):
                matched[facts[0]] = AuditedFact(written, "matched", line, *place)
            else:
                rest.append(facts[0])
        search.save()
        # A scenario's set-up has no place to guard, but may name what the code has since lost.
        set_up = (fact for fact in claim.facts if fact.written not in readings)
        rest += (fact for fact in set_up if fact.distinct and fact.text and not fact.example)
        return stated_in(claim, matched, rest, self._traces)

    def _in(self, paths: Sequence[str]) -> Settings:
        return Settings(FileSet(self._parsed, product_files(self._code, None, paths) or paths))

    def _place(
        self, claim: ParsedClaim, fact: Fact, settings: Settings, search: SiteSearch
    ) -> Placed | None:
        for site in settings.named_by(claim, fact):
            if match(fact, site):
                return Placed(Span(site.file.path, site.line, site.line), guards=True)
        if placed := search.place(fact):
            return placed
        place = None
        if fact.role == "status":
            place = self._as_status_name(fact, settings.file_set)
        elif fact.kind != "number" and not fact.prose:
            place = self._as_file(fact) or self._as_text(fact, self._file_sets(claim, settings))
        return Placed(place) if place else None

    def _as_status_name(self, fact: Fact, file_set: FileSet) -> Span | None:
        """As in `StatusCode::NOT_FOUND` and `http.StatusNotFound`."""
        name = next((status.name for status in HTTPStatus if status == fact.number), None)
        if name is None:
            return None
        pattern = rf"(?i)status\w*\W{{0,2}}{name.replace('_', '_?')}\b"
        return _first_match(
            pattern, name, file_set.likeliest(["status", name], "", FILES_TO_SEARCH)
        )

    def _as_file(self, fact: Fact) -> Span | None:
        """A spec may name a file or folder of the repository itself."""
        path = self._paths_by_ending.get(fact.written.removeprefix("./").strip("/*"))
        return Span(path, 1, 1) if path and (fact.kind == "path" or fact.distinct) else None

    def _as_text(self, fact: Fact, file_sets: list[FileSet]) -> Span | None:
        """In a template, a build file, an expression or a longer string, which have no site."""
        parts = (part.strip(" _.:/*'\"") for part in re.split(rf"{HOLE}|\*", fact.text))
        piece = max(parts, key=len)
        if fact.kind == "path" and re.search(r"\w[._-]\w", name := piece.rpartition("/")[2]):
            piece = name  # code joins a file's name to its folder
        if len(piece) < _SHORTEST_PIECE and piece != fact.text:
            return None
        pattern = rf"(?i)(?<![a-z\d]){re.escape(piece)}(?![a-z\d])"
        files = (file_set.likeliest([piece], "", FILES_TO_SEARCH) for file_set in file_sets)
        return _first_match(pattern, piece, chain.from_iterable(files))

    def _file_sets(self, claim: ParsedClaim, settings: Settings) -> list[FileSet]:
        """A value in a test shows nothing of the product, unless the requirement is about tests."""
        file_sets = [settings.file_set] if claim.mapped else [settings.file_set, self._unsearched]
        is_about_tests = re.search(r"(?i)\btest(s|ing)?\b", claim.requirement.statement)
        return [*file_sets, self._tests] if is_about_tests else file_sets

    @cached_property
    def _traces(self) -> Traces:
        snapshot = self._code.snapshot
        product = [*searchable(snapshot.paths), *self._unsearched.paths]
        product += (path for path in snapshot.documents if re.search(_FOR_AGENTS, path))
        tests = list(filter(is_test, snapshot.paths))
        return Traces(FileSet(self._parsed, product), tests, self._specs)

    @cached_property
    def _tests(self) -> FileSet:
        paths = filter(is_source, filter(is_test, self._code.snapshot.paths))
        return FileSet(self._parsed, list(paths))

    @cached_property
    def _unsearched(self) -> FileSet:
        """Build files, templates and the like, in which requirements are not ranked."""
        paths = self._code.snapshot.paths
        left_out = (is_lock, is_vendored, is_credentials, is_test)
        rest = sorted(set(paths).difference(searchable(paths), self._specs))
        kept = [path for path in rest if not any(rule(path) for rule in left_out)]
        kept = [path for path in kept if not re.search(_DESCRIBING, path)]
        return FileSet(self._parsed, [path for path in kept if not path.endswith(_BULKY)])

    @cached_property
    def _paths_by_ending(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for path in self._code.snapshot.paths:
            for run in _runs_of(path.split("/")):
                found.setdefault(run, path)
            if is_source(path):
                found.setdefault(PurePosixPath(path).stem, path)  # a module's name
        return found


def _runs_of(parts: list[str]) -> Iterator[str]:
    for end in range(1, len(parts) + 1):
        yield from ("/".join(parts[start:end]) for start in range(end))


def _first_match(pattern: str, needle: str, files: Iterable[ParsedFile]) -> Span | None:
    """Among the lines that have `needle`."""
    for file in files:
        for line in file.lines_with(squash(needle)):
            if re.search(pattern, file.lines[line - 1]):
                return Span(file.path, line, line)
    return None
