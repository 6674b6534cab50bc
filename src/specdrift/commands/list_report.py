"""Running `list` and printing its result. Typer is not needed for that."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from specdrift.commands.printing import print_json, print_rows
from specdrift.commands.sessions import open_session
from specdrift.pipeline.listing import Listed, RequirementList, list_requirements
from specdrift.pipeline.options import Options
from specdrift.repo.git import Git
from specdrift.reports.compact import MAX_BYTES, NOTICE, Room, problems, remark, shortened
from specdrift.reports.diagnostics import remark_rows
from specdrift.reports.escaping import clipped
from specdrift.reports.json_text import dumps_by_line
from specdrift.reports.rows import INDENT, Row, detail, labelled, warning_row
from specdrift.text.phrases import listed, plural

if TYPE_CHECKING:
    from specdrift.reports.compact_schema import CompactListJson, ListedJson

_FILES_SHOWN = 4
_STATEMENT_CHARS = 160
_WIDEST_ID = 32
# The most that --compact holds, so that requirements get most of its room.
_REMARKS = 3
_SPECS = 15
_STATEMENT_BYTES = 300


def list_and_report(options: Options, json: bool, compact: bool, git: Git | None = None) -> int:
    with open_session(options, git=git) as session:
        listing = list_requirements(session, options)
    print_listing(listing, json, compact)
    return 2 if listing.errors else 0


def print_listing(listing: RequirementList, json: bool, compact: bool) -> None:
    if compact:
        print_json(_compact_document(listing))
    elif json:
        print_json(_document(listing))
    else:
        print_rows(_rows(listing))


def _document(listing: RequirementList) -> dict[str, object]:
    items = listing.requirements
    return {
        "schema_version": 1,
        **listing._asdict(),
        "requirements": [_item(item) for item in items if not item.requirement.unmarked],
        "unmarked_statements": [_item(item) for item in items if item.requirement.unmarked],
        "stray_sentences": [],  # part of this schema version, though each now has a check
        "errors": [problem._asdict() for problem in listing.errors],
    }


def _item(item: Listed) -> dict[str, object]:
    return {
        "target": item.target,
        "id": item.requirement.id,
        "level": item.requirement.level,
        "text": item.requirement.text,
        "spec": item.requirement.span._asdict(),
        "key": item.key,
        "how": item.how,
        "code": item.code,
    }


def _compact_document(listing: RequirementList) -> "CompactListJson":
    document: CompactListJson = {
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
    room = Room(MAX_BYTES, dumps_by_line(document))
    document["errors"] = room.take(problems(listing.errors[:_REMARKS]))
    document["warnings"] = room.take(map(remark, listing.warnings[:_REMARKS]))
    document["specs"] = room.take(specs[:_SPECS])
    document["requirements"] = room.take(map(_compact_item, listing.requirements))
    return document


def _compact_item(item: Listed) -> "ListedJson":
    requirement = item.requirement
    return {
        "id": requirement.id,
        "level": requirement.level,
        "how": item.how,
        "path": requirement.span.path,
        "line": requirement.span.line,
        "quote": shortened(" ".join(requirement.statement.split()), _STATEMENT_BYTES),
    }


def _rows(listing: RequirementList) -> Iterator[Row]:
    by_spec = groupby(listing.requirements, lambda item: (item.target, item.requirement.span.path))
    for (target, spec), group in by_spec:
        items = list(group)
        yield Row(((f"{target}  ", "bold"),), spec, "cyan")
        if not items[0].ranked:
            yield detail(f"code: {_files(items[0].code)}", "dim")
        width = min(_WIDEST_ID, max(len(item.requirement.id) for item in items))
        for item in items:
            name, level = item.requirement.id.ljust(width), item.requirement.level.ljust(6)
            if len(name) > width:
                yield Row((INDENT,), name, "bold")
                name = " " * width
            is_plain = item.requirement.unmarked and item.how == "generated"
            how = "unmarked" if is_plain else item.how
            lead = (INDENT, (f"{name}  ", "bold"), (f"{level}  {how:<9}  ", "dim"))
            yield Row(lead, clipped(" ".join(item.requirement.statement.split()), _STATEMENT_CHARS))
            if item.ranked and item.how != "retired":
                yield Row((INDENT, INDENT), f"found in: {_files(item.code)}", "dim")
        yield Row()
    for key in listing.free_rubrics:
        yield labelled("rubric", "blue", key)
    for path in listing.unclaimed_specs:
        yield warning_row(f"{path} looks like a spec, and is in no target.")
    yield from remark_rows(listing.warnings, listing.errors)
    specs = {item.requirement.span.path for item in listing.requirements}
    unmarked = sum(item.requirement.unmarked for item in listing.requirements)
    count = plural(len(listing.requirements) - unmarked, "requirement")
    if unmarked:
        count += f" and {plural(unmarked, 'unmarked statement')}"
    yield Row((), f"{count} in {plural(len(specs), 'spec')}", "bold")


def _files(paths: list[str]) -> str:
    return listed(paths, _FILES_SHOWN) or "nothing"
