"""What a test of a server found."""

from typing import Literal, NamedTuple

from specdrift.judges.systemone.contract import Clause

Status = Literal["conformant", "not conformant", "unreachable", "incomplete"]
_EXIT_CODES = {"conformant": 0, "not conformant": 1, "unreachable": 2, "incomplete": 3}


class Exchange(NamedTuple):
    method: str
    path: str
    request: str
    status: int | None  # None: no reply came
    reply: str


class ClauseFailure(NamedTuple):
    message: str
    exchange: Exchange


class ClauseResult(NamedTuple):
    clause: Clause
    status: Literal["pass", "fail", "untested", "inapplicable"]
    failures: tuple[ClauseFailure, ...] = ()
    reason: str = ""  # why it was not tested, or does not apply


class ConformanceReport(NamedTuple):
    url: str
    model: str
    outcomes: tuple[ClauseResult, ...]
    requests: int
    seconds: float
    reached: bool = True
    stopped: str = ""  # why the test ended after its first request

    def count(self, level: str, *statuses: str) -> int:
        return sum(o.clause.level == level and o.status in statuses for o in self.outcomes)

    @property
    def status(self) -> Status:
        """Only a MUST decides it."""
        if not self.reached:
            return "unreachable"
        if self.count("MUST", "fail"):
            return "not conformant"
        return "incomplete" if self.count("MUST", "untested") else "conformant"

    @property
    def exit_code(self) -> int:
        return _EXIT_CODES[self.status]


class ClauseFindings:
    """What is known of each clause. A failure outweighs a doubt, and a doubt any passes."""

    def __init__(self) -> None:
        self._passed: set[Clause] = set()
        self._failures: dict[Clause, list[ClauseFailure]] = {}
        self._doubts: dict[Clause, str] = {}
        self._waived: dict[Clause, str] = {}

    def tested(self, *clauses: Clause) -> None:
        self._passed.update(clauses)

    def fail(self, clause: Clause, message: str, exchange: Exchange) -> None:
        self._failures.setdefault(clause, []).append(ClauseFailure(message, exchange))

    def doubt(self, clause: Clause, reason: str) -> None:
        self._doubts.setdefault(clause, reason)

    def waive(self, reason: str, *clauses: Clause) -> None:
        self._waived.update(dict.fromkeys(clauses, reason))

    def outcome(self, clause: Clause) -> ClauseResult:
        if failures := self._failures.get(clause):
            # The shortest request is the easiest to read, and does not depend on timing.
            ordered = sorted(failures, key=lambda f: (len(f.exchange.request), f.exchange.request))
            return ClauseResult(clause, "fail", tuple(ordered))
        if clause in self._doubts:
            return ClauseResult(clause, "untested", reason=self._doubts[clause])
        if clause in self._passed:
            return ClauseResult(clause, "pass")
        if clause in self._waived:
            return ClauseResult(clause, "inapplicable", reason=self._waived[clause])
        return ClauseResult(clause, "untested", reason="no reply showed it either way")
