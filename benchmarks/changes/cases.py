"""Labelled changes, and the clones that hold their commits."""

import json
import shlex
import subprocess
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import ENV

SETS = {path.stem: path for path in sorted(Path(__file__).with_name("labels").glob("*.jsonl"))}


class Labelled(NamedTuple):
    """A requirement that the real commit edited, where it stood before."""

    spec: str
    line: int
    end_line: int
    label: str  # contradicted, extended or other
    kind: str = ""
    stated: bool = False

    def is_among(self, entries):
        """`entries` are checks or shortlisted requirements, from a JSON report."""
        places = [entry["spec"] for entry in entries if entry["spec"]]
        return any(
            p["path"] == self.spec and self.line <= p["line"] <= self.end_line for p in places
        )


class Case(NamedTuple):
    id: str
    repo: str
    base: str
    commit: str
    requirements: list[Labelled]

    def labelled(self, label):
        return [each for each in self.requirements if each.label == label]

    @property
    def contradicted(self):
        return self.labelled("contradicted")


def how_many(requirements, entries):
    return sum(each.is_among(entries) for each in requirements)


def load(name):
    """A set of ours, or the path of any file of cases."""
    try:
        lines = Path(SETS.get(name, name)).read_text("utf-8").splitlines()
    except OSError as error:
        raise SystemExit(
            f"{name}: {error.strerror}. Give a file, or {' or '.join(SETS)}."
        ) from None
    cases = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            case = Case(**json.loads(line))
            cases.append(case._replace(requirements=[Labelled(**r) for r in case.requirements]))
        except (ValueError, TypeError) as error:
            raise SystemExit(f"{name}:{number} is not a labelled case: {error}") from None
    return cases


def evenly(cases, count):
    if count >= len(cases):
        return cases
    return [cases[number * len(cases) // count] for number in range(count)]


def clones_of(cases, folder):
    """Each repository's clone. Everything that is missing is named at once."""
    clones, missing = {}, []
    for repo in dict.fromkeys(case.repo for case in cases):
        usual = folder / repo.replace("/", "+")
        places = (usual / "repo", usual, folder / repo.rpartition("/")[2])
        clone = next(filter(_is_repository, places), None)
        url = f"https://github.com/{repo}"
        if clone is None:
            missing.append(shlex.join(["git", "clone", "--bare", url, str(usual)]))
            continue
        clones[repo] = clone.resolve()
        commits = {c for case in cases if case.repo == repo for c in (case.base, case.commit)}
        if absent := _absent(clone, sorted(commits)):
            missing.append(shlex.join(["git", "-C", str(clone), "fetch", url, *absent]))
    if missing:
        raise SystemExit("\n".join(["Some clones or commits are missing. Run:", *missing]))
    return clones


def _is_repository(path):
    return (path / ".git").exists() or (path / "HEAD").is_file()


def _absent(clone, commits):
    answers = subprocess.check_output(
        ["git", "cat-file", "--batch-check"],
        input="\n".join(commits),
        cwd=clone,
        env=ENV,
        text=True,
    )
    return [line.split()[0] for line in answers.splitlines() if line.endswith(" missing")]
