"""What commits cost in tokens, on the real history of each `--repo`."""

import json
from statistics import median, quantiles

from benchmarks import projects
from benchmarks.harness import SPECDRIFT, git, mock_server, run_once
from specdrift.code.files import is_source, is_test

_EDITS = 30
_COMMENT = {"py": "#", "rb": "#", "sh": "#", "ex": "#"}


def run(table, scratch, options):
    for source in options.repos:
        for configured in (False, True):
            root = projects.copy(source, scratch / f"cost-{configured}-{projects.name_of(source)}")
            edits = _recent_edits(root)
            if configured:
                run_once(root, [SPECDRIFT, "init", "--yes", "--no-hook"])
                git(root, "add", "specdrift.toml")
                git(root, "commit", "-qm", "Add a config")
            how = "with the config from `init`" if configured else "with no config"
            table.heading(f"Cost on {projects.name_of(source)}, {how}")
            costs = [_price(root, commit, path) for commit, path in edits]
            note = f"p90 ${quantiles(costs, n=10)[-1]:.5f}, of {len(costs)} real edits"
            table.row("one-file commit, median", round(median(costs), 5), "$", 0.001, note)
            table.row("requests for a comment and a blank line", _comment(root, edits), "", 0)


def _usage(root, *flags, env=None):
    command = [SPECDRIFT, "check", "--judge", "typesafe", "--json", *flags]
    return json.loads(run_once(root, command, env, exits=(0, 1))[1])["usage"]


def _price(root, commit, path):
    _stage_undoing(root, commit, path)
    cost = _usage(root, "--staged", "--dry-run")["cost_usd"]
    git(root, "reset", "-q", "--hard")
    return cost


def _comment(root, edits):
    with mock_server(0) as server:
        _usage(root, env=server)
        for _, path in edits:
            mark = _COMMENT.get(path.rpartition(".")[2], "//")
            with (root / path).open("a") as file:
                file.write(f"\n\n{mark} A remark.\n")
        git(root, "add", "-u")
        return _usage(root, "--staged", env=server)["requests"]


def _stage_undoing(root, commit, path):
    """Undoing a real edit disturbs the same definitions as making it."""
    git(root, "checkout", "-q", f"{commit}^", "--", path)


def _recent_edits(root):
    """The last edit of each source file that recent commits changed."""
    found = {}
    # Detecting renames reads files, which a partial clone may lack.
    edits = ("--no-merges", "--no-renames", "--diff-filter=M", "-300")
    log = git(root, "log", *edits, "--name-only", "--format=%x00%H")
    for entry in log.split("\0")[1:]:
        commit, *paths = entry.split("\n")
        for path in paths:
            if is_source(path) and not is_test(path) and (root / path).is_file():
                found.setdefault(path, commit)
    return [(commit, path) for path, commit in found.items()][:_EDITS]
