"""What runs in the namespace: the scripted model, and then the command that talks to it.

Its argument is a JSON file with the command, its environment, the replies and where to record.
"""

import json
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.agents import wires

PORT = 8400  # nothing else listens in a new namespace


class ScriptedModel(ThreadingHTTPServer):
    """Gives each reply in turn, and the last one from then on. A number is an HTTP error."""

    def __init__(self, replies):
        super().__init__(("127.0.0.1", PORT), _Handler)
        self.replies = replies
        self.requests = []
        self._lock = threading.Lock()

    def respond(self, path, body):
        with self._lock:
            reply = self.replies[0]
            response = wires.answer(path, body, "" if isinstance(reply, int) else reply)
            if response is None:
                return 404, "application/json", "{}"
            self.requests.append({"path": path, "body": body})
            self.replies = self.replies[1:] or self.replies
        if isinstance(reply, int):
            error = {"code": reply, "message": self.RequestHandlerClass.responses[reply][0]}
            return reply, "application/json", json.dumps({"error": error})
        return 200, *response


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._send(*self.server.respond(self.path, body))

    def do_GET(self):
        self._send(404, "application/json", "{}")

    def _send(self, status, content_type, text):
        data = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def main(job):
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("This namespace has more than loopback, so nothing is run in it.")
    subprocess.run([job["ip"], "link", "set", "lo", "up"], check=True)
    model = ScriptedModel(job["replies"])
    threading.Thread(target=model.serve_forever, daemon=True).start()
    status = subprocess.run(job["command"], cwd=job["folder"], env=job["env"]).returncode
    Path(job["record"]).write_text(json.dumps(model.requests))
    return status


if __name__ == "__main__":
    sys.exit(main(json.loads(Path(sys.argv[1]).read_text())))
