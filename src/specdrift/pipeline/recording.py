"""Writing the baseline. Only `specdrift baseline` and `specdrift waive` come here."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple

from filelock import FileLock

from specdrift.code.files import is_source
from specdrift.gate import baseline
from specdrift.gate.baseline import Entry
from specdrift.gate.decisions import BASELINE_SAMPLES, from_model
from specdrift.model.evidence import FactsReport, Finding
from specdrift.model.problems import SpecdriftError
from specdrift.model.results import UNSETTLED, Result, Verdict
from specdrift.pipeline.baseline.entries import Baseline
from specdrift.pipeline.case import Case
from specdrift.pipeline.inputs import LOCK_NAME, Inputs, read_inputs
from specdrift.pipeline.judge.inquiries import Inquiry
from specdrift.pipeline.judge.judging import Judged, judge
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


class _Seen(NamedTuple):
    """What this run found out about one check."""

    case: Case
    verdict: Verdict | None  # a model's
    inquiries: tuple[Inquiry, ...]
    facts: FactsReport
    is_set_aside: bool  # waived, or following an open proposal


def record(session: Session, options: Options, reason: str) -> Recorded:
    inputs = read_inputs(session, options, Detail(samples=BASELINE_SAMPLES))
    planned = plan(select(inputs))
    for lock in planned.baselines.values():
        _refuse_ignored(inputs, lock.path)
    judged = judge([planned])
    result = result_of(planned, judged, about_locks=False)
    if result.errors:
        return Recorded(result, [], [], [])
    seen = {case: _seen(case, judged) for case in planned.cases if not case.excluded}
    unexplained = [case.check.key for case in seen if _fails_anew(seen[case]) and not reason]
    if unexplained:
        return Recorded(result, [], unexplained, [])

    half_read = {c for job in planned.targets if _has_unread_code(job, seen) for c in job.cases}

    def rewrite(case: Case, entry: Entry) -> Entry:
        return entry if entry.waived else _recorded(seen[case], entry, reason, case in half_read)

    locks, dropped = [], []
    for folder, lock in planned.baselines.items():
        made, own = planned.cases_in(folder), [c for c in seen if c.project.folder == folder]
        is_narrowed = options.paths or options.targets
        stale = _replaced(lock, made, own) if is_narrowed else lock.stale(made)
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
    if reason is None and not (case.entry and case.entry.waived):
        raise SpecdriftError("usage", f"{case.check.key} is not waived.")
    folder = case.project.folder
    _refuse_ignored(planned.inputs, planned.baselines[folder].path)

    # Its answers and known drift stay, and apply again when the waiver goes.
    def rewrite(case: Case, entry: Entry) -> Entry:
        return entry.with_reasons(reason or "", entry.why_known)

    stale = _replaced(planned.baselines[folder], planned.cases_in(folder), cases)
    return case.check.key, _edit(planned, folder, stale, cases, rewrite)


def _seen(case: Case, judged: Judged) -> _Seen:
    found, final = judged.found, judged.verdicts.get(case)
    inquiries = found.models[case].inquiries if case in found.models else ()
    is_waived = case.entry is not None and case.entry.waived
    is_set_aside = is_waived or (final is not None and final.reason == "proposal")
    verdict = None if is_set_aside else found.model_verdict(case)
    return _Seen(case, verdict, inquiries, found.facts_of(case), is_set_aside)


def _refuse_ignored(inputs: Inputs, path: str) -> None:
    """Many a .gitignore has `*.lock`."""
    if path in inputs.snapshot:
        return
    if inputs.snapshot.git.start("check-ignore", "--", f"./{path}").output_or_none():
        message = f"git ignores {path}, so no check would read it."
        raise SpecdriftError("config", message, f"Add `!{LOCK_NAME}` to .gitignore.")


def _replaced(lock: Baseline, made: list[Case], cases: list[Case]) -> list[Entry]:
    """The stale entries that these checks had under an earlier wording."""
    keys = {case.check.key for case in cases}
    return [entry for entry in lock.stale(made, {case.path for case in cases}) if entry.key in keys]


def _has_unread_code(job: TargetJob, seen: dict[Case, _Seen]) -> bool:
    """It is worth reading for only where known drift seems to have gone."""
    entries = {case: case.entry for case in job.cases if case.entry and case in seen}
    if all(set(entry.facts) <= set(_contradicted(seen[case])) for case, entry in entries.items()):
        return False
    snapshot = job.inputs.snapshot
    sources = [path for path in job.code_paths if snapshot.is_file(path) and is_source(path)]
    try:
        for path in sources:
            snapshot.text(path)
    except Unreadable:
        return True
    return False


def _contradicted(seen: _Seen) -> dict[str, str]:
    """Each fact, with what the code has instead. Of several values, the worst covers the rest."""
    by_fact: dict[str, list[Finding]] = {}
    for finding in () if seen.is_set_aside else seen.facts.findings:
        if finding.certain:
            by_fact.setdefault(finding.fact, []).append(finding)
    return {
        fact: next((f.found for f in own if all(o.is_no_worse_than(f.found) for o in own)), "")
        for fact, own in by_fact.items()
    }


def _fails_anew(seen: _Seen) -> bool:
    verdict, entry = seen.verdict, seen.case.entry
    if verdict is not None and verdict.status == "fail" and verdict.reason != "known":
        return True
    # An entry of format 1 has no values, so it accepts today's.
    return any(
        entry is None or fact not in entry.facts or dict(entry.found).get(fact, found) != found
        for fact, found in _contradicted(seen).items()
    )


def _recorded(seen: _Seen, old: Entry, reason: str, half_read: bool) -> Entry:
    """What this run saw, over what the entry held. What it did not look at stands."""
    entry, verdict = old, seen.verdict
    if verdict and verdict.judge:
        model, answers = _answers(seen)
        if answers or not old.answers:  # a reasoning judge gives no figures
            entry = entry._replace(model=model or verdict.judge, answers=answers)
        undecided = verdict.reason in UNSETTLED
        entry = entry._replace(failing=verdict.status == "fail" or (undecided and old.failing))
    suspected = {finding.fact for finding in seen.facts.findings}
    unproved = [
        fact
        for fact in old.facts
        if seen.is_set_aside or fact in suspected or (half_read and fact not in seen.facts.agreed)
    ]
    found = {fact: dict(old.found).get(fact, "") for fact in unproved} | _contradicted(seen)
    entry = entry._replace(
        facts=tuple(sorted(found)), found=tuple(pair for pair in sorted(found.items()) if pair[1])
    )
    remains = (old.failing and entry.failing) or not set(old.facts).isdisjoint(found)
    why = baseline.join_reasons(
        old.why_known if remains else "", reason if _fails_anew(seen) else ""
    )
    return entry.with_reasons("", why or old.why_known or reason)


def _answers(seen: _Seen) -> tuple[str, tuple[tuple[str, tuple[float, ...]], ...]]:
    """The typical answer to each question, from the slice where it is worst."""
    verdict = seen.verdict
    if verdict is None or verdict.answer is None:
        return "", ()
    model = verdict.answer.model
    # A threshold is held against the mean, so only that says how badly it fails.
    typical = fmean if seen.case.check.thresholds else median
    found: dict[str, list[tuple[float, ...]]] = {}
    for inquiry, trial in zip(seen.inquiries, verdict.trials, strict=True):
        samples = [inquiry.upright(sample) for sample in from_model(trial.samples, model)]
        columns = zip(*map(baseline.probabilities_of, samples), strict=True)
        if figures := tuple(round(typical(column), 4) for column in columns):
            found.setdefault(baseline.question_digest(inquiry.question), []).append(figures)
    decided = baseline.probabilities_of(verdict.answer)

    def like_the_verdict(figures: tuple[float, ...]) -> float:
        return sum(abs(ours - theirs) for ours, theirs in zip(figures, decided, strict=False))

    return model, tuple((name, min(all, key=like_the_verdict)) for name, all in found.items())


def _edit(
    planned: Plan,
    folder: str,
    stale: Sequence[Entry],
    cases: Sequence[Case],
    rewrite: Callable[[Case, Entry], Entry],
) -> Lock:
    """Rewrite the entries of `cases` in the lock as it is now: another command may have run."""
    lock, snapshot = planned.baselines[folder], planned.inputs.snapshot
    path = lock.path
    file = Path(snapshot.git.root, path)
    with FileLock(os.path.join(snapshot.git.directory, "specdrift-baseline.guard"), timeout=60):
        is_sparse = path in snapshot and not file.exists()
        if file.exists():
            present = baseline.parse(path, decode_document(path, file.read_bytes()))
        else:
            present = lock.entries
        entries = _under_present_keys(present, planned.cases_in(folder), stale)
        for case in cases:
            check = case.check
            blank = Entry(check.key, check.target, case.path, case.wording, config=lock.config)
            entry = rewrite(case, entries.pop(blank.identity, blank))
            if entry.waived or entry.model or entry.has_drift:
                entries[entry.identity] = entry
        text = baseline.render(entries.values())
        if is_sparse:
            changed = text != baseline.render(present)
        else:
            changed = not file.exists() or text != decode_document(path, file.read_bytes())
        if changed:
            replace_file(file, text)
    return Lock(path, list(entries.values()), changed, is_sparse)


def _under_present_keys(
    present: list[Entry], cases: list[Case], stale: Sequence[Entry]
) -> dict[tuple[str, str], Entry]:
    """Each takes its check's present key, since its old one may now be another check's."""
    old = baseline.by_identity(present)
    moved, leaving = [], set(stale)
    for case in cases:
        if case.entry and (entry := old.get(case.entry.identity)):
            leaving.add(entry)
            moved.append(
                entry._replace(key=case.check.key, target=case.check.target, path=case.path)
            )
    return baseline.by_identity([*(entry for entry in present if entry not in leaving), *moved])
