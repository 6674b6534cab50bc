"""What the baseline records of a check, and the digests that it is recognised by."""

from collections.abc import Iterable
from typing import NamedTuple

from specdrift.model.questions import Answer, Question
from specdrift.model.text import digest

_HEADING_LABEL = "\nUnder the spec's heading: "  # opens a generated question's last line


class Entry(NamedTuple):
    key: str
    target: str
    path: str  # the spec, or the file that a rule was asked of
    wording: str  # a digest of what was checked; the entry lapses when that changes
    model: str = ""
    # By question digest: a noul's probability, or a choice's or score's probabilities.
    answers: tuple[tuple[str, tuple[float, ...]], ...] = ()
    failing: bool = False  # a model failed it
    facts: tuple[str, ...] = ()  # stated facts that the code contradicts
    waived: bool = False
    reason: str = ""
    found: tuple[tuple[str, str], ...] = ()  # by fact, what the code had instead
    drift_reason: str = ""  # the known drift's reason, while `reason` is a waiver's
    config: str = ""  # the file name of its config, if that is outside git

    @property
    def identity(self) -> tuple[str, str]:
        """Two configs, or two sides of a merge, may have other wordings under one key."""
        return self.key, self.wording

    @property
    def has_drift(self) -> bool:
        return self.failing or bool(self.facts)

    @property
    def why_waived(self) -> str:
        return self.reason if self.waived else ""

    @property
    def why_known(self) -> str:
        return (self.drift_reason or self.reason) if self.has_drift else ""

    def with_reasons(self, why_waived: str, why_known: str) -> "Entry":
        """It is waived if there is a reason for that."""
        why_known = why_known if self.has_drift else ""
        reason = why_waived or why_known
        drift_reason = "" if why_known == reason else why_known
        return self._replace(waived=bool(why_waived), reason=reason, drift_reason=drift_reason)

    def answer_to(self, question: Question) -> Answer | None:
        probabilities = dict(self.answers).get(question_digest(question))
        if probabilities is None:
            return None
        if question.type == "noul":
            return Answer("noul", self.model, probabilities[0])
        names = [name for name, _ in question.criteria]
        if len(names) != len(probabilities) or not any(probabilities):
            return None
        shares = tuple(zip(names, probabilities, strict=True))
        return Answer.from_distribution(question.type, self.model, shares)


def question_digest(question: Question) -> str:
    """Blind to its heading, so that renaming one loses no recorded answer."""
    asked = question.instructions.partition(_HEADING_LABEL)[0]
    return digest(*question._replace(instructions=asked))[:12]


def wording_digest(fingerprint: str | None, question: Question | None) -> str:
    """Of a check's requirement and its written question. It may have either, or both."""
    requirement = () if fingerprint is None else (fingerprint,)
    return digest(*requirement, *(question or ()))[:16]


def probabilities_of(answer: Answer) -> tuple[float, ...]:
    if answer.probability is not None:
        return (answer.probability,)
    return tuple(share for _, share in answer.probabilities)


def join_reasons(*reasons: str) -> str:
    """Each once, though some may have been joined before."""
    parts = [part for reason in reasons if reason for part in reason.split("; ")]
    return "; ".join(dict.fromkeys(parts))


def by_identity(entries: Iterable[Entry]) -> dict[tuple[str, str], Entry]:
    """Where a merge kept both sides' lines for one check, what either accepts is accepted."""
    found: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        twin = found.get(entry.identity)
        found[entry.identity] = _merged(twin, entry) if twin else entry
    return found


def _merged(first: Entry, second: Entry) -> Entry:
    # One model's answers belong together, and with whether it failed the check.
    answered = max(second, first, key=lambda entry: (entry.failing, bool(entry.answers)))
    both = answered._replace(
        facts=tuple(sorted({*first.facts, *second.facts})),
        found=tuple(sorted(dict(first.found + second.found).items())),
    )
    return both.with_reasons(
        join_reasons(first.why_waived, second.why_waived),
        join_reasons(first.why_known, second.why_known),
    )
