"""An error path that a change gave an exit code which the spec does not have."""

from collections.abc import Iterator, Sequence

from specdrift.code.checks.guards import refuses
from specdrift.code.literals.units import numeral
from specdrift.judges.facts.change.changes import TargetChange
from specdrift.judges.facts.rules.claims import ParsedClaim
from specdrift.judges.facts.rules.features import CERTAIN
from specdrift.judges.facts.rules.links import link_score
from specdrift.judges.facts.rules.phrases import place_of_loss, shown
from specdrift.model.evidence import Finding

# An exit call earns 1 by itself, so its condition must be about the same thing too.
_SAME_FAILURE = CERTAIN + 1


def unstated_exits(
    claims: Sequence[ParsedClaim], change: TargetChange
) -> Iterator[tuple[ParsedClaim, Finding]]:
    stated = [(claim, fact) for claim in claims for fact in claim.facts if fact.role == "exit"]
    failures = [(claim, fact) for claim, fact in stated if fact.number and not claim.reworded]
    for hunk in change.hunks if failures else ():
        file, old = hunk.new.file, hunk.old.text
        one_for_one = len(hunk.old.lines) == len(hunk.new.lines) == 1
        if file is None or not one_for_one or "exit" in old.lower() or not refuses(old):
            continue
        for site in file.sites(hunk.new.line, hunk.new.line):
            if site.amount is None or not site.use.label.lower().endswith("exit"):
                continue
            claim, fact = max(failures, key=lambda pair: link_score(pair[0], pair[1], site))
            is_stated = any(other.number == site.amount.value for _, other in stated)
            if not is_stated and link_score(claim, fact, site) >= _SAME_FAILURE:
                code = numeral(site.amount.value)
                message = f"the spec says {shown(fact)}, the code now says {code}"
                yield claim, claim.finding(fact, True, message, place_of_loss(hunk, hunk.old.line))
