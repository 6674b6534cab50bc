"""For a requirement that the code contradicts, a newer one that the code follows instead."""

import re
from functools import partial

from specdrift.model.results import Successor, Verdict
from specdrift.model.specs import Requirement
from specdrift.pipeline.case import Case
from specdrift.pipeline.plan.planning import Plan
from specdrift.pipeline.select.retirement import retirement_in
from specdrift.text.patterns import word_set
from specdrift.text.words import STOP_WORDS

_ALIKE = 0.5  # the share of the shorter statement's words that the other has too
_MOST_FAILURES = 50  # each is compared with every requirement
_COMMON_WORDS = word_set("system must shall should when then that with the and for not")


def with_successors(planned: Plan, verdicts: dict[Case, Verdict]) -> dict[Case, Verdict]:
    specs = retirement_in(planned.inputs, planned.inputs.snapshot).specs
    others = [
        (case, case.check.requirement)
        for case in planned.cases
        if case.check.requirement and not (case in verdicts and verdicts[case].status == "fail")
    ]
    found = dict(verdicts)
    for case in [case for case in verdicts if verdicts[case].blocking][:_MOST_FAILURES]:
        if case.check.requirement is None or case.is_reworded:
            continue
        followed = [
            requirement
            for other, requirement in others
            if _is_followed(other, verdicts.get(other), verdicts[case])
            and _may_be_newer(other, case)
        ]
        likeness = partial(_likeness, case.check.requirement)
        newer = max(followed, key=likeness, default=None)
        if newer and likeness(newer) >= _ALIKE:
            from specdrift.specs.superseding import marker_for

            marker = marker_for(case.check.requirement.name, specs)
            found[case] = verdicts[case]._replace(successor=Successor(newer, marker))
    return found


def _likeness(one: Requirement, other: Requirement) -> float:
    ours, theirs = _words(one), _words(other)
    return len(ours & theirs) / (min(len(ours), len(theirs)) or 1)


def _words(requirement: Requirement) -> set[str]:
    """Their beginnings, so that "expire" is "expiry". Chinese and Japanese go by character."""
    words = re.findall(r"[\u3040-\u9fff]|[^\W\d_]{3,}", requirement.statement.lower())
    return {word[:5] for word in words if word not in _COMMON_WORDS}


def _may_be_newer(other: Case, case: Case) -> bool:
    """Where both paths are numbered, as spec-kit's are, the numbers tell."""
    if other.path == case.path:
        return False
    ours, theirs = (re.search(r"(?:^|/)(\d+)[-_]", each.path) for each in (case, other))
    return not (ours and theirs) or int(theirs[1]) > int(ours[1])


def _is_followed(other: Case, its_verdict: Verdict | None, failure: Verdict) -> bool:
    """Whether it states what the code now has, or came with the change and was found to hold."""
    values = [finding.found for finding in failure.facts.findings if finding.found]
    for value in values:
        unquoted = value.strip("\"'")
        if unquoted not in other.check.title:
            continue
        # Any sentence has a "to", so such a word must be quoted. A unit may follow a number.
        start = r"(?<=[`'\"])" if unquoted in STOP_WORDS else r"(?<![\w.-])"
        end = r"(?!\.?\d|(?<=[A-Za-z])[A-Za-z_])"
        stated = re.compile(start + re.escape(unquoted) + end)
        if stated.search(other.check.title) and not stated.search(failure.check.title):
            return True
    if its_verdict is None or its_verdict.facts.findings:
        return False
    facts = its_verdict.facts
    holds = its_verdict.status == "pass" or bool(values and (facts.checked or facts.agreed))
    return holds and other.is_reworded
