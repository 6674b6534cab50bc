"""What blocks when each repository is judged with weights that were fitted on the others."""

from collections import Counter, defaultdict

from benchmarks.facts.fit import fit
from specdrift.judges.facts.link.scores import BLOCKS, DOUBTS, score


def best_score(example, weights):
    return max(score(link, weights) for link in example.links)


def left_out_scores(examples, folds=None):
    """Each real example with its score. `folds` leaves several repositories out at once."""
    repos = sorted({example.repo for example in examples} - {""})
    step = folds or len(repos)
    for left_out in (set(repos[start::step]) for start in range(step)):
        weights = fit(example for example in examples if example.repo not in left_out)
        yield from ((each, best_score(each, weights)) for each in examples if each.repo in left_out)


def figures(scored, cases):
    repos, blocked, totals = {case.repo for case in cases}, defaultdict(list), Counter()
    for example, value in scored:
        if example.repo in repos and value >= BLOCKS:
            blocked[example.kind, example.change].append(example.label)
        elif example.repo in repos and value >= DOUBTS and example.kind == "complete":
            totals["complete_doubts"] += 1
    for case in cases:
        labels = blocked.get(("drift", case.id), [])
        whole = blocked.get(("complete", case.id), [])
        totals.update(commits=1, complete_blocked=int(bool(whole)), complete_wrong=_is_wrong(whole))
        if case.contradicted:
            is_caught, is_stated = (
                "contradicted" in labels,
                any(r.stated for r in case.contradicted),
            )
            totals.update(drifting=1, caught=int(is_caught), stated=int(is_stated))
            totals.update(stated_caught=int(is_stated and is_caught), blamed=len(labels))
            totals.update(blamed_edited=labels.count("contradicted") + labels.count("edited"))
            totals.update(blamed_overlooked=labels.count("overlooked"))
        else:
            totals.update(others_blocked=int(bool(labels)))
    ordinary = [labels for (kind, _), labels in blocked.items() if kind == "ordinary"]
    totals.update(ordinary_blocked=len(ordinary), ordinary_wrong=sum(map(_is_wrong, ordinary)))
    return dict(totals)


def read_figures(scored):
    blocked = defaultdict(list)
    for example, value in scored:
        if example.kind == "read" and value >= BLOCKS:
            blocked[example.change].append(example.label)
    return {"blocked": len(blocked), "wrong": sum(map(_is_wrong, blocked.values()))}


def _is_wrong(labels):
    return int(bool(labels) and "overlooked" not in labels)
