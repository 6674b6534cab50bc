"""A reasoner that keeps each prompt, and answers from a file if there is one.

Usage: stand_in.py ANSWERS_FOLDER CALLS_FOLDER
"""

import hashlib
import sys
from pathlib import Path

answers, calls = map(Path, sys.argv[1:])
prompt = sys.stdin.buffer.read()
# A digest tells nothing of the label or the repository, and sorting by it shuffles the prompts.
name = f"{hashlib.sha256(prompt).hexdigest()[:12]}.txt"
(calls / name).write_bytes(prompt)
if not (answers / name).is_file():
    sys.exit(f"there is no answer to {name}")
sys.stdout.buffer.write((answers / name).read_bytes())
