import pytest

from specdrift.config.loading import load_projects
from specdrift.model.problems import SpecdriftError
from specdrift.store import Store


@pytest.fixture
def load(repo):
    """Write files, and load the projects of the working tree."""

    def load(files=None, folder="", scope="full", store=None, **options):
        snapshot = repo.write(files or {}).view(scope).after
        projects = load_projects(snapshot, store or Store(), folder, **options)
        for project in projects:
            for fault in project.faults:
                raise SpecdriftError(*fault)
        return projects

    return load


@pytest.fixture
def refusal(load):
    """The message and hint that these files are refused with."""

    def refusal(files=None, **options):
        with pytest.raises(SpecdriftError) as raised:
            load(files, **options)
        assert raised.value.problem.hint
        return str(raised.value)

    return refusal
