"""An audit as Markdown, for a job summary or a pull request."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from specdrift.model.coverage import AuditedRequirement, Coverage
from specdrift.reports.coverage import words
from specdrift.reports.markdown import as_text

_cell = partial(as_text, limit=400)


def render(coverage: Coverage) -> str:
    return "\n\n".join(_blocks(coverage)) + "\n"


def _blocks(coverage: Coverage) -> Iterator[str]:
    yield f"## specdrift: {words.headline(coverage)}"
    if totals := words.totals(coverage):
        yield _list(totals)
    for title, notes in words.notes(coverage).items():
        yield f"### {title}"
        yield _list(notes)
    for spec, items in groupby(coverage.requirements, lambda item: item.requirement.span.path):
        yield f"### {_cell(spec)}"
        head = ["| Requirement | Guarded by | Stated facts | Tests | Code |", "|---" * 5 + "|"]
        yield "\n".join([*head, *map(_row, items)])


def _row(item: AuditedRequirement) -> str:
    facts = (f"{status}: {_cell(line)}" for status, line in words.labelled_facts(item))
    cells = [
        _cell(item.requirement.id),
        words.GUARDS[item.guard],
        "<br>".join(facts),
        _cell(words.places(item.tests)),
        _cell(words.places(item.code)),
    ]
    return f"| {' | '.join(cells)} |"


def _list(lines: list[str]) -> str:
    return "\n".join(f"- {_cell(line)}" for line in lines)
