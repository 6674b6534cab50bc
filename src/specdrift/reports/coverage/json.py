"""An audit as one JSON document, in the shape that `schema.py` publishes."""

from specdrift.model.coverage import AuditedFact, AuditedRequirement, Coverage
from specdrift.reports.json_text import dumps_by_line


def render(coverage: Coverage) -> str:
    document = {
        "schema_version": 1,
        "guarded": coverage.guarded,
        "percent": coverage.percent,
        "requirements": [_requirement(item) for item in coverage.requirements],
        "unspecified": [
            {"kind": kind, "name": name, "location": location.span._asdict()}
            for kind, name, location in coverage.unspecified
        ],
        "stray_tags": [
            {"text": text, "reason": fault, "location": place._asdict()}
            for text, fault, place in coverage.stray_tags
        ],
        "errors": [problem._asdict() for problem in coverage.errors],
        "warnings": list(coverage.warnings),
    }
    return dumps_by_line(document)


def _requirement(item: AuditedRequirement) -> dict[str, object]:
    return {
        "key": item.key,
        "id": item.requirement.id,
        "text": item.requirement.text,
        "spec": item.requirement.span._asdict(),
        "guard": item.guard,
        "facts": [_fact(fact) for fact in item.facts],
        "unconfirmed": [{"text": f.text, "spec_line": f.spec_line} for f in item.unconfirmed],
        "tests": [span._asdict() for span in item.tests],
        "code": [span._asdict() for span in item.code],
    }


def _fact(fact: AuditedFact) -> dict[str, object]:
    return {
        "text": fact.text,
        "status": fact.status,
        "location": fact.place._asdict() if fact.place else None,
        "spec_line": fact.spec_line,
        "sign": fact.sign,
    }
