"""Connections, against servers that send exact bytes."""

import datetime
import json
import socket
import ssl
import threading
from contextlib import closing, contextmanager, suppress
from types import SimpleNamespace

import pytest

from specdrift.judges.systemone.judge import SystemOne
from specdrift.judges.systemone.providers import resolve_endpoint
from tests.support.asks import answer, ask, separate
from tests.support.replies import GOOD

BODY = json.dumps({"model": "jev-1.13.0", "answers": {"q": GOOD["noul"]}}).encode()
SIZED = b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(BODY), BODY)


@contextmanager
def raw_server(reply, replies_a_connection=1, tls=None, host="127.0.0.1"):
    """It gives its port, and the request lines of each connection."""
    connections = []

    def serve():
        while listener.fileno() >= 0:
            with suppress(OSError):
                client = listener.accept()[0]
                connections.append([])
                talk(tls.wrap_socket(client, server_side=True) if tls else client)

    def talk(client):
        with client:
            for _ in range(replies_a_connection):
                if request := client.recv(65_536):
                    connections[-1].append(request.split(b"\r\n")[0].decode())
                    while not request.endswith(b"}}}") and (request := client.recv(65_536)):
                        pass
                    client.sendall(reply)

    try:
        listener = socket.create_server(
            (host, 0), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError:
        pytest.skip(f"This machine has no {host}.")
    with listener:
        listener.settimeout(0.05)
        threading.Thread(target=serve, daemon=True).start()
        yield listener.getsockname()[1], connections


def at(port, origin="http://127.0.0.1"):
    return resolve_endpoint(None, "jev-1.13.0", f"{origin}:{port}")


@pytest.mark.parametrize(
    "reply",
    [
        b"HTTP/1.0 200 OK\r\n\r\n" + BODY,
        b"HTTP/1.1 100 Continue\r\n\r\n" + SIZED,
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n"
        % (len(BODY), BODY),
    ],
)
def test_each_framing_of_a_reply_is_read(reply):
    with raw_server(reply) as (port, _):
        assert answer(at(port), [ask()])[0].probability == 0.9


@pytest.mark.parametrize(
    "reply", [b"", b"SSH-2.0\r\n\r\n", SIZED[:-5], b"HTTP/1.1 200 OK\r\nX: " + b"x" * 200_000]
)
def test_a_broken_reply_is_an_outage(reply):
    with raw_server(reply) as (port, _):
        assert answer(at(port), [ask()])[0].kind == "unavailable"


def test_a_compressed_reply_is_not_unpacked():
    with raw_server(SIZED.replace(b"OK", b"OK\r\nContent-Encoding: gzip")) as (port, _):
        assert "compressed" in answer(at(port), [ask()])[0].message


def test_rounds_share_a_connection_and_a_closed_one_is_replaced():
    with raw_server(SIZED, 2) as (port, connections), closing(SystemOne(at(port), None)) as judge:
        assert [judge.answer([one])[one].probability for one in separate(3)] == [0.9] * 3
    assert [len(requests) for requests in connections] == [2, 1]


def test_a_server_that_is_down_says_so(mock):
    mock.stop()
    [problem] = answer(mock.endpoint(), [ask()])
    assert (problem.kind, problem.retryable) == ("unavailable", True)
    assert "nothing listens" in problem.message


def test_a_proxy_is_used_but_not_for_loopback(monkeypatch, mock):
    with raw_server(SIZED) as (port, connections):
        monkeypatch.setenv("HTTP_PROXY", f"127.0.0.1:{port}")
        assert answer(mock.endpoint(), [ask()])[0].probability == 0.95
        monkeypatch.setattr("specdrift.judges.http.connection.is_loopback", lambda url: False)
        assert answer(mock.endpoint(), [ask()])[0].probability == 0.9
    assert connections == [[f"POST {mock.url}/v1/systemone HTTP/1.1"]]


@pytest.fixture
def certificate(tmp_path):
    """For localhost, signed by itself, in one file with its key."""
    x509 = pytest.importorskip("cryptography.x509")
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=tests")
    years = datetime.datetime(2020, 1, 1), datetime.datetime(2120, 1, 1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, *years)
    names = x509.SubjectAlternativeName([x509.DNSName("localhost")])
    signed = builder.add_extension(names, critical=False).sign(key, hashes.SHA256())
    pem, form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    path = tmp_path / "localhost.pem"
    path.write_bytes(
        signed.public_bytes(pem) + key.private_bytes(pem, form, serialization.NoEncryption())
    )
    return path


def test_https_checks_the_certificate_and_its_name(certificate, monkeypatch):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    with raw_server(SIZED, tls=tls) as (port, connections):
        assert "not trusted" in answer(at(port, "https://localhost"), [ask()])[0].message
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert "not trusted" in answer(at(port, "https://127.0.0.1"), [ask()])[0].message
        assert not any(connections)
        assert answer(at(port, "https://localhost"), [ask()])[0].probability == 0.9


@pytest.mark.parametrize("store", ["openssl", "truststore"])
def test_an_untrusted_certificate_is_no_outage_and_is_not_retried(certificate, monkeypatch, store):
    if store == "truststore":
        monkeypatch.setattr("specdrift.judges.http.connection.sys", SimpleNamespace(platform=""))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    with raw_server(SIZED, tls=tls) as (port, connections):
        problems = answer(at(port, "https://localhost"), separate(3), concurrency=1)
    assert {(problem.kind, problem.retryable) for problem in problems} == {("config", False)}
    assert "SSL_CERT_FILE" in problems[0].hint
    assert len(connections) == 1


@pytest.mark.parametrize("content", [None, "no certificate"])
def test_an_unusable_certificate_file_is_named(tmp_path, monkeypatch, mock, content):
    path = tmp_path / "authority.pem"
    if content:
        path.write_text(content)
    monkeypatch.setenv("SSL_CERT_FILE", str(path))
    [problem] = answer(at(1, "https://localhost"), [ask()])
    assert (problem.kind, problem.retryable) == ("config", False)
    assert "SSL_CERT_FILE" in problem.message and str(path) in problem.message
    assert answer(mock.endpoint(), [ask()])[0].probability == 0.95


@pytest.mark.parametrize(
    ("host", "no_proxy", "is_direct"),
    [
        ("127.0.0.1", "127.0.0.1", True),
        ("localhost", "other.invalid, localhost:{port}", True),
        ("127.0.0.1", "127.0.0.1:{port}", True),
        ("127.0.0.1", "127.0.0.1:1", False),
        ("127.0.0.1", "other.invalid,*", True),
        ("[::1]", "::1", True),
        ("[::1]", "127.0.0.1", False),
    ],
)
def test_no_proxy_is_honoured_in_each_form(monkeypatch, host, no_proxy, is_direct):
    monkeypatch.setattr("specdrift.judges.http.connection.is_loopback", lambda url: False)
    address = "::1" if host == "[::1]" else "127.0.0.1"
    with raw_server(SIZED) as (proxy, proxied), raw_server(SIZED, host=address) as (port, direct):
        monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{proxy}")
        monkeypatch.setenv("NO_PROXY", no_proxy.format(port=port))
        assert answer(at(port, f"http://{host}"), [ask()])[0].probability == 0.9
    assert (bool(direct), bool(proxied)) == (is_direct, not is_direct)
