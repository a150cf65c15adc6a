"""A small OpenID Connect provider on loopback. It signs in whoever its `claims` name."""

import base64
import hashlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import ECKey

CLIENT, SECRET = "remit", "between-us"


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = self.signing_key = new_key()
        self.claims, self.asked, self.metadata = {}, {}, {}
        self.userinfo = (200, {"sub": "1"})
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def id_token(self):
        now = int(time.time())
        standard = {"iss": self.url, "aud": CLIENT, "sub": "1", "iat": now, "exp": now + 60}
        claims = standard | {"nonce": self.asked["nonce"]} | self.claims
        return jwt.encode({"alg": "ES256", "kid": "only"}, claims, self.signing_key)


def new_key():
    return ECKey.generate_key("P-256", {"kid": "only"})


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, url = self.server, urlsplit(self.path)
        if url.path == "/authorize":
            provider.asked = dict(parse_qsl(url.query))
            back = urlencode({"code": "granted", "state": provider.asked["state"]})
            self.answer(302, {}, location=f"{provider.asked['redirect_uri']}?{back}")
        elif url.path == "/userinfo":
            self.answer(*provider.userinfo if self.headers["authorization"] == "Bearer a" else (401, {}))
        elif url.path == "/keys":
            self.answer(200, {"keys": [provider.key.as_dict(private=False)]})
        else:
            paths = {
                "authorization_endpoint": "/authorize",
                "token_endpoint": "/token",
                "jwks_uri": "/keys",
                "userinfo_endpoint": "/userinfo",
                "issuer": "",
            }
            found = {name: provider.url + path for name, path in paths.items()}
            self.answer(200, found | {"id_token_signing_alg_values_supported": ["ES256"]} | provider.metadata)

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["content-length"])).decode()))
        challenge = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).rstrip(b"=")
        is_client = self.headers["authorization"] == "Basic " + base64.b64encode(f"{CLIENT}:{SECRET}".encode()).decode()
        if is_client and form["code"] == "granted" and challenge.decode() == self.server.asked["code_challenge"]:
            self.answer(200, {"access_token": "a", "token_type": "Bearer", "id_token": self.server.id_token()})
        else:
            self.answer(400, {"error": "invalid_grant"})

    def answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"content-type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
