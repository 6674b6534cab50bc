"""`specdrift list`"""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

import typer

from specdrift.commands import flags, shared
from specdrift.commands.printing import print_rows
from specdrift.commands.sessions import open_session
from specdrift.model.text import Excerpt
from specdrift.pipeline.options import Options
from specdrift.reports.diagnostics import problem_rows
from specdrift.reports.escaping import clipped
from specdrift.reports.json_text import dumps_by_line
from specdrift.reports.output import write
from specdrift.reports.rows import INDENT, Row, detail, labelled
from specdrift.text.phrases import listed, plural

if TYPE_CHECKING:
    from specdrift.pipeline.listing import RequirementList

_FILES_SHOWN = 4
_STATEMENT_CHARS = 160
_WIDEST_ID = 32
_STRAYS_SHOWN = 3
_STRAY_CHARS = 80


@shared.with_options("paths", "targets", *shared.CONFIG)
def command(options: Options, json: flags.Json = False, compact: flags.Compact = False) -> None:
    """List each requirement, how it is checked, and its code. With a PATH, those that govern it."""
    from specdrift.pipeline.listing import list_requirements

    with open_session(options) as session:
        listing = list_requirements(session, options)
    if compact:
        from specdrift.commands.compact_list import as_compact

        write(as_compact(listing), as_utf8=True)
    elif json:
        write(dumps_by_line(_document(listing)), as_utf8=True)
    else:
        print_rows(_rows(listing))
    raise typer.Exit(2 if listing.errors else 0)


def _document(listing: "RequirementList") -> dict[str, object]:
    requirements = [
        {
            "target": item.target,
            "id": item.requirement.id,
            "level": item.requirement.level,
            "text": item.requirement.text,
            "spec": item.requirement.span._asdict(),
            "key": item.key,
            "how": item.how,
            "code": item.code,
        }
        for item in listing.requirements
    ]
    return {
        "schema_version": 1,
        **listing._asdict(),
        "requirements": requirements,
        "stray_sentences": [
            {"text": text, "spec": span._asdict()} for span, text in listing.stray_sentences
        ],
        "errors": [problem._asdict() for problem in listing.errors],
    }


def _rows(listing: "RequirementList") -> Iterator[Row]:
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
            lead = (INDENT, (f"{name}  ", "bold"), (f"{level}  {item.how:<9}  ", "dim"))
            yield Row(lead, clipped(" ".join(item.requirement.statement.split()), _STATEMENT_CHARS))
            if item.ranked:
                yield Row((INDENT, INDENT), f"found in: {_files(item.code)}", "dim")
        yield Row()
    for key in listing.free_rubrics:
        yield labelled("rubric", "blue", key)
    for path in listing.unclaimed_specs:
        yield labelled("warning", "bold yellow", f"{path} looks like a spec, and is in no target.")
    yield from _stray_rows(listing.stray_sentences)
    for warning in listing.warnings:
        yield labelled("warning", "bold yellow", warning)
    for problem in listing.errors:
        yield from problem_rows(problem)
    specs = {item.requirement.span.path for item in listing.requirements}
    count = plural(len(listing.requirements), "requirement")
    yield Row((), f"{count} in {plural(len(specs), 'spec')}", "bold")


def _stray_rows(strays: list[Excerpt]) -> Iterator[Row]:
    for path, group in groupby(strays, lambda stray: stray.span.path):
        found = list(group)
        count = plural(len(found), "sentence")
        message = f"{path}: no check covers {count} with MUST or SHALL outside its requirements."
        yield labelled("warning", "bold yellow", message)
        for span, text in found[:_STRAYS_SHOWN]:
            yield detail(f"line {span.line}: {clipped(text, _STRAY_CHARS)}", "dim")
        if rest := found[_STRAYS_SHOWN:]:
            yield detail(f"and {len(rest):,} more, which --json lists", "dim")


def _files(paths: list[str]) -> str:
    return listed(paths, _FILES_SHOWN) or "nothing"
