"""What an HTTP error means, and what the user can do about it."""

import os
import re
from typing import Any

from specdrift.judges.http.replies import NOT_JSON, Reply, field, one_line
from specdrift.judges.systemone.contract import AUTH_ERROR, BUDGET_MARKER
from specdrift.judges.systemone.keys import Key, how_to_set_key
from specdrift.judges.systemone.providers import Endpoint
from specdrift.model.problems import Problem

_MAX_QUOTED = 200
TOO_LARGE = (
    r"context (length|size|window|tokens)|too many tokens|token (limit|budget)|too (large|long)"
    r"|exceeds? (\S+ ){0,3}context|has [1-9]\d* tokens; expected"
)
_NO_SUCH_MODEL = (
    r"^model: |(unknown|invalid|unsupported|no such|not a valid) model\b"
    r"|\bmodel:? (\S+ )?(is |was )?(not found|not served|does not exist)"
)
_CHECK_URL = "Check the server's address; `specdrift doctor` tries it."


def missing_key(endpoint: Endpoint) -> Problem:
    message = f"{endpoint.base_url} needs an API key, and none is set for {endpoint.provider}."
    hint = how_to_set_key(endpoint.provider)
    if name := next(filter(os.path.isfile, (".env.local", ".env")), None):
        hint += f" {name} is not read: to export what it sets, run `set -a; . ./{name}; set +a`."
    return Problem("auth", message, hint)


def unavailable(endpoint: Endpoint, why: str) -> Problem:
    hint = "Try again later; `specdrift doctor` tests the connection."
    return Problem("unavailable", f"{endpoint.base_url} {why}.", hint, retryable=True)


def is_over_budget(reply: Reply) -> bool:
    """Gateways wrap the marker in errors of their own; other servers say it in words."""
    said = _searchable_text(reply)
    if reply.status == 422:
        said += str([field(entry, "type") for entry in validation_entries(reply.document)])
    elif BUDGET_MARKER.encode() in reply.body:
        return True
    in_words = reply.status in (400, 422) and re.search(TOO_LARGE, said)
    return reply.status == 413 or BUDGET_MARKER in said or bool(in_words)


def is_firewall(reply: Reply) -> bool:
    return reply.status == 403 and reply.document is NOT_JSON and b"<" in reply.body


def is_key_refused(reply: Reply) -> bool:
    kind = field(reply.document, "detail", "error_type")
    return reply.status == 401 or (reply.status == 403 and kind == AUTH_ERROR)


def is_unknown_model(reply: Reply) -> bool:
    return reply.status in (400, 403, 404, 422) and bool(
        re.search(_NO_SUCH_MODEL, _searchable_text(reply))
    )


def is_transient(reply: Reply) -> bool:
    return reply.status in (408, 429) or (reply.status >= 500 and reply.status != 501)


def explain(reply: Reply, endpoint: Endpoint, key: Key | None) -> Problem:
    """Why a reply is no 200."""
    url, status = endpoint.base_url, reply.status
    said = server_message(reply.document, key=key)
    detail = f"HTTP {status}: {said.rstrip('.')}" if said else f"HTTP {status}"
    if is_key_refused(reply):
        if key is None:
            return missing_key(endpoint)
        # Such a message often quotes part of the key.
        message = f"{url} refused the API key from {key.source} (HTTP {status})."
        return Problem("auth", message, f"Use a current key. {how_to_set_key(endpoint.provider)}")
    if status == 402:
        message = f"The account at {url} has no credit left (HTTP 402)."
        return Problem("auth", message, "Add credit, or use another provider with --judge.")
    if is_firewall(reply):
        return Problem(
            "firewall",
            f"A firewall in front of {url} blocked the request (HTTP 403), whatever the key.",
            "It reacts to shell-like text, such as `curl` with a URL. Leave the file that has it"
            " out of the target, or use another provider.",
        )
    if is_over_budget(reply):
        return Problem(
            "budget",
            f"The request is larger than {endpoint.model} at {url} takes (HTTP {status}).",
            "Lower `max_state_tokens` under [judge], so that the code is sent in smaller slices.",
        )
    if is_transient(reply):
        state = {429: "is limiting the rate", 529: "is overloaded"}.get(status, "is failing")
        return unavailable(endpoint, f"{state} ({detail})")
    if status == 501:
        message = f"The model at {url} cannot answer System One questions ({detail})."
        return Problem("model", message, "Start the server with a decision model.")
    if is_unknown_model(reply):
        message = f"{url} does not serve the model {endpoint.model} ({detail})."
        hint = "Set `model` under [judge], or --model, to one that `specdrift doctor` lists."
        return Problem("model", message, hint)
    if 300 <= status < 400:
        message = f"{url} redirects elsewhere (HTTP {status}), and the key is not sent on."
        return Problem("protocol", message, "Give the final address as the base URL.")
    if status in (404, 405):
        return Problem("protocol", f"{url} has no System One API ({detail}).", _CHECK_URL)
    hint = "Check the question against what this server takes."
    return Problem("protocol", f"{url} refused the request ({detail}).", hint)


def server_message(document: Any, limit: int = _MAX_QUOTED, key: Key | None = None) -> str:
    """An error's own words on one line, without the input that it may echo."""
    places = [("detail", "message"), ("error", "message"), ("detail",), ("error",), ("message",)]
    texts = [field(document, *place) for place in places]
    listed = "; ".join(map(_validation_message, validation_entries(document)))
    text = next((text for text in texts if isinstance(text, str)), listed)
    text = re.split(r"""\\*["']input\\*["']|input_value=""", text, maxsplit=1)[0]
    text = key.hidden_in(text) if key else text
    return one_line(text[:limit])


def validation_entries(document: Any) -> list[Any]:
    detail = field(document, "detail")
    return detail if isinstance(detail, list) else []


def _searchable_text(reply: Reply) -> str:
    """To search, not to show. A JSON error may echo our code, so only its messages count."""
    if reply.document is NOT_JSON:
        return reply.body[:_MAX_QUOTED].decode(errors="replace").lower()
    return server_message(reply.document, limit=4_000).lower()


def _validation_message(entry: Any) -> str:
    place = field(entry, "loc")
    path = ".".join(map(str, place[1:])) if isinstance(place, list) else ""
    return f"{path}: {field(entry, 'msg')}".removeprefix(": ")
