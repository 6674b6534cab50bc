"""Dumps and exports, which have a config file's suffix and implement no requirement."""

from collections.abc import Sequence

from specdrift.code.codebase import Codebase
from specdrift.code.files import is_config
from specdrift.repo.snapshot import MAX_FILE_BYTES
from specdrift.store import memo_key

MAX_CONFIG_BYTES = 256 * 1024


def without_data(code: Codebase, paths: Sequence[str]) -> list[str]:
    """For code that nobody mapped. Only a file whose content is new is read."""
    snapshot, prefix = code.snapshot, memo_key("is data")
    configs = filter(snapshot.is_file, filter(is_config, paths))
    keys = {path: prefix + snapshot.digest(path) for path in configs}
    known = code.store.get_many(keys.values())
    new = [path for path, key in keys.items() if key not in known]
    for path, size in snapshot.sizes(new).items():
        # What is too large to be read at all is kept, so that the report names it.
        known[keys[path]] = MAX_CONFIG_BYTES < size <= MAX_FILE_BYTES
        code.store.put(keys[path], known[keys[path]])
    data = {path for path, key in keys.items() if known.get(key)}
    return [path for path in paths if path not in data]
