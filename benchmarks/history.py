"""Real one-file edits from the history of each `--repo`, as offline commits."""

from statistics import median

from benchmarks import projects
from benchmarks.harness import SPECDRIFT, git, measure, run_once
from specdrift.code.files import is_source, is_test

_EDITS = 30


def run(table, scratch, options):
    for source in options.repos:
        name = projects.name_of(source)
        root = projects.copy(source, scratch / f"history-{name}")
        configured = (root / "specdrift.toml").exists()
        table.heading(f"Real edits of {name}, with {'its' if configured else 'no'} config")
        for flags, target in (([], 4 if configured else 6), (["--json"], None)):
            (root / ".git/specdrift/cache.sqlite").unlink(missing_ok=True)
            run_once(root, [SPECDRIFT, "check", "--offline"], exits=(0, 1))
            times = [_time(root, *edit, flags) for edit in recent_edits(root)[:15]]
            case = " ".join(["one-file commit, median", *flags])
            table.row(case, round(median(times), 2), "F", target, f"worst {max(times):.1f} F")


def _time(root, commit, path, flags):
    stage_undoing(root, commit, path)
    command = [SPECDRIFT, "check", "--staged", "--offline", *flags]
    timing = measure(root, command, 1, exits=(0, 1), warm_up=False)
    git(root, "reset", "-q", "--hard")
    return timing.in_f()


def stage_undoing(root, commit, path):
    """Undoing a real edit disturbs the same definitions as making it."""
    git(root, "checkout", "-q", f"{commit}^", "--", path)


def recent_edits(root):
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
