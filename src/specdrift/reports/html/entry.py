"""One check on the page: a row that opens, with its answer drawn against its threshold."""

from collections.abc import Iterator

from specdrift.model.evidence import Location
from specdrift.model.results import Result, Verdict
from specdrift.model.text import digest
from specdrift.reports.advice import next_steps
from specdrift.reports.escaping import clipped
from specdrift.reports.html.markup import Markup, tag
from specdrift.reports.places import code_quotes, extent
from specdrift.reports.summary import Group, group_of
from specdrift.text.phrases import plural

LABELS: dict[Group, str] = {
    "drift": "Drift",
    "error": "Error",
    "warning": "Warning",
    "inconclusive": "Inconclusive",
    "known": "Known drift",
    "waived": "Waived",
    "unjudged": "Unjudged",
    "pass": "Holds",
}
_TITLE_CHARS = 300


def entry(verdict: Verdict, result: Result, evidence_number: int | None) -> Markup:
    """`evidence_number` names the list of spans that the script shows when the row opens."""
    check, group = verdict.check, group_of(verdict)
    needs_attention = verdict.blocking or verdict.status in ("fail", "inconclusive")
    row = tag(
        "summary",
        tag("span", LABELS[group], class_="badge"),
        tag(
            "span",
            tag("b", check.id),
            " ",
            tag("span", clipped(check.title, _TITLE_CHARS), class_="title"),
            tag("span", verdict.message, class_="message") if needs_attention else None,
            class_="what",
        ),
        _gauge(verdict),
    )
    code = tag("div", *map(changed_lines, verdict.locations), data_evidence=evidence_number)
    body = tag("div", _spec(verdict), tag("dl", *_fields(verdict, result)), code, class_="body")
    return tag(
        "details",
        row,
        body,
        id=f"c-{digest(check.key)[:12]}",
        class_=f"check {group}",
        data_group=group,
        data_target=check.target,
    )


def _spec(verdict: Verdict) -> Markup | None:
    span, requirement = verdict.check.spec, verdict.check.requirement
    if span is None:
        return None
    text = tag("pre", requirement.text) if requirement else None
    return tag("figure", tag("figcaption", extent(span)), text, class_="spec")


def changed_lines(location: Location, is_changed: bool = False) -> Markup:
    """The quoted lines, which the script replaces in a check with the code around them."""
    span = location.span
    lines = [
        tag("span", text, class_={"-": "old", "+": "new", "": "hit"}[sign])
        for _, sign, text in code_quotes(location, is_changed)
    ]
    return tag(
        "figure",
        tag("figcaption", extent(span), " ", tag("i", location.name)),
        tag("pre", *lines, class_="code", tabindex=0),
        # A line that the change deleted is not in the file any more.
        data_path=None if location.old is not None and not location.new else span.path,
        data_line=span.line,
        data_end=span.end_line,
    )


def _fields(verdict: Verdict, result: Result) -> Iterator[Markup]:
    check, answer = verdict.check, verdict.answer
    shares = answer.probabilities if answer else ()
    judged = [
        verdict.judge,
        verdict.cached and "cached",
        verdict.sliced and "on a slice of the code",
    ]
    steps = [
        tag("p", text, " ", tag("code", command) if command else None)
        for text, command in next_steps(verdict, result)
    ]
    fields: dict[str, str | None] = {
        "Verdict": f"{verdict.message}{' (blocks)' if verdict.blocking else ''}",
        "Asked": verdict.question and verdict.question.instructions,
        "Answer": ", ".join(f"{name} {_number(share)}" for name, share in shares),
        "Before": None if verdict.reference is None else _number(verdict.reference),
        "Reasoning": verdict.reasoning,
        "Judge": ", ".join(part for part in judged if part) or "none",
        "Check": f"{check.level}, {check.kind}",
        "Key": tag("code", check.key),
        "Next": tag("div", *steps) if steps else None,
    }
    for name, value in fields.items():
        if value:
            # The space keeps words apart for the search.
            yield from (tag("dt", name), tag("dd", " ", value, " "))


def _number(value: float) -> str:
    """Never rounded to two places, or 0.849 would seem to meet 0.85."""
    return f"{value:.2f}" if round(value, 2) == round(value, 6) else f"{round(value, 6):g}"


def _gauge(verdict: Verdict) -> Markup:
    answer, threshold = verdict.answer, verdict.threshold
    if answer is None:
        facts = verdict.facts.checked
        return tag("span", plural(facts, "fact") if facts else "", class_="gauge muted")
    value = answer.score if answer.probability is None else answer.probability
    if value is None:
        return tag("span", tag("b", answer.choice), class_="gauge")
    top = max(len(answer.probabilities) - 1, 1)

    def along(mark: float) -> str:
        return f"{100 * min(max(mark / top, 0), 1):.1f}%"

    marks = [tag("rect", class_="track"), tag("rect", class_="fill", width=along(value))]
    if threshold is not None:
        marks.append(tag("line", x1=along(threshold), x2=along(threshold), y1=0, y2="100%"))
    return tag(
        "span",
        tag("b", _number(value)),
        tag("svg", *marks, aria_hidden="true"),
        None if threshold is None else tag("small", f"{_bound(verdict)} {_number(threshold)}"),
        class_="gauge",
    )


def _bound(verdict: Verdict) -> str:
    bounds = verdict.check.thresholds
    if bounds is None:
        return "min"
    upper = (
        *(bounds.max_probability, bounds.max_score, bounds.fail_above),
        *(bounds.pass_below, bounds.fail_at_or_above),
    )
    return "max" if verdict.threshold in upper else "min"
