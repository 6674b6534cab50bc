import os
import runpy
import sys

import pytest

from tests.support.repos import BIN, PROJECT, Repo

GUARD = PROJECT / "tests/support/guard"
runpy.run_path(str(GUARD / "sitecustomize.py"))

# Tests start the command thousands of times, and with no bytecode each start would compile it.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

_FOREIGN_PREFIXES = (
    *("GIT_", "GITHUB_", "PRE_COMMIT", "SPECDRIFT_", "XDG_"),
    *("TYPESAFE_", "JEV_", "OPENROUTER_", "AI_GATEWAY_", "OPENAI_", "SSL_CERT_"),
)


def pytest_xdist_auto_num_workers(config):
    """The whole suite takes every core. Named tests run in this process, so that `-s` works."""
    return 0 if config.args_source is pytest.Config.ArgsSource.ARGS else None


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch, tmp_path_factory):
    """A fixed identity, an empty home, no keys, and no way out but loopback."""
    for name in list(os.environ):
        if name.startswith(_FOREIGN_PREFIXES) or name.upper().endswith(("_PROXY", "_COLOR")):
            monkeypatch.delenv(name)
    home = tmp_path_factory.mktemp("home")
    for name, value in {
        "HOME": home,
        "XDG_CONFIG_HOME": home / ".config",
        "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": GUARD,
        "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_AUTHOR_NAME": "Tests",
        "GIT_AUTHOR_EMAIL": "tests@example.invalid",
        "GIT_COMMITTER_NAME": "Tests",
        "GIT_COMMITTER_EMAIL": "tests@example.invalid",
    }.items():
        monkeypatch.setenv(name, str(value))


@pytest.fixture
def repo(tmp_path):
    created = Repo.create(tmp_path / "repo")
    yield created
    created.close()


@pytest.fixture
def mock():
    from tests.support.servers import RunningMock

    running = RunningMock()
    yield running
    running.stop(wait=False)
