import json
import re
import socket
import threading
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller

from remit.worker.delivering import OutboxSender
from tests.support.driver import Driver


class Mailbox:
    def __init__(self):
        self.messages, self.recipients, self.refusals = [], [], []
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.server = None

    def serve(self, **options):
        if self.server:
            self.server.stop()
        self.server = Controller(self, hostname="127.0.0.1", port=self.port, server_hostname="mail.test", **options)
        self.server.start()

    async def handle_DATA(self, server, session, envelope):
        if self.refusals:
            return self.refusals.pop()
        self.recipients += envelope.rcpt_tos
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        data = json.loads(body or "{}")
        self.server.calls.append(SimpleNamespace(path=self.path, headers=self.headers, body=body, **data))
        self.send_response(self.server.statuses.pop() if self.server.statuses else 200)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    do_GET = do_POST

    def log_message(self, *_):
        pass


@pytest.fixture
def documented():
    """The page's first example in each language, and the one of `oauth`."""
    page = (Path(__file__).parents[2] / "docs/notifications.md").read_text()
    examples = re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL)
    return dict(reversed(examples)) | {"oauth": next(text for _, text in examples if "oauth:" in text)}


@pytest.fixture
def mailbox():
    mailbox = Mailbox()
    mailbox.serve()
    yield mailbox
    mailbox.server.stop()


@pytest.fixture
def hook(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.calls, server.statuses = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("CHAT_WEBHOOK_URL", f"http://127.0.0.1:{server.server_port}/hidden-path")
        monkeypatch.setenv("CHAT_WEBHOOK_SECRET", "hidden-key")
        monkeypatch.setenv("no_proxy", "*")
        yield server
        server.shutdown()


@pytest.fixture
def notifying(shop_files, documented, mailbox, hook):
    """The shop, set up as the page shows, with its servers on loopback."""
    local = documented["yaml"].replace("smtp.example.com", f"127.0.0.1\n    port: {mailbox.port}\n    security: none")
    shop_files.change("remit.yaml", "roles:\n  finance: [ana, ben, cy]\n  support: [sam, sue]\n", local)
    return shop_files


@pytest.fixture
def driver(notifying, monkeypatch):
    driver = Driver(notifying, monkeypatch)
    yield driver
    driver.close()


@pytest.fixture
def deliver(driver):
    return lambda: OutboxSender(driver.deps, driver.deps.settings.notifications).deliver_due()
