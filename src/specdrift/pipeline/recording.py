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
from specdrift.model.evidence import Finding
from specdrift.model.problems import SpecdriftError
from specdrift.model.results import Result
from specdrift.pipeline.baseline.entries import Records
from specdrift.pipeline.case import Case
from specdrift.pipeline.inputs import LOCK_NAME, Workspace, open_workspace
from specdrift.pipeline.options import Options
from specdrift.pipeline.plan.jobs import TargetJob
from specdrift.pipeline.run import judge, plan
from specdrift.repo.files import replace_file
from specdrift.repo.snapshot import Unreadable, decode_document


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


def record(options: Options, reason: str) -> Recorded:
    with open_workspace(options._replace(samples=BASELINE_SAMPLES)) as workspace:
        planned = plan(workspace)
        for records in planned.records.values() if planned else ():
            _refuse_ignored(workspace, records.path)
        result = judge(workspace, planned)
        if planned is None or result.errors:
            return Recorded(result, [], [], [])
        cases = [case for case in planned.cases if not case.excluded]
        unexplained = [case.check.key for case in cases if _fails_anew(case) and not reason]
        if unexplained:
            return Recorded(result, [], unexplained, [])
        half_read = {c for job in planned.targets if _has_unread_code(job) for c in job.cases}

        def rewrite(case: Case, entry: Entry) -> Entry:
            return entry if entry.waived else _recorded(case, entry, reason, case in half_read)

        locks, dropped = [], []
        for folder, records in planned.records.items():
            own = [case for case in cases if case.project.folder == folder]
            stale = _replaced(records, own) if options.paths or options.targets else records.stale()
            locks.append(_edit(workspace, records, stale, own, rewrite))
            dropped += [entry.key for entry in stale]
        return Recorded(result, locks, [], dropped)


def waive(options: Options, name: str, reason: str | None) -> tuple[str, Lock]:
    """Set a check aside or, with no reason, take it back. Returns its key, and the lock."""
    with open_workspace(options._replace(keys=(name,))) as workspace:
        planned = plan(workspace)
        cases = [case for case in planned.cases if not case.excluded] if planned else []
        if planned is None or not cases:
            raise SpecdriftError("usage", f"There is no check named {name}.")
        if len(cases) > 1:
            keys = ", ".join(case.check.key for case in cases[:5])
            raise SpecdriftError(
                "usage", f"{name} names {len(cases)} checks.", f"Use a key: {keys}"
            )
        [case] = cases
        if reason is None and not (case.entry and case.entry.waived):
            raise SpecdriftError("usage", f"{case.check.key} is not waived.")
        records = planned.records[case.project.folder]
        _refuse_ignored(workspace, records.path)

        # Its answers and known drift stay, and apply again when the waiver goes.
        def rewrite(case: Case, entry: Entry) -> Entry:
            return entry.with_reasons(reason or "", entry.why_known)

        return case.check.key, _edit(workspace, records, _replaced(records, cases), cases, rewrite)


def _refuse_ignored(workspace: Workspace, path: str) -> None:
    """Many a .gitignore has `*.lock`."""
    if path in workspace.snapshot:
        return
    if workspace.snapshot.git.start("check-ignore", "--", f"./{path}").output_or_none():
        message = f"git ignores {path}, so no check would read it."
        raise SpecdriftError("config", message, f"Add `!{LOCK_NAME}` to .gitignore.")


def _replaced(records: Records, cases: list[Case]) -> list[Entry]:
    """The stale entries that these checks had under an earlier wording."""
    keys = {case.check.key for case in cases}
    return [entry for entry in records.stale({case.path for case in cases}) if entry.key in keys]


def _has_unread_code(job: TargetJob) -> bool:
    """It is worth reading for only where known drift seems to have gone."""
    if all(set(case.entry.facts) <= set(_contradicted(case)) for case in job.cases if case.entry):
        return False
    snapshot = job.workspace.snapshot
    sources = [path for path in job.code_paths if snapshot.is_file(path) and is_source(path)]
    try:
        for path in sources:
            snapshot.text(path)
    except Unreadable:
        return True
    return False


def _is_set_aside(case: Case) -> bool:
    return case.verdict is not None and case.verdict.reason in ("waived", "proposal")


def _contradicted(case: Case) -> dict[str, str]:
    """Each fact, with what the code has instead. Of several values, the worst covers the rest."""
    by_fact: dict[str, list[Finding]] = {}
    for finding in () if _is_set_aside(case) else case.facts.findings:
        if finding.certain:
            by_fact.setdefault(finding.fact, []).append(finding)
    return {
        fact: next((f.found for f in own if all(o.is_no_worse_than(f.found) for o in own)), "")
        for fact, own in by_fact.items()
    }


def _fails_anew(case: Case) -> bool:
    verdict, entry = case.verdict, case.entry
    if verdict is not None and verdict.status == "fail" and verdict.reason != "known":
        return True
    # An entry of format 1 has no values, so it accepts today's.
    return any(
        entry is None or fact not in entry.facts or dict(entry.found).get(fact, found) != found
        for fact, found in _contradicted(case).items()
    )


def _recorded(case: Case, old: Entry, reason: str, half_read: bool) -> Entry:
    """What this run saw, over what the entry held. What it did not look at stands."""
    entry, verdict = old, case.verdict
    if verdict and verdict.judge:
        model, answers = _answers(case)
        if answers or not old.answers:  # a reasoning judge gives no figures
            entry = entry._replace(model=model or verdict.judge, answers=answers)
        undecided = verdict.reason == "refused"
        entry = entry._replace(failing=verdict.status == "fail" or (undecided and old.failing))
    suspected = {finding.fact for finding in case.facts.findings}
    unproved = [
        fact
        for fact in old.facts
        if _is_set_aside(case) or fact in suspected or (half_read and fact not in case.facts.agreed)
    ]
    found = {fact: dict(old.found).get(fact, "") for fact in unproved} | _contradicted(case)
    entry = entry._replace(
        facts=tuple(sorted(found)), found=tuple(pair for pair in sorted(found.items()) if pair[1])
    )
    remains = (old.failing and entry.failing) or not set(old.facts).isdisjoint(found)
    why = baseline.joined(old.why_known if remains else "", reason if _fails_anew(case) else "")
    return entry.with_reasons("", why or old.why_known or reason)


def _answers(case: Case) -> tuple[str, tuple[tuple[str, tuple[float, ...]], ...]]:
    """The typical answer to each question, from the slice where it is worst."""
    verdict = case.verdict
    if verdict is None or verdict.answer is None:
        return "", ()
    model = verdict.answer.model
    # A threshold is held against the mean, so only that says how badly it fails.
    typical = fmean if case.check.thresholds else median
    found: dict[str, list[tuple[float, ...]]] = {}
    for inquiry, trial in zip(case.inquiries, verdict.trials, strict=True):
        samples = [inquiry.upright(sample) for sample in from_model(trial.samples, model)]
        columns = zip(*map(baseline.figures_of, samples), strict=True)
        if figures := tuple(round(typical(column), 4) for column in columns):
            found.setdefault(baseline.question_digest(inquiry.question), []).append(figures)
    decided = baseline.figures_of(verdict.answer)

    def like_the_verdict(figures: tuple[float, ...]) -> float:
        return sum(abs(ours - theirs) for ours, theirs in zip(figures, decided, strict=False))

    return model, tuple((name, min(all, key=like_the_verdict)) for name, all in found.items())


def _edit(
    workspace: Workspace,
    records: Records,
    stale: Sequence[Entry],
    cases: Sequence[Case],
    rewrite: Callable[[Case, Entry], Entry],
) -> Lock:
    """Rewrite the entries of `cases` in the lock as it is now: another command may have run."""
    snapshot, path = workspace.snapshot, records.path
    file = Path(snapshot.git.root, path)
    with FileLock(os.path.join(snapshot.git.directory, "specdrift-baseline.guard"), timeout=60):
        is_sparse = path in snapshot and not file.exists()
        if file.exists():
            present = baseline.parse(path, decode_document(path, file.read_bytes()))
        else:
            present = records.entries
        entries = _under_present_keys(present, records.takers, stale)
        for case in cases:
            check = case.check
            blank = Entry(check.key, check.target, case.path, case.wording, config=records.config)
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
    present: list[Entry], takers: list[Case], stale: Sequence[Entry]
) -> dict[tuple[str, str], Entry]:
    """Each takes its check's present key, since its old one may now be another check's."""
    old = baseline.by_identity(present)
    moved, leaving = [], set(stale)
    for case in takers:
        if case.entry and (entry := old.get(case.entry.identity)):
            leaving.add(entry)
            moved.append(
                entry._replace(key=case.check.key, target=case.check.target, path=case.path)
            )
    return baseline.by_identity([*(entry for entry in present if entry not in leaving), *moved])
