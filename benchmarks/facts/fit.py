"""Logistic regression in which a requirement is as likely to be broken as its best link says."""

import numpy
from scipy import optimize, sparse, special

from specdrift.judges.facts.link.scores import BLOCKS, DOUBTS

# What a wrong block costs, by the kind of change. It is worse than a miss: it stops good work.
_COSTS = {"drift": 1.5, "complete": 4.0, "ordinary": 1.5, "read": 3.0, "written": 6.0}
_COST_OF_A_MISS = 1.0  # in a real change
_PENALTY = 0.15  # on the squares of the weights
_SOFTNESS = 0.3  # of the maximum over a requirement's links


def fit(examples):
    """The weights by feature. None is negative."""
    rows, owners, facts = [], [], []
    for example in examples:
        is_broken = example.label in ("contradicted", "overlooked", "doubted")
        is_real = example.kind != "written"
        # A link to a line that the author left alone is right only by luck.
        pairs = zip(example.links, example.is_edited, strict=True)
        links = [link for link, is_edited in pairs if is_edited or not is_broken]
        if links:
            rows += links
            owners += [len(facts)] * len(links)
            cost = _COST_OF_A_MISS if is_broken and is_real else _COSTS[example.kind]
            level = DOUBTS if example.label in ("quiet", "doubted") else BLOCKS
            facts.append((1 if is_broken else -1, cost, level))
    names = sorted({name for row in rows for name in row})
    matrix = sparse.csr_array([[row.get(name, 0) for name in names] for row in rows])
    signs, costs, levels = numpy.array(facts).T
    starts = numpy.searchsorted(owners, numpy.arange(len(facts)))

    def loss(weights):
        scores = matrix @ weights / _SOFTNESS
        best = numpy.logaddexp.reduceat(scores, starts)
        margins = signs * (best * _SOFTNESS - levels)
        slopes = -costs * signs * special.expit(-margins)
        shares = numpy.exp(scores - best[owners])
        total = costs @ numpy.logaddexp(0, -margins) + _PENALTY * weights @ weights
        return total, matrix.T @ (slopes[owners] * shares) + 2 * _PENALTY * weights

    found = optimize.minimize(
        loss, numpy.zeros(len(names)), jac=True, bounds=[(0, None)] * len(names)
    )
    rounded = zip(names, found.x.round(2).tolist(), strict=True)
    return {name: weight for name, weight in rounded if weight}
