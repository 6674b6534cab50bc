"""Fit the weights of the facts judge, and score them on repositories that were left out."""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.changes.cases import clones_of, load
from benchmarks.changes.scene import scene_of
from benchmarks.facts.examples import (
    read_cases,
    read_examples,
    real_examples,
    with_overlooked,
    written_examples,
)
from benchmarks.facts.figures import figures, left_out_scores, read_figures
from benchmarks.facts.fit import fit
from specdrift.judges.facts.link import weights

# The third set is never fitted to.
_SETS = ("first", "second")
_HEAD = '"""Written by `python -m benchmarks.facts`. Add a test and fit again; do not edit it."""'


def examples_of(case, labels, clone):
    with scene_of(case, clone, "specdrift") as scene:
        return list(read_examples(scene, labels) if labels else real_examples(scene))


def save(table):
    rows = "".join(f"    {json.dumps(name)}: {weight},\n" for name, weight in table.items())
    Path(weights.__file__).write_text(f"{_HEAD}\n\nWEIGHTS = {{\n{rows}}}\n", "utf-8")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.facts", description=__doc__)
    parser.add_argument("--clones", type=Path, required=True, help="the folder of the clones")
    parser.add_argument("--write", action="store_true", help="replace the product's weights")
    options = parser.parse_args()
    sets = {name: load(name) for name in _SETS}
    unread = [(case, None) for own in sets.values() for case in own]
    cases, labels = zip(*read_cases(), *unread, strict=True)
    clones = clones_of(cases, options.clones)
    with ProcessPoolExecutor() as pool:
        found = pool.map(examples_of, cases, labels, [clones[case.repo] for case in cases])
        # Two changes may share the ordinary commit before them.
        real = {(*each[:4], *each.messages): each for own in found for each in own}
    examples = [*written_examples(), *with_overlooked(real.values())]
    scored = list(left_out_scores(examples))
    for name, own in sets.items():
        print(name, json.dumps(figures(scored, own)))
    print("read", json.dumps(read_figures(scored)))
    if options.write:
        save(fit(examples))


if __name__ == "__main__":
    main()
