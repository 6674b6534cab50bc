"""Reading the reply to a batch: a ruling for each requirement, with its quotes verified."""

import re
from typing import Any, NamedTuple

from specdrift.judges.reasoning.batches import Item, ReviewBatch
from specdrift.judges.reasoning.citations import (
    Position,
    find_in_code,
    find_in_spec,
    line_at,
    location_of,
)
from specdrift.judges.reasoning.verdict import (
    MAX_REASONING_CHARS,
    NoVerdict,
    find_verdicts,
    shorten,
    verdict_of,
)
from specdrift.model.opinions import Opinion, OpinionKind

_PLACEHOLDER_ID = "<id>"  # in the prompt's sample answer, which a program may echo
_KINDS: dict[str, OpinionKind] = {
    "pass": "pass",
    "fail": "fail",
    "missing": "missing",
    "unclear": "refused",
    "refused": "refused",
}


class Ruling(NamedTuple):
    verdict: OpinionKind
    reasoning: str
    model: str
    spec_index: int | None = None
    position: Position | None = None

    def opinion(self, item: Item, batch: ReviewBatch, cached: bool) -> Opinion:
        # This is not cached, since changes that differ in what is hidden share their prompt.
        if self.verdict == "pass" and batch.hides_changes_in(item.needs):
            reasoning = "Changed lines that bear on it did not fit in the prompt."
            return Opinion("refused", reasoning, self.model, cached=cached)
        return Opinion(
            self.verdict,
            self.reasoning,
            self.model,
            cached=cached,
            spec_line=None if self.spec_index is None else item.spec.line + self.spec_index,
            location=location_of(self.position, batch.blocks) if self.position else None,
        )


class SingleVerdict(Exception):
    """The reasoner answers about one statement at a time."""


def read_rulings(reply: str, batch: ReviewBatch, model: str) -> dict[int, Ruling]:
    """By the index of the item. One whose answers disagree has none."""
    answers = find_verdicts(reply, _KINDS)
    if not any("id" in answer for answer in answers):
        raise SingleVerdict
    by_index: dict[int, list[dict[str, Any]]] = {}
    for answer in answers:
        name = str(answer.get("id", _PLACEHOLDER_ID)).strip()
        index = _index_of(name, batch)
        if 0 <= index < len(batch.items):
            by_index.setdefault(index, []).append(answer)
        # If it counts from 0, or fails what we cannot place, its passes may be misplaced too.
        elif name != _PLACEHOLDER_ID and (name in ("0", "R0") or verdict_of(answer) != "pass"):
            raise NoVerdict("answered under an id that the prompt does not give", name)
    return {
        index: _ruling(given[-1], batch.items[index], batch, model)
        for index, given in by_index.items()
        if len(set(map(verdict_of, given))) == 1
    }


def _index_of(name: str, batch: ReviewBatch) -> int:
    """By the prompt's ID, or else by the spec's own. -1 if that names no one item."""
    if numbered := re.fullmatch(r"[Rr]?([0-9]{1,6})", name):
        return int(numbered[1]) - 1
    named = [index for index, item in enumerate(batch.items) if item.key.endswith(f"#{name}")]
    return named[0] if len(named) == 1 else -1


def _ruling(answer: dict[str, Any], item: Item, batch: ReviewBatch, model: str) -> Ruling:
    reasoning = shorten(_text(answer, "reasoning"), MAX_REASONING_CHARS)
    ruling = Ruling(_KINDS[verdict_of(answer)], reasoning, model)
    if ruling.verdict in ("pass", "refused"):
        return ruling
    unverified = ruling._replace(verdict="unverified")
    stating = find_in_spec(_text(answer, "spec_quote"), item.lines)
    if not stating:
        return unverified
    # Where the change wrote the spec's line, that is the changed line, and any code may break it.
    edited = [index for index in stating if index in item.edited]
    # With no line written, words were taken out or its context changed, which may bear on any.
    is_recast = item.state == "reworded" and not item.edited
    any_line_counts = bool(edited) or is_recast or not batch.is_change
    ruling = ruling._replace(spec_index=(edited or stating)[0])
    line = answer.get("line")
    number = line if isinstance(line, int) else 0
    quoted = find_in_code(_text(answer, "code_quote"), _text(answer, "path"), number, batch.blocks)
    for position in quoted:
        if any_line_counts or line_at(position, batch.blocks).sign != " ":
            return ruling._replace(verdict="fail", position=position)
    return ruling if ruling.verdict == "missing" and any_line_counts else unverified


def _text(answer: dict[str, Any], name: str) -> str:
    value = answer.get(name)
    return value if isinstance(value, str) else ""
