"""A proxy in front of the real test server, which records requests and injects faults."""

import json
import threading
from dataclasses import dataclass
from email.message import Message
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    method: str
    path: str
    headers: Message
    body: bytes
    port: int

    def forward(self, body=None):
        """The real server's status and answer."""
        connection = HTTPConnection("127.0.0.1", self.port)
        headers = {"content-type": self.headers["content-type"]}
        connection.request(self.method, self.path, (body or self.body) or None, headers)
        with connection.getresponse() as answer:
            status, content = answer.status, json.load(answer)
        connection.close()
        return status, content


class Proxy:
    def __init__(self, port, tls=None):
        self.requests, self._faults, self._lock = [], [], threading.Lock()
        proxy = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                body = self.rfile.read(int(self.headers.get("content-length", 0)))
                reply = proxy._reply(Request(self.command, self.path, self.headers, body, port))
                if reply:
                    status, content = reply
                    is_page = isinstance(content, str)
                    self.send_response(status)
                    self.send_header("content-type", "text/html" if is_page else "application/json")
                    self.end_headers()
                    self.wfile.write((content if is_page else json.dumps(content)).encode())

            do_GET = do_POST = do_PUT = do_DELETE = answer

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def fault(self, part, reply, times=1000):
        """Answer requests whose path holds `part` with ``reply(request)``: a status and its content, or
        None to drop the connection."""
        self._faults += [(part, reply)] * times

    def sent(self, part):
        return [request for request in self.requests if part in request.path]

    def _reply(self, request):
        with self._lock:
            self.requests.append(request)
            fault = next((fault for fault in self._faults if fault[0] in request.path), None)
            if fault:
                self._faults.remove(fault)
        return fault[1](request) if fault else request.forward()
