"""Stated names that a change deleted, as against those that it replaced."""

import re

from specdrift.model.evidence import Finding
from specdrift.model.results import Verdict


def is_deleted(finding: Finding) -> bool:
    """Nothing new is on its line. A line that was rewritten may say the same in another way."""
    at = finding.location
    is_lost = finding.certain and finding.message.endswith("no longer has it")
    return is_lost and at is not None and _words(at.new) <= _words(at.old)


def deleted(verdict: Verdict) -> list[Finding]:
    return [each for each in verdict.facts.findings if is_deleted(each) and not each.standing]


def _words(line: str | None) -> set[str]:
    return set(re.findall(r"\w+", line or ""))
