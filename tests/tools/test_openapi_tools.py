import json
import socket
import threading
from contextlib import ExitStack, closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from remit import Refused
from remit.tools import ToolError
from remit.tools.answers import ServerError
from remit.tools.config import ToolSource
from remit.tools.sources import load_tools
from tests.support.billing_api import DOCUMENT


class Billing(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.server.seen.append((self.command, self.path, self.headers, body))
        then = json.loads(body).get("then", "") if body.startswith("{") else self.path.rpartition("/")[2]
        if then == "hang":
            self.server.release.wait()
        if then == "drop":
            return
        text = "{oops" if then == "garble" else json.dumps({"id": "i1", "auth": self.headers["Authorization"]})
        self.send_response(int(then) if then.isdigit() else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Location", "/elsewhere")
        self.send_header("Set-Cookie", "who=first")
        self.end_headers()
        self.wfile.write(text.encode())

    do_GET = do_POST = do_PUT = do_DELETE = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Billing) as server:
        server.seen, server.release = [], threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("BILLING_URL", f"http://127.0.0.1:{server.server_port}/v1/")
        monkeypatch.setenv("BILLING_AUTH", "s3cr3t-value")
        yield server
        server.release.set()
        server.shutdown()


@pytest.fixture
def load(tmp_path):
    def load(document=DOCUMENT, **entry):
        (tmp_path / "billing.yaml").write_text(document)
        service = {"spec": "billing.yaml", "url": "${BILLING_URL}", "headers": {"Authorization": "T ${BILLING_AUTH}"}}
        return stack.enter_context(closing(load_tools([ToolSource(openapi=service, **entry)], tmp_path)))

    with ExitStack() as stack:
        yield load


def test_only_a_get_is_a_read_and_loading_needs_no_secret(load):
    assert load().effects == ["void_invoice", "put_invoices_id", "create_invoice", "charge", "upload"]
    assert load().specs["get_invoice"].kind == "read"
    assert load(effects={"get_invoice": None}).specs["get_invoice"].kind == "effect"
    assert list(load(only=["charge"], prefix="billing_").specs) == ["billing_charge"]


def test_parameters_and_body_make_one_closed_schema(load):
    specs = load().specs
    assert specs["create_invoice"].parameters == {
        "type": "object",
        "required": ["amount"],
        "additionalProperties": False,
        "properties": {
            "amount": {"type": "integer", "exclusiveMinimum": 0, "maximum": 2.0**63},
            "then": {"type": ["string", "null"]},
            "replaces": {},
        },
    }
    assert set(specs["get_invoice"].parameters["properties"]) == {"id", "tag", "X-Note"}
    assert set(specs["put_invoices_id"].parameters["properties"]) == {"id", "body"}
    assert "amount" in specs["get_invoice"].returns["properties"]


def test_an_effect_carries_its_operation_id_and_secrets_do_not_come_back(load, server):
    create = load().get("create_invoice")
    assert create.send({"amount": 5}, "op1").result() == {"id": "i1", "auth": "T ${BILLING_AUTH}"}
    assert "s3cr3t" not in str(create.send({"then": "401"}, "op2").exception())
    (method, path, headers, body), second = server.seen
    assert (method, path, body) == ("POST", "/v1/invoices", '{"amount": 5}')
    assert (headers["Idempotency-Key"], headers["Authorization"]) == ("op1", "T s3cr3t-value")
    assert "Cookie" not in second[2]


def test_a_refusal_is_told_from_an_unknown_outcome_and_nothing_is_sent_twice(load, server):
    create = load().get("create_invoice")
    refused = ["400", "401", "403", "404", "422", "429"]
    unknown = ["303", "307", "408", "409", "500", "503", "drop"]
    errors = {then: create.send({"then": then}, "op").exception() for then in refused + unknown}
    assert all(errors.values())
    assert [then for then, error in errors.items() if isinstance(error, Refused)] == refused
    assert len(server.seen) == len(errors)


def test_no_connection_and_a_missing_secret_are_refusals(load, server, monkeypatch):
    create = load().get("create_invoice")
    with socket.socket() as unopened:
        unopened.bind(("127.0.0.1", 0))
        monkeypatch.setenv("BILLING_URL", f"http://127.0.0.1:{unopened.getsockname()[1]}")
        assert isinstance(create.send({}, "op").exception(), Refused)
    monkeypatch.delenv("BILLING_AUTH")
    with pytest.raises(Refused, match="BILLING_AUTH is not set"):
        create.send({}, "op").result()


def test_a_read_gives_up_at_its_timeout_but_an_effects_late_answer_arrives(load, server):
    tools = load(timeout=0.4)
    late = tools.get("create_invoice").send({"then": "hang"}, "op")
    assert isinstance(tools.get("get_invoice").send({"id": "hang"}, "").exception(), TimeoutError)
    server.release.set()
    assert late.result()["id"] == "i1"


def test_a_missing_thing_reads_as_null_and_broken_json_is_no_answer(load, server):
    tools = load()
    assert tools.read("get_invoice", {"id": "404"}) is None
    assert isinstance(tools.get("create_invoice").send({"then": "garble"}, "op").exception(), ServerError)
    for broken in ("garble", "500", "403"):
        assert tools.get("get_invoice").send({"id": broken}, "").exception()


def test_arguments_stay_text(load, server):
    tools = load()
    tools.read("get_invoice", {"id": "a?b#%2e${BILLING_URL}", "tag": ["x&y=1", "z"]})
    tools.get("charge").send({"note": "a&b"}, "op").result()
    assert server.seen[0][1] == "/v1/invoices/a%3Fb%23%252e%24%7BBILLING_URL%7D?tag=x%26y%3D1&tag=z"
    assert server.seen[1][3] == "note=a%26b"
    for args in ({"id": ".."}, {"id": ""}, {"id": "a/b"}, {"id": "a\\b"}, {"id": "a", "X-Note": "a\r\nB: c"}):
        with pytest.raises(Refused):
            tools.read("get_invoice", args)
    assert len(server.seen) == 2


def test_lookup_and_undo_are_calls_of_other_operations(load, server):
    lookup = {"call": "get_invoice", "with": {"id": "operation_id"}, "found": "answer == null ? null : answer.id"}
    undo = {"call": "void_invoice", "with": {"id": "result.id"}}
    create = load(effects={"create_invoice": {"lookup": lookup, "undo": undo}}).get("create_invoice")
    assert (create.lookup({}, "404").result(), create.lookup({}, "op").result()) == (None, "i1")
    create.undoer.send({}, "undo-op", {"id": "i1"}).result()
    method, path, headers, _ = server.seen[-1]
    assert (method, path, headers["Idempotency-Key"]) == ("DELETE", "/v1/invoices/i1", "undo-op")
    assert isinstance(create.undoer.send({}, "undo-op", {}).exception(), Refused)


def declaring(**declared):
    return {"effects": {"charge": declared}}


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ({"reads": ["get_invoce"]}, "did you mean `get_invoice`"),
        ({"effects": {"chrage": {}}}, "did you mean `charge`"),
        ({"effects": {"upload": {}}}, "image/png"),
        (declaring(sensitive=["not"]), "did you mean `note`"),
        (declaring(operation_id="key"), "no argument `key`"),
        (declaring(refused_when="eror == ''"), "eror"),
        (declaring(lookup={"call": "void_invoice"}), "list it under `reads`"),
        (declaring(undo={"call": "get_invoice"}), "must be an effect"),
        (declaring(undo={"call": "void_invoice"}), "needs `id`"),
        (declaring(undo={"call": "void_invoice", "with": {"id": "reslt.id"}}), "reslt"),
        ({"document": "swagger: '1.2'"}, "not an OpenAPI 3"),
        ({"document": "a: [\n"}, "not YAML"),
        ({"document": "openapi: 3.1.0\npaths: {}\npaths: {}"}, "already on line 2"),
        ({"document": "openapi: 3.1.0\npaths: [1]"}, "not valid OpenAPI"),
        (declaring(committed_when="anser.ok"), "anser"),
        ({"pages": {"get_invoce": "link"}}, "did you mean `get_invoice`"),
        ({"pages": {"charge": "link"}}, "list it under `reads`"),
        ({"pages": {"get_invoice": {"next": "header.next"}}}, "did you mean `headers`"),
    ],
)
def test_a_wrong_entry_is_explained(load, entry, said):
    with pytest.raises(ToolError) as caught:
        load(**entry)
    assert said in f"{caught.value.message} {caught.value.help}"
