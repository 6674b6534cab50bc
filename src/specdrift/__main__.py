"""The entry point. The command lines of hooks and agents go straight to the pipeline."""

import gc
import os
import sys
from contextlib import suppress


def main() -> None:
    if sys.stdout is None or sys.stderr is None:  # closed by the caller, who wants only the code
        nowhere = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
        sys.stdout, sys.stderr = sys.stdout or nowhere, sys.stderr or nowhere
    arguments = sys.argv[1:]
    if arguments[:1] != ["server"] or arguments[1:2] == ["test"]:
        # Only a server runs for long. The rest make next to no cycles, so collecting is waste.
        gc.disable()
    from specdrift.commands.failures import guarded
    from specdrift.commands.fast_path import fast_command

    def run() -> int:
        if command := fast_command(arguments):
            return command()
        from specdrift.commands.app import run_command

        sys.exit(run_command(arguments))

    code = guarded(run, arguments)
    with suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
    # Everything is written and closed, and tearing the interpreter down takes a third of F.
    os._exit(code)


if __name__ == "__main__":
    main()
