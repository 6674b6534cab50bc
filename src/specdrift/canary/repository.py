"""This repository's own checks, as the pipeline would put them to a System One model."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from specdrift.canary.cases import CaseQuestion, Draft
from specdrift.canary.recording import Blank
from specdrift.judges.systemone.providers import Endpoint
from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import ReasonerSettings
from specdrift.pipeline.case import Inquiry
from specdrift.pipeline.inputs import Workspace, open_workspace
from specdrift.pipeline.models import endpoint_of, uses_model
from specdrift.pipeline.options import Options
from specdrift.pipeline.run import judge, plan

_LONGEST_NAME = 80


@contextmanager
def modelled_workspace(options: Options) -> Iterator[Workspace]:
    """A reasoner in the user's config is set aside, since it is not what is being watched."""
    with open_workspace(options._replace(locate=False)) as workspace:
        if not any(uses_model(workspace, project) for project in workspace.projects):
            message = "This repository asks no model, so there is none to watch."
            raise SpecdriftError("usage", message, "Add [judge] to its config, or give --judge.")
        workspace.user_settings = workspace.user_settings._replace(reasoner=ReasonerSettings())
        yield workspace


def blanks_from_checks(
    options: Options, endpoint: Endpoint, folder: Path
) -> tuple[list[Blank], list[str]]:
    """A case for each state that a full run would send, and warnings."""
    by_state: dict[str, list[Inquiry]] = {}
    warnings: dict[str, None] = {}
    with modelled_workspace(options._replace(dry_run=True)) as workspace:
        planned = plan(workspace)
        for problem in judge(workspace, planned).errors:
            raise SpecdriftError(*problem)
        for job in planned.jobs if planned else ():
            inquiries = [inquiry for case in job.cases for inquiry in case.inquiries]
            if inquiries and endpoint_of(workspace, job.project) != endpoint:
                warnings[f"{job.project.path} has another judge: record from its folder."] = None
                continue
            for inquiry in inquiries:
                by_state.setdefault(inquiry.evidence.state, []).append(inquiry)
    if not by_state:
        message = f"No check here is put to {endpoint.model}."
        raise SpecdriftError("usage", message, " ".join(warnings) or "See `specdrift list`.")
    blanks: dict[str, Blank] = {}
    for state, inquiries in by_state.items():
        document = _document(state, inquiries)
        slug = re.sub(r"\W+", "-", document["testName"].lower()).strip("-")[-_LONGEST_NAME:]
        name = _unused(slug or "case", blanks)
        path = folder / f"{name}.json"
        blanks[name] = Blank(Draft.model_validate(document), document, path, path.exists())
    return list(blanks.values()), list(warnings)


def _document(state: str, inquiries: list[Inquiry]) -> dict[str, Any]:
    questions: dict[str, Any] = {}
    for inquiry in inquiries:
        questions[_unused(inquiry.case.check.id, questions)] = CaseQuestion.written(
            inquiry.question
        )
    first = inquiries[0].case
    name = first.path if first.check.kind == "rule" else first.check.target
    return {"testName": name, "state": json.loads(state), "questions": questions}


def _unused(name: str, taken: dict[str, Any]) -> str:
    numbered = (name if number == 1 else f"{name}-{number}" for number in count(1))
    return next(candidate for candidate in numbered if candidate not in taken)
