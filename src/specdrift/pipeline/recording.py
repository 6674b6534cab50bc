"""Writing the baseline. Only `specdrift baseline` and `specdrift waive` come here."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple

from filelock import FileLock

from specdrift.code.files import is_source
from specdrift.config.disk import is_ignored
from specdrift.gate.baseline import (
    Entry,
    by_identity,
    join_reasons,
    probabilities_of,
    question_digest,
)
from specdrift.gate.decisions import BASELINE_SAMPLES, from_model
from specdrift.gate.lock_format import parse, render
from specdrift.model.evidence import FactsReport, Finding
from specdrift.model.problems import SpecdriftError
from specdrift.model.results import UNSETTLED, Result
from specdrift.pipeline.baseline import Baseline
from specdrift.pipeline.case import Case
from specdrift.pipeline.first_values import FirstValues
from specdrift.pipeline.inputs import LOCK_NAME, Inputs, read_inputs
from specdrift.pipeline.judge.judging import Judged, judge
from specdrift.pipeline.lock_files import lock_path
from specdrift.pipeline.options import Detail, Options
from specdrift.pipeline.plan.jobs import TargetJob
from specdrift.pipeline.plan.planning import Plan, plan
from specdrift.pipeline.reporting import result_of
from specdrift.pipeline.select.selection import select
from specdrift.pipeline.session import Session
from specdrift.repo.files import replace_file
from specdrift.repo.snapshot import Unreadable, decode_document
from specdrift.text.phrases import listed

_MOST_NAMED = 5


class Lock(NamedTuple):
    """A lock file as a command left it."""

    path: str
    entries: list[Entry]
    changed: bool
    is_sparse: bool  # it was outside the sparse checkout, where `git add` needs `--sparse`


class Recorded(NamedTuple):
    """`locks` is empty if the run had errors or `unexplained` failures."""

    result: Result
    locks: list[Lock]
    unexplained: list[str]
    dropped: list[str]


class _Judgement:
    """What this run found out about one check."""

    def __init__(self, case: Case, judged: Judged, history: FirstValues) -> None:
        found, final = judged.found, judged.verdicts.get(case)
        self.case = case
        self._history = history
        self.is_set_aside = case.is_waived or (final is not None and final.reason == "proposal")
        self.model_verdict = None if self.is_set_aside else found.model_verdict(case)
        self.inquiries = found.models[case].inquiries if case in found.models else ()
        self.facts = found.facts_of(case)
        self.contradicted = {} if self.is_set_aside else _contradicted(self.facts)

    @property
    def lacks_known_fact(self) -> bool:
        """Whether its entry records a contradiction that this run did not find."""
        entry = self.case.entry
        return entry is not None and any(fact not in self.contradicted for fact in entry.facts)

    @cached_property
    def fails_anew(self) -> bool:
        verdict, entry = self.model_verdict, self.case.entry
        if verdict is not None and verdict.status == "fail" and verdict.reason != "known":
            return True
        if entry is None or not set(self.contradicted).issubset(entry.facts):
            return bool(self.contradicted)
        values = dict(entry.found)
        if any(found and fact not in values for fact, found in self.contradicted.items()):
            then = self._history.facts_when_recorded(entry, lock_path(self.case.project))
            values = _contradicted(then) | values
        return any(values.get(fact, "") != found for fact, found in self.contradicted.items())


def record(session: Session, options: Options, reason: str) -> Recorded:
    inputs = read_inputs(session, options, Detail(samples=BASELINE_SAMPLES))
    planned = plan(select(inputs))
    for baseline in planned.baselines.values():
        _refuse_ignored(inputs, baseline.path)
    judged = judge([planned])
    result = result_of(planned, judged, about_baselines=False)
    if result.errors:
        return Recorded(result, [], [], [])
    history = FirstValues(inputs)
    judgements = {c: _Judgement(c, judged, history) for c in planned.cases if not c.excluded}
    failing = [case.check.key for case, each in judgements.items() if each.fails_anew]
    if failing and not reason:
        return Recorded(result, [], failing, [])

    partly_read: set[Case] = set()
    for job in planned.targets:
        # Its code is worth reading for this only where known drift seems to have gone.
        own = [case for case in job.cases if case in judgements]
        if any(judgements[case].lacks_known_fact for case in own) and _has_unread_code(job):
            partly_read.update(own)

    def rewrite(case: Case, entry: Entry) -> Entry:
        if entry.waived:
            return entry
        return _recorded(judgements[case], entry, reason, case in partly_read)

    locks, dropped = [], []
    for folder, baseline in planned.baselines.items():
        all_cases = planned.cases_in(folder)
        own = [case for case in judgements if case.project.folder == folder]
        if options.is_narrowed:
            stale = _replaced(baseline, all_cases, own)
        else:
            stale = baseline.stale(all_cases)
        locks.append(_edit(planned, folder, stale, own, rewrite))
        dropped += [entry.key for entry in stale]
    return Recorded(result, locks, [], dropped)


def waive(session: Session, options: Options, name: str, reason: str | None) -> tuple[str, Lock]:
    """Set a check aside or, with no reason, take it back. Returns its key, and the lock."""
    planned = plan(select(read_inputs(session, options._replace(keys=(name,)))))
    cases = [case for case in planned.cases if not case.excluded]
    if not cases:
        raise SpecdriftError("usage", f"There is no check named {name}.")
    if len(cases) > 1:
        keys = listed([case.check.key for case in cases], _MOST_NAMED)
        raise SpecdriftError("usage", f"{name} names {len(cases)} checks.", f"Use a key: {keys}")
    [case] = cases
    if reason is None and not case.is_waived:
        raise SpecdriftError("usage", f"{case.check.key} is not waived.")
    folder = case.project.folder
    _refuse_ignored(planned.inputs, planned.baselines[folder].path)

    # Its answers and known drift stay, and apply again when the waiver goes.
    def rewrite(case: Case, entry: Entry) -> Entry:
        return entry.with_reasons(reason or "", entry.why_known)

    stale = _replaced(planned.baselines[folder], planned.cases_in(folder), cases)
    return case.check.key, _edit(planned, folder, stale, cases, rewrite)


def _refuse_ignored(inputs: Inputs, path: str) -> None:
    """Many a .gitignore has `*.lock`."""
    if path not in inputs.snapshot and is_ignored(inputs.snapshot.git, path):
        message = f"git ignores {path}, so no check would read it."
        raise SpecdriftError("config", message, f"Add `!{LOCK_NAME}` to .gitignore.")


def _replaced(baseline: Baseline, all_cases: list[Case], cases: list[Case]) -> list[Entry]:
    """The stale entries that these checks had under an earlier wording."""
    keys = {case.check.key for case in cases}
    stale = baseline.stale(all_cases, {case.path for case in cases})
    return [entry for entry in stale if entry.key in keys]


def _has_unread_code(job: TargetJob) -> bool:
    snapshot = job.inputs.snapshot
    sources = [path for path in job.code_paths if snapshot.is_file(path) and is_source(path)]
    try:
        for path in sources:
            snapshot.text(path)
    except Unreadable:
        return True
    return False


def _contradicted(facts: FactsReport) -> dict[str, str]:
    """Each fact, with what the code has instead."""
    by_fact: dict[str, list[Finding]] = {}
    for finding in facts.findings:
        if finding.certain:
            by_fact.setdefault(finding.fact, []).append(finding)
    return {fact: _worst_value(findings) for fact, findings in by_fact.items()}


def _worst_value(findings: list[Finding]) -> str:
    """The one that covers the rest, or nothing if none does."""
    for finding in findings:
        if all(other.is_no_worse_than(finding.found) for other in findings):
            return finding.found
    return ""


def _recorded(judgement: _Judgement, old: Entry, reason: str, partly_read: bool) -> Entry:
    """What this run saw, over what the entry held. What it did not look at stands."""
    entry, verdict = old, judgement.model_verdict
    if verdict and verdict.judge:
        model, answers = _answers(judgement)
        if answers or not old.answers:  # a reasoning judge gives no probabilities
            entry = entry._replace(model=model or verdict.judge, answers=answers)
        undecided = verdict.reason in UNSETTLED
        entry = entry._replace(failing=verdict.status == "fail" or (undecided and old.failing))
    suspected = {finding.fact for finding in judgement.facts.findings}
    unproved = [
        fact
        for fact in old.facts
        if judgement.is_set_aside
        or fact in suspected
        or (partly_read and fact not in judgement.facts.agreed)
    ]
    found = {fact: dict(old.found).get(fact, "") for fact in unproved} | judgement.contradicted
    entry = entry._replace(
        facts=tuple(sorted(found)), found=tuple(pair for pair in sorted(found.items()) if pair[1])
    )
    remains = (old.failing and entry.failing) or not set(old.facts).isdisjoint(found)
    why = join_reasons(old.why_known if remains else "", reason if judgement.fails_anew else "")
    return entry.with_reasons("", why or old.why_known or reason)


def _answers(judgement: _Judgement) -> tuple[str, tuple[tuple[str, tuple[float, ...]], ...]]:
    """The typical answer to each question, from the slice where it is worst."""
    verdict = judgement.model_verdict
    if verdict is None or verdict.answer is None:
        return "", ()
    model = verdict.answer.model
    # A threshold is held against the mean, so only that says how badly it fails.
    typical = fmean if judgement.case.check.thresholds else median
    found: dict[str, list[tuple[float, ...]]] = {}
    for inquiry, trial in zip(judgement.inquiries, verdict.trials, strict=True):
        samples = [inquiry.uninverted(sample) for sample in from_model(trial.samples, model)]
        columns = zip(*map(probabilities_of, samples), strict=True)
        if shares := tuple(round(typical(column), 4) for column in columns):
            found.setdefault(question_digest(inquiry.question), []).append(shares)
    decided = probabilities_of(verdict.answer)

    def distance(shares: tuple[float, ...]) -> float:
        return sum(abs(ours - theirs) for ours, theirs in zip(shares, decided, strict=False))

    return model, tuple((name, min(own, key=distance)) for name, own in found.items())


def _edit(
    planned: Plan,
    folder: str,
    stale: Sequence[Entry],
    cases: Sequence[Case],
    rewrite: Callable[[Case, Entry], Entry],
) -> Lock:
    """Rewrite the entries of `cases` in the lock as it is now: another command may have run."""
    baseline, snapshot = planned.baselines[folder], planned.inputs.snapshot
    path = baseline.path
    file = Path(snapshot.git.root, path)
    with FileLock(os.path.join(snapshot.git.directory, "specdrift-baseline.guard"), timeout=60):
        old = decode_document(path, file.read_bytes()) if file.exists() else None
        is_sparse = path in snapshot and old is None
        present = baseline.entries if old is None else parse(path, old)
        entries = _under_present_keys(present, planned.cases_in(folder), stale)
        for case in cases:
            check = case.check
            blank = Entry(check.key, check.target, case.path, case.wording, config=baseline.config)
            entry = rewrite(case, entries.pop(blank.identity, blank))
            if entry.waived or entry.model or entry.has_drift:
                entries[entry.identity] = entry
        text = render(entries.values())
        if changed := text != (render(present) if is_sparse else old):
            replace_file(file, text)
    return Lock(path, list(entries.values()), changed, is_sparse)


def _under_present_keys(
    present: list[Entry], cases: list[Case], stale: Sequence[Entry]
) -> dict[tuple[str, str], Entry]:
    """Each takes its check's present key, since its old one may now be another check's."""
    old = by_identity(present)
    moved, leaving = [], set(stale)
    for case in cases:
        if case.entry and (entry := old.get(case.entry.identity)):
            leaving.add(entry)
            moved.append(
                entry._replace(key=case.check.key, target=case.check.target, path=case.path)
            )
    return by_identity([*(entry for entry in present if entry not in leaving), *moved])
