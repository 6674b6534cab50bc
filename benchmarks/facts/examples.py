"""What the weights are fitted to: every link that a change gives, and whether it is right."""

import json
import os
import subprocess
import sys
import tempfile
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.changes.cases import Case
from specdrift.code.files import is_source
from specdrift.judges.facts.judge import FactsJudge
from specdrift.pipeline.inputs import read_inputs
from specdrift.pipeline.judge.facts import claims_of
from specdrift.pipeline.options import Options
from specdrift.pipeline.plan.planning import plan
from specdrift.pipeline.select.selection import select
from specdrift.pipeline.session import Session

_ROOT = Path(__file__).parents[2]
_COMMITS_BACK = 20
_ORDINARY = 5  # commits for each change


class Example(NamedTuple):
    """One requirement in one change. It blocks if its best link does."""

    repo: str  # empty for an example from the tests
    change: str
    kind: str  # drift, complete, ordinary, read or written
    requirement: str
    label: str  # contradicted, overlooked, edited, untouched, or quiet: not even to be doubted
    links: list[dict[str, float]]
    messages: list[str]
    is_edited: list[bool]  # for each link, whether the author went on to edit its spec line


def real_examples(scene):
    """The change without its spec edit, as it was committed, and ordinary commits before it."""
    case = scene.case
    scene.without_spec_edit()
    yield from _examples(scene, "drift", Options(staged=True), case.requirements)
    yield from _examples(scene, "complete", Options(diff=f"{case.base}..{case.commit}"))
    for commit in islice(_ordinary_commits(scene), _ORDINARY):
        yield from _examples(scene, "ordinary", Options(diff=f"{commit}^..{commit}"))


def _ordinary_commits(scene):
    """Without these, the fit would learn that nearly every change drifts."""
    log = ["log", "--no-merges", f"-{_COMMITS_BACK}", "--format=%x00%H %P", "--name-only"]
    for entry in scene.git(*log, "--no-renames", scene.case.base).split("\0")[1:]:
        commits, *paths = entry.strip().split("\n")
        is_about_specs = any("spec" in path.lower() and path.endswith(".md") for path in paths)
        if " " in commits.strip() and not is_about_specs and 0 < sum(map(is_source, paths)) <= 15:
            yield commits.split()[0]


def _examples(scene, kind, options, labelled=()):
    by_requirement = {}
    for link in _links(scene.root, options._replace(offline=True)):
        by_requirement.setdefault(link.claim.requirement, []).append(link)
    name = options.diff[:12] if kind == "ordinary" else scene.case.id
    for requirement, links in by_requirement.items():
        span = requirement.span
        place = [{"spec": span._asdict()}]
        labels = [each.label for each in labelled if each.is_among(place)]
        label = "contradicted" if "contradicted" in labels else "edited" if labels else "untouched"
        later = _spec_after(scene, span.path) if labels else None
        lines = requirement.text.split("\n")
        stated = [lines[min(link.finding.spec_line - span.line, len(lines) - 1)] for link in links]
        yield Example(
            scene.case.repo,
            name,
            kind,
            requirement.id,
            label,
            [link.features for link in links],
            [f"{link.finding.message} [{link.finding.location.old}]" for link in links],
            [later is not None and line.strip() not in later for line in stated],
        )


def read_cases():
    """Each commit of `read.txt` as a case, with the label of each requirement that was read."""
    labels = {}
    for line in Path(__file__).with_name("read.txt").read_text("utf-8").splitlines():
        repo, commit, digest, label = line.split()
        labels.setdefault((repo, commit), {})[f"{commit[:12]} {digest}"] = label
    return [(Case(c[:12], repo, c, c, []), own) for (repo, c), own in labels.items()]


def read_examples(scene, labels):
    """Where some finding was right, the requirements that nobody read may be broken too."""
    commit = scene.case.commit
    otherwise = None if "right" in labels.values() else "wrong"
    for example in _examples(scene, "read", Options(diff=f"{commit}^..{commit}")):
        label = labels.get(name_of(example), otherwise)
        if label == "right":
            yield example._replace(label="overlooked", is_edited=[True] * len(example.links))
        elif label:
            yield example


def _spec_after(scene, path):
    exists = scene.git("ls-tree", scene.case.commit, "--", path)
    return scene.git("show", f"{scene.case.commit}:{path}") if exists else ""


def _links(root, options):
    with Session(str(root)) as session:
        inputs = read_inputs(session, options)
        selected = select(inputs)
        if selected.is_empty:
            return
        planned = plan(selected)
        # What an open proposal is about is excused later, whatever its links.
        proposed = {key for each in planned.alternatives for key, _ in each[1]}
        judge = FactsJudge(inputs.code, inputs.changes[0])
        for job in planned.targets:
            excused = [
                case.check.requirement
                for case in job.cases
                if case.removed_by or case.check.key in proposed or case.check.level != "MUST"
            ]
            links = judge.links(claims_of(job), job.code_paths, job.target.is_mapped)
            yield from (link for link in links if link.claim.requirement not in excused)


def with_overlooked(examples):
    """Authors overlook some of what they break. The file lists those that were found so."""
    lines = Path(__file__).with_name("overlooked.txt").read_text("utf-8").splitlines()
    for example in examples:
        is_listed = example.label == "untouched" and name_of(example) in lines
        edited = [True] * len(example.links)
        yield example._replace(label="overlooked", is_edited=edited) if is_listed else example


def name_of(example):
    """An ID may be a heading, which is the repository's text, so a digest stands for it."""
    return f"{example.change} {sha256(example.requirement.encode()).hexdigest()[:8]}"


def written_examples():
    """The judge's tests say what each of their edits should block, and write that down if asked."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "examples.jsonl")
        command = [sys.executable, "-m", "pytest", "-n0", "--tb=no", "tests/judges/facts"]
        env = os.environ | {"FACTS_EXAMPLES": str(path)}
        subprocess.run(command, cwd=_ROOT, env=env, stdout=subprocess.DEVNULL)
        if not (lines := path.read_text("utf-8").splitlines()):
            raise SystemExit("The tests gave no example. Run them with FACTS_EXAMPLES=FILE.")
        for line in lines:
            test, requirement, label, links, messages = json.loads(line)
            edited = [True] * len(links)
            yield Example("", test, "written", requirement, label, links, messages, edited)
