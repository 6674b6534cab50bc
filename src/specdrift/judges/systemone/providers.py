"""Who answers: the presets, and the endpoint that a run's settings come to."""

import os
import re
from typing import NamedTuple

from specdrift.judges.http.addresses import host_of, is_loopback
from specdrift.model.problems import SpecdriftError
from specdrift.model.questions import Usage

DEFAULT_PROVIDER = "typesafe"
URL_VARIABLE = "TYPESAFE_BASE_URL"
MODEL_VARIABLE = "TYPESAFE_DEFAULT_MODEL"
TIMEOUT_VARIABLE = "SPECDRIFT_TIMEOUT"

# Our token counts are estimates, so a quarter of every window is left spare.
_USABLE_SHARE = 0.75
_QUESTION_ALLOWANCE = 600  # tokens of a window that are kept for the question


class Provider(NamedTuple):
    """The defaults are those of TypeSafe's own service."""

    base_url: str
    model: str | None  # None: the user must name one
    key_variables: tuple[str, ...]
    needs_key: bool = True
    window: int = 32_768  # tokens for the state and one question; twice that for all questions
    max_questions: int | None = None
    usd_per_million_tokens: float = 0.042
    concurrency: int = 64
    timeout: float = 10.0  # seconds for one try


_LOCAL = Provider(
    base_url="",
    model=None,
    key_variables=(),
    needs_key=False,
    window=8_192,
    usd_per_million_tokens=0.0,
    concurrency=2,
    timeout=120.0,
)

PROVIDERS = {
    "typesafe": Provider(
        "https://api.typesafe.ai",
        "jev-latest",
        ("TYPESAFE_API_KEY", "TYPESAFE_AI_API_KEY", "JEV_API_KEY"),
    ),
    # It takes larger states, but answers them less accurately past about 32 kB.
    "openrouter": Provider(
        "https://openrouter.ai/api", "typesafe/jev-1.13", ("OPENROUTER_API_KEY",), window=13_312
    ),
    "vercel": Provider(
        "https://ai-gateway.vercel.sh/typesafe", "typesafe-ai/jev-1.13.0", ("AI_GATEWAY_API_KEY",)
    ),
    "ollama": _LOCAL._replace(base_url="http://localhost:11434", max_questions=64),
    "llamacpp": _LOCAL._replace(
        base_url="http://127.0.0.1:8080", model="jev-latest", key_variables=("LLAMA_API_KEY",)
    ),
}


class Endpoint(NamedTuple):
    provider: str
    base_url: str
    model: str

    @property
    def preset(self) -> Provider:
        return PROVIDERS[self.provider]

    @property
    def state_budget(self) -> int:
        """Estimated tokens that one state may take."""
        return int(self.preset.window * _USABLE_SHARE) - _QUESTION_ALLOWANCE

    @property
    def request_budget(self) -> int:
        """Estimated tokens that a state and all its questions may take."""
        return int(2 * self.preset.window * _USABLE_SHARE)

    @property
    def needs_key(self) -> bool:
        return self.preset.needs_key and not is_loopback(self.base_url)

    def usage(self, tokens: int, requests: int = 1) -> Usage:
        return Usage(requests, tokens, tokens * self.preset.usd_per_million_tokens / 1e6)


def resolve_endpoint(
    provider: str | None, model: str | None, base_url: str | None, saved_base_url: str | None = None
) -> Endpoint:
    """The URL is the flag's, the environment's, the user's own config's or the preset's."""
    provider = provider or DEFAULT_PROVIDER
    preset = find_provider(provider)
    if provider == DEFAULT_PROVIDER:
        model = model or variable(MODEL_VARIABLE)
    model = model or preset.model
    if not model:
        raise SpecdriftError(
            "config",
            f"The provider {provider} has no default model.",
            "Set `model` under [judge], or pass --model.",
        )
    given = {
        "--base-url": base_url,
        URL_VARIABLE: variable(URL_VARIABLE),
        "`base_url` in your user config": saved_base_url,
    }
    # An empty flag is refused: `--base-url "$UNSET"` must not send code to the preset instead.
    urls = (server_root(url, source) for source, url in given.items() if url is not None)
    return Endpoint(provider, next(urls, preset.base_url), _name_at(provider, model))


def _name_at(provider: str, model: str) -> str:
    """A gateway's own name for one of TypeSafe's. Any other name is sent as it is written."""
    if provider == DEFAULT_PROVIDER or not re.fullmatch(r"jev-[\w.-]+", model):
        return model
    latest = model == "jev-latest"
    if provider == "openrouter":
        model = re.sub(r"^(jev-\d+\.\d+)\.0$", r"\1", model)
        return f"~typesafe/{model}" if latest else f"typesafe/{model}"
    if provider == "vercel":
        return "typesafe-ai/jev" if latest else f"typesafe-ai/{model}"
    return model


def find_provider(name: str) -> Provider:
    if name not in PROVIDERS:
        raise SpecdriftError(
            "usage", f"There is no provider {name!r}.", f"Use one of: {', '.join(PROVIDERS)}."
        )
    return PROVIDERS[name]


def variable(name: str) -> str | None:
    """An environment variable, where blank means unset."""
    return os.environ.get(name, "").strip() or None


def server_root(url: str, source: str) -> str:
    """`url` without the API's own path, which people often paste along with it."""
    url = url.strip().rstrip("/")
    if host_of(url) is None:
        # The value is not shown, since it may hold a password.
        raise SpecdriftError(
            "usage",
            f"{source} is not a server's address.",
            "Write it as http(s)://HOST[:PORT][/PATH], with no user name, password or query.",
        )
    return url.removesuffix("/v1/systemone").removesuffix("/v1")


def timeout_override() -> float | None:
    """Seconds for one try, for a server that is slower than its preset expects."""
    written = variable(TIMEOUT_VARIABLE)
    if written is None:
        return None
    if not re.fullmatch(r"\d{1,6}(\.\d+)?", written) or not float(written):
        raise SpecdriftError(
            "usage", f"{TIMEOUT_VARIABLE} is {written!r}.", "Give a number of seconds above 0."
        )
    return float(written)
