"""Run `specdrift server test` for server-action/action.yml."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from runner import announce, set_output


def main() -> int:
    if os.environ["INPUT_FAIL_ON_MUST"] not in ("true", "false"):
        return _refuse("The input `fail-on-must` must be `true` or `false`.")
    try:
        extra = shlex.split(os.environ["INPUT_ARGS"])
    except ValueError:
        return _refuse("The input `args` has an unclosed quote, or ends with a backslash.")

    folder = tempfile.mkdtemp(prefix="specdrift-", dir=os.environ["RUNNER_TEMP"])
    report = Path(folder, "report.json")
    arguments = ["--format=github", f"--output={report}", f"--model={os.environ['INPUT_MODEL']}"]
    if os.environ["INPUT_KEY"]:
        arguments += ["--key-env", "INPUT_KEY"]
    # -P, or a `specdrift` package in the repository under test would be run.
    command = [sys.executable, "-P", "-m", "specdrift", "server", "test", *arguments, *extra]
    exit_code = subprocess.run([*command, "--", os.environ["INPUT_URL"]]).returncode
    if not report.exists():
        return _refuse("The server was not tested. The log says why.")

    document = json.loads(report.read_bytes())
    musts = [each["status"] for each in document["requirements"] if each["level"] == "MUST"]
    set_output("verdict", document["status"])
    set_output("conformant", str(exit_code == 0).lower())
    set_output("must", f"{musts.count('pass')}/{len(musts) - musts.count('inapplicable')}")
    set_output("badge", document["badge"])
    set_output("report", report)
    return exit_code if os.environ["INPUT_FAIL_ON_MUST"] == "true" else 0


def _refuse(message: str) -> int:
    announce("error", message)
    set_output("verdict", "error")
    set_output("conformant", "false")
    return 2


if __name__ == "__main__":
    sys.exit(main())
