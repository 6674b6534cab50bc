"""A config with a target for each spec that the repository has, or that the user names."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from specdrift.code.data_files import without_data
from specdrift.code.files import searchable
from specdrift.config.globs import compile_globs, escape
from specdrift.config.loading import folder_of, is_config_file, upward
from specdrift.evidence.search.citations import is_cited
from specdrift.model.globs import MARKDOWN
from specdrift.model.problems import SpecdriftError
from specdrift.model.specs import Spec
from specdrift.pipeline.inputs import Inputs
from specdrift.setup.drafts import ConfigDraft
from specdrift.setup.offers import offered
from specdrift.setup.starting import OTHER_CONFIGS, existing_config
from specdrift.specs import discovery
from specdrift.specs.assertion_files import assertion_files, is_assertion_file
from specdrift.specs.discovery import specs_in_named_folder
from specdrift.specs.discovery.content import is_in_force, is_spec
from specdrift.specs.discovery.prefilter import worth_parsing
from specdrift.text.phrases import listed, plural

Confirm = Callable[[str], bool]

_TARGETS_COMMENT = (
    "A target without `code` has its code found on each run, so new files are checked too.\n"
    'With `code = ["src/auth/"]`, in gitignore syntax, only those files are, and are sent whole.'
)


def discover(
    inputs: Inputs,
    folder: str,
    named: Sequence[str],
    confirm: Confirm | None = None,
) -> ConfigDraft:
    """`named` are spec files or folders, from the git root. `confirm` asks the user a question."""
    snapshot = inputs.snapshot
    paths = [path for path in snapshot.paths if path.startswith(folder)]
    homes = {folder_of(path) for path in paths if is_config_file(path)} - {folder}
    nested = tuple(home for home in homes if existing_config(snapshot.git.root, home))
    paths = [path for path in paths if not path.startswith(nested)]
    specs: set[str] = set()
    for path in named:
        found = compile_globs([escape(path)], anchored=True, suffixes=MARKDOWN).among(paths)
        found = found if path in found else specs_in_named_folder(found)
        if not found:
            hint = "Name a Markdown file or its folder, under this one and not ignored by git."
            raise SpecdriftError("usage", f"{path} holds no spec.", hint)
        specs.update(found)
    others = [path for path in paths if os.path.basename(path) in OTHER_CONFIGS]
    paths = [path for path in paths if path not in others]
    draft = _draft(inputs, paths, folder, sorted(specs), confirm)
    if others:
        draft.data["exclude"] = [f"/{escape(path.removeprefix(folder))}" for path in others]
        draft.comments["exclude"] = "Another tool's config repeats the specs, but is not code."
    return draft


def _draft(
    inputs: Inputs, paths: list[str], folder: str, named: list[str], confirm: Confirm | None
) -> ConfigDraft:
    """`paths` are the files under `folder`. Any `named` are its specs; else they are discovered."""
    draft, code = ConfigDraft(), inputs.code
    searched = without_data(code, searchable(paths))
    candidates = named or worth_parsing(code.snapshot, code.store, folder, paths)
    specs = []
    parsed = list(_parsed(inputs, candidates, draft.notes))
    out_of_force = {spec.path for spec in parsed if not is_in_force(spec)}
    for spec in parsed:
        if not named:
            is_live = discovery.places.feature_spec(spec.path) not in out_of_force
            if is_live and is_spec(spec, partial(is_cited, code, searched)):
                specs.append(spec)
        elif spec.requirements:
            specs.append(spec)
        else:
            draft.notes.append(f"{spec.path} has no recognisable requirement. It was left out.")
    assertions = assertion_files(paths)
    if assertions:
        count = plural(len(assertions), "*.spec.md file")
        draft.notes.append(f"Found {count}, which need no target, but do need a model.")
    for name, spec in zip(_names(specs), specs, strict=True):
        draft.data.setdefault("targets", {})[name] = {"spec": escape(spec.path[len(folder) :])}
        draft.summaries[name] = f"{spec.path}: {plural(len(spec.checked), 'requirement')}"
    others = [] if named else sorted(set(paths).difference(spec.path for spec in specs))
    offers = _offer(draft, inputs, others, folder, confirm)
    if not draft.summaries and not assertions:
        hint = discovery.how_to_name_specs([path.removeprefix(folder) for path in paths])
        if offers:
            hint += f" These could serve: {'; '.join(offers)}."
        message = f"No spec was found in {folder or 'this repository'}."
        raise SpecdriftError("spec", " ".join([message, *draft.notes[:3]]), hint)
    if not named:
        draft.data["discover"] = True
        draft.comments["discover"] = (
            "Also check specs that are added later. To skip one, `exclude` it."
        )
    if draft.summaries:
        draft.comments["targets"] = _TARGETS_COMMENT
    draft.notes += [f"Also found {each}. Uncomment the target to check it." for each in offers]
    return draft


def _offer(
    draft: ConfigDraft, inputs: Inputs, paths: list[str], folder: str, confirm: Confirm | None
) -> list[str]:
    """Each kind becomes a target if the user wants it, or else a comment. Describes the latter."""
    declined = []
    for kind, candidates in offered(paths, folder).items():
        specs = filter(is_in_force, _parsed(inputs, candidates, []))
        found = [spec.path.removeprefix(folder) for spec in specs]
        if not found:
            continue
        name = kind.target
        while name in draft.summaries:
            name += "-docs"
        target = {"spec": [escape(path) for path in found]}
        summary = f"{plural(len(found), kind.title)} ({listed(found, 2)})"
        if confirm and confirm(f"Hold the code to {summary}?"):
            draft.data.setdefault("targets", {})[name] = target
            draft.summaries[name] = summary
        else:
            draft.offers[name] = target
            declined.append(summary)
    return declined


def _parsed(inputs: Inputs, paths: Sequence[str], notes: list[str]) -> Iterator[Spec]:
    paths = [path for path in paths if not is_assertion_file(path)]
    inputs.snapshot.prefetch(paths)
    for path in filter(inputs.snapshot.is_file, paths):
        try:
            yield inputs.spec(path)
        except SpecdriftError as error:
            notes.append(f"{error.problem.message} It was left out.")


def _names(specs: list[Spec]) -> Iterator[str]:
    """Specs that would share a name take their folder's too, and then a number.

    A contract or data model always takes its feature's, and so costs no other spec its name.
    """
    contracts = {spec.path for spec in specs if discovery.places.feature_spec(spec.path)}
    uses = Counter(discovery.target_name(s.path) for s in specs if s.path not in contracts)
    taken: set[str] = set()
    for spec in specs:
        wanted = discovery.target_name(spec.path)
        if uses[wanted] > 1 or spec.path in contracts:
            wanted = _with_folder(wanted, spec.path)
        name, number = wanted, 1
        while name in taken:
            number += 1
            name = f"{wanted}-{number}"
        taken.add(name)
        yield name


def _with_folder(name: str, path: str) -> str:
    """After the name of the nearest folder that tells more."""
    for folder in upward(folder_of(path))[:-1]:
        outer = discovery.target_name(f"{folder.rstrip('/')}.md")
        if outer not in (name, "spec", "contracts"):
            return f"{outer}-{name}"
    return name
