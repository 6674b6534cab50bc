"""A first config for a folder, from the specs that are in it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from specdrift.code.codebase import Codebase
from specdrift.code.data_files import without_data
from specdrift.code.files import searchable
from specdrift.code.secrets import mask_secrets
from specdrift.config.globs import escape
from specdrift.evidence.search.citations import is_cited
from specdrift.model.problems import SpecdriftError
from specdrift.model.specs import Spec
from specdrift.repo.snapshot import Snapshot
from specdrift.setup.drafts import Draft
from specdrift.specs import discovery
from specdrift.specs.discovery.screening import worth_parsing
from specdrift.specs.parse import parse_spec
from specdrift.text.phrases import plural

_TARGETS_COMMENT = (
    "A target without `code` has its code found on each run, so new files are checked too.\n"
    'With `code = ["src/auth/"]`, in gitignore syntax, only those files are, and are sent whole.'
)


def survey(code: Codebase, paths: Sequence[str], folder: str, named: Sequence[str] = ()) -> Draft:
    """`paths` are the files under `folder`. Any `named` are its specs; else they are discovered."""
    draft = Draft()
    searched = without_data(code, searchable(paths))
    candidates = named or worth_parsing(code.snapshot, code.store, folder, paths)
    specs = []
    for spec in _parsed(code.snapshot, candidates, draft.notes):
        if not named:
            if discovery.is_spec(spec, partial(is_cited, code, searched)):
                specs.append(spec)
        elif spec.requirements:
            specs.append(spec)
        else:
            draft.notes.append(f"{spec.path} has no recognisable requirement. It was left out.")
    assertions = discovery.assertion_files(paths)
    if assertions:
        count = plural(len(assertions), "*.spec.md file")
        draft.notes.append(f"Found {count}, which need no target, but do need a model.")
    if not specs and not assertions:
        hint = discovery.how_to_name_specs([path.removeprefix(folder) for path in paths])
        message = f"No spec was found in {folder or 'this repository'}."
        raise SpecdriftError("spec", " ".join([message, *draft.notes[:3]]), hint)
    if not named:
        draft.data["discover"] = True
        draft.comments["discover"] = (
            "Also check specs that are added later. To skip one, `exclude` it."
        )
    if specs:
        draft.comments["targets"] = _TARGETS_COMMENT
        for name, spec in zip(_names(specs), specs, strict=True):
            _add_target(draft, name, spec, folder)
    return draft


def _parsed(snapshot: Snapshot, paths: Sequence[str], notes: list[str]) -> Iterator[Spec]:
    paths = [path for path in paths if not discovery.is_assertion_file(path)]
    snapshot.prefetch(paths)
    for path in filter(snapshot.is_file, paths):
        try:
            # Masked as in a check, since IDs come from the text, and are printed and cached.
            yield parse_spec(path, mask_secrets(snapshot.document(path))[0])
        except SpecdriftError as error:
            notes.append(f"{error.problem.message} It was left out.")


def _add_target(draft: Draft, name: str, spec: Spec, folder: str) -> None:
    target = {"spec": escape(spec.path.removeprefix(folder))}
    draft.data.setdefault("targets", {})[name] = target
    draft.summaries[name] = f"{spec.path}: {plural(len(spec.requirements), 'requirement')}"
    draft.notes += [
        f"{spec.path}:{twice.line} defines {twice.id} again: give it another ID."
        for twice in spec.duplicates
        if twice.explicit_id
    ]


def _names(specs: list[Spec]) -> Iterator[str]:
    """Specs that would share a name take their folder's too, and then a number."""
    shared = Counter(discovery.target_name(spec.path) for spec in specs)
    taken: set[str] = set()
    for spec in specs:
        name = discovery.target_name(spec.path)
        if shared[name] > 1:
            parts = spec.path.split("/")
            outer = (
                discovery.target_name("/".join(parts[:n]) + ".md") for n in range(1, len(parts))
            )
            name = "-".join([*[part for part in outer if part not in (name, "spec")][-1:], name])
        numbered = (f"{name}-{n}" if n > 1 else name for n in range(1, len(specs) + 2))
        name = next(option for option in numbered if option not in taken)
        taken.add(name)
        yield name
