"""What a dry run would send, as rows of the terminal report."""

from collections.abc import Iterator, Sequence

from specdrift.model.results import Result
from specdrift.model.text import Span
from specdrift.reports.places import line_range
from specdrift.reports.rows import INDENT, Row, detail, labelled
from specdrift.text.phrases import plural

_STATES = 20
_FILES = 12
_NAMES = 6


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
            Row((INDENT, ("asks  ", "dim")), _listed(list(ids), verbose)),
            *_file_rows(spans, verbose),
        ]
    if len(states) > _STATES and not verbose:
        yield [detail(f"and {len(states) - _STATES:,} more; --verbose lists all", "dim")]
    for number, body in enumerate(result.request_bodies, 1):
        yield [labelled("request", "bold blue", str(number)), Row((), body, wrap="never")]


def _file_rows(spans: Sequence[Span], verbose: bool) -> Iterator[Row]:
    lines_by_path: dict[str, list[str]] = {}
    for span in spans:
        lines_by_path.setdefault(span.path, []).append(line_range(span))
    files = [f"{path}:{', '.join(lines)}" for path, lines in lines_by_path.items()]
    if len(files) > _FILES and not verbose:
        files[_FILES:] = [f"and {len(files) - _FILES:,} more; --verbose lists all"]
    for number, text in enumerate(files):
        yield Row((INDENT, ("      " if number else "sees  ", "dim")), text, "cyan")


def _listed(names: Sequence[str], verbose: bool) -> str:
    if verbose or len(names) <= _NAMES:
        return ", ".join(names)
    return f"{', '.join(names[:_NAMES])} and {len(names) - _NAMES:,} more"
