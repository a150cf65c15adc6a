"""Marked values: redacted from an export, or erased from the whole ledger."""

import hashlib
import json

import pytest

from remit.audit import verify_ledger
from remit.ledger import record
from remit.ledger.parts import Packer
from remit.model.decisions import Done
from tests.support.audited import add_process, everything, findings, mark_email, progress_of, sql
from tests.support.shop_project import call

pytestmark = pytest.mark.postgres

SECRET = 'Zoë "4111-2222" Quill'
ADDRESS = "a1@example.com"


def email(body=SECRET, **more):
    return call("send_email", order_id="A1", to=ADDRESS, body=body, **more)


@pytest.fixture
def leaky(driver):
    """An ended run whose marked argument is also an input, a receipt, a fact, a request, a claim and a reason."""
    shop = driver.shop
    mark_email(shop, "body")
    shop.change("specs/refund.spec", "- amount: number", "- amount: number\n- note: text")
    shop.change("specs/refund.spec", "without approval", "with approval from finance")
    script = [
        call("add_tag", order_id="A1", tag=f"said {SECRET.upper()}"),
        email(**{SECRET: 1}),
        call(SECRET),
        email(),
        Done(text=f"I wrote {SECRET}"),
    ]
    run = driver.run(inputs={"order_id": "A1", "amount": 30, "note": SECRET}, script=script)
    run = driver.decide(driver.decide(run, "approve", text=f"{SECRET} is fine"), "fail")
    assert run.exit is not None
    return run.id


def traces(text):
    return [word for word in ("4111-2222", "quill") if word in text.lower()]


def test_erasure_leaves_no_copy_and_the_record_still_verifies(driver, leaky, remit):
    assert traces(everything(driver))

    assert remit("audit", "erase", leaky, "--as", "olga").code == 0

    assert traces(everything(driver)) == []
    audit = verify_ledger(driver.deps.ledger)
    assert (audit.findings, audit.erased > 0, audit.not_recomputable) == ([], True, 5)
    last = driver.read(record.entries, leaky)[-1]
    assert (last.kind, json.loads(last.body)["person"]["name"]) == ("erased", "olga")
    shown = driver.show(leaky)
    assert shown.actions[-1].args == {"order_id": "A1", "to": ADDRESS, "body": "[erased]"}
    assert (shown.actions[-1].approved_by, shown.inputs["amount"]) == (("ana",), 30)
    assert remit("show", leaky, "--record").code == remit("audit", "erase", leaky, "--as", "olga").code == 0
    assert findings(driver) == []


def test_an_erased_run_can_still_be_retold(driver, leaky, remit):
    assert remit("audit", "erase", leaky, "--as", "olga").code == 0

    told = remit("wait", leaky)

    assert (told.code, "committed send_email" in told.words, traces(told.out)) == (1, True, [])


def test_nothing_marked_survives_in_the_runs_progress(driver, leaky, remit):
    before = json.loads(progress_of(driver, leaky))
    assert traces(json.dumps(before))

    remit("audit", "erase", leaky, "--as", "olga")

    left, digests = progress_of(driver, leaky), before["idling"]["recent"] + before["idling"]["evidence"]
    assert (traces(left), bool(digests), [digest for digest in digests if digest in left]) == ([], True, [])


def test_nothing_is_left_against_which_a_guess_could_be_tested(driver, leaky, remit):
    (head, origin), (bound,) = (
        sql(driver, "select head, origin from remit_runs")[0],
        sql(driver, "select digest from remit_requests where kind = 'approval'")[0],
    )
    packer = Packer(json.loads(head)["seed"])
    salt = packer.pieces[packer.datum(SECRET)["$value"]].salt
    assert salt in everything(driver)

    remit("audit", "erase", leaky, "--as", "olga")

    unsalted = hashlib.sha256(json.dumps(SECRET).encode()).hexdigest()
    left = everything(driver)
    assert [clue for clue in (json.loads(head)["seed"], salt, origin, bound, unsalted) if clue in left] == []


def test_a_redacted_export_hides_the_value_and_verifies(driver, leaky, remit, tmp_path):
    whole, redacted = remit("audit", "export", leaky, "--no-redact").out, remit("audit", "export", leaky).out
    file = tmp_path / "export.json"
    file.write_text(redacted)

    assert (bool(traces(whole)), traces(redacted), ADDRESS in redacted) == (True, [], True)
    assert json.loads(sql(driver, "select head from remit_runs")[0][0])["seed"] not in whole
    result = remit("audit", "verify", file, "--json")
    assert (result.code, result.json["redacted"] > 0) == (0, True)

    more = json.loads(redacted)
    more["runs"][0]["redacted"].append(more["runs"][0]["values"].popitem()[0])
    file.write_text(json.dumps(more))
    assert remit("audit", "verify", file).code == 1


def test_a_childs_marked_fact_is_erased_from_its_parent_too(driver, remit):
    add_process(driver.shop)
    driver.shop.change("remit.yaml", "  emails: {read", "  emails: {sensitive: true, read")
    driver.shop.change("specs/settle.spec", "## How", "Outputs:\n- sent: `steps[1].inputs.amount`\n## How")
    run = driver.decide(driver.run(spec="settle"), "approve")
    other = driver.run("A4")

    assert "erase the whole of" in remit("audit", "erase", f"{run.id}~1", "--as", "olga").err
    assert remit("audit", "erase", run.id, "--as", "olga", "--json").json["runs"] == 2

    assert ADDRESS not in everything(driver)
    assert driver.show(other.id).actions[-1].args["to"] == "a4@example.com"
    assert findings(driver) == []


def test_decisions_that_never_saw_the_value_are_still_recomputed(driver, remit):
    mark_email(driver.shop, "body")
    run = driver.run(script=[call("issue_refund", order_id="A1", amount=30), email("731")])

    remit("audit", "erase", run.id, "--as", "olga")

    audit = verify_ledger(driver.deps.ledger)
    assert (audit.findings, audit.recomputed, audit.not_recomputable) == ([], 1, 1)
    assert not any('"731"' in entry.body for entry in driver.read(record.entries, run.id))


def test_an_input_meant_for_a_marked_argument_goes_even_if_it_was_never_sent(driver, remit):
    mark_email(driver.shop, "body")
    driver.shop.change("remit.yaml", "body: \"'Refunded.'\"", "body: inputs.note")
    run = driver.run(inputs={"order_id": "A3", "amount": 5, "note": SECRET})

    remit("audit", "erase", run.id, "--as", "olga")

    assert (run.actions, traces(everything(driver)), findings(driver)) == ((), [], [])


def test_an_answer_that_spells_a_marked_number_in_another_way_goes_too(driver, remit):
    driver.shop.change("tools.py", "    settle=0.2,", '    settle=0.2, sensitive=["amount"],')
    driver.shop.change("specs/refund.spec", "amount: number", "amount: number, asked when needed")
    run = driver.decide(driver.run(inputs={"order_id": "A1"}), "answer", "sam", text=" 043.50")
    assert driver.shop.refunds == [43.5]

    remit("audit", "erase", run.id, "--as", "olga")

    assert ("043.50" in everything(driver), findings(driver)) == (False, [])
    assert remit("report", "--json").json["total"]["decisions"] == 1


def test_a_run_that_may_still_need_its_values_is_not_erased(driver, remit):
    mark_email(driver.shop, "body")
    driver.shop.respond("unknown outcome: fail")
    waiting = driver.run("A2", 400)
    driver.shop.fault("send_email", "fail after")
    doubtful = driver.run(script=[email()])

    assert "has not ended" in remit("audit", "erase", waiting.id, "--as", "olga").err
    assert "still unknown" in remit("audit", "erase", doubtful.id, "--as", "olga").err
    assert traces(everything(driver))


def test_a_run_with_nothing_marked_says_so(approved, remit):
    assert "mark no argument or fact" in remit("audit", "erase", approved, "--as", "olga").err
    assert remit("audit", "export", approved, "--redact").json["runs"][0]["redacted"] == []


def test_erasure_does_not_cover_up_a_changed_value(driver, leaky, remit):
    sql(driver, "update remit_pieces set text = replace(text, 'is fine', 'is bad')")

    remit("audit", "erase", leaky, "--as", "olga")

    assert "no erasure is recorded" in findings(driver)[0].problem
