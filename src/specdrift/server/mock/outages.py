"""What the real service, its gateways and the network do on a bad day."""

import asyncio
from collections.abc import AsyncIterator, Callable

from specdrift.judges.systemone.contract import AUTH_ERROR, BUDGET_MARKER
from specdrift.server.mock.faults import Fault, Handler, Wrapper, edit_reply, instead
from specdrift.server.service import ApiRequest, ApiResponse, error

_FIREWALL_PAGE = b"<!DOCTYPE html><html><title>Blocked</title><h1>Request blocked</h1></html>"
_FOREVER = 3600


async def _stall(proceed: Handler, call: ApiRequest) -> ApiResponse:
    await asyncio.sleep(_FOREVER)
    return await proceed(call)


def _endless(chunk: bytes, pause: float) -> Callable[[], AsyncIterator[bytes]]:
    async def chunks() -> AsyncIterator[bytes]:
        while True:
            yield chunk
            await asyncio.sleep(pause)

    return chunks


async def _half_a_reply() -> AsyncIterator[bytes]:
    yield b'{"model": "mock", "answ'
    raise ConnectionAbortedError


def _stream(chunks: Callable[[], AsyncIterator[bytes]]) -> Wrapper:
    async def apply(proceed: Handler, call: ApiRequest) -> ApiResponse:
        return ApiResponse(200, chunks())

    return apply


def _busy(status: int, kind: str) -> Wrapper:
    wait = {"retry-after-ms": "50", "retry-after": "1"}
    return instead(error(status, kind, "Try again shortly.")._replace(headers=wait))


OUTAGES = {
    name: Fault(None, description, apply)
    for name, description, apply in [
        (
            "budget",
            "400: the request is over the token budget",
            instead(error(400, BUDGET_MARKER, "The request is over the budget.")),
        ),
        (
            "firewall",
            "403 with a firewall's HTML page",
            instead(ApiResponse(403, _FIREWALL_PAGE, {"content-type": "text/html"})),
        ),
        ("rate-limit", "429, with a wait of 50 ms", _busy(429, "rate_limit_error")),
        ("overloaded", "529, with a wait of 50 ms", _busy(529, "overloaded_error")),
        ("server-error", "500", instead(error(500, "internal_error", "Something broke."))),
        ("bad-key", "401 for every key", instead(error(401, AUTH_ERROR, "The key is wrong."))),
        ("no-credit", "402", instead(error(402, "payment_required", "No credit is left."))),
        (
            "refusal",
            "every answer is a refusal",
            edit_reply(lambda r: r.update(answers={q: {"type": "refusal"} for q in r["answers"]})),
        ),
        (
            "other-model",
            "another version answers than the one asked for",
            edit_reply(lambda reply: reply.update(model="mock-jev-0.0.1")),
        ),
        (
            "redirect",
            "307 to another path",
            instead(
                ApiResponse(307, b"", {"location": "/moved"}), lambda call: call.path != "/moved"
            ),
        ),
        ("stall", "no reply ever comes", _stall),
        ("drip", "a reply that comes a byte at a time, without end", _stream(_endless(b" ", 0.1))),
        ("huge", "a reply that comes fast, without end", _stream(_endless(b" " * 65_536, 0))),
        ("reset", "the connection is dropped in mid-reply", _stream(_half_a_reply)),
    ]
}
