"""Whether an answer depends on its id, its place or the other questions, beyond noise.

Each probability is compared between two forms of one request. Samples are added until the two
are clearly close or seem to differ. A difference counts only if fresh samples show it again.
"""

import asyncio
import math
from collections.abc import Sequence
from itertools import count
from typing import Any, NamedTuple

from specdrift.judges.http.replies import field
from specdrift.judges.systemone.contract import Clause
from specdrift.judges.systemone.validation import Json
from specdrift.server.conformance.cases import testing
from specdrift.server.conformance.client import ServerUnderTest
from specdrift.server.conformance.results import Exchange
from specdrift.server.conformance.samples import CHOICE, MIXED, NOUL, SCORE

SAMPLE_SIZES = (3, 8, 20)
CONFIRMING_SAMPLES = 12
SMALLEST_GAP = 0.05  # less than this is rounding, or batched arithmetic
CLEARLY_CLOSE = 0.25
SUSPECT, CONFIRMED = 3.0, 4.5  # standard errors
TOO_NOISY = 0.125  # a standard error at which even a gap of a half could hide

Sample = dict[str, float]  # each probability of the three questions, by a name for it

_OTHER_QUESTIONS = {
    "disk": NOUL | {"instructions": "Is the disk nearly full?"},
    "last": CHOICE | {"instructions": "What should be done last?"},
    "cost": SCORE | {"instructions": "When will this cost money?"},
}
VARIANTS: dict[Clause, dict[str, Json]] = {
    Clause.ID_BLIND: dict(zip(("surely_not", "Wait", "z9"), MIXED.values(), strict=True)),
    Clause.BATCH_BLIND: MIXED | _OTHER_QUESTIONS,
    Clause.ORDER_BLIND: {name: MIXED[name] for name in [*list(MIXED)[1:], next(iter(MIXED))]},
}


class Gap(NamedTuple):
    size: float  # of the difference between the means, with its sign
    error: float

    def exceeds(self, errors: float) -> bool:
        return abs(self.size) > max(SMALLEST_GAP, errors * self.error)

    @property
    def is_clearly_small(self) -> bool:
        return not self.exceeds(SUSPECT) and abs(self.size) + 2 * self.error < CLEARLY_CLOSE


class AnswerSampler:
    """One form of the request, asked again and again."""

    _nonces = count()

    def __init__(self, server: ServerUnderTest, questions: dict[str, Json]) -> None:
        self._server, self._questions = server, questions
        self._samples: list[Sample] = []
        self._lock = asyncio.Lock()
        self.exchange: Exchange

    async def first(self, size: int) -> list[Sample]:
        async with self._lock:
            self._samples += await self.fresh(size - len(self._samples))
        return self._samples[:size]

    async def fresh(self, size: int) -> list[Sample]:
        return await asyncio.gather(*(self._sample() for _ in range(size)))

    async def _sample(self) -> Sample:
        request = self._server.request(self._questions)
        if self._server.findings.outcome(Clause.UNKNOWN_FIELDS).status == "pass":
            request["x_sample"] = next(self._nonces)  # a cache would hide the noise
        reply, self.exchange = await self._server.send(request)
        return {
            f"{question['type']} {name}".strip(): p
            for question_id, question in self._questions.items()
            if question in MIXED.values()
            for name, p in _numbers(field(reply.document, "answers", question_id)).items()
            if type(p) in (int, float) and 0 <= p <= 1
        }


async def compare(server: ServerUnderTest, clause: Clause, usual: AnswerSampler) -> None:
    varied = AnswerSampler(server, VARIANTS[clause])
    with testing(server, clause):
        for size in SAMPLE_SIZES:
            gaps = measure(*await asyncio.gather(usual.first(size), varied.first(size)))
            if not gaps:
                server.findings.doubt(clause, "the replies had no answers to compare")
                return
            if all(gap.is_clearly_small for gap in gaps.values()):
                return
            if moved := await _confirmed(gaps, size, usual, varied):
                server.findings.fail(clause, moved, varied.exchange)
                return
        if any(gap.error > TOO_NOISY for gap in gaps.values()):
            server.findings.doubt(clause, f"the answers are too noisy to tell in {size} samples")


def measure(usual: Sequence[Sample], varied: Sequence[Sample]) -> dict[str, Gap]:
    gaps = {}
    for name in usual[0]:
        if all(name in sample for sample in (*usual, *varied)):
            mean, variance = _mean_and_its_variance([sample[name] for sample in usual])
            other, other_variance = _mean_and_its_variance([sample[name] for sample in varied])
            gaps[name] = Gap(other - mean, math.sqrt(variance + other_variance))
    return gaps


async def _confirmed(
    gaps: dict[str, Gap], size: int, usual: AnswerSampler, varied: AnswerSampler
) -> str:
    suspects = [name for name, gap in gaps.items() if gap.exceeds(SUSPECT)]
    repeatable = all(gap.error < 1e-9 for gap in gaps.values())
    # So few samples of a noisy server often look suspect by chance.
    if not suspects or (size == SAMPLE_SIZES[0] and not repeatable):
        return ""
    size = size if repeatable else max(size, CONFIRMING_SAMPLES)
    again = measure(*await asyncio.gather(usual.fresh(size), varied.fresh(size)))
    for name in suspects:
        gap = again.get(name)
        if gap and gap.exceeds(CONFIRMED) and gap.size * gaps[name].size > 0:
            return (
                f"against the request with the ids {', '.join(MIXED)}, the probability of"
                f" `{name}` moved by {gaps[name].size:+.2f}, then by {gap.size:+.2f} in new samples"
            )
    return ""


def _mean_and_its_variance(values: Sequence[float]) -> tuple[float, float]:
    mean, size = sum(values) / len(values), len(values)
    return mean, sum((value - mean) ** 2 for value in values) / (size - 1) / size


def _numbers(answer: Any) -> Json:
    probabilities = field(answer, "probabilities")
    return probabilities if isinstance(probabilities, dict) else {"": field(answer, "noul")}
