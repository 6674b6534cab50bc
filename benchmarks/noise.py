"""How often simulated noise alone blocks a harmless commit. No model is asked.

uv run python -m benchmarks.noise
"""

import random
from functools import partial
from statistics import quantiles

from specdrift.gate import generated
from specdrift.gate.decisions import Observed, SamplesNeeded
from specdrift.model.questions import Answer
from specdrift.model.settings import GateSettings

REQUIREMENTS = 30


def ask(rng, truth):
    """Fitted to Jev's published noise: mostly tiny, and wild now and then where it is unsure."""
    doubt = 4 * truth * (1 - truth)
    draw = rng.random()
    if draw < 0.02 * doubt:
        error = rng.uniform(-0.36, 0.36) * doubt
    else:
        error = rng.gauss(0, 0.055 * doubt if draw < 0.3 else 0.008)
    return round(min(1.0, max(0.0, truth + error)), 2)


def gate(ask_now, ask_before=None, recorded=None, whole=True, unbuilt=False):
    """Sample as the gate asks, until it decides."""
    now, before, need = [], [], SamplesNeeded(1)
    while isinstance(need, SamplesNeeded):
        now += [Answer("noul", "m", ask_now()) for _ in range(need.now - len(now))]
        if ask_before:
            before += [Answer("noul", "m", ask_before()) for _ in range(need.before - len(before))]
        observed = Observed(
            tuple(now),
            ((tuple(before),),) if ask_before else (),
            recorded=recorded and Answer("noul", "m", recorded),
        )
        need = generated.decide(observed, GateSettings(), whole=whole, unbuilt=unbuilt)
    return need


def blocked_commits(commits, seed):
    """Each requirement's true probability is uniform, and the commit leaves it as it was."""
    rng = random.Random(seed)

    def blocks():
        noisy = partial(ask, rng, rng.random())
        return gate(noisy, noisy).reason == "fall"

    return sum(any(blocks() for _ in range(REQUIREMENTS)) for _ in range(commits))


def main():
    rng = random.Random(0)
    truths = [rng.random() for _ in range(100_000)]
    cuts = quantiles([abs(ask(rng, truth) - ask(rng, truth)) for truth in truths], n=10_000)
    print(f"between two asks: median {cuts[4999]:.2f}, p90 {cuts[8999]:.2f}, worst {cuts[-1]:.2f}")
    commits = 50_000
    blocked = blocked_commits(commits, seed=0)
    print(f"{blocked} of {commits:,} harmless commits blocked (target: under {commits // 1000})")


if __name__ == "__main__":
    main()
