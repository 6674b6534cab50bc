"""With no code map, a commit does no work that its report does not use."""

import json

import pytest

from specdrift.code.data_files import MAX_CONFIG_BYTES

SPEC = """\
- REQ-01: An idle session MUST expire after 30 minutes.
- REQ-02: A parcel MUST be weighed.
"""
FILES = {"docs/specs/a.md": SPEC, "session.py": "IDLE_TIMEOUT = timedelta(minutes=30)\n"}
DUMP = json.dumps([{"parcel": "weighed"}] * (MAX_CONFIG_BYTES // 20), indent=1)


@pytest.mark.parametrize("flags", [[], ["--json"], ["-v"], ["--strict"]])
def test_a_change_blocks_without_an_index_of_the_code(repo, flags):
    repo.commit(FILES).replace("session.py", "30", "60")
    done = repo.specdrift("check", "--diff", *flags, env={"PYTHONVERBOSE": "1"})
    assert (done.returncode, "the code now says 60" in done.stdout) == (1, True)
    assert "specdrift.evidence.search.ranking" not in done.stderr


def test_a_comment_concerns_nothing_even_unranked(repo):
    repo.commit(FILES).replace("session.py", ")", ")  # as agreed")
    assert repo.specdrift("check", "--diff").stdout.startswith("nothing to check")


@pytest.mark.parametrize("mapped", [False, True])
def test_a_data_dump_is_code_only_where_it_is_mapped(repo, mapped):
    code = 'code = ["*.json", "*.py"]' if mapped else ""
    config = f'[targets.a]\nspec = "docs/specs/a.md"\n{code}'
    repo.commit({**FILES, "specdrift.toml": config, "dump.json": DUMP, "small.json": DUMP[:200]})
    listed = json.loads(repo.specdrift("list", "--json").stdout)["requirements"][1]["code"]
    assert ("dump.json" in listed, "small.json" in listed) == (mapped, True)
