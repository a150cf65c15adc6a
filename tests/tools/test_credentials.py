"""What is masked, and that a mask is never sent."""

import base64
import json
import logging
from contextlib import closing

import pytest
from pydantic import BaseModel

from remit import Refused, effect, read
from remit.cli.session import logs
from remit.ledger import record
from remit.tools import secrets
from remit.tools.config import McpServer, ToolSource
from remit.tools.python import tools_of
from remit.tools.secrets import hide_used, scrub, scrub_result
from remit.tools.sources import load_tools
from tests.support.driver import Driver
from tests.support.service import document, parameter
from tests.support.shop_project import call

VALUE = "q7Zp-41xk-Lm09"


@pytest.fixture(autouse=True)
def no_earlier_projects(monkeypatch):
    monkeypatch.setattr(secrets, "_uses", set())


@pytest.mark.parametrize(
    ("name", "masked"),
    [
        *((name, True) for name in ("STRIPE_KEY", "APIKEY", "PGPASSWORD", "DB_PASS", "GITHUB_PAT", "API_KEY_2")),
        *((name, True) for name in ("SHOP_AUTH", "VAULT_SECRET_ID", "slackToken", "MYSQL_PWD", "SLACK_TOKEN_USER")),
        *((name, False) for name in ("BILLING_URL", "TOKEN_URL", "API_KEY_ID", "SIGNING_KEY_FILE", "KEYBOARD")),
        *((name, False) for name in ("JIRA_PROJECT_KEY", "STRIPE_PUBLISHABLE_KEY", "AUTH_USER", "MONKEY", "AUTHOR")),
    ],
)
def test_a_variable_is_a_credential_by_its_name(monkeypatch, name, masked):
    monkeypatch.setenv(name, VALUE)
    assert scrub_result({"a": [f"is {VALUE}."]}) == {"a": [f"is ${{{name}}}." if masked else f"is {VALUE}."]}


@pytest.mark.parametrize(
    ("server", "masked"),
    [
        ({"url": "https://a.test", "headers": {"Authorization": "Bearer ${IT}"}}, True),
        ({"url": "https://a.test", "headers": {"X-Shop": "${IT}"}}, True),
        ({"url": "https://a.test", "headers": {"X-Api-Key": VALUE}}, True),
        ({"url": "https://me:${IT}@a.test"}, True),
        ({"url": "https://a.test/?api_key=${IT}"}, True),
        ({"url": "https://a.test", "oauth": {"token_url": "x", "client_id": "x", "client_secret": "${IT}"}}, True),
        ({"command": ["shop"], "env": {"SHOP": "${IT}"}}, True),
        ({"command": ["shop", "--token", "${IT}"]}, True),
        ({"command": ["shop", "--header", "Authorization: Bearer ${IT}"]}, True),
        ({"url": "https://a.test/${IT}?shop=${IT}"}, False),
        ({"url": "https://a.test", "headers": {"X-Tenant-Id": "${IT}", "Api-Version": "${IT}"}}, False),
        ({"url": "https://a.test", "oauth": {"token_url": "x", "client_id": "${IT}", "client_secret": "x"}}, False),
        ({"command": ["shop", "--repository", "${IT}"], "env": {"SHOP_REGION": "${IT}"}}, False),
    ],
)
def test_a_variable_is_a_credential_by_where_it_is_used(monkeypatch, server, masked):
    monkeypatch.setenv("IT", VALUE)
    hide_used(McpServer(**server).uses)
    assert (scrub_result(VALUE) != VALUE) == masked


def test_of_an_address_only_the_secret_part_is_masked(monkeypatch):
    monkeypatch.setenv("SHOP_URL", f"https://me:{VALUE}@shop.test/v1")
    monkeypatch.setenv("CHAT_WEBHOOK_URL", "https://chat.test/hooks/T01/x9y8z7")
    basic = base64.b64encode(f"me:{VALUE}".encode()).decode()
    assert scrub_result(["https://shop.test/v1/pay", VALUE, f"Basic {basic}", "POST /hooks/T01/x9y8z7"]) == [
        "https://shop.test/v1/pay",
        "${SHOP_URL:password}",
        "Basic ${SHOP_URL:password}",
        "POST ${CHAT_WEBHOOK_URL}",
    ]


@pytest.mark.parametrize("value", ["test", "postgres", "password", "12345678", "Development"])
def test_a_common_value_is_masked_only_where_it_is_labelled(monkeypatch, value):
    monkeypatch.setenv("DB_PASSWORD", value)
    ordinary = {"name": value, "key": value, "note": f"the {value} order", value: 1}
    assert scrub_result(ordinary) == ordinary
    labelled = {"password": value, "seen": f"Bearer {value}", "at": f"db://me:{value}@db"}
    assert value not in json.dumps(list(scrub_result(labelled).values()))
    assert scrub(f"{value} was wrong") == "${DB_PASSWORD} was wrong"


def test_a_service_s_link_comes_back_whole_and_its_token_does_not(api, service, monkeypatch):
    monkeypatch.setenv("BILLING_URL", service.url)
    monkeypatch.setenv("BILLING", VALUE)
    service.answer = lambda seen: (200, {"link": f"{service.url}/pay/7", "you": seen.headers["Authorization"]}, {})
    settings = {"url": "${BILLING_URL}", "headers": {"Authorization": "Bearer ${BILLING}"}}
    tools = api(document(parameters=[parameter("q")]), settings)

    assert tools.read("it", {}) == {"link": f"{service.url}/pay/7", "you": "Bearer ${BILLING}"}
    with pytest.raises(Refused, match=r"`q` holds \$\{BILLING\}"):
        tools.read("it", {"q": "use ${BILLING}"})
    tools.read("it", {"q": "${BILLING_URL} and *** are only text"})
    assert len(service.seen) == 2


def test_a_server_s_undo_is_refused_only_if_it_would_send_the_mask(api, service, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", VALUE)
    service.answers(200, {"id": "i1", "link": f"/x?t={VALUE}"})
    for field, calls in (("link", 1), ("id", 3)):
        undo = {"call": "it", "with": {"q": f"result.{field}"}}
        it = api(document("post", parameters=[parameter("q")]), effects={"it": {"undo": undo}}).get("it")
        failure = it.undoer.send({}, "2", it.send({}, "1").result()).exception()
        assert (isinstance(failure, Refused), len(service.seen)) == (field == "link", calls)


def test_a_python_undo_gets_what_it_needs_and_never_a_mask(monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", VALUE)
    given = []

    class ById(BaseModel):
        id: str

    class ByLink(BaseModel):
        link: str

    def by_model(result: ById):
        given.append(result.id)

    def by_link(result: ByLink):
        given.append(result.link)

    def undo_with(undo):
        @effect(undo=undo)
        def share():
            return {"id": "s1", "link": f"/x?t={VALUE}", "more": [{"auth": VALUE, "n": 1}]}

        (tool,) = tools_of([share])
        return tool.undoer.send({}, "2", tool.send({}, "1").result()).exception()

    assert undo_with(lambda result: given.append(json.dumps(result))) is undo_with(by_model) is None
    assert isinstance(undo_with(by_link), Refused)
    for undo in (lambda result: given.append(result["link"]), lambda result: given.append(result.get("link"))):
        assert "the result's `link` holds ${SHOP_TOKEN}" in str(undo_with(undo))
    assert given == ['{"id": "s1", "more": [{"n": 1}]}', "s1"]


def test_a_python_tool_s_secret_is_masked_from_the_environment_or_a_dotenv_file(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", VALUE)
    (tmp_path / ".env").write_text('export BANK_KEY="k3y 0f the bank" # live\nBANK_URL=https://bank.test\n')
    (tmp_path / "tools.py").write_text(
        "import os\nfrom remit import read\n@read\nasync def about():\n"
        "    return {os.environ['SHOP_TOKEN']: [b'k3y 0f the bank', 'https://bank.test']}\n"
    )
    with closing(load_tools([ToolSource(python="tools.py")], tmp_path)) as tools:
        assert tools.read("about", {}) == {"${SHOP_TOKEN}": ["${BANK_KEY}", "https://bank.test"]}
    assert scrub("bad key k3y 0f the bank") == "bad key ${BANK_KEY}"


def test_a_secret_is_masked_in_a_receipt_that_has_no_json_form(monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", VALUE * 4)

    @effect
    def pay():
        return {1: VALUE * 4, "1": None}

    @read
    def look(q: str):
        return q

    paying, looking = tools_of([pay, look])
    assert paying.send({}, "1").result() == "{1: '${SHOP_TOKEN}', '1': None}"
    assert isinstance(looking.send({"q": "Bearer [access token]"}, "").exception(), Refused)


def test_a_run_records_no_secret_and_sends_no_mask(shop_files, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", VALUE)
    with (shop_files.root / "tools.py").open("a") as file:
        file.write(
            "\n\nimport os\n\n@read\ndef whoami(fail: bool):\n"
            "    if fail:\n        raise ValueError(os.environ['SHOP_TOKEN'])\n    return os.environ['SHOP_TOKEN']\n"
        )
    shop_files.change("specs/refund.spec", "Permissions:\n", "Permissions:\n- May call `whoami`.\n")
    mail = call("send_email", order_id="A1", to="a1@example.com", body="It is ${SHOP_TOKEN}")
    with closing(Driver(shop_files, monkeypatch)) as driver:
        run = driver.run(script=[call("whoami", fail=False), call("whoami", fail=True), mail])
        recorded = "".join(entry.body for entry in driver.read(record.entries, run.id))
        receipts = driver.entries(run.id, "receipt")

    assert VALUE not in recorded
    assert (receipts[0]["result"], receipts[1]["error"]) == ("${SHOP_TOKEN}", "ValueError: ${SHOP_TOKEN}")
    assert (receipts[2]["outcome"], "`body` holds ${SHOP_TOKEN}" in receipts[2]["error"]) == ("refused", True)
    assert "send_email" not in shop_files.log


def test_a_warning_holds_no_secret(monkeypatch, capsys):
    monkeypatch.setenv("SHOP_TOKEN", VALUE)
    with logs():
        logging.getLogger("shop").warning("signing in with %s", VALUE)
    assert capsys.readouterr().err == "warning: signing in with ${SHOP_TOKEN}\n"
