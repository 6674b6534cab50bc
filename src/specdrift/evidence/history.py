"""A slice as it was before a change."""

import json
from itertools import chain

from specdrift.code.change import Change
from specdrift.evidence.changes import Changes
from specdrift.evidence.excerpts import SHORT_SPEC, closest
from specdrift.evidence.passages import Grain, cut
from specdrift.evidence.requests import EvidenceRequest
from specdrift.evidence.states import sliced, spec_texts, tokens_in_state
from specdrift.evidence.tiles import STATE_FRAME, within
from specdrift.model.evidence import Evidence
from specdrift.model.text import Excerpt


def earlier_slice(
    evidence: Evidence, brief: EvidenceRequest, edit: Change, old_spec: tuple[Excerpt, ...] | None
) -> Evidence | None:
    grain = Grain.within(brief.budget, brief.comments)
    changes = Changes.of(edit, brief)
    if evidence.passages is None:  # the files fit now, and did not before
        shown = (p for path, *_ in evidence.code for p in cut(edit.after.source(path), grain))
        wanted = chain(*map(changes.earlier, shown), changes.removed)
    else:
        wanted = chain(evidence.removed, *map(changes.earlier, evidence.passages))
    spec: dict[str, str] = json.loads(evidence.state)["spec"]
    wording = "\n".join(spec.values())
    if old_spec is not None and not _lines(wording) <= _lines(*(text for _, text in old_spec)):
        room = min(max(2 * tokens_in_state(wording), SHORT_SPEC), brief.budget // 2)
        spec = spec_texts(edit.before, closest(old_spec, wording, room))
    room = brief.budget - STATE_FRAME - sum(map(tokens_in_state, chain(*spec.items())))
    passages = within(wanted, room)
    return sliced(edit.before, spec, passages, brief.comments, brief.beside) if passages else None


def _lines(*texts: str) -> set[str]:
    return {line for text in texts for line in text.split("\n") if line}
