"""The page around the checks: its summary, filters, code, styles and script."""

from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files

from specdrift.model import VERSION
from specdrift.model.results import Result, Shortlisted, Verdict
from specdrift.model.spec_changes import SpecChange
from specdrift.model.text import Span
from specdrift.reports.advice import with_hint
from specdrift.reports.checklist import INTRODUCTION, checklist, listed_verdicts, unlisted_count
from specdrift.reports.escaping import clipped, visible
from specdrift.reports.html.entry import LABELS, changed_lines, entry
from specdrift.reports.html.markup import Markup, tag
from specdrift.reports.json_text import dumps
from specdrift.reports.places import extent, place
from specdrift.reports.spec_changes import (
    description,
    edited_span,
    most_pressing,
    other_warnings,
    quotes,
)
from specdrift.reports.summary import (
    GROUPS,
    circumstances,
    group_of,
    grouped,
    outcome,
    unspecified,
    withheld,
)

_HEADLINES = {
    "pass": "No drift found",
    "partial": "Nothing blocks, but not everything passed",
    "fail": "Not everything passed, which --strict or block_on requires",
    "error": "The check is incomplete",
}
_OPEN_NOTES = 3
_SPEC_EDITS = 500
_STATEMENT_CHARS = 400


def render(result: Result, verbose: bool = False) -> str:
    evidence: dict[tuple[Span, ...], int] = {}
    entries = []
    verdicts = listed_verdicts(result, verbose)
    for verdict in verdicts:
        spans = verdict.evidence
        number = evidence.setdefault(spans, len(evidence)) if spans else None
        entries.append(Markup(f"{entry(verdict, result, number)}\n"))
    to_review, count = _checklist(result), unlisted_count(result, verbose)
    new_names = [unspecified(result, verbose=True)] if result.unspecified else []
    main = tag(
        "main",
        notes_section("Errors", "error", [with_hint(problem) for problem in result.errors]),
        notes_section("Warnings", "warning", other_warnings(result)),
        _spec_edits(result, verbose),
        notes_section("New in the code", "warning", new_names),
        notes_section("Withheld from the judge", "waived", withheld(result)),
        # What blocks comes first. Where nothing does, the checklist is what to read.
        None if result.exit_code == 1 else to_review,
        _filters(verdicts) if entries else None,
        tag("section", *entries, id="checks", aria_label="Checks") if entries else None,
        tag("p", "No check matches.", id="none", hidden=""),
        to_review if result.exit_code == 1 else None,
        tag("p", count, id="unlisted", class_="muted") if count else None,
    )
    code = _code(result, verdicts, list(evidence))
    footer = "A pass is a judgement, not a proof."
    return whole_page(outcome(result), _header(result), main, footer, code)


def whole_page(title: str, header: Markup, main: Markup, footer: str, code: str) -> str:
    """`code` is the JSON from which the script draws source files."""
    style, script = (
        files(__package__).joinpath(n).read_text("utf-8") for n in ("page.css", "page.js")
    )
    return f"""\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_policy(style, script)}">
{tag("title", f"specdrift: {title}")}
<style>{style}</style>
</head>
<body>
{header}
{main}
{tag("footer", f"specdrift {VERSION}. {footer}")}
<script type="application/json" id="code">{code}</script>
<script>{script}</script>
</body>
</html>
"""


def _policy(style: str, script: str) -> str:
    """Nothing runs or loads but the page's own style and script."""
    hashes = [b64encode(sha256(text.encode()).digest()).decode() for text in (style, script)]
    return "default-src 'none'; style-src 'sha256-{}'; script-src 'sha256-{}'".format(*hashes)


def _header(result: Result) -> Markup:
    groups = grouped(result)
    segments, start = [], 0.0
    for group, verdicts in groups.items():
        if verdicts:
            share = 100 * len(verdicts) / len(result.verdicts)
            segments.append(tag("rect", class_=group, x=f"{start:.3f}%", width=f"{share:.3f}%"))
            start += share
    empty = not (result.verdicts or result.exit_code)
    headline = (
        "The code has drifted from its specs" if groups["drift"] else _HEADLINES[result.status]
    )
    return tag(
        "header",
        tag("p", "specdrift", class_="brand"),
        tag("h1", "Nothing to check" if empty else headline),
        None if empty else tag("p", outcome(result)),
        tag("p", " · ".join(circumstances(result)), class_="muted"),
        tag("svg", *segments, class_="shares", aria_hidden="true") if segments else None,
    )


def notes_section(title: str, group: str, notes: list[str]) -> Markup | None:
    if not notes:
        return None
    return tag(
        "details",
        tag("summary", f"{title} ({len(notes):,})"),
        tag("ul", *(tag("li", note) for note in notes)),
        class_=f"notes {group}",
        open="" if group == "error" or (group == "warning" and len(notes) <= _OPEN_NOTES) else None,
    )


def _spec_edits(result: Result, verbose: bool) -> Markup | None:
    shown, more = most_pressing(result.spec_changes, _SPEC_EDITS, verbose)
    if not shown:
        return None
    weaker = sum(change.weakens for change in result.spec_changes)
    among = f", {weaker:,} asking less" if weaker else ""
    return tag(
        "details",
        tag("summary", f"Spec edits ({len(result.spec_changes):,}{among})"),
        *map(_spec_edit, shown),
        tag("p", more, class_="muted") if more else None,
        class_=f"notes edits {'warning' if weaker else 'waived'}",
        open="" if len(shown) <= _OPEN_NOTES else None,
    )


def _spec_edit(change: SpecChange) -> Markup:
    requirement = change.requirement
    what = tag("i", f"{requirement.id}: {description(change)}")
    lines = [tag("del" if sign == "-" else "ins", text) for _, sign, text in quotes(change)]
    return tag("figure", tag("figcaption", place(edited_span(change)), " ", what), *lines)


def _checklist(result: Result) -> Markup | None:
    if not (listed := checklist(result)):
        return None
    return tag(
        "section",
        tag("h2", f"To review ({len(listed):,})"),
        tag("p", INTRODUCTION, class_="muted"),
        tag("ol", *(_checklist_item(each, number == 0) for number, each in enumerate(listed))),
        id="checklist",
    )


def _checklist_item(listed: Shortlisted, is_open: bool) -> Markup:
    requirement = listed.requirement
    statement = clipped(requirement.statement, _STATEMENT_CHARS)
    summary = tag("summary", tag("span", tag("b", requirement.id), " ", statement, class_="what"))
    caption = tag("figcaption", extent(requirement.span))
    spec = tag("figure", caption, tag("pre", requirement.text), class_="spec")
    body = tag("div", spec, *(changed_lines(at, True) for at in listed.locations), class_="body")
    return tag(
        "li",
        tag("input", type="checkbox", aria_label=f"{requirement.id} still holds"),
        tag("details", summary, body, open="" if is_open else None),
    )


def _filters(verdicts: list[Verdict]) -> Markup:
    targets = sorted({verdict.check.target for verdict in verdicts})
    counts = Counter(map(group_of, verdicts))
    return filter_bar(targets, [(group, LABELS[group], counts[group]) for group in GROUPS])


def filter_bar(targets: list[str], groups: Sequence[tuple[str, str, int]]) -> Markup:
    """Each group has a label and a count. All is hidden until the script runs, which it needs."""
    options = [tag("option", target, value=target) for target in targets]
    chips = [
        tag(
            "button",
            f"{label} ",
            tag("b", f"{count:,}"),
            class_=group,
            value=group,
            aria_pressed="false",
        )
        for group, label, count in groups
        if count
    ]
    prompt = "Search IDs, text and paths"
    return tag(
        "div",
        tag("input", type="search", placeholder=prompt, aria_label=prompt, aria_keyshortcuts="/"),
        tag("select", tag("option", "All targets", value=""), *options, aria_label="Target"),
        tag("div", *chips, tag("output", class_="muted"), role="group", aria_label="Status"),
        id="filters",
        role="search",
        hidden="",
    )


def _code(result: Result, verdicts: list[Verdict], evidence: list[tuple[Span, ...]]) -> str:
    """Each file and each list of evidence once, however many checks share it."""
    shown = {span.path for spans in evidence for span in spans}
    shown |= {location.span.path for verdict in verdicts for location in verdict.locations}
    sources = (result.sources or {}).items()
    data = {
        "sources": [[visible(path), visible(text)] for path, text in sources if path in shown],
        "evidence": [[(visible(s.path), s.line, s.end_line) for s in spans] for spans in evidence],
    }
    return dumps(data).replace("<", "\\u003c")
