"""One change, set up in a scratch repository that borrows a clone's objects."""

import json
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from benchmarks.harness import ENV, git

_DOCUMENTS = ("*.md", "*.mdx", "*openspec/*")
# An open proposal announces the change, and an author who forgot the spec wrote none.
_PROPOSALS = "*openspec/changes/*"


class Scene:
    def __init__(self, case, root, program):
        self.case = case
        self.root = root
        self.program = program
        # The user's own config may name a judge.
        self.env = {"XDG_CONFIG_HOME": str(root / ".git/no-config")}

    def git(self, *argv):
        return git(self.root, *argv).strip()

    def without_spec_edit(self):
        """Stage the code on top of the base, and return the flags that check it."""
        self.git("read-tree", self.case.base)
        self.git("rm", "-rqf", "--cached", "--ignore-unmatch", "--", _PROPOSALS)
        base = self.git("commit-tree", "-m", "Base", self.git("write-tree", "--missing-ok"))
        self.git("update-ref", "HEAD", base)
        self.git("read-tree", self.case.commit)
        self.git("reset", "-q", "HEAD", "--", *_DOCUMENTS)
        return ["--staged"]

    def as_committed(self):
        """The flags that check the real commit, spec edit and all."""
        self.git("update-ref", "HEAD", self.case.commit)
        return ["--diff", f"{self.case.base}..{self.case.commit}"]

    def check_out_documents(self):
        paths = self.git("ls-files", "-z", "--", "*.md", "*.mdx").strip("\0").split("\0")
        self.git("checkout-index", "--", *paths)

    def report(self, *argv, exits=(0, 1)):
        return json.loads(self.output(*argv, "--json", exits=exits))

    def output(self, *argv, exits=(0, 1)):
        command = [self.program, *argv]
        done = subprocess.run(command, cwd=self.root, env=ENV | self.env, capture_output=True)
        if done.returncode not in exits:
            output = (done.stdout + done.stderr).decode(errors="replace")
            raise SystemExit(f"{self.case.id}: {argv} exited {done.returncode}:\n{output[-2000:]}")
        return done.stdout.decode()


@contextmanager
def scene_of(case, clone, program):
    """Each change starts with an empty cache, so that no figure depends on the order."""
    with tempfile.TemporaryDirectory() as scratch:
        git(scratch, "clone", "-q", "--shared", "--no-checkout", str(clone), ".")
        yield Scene(case, Path(scratch), program)
