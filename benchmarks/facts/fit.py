"""Logistic regression in which a requirement is as likely to be broken as its best link says."""

from collections import defaultdict
from itertools import compress

import numpy
from scipy import optimize, sparse, special

from specdrift.judges.facts.link.scores import BLOCKS, DOUBTS

# What a wrong block costs, by the kind of change. It is worse than a miss: it stops good work.
_COSTS = {"drift": 1.5, "complete": 4.0, "ordinary": 1.5, "read": 3.0, "written": 6.0}
_COST_OF_A_MISS = 2.25  # in a real change
_SOUND_COMMIT = 2.5  # times as much, since nothing else would have stopped it
_ROUNDS = 4  # in which a test that still fails counts for twice as much
_MARGIN = 0.05  # so that rounding the weights fails no test
_PENALTY = 0.15  # on the squares of the weights
_SOFTNESS = 0.3  # of the maximum over a group's links


def _groups(examples):
    """Links of which the best decides, with their sign, cost, level and whether they are a test.

    A commit that breaks nothing is one group: it is stopped once, however many links it has.
    """
    commits = defaultdict(list)
    for example in examples:
        commits[example.repo, example.kind, example.change].append(example)
    for (_, kind, _), own in commits.items():
        broken = [each for each in own if each.label in ("contradicted", "overlooked", "doubted")]
        is_test = kind == "written"
        if not (is_test or broken):
            links = [link for each in own for link in each.links]
            yield links, -1, _SOUND_COMMIT * _COSTS[kind], BLOCKS, False
            continue
        for example in own:
            level = DOUBTS if example.label in ("quiet", "doubted") else BLOCKS
            if example not in broken:
                yield example.links, -1, _COSTS[kind], level, is_test
            # A link to a line that the author left alone is right only by luck.
            elif links := list(compress(example.links, example.is_edited)):
                cost = _COSTS[kind] if is_test else _COST_OF_A_MISS / len(broken) ** 0.5
                yield links, 1, cost, level, is_test


def fit(examples):
    """The weights by feature. None is negative."""
    rows, owners, facts = [], [], []
    for links, *fact in _groups(examples):
        rows += links
        owners += [len(facts)] * len(links)
        facts.append(fact)
    names = sorted({name for row in rows for name in row})
    matrix = sparse.csr_array([[row.get(name, 0) for name in names] for row in rows])
    signs, costs, levels, tests = numpy.array(facts).T
    starts = numpy.searchsorted(owners, numpy.arange(len(facts)))

    def loss(weights):
        scores = matrix @ weights / _SOFTNESS
        best = numpy.logaddexp.reduceat(scores, starts)
        margins = signs * (best * _SOFTNESS - levels)
        slopes = -costs * signs * special.expit(-margins)
        shares = numpy.exp(scores - best[owners])
        total = costs @ numpy.logaddexp(0, -margins) + _PENALTY * weights @ weights
        return total, matrix.T @ (slopes[owners] * shares) + 2 * _PENALTY * weights

    weights, bounds = numpy.zeros(len(names)), [(0, None)] * len(names)
    for _ in range(_ROUNDS):
        weights = optimize.minimize(loss, weights, jac=True, bounds=bounds).x
        best = numpy.maximum.reduceat(matrix @ weights, starts)
        if not (failing := tests * (signs * (best - levels) < _MARGIN)).any():
            break
        costs *= 1 + failing
    rounded = zip(names, weights.round(2).tolist(), strict=True)
    return {name: weight for name, weight in rounded if weight}
