"""git's sorted listing of an index or a tree, read no further than it is used.

Making a table of 50,000 paths takes longer than all else in a commit that touches no target.
"""

import os
import re
from bisect import bisect_left
from functools import cached_property

from specdrift.model.globs import MARKDOWN

DOCUMENT_SUFFIXES = (*MARKDOWN, ".toml")
_TABLE_BYTES_PER_LOOKUP = 2000  # one search costs about as much as tabling so much of the listing


class Listing:
    """Records are "<fields>\\t<path>\\0". The first field is the mode."""

    def __init__(self, raw: bytes, id_field: int) -> None:
        self.raw = raw
        self._id_field = id_field
        self._lookups = 0

    def entry(self, path: str) -> str | None:
        """The path's "<mode> <object id>"."""
        self._lookups += 1
        if self._lookups * _TABLE_BYTES_PER_LOOKUP > len(self.raw):
            return self._table.get(path)
        name, records = os.fsencode(path), self._records
        index = bisect_left(records, name, key=_name)
        found = index < len(records) and _name(records[index]) == name
        return self._entry(records[index]) if found else None

    @cached_property
    def hash_name(self) -> str:
        """The repository's object format, as the length of an id tells it."""
        fields = self.raw[: self.raw.find(b"\t")].split()
        return "sha256" if fields and len(fields[self._id_field]) == 64 else "sha1"

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self._names)

    @cached_property
    def documents(self) -> list[str]:
        endings = "|".join(suffix[1:] for suffix in DOCUMENT_SUFFIXES)
        ends = (found.end() - 1 for found in re.finditer(rf"\.(?i:{endings})\0".encode(), self.raw))
        records = (self.raw[self.raw.rfind(b"\0", 0, end) + 1 : end] for end in ends)
        return sorted({os.fsdecode(_name(record)) for record in records})

    def with_mode(self, mode: str) -> list[str]:
        if f"{mode} ".encode() not in self.raw:
            return []  # which spares compiling the pattern
        records = re.findall(f"\0{mode} [^\0]*".encode(), self.raw)
        if self.raw.startswith(mode.encode()):
            records.append(self.raw[: self.raw.find(b"\0")])
        return [os.fsdecode(_name(record)) for record in records]

    @cached_property
    def _records(self) -> list[bytes]:
        return self.raw.split(b"\0")[:-1]

    @cached_property
    def _names(self) -> list[str]:
        joined = b"\0".join([record.partition(b"\t")[2] for record in self._records])
        return os.fsdecode(joined).split("\0") if joined else []

    @cached_property
    def _table(self) -> dict[str, str]:
        return dict(zip(self._names, map(self._entry, self._records), strict=True))

    def _entry(self, record: bytes) -> str:
        fields = record.split(None, 3)
        return (fields[0] + b" " + fields[self._id_field]).decode()


def _name(record: bytes) -> bytes:
    return record.partition(b"\t")[2]
