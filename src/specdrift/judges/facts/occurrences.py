"""Finding the places in the code that hold a stated fact."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from specdrift.code.literals.folding import fold
from specdrift.code.literals.units import numeral
from specdrift.code.literals.values import HOLE
from specdrift.code.parsed.declarations import is_local
from specdrift.code.parsed.file import ParsedFile, Site
from specdrift.code.parsed.file_set import MAX_PARSED, FileSet
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.matching import Match, match, spellings
from specdrift.judges.facts.stated.facts import Fact
from specdrift.text.patterns import word_set
from specdrift.text.words import squash

DEFINING_FLAGS = word_set("flag flags opt opts option options arg args argument long switch")

_FILES_BY_WORDS = 16
_NUMBER = r"\d(?:(?<!\w\d)|(?<=P\d)|(?<=PT\d))\w*(?:\.\d\w*)?(?: *(?:\*\*?|<<) *\d\w*)*"
_MANUAL = r"(?i)(^|/)(docs?|documentation|site|website|manual|guide)/"
_MOST_NEEDLES = 5
_LETTERS = frozenset("abcdefghijklmnopqrstuvwxyz0123456789")


def occurrences(
    claim: ParsedClaim, fact: Fact, file_set: FileSet, beside: str = ""
) -> Iterator[Site]:
    """Sites with the stated value, in the files most likely to have them."""
    if fact.kind == "number":
        words = [*fact.near, *claim.stated.statements[fact.statement].words, f"{fact.number:g}"]
        files = file_set.likeliest(words, beside, _FILES_BY_WORDS)
    else:
        texts = [*filter(None, fact.text.split(HOLE)), *needles(fact)]
        files = _files_with(texts, _words_about(claim, fact), file_set, beside)
    return occurrences_in(fact, files)


def _files_with(
    texts: Sequence[str], words: Sequence[str], file_set: FileSet, beside: str
) -> Iterator[ParsedFile]:
    """A common word is in more files than can be read, so other words choose among the rest."""
    read = set()
    for file in file_set.likeliest(texts, beside):
        read.add(file)
        yield file
    if words and len(read) >= MAX_PARSED:
        further = file_set.likeliest([*texts, *words], "", _FILES_BY_WORDS)
        yield from (file for file in further if file not in read)


def _words_about(claim: ParsedClaim, fact: Fact) -> list[str]:
    words = [*claim.stated.statements[fact.statement].words, *claim.stated.topic]
    return [*filter(str.isascii, words), *(DEFINING_FLAGS if fact.kind == "flag" else ())]


def occurrences_in(fact: Fact, files: Iterable[ParsedFile]) -> Iterator[Site]:
    lines_in = _lines_for_number if fact.kind == "number" else _lines_for_text
    for file in files:
        seen = set()
        for whole in (site for line in lines_in(fact, file) for site in file.sites(line, line)):
            if whole.start not in seen:
                seen.add(whole.start)
                sites = (whole, *whole.embedded()) if fact.kind == "number" else (whole,)
                yield from (site for site in sites if match(fact, site) > Match.MENTION)


def _lines_for_text(fact: Fact, file: ParsedFile) -> list[int]:
    is_plain = fact.text.isascii() and fact.text.isalpha()  # and so a part of many names
    word = squash(fact.text) if is_plain else ""
    return sorted({line for needle in needles(fact) for line in _lines_with(file, needle, word)})


def _lines_with(file: ParsedFile, needle: str, word: str) -> list[int]:
    """Those that also have `word` whole, if there is one. Many requirements state the same name."""

    def find() -> list[int]:
        lines = file.lines_with(needle)
        return [line for line in lines if not word or _has_word(file.lines[line - 1], word)]

    return file.once((_lines_with, needle, word), find)


def _has_word(line: str, word: str) -> bool:
    for text in (line.lower(), squash(line)):
        start = -1
        while (start := text.find(word, start + 1)) >= 0:
            end = start + len(word)
            if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
                return True
    return False


def _lines_for_number(fact: Fact, file: ParsedFile) -> list[int]:
    """Those with the number in any unit. Told from the text, so that most files need no tree."""
    by_number = file.once(_lines_by_number, lambda: _lines_by_number(file))
    return sorted({line for key in spellings(fact) for line in by_number.get(key, ())})


def _lines_by_number(file: ParsedFile) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for written in file.matches(_NUMBER):
        for key in _values_of(written[0]):
            found.setdefault(key, []).append(file.line_at(written.start()))
    return found


@lru_cache(maxsize=1 << 12)
def _values_of(written: str) -> set[str]:
    """What it comes to and, as "30s" or `30 * 60 * SECOND` may be meant, its first number."""
    first = re.split(r"[^\d.]", written.replace("_", ""))[0]
    return {numeral(amount.value) for text in (written, first) if (amount := fold(text))}


def identifiers(
    fact: Fact, file_set: FileSet, beside: str = "", claim: ParsedClaim | None = None
) -> Iterator[Site]:
    """The name in any style, outside strings and other than as a local variable."""
    name = squash(fact.text)
    pattern = rf"(?i)(?<!\w)_*{'[-_]?'.join(map(re.escape, name))}(?!\w)"
    for file in _files_with([name], _words_about(claim, fact) if claim else [], file_set, beside):
        for line in _lines_with(file, name, name if name.isalnum() else ""):
            for found in re.compile(pattern).finditer(file.code, *file.starts[line - 1 : line + 1]):
                is_quoted = any(site.quotes(found.start()) for site in file.sites(line, line))
                if not is_quoted and not is_local(site := file.name_at(found.start(), found[0])):
                    yield site


def times_in(squashed: str, text: str) -> int:
    """In any style, but not inside a longer word or name, as `id` is in `valid`."""
    text, times = squash(text), 0
    start = squashed.find(text) if text else -1
    while start >= 0:
        end = start + len(text)
        is_after_escape = squashed[start - 2 : start - 1] == "\\"
        runs_in = {squashed[start - 1 : start], text[0]} <= _LETTERS and not is_after_escape
        times += not (runs_in or {text[-1], squashed[end : end + 1]} <= _LETTERS)
        start = squashed.find(text, end)
    return times


def echoes(site: Site, original: Site) -> bool:
    """A config file or a web page of the manual does not show that the source still has it."""
    if _is_in_manual(site) and not _is_in_manual(original):
        return True
    is_script = original.file.path.endswith((".sh", ".bash"))
    if is_script and site.file.path.startswith(".github/workflows/"):
        return False  # a workflow runs commands, just as a script does
    return site.file.is_config and not original.file.is_config


def _is_in_manual(site: Site) -> bool:
    path = site.file.path
    return path.endswith(".html") and re.search(_MANUAL, path) is not None


@lru_cache(maxsize=1 << 12)
def needles(fact: Fact) -> list[str]:
    """Squashed text, of which a string or a name that holds the fact has at least one."""
    text = squash(fact.text)
    if fact.kind == "message":
        # Any one pair of words may be cut by a placeholder, an escape or a line break.
        words = list(re.finditer(r"[^\W\d]+", text))
        pairs = [text[first.start() : second.end()] for first, second in pairwise(words)]
        found = [pair for pair in pairs if pair.count(" ") == 1 and pair.replace(" ", "").isalpha()]
        found = found if len(found) > 1 else [word[0] for word in words] or [text]
    elif fact.kind == "path" and "/" in text:
        found = [part for part in re.split(rf"[/~*{HOLE}]|:\w*", text) if part.strip(".")]
    elif len(parts := re.split(f"[.:{HOLE}]", text)) > 1 or len(text) < 8:
        found = [max(parts, key=len) or text]
    else:  # a template may give either end
        found = [text[: len(text) * 2 // 3], text[len(text) // 3 :]]
    return sorted(found, key=len, reverse=True)[:_MOST_NEEDLES]
