"""A command line that cannot be run."""

import json

import pytest


@pytest.mark.parametrize("format", ["--json", "--compact"])
@pytest.mark.parametrize("fault", ["--config=gone.toml", "--mistyped"])
def test_a_failed_list_has_the_fields_of_any_other(repo, format, fault):
    repo.commit({"docs/specs/a.md": "- REQ-1: A job MUST end.\n"})
    listed, failed = (repo.specdrift("list", format, *flags) for flags in ([], [fault]))
    assert (listed.returncode, failed.returncode) == (0, 2)
    assert json.loads(failed.stdout).keys() == json.loads(listed.stdout).keys()
    assert json.loads(failed.stdout)["errors"]


@pytest.mark.parametrize("output", ["", "json="])
def test_an_output_without_a_path_is_refused(repo, output):
    repo.commit({"docs/specs/a.md": "- REQ-1: A job MUST end.\n"})
    done = repo.specdrift("check", "--output", output)
    assert done.returncode == 2
    assert "--output names no file" in done.stderr
    assert not (repo.root / "json=").exists()
