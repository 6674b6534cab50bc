"""The report for a pull request's comment or a job's summary."""

import re
from collections.abc import Iterable, Iterator, Sequence
from textwrap import indent

from specdrift.model.results import Result, Shortlisted, Verdict
from specdrift.model.spec_changes import SpecEdit
from specdrift.reports import spec_changes
from specdrift.reports.advice import adoption_step, next_steps, with_hint
from specdrift.reports.causes import Cause, by_cause, with_spec_place
from specdrift.reports.checklist import INTRODUCTION, checklist, listed_verdicts, unlisted_count
from specdrift.reports.escaping import clipped, printable
from specdrift.reports.places import Quote, code_quotes, place, primary_span, quotes, split_lines
from specdrift.reports.summary import circumstances, group_of, outcome, unspecified, withheld
from specdrift.text.phrases import plural

# Without --verbose, so that the report of a large repository still fits in a comment.
_IN_FULL = 15
_ROWS = 50
_NOTES = 20
_LOCATIONS = 3
_CELL_CHARS = 160
_REASONING_CELL_CHARS = 400
_TEXT_CHARS = 1000
_CHECKLIST_CHARS = 25_000
_REQUIREMENT_CHARS = 1500

# Inline markup, and what would start a bare link. No text of the user's opens a line.
_MARKUP = r"[\\`*\[\]<>&|~$]|(?<![^\W_])_|_(?![^\W_])|#(?!\d)|:(?=//)|(?<=www)\."
# GitHub finds mentions and issue numbers after it has taken the backslashes out.
_REFERENCE = r"@(?=\w)|#(?=\d)"


def render(result: Result, verbose: bool = False) -> str:
    return "\n\n".join(_blocks(result, verbose)) + "\n"


def _blocks(result: Result, verbose: bool) -> Iterator[str]:
    yield f"## specdrift: {outcome(result)}"
    yield as_text(" · ".join(circumstances(result)))
    yield from _notes("Error", [with_hint(problem) for problem in result.errors], verbose)
    yield from _notes("Warning", spec_changes.other_warnings(result), verbose)
    yield from _notes("Withheld", withheld(result), verbose)
    if result.unspecified:
        yield from _notes("New", [unspecified(result, verbose)], verbose)
    verdicts = listed_verdicts(result, verbose)
    pressing = by_cause(v for v in verdicts if v.blocking or group_of(v) == "warning")
    in_full = pressing if verbose else pressing[:_IN_FULL]
    for cause in in_full:
        yield from _finding(cause, result, verbose)
    has_drift = any(group_of(cause.verdict) == "drift" for cause in in_full)
    if has_drift and (step := adoption_step(result.scope)):
        yield f"{step.text} {_code(step.command)}"
    yield from _spec_edits(result, verbose)
    yield from _checklist(checklist(result), verbose)
    if count := unlisted_count(result, verbose):
        yield count
    shown = {v.check.key for cause in in_full for v in (cause.verdict, *cause.others)}
    if rest := [verdict for verdict in verdicts if verdict.check.key not in shown]:
        title = plural(len(rest), "check" if len(rest) == len(result.verdicts) else "other check")
        yield f"<details><summary>{title}</summary>"
        yield from _table(rest, verbose)
        yield "</details>"


def _finding(cause: Cause, result: Result, verbose: bool) -> Iterator[str]:
    verdict = cause.verdict
    yield f"### {group_of(verdict).capitalize()}: {as_text(verdict.check.id)}"
    yield f"**{'Blocks' if verdict.blocking else 'Does not block'}:** {as_text(verdict.message)}"
    yield from _diff(quotes(verdict, _LOCATIONS))
    if named := cause.named(verbose):
        yield f"{cause.heading}:"
        yield "\n".join(f"- {_code(v.check.id)}: {as_text(with_spec_place(v))}" for v in named)
        yield from _more(cause.others, len(named), verbose)
    if verdict.question and verdict.reason != "fact":
        yield f"**Asked:** {as_text(verdict.question.instructions)}"
    if verdict.reasoning:
        yield f"**Reasoning:** {as_text(verdict.reasoning)}"
    if verdict.sliced:
        yield "Judged on a slice of the code, not on all of it."
    if steps := next_steps(verdict, result):
        yield "\n".join(f"- {_prose(text)} {_code(command)}".rstrip() for text, command in steps)
    edits = [edit for each in (verdict, *cause.others) for edit in each.edits]
    yield from _accepted(edits, verbose)


def _accepted(edits: Sequence[SpecEdit], verbose: bool) -> Iterator[str]:
    hunks = _hunks(edits)
    if hunks:
        shown = hunks if verbose else hunks[:_IN_FULL]
        yield "If the code is right, `specdrift accept` makes this edit:"
        yield _fenced("diff", [line for hunk in shown for line in _hunk_lines(hunk)])
    yield from _more(hunks, _IN_FULL, verbose)


def _hunks(edits: Sequence[SpecEdit]) -> list[list[SpecEdit]]:
    """Edits that share a line are shown together."""
    hunks: list[list[SpecEdit]] = []
    for edit in sorted(edits):
        if hunks and edit.path == hunks[-1][0].path and edit.line in _lines_under(hunks[-1]):
            hunks[-1].append(edit)
        else:
            hunks.append([edit])
    return hunks


def _lines_under(edits: Sequence[SpecEdit]) -> dict[int, str]:
    """The spec's lines that they touch, by number."""
    lines: dict[int, str] = {}
    for edit in edits:
        lines.update(enumerate(edit.whole_line.split("\n"), edit.line))
    return lines


def _hunk_lines(hunk: Sequence[SpecEdit]) -> Iterator[str]:
    lines = _lines_under(hunk)
    after = "".join(f"{text}\n" for text in lines.values())
    for edit in reversed(hunk):
        above = sum(len(text) + 1 for number, text in lines.items() if number < edit.line)
        start = above + edit.shown_column
        old, new = ("\n".join(split_lines(text)) for text in (edit.old, edit.new))
        after = after[:start] + new + after[start + len(old) :]
    yield f"@@ {hunk[0].path}:{hunk[0].line} @@"
    for sign, side in (("-", lines.values()), ("+", after.split("\n")[:-1])):
        yield from (clipped(f"{sign} {text}", _TEXT_CHARS) for text in side)


def _spec_edits(result: Result, verbose: bool) -> Iterator[str]:
    shown, more = spec_changes.most_pressing(result.spec_changes, _IN_FULL, verbose)
    if shown:
        yield "### Spec edits"
    for change in shown:
        label = "Asks less" if change.weakens else "Edit"
        what = f"{change.requirement.id}: {spec_changes.description(change)}"
        yield f"**{label}:** {as_text(what)}"
        yield from _diff(spec_changes.quotes(change))
    if more:
        yield more.capitalize()


def _checklist(items: Sequence[Shortlisted], verbose: bool) -> Iterator[str]:
    if items:
        yield from ("### To review", INTRODUCTION)
    size = 0
    for number, each in enumerate(items):
        if size > _CHECKLIST_CHARS and not verbose:
            yield from _more(items, number, verbose)
            return
        item = _checklist_item(each, verbose)
        size += len(item)
        yield item


def _checklist_item(item: Shortlisted, verbose: bool) -> str:
    requirement = item.requirement
    name, where = _code(requirement.id), _code(place(requirement.span))
    blocks = [*_diff(quote for at in item.locations for quote in code_quotes(at, True))]
    if "\n" in requirement.text:
        text = requirement.text if verbose else clipped(requirement.text, _REQUIREMENT_CHARS)
        whole = _fenced("text", text.split("\n"))
        blocks += ["<details><summary>The whole requirement</summary>", whole, "</details>"]
    line = f"- [ ] {name}: {as_text(requirement.statement)} ({where})"
    return "\n\n".join([line, *(indent(block, "  ") for block in blocks)])


def _diff(quoted: Iterable[Quote]) -> Iterator[str]:
    lines = []
    for where, sign, text in quoted:
        lines += [f"@@ {where} @@"] if where else []
        lines += [f"{sign or ' '} {text}"] if text else []
    if lines:
        yield _fenced("diff", lines)


def _fenced(language: str, lines: Iterable[str]) -> str:
    body = "\n".join(map(printable, lines))
    fence = _longer_than_backticks_in(body).ljust(3, "`")
    return f"{fence}{language}\n{body}\n{fence}"


def _table(verdicts: Sequence[Verdict], verbose: bool) -> Iterator[str]:
    causes = by_cause(verdicts)
    shown = causes if verbose else causes[:_ROWS]
    reasoned = any(cause.verdict.reasoning for cause in shown)
    columns = ["Status", "Check", "Result", "Where", *(["Reasoning"] if reasoned else [])]
    rows = [f"| {' | '.join(columns)} |", "|---" * len(columns) + "|"]
    for cause in shown:
        verdict = cause.verdict
        span = primary_span(verdict)
        message = "no answer" if verdict.status == "error" else verdict.message
        texts = (group_of(verdict), verdict.check.id, message, place(span) if span else "")
        cells = [as_text(text, _CELL_CHARS) for text in texts]
        if others := cause.in_brief(verbose):
            cells[2] += f". {as_text(others, len(others))}"
        if reasoned:
            limit = len(verdict.reasoning) if verbose else _REASONING_CELL_CHARS
            cells.append(as_text(verdict.reasoning, limit))
        rows.append(f"| {' | '.join(cells)} |")
    yield "\n".join(rows)
    yield from _more(causes, _ROWS, verbose)


def _notes(label: str, notes: Sequence[str], verbose: bool) -> Iterator[str]:
    if notes:
        shown = notes if verbose else notes[:_NOTES]
        yield "\n".join(f"- **{label}:** {as_text(note)}" for note in shown)
    yield from _more(notes, _NOTES, verbose)


def _more(items: Sequence[object], limit: int, verbose: bool) -> Iterator[str]:
    if len(items) > limit and not verbose:
        yield f"And {len(items) - limit:,} more; `--verbose` lists all."


def as_text(text: str, limit: int = _TEXT_CHARS) -> str:
    escaped = re.sub(_MARKUP, r"\\\g<0>", printable(clipped(text, limit)), flags=re.IGNORECASE)
    return re.sub(_REFERENCE, r"\g<0>&#8203;", escaped)


def _prose(text: str) -> str:
    """Our own sentence, whose `code` stays code. It may name a requirement or a path."""
    parts = re.split(r"(?<!`)`([^`]+)`(?!`)", text)
    return "".join(_code(part) if n % 2 else as_text(part) for n, part in enumerate(parts))


def _code(text: str) -> str:
    ticks = _longer_than_backticks_in(text)
    # Markdown drops this padding, which keeps a backtick at either end apart from ours.
    pad = " " if "`" in text else ""
    return f"{ticks}{pad}{printable(text)}{pad}{ticks}" if text else ""


def _longer_than_backticks_in(text: str) -> str:
    return max(re.findall("`+", text), key=len, default="") + "`"
