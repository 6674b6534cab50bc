"""A name for this build of specdrift: installs from git differ, though their version does not."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from hashlib import blake2b

from specdrift.model import VERSION
from specdrift.model.text import digest

# Those whose output the cache holds, spelled as in the names of their `.dist-info` folders.
_LIBRARIES = ("ast_grep_py", "pathspec", "pydantic", "pydantic_core", "pyromark", "pyyaml")


@cache
def this_build() -> str:
    return build_of(os.path.dirname(os.path.dirname(__file__)), sys.path)


def build_of(package: str, import_path: Iterable[str]) -> str:
    """A digest of the package's files and its libraries' versions, wherever they are installed."""
    folders = list(filter(os.path.isdir, import_path))
    if hashes := _recorded_hashes(package):
        return digest(sys.version_info[:2], hashes, _library_versions(folders))
    return _build_of_checkout(package, folders)


def _recorded_hashes(package: str) -> str:
    """The installer's own hashes of the package's files. Empty for a checkout."""
    site, name = os.path.split(package)
    try:
        with open(os.path.join(site, f"{name}-{VERSION}.dist-info", "RECORD"), "rb") as file:
            rows = file.read().splitlines()
    except OSError:
        return ""
    ours = name.encode() + b"/"
    hashed = sorted([row for row in rows if row.startswith(ours) and not row.endswith(b",,")])
    return blake2b(b"".join(hashed)).hexdigest() if hashed else ""


def _build_of_checkout(package: str, folders: list[str]) -> str:
    """Reading every file would slow every commit, so the digest is noted beside the bytecode.

    It serves until a file is touched or a library is installed.
    """
    files = _files(package)
    stats = [*(file.stat() for file in files), *map(os.stat, folders)]
    # No copy or archive preserves the change time. Windows has none, hence the other two.
    stamp = str(hash(tuple((s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in stats)))
    note = os.path.join(package, "__pycache__", f"build.{sys.implementation.cache_tag}.txt")
    with suppress(OSError, ValueError), open(note, "rb") as file:
        build, noted_stamp = file.read().decode().split()
        if noted_stamp == stamp:
            return build
    contents = sorted((os.path.relpath(f, package), _content_digest(f.path)) for f in files)
    build = digest(sys.version_info[:2], contents, _library_versions(folders))
    if sys.dont_write_bytecode:
        return build
    with suppress(OSError):
        os.makedirs(os.path.dirname(note), exist_ok=True)
        with open(note, "wb") as draft:
            # The stamp comes last, so that a note which was cut short matches nothing.
            draft.write(f"{build} {stamp}".encode())
    return build


def _files(package: str) -> list[os.DirEntry[str]]:
    files, folders = [], [package]
    for folder in folders:
        for entry in os.scandir(folder):
            if entry.name != "__pycache__":
                if entry.is_dir():
                    folders.append(entry.path)
                elif entry.is_file():
                    files.append(entry)
    return files


def _content_digest(path: str) -> str:
    with open(path, "rb", buffering=0) as file:
        return blake2b(file.read()).hexdigest()


def _library_versions(folders: list[str]) -> list[str]:
    """From folder names, since importing importlib.metadata costs more than all the rest."""
    found = []
    for folder in folders:
        with suppress(OSError):
            found += [name.lower() for name in os.listdir(folder) if name.endswith(".dist-info")]
    return sorted({name for name in found if name.partition("-")[0] in _LIBRARIES})
