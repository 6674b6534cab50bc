"""The server behind the proxy, and what its errors become."""

import asyncio
import json
from typing import Any, NamedTuple

from specdrift.judges.http.connection import Connection, NoReplyError, bearer
from specdrift.judges.http.replies import NOT_JSON, Reply, parse_json
from specdrift.judges.systemone import failures
from specdrift.judges.systemone.contract import ANSWER_PATH, BUDGET_MARKER
from specdrift.judges.systemone.keys import Key
from specdrift.server.inspection import without_key
from specdrift.server.service import ApiResponse, error

_CONCURRENCY = 64
_SCRIPT_GUARD = b")]}'"


class ProxySettings(NamedTuple):
    url: str
    path: str = ANSWER_PATH
    key: Key | None = None  # a client's own key is never sent on
    key_header: str | None = None
    model: str | None = None
    split: bool = False
    renormalize: bool = False
    timeout: float = 120.0


class UpstreamError(Exception):
    """It ends a request with `response`, which is a 502 unless the client can do something."""

    def __init__(self, why: str, response: ApiResponse | None = None) -> None:
        super().__init__(why)
        self.response = response or error(502, "upstream_error", f"The upstream server {why}.")


class Upstream:
    def __init__(self, settings: ProxySettings) -> None:
        self._settings = settings
        self._connection = Connection(settings.url)
        self._slots = asyncio.Semaphore(_CONCURRENCY)
        key = settings.key.value if settings.key else None
        self._headers = {settings.key_header: key} if key and settings.key_header else bearer(key)

    async def send(self, path: str, document: Any = None) -> Reply:
        body = None if document is None else json.dumps(document, ensure_ascii=False).encode()
        try:
            async with self._slots:
                reply = await self._connection.exchange(
                    path, body, self._headers, self._settings.timeout
                )
        except NoReplyError as failure:
            raise UpstreamError(str(failure)) from failure
        return without_key(reply, self._settings.key, body)

    async def close(self) -> None:
        await self._connection.close()

    def failure(self, reply: Reply) -> UpstreamError:
        said = failures.server_message(reply.document, key=self._settings.key).rstrip(".")
        why = f"answered HTTP {reply.status}{f': {said}' if said else ''}"
        if failures.is_key_refused(reply):
            return UpstreamError("refused the proxy's key (see --upstream-key)")
        if reply.status in (429, 529):
            waits = {
                k: reply.headers[k] for k in ("retry-after", "retry-after-ms") if k in reply.headers
            }
            kind = "rate_limit_error" if reply.status == 429 else "overloaded_error"
            busy = error(reply.status, kind, "The upstream server is busy.")
            return UpstreamError(why, busy._replace(headers=waits))
        if failures.is_over_budget(reply):
            return UpstreamError(why, error(400, BUDGET_MARKER, "The request is over the budget."))
        if failures.is_unknown_model(reply):
            return UpstreamError(why, error(400, "api_usage_error", said))
        return UpstreamError(why)


def refuses_form(reply: Reply) -> bool:
    """Whether a well-formed request might be taken if it were put another way."""
    other_cause = failures.is_over_budget(reply) or failures.is_unknown_model(reply)
    return reply.status in (400, 422) and not other_cause


def json_of(reply: Reply) -> Any:
    """The JSON of a reply, also from behind the line that some frameworks put before it."""
    if reply.document is NOT_JSON and reply.body.startswith(_SCRIPT_GUARD):
        return parse_json(reply.body.partition(b"\n")[2])
    return reply.document
