"""Which of many texts have a string. A set of texts is a number, with a bit for each."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

_GRAM = 3  # characters
_DIGITS = bytes.maketrans(b"\0\1", b"01")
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
        return self._bits(n for n in positions(found) if needle in self._texts[n])

    def _bits(self, holders: Iterable[int]) -> int:
        flags = bytearray(len(self._texts))
        for position in holders:
            flags[position] = 1
        return bits_of(flags)

    def _with(self, part: bytes) -> int:
        if part not in self._parts:
            words = min((self._by_gram.get(gram, ()) for gram in _grams(part)), key=len)
            self._parts[part] = self._bits(n for w in words if part in w for n in self._words[w])
        return self._parts[part]

    @cached_property
    def _words(self) -> dict[bytes, list[int]]:
        """Each between spaces, with the texts that have it. Bits would take words × texts."""
        found = defaultdict(list)
        for position, text in enumerate(self._texts):
            for word in set(text.translate(_WORDS).split()):
                found[word].append(position)
        return {b" %b " % word: holders for word, holders in found.items()}

    @cached_property
    def _by_gram(self) -> dict[bytes, list[bytes]]:
        index = defaultdict(list)
        for word in self._words:
            for gram in _grams(word):
                index[gram].append(word)
        return index


def _grams(word: bytes) -> set[bytes]:
    return {word[start : start + _GRAM] for start in range(len(word) - _GRAM + 1)}


def bits_of(flags: Sequence[int]) -> int:
    return int(bytes(flags)[::-1].translate(_DIGITS) or b"0", 2)


def positions(bits: int) -> Iterator[int]:
    return (found.start() for found in re.finditer("1", f"{bits:b}"[::-1]))
