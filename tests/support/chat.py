"""A scripted OpenAI-compatible chat server on loopback."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Raw(NamedTuple):
    status: int
    body: bytes = b"{}"
    headers: tuple = ()


def verdict(word, reasoning="Because of the code."):
    return json.dumps({"reasoning": reasoning, "verdict": word})


def calls(*wanted):
    """An assistant's message that calls tools, each given as its name and arguments."""
    functions = [{"name": name, "arguments": json.dumps(given)} for name, given in wanted]
    listed = [{"id": f"c{n}", "type": "function", "function": f} for n, f in enumerate(functions)]
    return {"role": "assistant", "content": None, "tool_calls": listed}


class ChatServer(ThreadingHTTPServer):
    """A reply is a text, a whole message, a `Raw`, or a function of the request that gives one."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.flags = ("--reasoner-url", self.url, "--reasoner-model", "scripted")
        self.requests, self.headers, self.paths = [], [], []
        self.stopped = threading.Event()
        self.script(verdict("pass"))
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def script(self, *replies):
        """They are given in turn, and the last is repeated."""
        self._replies = list(replies)

    def next_reply(self, request):
        reply = self._replies.pop(0) if len(self._replies) > 1 else self._replies[0]
        return reply(request) if callable(reply) else reply

    def count(self, request):
        """The `prompt_tokens` of a reply. A test may put its own in place."""
        return len(json.dumps(request)) // 2

    def hang(self, _request):
        self.stopped.wait()
        return ""

    @property
    def tool_results(self):
        return [m["content"] for m in self.requests[-1]["messages"] if m["role"] == "tool"]

    def __exit__(self, *_):
        self.stopped.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(request)
        self.server.headers.append(self.headers)
        self.server.paths.append(self.path)
        reply = self.server.next_reply(request)
        if not isinstance(reply, Raw):
            message = {"role": "assistant", "content": reply} if isinstance(reply, str) else reply
            choices, usage = [{"message": message}], {"prompt_tokens": self.server.count(request)}
            document = {"model": "scripted-1", "choices": choices, "usage": usage}
            reply = Raw(200, json.dumps(document).encode())
        with suppress(OSError):
            self.send_response(reply.status)
            for name, value in (("content-length", len(reply.body)), *reply.headers):
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.body)

    def log_message(self, *_):
        pass
