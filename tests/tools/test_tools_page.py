import json
import re
import sys
from contextlib import closing
from pathlib import Path

from remit import Refused
from remit.project import Project
from remit.tools.context import Origin
from remit.tools.python import tools_of
from tests.support.billing_api import DOCUMENT
from tests.support.token_server import CLIENT, SECRET, TokenServer

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "tools.md").read_text(encoding="utf-8")
SERVICES = (ROOT / "docs" / "services.md").read_text(encoding="utf-8")
PYTHON, OPENAPI, MCP, PAGES, COMMITTED, OAUTH = re.findall(r"```yaml\n(.*?)```", PAGE + SERVICES, re.DOTALL)


def tools_from(folder, configuration):
    (folder / "remit.yaml").write_text(configuration)
    return closing(Project.find(folder).tools)


def test_the_context_example_acts_for_the_principal():
    exec(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], example := {})
    tools_of([example["join"]])[0].send({}, "op", None, Origin("run", "eve")).result()
    assert example["members"] == {"eve"}


def test_the_python_example_pays_and_undoes(tmp_path):
    (tmp_path / "tools.py").write_text(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1])
    with tools_from(tmp_path, PYTHON) as tools:
        assert list(tools.specs) == ["total_paid", "send_payment"]
        payment, args = tools.get("send_payment"), {"account": "a", "amount": 0.1}
        receipt = payment.send(args, "op").result()
        assert (tools.read("total_paid", {"account": "a"}), payment.lookup(args, "op").result()) == (0.1, receipt)
        payment.undoer.send(args, "undo", receipt).result()
        assert tools.read("total_paid", {"account": "a"}) == 0


def test_the_mcp_example_pays(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_AUTH", "s3cr3t-value")
    command = f"{sys.executable}, {ROOT / 'tests/support/mcp_shop.py'}, ."
    with tools_from(tmp_path, MCP.replace("python, shop.py", command)) as tools:
        assert tools.get("pay").send({"amount": 1}, "op").result() == tools.get("pay").lookup({}, "op").result()
        assert (tmp_path / "op.json").exists()


def test_the_openapi_example_declares_an_undo(tmp_path):
    (tmp_path / "billing.yaml").write_text(DOCUMENT)
    with tools_from(tmp_path, OPENAPI) as tools:
        spec = tools.specs["create_invoice"]
        assert (spec.recovery.idempotent, spec.irreversible) == (True, False)


def describe(path, method, **parameters):
    def operation(name):
        return {"operationId": name, "parameters": [{"name": each, "in": "query"} for each in parameters[name]]}

    path.write_text(json.dumps({"openapi": "3.1.0", "paths": {f"/{n}": {method: operation(n)} for n in parameters}}))


def test_the_pages_example_reads_each_list_whole(tmp_path, service, monkeypatch):
    monkeypatch.setenv("SHOP_URL", service.url)
    describe(tmp_path / "shop.json", "get", list_teams=["page"], list_refunds=["starting_after"], list_orders=["page"])
    first, second = [{"id": 1}], [{"id": 2}]
    answers = {
        "/list_teams": (200, first, {"Link": "<?page=2>; rel=next"}),
        "/list_teams?page=2": (200, second, {}),
        "/list_refunds": (200, {"data": first, "has_more": True}, {}),
        "/list_refunds?starting_after=1": (200, {"data": second, "has_more": False}, {}),
        "/list_orders": (200, first, {}),
        "/list_orders?page=2": (200, second, {}),
        "/list_orders?page=3": (200, [], {}),
    }
    service.answer = lambda request: answers[request.target]
    with tools_from(tmp_path, PAGES) as tools:
        assert [tools.read(name, {}) for name in tools.specs] == [first + second] * 3


def test_the_committed_when_example_tells_a_refusal(tmp_path, service, monkeypatch):
    monkeypatch.setenv("CHAT_URL", service.url)
    describe(tmp_path / "chat.json", "post", post_message=[])
    service.answers(200, {"ok": False, "error": "channel_not_found"})
    with tools_from(tmp_path, COMMITTED) as tools:
        assert isinstance(tools.get("post_message").send({}, "op").exception(), Refused)


def test_the_oauth_example_sends_a_token(tmp_path, service, monkeypatch):
    (tmp_path / "billing.yaml").write_text(DOCUMENT)
    with TokenServer() as tokens, tools_from(tmp_path, OAUTH) as tools:
        for name, value in {
            "BILLING_URL": service.url,
            "TOKEN_URL": tokens.url,
            "ID": CLIENT,
            "SECRET": SECRET,
        }.items():
            monkeypatch.setenv(name, value)
        tools.get("create_invoice").send({"amount": 1}, "op").result()
        assert (tokens.accepts(service.seen[0].headers["Authorization"]), tokens.requests[0]["scope"]) == (
            True,
            "invoices",
        )
