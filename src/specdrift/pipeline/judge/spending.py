"""A run is priced before it is sent, and refused past its limits."""

from specdrift.model.problems import Problem
from specdrift.model.questions import Usage
from specdrift.model.settings import JudgeSettings


class Spending:
    def __init__(self, limits: JudgeSettings) -> None:
        self._limits = limits
        self._committed = Usage()

    def refusal(self, price: Usage) -> Problem | None:
        """Take on `price`, or say why not."""
        total, limits = self._committed.plus(price), self._limits
        if total.requests > limits.max_requests:
            excess = f"{total.requests:,} requests, and `max_requests` is {limits.max_requests:,}"
        elif total.cost_usd > limits.max_cost:
            excess = f"about ${total.cost_usd:.2g}, and `max_cost` is {limits.max_cost:g}"
        else:
            self._committed = total
            return None
        hint = "Raise it under [judge], or narrow the run. `--dry-run` shows where it goes."
        return Problem("limit", f"This run would take {excess}.", hint)
