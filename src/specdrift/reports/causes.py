"""One cause is one finding, however many requirements it breaks."""

from collections.abc import Iterable
from typing import NamedTuple

from specdrift.model.results import Verdict
from specdrift.reports.places import place, spec_span
from specdrift.text.phrases import listed, plural

_NAMED = 4


class Cause(NamedTuple):
    verdict: Verdict  # the one that is linked most surely, with the locations of them all
    others: tuple[Verdict, ...] = ()

    @property
    def heading(self) -> str:
        verb = "also breaks" if self.verdict.status == "fail" else "may also break"
        return f"The same code {verb} {plural(len(self.others), 'other requirement')}"

    def in_brief(self, verbose: bool = False) -> str:
        """The others in one sentence, if there are any."""
        names = [other.check.id for other in self.others]
        return f"{self.heading}: {listed(names, len(self.named(verbose)))}" if names else ""

    def named(self, verbose: bool = False) -> tuple[Verdict, ...]:
        return self.others if verbose else self.others[:_NAMED]


def by_cause(verdicts: Iterable[Verdict]) -> list[Cause]:
    """In the order in which each cause first comes."""
    groups: dict[object, list[Verdict]] = {}
    for number, verdict in enumerate(verdicts):
        groups.setdefault(_origin(verdict) or number, []).append(verdict)
    causes = []
    for group in groups.values():
        first, *others = sorted(group, key=_score, reverse=True)
        locations = dict.fromkeys(at for verdict in (first, *others) for at in verdict.locations)
        causes.append(Cause(first._replace(locations=tuple(locations)), tuple(others)))
    return causes


def with_spec_place(verdict: Verdict) -> str:
    span = spec_span(verdict)
    return f"{verdict.message} ({place(span)})" if span else verdict.message


def _origin(verdict: Verdict) -> object:
    """The line or the deleted definition at fault. A model only says where to look."""
    if verdict.judge != "facts" or not verdict.locations:
        return None
    span, name, old, new = verdict.locations[0]
    is_deleted = old is not None and new is None
    where = name if is_deleted and name else span.line
    return verdict.status, verdict.reason, verdict.blocking, span.path, where


def _score(verdict: Verdict) -> float:
    return max((finding.score for finding in verdict.facts.findings), default=0)
