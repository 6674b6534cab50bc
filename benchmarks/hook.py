"""What a commit feels: the speed table, the offline judge, and file rules."""

import json
import shutil

from benchmarks import projects
from benchmarks.harness import ROUND_TRIP, SPECDRIFT, git, measure, mock_server

STAGED = [SPECDRIFT, "check", "--staged"]
FULL = [SPECDRIFT, "check"]


def run(table, scratch, options):
    runs = options.runs
    with mock_server(ROUND_TRIP) as slow, mock_server(0) as instant:
        for rubrics in ("written", "generated"):
            table.heading(f"9 targets, 29 {rubrics} questions")
            _speed_table(table, projects.small(scratch / rubrics, rubrics), runs, slow, instant)

    answers = scratch / "answers.json"
    answers.write_text(json.dumps({"*": 0.02}))
    with mock_server(ROUND_TRIP, "--answers", answers) as slow:
        table.heading("200 files under 6 rules")
        root = projects.ruled(scratch / "rules", 200)
        first = measure(root, FULL, 1, env=slow, warm_up=False)
        share = round(first.seconds / (200 * ROUND_TRIP), 3)
        table.row("share of the time that one at a time needs", share, "", 0.1)
        rerun = measure(root, [*FULL, "--json"], 3, env=slow)
        table.row("requests in a rerun", json.loads(rerun.output)["usage"]["requests"], "", 0)

    table.heading("9 targets, offline")
    for rubrics, name, target in (("offline", "a config", 4), ("no config", "no config", 6)):
        root = projects.small(scratch / name, rubrics)
        timing = measure(root, STAGED, runs, projects.editor(root))
        table.timed(f"one-file commit with {name}", timing, target)


def _speed_table(table, root, runs, slow, instant):
    def empty_cache(_number):
        shutil.rmtree(root / ".git/specdrift", ignore_errors=True)

    untouched = measure(root, STAGED, runs, projects.editor(root, "README.md"), slow)
    table.timed("commit touches no target", untouched, 2)
    projects.editor(root)()
    cached = measure(root, STAGED, runs, env=slow)
    assert "cached" in cached.output, cached.output
    table.timed("commit whose answers are cached", cached, 2.6)
    one = measure(root, STAGED, runs, projects.editor(root), slow)
    assert "1 request," in one.output, one.output
    # One more than 6 is allowed for loading stock httpx.
    table.timed("commit touches one target", one, 7, round_trips=1)
    at_once = measure(root, STAGED, runs, projects.editor(root), instant)
    table.timed("  the same, if the server answers at once", at_once)
    git(root, "reset", "-q", "--hard")
    full = measure(root, FULL, runs, empty_cache, slow)
    assert "9 requests," in full.output, full.output
    table.timed("full run, empty cache", full, 12, round_trips=1)
    table.timed(
        "  the same, if the server answers at once", measure(root, FULL, runs, empty_cache, instant)
    )
