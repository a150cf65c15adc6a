"""A sensitive value, and whatever was made of it, stays out of all that is passed on."""

import hashlib
import json
import re

import pytest

from remit.audit.echoes import Echoes
from remit.model.base import digest
from remit.runtime.core.attempt import MoveAttempt
from remit.runtime.core.transaction import find_run
from remit.runtime.handlers.briefing import brief
from tests.support.audited import everything, findings, sql
from tests.support.shop_project import call

pytestmark = pytest.mark.postgres

NUMBER = "078-05-1120"
TOOL = f'''

@read
def get_person() -> dict:
    """The customer."""
    return {{"tax_number": "{NUMBER}", "bank": "Quillbank"}}
'''


@pytest.fixture
def shop(driver):
    """With a sensitive fact that no condition reads, so that no entry holds it."""
    driver.shop.add("tools.py", TOOL)
    driver.shop.change("remit.yaml", "facts:\n", "facts:\n  person: {read: get_person, sensitive: true}\n")
    return driver.shop


def mail_body(shop, expression):
    shop.change("remit.yaml", "body: \"'Refunded.'\"", f'body: "{expression}"')


def verified_export(remit, run_id, folder):
    (folder / "export.json").write_text(text := remit("audit", "export", run_id).out)
    assert remit("audit", "verify", folder / "export.json").code == 0
    return text


@pytest.mark.parametrize(
    ("expression", "trace"),
    [
        ("'Dear customer, here is the number that we hold: ' + person.tax_number", NUMBER),
        ("'ending ' + person.tax_number.substring(7)", "ending 1120"),
    ],
)
def test_what_a_step_makes_of_a_sensitive_fact_is_left_out(driver, shop, remit, tmp_path, expression, trace):
    mail_body(shop, expression)
    run = driver.run()

    assert trace in remit("audit", "export", run.id, "--no-redact").out
    assert trace not in verified_export(remit, run.id, tmp_path)
    assert trace not in json.dumps(remit("show", run.id, "--record", "--json").json["record"])
    assert remit("audit", "erase", run.id, "--as", "olga").code == 0
    assert ([word for word in (trace, NUMBER, "Quillbank") if word in everything(driver)], findings(driver)) == ([], [])


def test_what_an_executor_copies_from_its_briefing_is_left_out(driver, shop, remit, tmp_path):
    mail_body(shop, "person.bank")
    run_id = driver.start(script=[call("add_tag", order_id="A1", tag="tax 078051120")])
    assert NUMBER in brief(MoveAttempt(driver.deps, driver.read(find_run, run_id))).model_dump_json()
    driver.advance(run_id)

    assert "078051120" in remit("audit", "export", run_id, "--no-redact").out
    assert "078051120" not in verified_export(remit, run_id, tmp_path)


def test_an_executor_s_own_read_of_a_sensitive_fact_is_left_out(driver, shop, remit, tmp_path):
    mail_body(shop, "person.bank")
    run = driver.run(script=[call("get_person")])

    assert driver.entries(run.id, "receipt")[0]["result"]["tax_number"] == NUMBER
    assert NUMBER not in verified_export(remit, run.id, tmp_path)


def test_what_a_child_is_given_and_a_parent_outputs_is_left_out(driver, shop, remit, tmp_path):
    shop.change("specs/refund.spec", "- amount: number", "- amount: number\n- note: text")
    (shop.root / "specs/settle.spec").write_text(
        "# Settle\n## Where We Are\nInputs:\n- order_id: text\n- amount: number\n"
        "## Where We Need to Be\n- The order is on file.\n\nOutputs:\n- last: `'last ' + person.bank.substring(6)`\n"
        "## How We Get There\n1. Run [Refund](refund.spec) with note = `'from ' + person.tax_number.substring(7)`.\n"
    )
    run = driver.run(spec="settle")
    traces = ("last ank", "from 1120")

    assert all(trace in remit("audit", "export", run.id, "--no-redact").out for trace in traces)
    for run_id in (run.id, f"{run.id}~1"):
        assert not any(trace in verified_export(remit, run_id, tmp_path) for trace in traces)


def test_an_export_holds_no_digest_to_test_a_guess_against(driver, shop, remit, tmp_path):
    mail_body(shop, "person.tax_number")
    shop.change("specs/refund.spec", "without approval", "with approval from finance")
    run = driver.decide(driver.run(), "approve")
    ((bound,),) = sql(driver, "select digest from remit_requests where kind = 'approval'")
    export = verified_export(remit, run.id, tmp_path)

    salts = ["", *re.findall(r'"salt": "(\w+)"', export)]
    guesses = [hashlib.sha256(f'{salt}"{NUMBER}"'.encode()).hexdigest() for salt in salts]
    assert [guess for guess in (bound, digest(run.actions[-1].args), *guesses) if guess in export] == []


def test_reports_leave_it_out(driver, shop, remit):
    mail_body(shop, "person.tax_number")
    driver.run()
    shop.change("specs/refund.spec", "without approval", "with approval from finance")
    replayed = remit("replay", "refund", "--json").json
    assert replayed["differences"][-1]["args"]["body"] == "[redacted]"

    shop.change("specs/refund.spec", "with approval from finance", "without approval")
    shop.add(
        "tools.py",
        "\n@effect(changes=[])\ndef send_letter(order_id: str, to: str, body: str):\n    raise Refused(body)\n",
    )
    shop.change("remit.yaml", "call: send_email", "call: send_letter")
    shop.change("specs/refund.spec", "Permissions:\n", "Permissions:\n- May call `send_letter`, without approval.\n")
    shop.respond("tool failure: fail")
    driver.reopen()
    failed = []
    for _ in range(3):
        shop.sql("delete from refunds")
        failed.append(driver.run("A4", 1))
    assert all(NUMBER in run.handoff.reason for run in failed), failed[0].handoff.reason
    shown = [remit(*words.split()) for words in ("advise refund --json", "docket refund --json", "report --csv")]
    assert "3 of them with: [redacted]" in shown[0].out
    assert [(each.code, NUMBER in each.out) for each in shown] == [(0, False)] * 3


@pytest.mark.parametrize(
    ("value", "copy"),
    [
        (NUMBER, "no. 078 05 1120"),
        ("zoe@example.com", "/find?to=zoe%40example.com"),
        ("Zoe Quill", "Wm9lIFF1aWxs"),
        (f"A long letter that runs well past its opening, and then gives {NUMBER}.", NUMBER),
        ({NUMBER: True}, NUMBER),
        (84000, "$84,000.00"),
    ],
)
def test_a_copy_is_known_in_another_spelling(value, copy):
    echoes = Echoes()
    echoes.add(value)
    assert (echoes.found_in(copy), echoes.found_in("order A1 of 2026, for 30")) == (True, False)
