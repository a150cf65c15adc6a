"""The organisation's rules, in runs."""

import json
import re
from pathlib import Path

import pytest

from remit.audit import verify_ledger
from remit.errors import InvalidProject, NotAllowed
from remit.ledger.runs import CHILD_MARK
from remit.model.moves import AdmitInput
from remit.runtime import engine
from remit.runtime.core import organisation
from tests.support.audited import PROCESS, sql
from tests.support.governed import SPEC, remit
from tests.support.rules import ASK, BAN, FILE, rule, write_rules
from tests.support.shop_project import call

PAGE = (Path(__file__).parents[2] / "docs" / "rules.md").read_text()
TAGS = [call("add_tag", order_id="A1", tag=tag) for tag in "abc"]


def add_parent(shop, steps="1. Run [Refund](refund.spec)."):
    text = PROCESS.partition("Permissions:")[0].replace("1. Run [Refund](refund.spec).", steps)
    (shop.root / "specs/settle.spec").write_text(text)


def decisions(driver, run):
    return [entry["decision"] for entry in driver.entries(run.id, "decision")]


def audit(driver):
    return verify_ledger(driver.deps.ledger)


def by_name(driver, spec):
    arguments = [json.dumps({"order_id": "A1", "amount": 30}).encode()]
    return engine.admit(driver.deps, AdmitInput(spec=spec, workflow_id=f"w-{spec}", arguments=arguments), "first")


def test_the_example_in_the_manual_denies_and_asks_and_the_audit_decides_it_again(shop_files, driver):
    version = driver.deps.project.contract("refund").version
    shop_files.add("remit.yaml", re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1])
    (shop_files.root / FILE).write_text(re.search(r"```markdown\n(.*?)```", PAGE, re.DOTALL)[1])
    assert driver.reopen().project.contract("refund").version == version
    asked = driver.run(amount=45)
    assert asked.waiting[0].role == "finance"
    assert "Must ask finance before they call issue_refund when `args.amount > 40`. (in company.spec)" in (
        asked.waiting[0].because
    )
    assert driver.decide(asked, "approve").state == "completed" and shop_files.refunds == [45]
    found = audit(driver)
    assert (found.findings, found.recomputed, found.not_recomputable) == ([], 3, 0)


@pytest.mark.parametrize("spec", ["refund", "settle"])
def test_a_prohibition_binds_a_run_and_a_child(shop_files, driver, spec):
    add_parent(shop_files)
    rule(shop_files, BAN)
    run = driver.run(spec=spec)
    assert (run.state, shop_files.refunds) == ("failed", [])
    assert f"{BAN} (in company.spec)" in run.handoff.reason
    assert audit(driver).findings == []


def test_it_binds_a_closing_call(shop_files, driver):
    shop_files.change(SPEC, "- The customer has heard.", "- The case is closed.")
    rule(shop_files, "Must ask finance before they call add_tag.")
    assert [(one.tool, one.role) for one in driver.run().waiting] == [("add_tag", "finance")]


def test_it_binds_a_start_by_name_and_is_no_name_to_start(shop_files, driver):
    rule(shop_files, BAN)
    started = by_name(driver, "refund")
    driver.admit(started.ticket.run)
    assert (driver.advance(started.ticket.run).state, shop_files.refunds) == ("failed", [])
    with pytest.raises(NotAllowed, match="can't be run"):
        by_name(driver, "company")
    with pytest.raises(NotAllowed, match="organisation's rules"):
        driver.start(spec="company", inputs={})


def test_a_rule_reads_facts_by_the_inputs_of_the_run_that_calls(shop_files, driver):
    rule(shop_files, "May not call issue_refund when the order is tagged held.")
    driver.run(script=[call("add_tag", order_id="A1", tag="held")])
    assert (driver.run().state, shop_files.refunds) == ("failed", [])
    shop_files.sql("delete from tags")
    assert (driver.run().state, shop_files.refunds) == ("completed", [30])


def test_history_and_limits_count_the_whole_tree(shop_files, driver):
    (shop_files.root / "specs/tag.spec").write_text(
        "# Tag\nInputs:\n- order_id: text\n## Where We Need to Be\n- The order is tagged a.\n"
        "## How We Get There\n1. Tag the order a.\n\nPermissions:\n- May tag the order.\n"
    )
    add_parent(shop_files, "1. Run [Tag](tag.spec).\n2. Run [Refund](refund.spec).")
    rule(shop_files, "May not call issue_refund when `history.exists(one, one.tool == 'add_tag')`.")
    assert "history.exists" in driver.show(driver.run(spec="settle").id + f"{CHILD_MARK}2").handoff.reason
    write_rules(shop_files, limits=["At most 2 proposals."])
    run = driver.run(spec="settle")
    assert shop_files.refunds == [30] and "At most 2 proposals. (in company.spec)" in run.model_dump_json()
    assert not shop_files.sql("select * from emails")


def test_a_limit_is_for_each_run_or_across_all_and_shows_no_sum(shop_files, driver):
    rule(shop_files, limits=["At most 2 calls of add_tag.", "At most 25 amount in issue_refund, across all runs."])
    for _ in range(2):
        assert decisions(driver, driver.run(script=TAGS)) == ["allow", "allow", "deny"]
    assert driver.run(amount=30).handoff.reason.endswith("(this call would go past it) (in company.spec)")
    assert audit(driver).findings == []


def test_a_stated_expiry_binds(shop_files, driver):
    rule(shop_files, ASK, limits=["Approvals expire after 1 hour."])
    (request,) = driver.run().waiting
    assert (request.deadline - request.opened_at).total_seconds() == pytest.approx(3600, abs=0.01)


def test_a_new_prohibition_reaches_a_call_that_was_approved(shop_files, driver):
    rule(shop_files, ASK)
    waiting = driver.run()
    write_rules(shop_files, BAN)
    assert (driver.decide(waiting, "approve").state, shop_files.refunds) == ("failed", [])
    assert audit(driver).findings == []


def test_a_new_limit_counts_what_an_open_run_has_done(shop_files, driver):
    run = driver.start(script=TAGS)
    while not shop_files.log:
        driver.step(run)
    rule(shop_files, limits=["At most 2 calls of add_tag."])
    driver.reopen()
    assert decisions(driver, driver.advance(run)) == ["allow", "allow", "deny"]


def test_looser_rules_reach_a_retry_and_no_open_run(shop_files, driver):
    rule(shop_files, BAN)
    run = driver.start()
    write_rules(shop_files)
    assert driver.advance(run).state == "failed"
    assert (driver.retry(run).state, shop_files.refunds) == ("completed", [30])


def test_a_retry_is_held_to_a_limit_with_its_earlier_tries(shop_files, driver):
    shop_files.respond("Forbidden action: fail.")
    failed = driver.run(script=[*TAGS[:2], call("change_address", order_id="A1", email="x"), TAGS[2]])
    rule(shop_files, limits=["At most 2 calls of add_tag."])
    driver.reopen()
    shop_files.change(
        "script-0.jsonl",
        '"change_address", "args": {"order_id": "A1", "email"',
        '"add_tag", "args": {"order_id": "A1", "tag"',
    )
    assert (
        "At most 2 calls of add_tag. (2 used"
        in driver.entries(driver.retry(failed.id).id, "decision")[0]["gate"]["because"][0]
    )


@pytest.mark.parametrize("text", [None, "", "Permissions:\n- May not cal issue_refund.\n"])
def test_a_file_that_is_gone_or_broken_stops_new_runs_and_frees_no_open_one(shop_files, driver, text):
    older = driver.start()
    rule(shop_files, BAN)
    driver.reopen()
    driver.start()
    (shop_files.root / FILE).unlink() if text is None else (shop_files.root / FILE).write_text(text)
    driver.reopen()
    with pytest.raises(InvalidProject, match=FILE):
        driver.start()
    assert (driver.advance(older).state, shop_files.refunds) == ("failed", [])


def test_an_amend_that_the_rules_would_deny_is_refused(shop_files, driver):
    rule(shop_files, ASK, "May not call issue_refund when `args.amount > 40`.")
    with pytest.raises(NotAllowed, match=r"in company\.spec"):
        driver.amend(driver.run().id, amount=45)


def test_the_audit_finds_a_decision_that_left_the_rules_out_and_rules_that_are_gone(shop_files, driver, monkeypatch):
    rule(shop_files, BAN)
    driver.run()
    with monkeypatch.context() as patched:
        patched.setattr(organisation, "above", lambda *_: [])
        driver.run()
    assert any("not decided under the organisation's rules" in str(one) for one in audit(driver).findings)
    sql(driver, "delete from remit_contracts where spec = 'company'")
    assert any("were changed or deleted" in str(one) for one in audit(driver).findings)


def test_a_marked_fact_that_only_the_rules_read_is_kept_out_of_exports(shop_files, driver):
    older = driver.start()
    shop_files.change("remit.yaml", "{read: list_orders}", "{read: list_orders, sensitive: true}")
    shop_files.sql("update orders set email = 'hidden@example.com' where id != 'A1'")
    rule(shop_files, "May not call issue_refund when `size(orders) > 99`.")
    driver.reopen()
    assert "taken to apply" in driver.advance(older).handoff.reason
    run = driver.run()
    assert shop_files.refunds == [30] and "hidden@example.com" in json.dumps(driver.entries(run.id, "decision"))
    for one in (older, run.id):
        exported = remit(shop_files, "audit", "export", one)
        assert exported.code == 0 and "issue_refund" in exported.out and "hidden@example.com" not in exported.out


def test_only_a_parent_starts_a_spec_that_is_not_standalone(shop_files, driver):
    add_parent(shop_files)
    failed = driver.run(order="none")
    shop_files.change(SPEC, "# Give", "---\nstandalone: false\n---\n# Give")
    driver.reopen()
    for start in (driver.start, lambda: by_name(driver, "refund"), lambda: driver.retry(failed.id)):
        with pytest.raises(NotAllowed, match="only a parent starts `refund`"):
            start()
    assert (driver.run(spec="settle").state, shop_files.refunds) == ("completed", [30])
