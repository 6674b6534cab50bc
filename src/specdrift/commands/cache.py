"""`specdrift cache`"""

import os
from contextlib import closing

import typer

from specdrift.commands import flags
from specdrift.commands.printing import print_json, print_rows, say
from specdrift.model.problems import SpecdriftError
from specdrift.repo.git import Git
from specdrift.reports.rows import Row
from specdrift.store import FOLDER_VARIABLE, MAX_BYTES, Store, cache_folder

app = typer.Typer(help="Show or clear the cache of answers and parsed files.")


@app.command()
def info(json: flags.Json = False) -> None:
    """Show where the cache is, and how much it holds."""
    with closing(_store()) as store:
        path, entries, size = str(store.path), store.count(), _size(store)
    if json:
        document = {"path": path, "entries": entries, "bytes": size, "max_bytes": MAX_BYTES}
        print_json({"schema_version": 1, **document})
        return
    facts = {
        "path": path,
        "entries": f"{entries:,}",
        "size": f"{_amount(size)}, of at most {_amount(MAX_BYTES)}",
    }
    print_rows(Row(((f"{name:<9}", "dim"),), text, wrap="never") for name, text in facts.items())


@app.command()
def clear() -> None:
    """Empty the cache. The next run asks everything again; specdrift.lock is not touched."""
    with closing(_store()) as store:
        size = _size(store)
        try:
            store.clear()
        except OSError as error:
            message = f"{store.path} cannot be removed: {error.strerror}."
            raise SpecdriftError("usage", message, "Check its folder's permissions.") from None
    done = f"Cleared {_amount(size)} from {store.path}." if size else "The cache is empty."
    say(done)


def _store() -> Store:
    if moved := os.environ.get(FOLDER_VARIABLE):
        return Store(os.path.abspath(moved))
    with closing(Git()) as git:
        return Store(os.path.normpath(cache_folder(git.common_directory)))


def _size(store: Store) -> int:
    return os.path.getsize(store.path) if store.path and os.path.isfile(store.path) else 0


def _amount(size: int) -> str:
    return f"{size / 1024:.0f} KiB" if size < 1 << 20 else f"{size / (1 << 20):.4g} MiB"
