"""A requirement's facts in plain words."""

from typing import NamedTuple

from specdrift.judges.facts.stated.facts import Fact, Statement
from specdrift.judges.facts.stated.reader import read_requirement
from specdrift.model.specs import Requirement

_ROLES = {
    "default": "a default",
    "exit": "an exit code",
    "status": "a status code",
    "subcommand": "a command",
}


class FactAsRead(NamedTuple):
    """A stated fact, for a person who asks how a requirement was understood."""

    written: str
    kind: str
    line: int
    notes: tuple[str, ...]  # such as "a default" or "only an example"


def describe(requirement: Requirement) -> list[FactAsRead]:
    stated = read_requirement(requirement)
    described = (
        FactAsRead(
            fact.written,
            fact.kind,
            requirement.span.line + fact.line,
            _notes(fact, stated.statements[fact.statement]),
        )
        for fact in stated.facts
    )
    return list(dict.fromkeys(described))


def _notes(fact: Fact, statement: Statement) -> tuple[str, ...]:
    notes = (
        fact.unit.dimension,
        _ROLES.get(fact.role),
        fact.bound and f"compared with {fact.bound}",
        fact.key and fact.kind != "relation" and f"the value of {fact.key}",
        fact.method and f"the method is {fact.method.upper()}",
        fact.example and "only an example",
        statement.supposes and "it sets up a scenario",
    )
    return tuple(note for note in notes if note)
