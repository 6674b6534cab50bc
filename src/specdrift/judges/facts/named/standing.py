"""Proof that a mismatch is older than a change, and that the change made it no worse."""

from collections.abc import Iterator
from functools import cached_property

from specdrift.code.parsed.file import Site
from specdrift.code.parsed.file_set import FileSet
from specdrift.judges.facts.change.changes import TargetChange
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.link.if_replaced import score_if_replaced
from specdrift.judges.facts.link.phrases import said
from specdrift.judges.facts.link.scores import PLAUSIBLE
from specdrift.judges.facts.matching import found_at
from specdrift.judges.facts.named.mismatches import mismatch
from specdrift.judges.facts.named.settings import Settings
from specdrift.judges.facts.named.stated_values import StatedValues
from specdrift.judges.facts.stated.facts import Fact
from specdrift.model.evidence import Finding


class Past:
    """A target's code before a change, put to the test that the code after it failed."""

    def __init__(self, change: TargetChange) -> None:
        self._change = change

    def compared(
        self,
        claim: ParsedClaim,
        fact: Fact,
        finding: Finding,
        site: Site,
        stated: StatedValues,
    ) -> Finding:
        """The finding, marked as standing or saying what the code had before."""
        old = self._old_site(claim, fact, site, stated)
        if old is None:
            return finding
        if finding.is_no_worse_than(found_at(fact, old)):
            return finding._replace(standing=True)
        return finding._replace(
            message=f"{finding.message}, and before this change {said(fact, old)}",
            location=finding.location and finding.location._replace(old=old.file.quote(old.line)),
        )

    def _old_site(
        self, claim: ParsedClaim, fact: Fact, site: Site, stated: StatedValues
    ) -> Site | None:
        """Where the old code contradicted the fact, if it did."""
        settings = self._whole if claim.reworded else self._touched
        named = [old for old in settings.named_by(claim, fact) if _is_code(old, site)]
        olds = named or list(self._unnamed(claim, fact, site))
        found = mismatch(claim, fact, olds, self._whole.file_set, stated)
        if found is None:
            return None
        namesakes = [old for old in olds if old.use.label == site.use.label]
        beside = [old for old in namesakes if old.file.path == site.file.path]
        return found[1] if found[1] in (beside or namesakes or olds) else (beside or namesakes)[0]

    def _unnamed(self, claim: ParsedClaim, fact: Fact, site: Site) -> Iterator[Site]:
        """The same value, before the change gave it the name that the spec uses."""
        for hunk in self._change.hunks:
            old, new = hunk.old, hunk.new
            if not (old.file and old.lines):
                continue
            in_its_place = new.file is site.file and site.line in new.lines
            for other in old.file.sites(old.lines[0], old.lines[-1]):
                is_same = _is_code(other, site) and found_at(fact, other) == found_at(fact, site)
                renamed = in_its_place and other.use.whole
                if is_same and (renamed or score_if_replaced(claim, fact, other) >= PLAUSIBLE):
                    yield other

    @cached_property
    def _origins(self) -> list[str]:
        """The touched files as they were named, and those that code moved in from."""
        return self._change.whole.origins(self._change.touched.paths)

    @cached_property
    def _touched(self) -> Settings:
        return Settings(FileSet(self._change.whole.before, self._origins))

    @cached_property
    def _whole(self) -> Settings:
        before = self._change.before
        return Settings(FileSet(before.parsed, sorted({*before.paths, *self._origins})))


def _is_code(old: Site, site: Site) -> bool:
    """A log or a patch that had the line does not show that the code did."""
    return old.file.source.language is not None or site.file.source.language is None
