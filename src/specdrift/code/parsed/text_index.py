"""Which of many texts have a string. A set of texts is a number, with a bit for each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from operator import or_

_GRAM = 3  # characters
_WORDS = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))


class TextIndex:
    """Searches the distinct words of some texts, which are far fewer than all their words."""

    def __init__(self, texts: Sequence[bytes]) -> None:
        self.scans = 0  # that were made without it, by any set of these texts
        self._texts = texts
        self._parts: dict[bytes, int] = {}

    def holding(self, needle: bytes) -> int:
        # Each part keeps a space at any end where the needle shows that its word ends.
        parts = needle.translate(_WORDS).replace(b" ", b" \n ").split(b"\n")
        found = (1 << len(self._texts)) - 1
        for part in parts:
            if len(part) >= _GRAM:
                found &= self._with(part)
        if len(parts) == 1 and len(needle) >= _GRAM:
            return found
        return sum(1 << n for n in positions(found) if needle in self._texts[n])

    def _with(self, part: bytes) -> int:
        if part not in self._parts:
            words = min((self._by_gram.get(gram, ()) for gram in _grams(part)), key=len)
            self._parts[part] = reduce(or_, (self._words[w] for w in words if part in w), 0)
        return self._parts[part]

    @cached_property
    def _words(self) -> dict[bytes, int]:
        """Each between spaces, with the texts that have it."""
        found: dict[bytes, int] = defaultdict(int)
        for position, text in enumerate(self._texts):
            bit = 1 << position
            for word in set(text.translate(_WORDS).split()):
                found[word] |= bit
        return {b" %b " % word: bits for word, bits in found.items()}

    @cached_property
    def _by_gram(self) -> dict[bytes, list[bytes]]:
        index = defaultdict(list)
        for word in self._words:
            for gram in _grams(word):
                index[gram].append(word)
        return index


def _grams(word: bytes) -> set[bytes]:
    return {word[start : start + _GRAM] for start in range(len(word) - _GRAM + 1)}


def bits_of(flags: Sequence[bool]) -> int:
    return sum(1 << position for position, flag in enumerate(flags) if flag)


def positions(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest
