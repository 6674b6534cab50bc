"""An answer drawn against its threshold."""

from specdrift.model.results import Verdict
from specdrift.reports.html.markup import Markup, tag
from specdrift.text.phrases import plural


def number(value: float) -> str:
    """Never rounded to two places, or 0.849 would seem to meet 0.85."""
    return f"{value:.2f}" if round(value, 2) == round(value, 6) else f"{round(value, 6):g}"


def gauge(verdict: Verdict) -> Markup:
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
        tag("b", number(value)),
        tag("svg", *marks, aria_hidden="true"),
        None if threshold is None else tag("small", f"{_bound(verdict)} {number(threshold)}"),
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
