"""Which generated checks share a call to the reasoner, and what that call shows."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from specdrift.code.diff import Hunk
from specdrift.code.secrets import mask_secrets
from specdrift.judges.reasoning.batches import Item, ReviewBatch, ShownLines
from specdrift.judges.reasoning.blocks import changed_blocks, plain_blocks, surplus
from specdrift.model.specs import Requirement
from specdrift.model.text import Span
from specdrift.pipeline.case import Case
from specdrift.pipeline.diagnostics import Collector
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.judge.inquiries import ModelResult, inquire
from specdrift.pipeline.plan.jobs import USUAL_BUDGET, TargetJob, Work
from specdrift.pipeline.plan.proposals import Proposals
from specdrift.pipeline.plan.shortlisting import ranked_paths

_EDITED_BUDGET = 4000  # tokens of unchanged code for an edited requirement with no mapped code
_PARTS_NEEDED = 4  # changed definitions, for one requirement


class CaseBatch(NamedTuple):
    batch: ReviewBatch
    cases: Mapping[str, Case]  # by the item's key


def slice_batches(inputs: Inputs, results: Mapping[Case, ModelResult]) -> Iterator[CaseBatch]:
    """One for the cases that share their evidence."""
    groups: dict[tuple[Span, ...], list[Case]] = {}
    for case, result in results.items():
        groups.setdefault(result.shown, []).append(case)
    for spans, cases in groups.items():
        if blocks := tuple(plain_blocks(inputs.code, spans)):
            items = tuple(_item(case)._replace(needs=blocks) for case in cases)
            batch = ReviewBatch(items, blocks, is_change=False)
            yield CaseBatch(batch, {case.check.key: case for case in cases})


def diff_of(inputs: Inputs, jobs: list[TargetJob]) -> list[ShownLines]:
    return changed_blocks(inputs.changes[0], ranked_paths(inputs, jobs))


def evidence_of_edited(job: TargetJob, cases: list[Case]) -> dict[Case, ModelResult]:
    """A requirement that the change wrote may be at odds with code that it left alone."""
    budget = USUAL_BUDGET if job.target.is_mapped else _EDITED_BUDGET
    edited = [case for case in cases if case.is_reworded or case.rechecked]
    return inquire(Work(job, edited, budget))


def change_batch(
    inputs: Inputs,
    diff: list[ShownLines],
    jobs: Mapping[Case, TargetJob],
    edited: Mapping[Case, ModelResult],
) -> CaseBatch:
    """One for all targets, with the requirements in the order of the shortlist."""
    ranks = {case: job.ranks().get(case.check.key) for case, job in jobs.items()}
    cases = sorted(jobs, key=lambda case: rank.place if (rank := ranks[case]) else len(jobs))
    unchanged_code = {case: edited[case].shown for case in cases if case in edited}
    spans = [span for own in unchanged_code.values() for span in own]
    blocks = [*diff, *plain_blocks(inputs.code, spans, diff)]
    proposals = Proposals(inputs, Collector())  # its warnings were given in planning
    items = []
    for case in cases:
        parts = rank.parts[:_PARTS_NEEDED] if (rank := ranks[case]) else ()
        needs = [block for part in parts for hunk in part for block in _holding(hunk, diff)]
        for span in unchanged_code.get(case, ()):
            needs += [block for block in blocks if _meets(span, block)]
        item = _in_change(case, proposals, inputs)
        items.append(item._replace(needs=tuple(dict.fromkeys(needs))))
    left_out = dict.fromkeys(surplus(diff, {block for item in items for block in item.needs}))
    shown = tuple(block for block in blocks if block not in left_out)
    batch = ReviewBatch(tuple(items), shown, True, tuple(left_out))
    return CaseBatch(batch, {case.check.key: case for case in cases})


def _item(case: Case) -> Item:
    requirement = case.check.requirement
    assert requirement
    context = [" > ".join(requirement.headings), *(each.text for each in requirement.context)]
    return Item(
        case.check.key,
        requirement.span,
        tuple(_masked(requirement.text).split("\n")),
        tuple(_masked(text) for text in context if text),
    )


def _in_change(case: Case, proposals: Proposals, inputs: Inputs) -> Item:
    """With what the change did to its wording."""
    item = _item(case)
    if item.spec.path != case.path:
        return item._replace(state="proposed")
    if not (case.is_reworded or case.rechecked):
        return item
    # Under a proposal the code could follow either wording, so only what both had was binding.
    earlier = [*case.previous, *(proposals.closed_wordings(case) if case.rechecked else ())]
    texts = [_words(_masked(old.text)) if old else "" for old in earlier]
    edited = frozenset(
        index
        for index, line in enumerate(item.lines)
        if any(_words(line) not in text for text in texts)
    )
    shown = [old for old in earlier if old and inputs.code.may_send(old.span.path, True)]
    dropped = _dropped(item, shown)
    if not (edited or dropped or case.is_reworded):
        return item
    return item._replace(state="new" if case.is_new else "reworded", edited=edited, dropped=dropped)


def _dropped(item: Item, earlier: list[Requirement]) -> tuple[str, ...]:
    now = _words(" ".join((*item.context, *item.lines)))
    texts = [part.text for old in earlier for part in old.context] + [old.text for old in earlier]
    lines = (line for text in texts for line in _masked(text).split("\n"))
    return tuple(dict.fromkeys(line for line in lines if _words(line) not in now))


def _words(text: str) -> str:
    return f" {' '.join(text.split())} " if text.strip() else ""


def _masked(text: str) -> str:
    return mask_secrets(text)[0]


def _holding(hunk: Hunk, diff: list[ShownLines]) -> Iterator[ShownLines]:
    wanted = {("-", n) for n in hunk.old.numbers} | {("+", n) for n in hunk.new.numbers}
    for block in diff:
        is_its_file = block.path in (hunk.old.path, hunk.new.path)
        if is_its_file and any((line.sign, line.number) in wanted for line in block.lines):
            yield block


def _meets(span: Span, block: ShownLines) -> bool:
    return block.path == span.path and any(
        span.line <= line.place <= span.end_line for line in block.lines
    )
