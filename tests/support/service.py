"""A stand-in HTTP service on loopback, whose answers a test chooses."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit


class Seen(NamedTuple):
    method: str
    target: str
    headers: dict
    body: str

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))


class Raw(NamedTuple):
    media_type: str
    text: str | bytes


class Service(ThreadingHTTPServer):
    """`answer` gives a status, a body and headers. A body is JSON, unless it is `Raw`; None is none at all."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.seen = []
        self.answer = lambda request: (200, {}, {})
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def answers(self, status, body=None, headers=None):
        self.answer = lambda request: (status, body, headers or {})


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.server.seen.append(request := Seen(self.command, self.path, self.headers, body))
        status, body, headers = self.server.answer(request)
        raw = body if body is None or isinstance(body, Raw) else Raw("application/json", json.dumps(body))
        self.send_response(status)
        for name, value in (({"Content-Type": raw.media_type} if raw else {}) | headers).items():
            self.send_header(name, value)
        self.end_headers()
        content = raw.text if raw else b""
        self.wfile.write(content.encode() if isinstance(content, str) else content)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = respond

    def log_message(self, *_):
        pass


def document(method="get", path="/things", **operation):
    """With one operation, `it`."""
    return {"openapi": "3.0.3", "paths": {path: {method: {"operationId": "it", **operation}}}}


def parameter(name, place="query", schema=None, **details):
    return {"name": name, "in": place, "schema": schema or {}, **details}


def content(schema, media_type="application/json", **details):
    return {"content": {media_type: {"schema": schema, **details}}}
