"""One verdict, problem or state of a dry run, as rows of the terminal report."""

from collections.abc import Iterator, Sequence

from specdrift.model.problems import Problem
from specdrift.model.results import Result, Verdict
from specdrift.model.text import Span
from specdrift.reports.advice import Step, next_steps
from specdrift.reports.causes import Cause, with_spec_place
from specdrift.reports.escaping import clipped
from specdrift.reports.places import Quote, line_range, place, primary_span, quotes
from specdrift.reports.rows import INDENT, Row, detail, labelled
from specdrift.reports.summary import group_of
from specdrift.text.phrases import listed, plural

_LOCATIONS = 3
_MESSAGE_CHARS = 600
_STYLES = {
    "drift": "bold red",
    "error": "bold red",
    "warning": "bold yellow",
    "inconclusive": "yellow",
    "known": "magenta",
    "waived": "blue",
    "unjudged": "dim",
    "pass": "green",
}
_SIGN_STYLES = {"-": "red", "+": "green", "": ""}

# What a dry run shows without --verbose.
_STATES = 20
_FILES = 12
_NAMES = 6


def headline(verdict: Verdict, with_place: bool = False) -> Row:
    group = group_of(verdict)
    # An error's message is its problem's, which is printed once.
    message = "no answer" if group == "error" else clipped(verdict.message, _MESSAGE_CHARS)
    if with_place and (span := primary_span(verdict)):
        message = f"{message} ({place(span)})"
    style = _STYLES["drift" if verdict.blocking else group]
    return labelled(group, style, message, verdict.check.id)


def diagnostic(cause: Cause, result: Result, verbose: bool) -> Iterator[Row]:
    verdict = cause.verdict
    yield headline(verdict)
    yield from quote_rows(list(quotes(verdict, None if verbose else _LOCATIONS)))
    if not verbose and (hidden := len(verdict.locations[_LOCATIONS:])):
        yield detail(_more(hidden), "dim")
    yield from others_rows(cause, verbose)
    yield from _grounds(verdict, verbose)
    yield from map(step_row, next_steps(verdict, result))


def others_rows(cause: Cause, verbose: bool) -> Iterator[Row]:
    if cause.others:
        yield detail(f"{cause.heading}:")
    for other in cause.named(verbose):
        lead = (INDENT, INDENT, (f"{other.check.id}  ", "bold"))
        yield Row(lead, clipped(with_spec_place(other), _MESSAGE_CHARS))
    if unnamed := cause.unnamed(verbose):
        yield Row((INDENT, INDENT), _more(unnamed), "dim")


def quote_rows(shown: list[Quote]) -> Iterator[Row]:
    width = max((len(quote.place) for quote in shown), default=0)
    for where, sign, text in shown:
        style = _SIGN_STYLES[sign]
        lead = (INDENT, (where.ljust(width + 3), "cyan"), (sign.ljust(2), style))
        yield Row(lead, text, style, wrap="quote")


def reasoning_rows(verdict: Verdict, verbose: bool) -> Iterator[Row]:
    if reasoning := " ".join(verdict.reasoning.split()):
        text = reasoning if verbose else clipped(reasoning, _MESSAGE_CHARS)
        yield Row((INDENT, ("Reasoning: ", "dim")), text)


def diagnostic_text(cause: Cause, result: Result, verbose: bool = False) -> str:
    return "\n".join(row.plain for row in diagnostic(cause, result, verbose))


def step_row(step: Step, indent: str = "  ") -> Row:
    if not step.command:
        return detail(step.text, "bold")
    return Row(((f"{indent}{step.text} ", "dim"),), step.command, wrap="never")


def problem_rows(problem: Problem) -> Iterator[Row]:
    first, *rest = problem.message.split("\n")
    yield labelled("error", _STYLES["error"], first)
    yield from map(detail, rest)
    yield from (detail(line, "bold") for line in problem.hint.split("\n") if line)


def _grounds(verdict: Verdict, verbose: bool) -> Iterator[Row]:
    """What a model was asked and what it said, where the lines above do not show it."""
    check = verdict.check
    if check.kind == "rule" and check.title not in verdict.message:
        yield detail(clipped(check.title, _MESSAGE_CHARS))
    if verdict.reason == "fact":
        return
    if verdict.question and (verbose or check.kind == "written"):
        yield Row((INDENT, ("Asked: ", "dim")), verdict.question.instructions)
    yield from reasoning_rows(verdict, verbose)
    if verdict.sliced:
        yield detail("Judged on a slice of the code, not on all of it.", "dim")


def evidence_blocks(result: Result, verbose: bool) -> Iterator[list[Row]]:
    """A block for each state, with the checks that share it."""
    states: dict[tuple[str, tuple[Span, ...], int], dict[str, None]] = {}
    for verdict in result.verdicts:
        for trial in verdict.trials:
            state = (verdict.check.target, trial.evidence, trial.state_tokens)
            states.setdefault(state, {})[verdict.check.id] = None
    for (target, spans, tokens), ids in list(states.items())[: None if verbose else _STATES]:
        size = f"{plural(len(ids), 'check')}, about {plural(tokens, 'token')}"
        yield [
            labelled("evidence", "bold blue", size, target),
            Row((INDENT, ("asks  ", "dim")), listed(list(ids), len(ids) if verbose else _NAMES)),
            *_file_rows(spans, verbose),
        ]
    if len(states) > _STATES and not verbose:
        yield [detail(_more(len(states) - _STATES), "dim")]
    for number, body in enumerate(result.request_bodies, 1):
        yield [labelled("request", "bold blue", str(number)), Row((), body, wrap="never")]


def _file_rows(spans: Sequence[Span], verbose: bool) -> Iterator[Row]:
    lines_by_path: dict[str, list[str]] = {}
    for span in spans:
        lines_by_path.setdefault(span.path, []).append(line_range(span))
    files = [f"{path}:{', '.join(lines)}" for path, lines in lines_by_path.items()]
    if len(files) > _FILES and not verbose:
        files[_FILES:] = [_more(len(files) - _FILES)]
    for number, text in enumerate(files):
        yield Row((INDENT, ("      " if number else "sees  ", "dim")), text, "cyan")


def _more(count: int) -> str:
    return f"and {count:,} more; --verbose lists all"
