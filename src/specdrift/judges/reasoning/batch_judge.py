"""Batches put to a reasoner: what is cached is answered here, and the rest is sent on."""

import json
from collections.abc import Sequence

from specdrift.judges.reasoning.batch_prompts import BatchPrompt, batch_prompt
from specdrift.judges.reasoning.batches import ReviewBatch
from specdrift.judges.reasoning.judge import Asker
from specdrift.judges.reasoning.prompts import plain_request
from specdrift.judges.reasoning.samples import BatchSample, SampleCall, settle
from specdrift.judges.reasoning.settings import votes_needed
from specdrift.model.opinions import Opinion
from specdrift.model.problems import Problem
from specdrift.model.text import digest

# For each item of a batch. None: it must be asked on its own.
Outcomes = list[Opinion | Problem | None]


class BatchReasoner(Asker):
    def bodies(self, batches: Sequence[ReviewBatch]) -> list[str]:
        """The request, or the command's input, of each uncached sample."""
        calls = {call.key: call for batch in batches for call in self._calls(batch)}
        return [self._body(call.prompt) for call in calls.values() if call.is_needed]

    def answer(self, batches: Sequence[ReviewBatch]) -> list[Outcomes]:
        planned = [self._calls(batch) for batch in batches]
        needed = {call.key: call for calls in planned for call in calls if call.is_needed}
        taken: dict[str, BatchSample] = {}

        def receive(call: SampleCall, sample: BatchSample) -> None:
            taken[call.key] = sample
            # A server's size limit lasts, and any other error may not.
            kept = sample if sample.is_too_large else sample._replace(problem=None)
            self._store.put(call.key, kept)
            self._store.flush()
            self._on_progress(len(taken), len(needed))

        if needed:
            from specdrift.judges.reasoning.sampling import take_batch_samples

            self._on_progress(0, len(needed))
            calls = list(needed.values())
            usage = take_batch_samples(calls, self._settings, self._concurrency, receive)
            self.usage = self.usage.plus(usage)
        return [self._outcomes(calls, taken) for calls in planned]

    def _outcomes(self, calls: list[SampleCall], taken: dict[str, BatchSample]) -> Outcomes:
        batch, agree = calls[0].batch, votes_needed(self._settings)
        samples = [taken.get(call.key, call.cached) for call in calls]
        outcomes: Outcomes = []
        for index, item in enumerate(batch.items):
            votes: list[Opinion | Problem] = []
            for call, sample in zip(calls, samples, strict=True):
                if ruling := sample.rulings.get(index):
                    votes.append(ruling.opinion(item, batch, index in call.cached.rulings))
                elif sample.problem:
                    votes.append(sample.problem)
            outcomes.append(settle(votes, agree) if len(votes) == len(calls) else None)
        return outcomes

    def _calls(self, batch: ReviewBatch) -> list[SampleCall]:
        settings, prompt = self._settings, batch_prompt(batch)
        question = digest("batch", settings.identity, self._body(prompt))
        keys = [digest(question, number) for number in range(settings.consensus)]
        return [
            SampleCall(key, batch, prompt, self._store.get(key) or BatchSample({})) for key in keys
        ]

    def _body(self, prompt: BatchPrompt) -> str:
        if self._settings.url:
            return json.dumps(plain_request(self._settings, *prompt))
        return prompt.text
