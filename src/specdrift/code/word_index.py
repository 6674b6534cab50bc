"""Which files have a word, told from their raw text so that none is parsed or masked."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from specdrift.code.files import is_credentials
from specdrift.repo.snapshot import Snapshot, Unreadable

_FILES_PER_READ = 500
# Turns each byte that cannot be part of a name into a space.
_SEPARATORS = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) in "_-" else 32 for byte in range(256)
)
_EMBEDDED_FILE = rb";base64,[A-Za-z0-9+/]{200,}+"  # an image has every short word by chance
_REPORT_ENDS = (".json", ".html", ".xml", ".sarif")
# How our own reports open. Other programs have a `schema_version` too, but cite no spec's line.
_REPORT = (
    rb'(?s).{0,500}?(?:<title>specdrift: |(?:<testsuites name=|"driver": \{"name": )"specdrift")'
    rb'|\W*"schema_version": ?\d+,.*?\.(?:mdx?|markdown)",\s*"line":'
)


def is_saved_report(path: str, text: str | bytes) -> bool:
    """It quotes the specs and the code, and so would show every stated fact to be there."""
    if not path.endswith(_REPORT_ENDS):
        return False
    return re.match(_REPORT, text.encode() if isinstance(text, str) else text) is not None


def raw_texts(snapshot: Snapshot, paths: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    """Only to be searched: secrets are not masked, so nothing may be quoted from them."""
    wanted = [path for path in paths if path in snapshot and not is_credentials(path)]
    for start in range(0, len(wanted), _FILES_PER_READ):
        batch = wanted[start : start + _FILES_PER_READ]
        snapshot.prefetch(batch)
        for path in batch:
            with suppress(Unreadable):
                if not is_saved_report(path, text := snapshot.text_bytes(path)):
                    yield path, re.sub(_EMBEDDED_FILE, b"", text) if b";base64," in text else text


def words_in(text: bytes) -> set[str]:
    return set(text.translate(_SEPARATORS).decode(errors="replace").split())


def word_index(snapshot: Snapshot, paths: Sequence[str]) -> dict[str, list[str]]:
    """Every word as it is written, with the files that have it."""
    index: dict[str, list[str]] = {}
    for path, text in raw_texts(snapshot, paths):
        for word in words_in(text):
            index.setdefault(word, []).append(path)
    return index
