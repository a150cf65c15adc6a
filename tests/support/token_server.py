"""A small OAuth token endpoint on loopback."""

import base64
import json
import secrets
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote_plus

CLIENT, SECRET, REFRESH_TOKEN = "billing-app", "s3cr+t/of the=app", "the-first-refresh-token"


class TokenServer(ThreadingHTTPServer):
    """Use it in a `with`. A stand-in service asks `accepts(header)`; `revoke()` ends every access token."""

    def __init__(self, *, secret_in=("header", "body"), expires_in=3600, rotates=False):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/token"
        self.secret_in = secret_in  # of "header", "unencoded header", "body" and "nowhere"
        self.expires_in, self.rotates = expires_in, rotates
        self.requests, self.issued, self.valid = [], [], set()
        self.refresh_tokens = {REFRESH_TOKEN}
        self.answers = []  # (status, body), given first
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def settings(self, **changes):
        return {"token_url": self.url, "client_id": CLIENT, "client_secret": SECRET} | changes

    def accepts(self, authorization):
        return authorization in {f"Bearer {token}" for token in self.valid}

    def revoke(self):
        self.valid.clear()

    def answer(self, form, authorization):
        self.requests.append(form)
        if self.answers:
            return self.answers.pop(0)
        basic = tuple(base64.b64decode(authorization.removeprefix("Basic ")).decode().split(":", 1))
        is_client = {
            "header": tuple(map(unquote_plus, basic)) == (CLIENT, SECRET),
            "unencoded header": basic == (CLIENT, SECRET),
            "body": (form.get("client_id"), form.get("client_secret")) == (CLIENT, SECRET),
            "nowhere": form.get("client_id") == CLIENT,
        }
        if not any(is_client[place] for place in self.secret_in):
            return 401, {"error": "invalid_client", "error_description": f"{form} {authorization}"}
        answer = {"access_token": secrets.token_urlsafe(), "token_type": "Bearer"}
        if form["grant_type"] == "refresh_token":
            if form["refresh_token"] not in self.refresh_tokens:
                return 400, {"error": "invalid_grant"}
            if self.rotates:
                answer["refresh_token"] = secrets.token_urlsafe()
                self.refresh_tokens ^= {form["refresh_token"], answer["refresh_token"]}
        self.issued.append(answer["access_token"])
        self.valid.add(answer["access_token"])
        return 200, answer | ({} if self.expires_in is None else {"expires_in": self.expires_in})


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["content-length"])).decode()))
        status, body = self.server.answer(form, self.headers.get("authorization", ""))
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("location", "/elsewhere")
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *_):
        pass
