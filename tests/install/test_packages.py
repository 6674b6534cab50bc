"""The wheel and the sdist, and installs with no network. `.ci/installs` has those that need one."""

import ast
import os
import shutil
import sys
import sysconfig
import tarfile
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.repos import BIN, PROJECT, Repo, copy_project, project_files

METADATA = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
SOURCES = {name for name in project_files() if name.startswith("src/")}
# pip gets what it builds with, and specdrift its libraries, from the running environment.
BORROWED = {
    "PIP_NO_INDEX": "1",
    "PIP_NO_DEPS": "1",
    "PIP_NO_COMPILE": "0",  # pip reads these two as the value of `compile` and `build_isolation`
    "PIP_NO_BUILD_ISOLATION": "0",
    "PIP_IGNORE_INSTALLED": "1",
    "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    "VIRTUALENV_NO_PERIODIC_UPDATE": "1",
}


@pytest.fixture(autouse=True)
def borrowed(isolated_environment, monkeypatch):
    for name, value in BORROWED.items():
        monkeypatch.setenv(name, value)
    # PYTHONPATH skips .pth files, so this does not lend the checkout's own source.
    monkeypatch.setenv(
        "PYTHONPATH", os.environ["PYTHONPATH"] + os.pathsep + sysconfig.get_path("purelib")
    )


@pytest.fixture
def clone(tmp_path):
    return copy_project(Repo.create(tmp_path / "clone"))


@pytest.fixture
def drifted(repo):
    shutil.copytree(PROJECT / "examples/auth", repo.root, dirs_exist_ok=True)
    # A full run blocks on a value only where the spec names it.
    repo.replace(
        "docs/specs/auth.md", "An idle session MUST expire after", "`IDLE_TIMEOUT` MUST be"
    )
    repo.commit().git("apply", "--index", "probes/REQ-AUTH-03.patch")
    return repo


def succeeds(repo, *argv):
    done = repo.run(*argv)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def built(clone, kind):
    clone.write({"notes.txt": "Not for release.", "src/specdrift/__pycache__/stale.pyc": b""})
    succeeds(clone, sys.executable, "-m", "hatchling", "build", "--target", kind)
    [archive] = (clone.root / "dist").iterdir()
    return archive


def test_the_wheel_holds_the_package_with_its_assets_and_nothing_else(clone):
    with zipfile.ZipFile(built(clone, "wheel")) as wheel:
        names = {name.replace(f"specdrift-{METADATA['version']}", "") for name in wheel.namelist()}
    about = ("METADATA", "RECORD", "WHEEL", "entry_points.txt", "licenses/LICENSE")
    package = {name.removeprefix("src/") for name in SOURCES}
    assert names == package | {f".dist-info/{name}" for name in about}
    assert {Path(name).suffix for name in package} == {
        ".py",
        ".typed",
        ".txt",
        ".css",
        ".js",
        ".md",
        ".json",
    }


def test_the_sdist_holds_what_builds_the_wheel_and_nothing_else(clone):
    with tarfile.open(built(clone, "sdist")) as sdist:
        names = {name.partition("/")[2] for name in sdist.getnames()}
    about = {"pyproject.toml", "PKG-INFO", "README.md", "CHANGELOG.md", "LICENSE", ".gitignore"}
    assert names == SOURCES | about


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout_it_catches_drift(source, clone, drifted, tmp_path, mock):
    wanted = built(clone, "wheel") if source == "wheel" else f"git+{clone.root.as_uri()}"
    scripts = tmp_path / "venv" / BIN.name
    succeeds(drifted, sys.executable, "-m", "virtualenv", scripts.parent)
    succeeds(drifted, scripts / "python", "-m", "pip", "install", wanted)
    where = succeeds(drifted, scripts / "python", "-c", "import specdrift as s; print(s.__file__)")
    assert Path(where).is_relative_to(scripts.parent)

    command = scripts / "specdrift"
    assert succeeds(drifted, command, "--version") == f"specdrift {METADATA['version']}\n"
    done = drifted.run(command, "check", "--staged", "--output", "report.html", env=mock.env)
    assert (done.returncode, "drift  REQ-AUTH-03" in done.stdout) == (1, True), done.stdout
    assert mock.requests
    assert "<style>" in drifted.read("report.html") and "<script>" in drifted.read("report.html")


def test_pre_commit_installs_and_runs_both_hooks(clone, drifted):
    done = drifted.run(BIN / "pre-commit", "try-repo", clone.root, env={"SPECDRIFT_OFFLINE": "1"})
    assert (done.returncode, done.stdout.count("drift  REQ-AUTH-03")) == (1, 2), done.stdout


def imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_the_declared_libraries_are_those_that_are_imported():
    modules = {name for path in (PROJECT / "src").rglob("*.py") for name in imported(path)}
    modules -= {*sys.stdlib_module_names, "specdrift"}
    modules.remove("typesafe_sdk")  # `server test --sdk` asks for it, and says so
    providers = packages_distributions()
    declared = METADATA["dependencies"] + METADATA["optional-dependencies"]["server"]
    assert {canonicalize_name(providers[name][0]) for name in modules} == {
        canonicalize_name(Requirement(line).name) for line in declared
    }
