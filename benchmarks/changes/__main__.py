"""Find real changes to code and specs, and score specdrift on the labelled ones."""

import argparse
import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.changes import find, measures, reasoned
from benchmarks.changes.cases import SETS, clones_of, evenly, load
from benchmarks.changes.history import replay_history
from benchmarks.changes.scene import scene_of
from benchmarks.harness import SPECDRIFT
from specdrift.reports.escaping import printable, visible

_OF_DRIFT = (measures.shortlist, measures.asked, measures.accepted)
_OF_EVERY_CHANGE = (measures.blocks, measures.complete, measures.speed)


def list_changes(options):
    """List the changes of a clone that edit code and a requirement, as cases to label."""
    clone = find.Clone(options.clone)
    for change in find.find_changes(clone):
        case = find.as_case(options.repo or options.clone.resolve().name, change)
        print(json.dumps(case, separators=(",", ":")), flush=True)


def show_change(options):
    """Print a change's edited requirements and its code, for whoever labels it."""
    print(
        visible(find.show(find.Clone(options.clone), options.base, options.commit, options.limit))
    )


def history(options):
    """With no model, which of each clone's latest commits are blocked?"""
    observations = []
    for clone in options.clones:
        for each in replay_history(clone.resolve(), options.command, options.commits):
            observations.append(each)
            if isinstance(each, str):
                print(printable(f"{clone}: {each}"), flush=True)
    print(json.dumps(measures.figures(observations)))


def score(measure, options):
    cases = [case for case in _cases(options) if case.contradicted or measure not in _OF_DRIFT]
    observations = _observe([(measure, case) for case in cases], options)
    print(json.dumps(measures.figures(observations)))


def prompts(options):
    """Write the reasoner's prompts to FOLDER/prompts, under names that reveal no label."""
    observations = _observe(_reasoned_work(options), options, with_remarks=False)
    count = reasoned.save_prompts(options.folder, observations)
    print(f"Prompts to answer: {count}. Answer each in {options.folder / 'answers'}, by its name.")


def replay(options):
    """Give specdrift the answers in FOLDER/answers, and score what it then blocks."""
    observations = _observe(_reasoned_work(options), options)
    if count := reasoned.save_prompts(options.folder, observations):
        print(f"Prompts with no answer: {count}. They are in {options.folder / 'prompts'}.")
    print(json.dumps(measures.figures(observations)))
    raise SystemExit(1 if count else 0)


def _cases(options):
    return load(options.cases)[:: options.every]


def _reasoned_work(options):
    cases = _cases(options)
    drifting = partial(reasoned.drifting_change, options.folder)
    complete = partial(reasoned.complete_commit, options.folder)
    return [
        *((drifting, case) for case in cases if case.contradicted),
        *((complete, case) for case in evenly(cases, options.complete)),
    ]


def _observe(work, options, with_remarks=True):
    """Apply each measure to its case. Remarks are printed in the cases' order."""
    clones = clones_of([case for _, case in work], options.clones)

    def observe(task):
        measure, case = task
        with scene_of(case, clones[case.repo], options.command) as scene:
            return case, list(measure(scene))

    observations = []
    with ThreadPoolExecutor(options.jobs) as pool:
        for case, observed in pool.map(observe, work):
            observations += observed
            for each in observed:
                if with_remarks and isinstance(each, str):
                    print(printable(f"{case.id}: {each}"), flush=True)
    return observations


def _positive(text):
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def _folder(text):
    if not os.path.isdir(text):
        raise argparse.ArgumentTypeError(f"{text} is not a folder")
    return Path(text)


def _program(text):
    if not (found := shutil.which(text)):
        raise argparse.ArgumentTypeError(f"{text} is not a program")
    return os.path.abspath(found)


def _parser():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.changes", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name, run, about):
        made = commands.add_parser(name, help=about, description=about)
        made.set_defaults(run=run, jobs=1)
        return made.add_argument

    def scorer(name, run, about):
        add = command(name, run, about)
        add(
            "--clones", type=Path, required=True, help="a folder of clones, each OWNER+NAME or NAME"
        )
        add("--cases", default="first", help=f"{', '.join(SETS)} or a file; default %(default)s")
        add("--every", type=_positive, default=1, metavar="N", help="take every Nth case")
        add("--command", type=_program, default=SPECDRIFT, help="the specdrift to score")
        if name != "speed":
            add("--jobs", type=_positive, default=1, help="changes to check at once")
        return add

    add = command("find", list_changes, list_changes.__doc__)
    add("clone", type=_folder)
    add("--repo", help="its OWNER/NAME on GitHub; default the folder's name")
    add = command("show", show_change, show_change.__doc__)
    add("clone", type=_folder)
    add("base")
    add("commit")
    add("--limit", type=_positive, default=12_000, help="characters of source to show")
    add = command("history", history, history.__doc__)
    add("clones", type=_folder, nargs="+", metavar="CLONE")
    add("--commits", type=_positive, default=80, help="of each; default %(default)s")
    add("--command", type=_program, default=SPECDRIFT, help="the specdrift to score")
    for measure in (*_OF_DRIFT, *_OF_EVERY_CHANGE):
        scorer(measure.__name__, partial(score, measure), measure.__doc__)
    for run in (prompts, replay):
        add = scorer(run.__name__, run, run.__doc__)
        add("folder", type=Path, metavar="FOLDER")
        add("--complete", type=int, default=100, metavar="N", help="complete commits; default 100")
    return parser


if __name__ == "__main__":
    options = _parser().parse_args()
    try:
        options.run(options)
    except subprocess.CalledProcessError as error:
        raise SystemExit(f"{error}\n{os.fsdecode(error.stderr or '')}".strip()) from None
