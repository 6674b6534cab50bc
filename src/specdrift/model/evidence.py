"""What a judge is shown, and what it is not."""

from typing import Literal, NamedTuple

from specdrift.model.text import Span

SurfaceKind = Literal[
    "command", "flag", "route", "config_key", "environment_variable", "enum_member", "field"
]


class Chunk(NamedTuple):
    """What ranking and slicing pick: a definition, a few small ones, or a part of a large one."""

    span: Span
    tokens: int
    heads: tuple[int, ...] = ()  # the earlier lines that open the blocks around it
    columns: tuple[int, int] | None = None  # its part of a line that is too long for one chunk


class Evidence(NamedTuple):
    state: str  # serialised JSON, with no line numbers so that a moved line costs nothing
    code: tuple[Span, ...]
    tokens: int
    sliced: bool = False  # it is a part of the code that was mapped or ranked
    chunks: tuple[Chunk, ...] | None = None  # none where it holds whole files
    removed: tuple[Chunk, ...] = ()  # old code that a change took away from it


class Omission(NamedTuple):
    """A file that a judge did not see, or saw with secrets masked."""

    path: str
    reason: str  # such as "binary", "symlink", "credentials" or "2 secrets masked"


class Location(NamedTuple):
    """Where to look. `old` and `new` quote a line on each side; only `new` in a full run."""

    span: Span
    name: str = ""  # the definition there
    old: str | None = None
    new: str | None = None


class Finding(NamedTuple):
    """A stated fact that the code contradicts (`certain`) or may have lost."""

    certain: bool
    fact: str  # a short, stable name for the stated fact, as the baseline records it
    message: str
    spec_line: int
    location: Location | None
    standing: bool = False  # it was already so before this change
    found: str = ""  # what the code has instead, as the baseline records it; never a secret
    stated: tuple[float, ...] = ()  # the spec's number, in each unit that `found` may be in
    features: tuple[tuple[str, float], ...] = ()  # what speaks for and against it, with weights
    unlisted: bool = False  # the code adds a member to a set that the spec lists
    event: Literal["", "removed", "changed"] = ""  # what a change did to the stated value or name

    @property
    def report(self) -> str:
        """The message, which by itself reads the same whether or not it is certain."""
        return self.message if self.certain or self.unlisted else f"suspected: {self.message}"

    @property
    def score(self) -> float:
        return sum(weight for _, weight in self.features)

    def is_no_worse_than(self, earlier: str) -> bool:
        """Whether the code has what it had `earlier`, or a number between that and the spec's."""
        if self.found == earlier:
            return True
        try:
            now, then = float(self.found), float(earlier)
        except ValueError:
            return False
        if not self.stated or then <= 0:
            return False

        def times_off(number: float) -> float:
            return max(number / then, then / (number or then))

        # The unit is the one in which the earlier number was nearest to being right.
        stated = min(self.stated, key=times_off)
        return min(stated, then) <= now <= max(stated, then)


class FactsReport(NamedTuple):
    """What the facts judge made of one requirement."""

    checked: int = 0  # stated facts that it found in the code and compared
    findings: tuple[Finding, ...] = ()
    agreed: tuple[str, ...] = ()  # the facts whose named setting has the stated value
    unfound: int = 0  # in a full run, stated facts that it could not find to compare
