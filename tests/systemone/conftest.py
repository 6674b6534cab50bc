import pytest
import respx

from specdrift.judges.http import retries
from specdrift.judges.systemone.providers import resolve_endpoint


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(retries, "FIRST_WAIT", 0.004)


@pytest.fixture
def endpoint():
    return resolve_endpoint(None, "jev-1.13.0", "http://127.0.0.1:1")


@pytest.fixture
def route(endpoint):
    """The replies of `endpoint`, for which no socket is opened."""
    with respx.mock(assert_all_called=False) as router:
        yield router.post(f"{endpoint.base_url}/v1/systemone")


@pytest.fixture
def saved_keys(monkeypatch):
    """A keyring in memory."""
    saved = {}
    monkeypatch.setattr("keyring.get_password", lambda service, name: saved.get(name))
    monkeypatch.setattr("keyring.set_password", lambda _, name, key: saved.update({name: key}))
    monkeypatch.setattr("keyring.delete_password", lambda service, name: saved.pop(name))
    return saved
