"""A stated route that a change gave another HTTP method."""

from collections.abc import Iterator

from specdrift.code.parsed.file import Site
from specdrift.judges.facts.change.changes import TargetChange
from specdrift.judges.facts.rules.claims import ParsedClaim
from specdrift.judges.facts.rules.matching import Match, match
from specdrift.judges.facts.rules.occurrences import occurrences
from specdrift.judges.facts.rules.phrases import place_of_loss
from specdrift.judges.facts.stated.facts import Fact
from specdrift.model.evidence import Finding
from specdrift.text.words import pieces


def changed_methods(claim: ParsedClaim, change: TargetChange) -> Iterator[Finding]:
    routes = [fact for fact in claim.facts if fact.method]
    for fact in routes:
        allowed = {other.method for other in routes if other.text == fact.text}
        for name, old, new in change.swapped_methods:
            line = name.file.line_at(name.start)
            if old != fact.method or new in allowed or claim.newly_states(fact):
                continue
            if any(match(fact, site) == Match.WHOLE for site in name.file.sites(line, line)):
                left = occurrences(claim, fact, change.after, name.file.path)
                if not any(_is_served(fact, site) for site in left):
                    stated = f"{old.upper()} {fact.written}"
                    message = f"the spec says {stated}, the code now says {new.upper()}"
                    where = place_of_loss(name.hunk, line, name.new_line)
                    yield claim.finding(fact, True, message, where)._replace(fact=stated)


def _is_served(fact: Fact, site: Site) -> bool:
    return fact.method in pieces(site.file.lines[site.line - 1])
