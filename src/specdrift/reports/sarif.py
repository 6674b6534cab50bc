"""SARIF 2.1.0, for code scanning."""

import os
import re
from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import Any
from urllib.parse import quote

from specdrift.model import VERSION
from specdrift.model.results import Check, Result, Verdict
from specdrift.model.spec_changes import SpecEdit
from specdrift.model.text import Span
from specdrift.reports.advice import remedy, with_hint
from specdrift.reports.escaping import clipped, single_line
from specdrift.reports.json_text import dumps
from specdrift.reports.places import primary_span, spec_span, split_lines, statement
from specdrift.reports.spec_changes import edited_span, most_pressing, one_line
from specdrift.reports.summary import (
    blocks_as_unspecified,
    findings,
    group_of,
    unspecified,
    withheld,
)

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_DESCRIPTION_CHARS = 1000  # GitHub takes 1,024
_SPEC_EDITS = 200

Node = dict[str, Any]


def render(result: Result, verbose: bool = False) -> str:
    found = findings(result)
    rules = {_rule_id(verdict.check): _rule(verdict.check) for verdict in found}
    notifications = [
        *(("error", with_hint(problem)) for problem in result.errors),
        *(("warning", warning) for warning in result.warnings),
        *(("note", f"Withheld: {text}") for text in withheld(result)),
    ]
    if result.unspecified:
        level = "error" if blocks_as_unspecified(result) else "note"
        notifications.append((level, unspecified(result, verbose)))
    invocation = {
        "executionSuccessful": not result.errors and result.status != "error",
        "exitCode": result.exit_code,
        "toolExecutionNotifications": [
            *({"level": level, "message": _message(text)} for level, text in notifications),
            *_spec_edits(result, verbose),
        ],
    }
    run = {
        "tool": {"driver": {"name": "specdrift", "version": VERSION, "rules": [*rules.values()]}},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": [_result(verdict, result) for verdict in found],
    }
    return dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n"


def _spec_edits(result: Result, verbose: bool) -> Iterator[Node]:
    """Notifications, since a result would open an alert that no fix to the code can close."""
    shown, more = most_pressing(result.spec_changes, _SPEC_EDITS, verbose)
    for change in shown:
        yield {
            "level": "warning" if change.weakens else "note",
            "message": _message(one_line(change)),
            "locations": [_location(edited_span(change))],
        }
    if more:
        yield {"level": "note", "message": _message(more)}


def _rule_id(check: Check) -> str:
    """Each requirement is a rule of its own; a file rule is one rule for all its files."""
    return single_line(check.id if check.kind == "rule" else check.key)


def _rule(check: Check) -> Node:
    title = " ".join(check.title.split()) or check.id
    return {
        "id": _rule_id(check),
        "shortDescription": _message(clipped(f"{check.id}: {title}", 120)),
        "fullDescription": _message(clipped(title, _DESCRIPTION_CHARS)),
        "help": _message(title),
        "defaultConfiguration": {"level": "error" if check.level == "MUST" else "warning"},
    }


def _result(verdict: Verdict, result: Result) -> Node:
    group = group_of(verdict)
    primary, spec = primary_span(verdict), spec_span(verdict)
    related = [(spec, statement(verdict))] if spec and spec != primary else []
    related += [(location.span, location.name) for location in verdict.locations[1:]]
    sentences = [f"{verdict.check.id}: {verdict.message.rstrip('.')}.", verdict.reasoning]
    # From the key alone, so that an alert outlives moved lines and another answer.
    fingerprint = sha256(verdict.check.key.encode("utf-8", "surrogatepass")).hexdigest()
    return {
        "ruleId": _rule_id(verdict.check),
        "level": "error" if verdict.blocking else "warning" if group == "warning" else "note",
        "message": _message(" ".join(filter(None, [*sentences, remedy(verdict, result)]))),
        "locations": [_location(primary)] if primary else [],
        "relatedLocations": [
            {"id": number, **_location(span), "message": _message(text or span.path)}
            for number, (span, text) in enumerate(related, 1)
        ],
        **({"fixes": [_fix(verdict.edits)]} if verdict.edits else {}),
        # Code scanning reads only the second. Left out, it is made from the text of the line.
        "partialFingerprints": {
            "specdriftKey/v1": fingerprint,
            "primaryLocationLineHash": fingerprint,
        },
        "properties": {
            "key": verdict.check.key,
            "status": verdict.status,
            "reason": verdict.reason,
            "judge": verdict.judge,
        },
    }


def _fix(edits: Sequence[SpecEdit]) -> Node:
    by_path: dict[str, list[Node]] = {}
    for edit in sorted(edits):
        replacement = {"deletedRegion": _region(edit), "insertedContent": {"text": edit.new}}
        by_path.setdefault(edit.path, []).append(replacement)
    return {
        "description": _message("If the code is right, make the specs say what it does."),
        "artifactChanges": [
            {"artifactLocation": _artifact(path), "replacements": replacements}
            for path, replacements in by_path.items()
        ],
    }


def _region(edit: SpecEdit) -> Node:
    """What it replaces. Columns count from 1, and the end's is just past the last character."""
    *earlier, last = split_lines(edit.old)
    return {
        "startLine": edit.line,
        "startColumn": edit.column + 1,
        "endLine": edit.line + len(earlier),
        "endColumn": (0 if earlier else edit.column) + len(last) + 1,
    }


def _artifact(path: str) -> Node:
    return {"uri": quote(os.fsencode(path)), "uriBaseId": "%SRCROOT%"}


def _location(span: Span) -> Node:
    return {
        "physicalLocation": {
            "artifactLocation": _artifact(span.path),
            "region": {"startLine": span.line, "endLine": span.end_line},
        }
    }


def _message(text: str) -> Node:
    """Even plain text has markup here: `[text](target)` is a link and `{0}` a placeholder."""
    escaped = re.sub(r"[\\\[\]]", r"\\\g<0>", single_line(text))
    return {"text": escaped.replace("{", "{{").replace("}", "}}")}
