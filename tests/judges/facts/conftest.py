import json
import os
from functools import partial
from textwrap import dedent

import pytest

from specdrift.code.change import Change
from specdrift.code.codebase import Codebase, FileCache
from specdrift.evidence.search.shortlist import Shortlist
from specdrift.judges.facts.claims import Relevance
from specdrift.judges.facts.judge import FactsJudge
from specdrift.judges.facts.request import Claim
from specdrift.repo.git import Git
from specdrift.repo.listing import Listing
from specdrift.repo.snapshot import Snapshot
from specdrift.specs.parse import parse_spec
from specdrift.store import Store


class Bench:
    """Judges files held in memory. A spec is Markdown, or a sentence that becomes REQ-1."""

    def __init__(self, git):
        self._git = git

    def snapshot(self, files):
        contents = {path: dedent(text).encode() for path, text in files.items() if text is not None}
        return Snapshot(self._git, Listing(b"", 1)).with_contents(contents)

    def requirements(self, spec):
        text = dedent(spec) if "\n" in spec else f"- **REQ-1**: {spec}\n"
        return parse_spec("docs/spec.md", text).requirements

    def _judged(self, spec, files, old_files=None, old_spec=None, paths=None, mapped=True):
        store = Store()
        code = Codebase(self.snapshot(files), FileCache(store))
        everything = sorted({*files, *(old_files or ())})
        edit = None
        if old_files is not None:
            changed = [path for path in everything if files.get(path) != old_files.get(path)]
            edit = Change(Codebase(self.snapshot(old_files), FileCache(store)), code, changed)
        earlier = {r.id: r for r in self.requirements(old_spec or spec)} if edit else {}
        requirements = self.requirements(spec)
        assert requirements
        listed = Shortlist(edit, edit.paths, requirements).matches if edit else []
        places = {m.number: Relevance(place, m.strength, m.lead) for place, m in enumerate(listed)}
        claims = [Claim(r, earlier.get(r.id), places.get(n)) for n, r in enumerate(requirements)]
        judge, target = FactsJudge(code, edit), (claims, paths or everything, mapped)
        return Findings(requirements, judge.judge(*target), partial(judge.links, *target))

    def full(self, spec, files, **options):
        return self._judged(spec, files, **options)

    def change(self, spec, before, changes, **options):
        return self._judged(spec, before | changes, before, **options)

    def edit(self, spec, path, text, *swaps, beside=None, **options):
        """`swaps` alternate between old and new text."""
        edited = text = dedent(text)
        for old, new in zip(swaps[::2], swaps[1::2], strict=True):
            assert old in edited
            edited = edited.replace(old, new)
        return self.change(spec, {path: text, **(beside or {})}, {path: edited}, **options)


class Findings(list):
    """What a test expects through `blames` or `is_quiet` is fitted to by benchmarks/facts."""

    def __init__(self, requirements, reports, links):
        self._requirements, self._links, self.reports = requirements, links, reports
        super().__init__(finding for report in reports for finding in report.findings)
        self.blocking = [f.message for f in self if f.certain and not f.standing]
        self.suspected = [f.message for f in self if not f.certain]
        self.blamed = [n for n, r in enumerate(reports, 1) if any(f.certain for f in r.findings)]
        self.checked = sum(report.checked for report in reports)

    def blames(self, *numbers):
        """Whether just these requirements block, counted from 1."""
        return self._record(numbers, "untouched") or self.blamed == list(numbers)

    def passes(self):
        return self._record((), "untouched") or not self.blocking

    def only_doubts(self):
        is_doubted = self._record((), "doubted") or bool(self.suspected)
        return self.passes() and is_doubted

    def is_quiet(self):
        return self._record((), "quiet") or not self

    def _record(self, numbers, otherwise):
        if not (path := os.environ.get("FACTS_EXAMPLES")):
            return False
        test, links = os.environ["PYTEST_CURRENT_TEST"], self._links()
        with open(path, "a", encoding="utf-8") as file:
            for number, requirement in enumerate(self._requirements, 1):
                if own := [link for link in links if link.claim.requirement == requirement]:
                    label = "contradicted" if number in numbers else otherwise
                    features = [link.features for link in own]
                    messages = [link.finding.message for link in own]
                    print(json.dumps([test, number, label, features, messages]), file=file)
        return True


@pytest.fixture(scope="session")
def bench(tmp_path_factory):
    root = tmp_path_factory.mktemp("bench")
    (root / ".git").mkdir()
    return Bench(Git(str(root)))
