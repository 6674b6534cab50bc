"""Sending requests to the server under test."""

import asyncio
import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from specdrift.judges.http.connection import Connection, NoReplyError, TimedOutError, bearer
from specdrift.judges.http.replies import Reply, one_line
from specdrift.judges.http.retries import RETRIES, wait_before_retry
from specdrift.judges.systemone.contract import ANSWER_PATH, DEFAULT_MODEL, Deviation
from specdrift.judges.systemone.keys import Key
from specdrift.judges.systemone.validation import Json
from specdrift.server.conformance.results import ClauseFindings, Exchange
from specdrift.server.conformance.samples import STATE
from specdrift.server.inspection import without_key

PLACEHOLDER_KEY = "specdrift-has-no-key"
BUSY_STATUSES = (429, 503, 529)
_BUSY_RETRIES = 2 * RETRIES
_LONGEST_WAIT = 30.0  # seconds
_MAX_SHOWN = 2_000  # characters of a body


class ConformanceOptions(NamedTuple):
    url: str
    key: Key | None = None
    model: str = DEFAULT_MODEL
    timeout: float = 120.0
    concurrency: int = 8
    sdk: bool = False


class UnansweredError(Exception):
    """`slow` means late or busy, which says nothing about conformance."""

    def __init__(self, exchange: Exchange, slow: bool) -> None:
        super().__init__(exchange.reply)
        self.exchange, self.slow = exchange, slow


class ServerUnderTest:
    def __init__(self, options: ConformanceOptions) -> None:
        self.options = options
        self.findings = ClauseFindings()
        self.requests = 0
        # The first request may find that the server needs other headers, or another model.
        self.headers: Mapping[str, str] = bearer(self.bearer_key)
        self.model = options.model
        self._connection = Connection(options.url)
        self._slots = asyncio.Semaphore(options.concurrency)

    @property
    def bearer_key(self) -> str:
        return self.options.key.value if self.options.key else PLACEHOLDER_KEY

    def request(self, questions: dict[str, Json], **fields: Any) -> Json:
        return {"model": self.model, "state": STATE, "questions": questions} | fields

    async def send(
        self,
        request: Json | bytes | None,
        path: str = ANSWER_PATH,
        headers: Mapping[str, str] | None = None,
    ) -> tuple[Reply, Exchange]:
        """With no request, a GET."""
        is_json = isinstance(request, dict)
        body: Any = json.dumps(request, ensure_ascii=False).encode() if is_json else request
        sent = Exchange("GET" if body is None else "POST", path, self.shown(body or b""), None, "")
        try:
            reply = await self._when_free(path, body, self.headers if headers is None else headers)
        except NoReplyError as error:
            unanswered = sent._replace(reply=f"the server {error}")
            raise UnansweredError(unanswered, isinstance(error, TimedOutError)) from error
        if reply.status in BUSY_STATUSES:
            busy = sent._replace(
                status=reply.status, reply=f"the server stayed busy ({reply.status})"
            )
            raise UnansweredError(busy, slow=True)
        return reply, sent._replace(status=reply.status, reply=self.shown(reply.body))

    def record(self, deviations: Iterable[Deviation], exchange: Exchange) -> None:
        for deviation in deviations:
            self.findings.fail(deviation.clause, self.shown(deviation.message.encode()), exchange)

    def shown(self, body: bytes) -> str:
        text = body[: 8 * _MAX_SHOWN].decode(errors="replace")
        text = self.options.key.hidden_in(text) if self.options.key else text
        return one_line(text[:_MAX_SHOWN]) + "…" * (len(text) > _MAX_SHOWN)

    async def close(self) -> None:
        await self._connection.close()

    async def _when_free(self, path: str, body: bytes | None, headers: Mapping[str, str]) -> Reply:
        """Not the judges' `Retrier`: an error is a result here, and must not be retried away."""
        async with self._slots:
            for retries in range(_BUSY_RETRIES + 1):
                self.requests += 1
                reply = await self._connection.exchange(path, body, headers, self.options.timeout)
                if reply.status not in BUSY_STATUSES or retries == _BUSY_RETRIES:
                    break
                await asyncio.sleep(min(wait_before_retry(retries, reply), _LONGEST_WAIT))
        return without_key(reply, self.options.key, body)
