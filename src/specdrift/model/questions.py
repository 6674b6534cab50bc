"""Questions for a judge, the bounds on their answers, and the answers."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

QuestionType = Literal["noul", "choice", "score"]


class Question(NamedTuple):
    """`criteria` pairs a name with its description.

    The names are "true" and "false" for a noul (or there are none), the options for a choice,
    and "0", "1", … from low to high for a score.
    """

    type: QuestionType
    instructions: str
    criteria: tuple[tuple[str, str], ...] = ()


class Thresholds(NamedTuple):
    """Bounds that hold inclusively. Between a bound and its `fail_*` value is inconclusive."""

    min_probability: float | None = None
    max_probability: float | None = None
    fail_below: float | None = None
    fail_above: float | None = None
    pass_below: float | None = None  # a file rule's pair, where yes means a violation
    fail_at_or_above: float | None = None
    allowed_choices: tuple[str, ...] | None = None
    blocked_choices: tuple[str, ...] | None = None
    min_score: float | None = None
    max_score: float | None = None
    min_confidence: float | None = None

    def passing_choices(self, options: Iterable[str]) -> list[str]:
        blocked = self.blocked_choices or ()
        return [option for option in self.allowed_choices or options if option not in blocked]


class Rubric(NamedTuple):
    name: str  # a requirement's ID, or any name
    question: Question
    thresholds: Thresholds


class Answer(NamedTuple):
    """A System One answer that has been validated against its question."""

    type: QuestionType
    model: str  # the version that the server resolved
    probability: float | None = None  # a noul's P(yes)
    choice: str | None = None
    score: float | None = None
    probabilities: tuple[tuple[str, float], ...] = ()  # in the order of the question's criteria
    confidence: float | None = None
    cached: bool = False

    @classmethod
    def from_distribution(
        cls, type: QuestionType, model: str, probabilities: tuple[tuple[str, float], ...]
    ) -> "Answer":
        """Derive a choice or score, with a confidence that means the same on every server."""
        total = sum(p for _, p in probabilities)
        shares = [p / total for _, p in probabilities]
        count, top = len(shares), shares.index(max(shares))
        answer = cls(type, model, probabilities=probabilities)
        if type == "choice":
            confidence = (shares[top] - 1 / count) / (1 - 1 / count)
            return answer._replace(choice=probabilities[top][0], confidence=round(confidence, 6))
        spread = sum(share * abs(level - top) for level, share in enumerate(shares))
        uniform_spread = sum(abs(level - (count - 1) / 2) for level in range(count)) / count
        return answer._replace(
            score=round(sum(level * share for level, share in enumerate(shares)), 6),
            confidence=round(max(0.0, 1 - spread / uniform_spread), 6),
        )


class Ask(NamedTuple):
    """One question about one state. Asks that share a state and sample travel in one request."""

    state: str  # serialised JSON, sent byte for byte as the request's `state`
    question: Question
    name: str = "q"  # its id on the wire, which never reaches the model or the cache key
    sample: int = 0


class Usage(NamedTuple):
    requests: int = 0
    input_tokens: int = 0
    cost_usd: float = 0.0

    def plus(self, other: "Usage") -> "Usage":
        return Usage(
            self.requests + other.requests,
            self.input_tokens + other.input_tokens,
            self.cost_usd + other.cost_usd,
        )
