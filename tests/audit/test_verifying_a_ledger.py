import json

import pytest

from remit import UsageError
from remit.audit import verify_ledger
from remit.ledger import record
from remit.runtime.lifecycle.state_machine import OPEN
from remit.service import tokens
from tests.support.audited import add_process, findings, number_of, rewrite, sql
from tests.support.shop_project import call

pytestmark = pytest.mark.postgres


def only(driver):
    (finding,) = findings(driver)
    return finding


def settled(driver):
    add_process(driver.shop)
    run = driver.decide(driver.run(spec="settle"), "approve")
    assert run.state == "completed"
    return run.id


def test_honest_runs_of_every_shape_verify(driver, remit):
    add_process(driver.shop)
    driver.shop.change("specs/refund.spec", "approval from finance", "approval from 2 of finance")
    edited = driver.decide(driver.decide(driver.run("A2", 400), "approve"), "approve", "ben", edits={"amount": 300})
    driver.decide(edited, "approve", "cy")
    driver.decide(driver.run("A4", 500), "reject", text="No")
    driver.shop.fault("send_email", "fail after")
    driver.decide(driver.decide(driver.run(spec="settle"), "approve"), "happened")
    driver.shop.fault("issue_refund", "fail before")
    undone = driver.run("A5", 20, script=[call("issue_refund", order_id="A5", amount=20), call("drop\ttable", x=[1])])
    driver.decide(undone, "undo")
    driver.run("A3")
    waiting = driver.run("A4", 600)
    driver.amend(waiting.id, amount=700)
    driver.advance(waiting.id)
    tokens.issue(driver.deps, person="ana", lifetime=60)

    result = remit("audit", "verify", "--json")

    assert (result.code, result.json["findings"], result.json["runs"]) == (0, [], 7)
    assert result.json["recomputed"] == sql(driver, "select count(*) from remit_entries where kind = 'decision'")[0][0]


@pytest.mark.parametrize(
    ("statements", "entry", "words"),
    [
        (["update remit_entries set body = replace(body, '400', '40') where number = 4"], 4, "changed"),
        (["update remit_entries set at = at - 1 where number = 6"], 6, "changed"),
        (["delete from remit_entries where number in (5, 6)"], 5, "entries 5 to 6 were deleted"),
        (["delete from remit_entries where number > 9"], 10, "truncated"),
        (["delete from remit_entries"], 1, "truncated"),
        (["delete from remit_entries", "update remit_runs set head = '{}'"], 1, "whole record was deleted"),
        (["update remit_entries set number = -number where number in (3, 4)",
          "update remit_entries set number = 7 + number where number < 0"], 3, "moved"),
        (["delete from remit_runs"], None, "run was deleted"),
        (["update remit_runs set progress = '['"], None, "can't be read"),
        (["update remit_contracts set contract = replace(contract, '1000', '9000')"], 1, "contract"),
    ],
)  # fmt: skip
def test_tampering_is_located(driver, approved, remit, statements, entry, words):
    for statement in statements:
        sql(driver, statement)

    result = remit("audit", "verify")

    first = result.out.splitlines()[0]
    assert result.code == 1
    assert first.startswith(f"run {approved}" + (f", entry {entry}:" if entry else ":"))
    assert words in first


def test_each_field_that_people_are_shown_is_checked_against_the_record(driver, approved):
    refund = "tool = 'issue_refund'"
    changes = [
        ("runs", "state", "failed"),
        ("runs", "verification", "provisional"),
        ("runs", "principal", "sue"),
        ("runs", "inputs", '{"order_id": "A2", "amount": 4}'),
        ("operations", "args", '{"amount": 4}'),
        ("operations", "outcome", "undone"),
        ("operations", "approved_by", '["ben"]'),
        ("operations", "result", "{}"),
        ("requests", "decided_by", "ben"),
        ("requests", "status", "open"),
        ("requests", "votes", "[]"),
        ("requests", "args", "{}"),
        ("requests", "facts", "{}"),
    ]
    for table, column, value in changes:
        where = "1 = 1" if table == "runs" else refund
        ((before,),) = sql(driver, f"select {column} from remit_{table} where {where}")
        sql(driver, f"update remit_{table} set {column} = :value where {where}", value=value)
        finding = only(driver)
        assert (finding.run, f"`{column}`" in finding.problem, finding.entry > 0) == (approved, True, True)
        sql(driver, f"update remit_{table} set {column} = :value where {where}", value=before)

    sql(driver, f"update remit_operations set id = 'forged' where {refund}")
    assert [f.problem.split(maxsplit=3)[3] for f in findings(driver)] == [
        "is in the ledger and not in the record",
        "was deleted from the ledger",
    ]


@pytest.mark.parametrize(("move", "kind"), [("enter", "admitted"), ("propose", "entry"), ("dispatch", "state")])
def test_an_open_run_is_held_to_the_last_state_on_its_record(driver, move, kind):
    run = driver.advance(driver.start(), to=move) if move != "enter" else driver.show(driver.start())
    assert findings(driver) == []

    for forged in set(OPEN) - {run.state}:
        sql(driver, "update remit_runs set state = :state", state=forged)
        assert only(driver)[1:] == (number_of(driver, run.id, kind, -1), "the run's `state` disagrees with the record")


def without_states(events):
    events[:] = [(kind, {k: v for k, v in body.items() if k != "state"}) for kind, body in events if kind != "state"]


def test_a_run_with_no_state_on_its_record_may_be_in_any_open_one(driver):
    run = driver.run("A2", 400)
    rewrite(driver, run.id, without_states, sign=True)

    for state in (*OPEN, "completed"):
        sql(driver, "update remit_runs set state = :state", state=state)
        assert len(findings(driver)) == (state == "completed")


@pytest.mark.parametrize(("amount", "state"), [(400, "completed"), (30, "executing")])
def test_a_state_entry_neither_ends_a_run_nor_opens_it_again(driver, amount, state):
    run = driver.run("A2", amount)
    rewrite(driver, run.id, lambda events: events.append(("state", {"state": state, "cause": "ended"})), sign=True)
    sql(driver, "update remit_runs set state = :state", state=state)

    assert "`state` disagrees" in only(driver).problem


def test_a_chain_rewritten_with_fresh_hashes_fails_at_its_head(driver, approved):
    head = rewrite(driver, approved, lambda events: events[0][1].update(principal="sue"), sign=False)
    assert (only(driver).entry, "rewritten" in only(driver).problem) == (head.length, True)

    signed = json.loads(sql(driver, "select head from remit_runs")[0][0])
    sql(driver, "update remit_runs set head = :head", head=json.dumps(signed | {"hash": head.hash}))
    assert "not signed" in only(driver).problem


def test_a_worker_that_goes_on_from_a_forged_head_does_not_vouch_for_it(driver):
    run = driver.run("A2", 400)
    head = rewrite(driver, run.id, lambda events: events[1][1].update(holds=False), sign=False)
    sql(driver, "update remit_runs set head = :head", head=head.model_copy(update={"signature": ""}).model_dump_json())

    driver.decide(run, "approve")

    assert only(driver).entry == number_of(driver, run.id, "unsigned-head")


def decisions(events):
    return [body for kind, body in events if kind == "decision"]


def drop_the_allow(events):
    events.remove(("decision", decisions(events)[1]))


def drop_the_approval(events):
    events[:] = [event for event in events if event[0] != "person"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda events: decisions(events)[1]["gate"].update(decision="allow"), "the gate says `escalate`"),
        (lambda events: decisions(events)[1]["grounds"][0]["facts"]["order"]["value"].update(total=1), "says `deny`"),
        (lambda events: decisions(events)[1].update(votes=[]), "without the approval of finance"),
        (lambda events: decisions(events)[1]["votes"][0].update(person="ben"), "ben, who did not approve"),
        (drop_the_approval, "ana, who did not approve"),
        (drop_the_allow, "issue_refund was sent without an allow"),
    ],
)
def test_a_signed_record_of_misconduct_fails_all_the_same(driver, approved, change, words):
    rewrite(driver, approved, change, sign=True)

    assert words in only(driver).problem


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda events: events.insert(1, ("pardon", {})), "knows no entry of the kind 'pardon'"),
        (lambda events: events.insert(1, ("resumed", {})), "knows no entry of the kind 'resumed'"),
        (lambda events: events.insert(1, ("erased", {})), "well-formed `erased` entry"),
        (lambda events: events.insert(1, ("unsigned-head", {})), "well-formed `unsigned-head` entry"),
        (lambda events: events[0][1].update(inputs="[erased]"), "no possible inputs"),
        (lambda events: decisions(events)[1].update(gate=None), "no possible gate"),
        (lambda events: decisions(events)[1]["votes"][0].update(requester=0), "no possible votes"),
        (lambda events: decisions(events)[1]["grounds"][0]["context"].update(steps="[erased]"), "no possible grounds"),
    ],
)
def test_a_signed_entry_that_no_release_wrote_is_a_finding(driver, approved, remit, tmp_path, change, words):
    rewrite(driver, approved, change, sign=True)
    (tmp_path / "run.json").write_text(remit("audit", "export", approved).out)

    for source in ([], [tmp_path / "run.json"]):
        (finding,) = remit("audit", "verify", *source, "--json").json["findings"]
        assert (finding["entry"] > 0, words in finding["problem"]) == (True, True)
    assert "is damaged" in remit("replay", "refund").err


def test_a_report_on_a_malformed_entry_says_that_the_record_is_damaged(driver, approved, remit):
    sql(driver, "update remit_entries set body = '{}' where kind = 'intent'")

    result = remit("report")

    assert (result.code, "is damaged" in result.err, "remit audit verify" in result.err) == (1, True, True)


def test_an_ancestors_part_in_a_decision_is_recomputed(driver):
    child = f"{settled(driver)}~1"

    rewrite(driver, child, lambda events: decisions(events)[1]["grounds"].pop(), sign=True)

    problems = " ".join(finding.problem for finding in findings(driver))
    assert "the gate says `allow`" in problems
    assert "is not the one that it gathered" in problems


@pytest.mark.parametrize(("suffix", "words"), [("~1", "its child"), ("", "its children remain")])
def test_a_run_deleted_from_every_table_is_missed_by_its_family(driver, suffix, words):
    victim = settled(driver) + suffix
    for table in ("entries", "operations", "requests", "turns", "new_heads"):
        sql(driver, f"delete from remit_{table} where run_id = :run", run=victim)
    sql(driver, "delete from remit_runs where id = :run", run=victim)

    assert words in only(driver).problem


def test_the_projects_own_record_is_verified_too(driver):
    tokens.issue(driver.deps, person="ana", lifetime=60)
    sql(driver, "update remit_entries set body = replace(body, 'ana', 'eve')")

    assert only(driver)[:2] == (record.PROJECT, 1)


def test_a_large_value_that_is_changed_or_deleted_is_located(driver):
    run = driver.run(script=[call("read_page", number=1, size=9000)])

    sql(driver, "update remit_pieces set text = replace(text, '1', '2')")
    assert (only(driver).entry, "changed" in only(driver).problem) == (number_of(driver, run.id, "receipt"), True)
    sql(driver, "delete from remit_pieces")
    assert "no erasure is recorded" in only(driver).problem


def test_verifying_an_empty_ledger_makes_no_key(driver, remit):
    assert remit("audit", "verify").code == 0
    assert not driver.deps.ledger.signer.path.exists()


def test_a_lost_key_is_an_error_until_someone_replaces_it(driver, approved, remit):
    old, file = remit("audit", "key").out.strip(), driver.deps.ledger.signer.path
    file.unlink()

    driver.reopen()
    with pytest.raises(UsageError, match="signing key is missing"):
        driver.start()
    assert [remit("audit", *words).code for words in (["verify"], ["key"], ["export", approved])] == [2, 2, 2]
    assert remit("audit", "verify", "--public-key", old).code == 0
    assert not file.exists()

    new = remit("audit", "key", "--replace", "--as", "olga").out.strip()
    driver.run()
    assert remit("audit", "verify").code == 1
    assert remit("audit", "verify", "--public-key", old, "--public-key", new).code == 0


def test_the_key_noted_in_the_ledger_is_never_trusted(driver, approved, monkeypatch, tmp_path):
    honest = driver.deps.ledger
    monkeypatch.setenv("REMIT_SIGNING_KEY_FILE", str(tmp_path / "other.key"))
    sql(driver, "delete from remit_meta where key = 'public key'")
    driver.reopen()

    rewrite(driver, approved, lambda events: None, sign=True)

    assert "not signed by the key" in verify_ledger(honest).findings[0].problem
    monkeypatch.delenv("REMIT_SIGNING_KEY_FILE")
    driver.reopen()
    with pytest.raises(UsageError, match="not the key that this ledger is signed with"):
        driver.start()


def test_a_rule_that_walks_an_object_is_recomputed_alike(driver):
    rule = "read the catalogue when `order.map(key, key)[0] == 'email'`"
    driver.shop.change("specs/refund.spec", "read the catalogue", rule)

    run = driver.run(script=[call("read_page", number=1)])

    assert (run.actions[0].decision, findings(driver)) == ("allow", [])
