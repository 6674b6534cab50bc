"""Finding the names whose words a sentence has, without trying every name."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class ByWords(Generic[T]):
    """A trie of sorted words."""

    def __init__(self) -> None:
        self._items: list[T] = []
        self._next: dict[str, ByWords[T]] = defaultdict(ByWords)

    def add(self, words: Iterable[str], item: T) -> None:
        node = self
        for word in sorted(set(words)):
            node = node._next[word]
        node._items.append(item)

    def within(self, words: set[str]) -> Iterator[T]:
        """The items that have no words but these."""
        yield from self._items
        for word in sorted(self._next.keys() & words):
            yield from self._next[word].within(words)
