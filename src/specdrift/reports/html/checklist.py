"""The shortlist of a change, as boxes for a reviewer to tick."""

from specdrift.model.results import Result, Shortlisted
from specdrift.reports.checklist import INTRODUCTION, checklist
from specdrift.reports.escaping import clipped
from specdrift.reports.html.entry import changed_lines
from specdrift.reports.html.markup import Markup, tag
from specdrift.reports.places import extent

_STATEMENT_CHARS = 400


def checklist_section(result: Result) -> Markup | None:
    if not (listed := checklist(result)):
        return None
    return tag(
        "section",
        tag("h2", f"To review ({len(listed):,})"),
        tag("p", INTRODUCTION, class_="muted"),
        tag("ol", *(_item(each, number == 0) for number, each in enumerate(listed))),
        id="checklist",
    )


def _item(listed: Shortlisted, is_open: bool) -> Markup:
    requirement = listed.requirement
    statement = clipped(requirement.statement, _STATEMENT_CHARS)
    summary = tag("summary", tag("span", tag("b", requirement.id), " ", statement, class_="what"))
    caption = tag("figcaption", extent(requirement.span))
    spec = tag("figure", caption, tag("pre", requirement.text), class_="spec")
    body = tag("div", spec, *map(changed_lines, listed.locations), class_="body")
    return tag(
        "li",
        tag("input", type="checkbox", aria_label=f"{requirement.id} still holds"),
        tag("details", summary, body, open="" if is_open else None),
    )
