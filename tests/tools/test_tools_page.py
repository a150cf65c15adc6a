import re
import sys
from contextlib import closing
from pathlib import Path

from remit.project import Project
from tests.support.billing_api import DOCUMENT

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "tools.md").read_text(encoding="utf-8")
PYTHON, MCP, OPENAPI = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)


def tools_from(folder, configuration):
    (folder / "remit.yaml").write_text(configuration)
    return closing(Project.find(folder).tools)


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
