"""The JSON Schema of the report."""

from typing import Any, get_args

from pydantic import TypeAdapter

from specdrift.model.results import Reason
from specdrift.reports.document import Report

REASONS: dict[Reason, str] = {
    "holds": "The judge's answer says that it holds.",
    "threshold": "The answer breaches its threshold.",
    "fall": "The probability fell from its reference.",
    "fact": "The code contradicts a fact that the spec states.",
    "reasoner": "A reasoning judge said so.",
    "known": "It fails, as it did in the baseline or before this change.",
    "unbuilt": "It is a new requirement that the code does not meet yet.",
    "uncertain": "The answer is too close to call.",
    "suspect": "A stated fact may have been lost.",
    "refused": "A reasoning judge found it too vague to judge.",
    "proposal": "The code follows an open proposal, and not the spec.",
    "no_model": "No model was asked, and no stated fact is contradicted.",
    "no_evidence": "No code was found for it.",
    "dry_run": "It would be asked, but this is a dry run.",
    "waived": "The team set it aside, with a reason.",
    "error": "A judge was asked and gave no valid answer.",
}


def report_schema() -> dict[str, Any]:
    schema = TypeAdapter(Report).json_schema()
    schema["$defs"]["Check"]["properties"]["reason"]["description"] = "\n".join(
        f"- `{reason}`: {REASONS[reason]}" for reason in get_args(Reason)
    )
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
