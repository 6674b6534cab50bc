"""Verdicts, problems and the states of a dry run, as rows of the terminal report."""

from collections.abc import Iterable, Iterator, Sequence

from specdrift.model.problems import Problem
from specdrift.model.results import UNSETTLED, Result, Verdict
from specdrift.model.text import Span
from specdrift.reports.advice import adoption_step, next_steps
from specdrift.reports.causes import Cause, by_cause, with_spec_place
from specdrift.reports.escaping import clipped
from specdrift.reports.places import Quote, line_range, place, primary_span, quotes
from specdrift.reports.rows import (
    INDENT,
    Row,
    and_more,
    detail,
    labelled,
    overflow_rows,
    warning_row,
)
from specdrift.reports.summary import group_of, grouped, is_finding, unanswered_assertions
from specdrift.text.phrases import listed, plural

# How many of each are shown without --verbose, so that a large spec cannot flood a hook.
_DRIFTS = 20
_ERRORS = 10
_OTHERS = 3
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


def finding_blocks(result: Result, verbose: bool) -> Iterator[Iterable[Row]]:
    """What blocks comes first, and in full."""

    def in_full(verdicts: Sequence[Verdict], limit: int, what: str) -> Iterator[Iterable[Row]]:
        causes = by_cause(verdicts)
        for cause in causes if verbose else causes[:limit]:
            yield _diagnostic(cause, result, verbose)
        yield overflow_rows(causes, limit, what, verbose)

    groups = grouped(result)
    yield from in_full(groups["drift"], _DRIFTS, "drifted")
    doubts = [v for v in result.verdicts if v.blocking and v.status != "fail"]
    yield from in_full([v for v in doubts if v.is_chosen_to_block], _DRIFTS, "that block_on blocks")
    strictly = [v for v in doubts if not v.is_chosen_to_block]
    yield from in_full(strictly, _OTHERS, "that --strict blocks")
    yield from in_full(groups["warning"], _OTHERS, "unmet")
    # A suspected fact has a place to look, so it goes before a model's mere doubt.
    unsure = sorted(
        (v for v in groups["inconclusive"] if not v.blocking),
        key=lambda v: v.reason not in ("suspect", "unlisted"),
    )
    if verbose:
        for cause in by_cause([*unsure, *groups["known"]]):
            yield _diagnostic(cause, result, verbose)
        rest = [*groups["error"], *groups["waived"], *groups["unjudged"], *groups["pass"]]
        yield [headline(v, True) for v in rest if not v.blocking and v.reason != "dry_run"]
    else:
        yield from _refusals([v for v in unsure if v.reason in UNSETTLED])
        unsure = [v for v in unsure if is_finding(v) and v.reason not in UNSETTLED]
        yield _in_brief(unsure, groups["known"], unanswered_assertions(result))
    yield from map(problem_rows, result.errors if verbose else result.errors[:_ERRORS])
    yield overflow_rows(result.errors, _ERRORS, "errors", verbose)
    if groups["drift"] and (step := adoption_step(result.scope)):
        yield [_command_row(*step)]


def _refusals(refused: list[Verdict]) -> Iterator[list[Row]]:
    for verdict in refused[:_ERRORS]:
        yield [headline(verdict, True), *_reasoning_rows(verdict, verbose=False)]
    yield overflow_rows(refused, _ERRORS, "refused", verbose=False)


def _in_brief(unsure: list[Verdict], known: list[Verdict], erred: list[Verdict]) -> Iterator[Row]:
    causes = by_cause(unsure)
    for cause in causes[:_OTHERS]:
        yield headline(cause.verdict, True)
        yield from _others_rows(cause, verbose=False)
    yield from overflow_rows(causes, _OTHERS, "inconclusive", verbose=False)
    if known:
        names = listed([verdict.check.id for verdict in known], _OTHERS)
        yield labelled("known", _STYLES["known"], f"{names} had drifted before; see --verbose")
    yield from (headline(verdict, True) for verdict in erred[:_ERRORS])
    yield from overflow_rows(erred, _ERRORS, "with no answer", verbose=False)


def headline(verdict: Verdict, with_place: bool = False) -> Row:
    group = group_of(verdict)
    # An error's message is its problem's, which is printed once.
    message = "no answer" if group == "error" else clipped(verdict.message, _MESSAGE_CHARS)
    if with_place and (span := primary_span(verdict)):
        message = f"{message} ({place(span)})"
    style = _STYLES["drift" if verdict.blocking else group]
    return labelled(group, style, message, verdict.check.id)


def _diagnostic(cause: Cause, result: Result, verbose: bool) -> Iterator[Row]:
    verdict = cause.verdict
    yield headline(verdict)
    yield from quote_rows(list(quotes(verdict, None if verbose else _LOCATIONS)))
    if not verbose and (hidden := len(verdict.locations[_LOCATIONS:])):
        yield detail(and_more(hidden), "dim")
    yield from _others_rows(cause, verbose)
    yield from _grounds(verdict, verbose)
    for text, command in next_steps(verdict, result):
        yield _command_row(f"  {text}", command) if command else detail(text, "bold")


def _others_rows(cause: Cause, verbose: bool) -> Iterator[Row]:
    if cause.others:
        yield detail(f"{cause.heading}:")
    for other in cause.named(verbose):
        lead = (INDENT, INDENT, (f"{other.check.id}  ", "bold"))
        yield Row(lead, clipped(with_spec_place(other), _MESSAGE_CHARS))
    if unnamed := len(cause.others) - len(cause.named(verbose)):
        yield Row((INDENT, INDENT), and_more(unnamed), "dim")


def quote_rows(shown: list[Quote]) -> Iterator[Row]:
    width = max((len(quote.place) for quote in shown), default=0)
    for where, sign, text in shown:
        style = _SIGN_STYLES[sign]
        lead = (INDENT, (where.ljust(width + 3), "cyan"), (sign.ljust(2), style))
        yield Row(lead, text, style, wrap="quote")


def _reasoning_rows(verdict: Verdict, verbose: bool) -> Iterator[Row]:
    if reasoning := " ".join(verdict.reasoning.split()):
        text = reasoning if verbose else clipped(reasoning, _MESSAGE_CHARS)
        yield Row((INDENT, ("Reasoning: ", "dim")), text)


def diagnostic_text(cause: Cause, result: Result, verbose: bool = False) -> str:
    return "\n".join(row.plain for row in _diagnostic(cause, result, verbose))


def _command_row(text: str, command: str) -> Row:
    return Row(((f"{text} ", "dim"),), command, wrap="never")


def remark_rows(warnings: Iterable[str], errors: Iterable[Problem]) -> Iterator[Row]:
    """The warnings and errors with which a command's report ends."""
    yield from map(warning_row, warnings)
    for problem in errors:
        yield from problem_rows(problem)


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
    yield from _reasoning_rows(verdict, verbose)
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
        yield [detail(and_more(len(states) - _STATES), "dim")]
    for number, body in enumerate(result.request_bodies, 1):
        yield [labelled("request", "bold blue", str(number)), *request_rows(body)]


def request_rows(body: str) -> Iterator[Row]:
    return (Row((), line, wrap="never") for line in body.rstrip("\n").split("\n"))


def _file_rows(spans: Sequence[Span], verbose: bool) -> Iterator[Row]:
    lines_by_path: dict[str, list[str]] = {}
    for span in spans:
        lines_by_path.setdefault(span.path, []).append(line_range(span))
    files = [f"{path}:{', '.join(lines)}" for path, lines in lines_by_path.items()]
    if len(files) > _FILES and not verbose:
        files[_FILES:] = [and_more(len(files) - _FILES)]
    for number, text in enumerate(files):
        yield Row((INDENT, ("      " if number else "sees  ", "dim")), text, "cyan")
