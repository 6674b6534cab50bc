"""A run is priced before it is sent, and refused past its limits."""

from specdrift.model.problems import Problem
from specdrift.model.questions import Usage
from specdrift.model.settings import MAX_COST, MAX_REQUESTS, JudgeSettings


class Spending:
    def __init__(self, limits: JudgeSettings) -> None:
        self._requests = MAX_REQUESTS if limits.max_requests is None else limits.max_requests
        self._cost = MAX_COST if limits.max_cost is None else limits.max_cost
        self._committed = Usage()

    def refusal(self, price: Usage) -> Problem | None:
        """Take on `price`, or say why not."""
        total = self._committed.plus(price)
        if total.requests > self._requests:
            excess = f"{total.requests:,} requests, and `max_requests` is {self._requests:,}"
        elif total.cost_usd > self._cost:
            excess = f"about ${total.cost_usd:.2g}, and `max_cost` is {self._cost:g}"
        else:
            self._committed = total
            return None
        hint = "Raise it under [judge], or narrow the run. `--dry-run` shows where it goes."
        return Problem("limit", f"This run would take {excess}.", hint)
