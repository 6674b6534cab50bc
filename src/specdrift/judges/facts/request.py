"""What the facts judge is asked. A process that only asks need not load the judge."""

from typing import NamedTuple

from specdrift.model.specs import Requirement


class Relevance(NamedTuple):
    """How far a change is about a requirement, going by its shortlist."""

    place: int  # from 0
    strength: float
    lead: float


class Claim(NamedTuple):
    requirement: Requirement
    previous: Requirement | None = None  # as it was before the change; None if it is new
    relevance: Relevance | None = None  # None if it is not on the shortlist
    is_wanted: bool = False  # it is read even where a change seems to be about other things

    @property
    def is_reworded(self) -> bool:
        return self.previous is None or self.previous.fingerprint != self.requirement.fingerprint
