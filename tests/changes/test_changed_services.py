"""A server's tool that has gained an optional parameter, as in a new OpenAPI document."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from remit.reports.stranding import survey

FIELDS = {"account": {"type": "string"}, "amount": {"type": "number"}, "speed": {"type": "string", "default": "slow"}}


@pytest.fixture
def service():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.bodies.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.bodies = []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def describe(bank, service, fields):
    body = {"content": {"application/json": {"schema": {"type": "object", "properties": fields}}}}
    operation = {"operationId": "pay", "requestBody": body, "responses": {"204": {"description": "paid"}}}
    servers = [{"url": f"http://127.0.0.1:{service.server_port}"}]
    bank.set("api.json", json.dumps({"openapi": "3.1.0", "servers": servers, "paths": {"/pay": {"post": operation}}}))


@pytest.mark.parametrize(("changed", "is_sent"), [("note", True), ("speed", False)])
def test_a_new_parameter_is_left_out_and_a_new_default_is_not_trusted(changed, is_sent, bank, driver, service):
    describe(bank, service, FIELDS)
    bank.edit("tools.py", "def pay(", "def pay_here(")
    bank.edit("remit.yaml", "tools:\n", "tools:\n  - openapi: {spec: api.json}\n")
    bank.spec("top", "Ask desk to check.", "Pay.")
    run = bank.run()
    describe(bank, service, FIELDS | {changed: {"type": "string", "default": "fast"}})

    assert bool(survey(driver.reopen()).stranded) != is_sent
    assert (driver.decide(run, "approve", "lea").exit == "complete") == is_sent
    assert service.bodies == [{"account": "A", "amount": 100}] * is_sent
