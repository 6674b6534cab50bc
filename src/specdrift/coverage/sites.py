"""The places that may hold a fact. An audit has thousands, so few lines are read for each."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from specdrift.code.parsed.declarations import is_local
from specdrift.code.parsed.file import ParsedFile, Site
from specdrift.code.parsed.file_set import FileSet
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.matching import Match, match
from specdrift.judges.facts.occurrences import anchors, occurrences
from specdrift.judges.facts.stated.facts import Fact
from specdrift.model.text import Span
from specdrift.text.words import squash

FILES_TO_SEARCH = 6
_MOST_LINES = 200  # of one file, for one word


def sites_of(claim: ParsedClaim, fact: Fact, file_set: FileSet, beside: str) -> Iterator[Site]:
    """Values first, and then identifiers. `beside` is the file that is tried first."""
    if fact.kind == "number":
        yield from occurrences(claim, fact, file_set, beside)
        return
    yield from _values(fact, file_set, beside)
    if fact.kind in ("name", "flag") and not fact.prose:
        for file in file_set.likeliest([fact.text], beside):
            yield from _identifiers(squash(fact.text), file)


def first_match(pattern: str, needle: str, files: Iterable[ParsedFile]) -> Span | None:
    """Among the lines that have `needle`."""
    for file in files:
        for line in _SquashedCode.of(file).lines_with(squash(needle)):
            if re.search(pattern, file.lines[line - 1]):
                return Span(file.path, line, line)
    return None


def _values(fact: Fact, file_set: FileSet, beside: str) -> Iterator[Site]:
    # Where some file has the text whole, those that share only a word of it need no reading.
    is_whole = file_set.has(fact.text)
    # Code may build a path or a message from parts, even so.
    is_one_piece = is_whole and fact.kind in ("name", "flag")
    parts = anchors(fact)
    needles = [fact.text] if is_whole else parts
    if fact.kind == "flag":  # its word may be in every file, and in quotes only where it is defined
        needles = [*needles, f'"{fact.text}"', f"'{fact.text}'"]
    for file in file_set.likeliest(needles, beside, FILES_TO_SEARCH):
        words = _SquashedCode.of(file)
        if is_one_piece:
            lines = words.lines_with_word(squash(fact.text))
        else:
            lines = sorted({line for part in parts for line in words.lines_with(squash(part))})
        sites = {site.start: site for line in lines for site in file.sites(line, line)}
        yield from (site for site in sites.values() if _holds(fact, site))


def _holds(fact: Fact, site: Site) -> bool:
    """The prefix "/api" does not show that the code has `/api/refunds`."""
    found = match(fact, site)
    if found == Match.PART and fact.kind == "path":
        names = re.findall(r"(?<![:\w-])[\w-]+", fact.text)
        return bool(names) and names[-1] in (site.text or "")
    return found > Match.MENTION


def _identifiers(name: str, file: ParsedFile) -> Iterator[Site]:
    """The name in any style, outside strings and other than as a local variable."""
    for line in _SquashedCode.of(file).lines_with_word(name):
        pattern = rf"(?i)(?<!\w)_*{'[-_]?'.join(map(re.escape, name))}(?!\w)"
        for word in re.finditer(pattern, file.lines[line - 1]):
            start = file.starts[line - 1] + word.start()
            is_quoted = any(site.quotes(start) for site in file.sites(line, line))
            if not is_quoted and not is_local(site := file.name_at(start, word[0])):
                yield site


class _SquashedCode:
    """A file's code, squashed, which plain search reads far faster than a pattern does."""

    def __init__(self, code: str) -> None:
        self._text = squash(code) + "\n"
        self._lines = self._text.split("\n")
        self._words = set(re.findall(r"\w+", self._text))
        self._found: dict[str, list[int]] = {}

    @classmethod
    def of(cls, file: ParsedFile) -> "_SquashedCode":
        if cls not in file.derived:
            file.derived[cls] = cls(file.code)
        words: _SquashedCode = file.derived[cls]
        return words

    def lines_with_word(self, word: str) -> list[int]:
        if not word.isalnum():
            return self.lines_with(word)
        if word not in self._words:
            return []
        lines = self.lines_with(word)
        return [line for line in lines if word in re.findall(r"\w+", self._lines[line - 1])]

    def lines_with(self, needle: str) -> list[int]:
        if needle not in self._found:
            self._found[needle] = list(islice(self._search(needle), _MOST_LINES))
        return self._found[needle]

    def _search(self, needle: str) -> Iterator[int]:
        line, start = 1, 0
        while needle and (found := self._text.find(needle, start)) >= 0:
            line += self._text.count("\n", start, found)
            yield line
            line, start = line + 1, self._text.index("\n", found) + 1
