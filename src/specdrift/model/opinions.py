"""What a reasoner answers."""

from typing import Literal, NamedTuple

from specdrift.model.evidence import Location

OpinionKind = Literal[
    "pass",
    "fail",
    "refused",
    "missing",  # what it asks for is not in the code that was shown
    "unverified",  # a failure whose quotes were not found
]


class Opinion(NamedTuple):
    """What a reasoning judge concluded about one statement."""

    verdict: OpinionKind
    reasoning: str
    model: str
    cached: bool = False
    spec_line: int | None = None  # these two are what it cited, once verified
    location: Location | None = None
