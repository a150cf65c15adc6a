import socket
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import psutil
import pytest

from remit import Refused
from remit.tools import ToolError
from remit.tools.answers import ServerError
from remit.tools.config import ToolSource
from remit.tools.sources import load_tools

SERVER = [sys.executable, str(Path(__file__).parents[1] / "support" / "mcp_shop.py")]
PAY = {
    "operation_id": "key",
    "lookup": {"call": "find_payment", "with": {"key": "operation_id"}},
    "undo": {"call": "void", "with": {"key": "result.key"}, "idempotent": True},
    "refused_when": "error.contains('declined')",
    "changes": ["payments"],
    "settle": 2,
}


def shop_at(server, folder, pay=PAY):
    source = {"mcp": server, "reads": ["find_payment", "about"], "effects": {"pay": pay}}
    return closing(load_tools([ToolSource.model_validate(source)], folder))


def stdio(folder):
    return {"command": [*SERVER, str(folder)], "env": {"SHOP_AUTH": "${SHOP_AUTH}"}}


@contextmanager
def http(folder):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        process = subprocess.Popen([*SERVER, str(folder), str(listener.fileno())], pass_fds=[listener.fileno()])
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
    try:
        yield {"url": url, "headers": {"Authorization": "Bearer ${SHOP_AUTH}"}}
    finally:
        process.kill()
        process.wait()


@pytest.fixture(scope="module", autouse=True)
def secrets():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHOP_AUTH", "s3cr3t-value")
        patch.setenv("OTHER_SECRET", "not-for-the-shop")
        yield


@pytest.fixture(scope="module", params=["stdio", "http"])
def shop(request, secrets, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    if request.param == "stdio":
        with shop_at(stdio(folder), folder) as tools:
            yield tools
    else:
        with http(folder) as server, shop_at(server, folder) as tools:
            yield tools


def test_a_servers_hints_make_nothing_a_read_or_idempotent(shop):
    wipe = shop.specs["wipe"]
    assert (wipe.irreversible, wipe.recovery.idempotent, wipe.changes) == (True, False, None)
    assert shop.specs["find_payment"].kind == "read"


def test_declarations_are_pinned_and_the_operation_id_is_hidden(shop):
    pay = shop.specs["pay"]
    assert set(pay.parameters["properties"]) == {"amount", "then"}
    assert (pay.parameters["required"], pay.parameters["additionalProperties"]) == (["amount"], False)
    assert (pay.recovery.lookup, pay.recovery.settle, pay.undo.idempotent) == (True, 2, True)


def test_an_effect_is_sent_found_and_undone(shop):
    pay, args = shop.get("pay"), {"amount": 5}
    assert pay.lookup(args, "one").result() is None
    receipt = pay.send(args, "one").result()
    assert receipt == pay.lookup(args, "one").result() == {"key": "one", "amount": 5}
    pay.undoer.send(args, "undo-one", receipt).result()
    assert shop.read("find_payment", {"key": "one"}) is None


def test_an_error_is_a_refusal_only_where_that_is_declared(shop):
    assert isinstance(shop.get("pay").send({"amount": 0}, "two").exception(), Refused)
    assert isinstance(shop.get("pay").send({"amount": 1, "then": "fail"}, "two").exception(), ServerError)
    assert shop.read("find_payment", {"key": "two"})["amount"] == 1


def test_a_value_that_is_only_text_stays_text(shop):
    assert shop.get("wipe").send({}, "three").result() == "wiped"


def test_one_process_is_kept_replaced_when_it_dies_and_ended_on_close(tmp_path):
    with shop_at(stdio(tmp_path), tmp_path, PAY | {"timeout": 60}) as shop:
        first = shop.read("about", {})
        assert first == shop.read("about", {}) == {"pid": first["pid"], "token": "${SHOP_AUTH}", "other": None}
        with pytest.raises(ServerError, match=r"bad token \$\{SHOP_AUTH\}$"):
            shop.read("about", {"fail": True})

        assert isinstance(shop.get("pay").send({"amount": 1, "then": "die"}, "cut").exception(), ConnectionError)
        assert shop.get("pay").lookup({}, "cut").result() == {"key": "cut", "amount": 1}

        (tmp_path / "upgraded").touch()
        psutil.Process(shop.read("about", {})["pid"]).kill()
        assert shop.get("pay").send({"amount": 2}, "after").result()["amount"] == 2
        with pytest.raises(Refused, match="changed or removed"):
            shop.get("wipe").send({}, "gone").result()
        last = shop.read("about", {})["pid"]
    assert not psutil.pid_exists(last)


def test_over_http_a_late_answer_arrives_a_cut_is_unknown_and_no_server_is_a_refusal(tmp_path):
    with http(tmp_path) as server:
        with pytest.raises(ToolError, match="can't connect"):
            shop_at({"url": server["url"]}, tmp_path)
        with shop_at(server, tmp_path, PAY | {"timeout": 0.5}) as shop:
            assert shop.get("pay").send({"amount": 1, "then": "dawdle"}, "late").result()["key"] == "late"
            assert isinstance(shop.get("pay").send({"amount": 1, "then": "die"}, "cut").exception(), ConnectionError)
            assert isinstance(shop.get("pay").send({"amount": 1}, "never").exception(), Refused)


@pytest.mark.parametrize(
    ("server", "message"),
    [
        ({"command": ["./no-such-program"]}, "No such file"),
        ({"command": [sys.executable, "-c", "raise SystemExit('no licence')"]}, "it said: no licence"),
        ({"url": "${NO_SUCH_VARIABLE}"}, "NO_SUCH_VARIABLE is not set"),
    ],
)
def test_a_server_that_does_not_start_is_explained(tmp_path, server, message):
    with pytest.raises(ToolError, match=message):
        shop_at(server, tmp_path)
