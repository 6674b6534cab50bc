"""A service on a port. This is the only module that needs the `server` extra."""

import asyncio
import json
import socket
import sys
import threading
import traceback
from collections.abc import AsyncIterator
from contextlib import suppress
from urllib.parse import quote
from uuid import uuid4

import uvicorn
from pydantic_core import from_json
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from specdrift.judges.http.replies import NOT_JSON
from specdrift.model.problems import SpecdriftError
from specdrift.server.service import ApiRequest, ApiResponse, Service, error

LOOPBACK = "127.0.0.1"
MAX_REQUEST_BYTES = 16 * 1024 * 1024


class Host:
    """It listens from the moment that it is made, so a client may connect at once."""

    def __init__(
        self, service: Service, host: str = LOOPBACK, port: int = 0, verbose: bool = False
    ) -> None:
        self.service = service
        self._verbose = verbose
        self._socket = _listen(host, port)
        shown = f"[{host}]" if ":" in host else host
        self.url = f"http://{shown}:{self._socket.getsockname()[1]}"
        config = uvicorn.Config(
            self._app,
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_config=None,
            log_level="critical",  # it would report each reply that is cut short on purpose
            access_log=False,
            timeout_graceful_shutdown=1,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self.serve, daemon=True)

    def serve(self) -> None:
        """Until Ctrl-C or `stop`."""
        with suppress(KeyboardInterrupt), self._socket:
            asyncio.run(self._serve())

    def start(self) -> "Host":
        """Serve in the background."""
        self._thread.start()
        return self

    def stop(self, wait: bool = True) -> None:
        self._server.should_exit = self._server.force_exit = True
        if wait:
            self._thread.join()

    async def _serve(self) -> None:
        try:
            await self._server.serve([self._socket])
        finally:
            await self.service.close()

    async def _app(self, scope: Scope, receive: Receive, send: Send) -> None:
        with suppress(ClientDisconnect):
            response = await self._handle(Request(scope, receive))
            if self._verbose:
                print(scope["method"], quote(scope["path"]), response.status, file=sys.stderr)
            await _response(response)(scope, receive, send)

    async def _handle(self, request: Request) -> ApiResponse:
        if request.headers.get("content-encoding", "identity") != "identity":
            advice = "Send it uncompressed: in TypeSafe's SDK, pass compression=False."
            return error(415, "unsupported_encoding", advice)
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_REQUEST_BYTES:
                return error(413, "request_too_large", "The request is larger than 16 MB.")
        try:
            document = from_json(body, allow_inf_nan=False)
        except ValueError:
            document = NOT_JSON
        call = ApiRequest(request.method, request.scope["path"], dict(request.headers), document)
        try:
            return await self.service.handle(call)
        except Exception:
            traceback.print_exc()
            return error(500, "internal_error", "The server has a bug; its output has the details.")


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as failure:
        raise SpecdriftError(
            "usage",
            f"Cannot listen on {host}, port {port}: {failure.strerror}.",
            "Choose another with --host or --port; --port 0 takes any free one.",
        ) from failure
    # Otherwise a reply's body waits some 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _response(response: ApiResponse) -> Response:
    headers = {
        "content-type": "application/json",
        "x-typesafe-request-id": f"req_{uuid4().hex}",
        **response.headers,
    }
    content = response.content
    if isinstance(content, AsyncIterator):
        return StreamingResponse(content, response.status, headers)
    body = content if isinstance(content, bytes) else json.dumps(content).encode()
    return Response(body, response.status, headers)
