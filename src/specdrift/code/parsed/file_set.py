"""A set of files, searched as plain text so that few of them need to be parsed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice, pairwise

from specdrift.code.codebase import Codebase
from specdrift.code.files import is_config
from specdrift.code.languages import language_of
from specdrift.code.literals.folding import fold, status_named
from specdrift.code.parsed.file import ParsedFile, Site
from specdrift.code.parsed.text_index import TextIndex, bits_of, positions
from specdrift.code.word_index import raw_texts, words_in
from specdrift.repo.snapshot import Unreadable
from specdrift.text.words import squash

MAX_CHARS = 1_000_000  # a larger file was written by a program
# Placing a node takes as long as its line is, so a long line must be nearly all strings.
MAX_LINE = 5000
MAX_BESIDE_STRINGS = 200
MAX_PARSED = 40  # for one search
ENV_PREFIX = r"""(?:env_prefix|[eE]nvPrefix|with_prefix|\bprefixed)\W{1,6}?["'](\w+?)_*["']"""

_PREFIXING = ("envprefix", "withprefix", "prefixed")
_MAX_PREFIXING = 8  # files
_SCANS_BEFORE_INDEX = 100  # of every text, which cost about as much as an index does
_MAX_LOOKUPS = 40  # constants of other files; a change that swaps more is a refactoring
# What follows a constant where it is given its value: `= x`, `#define` or `define("X", 1)`.
_ASSIGNED = rb"""(?:[ :][^\n=(]{0,50})?=[^=]|[ \t]+[\d"(]|['"], ?[\d'"]"""
_STRING = r""""[^"]*"|'[^']*'"""


class ParsedFiles:
    """One side of a change. Each file is read once, whichever sets it is in."""

    def __init__(self, code: Codebase) -> None:
        self.code = code
        self._files: dict[str, ParsedFile | None] = {}

    def get(self, path: str) -> ParsedFile | None:
        if path not in self._files:
            self._files[path] = None
            with suppress(Unreadable):
                source, known = self.code.source(path), self.code.by_content
                if (ParsedFile, source) not in known:
                    known[ParsedFile, source] = _why_unfit(source.text) or ParsedFile(source)
                if isinstance(file := known[ParsedFile, source], ParsedFile):
                    self._files[path] = file
                else:
                    self.code.omit(path, file)
        return self._files[path]

    def squashed_texts(self, paths: Sequence[str]) -> list[tuple[str, bytes]]:
        """A file that both sides of a change have is read once."""
        code, known = self.code, self.code.by_content
        keys = {p: (_squashed, p, code.content(p)) for p in paths if p in code.snapshot}
        for path, text in raw_texts(
            code.snapshot, [path for path, key in keys.items() if key not in known]
        ):
            known[keys[path]] = _squashed(text)
        return [(path, known[key]) for path, key in keys.items() if key in known]


class FileSet:
    def __init__(self, parsed: ParsedFiles, paths: Sequence[str]) -> None:
        self.parsed = parsed
        self.paths = paths
        self._constants: dict[str, list[Site]] = {}
        self._holders: dict[bytes, int] = {}
        self._folders: dict[str, int] = {}
        self._files_with: dict[str, frozenset[str]] = {}

    def count(self, needle: str) -> int:
        """The files that have it, in any case and whatever the hyphens and underscores."""
        return self._holding(_squashed(needle.encode())).bit_count()

    def has(self, needle: str) -> bool:
        return self.count(needle) > 0

    def likeliest(
        self, needles: Iterable[str], beside: str, most: int = MAX_PARSED
    ) -> Iterator[ParsedFile]:
        """The file `beside`, and only then those with the most of these, the nearest first."""
        if own := self.parsed.get(beside):
            yield own
        at_least = [-1]  # the files with none or more of them, with one or more, and so on
        for found in map(self._holding, {_squashed(needle.encode()) for needle in needles}):
            at_least = [-1, *(more | fewer & found for fewer, more in pairwise([*at_least, 0]))]
        near = self._under(beside[: beside.rfind("/") + 1])
        tiers = (fewer & ~more for more, fewer in pairwise([0, *at_least[:0:-1]]))
        ranked = (n for tier in tiers for side in (near, ~near) for n in positions(tier & side))
        paths = (path for n in ranked if (path := self._texts[n][0]) != beside)
        yield from self.parse(list(islice(paths, most)))

    def parse(self, paths: Sequence[str]) -> list[ParsedFile]:
        self.parsed.code.load(paths)
        return [file for path in paths if (file := self.parsed.get(path))]

    def name_unread(self) -> None:
        """Record the code that cannot be parsed. An image or a font is no code."""
        snapshot, (_, ordinary) = self.parsed.code.snapshot, self._scan
        for path in self.paths:
            if path not in ordinary and (language_of(path) or not snapshot.is_file(path)):
                self.parsed.get(path)

    @property
    def words(self) -> dict[str, list[str]]:
        """Every word as it is written, with the files that have it."""
        return self._scan[0]

    @cached_property
    def _scan(self) -> tuple[dict[str, list[str]], set[str]]:
        """`words`, and the files that are surely fit to read."""
        index, ordinary = defaultdict(list), set()
        for path, text in raw_texts(self.parsed.code.snapshot, self.paths):
            for word in words_in(text):
                index[word].append(path)
            if not _may_be_unfit(text):
                ordinary.add(path)
        return index, ordinary

    @cached_property
    def spellings(self) -> dict[str, list[str]]:
        """The words as they are written, by their squashed form."""
        index = defaultdict(list)
        for word in self.words:
            index[squash(word)].append(word)
        return index

    def files_with(self, word: str) -> frozenset[str]:
        """Those that have it as a whole word, in any style."""
        key = squash(word)
        if key not in self._files_with:
            spellings = self.spellings.get(key, ())
            self._files_with[key] = frozenset(p for found in spellings for p in self.words[found])
        return self._files_with[key]

    def resolved(self, mention: Site) -> Site:
        """A mention of a constant with its value, where the code or a library gives it one."""
        written = mention.written
        name = written.replace("::", ".").rpartition(".")[2].lstrip("$@:")
        if amount := fold(written, mention.file.constant_amount):
            return mention._replace(amount=amount)
        definitions = _definitions([mention.file], name)
        if not definitions and not name.islower():
            definitions = self._defined(name)
        if len({(site.text, site.amount) for site in definitions}) == 1:
            return mention._replace(text=definitions[0].text, amount=definitions[0].amount)
        return mention._replace(amount=status_named(written))

    def without_prefix(self, name: str) -> str:
        """The field that a settings library fills from this environment variable."""
        for prefix in self._env_prefixes if name.isupper() else ():
            if name.startswith(f"{prefix}_"):
                return name.removeprefix(prefix).lstrip("_").rpartition("__")[2]
        return name

    @cached_property
    def _env_prefixes(self) -> list[str]:
        files = self.likeliest(_PREFIXING, "", _MAX_PREFIXING)
        return [found[1].upper() for file in files for found in file.matches(ENV_PREFIX)]

    @cached_property
    def _code(self) -> list[tuple[str, bytes]]:
        """A key of a config file is no constant, and a repository may have megabytes of those."""
        return self.parsed.squashed_texts([path for path in self.paths if not is_config(path)])

    def _defined(self, name: str) -> list[Site]:
        """Only the files that seem to give the name a value are parsed, and not all that use it."""
        if name not in self._constants and len(self._constants) < _MAX_LOOKUPS:
            word = _squashed(name.encode())
            assigns = re.compile(re.escape(word) + _ASSIGNED).search
            found = [path for path, text in self._code if word in text and assigns(text)]
            self._constants[name] = _definitions(self.parse(found[:MAX_PARSED]), name)
        return self._constants.get(name, [])

    @cached_property
    def _texts(self) -> list[tuple[str, bytes]]:
        return self.parsed.squashed_texts(self.paths)

    def _under(self, folder: str) -> int:
        if folder not in self._folders:
            self._folders[folder] = bits_of([path.startswith(folder) for path, _ in self._texts])
        return self._folders[folder]

    def _holding(self, needle: bytes) -> int:
        """A bit for each of `_texts`, so that thousands are counted and ranked at once."""
        if needle not in self._holders:
            is_scanned = self._index.scans <= _SCANS_BEFORE_INDEX * len(self._texts)
            self._holders[needle] = (self._scanned if is_scanned else self._index.holding)(needle)
        return self._holders[needle]

    def _scanned(self, needle: bytes) -> int:
        """A text that another set has searched for it is not searched again."""
        known, texts = self.parsed.code.by_content, self._text_set
        searched, found = known.get((FileSet, needle), (frozenset(), set()))
        unsearched = texts - searched
        self._index.scans += len(unsearched)
        found = (found & texts) | {text for text in unsearched if needle in text}
        known[FileSet, needle] = texts, found
        return bits_of([text in found for _, text in self._texts])

    @cached_property
    def _index(self) -> TextIndex:
        known, texts = self.parsed.code.by_content, tuple(text for _, text in self._texts)
        index: TextIndex = known.setdefault((TextIndex, texts), TextIndex(texts))
        return index

    @cached_property
    def _text_set(self) -> frozenset[bytes]:
        return frozenset(text for _, text in self._texts)


def _may_be_unfit(text: bytes) -> bool:
    if len(text) <= MAX_LINE:
        return False
    return len(text) > MAX_CHARS or max(map(len, text.split(b"\n"))) > MAX_LINE


def _why_unfit(text: str) -> str | None:
    if len(text) > MAX_CHARS:
        return f"not read for facts: over {MAX_CHARS:,} characters"
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MAX_LINE and len(re.sub(_STRING, "_", line)) > MAX_BESIDE_STRINGS:
            return f"not read for facts: line {number} has over {MAX_LINE:,} characters"
    return None


def _squashed(text: bytes) -> bytes:
    return text.translate(None, b"_-").lower()


def _definitions(files: Iterable[ParsedFile], name: str) -> list[Site]:
    found = []
    for file in files:
        if (start := file.constant_at(name)) is not None:
            line = file.line_at(start)
            found += [site for site in file.sites(line, line) if site.start == start]
    return [site for site in found if site.use.whole]
