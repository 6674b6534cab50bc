"""A repository's latest commits, each checked as it was committed."""

from benchmarks.changes.cases import Case
from benchmarks.changes.measures import Count, blame, blocking
from benchmarks.changes.scene import scene_of


def replay_history(clone, program, commits):
    """Oldest first and with one cache, as the hook would have met them."""
    with scene_of(Case(str(clone), "", "", "", []), clone, program) as scene:
        log = scene.git("rev-list", "--no-merges", "--min-parents=1", f"-{commits}", "HEAD")
        for commit in reversed(log.split()):
            report = scene.report("check", "--diff", f"{commit}^..{commit}", "--offline")
            doubts = [
                check
                for check in report["checks"]
                if check["status"] == "inconclusive" and check["reason"] != "proposal"
            ]
            yield from (Count("commits"), Count("checked", bool(report["checks"])))
            yield from (Count("blocked", bool(blocking(report))), Count("doubted", bool(doubts)))
            yield from (f"{commit[:12]} blocked on {blame(check)}" for check in blocking(report))
