"""Every command, output format and the Python function, warm, on small and large repositories."""

import json
import sys

from benchmarks import projects
from benchmarks.harness import SPECDRIFT, git, measure, mock_server, run_once
from benchmarks.scale import monorepo
from specdrift.reports.formats import FORMATS

_FUNCTION = "import specdrift; specdrift.check(offline=True)"


def run(table, scratch, options):
    roots = {"9 targets": projects.small(scratch / "commands")}
    for source in options.repos:
        name = projects.name_of(source)
        roots[name] = projects.copy(source, scratch / f"commands-{name}")
    roots["50,000 files"] = monorepo(scratch, 500)
    _with_500_requirements(table, scratch)
    with mock_server(0) as server:
        _without_a_repository(table, roots["9 targets"], server)
        for name, root in roots.items():
            table.heading(f"Commands on {name}")
            _in_a_repository(table, root, server)


def _time(table, root, server, *argv, prepare=None, label=None):
    timing = measure(root, [SPECDRIFT, *argv], 3, prepare, server, exits=(0, 1))
    table.timed(label or " ".join(argv), timing)


def _with_500_requirements(table, scratch):
    table.heading("Commands on 500 requirements")
    root = projects.create(scratch / "500", targets=50, requirements=500, files=3, functions=12)
    review = measure(root, [SPECDRIFT, "review", "--staged"], 9, projects.editor(root))
    table.timed("review --staged", review, 4)
    table.timed("list", measure(root, [SPECDRIFT, "list"], 9), 10)
    table.timed("coverage", measure(root, [SPECDRIFT, "coverage"], 9), 15)


def _without_a_repository(table, root, server):
    table.heading("Commands that read no code")
    for line in ("--version", "--help", "rules", "schema config", "schema report", "cache info"):
        _time(table, root, server, *line.split())
    for line in ("auth status", "hook install", "hook uninstall"):
        timing = measure(root, [SPECDRIFT, *line.split()], 3, env=server, exits=(0, 1, 2))
        table.timed(line, timing)
    url = server["TYPESAFE_BASE_URL"]
    _time(table, root, server, "server", "test", url, label="server test")
    run_once(root, [SPECDRIFT, "canary", "record", "--output", "canaries"], server)
    _time(table, root, server, "canary", "run", "canaries")
    _time(table, root, server, "canary", "compare", "--model", "jev-1.14.0")
    git(root, "clean", "-fdq")


def _in_a_repository(table, root, server):
    def undo(_number):
        git(root, "reset", "-q", "--hard")
        git(root, "clean", "-fdq")

    for format in FORMATS:
        _time(table, root, server, "check", "--offline", "--format", format)
    table.timed("specdrift.check()", measure(root, [sys.executable, "-c", _FUNCTION], 3))
    _time(table, root, server, "check", "--dry-run", "--judge", "typesafe")
    _time(table, root, server, "list")
    listed = json.loads(run_once(root, [SPECDRIFT, "list", "--json"])[1])["requirements"]
    key, path = next((r["key"], r["code"][0]) for r in listed if r["key"] and r["code"])
    _time(table, root, server, "list", path, label="list PATH")
    _time(table, root, server, "explain", key, "--offline", label="explain KEY")
    _time(table, root, server, "probe", key, "--offline", label="probe KEY")
    _time(table, root, server, "doctor")
    stage = projects.editor(root, path)
    _time(table, root, server, "check", "--staged", "--offline", prepare=stage)
    _time(table, root, server, "review", "--staged", prepare=stage)
    _time(table, root, server, "check", "--diff", "--json", "--offline", prepare=stage)
    _time(table, root, server, "waive", key, "--reason", "x", prepare=undo, label="waive KEY")
    _time(table, root, server, "baseline", "--offline", "--reason", "x", prepare=undo)

    def unconfigure(number):
        undo(number)
        (root / "specdrift.toml").unlink(missing_ok=True)

    _time(table, root, server, "init", "--yes", "--no-hook", prepare=unconfigure)
    undo(0)
