"""The facts judge: a change's events are linked to requirements, and named settings compared."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from specdrift.code.change import Change
from specdrift.code.codebase import Codebase
from specdrift.code.parsed.file_set import FileSet, ParsedFiles
from specdrift.judges.facts.change.changes import ParsedChange, TargetChange
from specdrift.judges.facts.change.events import Events
from specdrift.judges.facts.change.product import product_files
from specdrift.judges.facts.change.records import WithoutRecords
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.link.lost_checks import lost_checks
from specdrift.judges.facts.link.lost_facts import lost_facts
from specdrift.judges.facts.link.lost_features import lost_features
from specdrift.judges.facts.link.scores import Link, Weights, weighed
from specdrift.judges.facts.link.weights import WEIGHTS
from specdrift.judges.facts.named.codes import swapped_codes
from specdrift.judges.facts.named.settings import Settings, may_name, subjects_of_settings
from specdrift.judges.facts.named.standing import Past
from specdrift.judges.facts.named.stated_values import StatedValues
from specdrift.judges.facts.reporting import report
from specdrift.judges.facts.request import Claim
from specdrift.judges.facts.stated.facts import Fact, StatedFacts
from specdrift.model.evidence import FactsReport, Finding
from specdrift.model.specs import Requirement
from specdrift.store import Store, memo_key
from specdrift.text.words import STOP_WORDS, pieces, squash

if TYPE_CHECKING:
    from specdrift.judges.facts.lists.unlisted import GrownSets

_UNREAD = StatedFacts((), (), (), english=True)
_FILES_PER_STEP = 24


class _TargetCode:
    """What is worked out about one list of paths, which all unmapped targets share."""

    def __init__(
        self,
        paths: Sequence[str],
        product: Sequence[str],
        parsed: ParsedFiles,
        change: ParsedChange | None,
    ) -> None:
        self.paths = paths
        self.whole = Settings(FileSet(parsed, product))
        self.change = TargetChange(change, product) if change else None
        self.touched = Settings(self.change.touched) if self.change else self.whole
        self.events = Events(self.change) if self.change else None
        self.past = Past(self.change) if self.change else None

    @cached_property
    def grown_sets(self) -> "GrownSets | None":
        if not (self.change and any(hunk.new.lines for hunk in self.change.hunks)):
            return None
        from specdrift.judges.facts.lists.unlisted import GrownSets

        return GrownSets(self.change)


class FactsJudge:
    def __init__(self, code: Codebase, change: Change | None) -> None:
        self._store = code.store
        self._files = WithoutRecords(code, change)
        self._change = ParsedChange(change, self._files) if change else None
        self._code: _TargetCode | None = None
        self._stated: dict[str, StatedFacts] = {}

    def judge(
        self, claims: Sequence[Claim], paths: Sequence[str], mapped: bool
    ) -> list[FactsReport]:
        """A report for each claim of one target, whose code is `paths`."""
        parsed, code = self._prepared(claims, paths, mapped)
        reports = _reports(parsed, code)
        added = code.grown_sets.unlisted(parsed) if code.grown_sets else {}
        return [
            report._replace(findings=(*report.findings, *added.get(claim, ())))
            for claim, report in zip(parsed, reports, strict=True)
        ]

    def links(self, claims: Sequence[Claim], paths: Sequence[str], mapped: bool) -> list[Link]:
        """Every link, however weak: what the weights are fitted to."""
        return list(_links(*self._prepared(claims, paths, mapped), weights={}))

    def preparing(self, paths: Sequence[str]) -> Iterator[object]:
        """Read a change before its claims are known, a step at a time and likeliest first."""
        code = self._code_at(paths)
        if code.change is None:
            return
        yield self._subjects
        yield code.grown_sets and code.grown_sets.growths
        yield code.touched.file_set.spellings
        if not code.change.whole.only_adds_files:
            yield code.change.removals
            hunks = sorted(code.change.hunks, key=lambda hunk: not hunk.is_one_for_one)
            yield from (hunk.edits for hunk in hunks)

    def warming_up(self, paths: Sequence[str], sample: Sequence[Requirement]) -> Iterator[object]:
        """The same, for what is less often needed. Reading `sample` compiles the patterns."""
        yield from (read_all([requirement], self._store) for requirement in sample)
        for start in range(0, len(paths), _FILES_PER_STEP):
            yield self._files.squashed_texts(paths[start : start + _FILES_PER_STEP])

    def near(self, claims: Sequence[Claim], mapped: bool) -> list[Requirement]:
        """Those that are read for their facts."""
        return [claim.requirement for claim in claims if mapped or self._is_near(claim)]

    def unread(self, requirements: Sequence[Requirement]) -> list[Requirement]:
        """Those whose facts are not cached. The rest are loaded, in one query of the store."""
        by_key = dict(zip(map(_key, requirements), requirements, strict=True))
        self._stated |= self._store.get_many(by_key)
        return [requirement for key, requirement in by_key.items() if key not in self._stated]

    def settings(self, paths: Sequence[str]) -> Settings:
        """The product's code among `paths`, as it is now."""
        return self._code_at(paths).whole

    def _code_at(self, paths: Sequence[str]) -> _TargetCode:
        if self._code is None or self._code.paths != paths:
            self._code = self._read(paths)
        return self._code

    def _prepared(
        self, claims: Sequence[Claim], paths: Sequence[str], mapped: bool
    ) -> tuple[list[ParsedClaim], _TargetCode]:
        code = self._code_at(paths)
        near = self.near(claims, mapped)
        stated = dict(zip(map(id, near), read_all(near, self._store, self._stated), strict=True))
        parsed = [self._parse(c, stated.get(id(c.requirement), _UNREAD), mapped) for c in claims]
        return parsed, code

    def _is_near(self, claim: Claim) -> bool:
        """A large change shares some value with most of a repository's requirements, by chance."""
        now, _, relevance, is_wanted = claim
        if self._change is None or is_wanted or relevance or claim.is_reworded:
            return True
        return may_name(now.text, self._subjects)

    @cached_property
    def _subjects(self) -> list[list[str]]:
        """The settings that the change assigns and, if it is small, each word that it loses."""
        change = self._change
        assert change
        hunks = change.hunks(change.product_paths) if change.is_small else []
        lost = {token.lower() for hunk in hunks for token in hunk.lost_tokens}
        lost.update(word for route in change.lost_routes.values() for word in pieces(route))
        settings = subjects_of_settings(hunk.new.text for hunk in change.additions)
        settings += map(list, {handler.words for handler in change.lost_handlers})
        return settings + [[word] for word in lost - STOP_WORDS if squash(word)[1:].isalnum()]

    def _read(self, paths: Sequence[str]) -> _TargetCode:
        files = self._files
        if self._change is None:
            return _TargetCode(paths, product_files(files.code, None, paths) or paths, files, None)
        parsed, change = self._change, self._change.change
        product = product_files(files.code, change, paths) or paths
        # A target may map files that would otherwise be taken for tests or vendored code.
        if also := parsed.paths.intersection(product).difference(change.product_paths):
            parsed = ParsedChange(Change(change.before, change.after, change.paths, also), files)
        return _TargetCode(paths, product, files, parsed)

    def _parse(self, claim: Claim, stated: StatedFacts, mapped: bool) -> ParsedClaim:
        now, before, relevance, _ = claim
        if self._change is None or not claim.is_reworded:
            return ParsedClaim(now, stated, mapped, relevance)
        return ParsedClaim(now, stated, mapped, relevance, partial(self._facts_of, before))

    def _facts_of(self, requirement: Requirement | None) -> tuple[Fact, ...]:
        return read_all([requirement], self._store)[0].facts if requirement else ()


def _reports(claims: Sequence[ParsedClaim], code: _TargetCode) -> list[FactsReport]:
    # Otherwise only the changed files matter, and reading them names those that are unread.
    if code.change is None or any(claim.reworded for claim in claims):
        code.whole.file_set.name_unread()
    findings: dict[ParsedClaim, list[Finding]] = {claim: [] for claim in claims}
    for link in _links(claims, code, WEIGHTS):
        if finding := weighed(link, WEIGHTS):
            findings[link.claim].append(finding)
    for claim, swapped in swapped_codes(claims, code.touched, code.change):
        findings[claim].append(swapped)
    stated = StatedValues(claims)
    return [
        report(claim, findings[claim], code.whole, code.touched, code.past, stated)
        for claim in claims
    ]


def _key(r: Requirement) -> str:
    return memo_key("stated facts", (r.span.path, r.id, r.headings, r.text, r.context))


def read_all(
    requirements: Sequence[Requirement], store: Store, loaded: Mapping[str, StatedFacts] = {}
) -> list[StatedFacts]:
    keys = list(map(_key, requirements))
    known = {key: loaded[key] for key in keys if key in loaded}
    known |= store.get_many(key for key in keys if key not in known)
    for key, requirement in zip(keys, requirements, strict=True):
        if key not in known:
            from specdrift.judges.facts.stated.reader import read_requirement

            known[key] = read_requirement(requirement)
            store.put(key, known[key])
    return [known[key] for key in keys]


def _links(claims: Sequence[ParsedClaim], code: _TargetCode, weights: Weights) -> Iterator[Link]:
    claims = [claim for claim in claims if claim.stated.statements]
    if claims and code.change and code.events and not code.change.whole.only_adds_files:
        yield from lost_facts(claims, code.events, weights)
        yield from lost_checks(claims, code.change, weights)
        yield from lost_features(claims, code.change, weights)
