"""Print each figure beside its target, and exit 1 if one is missed. Run it on an idle machine."""

import argparse
import compileall
import tempfile
from importlib import import_module
from pathlib import Path

import specdrift
from benchmarks.harness import Table

PARTS = ("hook", "scale", "growth", "commands", "cost")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; default all")
    parser.add_argument("--runs", type=int, default=15, help="timed runs of each quick case")
    parser.add_argument(
        "--repo",
        dest="repos",
        type=Path,
        action="append",
        default=[],
        help="a clone with specs, for the last two parts; it is copied, not changed",
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    # An installed package has its bytecode, and a checkout may not.
    compileall.compile_dir(Path(specdrift.__file__).parent, quiet=1)
    table = Table()
    with tempfile.TemporaryDirectory() as scratch:
        for part in options.parts or PARTS:
            import_module(f"benchmarks.{part}").run(table, Path(scratch), options)
    raise SystemExit(f"\nMissed: {', '.join(table.missed)}" if table.missed else 0)


if __name__ == "__main__":
    main()
