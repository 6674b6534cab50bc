"""What `accept` would do about the drift that a check finds."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from specdrift.accept.deltas import as_proposal, is_openspec
from specdrift.accept.drafts import drafts
from specdrift.accept.files import edited, lines_of, overlap
from specdrift.accept.links import link_edits
from specdrift.accept.retiring import Retirement, retirements
from specdrift.accept.rewrites import Leftover, rewrites
from specdrift.accept.writing import NewText
from specdrift.code.secrets import mask_secrets
from specdrift.model.problems import SpecdriftError
from specdrift.model.results import Result, Verdict
from specdrift.model.spec_changes import SpecEdit
from specdrift.pipeline.inputs import Inputs, read_inputs
from specdrift.pipeline.options import Detail, Options
from specdrift.pipeline.run import check
from specdrift.pipeline.session import Session


class Acceptance(NamedTuple):
    options: Options
    inputs: Inputs
    drift: list[Verdict]
    edits: list[SpecEdit]
    retirements: list[Retirement]
    leftovers: list[Leftover]


def offer(session: Session, options: Options) -> Acceptance:
    runs = _runs(session, options)
    found = Acceptance(options, runs[0][0], [], [], [], [])
    for inputs, result in runs:
        known = {verdict.check.key for verdict in found.drift}
        drift = _drift(result, options)
        found.drift.extend(verdict for verdict in drift if verdict.check.key not in known)
        edits, leftovers = rewrites(inputs, drift)
        found.edits.extend(apart_from(found.edits, (e for own in edits.values() for e in own)))
        found.leftovers.extend(leftovers)
    if not found.drift and (errors := runs[-1][1].errors):
        raise SpecdriftError(*errors[0])  # what was not checked may have drifted
    for verdict in found.drift:
        # What can be brought up to date is not gone.
        if not is_edited(verdict, found.edits):
            found.retirements.extend(retirements(verdict, found.inputs))
    return found


def remaining(found: Acceptance, edits: Sequence[SpecEdit]) -> list[Verdict]:
    """What a check still blocks on, whichever keys were named, and what no edit touched.

    A change that edits its specs is given the benefit of the doubt, so the second may not block.
    """
    retired = {each.requirement for each in found.retirements if each.edit in edits}
    untouched = [
        verdict
        for verdict in found.drift
        if verdict.reason == "fact"
        and not (is_edited(verdict, edits) or verdict.check.requirement in retired)
    ]
    runs = _runs(found.inputs.session, found.options._replace(keys=()))
    blocking = (v for _, result in reversed(runs) for v in result.verdicts if v.blocking)
    return list({verdict.check.key: verdict for verdict in (*untouched, *blocking)}.values())


def _runs(session: Session, options: Options) -> list[tuple[Inputs, Result]]:
    """With no scope, the uncommitted change and then everything, since each finds its own drift."""
    scopes = [options._replace(diff="HEAD"), options] if options.scope == "full" else [options]
    runs = []
    for scope in scopes:
        # A key may name a check that the change does not concern.
        detail = Detail(quotes_shortlist=False, every_target=bool(options.keys))
        inputs = read_inputs(session, scope, detail)
        result = check(inputs)
        if result.errors and not result.verdicts and scope is scopes[-1]:
            raise SpecdriftError(*result.errors[0])
        runs.append((inputs, result))
    return runs


def _drift(result: Result, options: Options) -> list[Verdict]:
    """Known drift and suspicions block nothing, so they are taken only by name."""
    reasons = ("fact", "known", "suspect", "unlisted") if options.keys else ("fact",)
    return [v for v in result.verdicts if v.blocking or v.reason in reasons]


def is_edited(verdict: Verdict, edits: Sequence[SpecEdit]) -> bool:
    span = verdict.check.spec
    return span is not None and any(
        edit.path == span.path and span.line <= edit.line <= span.end_line for edit in edits
    )


def chosen_edits(
    found: Acceptance, retired: Sequence[SpecEdit], may_draft: bool
) -> tuple[list[SpecEdit], list[Leftover]]:
    """Retirements, then new values, and a reasoner's drafts for what neither touches."""
    edits = [*retired, *apart_from(retired, found.edits)]
    leftovers = [each for each in found.leftovers if not any(map(each.is_under, retired))]
    offered = {each.requirement for each in found.retirements}
    untouched = [
        verdict
        for verdict in found.drift
        if not (is_edited(verdict, edits) or verdict.check.requirement in offered)
        and verdict.status != "unjudged"
    ]
    for draft in drafts(found.inputs, untouched if may_draft else []):
        if isinstance(draft, Leftover):
            leftovers.append(draft)
        else:
            edits += apart_from(edits, [draft])
    return edits, sorted(set(leftovers))


def apart_from(taken: Sequence[SpecEdit], edits: Iterable[SpecEdit]) -> list[SpecEdit]:
    return [edit for edit in edits if not any(overlap(edit, other) for other in taken)]


def new_texts(inputs: Inputs, edits: Sequence[SpecEdit], proposal: str | None) -> list[NewText]:
    texts: list[NewText] = []
    for path in sorted({edit.path for edit in edits}):
        own = [edit for edit in edits if edit.path == path]
        if proposal and is_openspec(path):
            texts += as_proposal(proposal, inputs.spec(path), own, inputs.snapshot)
            # A delta holds only requirements, so a spec's Purpose is edited where it stands.
            spans = [each.span for each in inputs.spec(path).requirements]
            own = [e for e in own if not any(s.line <= e.line <= s.end_line for s in spans)]
        if own:
            before = inputs.snapshot.read(path).decode()
            own += apart_from(own, link_edits(before, own))
            texts.append(NewText(path, before, edited(before, own)))
    return list(dict.fromkeys(texts))


def with_edits(session: Session, options: Options, result: Result) -> Result:
    """For the reports that carry the edit."""
    drift = [verdict for verdict in result.verdicts if verdict.reason == "fact"]
    inputs = read_inputs(session, options)
    edits = {}
    for key, own in rewrites(inputs, drift).edits.items():
        shown = [edit if edit.whole_line else _with_its_lines(edit, inputs) for edit in own]
        if all(edit.whole_line for edit in shown):
            edits[key] = shown
    verdicts = (v._replace(edits=tuple(edits.get(v.check.key, ()))) for v in result.verdicts)
    return result._replace(verdicts=tuple(verdicts))


def _with_its_lines(edit: SpecEdit, inputs: Inputs) -> SpecEdit:
    """An edit of several lines quotes them, so it is not shown if they hold a secret."""
    text = inputs.snapshot.read(edit.path).decode()
    touched = slice(edit.line - 1, edit.line - 1 + len(lines_of(edit.old)))
    lines = lines_of(text)[touched]
    if lines != lines_of(mask_secrets(text)[0])[touched]:
        return edit
    whole = "\n".join(line.rstrip("\r\n") for line in lines)
    return edit._replace(whole_line=whole, shown_column=edit.column)
