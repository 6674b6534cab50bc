"""The passages that a change touched, and what each was before."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from specdrift.code.change import Change, without_equal
from specdrift.code.source import Source
from specdrift.evidence.passages import Grain, cut
from specdrift.evidence.requests import EvidenceRequest
from specdrift.evidence.states import passage_text
from specdrift.model.evidence import Passage

_MAX_PARTNERS = 4

Side = dict[Passage, tuple[str, str]]  # the name and text of each passage


class FileChange:
    def __init__(self, edit: Change, path: str, grain: Grain) -> None:
        old, new = (_side(source, grain) for source in edit.sources(path))
        self.new = new
        self.removed, self.added = _unmatched(old, new), _unmatched(new, old)
        if not (self.removed or self.added):  # unless their order changed
            moved = [(a, b) for a, b in zip(old, new, strict=True) if old[a][1] != new[b][1]]
            self.removed = {before: old[before] for before, _ in moved}
            self.added = {after: new[after] for _, after in moved}
        places: dict[str, list[Passage]] = {}
        for passage, (_, text) in reversed(old.items()):
            if passage not in self.removed:
                places.setdefault(text, []).append(passage)
        self.kept = {p: places[text].pop() for p, (_, text) in new.items() if p not in self.added}


class Changes:
    """Old and new passages are partners if one was edited, renamed or moved into the other."""

    def __init__(self, edit: Change, paths: Sequence[str], grain: Grain) -> None:
        self.edit = edit
        self.files = {path: FileChange(edit, path, grain) for path in paths}
        self.added: Side = {p: v for file in self.files.values() for p, v in file.added.items()}
        self.removed: Side = {p: v for file in self.files.values() for p, v in file.removed.items()}

    @classmethod
    def of(cls, edit: Change, brief: EvidenceRequest) -> "Changes":
        """Shared by the briefs whose code changed in the same files."""
        paths = edit.among(brief.paths, brief.beside)
        grain = Grain.within(brief.budget, brief.comments)
        key = cls, edit, edit.after.path_set(paths), grain
        return edit.before.once(key, lambda: cls(edit, paths, grain))

    def earlier(self, passage: Passage) -> list[Passage]:
        """What stood for a passage before: itself, if its file is unchanged."""
        file = self.files.get(passage.span.path)
        if file is None:
            return [passage]
        return [file.kept[passage]] if passage in file.kept else self._olds.get(passage, [])

    def later(self, removed: Passage) -> list[Passage]:
        return self._news.get(removed, [])

    @cached_property
    def _news(self) -> dict[Passage, list[Passage]]:
        return _partners(self.removed, self.added)

    @cached_property
    def _olds(self) -> dict[Passage, list[Passage]]:
        return _partners(self.added, self.removed)


def _side(source: Source | None, grain: Grain) -> Side:
    if source is None:
        return {}
    passages = cut(source, grain).items()
    return {p: (name, passage_text(source, p, grain.comments)) for p, name in passages}


def _unmatched(ours: Side, theirs: Side) -> Side:
    texts = {passage: text for passage, (_, text) in ours.items()}
    return {p: ours[p] for p in without_equal(texts, (text for _, text in theirs.values()))}


def _marks(passage: Passage, name: str, text: str) -> Iterable[object]:
    """What may be recognised in another version: its lines, and its name in its file."""
    yield from {words for line in text.split("\n") if len(words := line.strip()) > 8}
    yield passage.span.path, name


def _partners(ours: Side, theirs: Side) -> dict[Passage, list[Passage]]:
    holders: dict[object, list[Passage]] = {}
    by_file: dict[str, list[Passage]] = {}
    for passage, (name, text) in theirs.items():
        by_file.setdefault(passage.span.path, []).append(passage)
        for mark in _marks(passage, name, text):
            holders.setdefault(mark, []).append(passage)
    partners = {}
    for passage, (name, text) in ours.items():
        shared = (holders.get(mark, []) for mark in _marks(passage, name, text))
        votes = Counter(other for some in shared if len(some) <= _MAX_PARTNERS for other in some)
        least = max(votes.values(), default=0) / _MAX_PARTNERS
        alike = sorted(other for other, count in votes.items() if count >= least)
        rewritten = by_file.get(passage.span.path, [])
        partners[passage] = alike or (rewritten if len(rewritten) == 1 else [])
    return partners
