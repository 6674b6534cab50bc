"""Time `specdrift server test` against `jevcompat test`, on the same `jevcompat mock`.

Run it with `python benchmarks/conformance.py`. Whole processes are timed, in turns, and each row
is the ratio of the medians. Each tool runs with its defaults. Those of jevcompat include a call
with the official SDK, which ours leaves to `--sdk`, so the last row has that on both sides.
"""

import argparse
import subprocess
import sys
from itertools import product
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter, sleep

from jevcompat.mock import FAULTS, Handler, MockConfig, Running

from specdrift.server.conformance.client import ConformanceOptions
from specdrift.server.conformance.run import examine

BIN = Path(sys.executable).parent
TOOLS = {"ours": [BIN / "specdrift", "server", "test"], "peer": [BIN / "jevcompat", "test"]}
KEY = "key-for-the-benchmark"
LEAKS = {"id-leaks": "id-blind", "batch-leaks": "batch-blind", "order-leaks": "order-blind"}
KEYED_FAULTS = ("auth-x-api-key", "auth-plain", "auth-invalid-403-text")


def slowed(server: Running, latency: float) -> Running:
    def do_post(handler: Handler) -> None:
        sleep(latency)
        Handler.do_POST(handler)

    server.server.RequestHandlerClass.do_POST = do_post
    return server


def race(
    config: MockConfig, runs: int, latency: float = 0.0, sdk: bool = False
) -> dict[str, float]:
    seconds: dict[str, list[float]] = {name: [] for name in TOOLS}
    with slowed(Running(config), latency) as server:
        arguments = [server.url, *(["--key", config.key] if config.key else [])]
        for _ in range(runs):
            for name, command in TOOLS.items():
                flags = ["--sdk"] if sdk and name == "ours" else []
                started = perf_counter()
                done = subprocess.run(
                    [*command, *arguments, *flags], capture_output=True, text=True
                )
                seconds[name].append(perf_counter() - started)
                if done.returncode and not config.faults:
                    sys.exit(f"{name} failed a conforming server:\n{done.stdout}{done.stderr}")
    return {name: median(times) for name, times in seconds.items()}


def every_fault() -> dict[str, float]:
    races = [
        race(MockConfig(key=KEY if fault in KEYED_FAULTS else None, faults=frozenset([fault])), 1)
        for fault in FAULTS
    ]
    return {name: sum(times[name] for times in races) for name in TOOLS}


def under_noise(seeds: int) -> None:
    """How often noise is taken for a fault, and how often a leak is found through it."""
    clean = [(noise, "", seed) for noise in (0.05, 0.2, 0.5, 1, 2) for seed in range(seeds)]
    leaky = list(product((0.2, 0.5, 1), LEAKS, range(seeds // 5)))
    config = MockConfig()
    with Running(config) as server:
        for name, trials in (("noise passed", clean), ("leaks found", leaky)):
            right = 0
            for noise, fault, seed in trials:
                config.noise, config.rng, config.faults = noise, Random(seed), frozenset([fault])
                outcomes = examine(ConformanceOptions(server.url)).outcomes
                blamed = [o.clause.slug for o in outcomes if o.status in ("fail", "untested")]
                right += blamed == ([LEAKS[fault]] if fault else [])
            print(f"{name}: {right} of {len(trials)}", flush=True)


def print_row(name: str, seconds: dict[str, float], target: str) -> float:
    ours, peer = seconds["ours"], seconds["peer"]
    print(f"{name:<16}{ours:>7.2f} s{peer:>9.2f} s{ours / peer:>7.2f}  {target}", flush=True)
    return ours / peer


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--faults", action="store_true", help="also one run under each fault")
    parser.add_argument("--seeds", type=int, help="instead, try this many seeds of each noise")
    options = parser.parse_args()
    if options.seeds:
        under_noise(options.seeds)
        return 0
    rows = {
        "clean": lambda: race(MockConfig(), options.runs),
        "noise 0.5": lambda: race(MockConfig(noise=0.5), options.runs),
        "100 ms a reply": lambda: race(MockConfig(), 1, latency=0.1),
    }
    if options.faults:
        rows[f"all {len(FAULTS)} faults"] = every_fault
    print(f"{'server':<16}{'ours':>9}{'jevcompat':>11}{'ratio':>7}  target")
    ratios = [print_row(name, measure(), "below 1") for name, measure in rows.items()]
    print_row("clean, --sdk", race(MockConfig(), options.runs, sdk=True), "none")
    return int(max(ratios) >= 1)


if __name__ == "__main__":
    sys.exit(main())
