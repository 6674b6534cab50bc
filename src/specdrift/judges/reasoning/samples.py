"""A reasoner's verdicts. Each is cached for as long as all that it looked at is unchanged."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from specdrift.judges.reasoning.batch_prompts import BatchPrompt
from specdrift.judges.reasoning.batches import ReviewBatch
from specdrift.judges.reasoning.browser import CodeBrowser, Lookup
from specdrift.judges.reasoning.rulings import Ruling
from specdrift.judges.reasoning.verdict import MAX_REASONING_CHARS, Conclusion, shorten
from specdrift.model.opinions import Opinion
from specdrift.model.problems import Problem
from specdrift.store import Store

_VERSIONS_KEPT = 4  # so that going back to another branch costs nothing


class Sample(NamedTuple):
    conclusion: Conclusion
    model: str
    seen: tuple[tuple[Lookup, str], ...]  # each with the state that it had

    @classmethod
    def taken(
        cls, conclusion: Conclusion, model: str, lookups: Iterable[Lookup], browser: CodeBrowser
    ) -> "Sample":
        return cls(conclusion, model, tuple((each, browser.state_of(each)) for each in lookups))

    def opinion(self, cached: bool) -> Opinion:
        return Opinion(*self.conclusion, self.model, cached=cached)


class Slot(NamedTuple):
    """One sample of one question about one snapshot."""

    key: str
    browser: CodeBrowser

    def recall(self, store: Store) -> Sample | None:
        samples: tuple[Sample, ...] = store.get(self.key) or ()
        return next(filter(self._is_current, samples), None)

    def keep(self, store: Store, sample: Sample) -> None:
        """Written at once, so that an interrupted run loses no answer that was paid for."""
        store.put(self.key, (sample, *(store.get(self.key) or ()))[:_VERSIONS_KEPT])
        store.flush()

    def _is_current(self, sample: Sample) -> bool:
        return all(self.browser.state_of(lookup) == state for lookup, state in sample.seen)


class BatchSample(NamedTuple):
    """What one sample of a batch has given so far."""

    rulings: dict[int, Ruling]
    problem: Problem | None = None  # why the other requirements have none
    is_single: bool = False  # the reasoner answers about one statement at a time

    @property
    def is_too_large(self) -> bool:
        return self.problem is not None and self.problem.kind == "budget"


class SampleCall(NamedTuple):
    key: str
    batch: ReviewBatch
    prompt: BatchPrompt
    cached: BatchSample

    @property
    def is_needed(self) -> bool:
        is_complete = len(self.cached.rulings) == len(self.batch.items)
        return not (is_complete or self.cached.is_single or self.cached.is_too_large)


def settle(samples: Sequence[Opinion | Problem], agree: int) -> Opinion | Problem:
    """One opinion from several samples."""
    opinions = [sample for sample in samples if isinstance(sample, Opinion)]
    problems = [sample for sample in samples if isinstance(sample, Problem)]
    if not opinions:
        return problems[0]
    tally = Counter(opinion.verdict for opinion in opinions).most_common()
    leader, votes = tally[0]
    runner_up = tally[1][1] if len(tally) > 1 else 0
    cached = all(opinion.cached for opinion in opinions)
    chosen = next(opinion for opinion in opinions if opinion.verdict == leader)
    if votes >= agree and votes > runner_up + len(problems):
        return chosen._replace(cached=cached)
    if problems and votes + len(problems) >= agree:
        return problems[0]  # the lost samples could have settled it
    counts = ", ".join(f"{count} {verdict}" for verdict, count in tally)
    views = {opinion.verdict: opinion.reasoning for opinion in reversed(opinions)}
    room = MAX_REASONING_CHARS // (len(tally) + 1)  # each verdict, and the line above them
    lines = [f"No agreement: {counts}, where {agree} of {len(samples)} must agree."]
    lines += [f"{verdict}: {shorten(views[verdict], room)}" for verdict, _ in tally]
    return Opinion("refused", "\n".join(lines), chosen.model, cached=cached)
