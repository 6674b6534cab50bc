"""The words that a sentence and a place in the code have in common.

Each side is a set of stems, which count for less the further out they are found. An overlap of 1
is one telling word that stands close by on both sides.
"""

import re
from collections.abc import Iterable

from specdrift.code.parsed.file import ParsedFile, Site
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.stated.facts import Statement
from specdrift.text.words import COMMON, stems

Words = dict[str, float]

_FADE = 0.75  # with each step outward
_COMMON_SHARE = 0.5  # for a word that most programs have
_COUNTED_STEMS = 4  # or a long sentence would be linked to everything
# How many uses of a constant, and characters of a string or a line, are read for their words.
_USES_READ = 6
_TEXT_READ = 200


def rings(*groups: Iterable[str]) -> Words:
    """The nearest group comes first."""
    words: Words = {}
    for step in reversed(range(len(groups))):
        words.update(dict.fromkeys(groups[step], _FADE**step))
    return words


def shared(spec: Words, code: Words) -> Words:
    return {
        stem: spec[stem] * code[stem] * (_COMMON_SHARE if stem in COMMON else 1)
        for stem in spec.keys() & code.keys()
    }


def overlap(words: Words, count: int = _COUNTED_STEMS) -> float:
    return sum(sorted(words.values(), reverse=True)[:count])


def sentence_words(claim: ParsedClaim, statement: Statement, near: Iterable[str]) -> Words:
    return rings(near, statement.words, (*statement.around, *claim.stated.topic))


def home_of(file: ParsedFile, line: int) -> list[str]:
    """The stems of the definition and the file that a line is in."""
    folder_and_file = " ".join(file.path.rpartition(".")[0].split("/")[-2:])
    return stems(f"{file.definition_at(line).name} {folder_and_file}")


def blocks_of(file: ParsedFile, line: int) -> list[list[str]]:
    """The stems of the lines that it is nested under, innermost first."""
    return [stems(file.lines[header - 1][:_TEXT_READ]) for header in file.headers(line)] or [[]]


def cites(claim: ParsedClaim, comments: str) -> bool:
    name = claim.requirement.id
    if not claim.requirement.explicit_id or name not in comments or name.isalpha() or " " in name:
        return False
    return re.search(rf"(?<![A-Za-z\d.-]){re.escape(name)}(?![\w-]|\.\w)", comments) is not None


def site_words(site: Site) -> tuple[frozenset[str], Words]:
    """The stems of its own statement, and those with everything around them."""
    return site.file.once((_read_site, site), lambda: _read_site(site))


def _read_site(site: Site) -> tuple[frozenset[str], Words]:
    file, line = site.file, site.line
    start, end = file.starts[line - 1], file.starts[file.line_at(site.end - 1)] - 1
    rest = f"{file.code[start : site.start][-_TEXT_READ:]} {file.code[site.end : end][:_TEXT_READ]}"
    text = (site.text or "")[:_TEXT_READ]
    label = stems(site.use.label)
    beside = stems(f"{site.use.wider} {text} {file.annotated(line)} {rest}")
    block, *outer = blocks_of(file, line)
    # A value that stands alone on its line is said of whatever it is nested under.
    if {*label, *beside}.issubset(stems(text)):
        beside += block
    around = [*block, *home_of(file, line), *stems(file.remarks(line, line)), *_uses(site)]
    outermost = [stem for words in outer for stem in words]
    return frozenset((*label, *beside)), rings(label, beside, around, outermost)


def _uses(site: Site) -> list[str]:
    """A constant is about whatever it is used for."""
    file, name = site.file, site.use.label
    if not site.use.whole or not name.isidentifier() or file.is_config:
        return []
    if name.islower() and file.constant_at(name) != site.start:
        return []
    lines = [file.line_at(offset) for offset in file.uses_of(name)][: _USES_READ + 1]
    uses = [f"{file.lines[line - 1]} {file.definition_at(line).name}" for line in lines]
    return stems(" ".join(uses))
