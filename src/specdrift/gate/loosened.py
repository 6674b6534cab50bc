"""How a newer config or baseline asks less than an older one, as phrases after "This change"."""

from collections.abc import Iterator

from specdrift.gate.baseline import Entry
from specdrift.gate.decisions import USUAL_NOISE
from specdrift.model.globs import Globs
from specdrift.model.questions import Rubric
from specdrift.model.settings import Project, Rule, TargetSettings

_LOOSER_WHEN_LOWER = {
    *("min_probability", "fail_below", "min_score", "min_confidence"),
    *("pass_at", "fail_at"),
}
# With one of these unset, the bound itself decides, which is stricter.
_BAND_EDGES = {"fail_below", "fail_above"}
_UNRECORDED = Entry("", "", "", "")


def loosened_project(old: Project, new: Project) -> Iterator[str]:
    if old.judge and not new.judge:
        yield "removes [judge]"
    was_lenient, is_lenient = (p.judge and p.judge.on_unavailable == "warn" for p in (old, new))
    if is_lenient and not was_lenient:
        yield 'sets on_unavailable = "warn"'
    for name, was, now in zip(old.gate._fields, old.gate, new.gate, strict=True):
        if name != "block_on" and _is_looser(name, was, now):
            yield f"loosens gate.{name} from {was:g} to {now:g}"
    for doubt in old.gate.block_on:
        if doubt not in new.gate.block_on:
            yield f"stops blocking on {doubt}"
    if old.path:
        yield from _loosened_exclude(old.exclude, new.exclude)
    rules = {rule.rubric.name: rule for rule in new.rules}
    for rule in old.rules:
        code = rule.rubric.name
        if code not in rules:
            yield f"removes the rule {code}"
            continue
        yield from _loosened_rubric(f"the rule {code}", rule.rubric, rules[code].rubric)
        if _coverage(rule) != _coverage(rules[code]):
            yield f"changes the files that the rule {code} covers"


def _loosened_exclude(old: Globs, new: Globs) -> Iterator[str]:
    was, now = ({glob.written: glob.include for glob in each.patterns} for each in (old, new))
    for written, excludes in now.items():
        if excludes and written not in was:
            yield f"excludes {written}"
    if any(now.values()):
        for written, excludes in was.items():
            if not excludes and written not in now:
                yield f"removes the exception {written} from `exclude`"


def _coverage(rule: Rule) -> tuple[object, ...]:
    return rule.files, rule.allow_non_source, rule.tests


def loosened_target(old: TargetSettings, new: TargetSettings) -> Iterator[str]:
    if new.planned and not old.planned:
        yield f"marks the target {new.name} as planned, so it is not judged"
    if old.generate and not new.generate:
        yield f"turns off the generated checks of the target {new.name}"
    if old.code is not None and new.code is None:
        yield f"removes the code map of the target {new.name}"
    rubrics = {rubric.name: rubric for rubric in new.rubrics}
    for rubric in old.rubrics:
        label = f"the rubric {rubric.name} of the target {new.name}"
        if rubric.name in rubrics:
            yield from _loosened_rubric(label, rubric, rubrics[rubric.name])
        else:
            yield f"removes {label}"


def _loosened_rubric(label: str, old: Rubric, new: Rubric) -> Iterator[str]:
    if old.question != new.question:
        yield f"rewords {label}"
    for name, was, now in zip(old.thresholds._fields, old.thresholds, new.thresholds, strict=True):
        if _is_looser(name, was, now):
            yield f"loosens {label}: {name} goes from {_shown(was)} to {_shown(now)}"


def _is_looser(name: str, was: object, now: object) -> bool:
    if was == now:
        return False
    if was is None:
        return name in _BAND_EDGES
    if now is None:
        return name not in _BAND_EDGES
    if isinstance(was, tuple) and isinstance(now, tuple):
        return bool(set(now) - set(was) if name == "allowed_choices" else set(was) - set(now))
    assert isinstance(was, int | float) and isinstance(now, int | float)
    return now < was if name in _LOOSER_WHEN_LOWER else now > was


def _shown(value: object) -> str:
    return "unset" if value is None else str(list(value) if isinstance(value, tuple) else value)


def loosened_entries(old: list[Entry], new: list[Entry]) -> dict[tuple[str, str], list[str]]:
    """Keys, grouped by what was done to them and the reason that was given."""
    earlier = {entry.identity: entry for entry in old}
    kept = {entry.identity for entry in new}
    moved = {entry.wording: entry for name, entry in earlier.items() if name not in kept}
    found: dict[tuple[str, str], list[str]] = {}
    for entry in new:
        was = earlier.get(entry.identity) or moved.get(entry.wording, _UNRECORDED)
        if what := _loosened_entry(was, entry):
            found.setdefault(what, []).append(entry.key)
    return found


def _loosened_entry(old: Entry, new: Entry) -> tuple[str, str] | None:
    if new.waived and not old.waived:
        return "waives", new.reason
    if (new.failing and not old.failing) or set(new.facts) - set(old.facts):
        return "records known drift in", new.why_known
    for fact, value in old.found:
        if fact in new.facts and dict(new.found).get(fact) != value:
            return "accepts another value as known drift in", new.why_known
    old_answers = dict(old.answers) if old.model == new.model else {}
    for question, now in new.answers:
        moves = (abs(p - q) for p, q in zip(old_answers.get(question, ()), now, strict=False))
        # Both answers are noisy, hence twice the noise.
        if any(move > 2 * USUAL_NOISE for move in moves):
            return "moves the baseline of", ""
    return None
