"""What is read from a requirement."""

from typing import Literal, NamedTuple

from specdrift.code.literals.units import Amount

Kind = Literal["number", "relation", "message", "name", "flag", "path"]
Role = Literal["", "default", "exit", "status", "subcommand"]

FORMAT = "format"  # the key of each of "CSV, JSON or PDF"

# Programs whose command lines a spec may quote.
TOOLS = (
    "docker|git|gh|npm|pnpm|yarn|cargo|go|pip|uv|brew|make|curl|kubectl|pytest|ruff|mypy|systemctl"
    "|dotnet|mvn|gradle|swift|flutter|poetry|terraform|helm|aws|gcloud"
)


class Fact(NamedTuple):
    """Something that a requirement states outright."""

    kind: Kind
    written: str  # as the spec has it, which is also its name in the baseline
    offset: int  # in its statement
    text: str = ""  # what the code would hold, with HOLE for each placeholder
    number: float = 0.0
    unit: Amount = Amount(1)
    bound: str = ""  # the comparison that the spec makes, such as "<=" for "at most"
    is_range: bool = False  # the bound is on a setting, and may not be the setting itself
    role: Role = ""
    key: str = ""  # the name that the spec gives to the value, or the far side of a relation
    distinct: bool = False  # so particular that equal text in the code is no coincidence
    prose: bool = False  # an ordinary word, which only a string can stand for
    may_be_a_brand: bool = False  # as GitHub is, in no code span or quotation
    example: bool = False
    method: str = ""  # the HTTP method of a route, in lower case
    span: str = ""  # the code span that a number is part of, without spaces
    tool: tuple[str, ...] = ()  # "git" and "push", for the flag of `git push --force`
    near: tuple[str, ...] = ()  # the stems around it
    clause: tuple[str, ...] = ()  # the stems that say when an exit or status code is given
    line: int = 0  # counted from the requirement's first line, which is 0
    statement: int = 0

    @property
    def own_key(self) -> str:
        """The `port` of `server.port`."""
        return self.key.rpartition(".")[2]

    @property
    def identity(self) -> tuple[object, ...]:
        """What must stay the same for a reworded requirement to be stating it still."""
        return self.text, self.number * self.unit.value, self.unit.dimension, self.key


class Statement(NamedTuple):
    """A sentence, a step of a scenario or a table row."""

    line: int
    words: tuple[str, ...]
    around: tuple[str, ...]  # the stems of its scenario, its lead-in and its table's header
    demands: bool  # it or its scenario speaks of checking or refusing something
    supposes: bool  # it sets a scene, as GIVEN does, so its values are only samples


class StatedFacts(NamedTuple):
    facts: tuple[Fact, ...]
    statements: tuple[Statement, ...]
    topic: tuple[str, ...]  # the stems of the ID, the headings, the statement and the file's path
    english: bool  # or else few of its words can be expected in the code
