"""A notification service on loopback, which keeps what it is sent."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Inbox:
    def __init__(self):
        self.messages = []
        self.hosts = []
        self.header_names = ""
        self.statuses = []
        """Those of the next answers; after them, 200."""
        self.answering = threading.Event()
        self.answering.set()
        inbox = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                inbox.hosts.append(self.headers["Host"])
                inbox.header_names += " ".join(self.headers).lower()
                inbox.messages.append(
                    json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                )
                inbox.answering.wait()
                self.send_response(inbox.statuses.pop(0) if inbox.statuses else 200)
                self.send_header("Location", "/elsewhere")
                self.send_header("Content-Length", "0")
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        self.address = f"ntfy://127.0.0.1:{self.port}/secret-topic?mode=private"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.answering.set()
        self._server.shutdown()
        self._server.server_close()
