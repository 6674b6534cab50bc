import pytest

from specdrift.judges.http.addresses import is_loopback
from specdrift.judges.systemone import keys
from specdrift.judges.systemone.pins import breaks_pin
from specdrift.judges.systemone.providers import PROVIDERS, resolve_endpoint
from specdrift.model.problems import SpecdriftError


def test_the_url_comes_from_flag_then_environment_then_user_config_then_preset(monkeypatch):
    flag, variable, saved = (f"http://127.0.0.1:{port}" for port in (1, 2, 3))
    monkeypatch.setenv("TYPESAFE_BASE_URL", " ")
    assert resolve_endpoint(None, None, None).base_url == PROVIDERS["typesafe"].base_url
    assert resolve_endpoint(None, None, None, saved).base_url == saved
    monkeypatch.setenv("TYPESAFE_BASE_URL", variable)
    assert resolve_endpoint(None, None, None, saved).base_url == variable
    assert resolve_endpoint(None, None, flag, saved).base_url == flag


@pytest.mark.parametrize("tail", ["/", "/v1", "/v1/", "/v1/systemone", "\n"])
def test_a_pasted_api_path_is_dropped(tail):
    assert resolve_endpoint(None, None, f"http://[::1]:9/a{tail}").base_url == "http://[::1]:9/a"


@pytest.mark.parametrize(
    "url",
    ["", "localhost:80", "ftp://localhost", "http://me:hunter2@localhost", "http://[::1]:99999"],
)
def test_a_bad_url_is_refused_without_being_shown(url):
    with pytest.raises(SpecdriftError, match="--base-url is not") as raised:
        resolve_endpoint(None, None, url)
    assert "hunter2" not in str(raised.value)


def test_the_model_is_the_one_named_then_the_variable_then_the_preset(monkeypatch):
    assert resolve_endpoint(None, None, None).model == "jev-latest"
    monkeypatch.setenv("TYPESAFE_DEFAULT_MODEL", "jev-1.14.0")
    assert resolve_endpoint(None, None, None).model == "jev-1.14.0"
    assert resolve_endpoint(None, "jev-1.13.0", None).model == "jev-1.13.0"
    assert resolve_endpoint("openrouter", None, None).model == "typesafe/jev-1.13"


@pytest.mark.parametrize(("name", "said"), [("ollama", "no default model"), ("jev", "typesafe, ")])
def test_a_provider_that_cannot_be_used_says_why(name, said):
    with pytest.raises(SpecdriftError, match=said):
        resolve_endpoint(name, None, None)


def test_a_quarter_of_the_window_is_left_spare():
    assert 0.7 < resolve_endpoint(None, None, None).state_budget / 32_768 < 0.75


def test_only_real_loopback_hosts_are_loopback():
    assert all(map(is_loopback, ["http://LOCALHOST", "http://127.8.0.1:9", "https://[::1]/x"]))
    assert not any(map(is_loopback, ["http://127.0.0.1.a.invalid", "http://localhost.invalid"]))


@pytest.mark.parametrize(
    ("asked", "answered", "broken"),
    [
        ("jev-1.13.0", "jev-1.13.0", False),
        ("jev-1.13.0", "jev-1.14.0", True),
        ("jev-1.1", "jev-1.13.0", True),
        ("jev-1.13.0", "some-other-model", True),
        ("jev-1.13.0", "jev-latest", True),
        ("jev-1.13.0", "jevcompat-mock-0.1", False),
        ("jev-1.13.0", "mock-jev-1.14.0", True),
        ("typesafe/jev-1.13", "typesafe/jev-1.13-20260915", False),
        ("typesafe-ai/jev-1.13.0", "jev-1.13.0", False),
        ("jev-latest", "jev-1.14.0", False),
    ],
)
def test_pins(asked, answered, broken):
    assert breaks_pin(asked, answered) is broken


def test_the_environment_beats_the_keyring(monkeypatch, saved_keys, endpoint):
    assert keys.find_key(endpoint) is None
    keys.save_key("typesafe", " saved\n")
    monkeypatch.setenv("TYPESAFE_API_KEY", "")
    assert keys.find_key(endpoint) == ("saved", keys.KEYRING)
    monkeypatch.setenv("JEV_API_KEY", "from-jev-watch\r")
    assert keys.find_key(endpoint) == ("from-jev-watch", "JEV_API_KEY")
    assert "from-jev-watch" not in repr(keys.find_key(endpoint))
    assert [keys.delete_key("typesafe"), keys.delete_key("typesafe")] == [True, False]


def test_a_machine_with_no_keyring_is_told_to_use_the_environment(endpoint):
    assert keys.find_key(endpoint) is None
    with pytest.raises(SpecdriftError, match=r"no keyring.*OPENROUTER_API_KEY"):
        keys.save_key("openrouter", "a-key")


@pytest.mark.parametrize(
    ("provider", "written", "sent"),
    [
        ("vercel", "jev-1.13.0", "typesafe-ai/jev-1.13.0"),
        ("vercel", "jev-latest", "typesafe-ai/jev"),
        ("vercel", "typesafe-ai/jev-1.13.0", "typesafe-ai/jev-1.13.0"),
        ("openrouter", "jev-1.13.0", "typesafe/jev-1.13"),
        ("openrouter", "jev-1.13.2", "typesafe/jev-1.13.2"),
        ("openrouter", "jev-latest", "~typesafe/jev-latest"),
        ("openrouter", "other/jev-1.13.0", "other/jev-1.13.0"),
        ("ollama", "jev-1.13.0", "jev-1.13.0"),
    ],
)
def test_a_gateway_is_asked_under_its_own_name_for_the_model(provider, written, sent):
    assert resolve_endpoint(provider, written, None).model == sent
