"""Evidence for each query: whole files if they fit, and otherwise slices.

What slices and ranks is imported only when it is needed, since most targets fit.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from specdrift.code.codebase import Codebase
from specdrift.evidence.requests import EvidenceRequest, Query
from specdrift.evidence.states import spec_texts, whole_files
from specdrift.model.evidence import Evidence, Location
from specdrift.model.text import Excerpt

if TYPE_CHECKING:
    from specdrift.code.change import Change
    from specdrift.evidence.slicer import Slicer

# Whole files that pass are never compared, so the diff need not load.
LazyChange = Callable[[], "Change | None"]

_BEST = 3  # locations; a reader looks at no more


class _Gathering:
    """What the queries of a request share."""

    def __init__(self, code: Codebase, request: EvidenceRequest, change: LazyChange) -> None:
        self.code = code
        self.request = request
        self.change = change
        self.sharing = [self]  # those whose change slices are packed together

    @cached_property
    def whole(self) -> Evidence | None:
        if not self.request.mapped:
            return None
        return _whole(self.code, self.request, self.request.spec)

    @cached_property
    def slicer(self) -> "Slicer":
        from specdrift.evidence.slicer import Slicer

        def sharing() -> list[Slicer]:
            return [each.slicer for each in self.sharing]

        return Slicer(self.code, self.request, self.change(), sharing)

    @cached_property
    def is_edited(self) -> bool:
        """Whether a judge would see any difference in the request's code."""
        change, request = self.change(), self.request
        if change is None:
            return False
        changed = change.among(request.paths, request.beside)
        return change.after.once(
            (change, change.after.path_set(changed), request.comments),
            lambda: any(change.alters(path, request.comments) for path in changed),
        )


class Gathered:
    """One query's evidence. Each part is worked out when it is first read."""

    def __init__(self, shared: _Gathering, query: Query) -> None:
        self._shared = shared
        self._query = query

    @property
    def whole(self) -> bool:
        """Whether it sees all the mapped files, so that nothing was ranked."""
        return self._shared.whole is not None

    @property
    def is_edited(self) -> bool:
        """Whether the change altered any of its request's code."""
        return self._shared.is_edited

    @cached_property
    def main(self) -> Evidence | None:
        """None where no code was found."""
        if whole := self._shared.whole:
            return whole if whole.code else None
        return self._shared.slicer.main(self._query)

    @cached_property
    def others(self) -> tuple[Evidence, ...]:
        """The further slices that a prohibition is asked of."""
        return () if self._shared.whole else self._shared.slicer.others(self._query)

    @cached_property
    def touched(self) -> bool:
        """Whether the change altered the code that the query rests on."""
        if not self._shared.is_edited and not self._query.about:
            return False
        return bool(self._shared.whole) or self._shared.slicer.touched(self._query)

    @cached_property
    def changed(self) -> tuple[Location, ...]:
        """The changed definitions that bear on it, best first."""
        if not self.touched:
            return ()
        from specdrift.evidence.locations import changed_locations

        return changed_locations(self._shared.slicer, self._query, self.main, self.others)

    @cached_property
    def best(self) -> tuple[Location, ...]:
        """Its few best-ranked definitions."""
        from specdrift.evidence.locations import best_locations

        return best_locations(self._shared.slicer.search, self._query, _BEST)


def gather(
    code: Codebase, request: EvidenceRequest, change: "Change | None"
) -> dict[str, Gathered]:
    """By query key."""
    return gather_together(code, [request], lambda: change)


def gather_together(
    code: Codebase, requests: Sequence[EvidenceRequest], change: LazyChange
) -> dict[str, Gathered]:
    """For requests that look in the same code with one budget, and so can share change slices."""
    sharing = [_Gathering(code, _sendable(code, request), change) for request in requests]
    for shared in sharing:
        shared.sharing = sharing
    return {q.key: Gathered(shared, q) for shared in sharing for q in shared.request.queries}


def counterpart(
    evidence: Evidence,
    code: Codebase,
    request: EvidenceRequest,
    change: "Change",
    spec: tuple[Excerpt, ...] | None = None,
) -> Evidence | None:
    """The same code as it was before, with the old `spec` if given. None if there was none."""
    request = _sendable(code, request)
    paths = code.path_set(request.paths), tuple(request.beside)
    key = evidence, spec, request.spec, paths, request.mapped, request.comments, request.budget
    return change.before.once(key, lambda: _earlier(evidence, request, change, spec))


def _earlier(
    evidence: Evidence, request: EvidenceRequest, change: "Change", spec: tuple[Excerpt, ...] | None
) -> Evidence | None:
    if evidence.chunks is None:
        earlier = _whole(change.before, request, request.spec if spec is None else spec)
        if earlier is not None:
            return earlier if earlier.code else None
    from specdrift.evidence.slicer import earlier_slice

    return earlier_slice(evidence, request, change, spec)


def file_slices(
    code: Codebase, path: str, budget: int, change: "Change | None" = None
) -> list[Evidence]:
    """A file with its comments, for a rule. In a change run, only the slices that changed."""
    if not code.readable([path]) or not any(code.source(path).lines(comments=True)):
        return []
    if whole := whole_files(code, {}, [path], True, budget):
        return [whole]
    from specdrift.evidence.slicer import slices_of_file

    return slices_of_file(code, path, budget, change)


def _sendable(code: Codebase, request: EvidenceRequest) -> EvidenceRequest:
    """So that a file that is not sent takes no room in a slice, and is named in no question."""
    beside = list(filter(code.may_send, request.beside))
    queries = [
        query._replace(about=tuple(filter(code.may_send, query.about))) if query.about else query
        for query in request.queries
    ]
    return request._replace(queries=queries, paths=code.sendable(request.paths), beside=beside)


def _whole(code: Codebase, request: EvidenceRequest, spec: tuple[Excerpt, ...]) -> Evidence | None:
    paths = [*request.paths, *request.beside]
    return whole_files(code, spec_texts(code, spec), paths, request.comments, request.budget)
