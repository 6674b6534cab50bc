"""The files to parse: those in a spec's place, and any other whose text looks like a spec."""

from collections.abc import Sequence
from itertools import islice

from specdrift.repo.snapshot import Snapshot, Unreadable
from specdrift.specs.discovery import is_in_spec_place, spec_candidates
from specdrift.specs.formats import MARKED_FORMATS, REQUIREMENT_WORD
from specdrift.specs.keywords import declares_keywords
from specdrift.store import Store, memo_key
from specdrift.text.patterns import lazy

_KIRO_HEADING = rf"#{{1,6}} \W{{0,4}}{REQUIREMENT_WORD} ?\d"
_MARKER = lazy(rf"\n(?:{'|'.join([*MARKED_FORMATS.values(), _KIRO_HEADING])})")
_OPENING_ID = lazy(
    r"\n(?:[^A-Za-z\n]|\[x\]|<[^<>\n]{1,80}>){0,24}+(?:Requirement:? )?"
    r"(?:[A-Z][A-Z0-9]{0,15}[-_][\w.-]{0,80}\d|[A-Z]{1,5}\d|(?i:req|n?fr)-"
    r"|(?<=\*\*)[a-z][\w-]{0,40}\.[\w.-]{1,200}\*\*)"
)


def worth_parsing(snapshot: Snapshot, store: Store, folder: str, paths: Sequence[str]) -> list[str]:
    """Places are judged from `folder`, so that a project inside `examples/` finds its own."""
    inside = spec_candidates([path.removeprefix(folder) for path in paths])
    placed = [folder + path for path in inside if is_in_spec_place(path)]
    others = {folder + path for path in inside}.difference(placed)
    return sorted(
        [*placed, *_looking_like_specs(snapshot, store, [*filter(snapshot.is_file, others)])]
    )


def _looking_like_specs(snapshot: Snapshot, store: Store, paths: list[str]) -> list[str]:
    """Only a file whose content is new is read."""
    keys = {path: memo_key("looks like a spec", snapshot.digest(path)) for path in paths}
    known = store.get_many(keys.values())
    new = [path for path in paths if keys[path] not in known]
    snapshot.prefetch(new)
    for path in new:
        try:
            known[keys[path]] = may_hold_requirements(snapshot.text(path))
        except Unreadable:
            continue
        store.put(keys[path], known[keys[path]])
    return [path for path in paths if known.get(keys[path])]


def may_hold_requirements(text: str) -> bool:
    """It errs towards yes, since the parser has the last word."""
    lines = f"\n{text}"
    # One SHALL, or one line that opens with an ID, turns up in documents of any kind.
    return (
        text.count("SHALL") > 1
        or declares_keywords(text)
        or _MARKER.search(lines) is not None
        or len(list(islice(_OPENING_ID.finditer(lines), 2))) == 2
    )
