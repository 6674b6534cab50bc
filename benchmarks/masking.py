"""How many lines of ordinary code get masked, and at what cost.

uv run python -m benchmarks.masking [--show] CLONE...

It reads the source and config files of each clone's HEAD, without tests and lock files.
"""

import argparse
import io
import subprocess
import tarfile
import time

from specdrift.code.languages import language_of
from specdrift.code.secrets import find_secrets, masked

LARGEST = 256 * 1024


def files_of(clone):
    archive = subprocess.run(
        ["git", "-C", clone, "archive", "HEAD"], capture_output=True, check=True
    )
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        for file in files:
            language = language_of(file.name)
            is_ordinary = not any(word in file.name.lower() for word in ("test", "spec.", "lock"))
            if file.isfile() and file.size <= LARGEST and language and is_ordinary:
                yield file.name, files.extractfile(file).read().decode(errors="replace"), language


def measure(clone, show):
    lines = changed = seconds = 0
    for path, text, language in files_of(clone):
        started = time.process_time()
        secrets = find_secrets(text, language.bare_values)
        seconds += time.process_time() - started
        for written, sent in zip(text.split("\n"), masked(text, secrets).split("\n"), strict=True):
            lines += 1
            changed += written != sent
            if show and written != sent:
                print(f"  {path}: {written.strip()[:150]}")
    return lines, changed, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", metavar="CLONE")
    parser.add_argument("--show", action="store_true", help="print each line that gets masked")
    options = parser.parse_args()
    for clone in options.clones:
        lines, changed, seconds = measure(clone, options.show)
        share = changed / max(lines, 1)
        print(f"{clone}: {changed} of {lines:,} lines masked ({share:.3%}), {seconds:.2f} s of CPU")


if __name__ == "__main__":
    main()
