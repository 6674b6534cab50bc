"""What `list --compact` prints."""

from __future__ import annotations

from typing import TYPE_CHECKING

from specdrift.pipeline.listing import Listed, RequirementList
from specdrift.reports.compact import MOST, NOTICE, Room, problems, remark, shortened
from specdrift.reports.json_text import dumps_by_line

if TYPE_CHECKING:
    from specdrift.reports import compact_schema as schema

_REMARKS = 3
_SPECS = 15
_STATEMENT_BYTES = 300


def as_compact(listing: RequirementList) -> str:
    document: schema.CompactListJson = {
        "schema_version": 1,
        "notice": NOTICE,
        "totals": {
            "requirements": len(listing.requirements),
            "errors": len(listing.errors),
            "warnings": len(listing.warnings),
            "stray_sentences": 0,
            "unclaimed_specs": len(listing.unclaimed_specs),
            "free_rubrics": len(listing.free_rubrics),
            "orphaned_rubrics": len(listing.orphaned_rubrics),
        },
        "specs": [],
        "requirements": [],
        "errors": [],
        "warnings": [],
    }
    specs = list(dict.fromkeys(item.requirement.span.path for item in listing.requirements))
    room = Room(MOST, dumps_by_line(document))
    document["errors"] = room.take(problems(listing.errors[:_REMARKS]))
    document["warnings"] = room.take(map(remark, listing.warnings[:_REMARKS]))
    document["specs"] = room.take(specs[:_SPECS])
    document["requirements"] = room.take(map(_requirement, listing.requirements))
    return dumps_by_line(document)


def _requirement(item: Listed) -> schema.ListedJson:
    requirement = item.requirement
    return {
        "id": requirement.id,
        "level": requirement.level,
        "how": item.how,
        "path": requirement.span.path,
        "line": requirement.span.line,
        "quote": shortened(" ".join(requirement.statement.split()), _STATEMENT_BYTES),
    }
