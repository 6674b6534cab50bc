"""What is measured of one change. Each measure yields counts, samples and remarks."""

import os
import shutil
from collections import Counter, defaultdict
from statistics import median, quantiles
from typing import NamedTuple

from benchmarks.changes.cases import how_many
from benchmarks.harness import measure


class Count(NamedTuple):
    name: str
    amount: int = 1


class Sample(NamedTuple):
    name: str
    value: float


def figures(observations):
    """Counts are added up. Samples give their median and 90th percentile."""
    totals, samples = Counter(), defaultdict(list)
    for each in observations:
        if isinstance(each, Count):
            totals[each.name] += each.amount
        elif isinstance(each, Sample):
            samples[each.name].append(each.value)
    found = dict(totals)
    for name, values in samples.items():
        ninetieth = quantiles(values, n=10)[-1] if values[1:] else values[0]
        found |= {f"median_{name}": round(median(values), 1), f"p90_{name}": round(ninetieth, 1)}
    return found


def blocking(report):
    return [check for check in report["checks"] if check["blocking"]]


def blame(check):
    return f"{check['id']}: {check['message']}"


def shortlist(scene):
    """Does `review` list a contradicted requirement, and how high?"""
    broken = scene.case.contradicted
    listed = scene.report("review", *scene.without_spec_edit())["requirements"]
    yield from _coverage("listed", broken, listed)
    yield Count("top_5", how_many(broken, listed[:5]) > 0)
    yield Sample("length", len(listed))


def asked(scene):
    """Would a System One model be asked about a contradicted requirement, and at what price?"""
    report = scene.report("check", *scene.without_spec_edit(), "--dry-run", "--judge", "typesafe")
    questioned = [check for check in report["checks"] if check["evidence"]]
    yield from _coverage("asked", scene.case.contradicted, questioned)
    yield Sample("requests", report["usage"]["requests"])
    yield Sample("tokens", report["usage"]["input_tokens"])


def _coverage(what, broken, entries):
    found = how_many(broken, entries)
    yield from (Count("drifting"), Count(what, found > 0))
    yield from (Count("requirements", len(broken)), Count(f"requirements_{what}", found))
    if not found:
        yield f"not {what}"


def blocks(scene):
    """With no model, is the change stopped on a requirement that it contradicts?"""
    case = scene.case
    report = scene.report("check", *scene.without_spec_edit(), "--offline")
    stopped = blocking(report)
    if lists := [each for each in case.labelled("extended") if each.stated]:
        hints = [check for check in report["checks"] if check["reason"] == "unlisted"]
        yield from (Count("extended"), Count("extended_named", how_many(lists, hints) > 0))
    if not case.contradicted:
        yield from (Count("others"), Count("others_blocked", bool(stopped)))
        yield from (f"blocked, with no drift labelled, on {blame(check)}" for check in stopped)
        return
    is_caught = how_many(case.contradicted, stopped) > 0
    yield from (Count("drifting"), Count("caught", is_caught), Count("blamed", len(stopped)))
    yield Count("blamed_edited", sum(how_many(case.requirements, [c]) > 0 for c in stopped))
    if any(each.stated for each in case.contradicted):
        yield from (Count("stated"), Count("stated_caught", is_caught))
        if not is_caught:
            yield "missed, though a stated literal changed"


def accepted(scene):
    """Does `accept --yes` leave a passing check? Its edits are printed, to be read."""
    groups = _groups_by_kind(scene.case)
    flags = [*scene.without_spec_edit(), "--offline"]
    if not groups or not blocking(scene.report("check", *flags)):
        return
    scene.check_out_documents()
    retire = ["--retire"] if groups == ["removal"] else []
    output = scene.output("accept", *flags, "--yes", *retire)
    left = blocking(scene.report("check", *flags))
    for group in groups:
        yield from (Count(f"{group}_blocked"), Count(f"{group}_resolved", not left))
    yield from (line for line in output.splitlines() if line.startswith(("+", "-")))
    yield from (f"{groups[0]}: still blocked on {blame(check)}" for check in left)


def _groups_by_kind(case):
    """Told from its labels alone. A change that contradicts only logic is in no group."""
    kinds = {each.kind for each in case.contradicted}
    if kinds <= {"value", "name"}:
        return ["value_or_name", "only_value_or_name"]
    if kinds & {"value", "name"}:
        return ["value_or_name"]
    return ["removal"] if "removed" in kinds else []


def complete(scene):
    """With no model, is the real commit blocked, spec edit and all?"""
    report = scene.report("check", *scene.as_committed(), "--offline")
    unsure = [check for check in report["checks"] if check["status"] == "inconclusive"]
    doubts = sum(check["reason"] != "proposal" for check in unsure)
    yield from (Count("commits"), Count("blocked", bool(blocking(report))))
    yield from (Count("with_doubts", doubts > 0), Count("doubts", doubts))
    yield from (f"blocked on {blame(check)}" for check in blocking(report))


def speed(scene):
    """The hook's time in F: with an empty cache, and after a check of the whole base."""
    hook = [scene.program, "check", *scene.without_spec_edit(), "--offline"]
    cache, kept = scene.root / ".git/specdrift", scene.root / ".git/warm-cache"

    def timed(*flags):
        timing = measure(scene.root, [*hook, *flags], 1, None, scene.env, (0, 1), warm_up=False)
        shutil.rmtree(cache, ignore_errors=True)
        return timing.in_f()

    yield Sample("cold", timed())
    no_files = scene.git("hash-object", "-w", "-t", "tree", os.devnull)
    start = scene.git("commit-tree", "-m", "Start", no_files)
    scene.report("check", "--diff", f"{start}..HEAD", "--offline")
    cache.rename(kept)
    for name, flags in (("warm", []), ("warm_json", ["--json"])):
        shutil.copytree(kept, cache)
        yield Sample(name, timed(*flags))
