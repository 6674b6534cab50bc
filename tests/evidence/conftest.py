import pytest

from specdrift.code.change import Change
from specdrift.code.codebase import Codebase, FileCache
from specdrift.store import Store


@pytest.fixture
def codebase(repo):
    """Writes files, and gives the working tree as a Codebase."""

    def build(files=None, store=None):
        return Codebase(repo.write(files or {}).view().after, FileCache(store or Store()))

    return build


@pytest.fixture
def staged(repo):
    """Commits the first files, stages the second, and gives the Edit between them."""

    def build(before, after):
        view = repo.commit(before).stage(after).view("staged")
        store, [parent] = Store(), view.befores
        return Change(
            Codebase(parent.snapshot, FileCache(store)),
            Codebase(view.after, FileCache(store)),
            parent.changed,
        )

    return build
