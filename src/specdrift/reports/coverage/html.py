"""An audit as one page, in the shell of the check's report."""

from collections import Counter

from specdrift.model.coverage import AuditedRequirement, Coverage
from specdrift.reports.coverage import words
from specdrift.reports.html.markup import Markup, tag
from specdrift.reports.html.page import filter_bar, notes_section, whole_page
from specdrift.reports.places import place

# The style sheet's groups, the most pressing first, with what each means here.
_LABELS = {
    "drift": "Contradicted",
    "warning": "Not found",
    "unjudged": "Unguarded",
    "pass": "Guarded",
}
_NO_CODE = '{"sources": [], "evidence": []}'


def render(coverage: Coverage) -> str:
    items = sorted(coverage.requirements, key=lambda item: list(_LABELS).index(_group(item)))
    counts = Counter(map(_group, items))
    chips = [(group, label, counts[group]) for group, label in _LABELS.items()]
    header = tag(
        "header",
        tag("p", "specdrift coverage", class_="brand"),
        tag("h1", words.headline(coverage)),
        *(tag("p", line) for line in words.totals(coverage)),
    )
    entries = [_entry(item, number) for number, item in enumerate(items, 1)]
    main = tag(
        "main",
        *(
            notes_section(title, "error" if title == "Errors" else "warning", lines)
            for title, lines in words.notes(coverage).items()
        ),
        filter_bar(sorted({item.target for item in items}), chips) if items else None,
        tag("section", *entries, id="checks", aria_label="Requirements") if items else None,
        tag("p", "No requirement matches.", id="none", hidden=""),
    )
    footer = "A guard would notice some breaks, and not every one."
    return whole_page(words.headline(coverage), header, main, footer, _NO_CODE)


def _group(item: AuditedRequirement) -> str:
    statuses = {fact.status for fact in item.facts}
    if "contradicted" in statuses:
        return "drift"
    if "not_found" in statuses:
        return "warning"
    return "unjudged" if item.guard == "nothing" else "pass"


def _entry(item: AuditedRequirement, number: int) -> Markup:
    group, requirement = _group(item), item.requirement
    summary = tag(
        "summary",
        tag("span", _LABELS[group], class_="badge"),
        tag("span", tag("b", requirement.id), " ", requirement.statement, class_="what"),
    )
    details = [
        ("Guarded by", words.GUARDS[item.guard]),
        *((status.capitalize(), line) for status, line in words.labelled_facts(item)),
        ("Tests", words.places(item.tests, every=True) or "none cites it"),
        ("Code", words.places(item.code) or "none was found"),
    ]
    spec = tag(
        "figure",
        tag("figcaption", place(requirement.span)),
        tag("pre", requirement.text),
        class_="spec",
    )
    terms = (part for term, text in details for part in (tag("dt", term), tag("dd", text)))
    return tag(
        "details",
        summary,
        tag("div", tag("div", spec), tag("div", tag("dl", *terms)), class_="body"),
        id=f"requirement-{number}",
        class_=f"check {group}",
        data_group=group,
        data_target=item.target,
    )
