"""One try at a request, within a deadline and a size, whatever the server does."""

import asyncio
import os
import ssl
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import aclosing, suppress
from functools import partial

import httpx

from specdrift.judges.http.addresses import is_loopback
from specdrift.judges.http.replies import Reply, parse_json
from specdrift.model import VERSION
from specdrift.model.problems import Problem, SpecdriftError

MAX_REPLY_BYTES = 8 * 1024 * 1024

_HEADERS = {
    "user-agent": f"specdrift/{VERSION}",
    "content-type": "application/json",
    "accept": "application/json",
    "accept-encoding": "identity",  # a small compressed reply can unpack to any size
}
# A small local server drops connections that come at once, and TCP would wait a second.
_LOCAL_CONNECT_TIMEOUTS = (0.04, 0.08, 0.16)


class NoReplyError(Exception):
    """Its text completes a sentence that starts with the server's address."""


class TimedOutError(NoReplyError):
    pass


class UnreadableError(NoReplyError):
    pass


class CertificateError(NoReplyError):
    def problem(self, url: str) -> Problem:
        """No outage: it will not pass, so it must not be waved through as one."""
        hint = (
            "Check the address. If your network inspects TLS, or the server has a private"
            " authority, add that authority to the system's certificates or to SSL_CERT_FILE."
        )
        return Problem("config", f"{url} {self}.", hint)


def bearer(key: str | None) -> dict[str, str]:
    return {"authorization": f"Bearer {key}"} if key else {}


class Connection:
    """It follows no redirect, which could carry a key to another host."""

    def __init__(self, base_url: str, on_sent: Callable[[], None] = lambda: None) -> None:
        self._base_url = base_url
        self._on_sent = on_sent
        is_local, is_secure = is_loopback(base_url), base_url.lower().startswith("https:")
        self._connect_timeouts = _LOCAL_CONNECT_TIMEOUTS if is_local and not is_secure else ()
        # Certificates are slow to load, so plain HTTP gets a context that trusts nobody.
        tls = _trusted_certificates() if is_secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        # Loopback goes to no proxy, whose loopback is not ours.
        self._new_client = partial(httpx.AsyncClient, verify=tls, trust_env=not is_local)
        try:
            # One for each request that is out. A single client scans its whole pool for every
            # request, which at 64 connections costs five times the CPU.
            self._idle = [self._new_client()]
        except (ImportError, OSError, ValueError, httpx.InvalidURL) as error:
            # The error's text is not shown, since it may hold the proxy's password.
            raise SpecdriftError(
                "usage",
                f"The environment's proxy settings cannot be used ({type(error).__name__}).",
                "Check HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and NO_PROXY."
                " A SOCKS proxy needs httpx[socks].",
            ) from error

    async def exchange(
        self, path: str, body: bytes | None, headers: Mapping[str, str], timeout: float
    ) -> Reply:
        """A POST, or with no body a GET."""
        client = self._idle.pop() if self._idle else self._new_client()
        try:
            # httpx's own timeouts start again with every byte, so a drip would outlast them.
            async with asyncio.timeout(timeout):
                for seconds in self._connect_timeouts:
                    with suppress(httpx.ConnectTimeout):
                        return await self._exchange(client, path, body, headers, seconds)
                return await self._exchange(client, path, body, headers, None)
        except (TimeoutError, httpx.TimeoutException):
            raise TimedOutError(f"did not answer in {timeout:.2g} seconds") from None
        except (httpx.ConnectError, httpx.ProxyError, UnicodeError) as error:
            raise _unreachable(error) from error
        except (httpx.HTTPError, httpx.InvalidURL, OSError) as error:
            raise NoReplyError("broke off, or does not speak HTTP") from error
        finally:
            self._idle.append(client)

    async def close(self) -> None:
        while self._idle:
            await self._idle.pop().aclose()

    async def _exchange(
        self,
        client: httpx.AsyncClient,
        path: str,
        body: bytes | None,
        headers: Mapping[str, str],
        connect_timeout: float | None,
    ) -> Reply:
        # Not the client's `build_request`, which would send a server's cookies back.
        request = httpx.Request(
            "GET" if body is None else "POST",
            self._base_url + path,
            content=body,
            headers={**_HEADERS, **headers},
            extensions={"trace": self._trace, "timeout": {"connect": connect_timeout}},
        )
        async with aclosing(await client.send(request, stream=True)) as response:
            if response.headers.get("content-encoding", "identity") != "identity":
                raise UnreadableError("compressed its reply, though it was asked not to")
            received = bytearray()
            async for chunk in response.aiter_bytes():
                received += chunk
                if len(received) > MAX_REPLY_BYTES:
                    raise UnreadableError(f"sent a reply of over {MAX_REPLY_BYTES >> 20} MB")
        # A response and its stream refer to each other, and the command runs with no collector.
        del response.stream
        content = bytes(received)
        return Reply(response.status_code, response.headers, content, parse_json(content))

    async def _trace(self, event: str, details: object) -> None:
        if event == "http11.send_request_body.complete":
            self._on_sent()


def _trusted_certificates() -> ssl.SSLContext:
    """Those that the environment names, or else the system's."""
    file, folder = os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR")
    if file or folder:
        try:
            return ssl.create_default_context(cafile=file or None, capath=folder or None)
        except OSError as error:
            why = "it holds none" if isinstance(error, ssl.SSLError) else error.strerror
            raise SpecdriftError(
                "config",
                f"No certificates can be read from {file}, which SSL_CERT_FILE names: {why}.",
                "Point it at a PEM file, or unset it to use the system's certificates.",
            ) from error
    if sys.platform == "linux" and ssl.get_default_verify_paths().cafile:
        # truststore would use the same file, but parse it again for every connection.
        return ssl.create_default_context()
    import truststore

    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _unreachable(error: Exception) -> NoReplyError:
    for cause in _causes(error):
        if isinstance(cause, ssl.SSLCertVerificationError):
            why = cause.verify_message.rstrip(".")
            return CertificateError(f"has a certificate that is not trusted ({why})")
        if isinstance(cause, ConnectionRefusedError):
            return NoReplyError("cannot be reached (nothing listens there)")
    return NoReplyError(f"cannot be reached ({str(error) or 'the connection was closed'})")


def _causes(error: BaseException) -> Iterator[BaseException]:
    """httpx wraps the system's error, or a group of them if the host has several addresses."""
    yield error
    if isinstance(error, ExceptionGroup):
        for member in error.exceptions:
            yield from _causes(member)
    elif cause := error.__cause__ or error.__context__:
        yield from _causes(cause)
