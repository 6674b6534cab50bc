"""This repository's own checks, as the pipeline would put them to a System One model."""

import json
import re
from itertools import count
from pathlib import Path
from typing import Any

from specdrift.canary.cases import CaseQuestion, UnrecordedCase
from specdrift.canary.recording import CaseToRecord
from specdrift.judges.systemone.providers import Endpoint
from specdrift.model.problems import SpecdriftError
from specdrift.pipeline.inputs import Inputs, read_inputs
from specdrift.pipeline.judge.inquiries import Inquiry
from specdrift.pipeline.judge.judging import judge
from specdrift.pipeline.options import Detail, Options
from specdrift.pipeline.plan.planning import plan
from specdrift.pipeline.reporting import result_of
from specdrift.pipeline.select.selection import select
from specdrift.pipeline.session import Session

_LONGEST_NAME = 80


def modelled_inputs(session: Session, options: Options, samples: int = 1) -> Inputs:
    """A reasoner in the user's config is set aside, since it is not what is being watched."""
    inputs = read_inputs(session, options, Detail(samples, locate=False, reasoner=False))
    if not any(map(inputs.models.uses_system_one, inputs.projects)):
        message = "This repository asks no model, so there is none to watch."
        raise SpecdriftError("usage", message, "Add [judge] to its config, or give --judge.")
    return inputs


def blanks_from_checks(
    session: Session, options: Options, endpoint: Endpoint, folder: Path
) -> tuple[list[CaseToRecord], list[str]]:
    """A case for each state that a full run would send, and warnings."""
    inputs = modelled_inputs(session, options._replace(dry_run=True))
    planned = plan(select(inputs))
    judged = judge([planned])
    if errors := result_of(planned, judged).errors:
        raise SpecdriftError(*errors[0])
    by_state: dict[str, list[Inquiry]] = {}
    warnings: dict[str, None] = {}
    for case, result in judged.found.models.items():
        if result.inquiries and inputs.models.endpoint(case.project) != endpoint:
            warnings[f"{case.project.path} has another judge: record from its folder."] = None
            continue
        for inquiry in result.inquiries:
            by_state.setdefault(inquiry.evidence.state, []).append(inquiry)
    if not by_state:
        message = f"No check here is put to {endpoint.model}."
        raise SpecdriftError("usage", message, " ".join(warnings) or "See `specdrift list`.")
    cases: dict[str, CaseToRecord] = {}
    for state, inquiries in by_state.items():
        document = _document(state, inquiries)
        slug = re.sub(r"\W+", "-", document["testName"].lower()).strip("-")[-_LONGEST_NAME:]
        name = _unused(slug or "case", cases)
        path = folder / f"{name}.json"
        unrecorded = UnrecordedCase.model_validate(document)
        cases[name] = CaseToRecord(unrecorded, document, path, path.exists())
    return list(cases.values()), list(warnings)


def _document(state: str, inquiries: list[Inquiry]) -> dict[str, Any]:
    questions: dict[str, Any] = {}
    for inquiry in inquiries:
        question_id = _unused(inquiry.case.check.id, questions)
        questions[question_id] = CaseQuestion.written(inquiry.question)
    first = inquiries[0].case
    name = first.path if first.check.kind == "rule" else first.check.target
    return {"testName": name, "state": json.loads(state), "questions": questions}


def _unused(name: str, taken: dict[str, Any]) -> str:
    numbered = (name if number == 1 else f"{name}-{number}" for number in count(1))
    return next(candidate for candidate in numbered if candidate not in taken)
