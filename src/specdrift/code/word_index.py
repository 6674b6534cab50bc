"""Which files have a word, told from their raw text so that none is parsed or masked."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from specdrift.code.files import is_credentials
from specdrift.repo.snapshot import Snapshot, Unreadable

_FILES_PER_READ = 500
# Turns each byte that cannot be part of a name into a space.
_SEPARATORS = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) in "_-" else 32 for byte in range(256)
)


def raw_texts(snapshot: Snapshot, paths: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    """Only to be searched: secrets are not masked, so nothing may be quoted from them."""
    wanted = [path for path in paths if path in snapshot and not is_credentials(path)]
    for start in range(0, len(wanted), _FILES_PER_READ):
        batch = wanted[start : start + _FILES_PER_READ]
        snapshot.prefetch(batch)
        for path in batch:
            with suppress(Unreadable):
                yield path, snapshot.text_bytes(path)


def words_in(text: bytes) -> set[str]:
    return set(text.translate(_SEPARATORS).decode(errors="replace").split())


def word_index(snapshot: Snapshot, paths: Sequence[str]) -> dict[str, list[str]]:
    """Every word as it is written, with the files that have it."""
    index: dict[str, list[str]] = {}
    for path, text in raw_texts(snapshot, paths):
        for word in words_in(text):
            index.setdefault(word, []).append(path)
    return index
