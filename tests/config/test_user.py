from pathlib import Path

import pytest

from specdrift.config.disk import user_config_path
from specdrift.config.loading import load_user_settings
from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import JudgeSettings, ReasonerSettings, UserSettings
from specdrift.store import Store

TEXT = """\
[judge]
base_url = "http://127.0.0.1:9"
on_unavailable = "warn"

[reasoner]
command = "agent --token s3cr3t"
consensus = 3
max_steps = 0
"""


def load(text, store=None):
    path = Path(user_config_path())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return load_user_settings(store or Store())


def test_no_file_gives_the_defaults():
    assert load_user_settings(Store()) == UserSettings()


def test_it_may_name_a_url_and_a_command_which_stay_out_of_the_cache(tmp_path):
    store = Store(str(tmp_path))
    expected = UserSettings(
        JudgeSettings(on_unavailable="warn"),
        "http://127.0.0.1:9",
        ReasonerSettings(command="agent --token s3cr3t", consensus=3, max_steps=0),
    )
    assert load(TEXT, store) == load(TEXT, store) == expected
    store.close()
    assert b"s3cr3t" not in Path(store.path).read_bytes()


def test_a_relative_config_home_is_ignored(monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", ".")
    assert Path(user_config_path()).is_absolute()


def test_windows_keeps_it_in_the_roaming_profile(monkeypatch, tmp_path):
    monkeypatch.delenv("XDG_CONFIG_HOME")
    monkeypatch.setenv("APPDATA", str(tmp_path))
    monkeypatch.setattr("sys.platform", "win32")
    assert Path(user_config_path()) == tmp_path / "specdrift/config.toml"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[judge]\nbaseurl = "x"', "Did you mean 'base_url'?"),
        ('[judge]\nbase_url = "localhost:80"', "is not a URL"),
        ('[judge]\napi_key = "x"', "specdrift auth login"),
        ("[reasoner]\nagree = 2", "`consensus` is 1"),
        ('[reasoner]\ncommand = "x"\nurl = "http://127.0.0.1"', "Keep one"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, words):
    with pytest.raises(SpecdriftError) as raised:
        load(text)
    assert str(raised.value).startswith(f"{user_config_path()}:2: ")
    assert words in str(raised.value)
