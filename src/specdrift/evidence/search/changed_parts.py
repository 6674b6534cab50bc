"""A change as a search query: each changed definition, with the terms that it lost and gained."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from specdrift.code.change import Change
from specdrift.code.diff import Hunk, Side
from specdrift.code.files import is_test
from specdrift.code.languages import language_of
from specdrift.code.source import Source
from specdrift.text import terms

# What a test expects, and the title that says so.
_ASSERTION = (
    r"(?im)^.*(?:assert|expect|should|verify|require\.|\bt\.(?:error|fatal)"
    r"|^\s*(?:it|test|describe)\(|\b(?:def|fn|func) test).*"
)
# An import, or one line of a list of them. The order of any other statement may matter.
_IMPORT = (
    r"(?:pub\S* |global )?(?:import|from|use|using|require\w*|alias|mod|#include|#import)\b"
    r"|.*\b(?:require\(|from )[\"']|(?:[\w.]+ )?\"\S+\"$"
    r"|(?:(?:type )?[\w:]+(?: as \w+)?(?:, ?|$))+$"
)
_CONTEXT_LINES = 3
# A comment or an ID tag belongs to a changed line within so many lines of it.
_COMMENT_REACH, _TAG_REACH = 6, 25
_SHORT_DEFINITION = 60  # lines; a tag anywhere in one this short is about all of it
_CONSTANT_LINES = 3
_USES_FOLLOWED = 8
# Past this, a definition is a table or a bundle, and more of it says nothing new.
_MOST_CHARS = 20_000


class ChangedPart(NamedTuple):
    """The hunks of one definition. Each counter holds how often a term stands there."""

    hunks: list[Hunk]
    is_test: bool
    is_known: bool  # it is in a language that we know, so it is likely to be code
    removed: Counter[int]
    added: Counter[int]
    asserted: Counter[int]  # in the removed lines that are assertions
    context: Counter[int]  # in the lines and comments nearby, and where a constant is used
    name: Counter[int]
    path: Counter[int]
    tags: set[int]  # the IDs that its comments cite

    @property
    def file(self) -> str:
        return self.hunks[0].new.path


def changed_parts(change: Change, paths: Sequence[str]) -> list[ChangedPart]:
    """There is none for comments, formatting, or a definition that only moved."""
    groups: dict[tuple[str, str], list[Hunk]] = {}
    every = change.hunks(paths)
    gained = Counter(line.text.strip() for hunk in every for line in hunk.new.lines)
    gained.subtract(line.text.strip() for hunk in every for line in hunk.old.lines)
    for hunk in every:
        if not (_sorts_imports(hunk, gained) or change.only_reformats(hunk)):
            side = hunk.new if hunk.new.lines else hunk.old
            groups.setdefault((hunk.new.path, side.definition), []).append(hunk)
    return [_part(change, name, hunks) for (_, name), hunks in groups.items()]


def _sorts_imports(hunk: Hunk, gained: Counter[str]) -> bool:
    """`gained` is how many more of each line the whole change has than it had."""
    if hunk.old.definition or hunk.new.definition or (hunk.old.lines and hunk.new.lines):
        return False
    # Brackets come and go with any edit, so only lines with a word tell.
    texts = [line.text.strip() for line in hunk.old.lines + hunk.new.lines]
    worded = [text for text in texts if any(map(str.isalnum, text))]
    return bool(worded) and all(not gained[text] and re.match(_IMPORT, text) for text in worded)


def _part(change: Change, name: str, hunks: list[Hunk]) -> ChangedPart:
    path = hunks[0].new.path
    old, new = change.sources(hunks[0].old.path)[0], change.sources(path)[1]
    removed = "".join(hunk.old.text for hunk in hunks)[:_MOST_CHARS]
    added = "".join(hunk.new.text for hunk in hunks)[:_MOST_CHARS]
    sides = [(old, hunk.old) for hunk in hunks] + [(new, hunk.new) for hunk in hunks]
    places = [(source, side) for source, side in sides if source and side.lines]

    # A constant says little itself, so it borrows the words and tags of the code that uses it.
    uses = list(_uses_of_constant(new, name, hunks[0].new)) if new and removed else []
    nearby = [line for hunk in hunks if new for line in _lines_around(new, hunk.new)]
    if new:
        nearby += (f"{new.lines()[use.line - 1]} {use.definition}\n" for use in uses)
        places += ((new, use) for use in uses)
    comments = {text for place in places for text in _comments(*place, _COMMENT_REACH)}
    tagged = {text for place in places for text in _comments(*place, _TAG_REACH, whole=True)}

    in_test = is_test(path)
    has_assertions = removed and (in_test or "assert" in removed)  # Rust's tests share the file
    return ChangedPart(
        hunks,
        in_test,
        language_of(path) is not None,
        terms.counted(removed),
        terms.counted(added),
        terms.counted("\n".join(re.findall(_ASSERTION, removed) if has_assertions else ())),
        terms.counted("\n".join([*nearby, *sorted(comments)])[:_MOST_CHARS]),
        terms.counted(name),
        terms.counted(terms.path_words(path)),
        {tag for comment in tagged for tag in terms.tags(comment)},
    )


def _lines_around(source: Source, side: Side) -> list[str]:
    lines, first = source.lines(), side.line - 1
    last = side.lines[-1].number if side.lines else first
    return lines[max(0, first - _CONTEXT_LINES) : first] + lines[last : last + _CONTEXT_LINES]


def _comments(source: Source, side: Side, reach: int, whole: bool = False) -> Iterable[str]:
    """Those of its definition that stand near. With `whole`, all of a short definition's."""
    span = source.definition_at(side.line).span
    last_line = side.lines[-1].number if side.lines else side.line
    first, last = max(span.line, side.line - reach), min(span.end_line, last_line + reach)
    if whole and span.end_line - span.line < _SHORT_DEFINITION:
        first, last = span.line, span.end_line
    comments = source.comments
    start = bisect_left(comments, first, key=lambda comment: comment[0])
    end = bisect_right(comments, last, key=lambda comment: comment[0])
    return (text for _, text in comments[start:end])


def _uses_of_constant(source: Source, name: str, side: Side) -> Iterator[Side]:
    span, lines = source.definition_at(side.line).span, source.lines()
    word = name.rpartition(".")[2]
    if not word or sum(map(bool, lines[span.line - 1 : span.end_line])) > _CONSTANT_LINES:
        return
    numbers = source.lines_with(word)
    for number in islice(
        (n for n in numbers if not span.line <= n <= span.end_line), _USES_FOLLOWED
    ):
        yield Side(source.path, source.definition_at(number).name, number)
