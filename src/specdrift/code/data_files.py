"""Dumps and exports, which have a config file's suffix and implement no requirement."""

from collections.abc import Sequence

from specdrift.code.codebase import Codebase
from specdrift.code.files import is_config
from specdrift.repo.snapshot import Unreadable
from specdrift.store import memo_key

MAX_CONFIG_BYTES = 256 * 1024
_FILES_PER_READ = 64


def without_data(code: Codebase, paths: Sequence[str]) -> list[str]:
    """For code that nobody mapped. Only a file whose content is new is read."""
    snapshot, prefix = code.snapshot, memo_key("is data")
    configs = filter(snapshot.is_file, filter(is_config, paths))
    keys = {path: prefix + snapshot.digest(path) for path in configs}
    known = code.store.get_many(keys.values())
    new = [path for path, key in keys.items() if key not in known]
    for start in range(0, len(new), _FILES_PER_READ):
        snapshot.prefetch(batch := new[start : start + _FILES_PER_READ])
        for path in batch:
            try:
                known[keys[path]] = len(snapshot.read(path)) > MAX_CONFIG_BYTES
            except Unreadable:
                continue  # kept, so that the report names it
            code.store.put(keys[path], known[keys[path]])
    data = {path for path, key in keys.items() if known.get(key)}
    return [path for path in paths if path not in data]
