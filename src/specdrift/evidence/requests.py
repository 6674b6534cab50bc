"""What evidence is wanted for."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from specdrift.model.specs import Requirement
from specdrift.model.text import Excerpt

if TYPE_CHECKING:
    from specdrift.code.diff import Hunk


class Query(NamedTuple):
    """Something to be judged: a requirement, a written question, or both."""

    key: str
    requirement: Requirement | None
    wording: str = ""  # more words to find its code by, such as a written question
    prohibition: bool = False  # code anywhere can break it
    about: tuple[str, ...] = ()  # the tests or documents that it must see, besides code


class EvidenceRequest(NamedTuple):
    """Queries that share a spec and the code to look in."""

    queries: Sequence[Query]
    spec: tuple[Excerpt, ...]
    paths: Sequence[str]  # in a change run, with those that the change deleted
    mapped: bool  # someone chose `paths`; otherwise they are all the searchable code
    comments: bool
    budget: int  # tokens for one state
    beside: Sequence[str] = ()  # files to show first, and whole if they fit
    # By a query's key, the hunks of each changed definition that put it on the shortlist,
    # the strongest first. Only slicing calls it.
    parts_of: Callable[[str], Sequence[Sequence["Hunk"]]] = lambda key: ()
