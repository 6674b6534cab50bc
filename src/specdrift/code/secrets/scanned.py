"""A text, prepared for searches that need no regular expression."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from specdrift.text.offsets import Range

REACH = 2000  # how far a search reads from the word that started it
QUOTES = "\"'`"
_LOOK_BACK = 300
# The apostrophe of "don't" or of Rust's `&'a` opens nothing, unlike that of `b'…'`.
_STRING = r"""(["`]|(?<![\w&<])'|(?<=\b[bfrN])')(?:\\.|(?!\1).)*+(\1)?"""
# For `bytes.translate`: letters, digits and `_.-` become "w", and all else a space.
_WORD_CHARACTERS = bytes(b" w"[chr(c).isalnum() or c in b"_.-"] for c in range(128)).ljust(256)
_SLASH_AND_PLUS = bytes.maketrans(b"/+", b"--")


class ScannedText:
    def __init__(self, text: str, bare_values: bool) -> None:
        self.text = text
        self.bare_values = bare_values
        self.ascii = text.encode("ascii", "replace")
        self.lowered = self.ascii.lower().decode()  # unlike str.lower, it keeps every offset
        self._words = self.ascii.translate(_WORD_CHARACTERS) + b" "
        self._has: dict[str, bool] = {}
        self._line: Range = 0, 0  # the last one whose strings were found
        self._strings: list[Range] = []

    def has(self, clue: str) -> bool:
        if clue not in self._has:
            self._has[clue] = clue in self.lowered
        return self._has[clue]

    def places(self, clue: str) -> Iterator[int]:
        place = self.lowered.find(clue)
        while place >= 0:
            yield place
            place = self.lowered.find(clue, place + len(clue))

    def names(self, clues: Iterable[str]) -> list[Range]:
        """The words that hold a clue, in order. Dots and hyphens are part of a word."""
        lowered, words = self.lowered, self._words
        found = set()
        for clue in clues:
            place = lowered.find(clue)
            while place >= 0:
                end = words.find(b" ", place)
                found.add((words.rfind(b" ", 0, place) + 1, end))
                place = lowered.find(clue, end)
        return sorted(found)

    def runs(self, shortest: int) -> Iterator[tuple[int, str]]:
        """Long words and their places. Here a word may hold `/` and `+` too, as base64 does."""
        marks = self.ascii.translate(_SLASH_AND_PLUS.translate(_WORD_CHARACTERS)) + b" "
        wanted, end = b"w" * shortest, 0
        while (start := marks.find(wanted, end)) >= 0:
            end = marks.find(b" ", start)
            yield start, self.text[start:end]

    def before(self, place: int) -> str:
        """Its line up to there."""
        return self.text[max(0, place - _LOOK_BACK) : place].rpartition("\n")[2]

    def line_end(self, place: int) -> int:
        end = self.text.find("\n", place, place + REACH)
        return min(place + REACH, len(self.text)) if end < 0 else end

    def closing_quote(self, place: int, quote: str, limit: int) -> int | None:
        while (place := self.text.find(quote, place, limit)) >= 0:
            before = self.text[max(0, place - 8) : place]
            if (len(before) - len(before.rstrip("\\"))) % 2 == 0:
                return place
            place += 1
        return None

    def string_end(self, place: int) -> int | None:
        """Where the string that holds this place closes, if it opens and closes on this line."""
        if not self._line[0] <= place < self._line[1]:
            start, end = self.text.rfind("\n", 0, place) + 1, self.text.find("\n", place)
            self._line = start, len(self.text) if end < 0 else end
            strings = re.compile(_STRING).finditer(self.text, *self._line)
            self._strings = [string.span() for string in strings if string[2]]
        index = bisect_left(self._strings, (place, 0))
        if index and place < self._strings[index - 1][1]:
            return self._strings[index - 1][1] - 1
        return None
