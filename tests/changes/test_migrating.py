"""`remit migrate` keeps what stands, and refuses where it can't show that this is safe."""

import pytest

from remit.audit import export_run, verify_export, verify_ledger
from remit.audit.exports import Export
from remit.errors import NotAllowed
from remit.ledger import runs
from remit.model.decisions import Call
from remit.model.people import Actor
from remit.reports.replay import replay
from remit.runtime.commands import deciding, steering
from remit.runtime.commands.migrating import Migration
from remit.runtime.core.transaction import transaction
from tests.support.driver import person
from tests.support.shop_project import call

ASK = "Ask desk to check."
APPROVED = ["Must ask finance before they call `pay`."]
ONE = "Run [One](one.spec)."


def refused(bank, run, why, by=None):
    def stored():
        return bank.driver.read(lambda db: runs.tree(db, runs.get(db, run.id)))

    before = stored()
    with pytest.raises(NotAllowed, match=why):
        Migration(bank.driver.reopen(), "top", by or person("otto")).move(run.id)
    assert stored() == before


def faults_in_export(driver, run):
    export = Export.model_validate(export_run(driver.deps.ledger, run.id))
    return verify_export(export, [export.public_key]).findings


def test_a_run_goes_on_under_the_new_version_with_what_stands(bank, driver):
    bank.spec("top", "Grant.", ASK, "Pay.", given=["Nothing is granted: `!('grant A' in log)`"])
    old = bank.run()
    given = ["Nobody is barred: `size(barred) == 0`", "Nothing is granted: `!('grant A' in log)`"]
    bank.spec("top", "Grant.", ASK, "Tell.", "Pay.", given=given, inputs=["urgent: boolean, default false"])

    run = bank.migrate(old)

    assert (run.id, run.migrated_from, run.waiting, run.inputs["urgent"]) == (
        old.id,
        (old.version,),
        old.waiting,
        False,
    )
    assert run.version == driver.deps.project.contract("top").version != old.version
    assert (driver.decide(run, "approve", "lea").exit, bank.log) == ("complete", ["grant A", "tell Dec", "pay A 100"])
    assert [list(entry["holds"].values()) for entry in driver.entries(run.id, "migration")] == [[True]]
    assert faults_in_export(driver, run) == []
    replayed = replay(driver.deps, driver.deps.project.family("top"))
    assert (replayed.same, replayed.goals.same) == (3, 1)


def test_a_run_that_a_changed_tool_stranded_goes_on(bank, driver):
    bank.spec("top", "Pay.", ASK, "Pay and tell.")
    run = bank.run()
    bank.need_note()
    driver.reopen()
    run = driver.decide(run, "approve", "lea")
    assert run.waiting[0].text.startswith("Tool changed")

    assert (bank.migrate(run).exit, bank.log) == ("complete", ["pay A 100", "pay A 100", "tell Dec"])


@pytest.mark.parametrize(("script", "is_given"), [(None, True), ([call("pay", account="A", amount=100)], False)])
def test_an_approval_does_not_carry_over(script, is_given, bank, driver):
    bank.spec("top", "Pay.", rules=APPROVED)
    old = bank.run(script=script)
    if is_given:
        deciding.decide(driver.deps, old.waiting[0].id, person("ana"), deciding.Choice(verb="approve"))
    bank.spec("top", "Pay.", rules=APPROVED, Limits=["At most 5 calls of pay."])

    run = bank.migrate(old)

    assert (bank.log, [one.kind for one in run.waiting]) == ([], ["approval"])
    assert run.waiting[0].id != old.waiting[0].id
    assert (driver.decide(run, "approve").exit, bank.log) == ("complete", ["pay A 100"])


def test_a_rejection_is_not_lost(bank, driver):
    bank.spec("top", "Pay.", rules=APPROVED)
    run = bank.run()
    deciding.decide(driver.deps, run.waiting[0].id, person("ana"), deciding.Choice(verb="reject"))
    bank.spec("top", "Pay.")
    refused(bank, run, "has yet to act on")


def test_a_sign_off_that_is_added_after_the_pending_call_is_not_passed_over(bank, driver):
    bank.spec("top", "Pay.", "Tell.", rules=APPROVED)
    run = bank.run()
    bank.spec("top", "Pay.", ASK, "Tell.")

    assert (bank.migrate(run).waiting[0].role, bank.log) == ("desk", ["pay A 100"])


def test_a_new_limit_counts_what_was_used(bank, driver):
    bank.spec("top", "Pay.", ASK, "Pay and tell.")
    run = bank.run()
    bank.spec("top", "Pay.", ASK, "Pay and tell.", Limits=["At most 1 call of pay."])

    run = driver.decide(bank.migrate(run), "approve", "lea")

    assert (run.actions[-1].decision, bank.log) == ("deny", ["pay A 100"])


def test_a_wait_keeps_its_start_and_the_deadline_follows_the_version(bank, driver):
    wait = "Wait until `size(due) > 0`, at most {} hours."
    bank.spec("top", wait.format(9), "Pay.")
    run = driver.advance(driver.start(spec="top", inputs={}), to="plan")
    driver.step(run.id)
    began = driver.read(runs.get, run.id).progress
    driver.skip(2 * 3600)
    bank.spec("top", wait.format(9), "Pay.", Limits=["Finish within 1 hour."])
    refused(bank, run, "its time would be up")
    bank.spec("top", wait.format(1), "Pay.", Limits=["Finish within 5 hours."])

    Migration(driver.reopen(), "top", person("otto")).move(run.id)

    assert driver.read(runs.get, run.id).progress.checks.deadline == began.checks.began + 5 * 3600
    assert [driver.step(run.id).do for _ in range(2)] == ["plan", "finish"]


UNSAFE = [
    (["Say hello.", ASK, "Pay."], {}, "step 1, which is another step now"),
    (["Ask finance to agree.", "Tell.", ASK, "Pay."], {}, "step 1, which is another step now"),
    (["Tell.", "Pay."], {}, "step 2, which is another step now"),
    (None, {"inputs": ["iban: text"]}, "the input `iban` is missing"),
    (None, {"given": ["Someone is due: `size(due) > 0`"]}, "Someone is due.* does not hold"),
    (None, {"Always": ["Someone is due: `size(due) > 0`"]}, "Someone is due.* does not hold"),
    (None, {"goal": "`steps[1].exit == 'complete'`"}, "was not kept"),
    (None, {"front": "started_by: finance"}, "no authority"),
    (None, {"front": "executor: human"}, "its executor would be `human`"),
]


def test_what_cannot_be_shown_safe_is_refused(bank, driver):
    bank.spec("top", "Tell.", ASK, "Pay.")
    run = bank.run()

    for steps, options, why in UNSAFE:
        bank.spec("top", *steps or ["Tell.", ASK, "Pay."], **options)
        refused(bank, run, why)

    assert (driver.decide(run, "approve", "lea").exit, bank.log) == ("complete", ["tell Dec", "pay A 100"])


def test_an_effect_under_way_or_in_doubt_is_refused(bank, driver):
    bank.set("lost", "pay A 100")
    bank.spec("top", "Pay.")
    run = driver.start(spec="top", inputs={})
    bank.spec("top", "Pay.", "Tell.")
    for to in ("dispatch", "reconcile", None):
        refused(bank, driver.advance(run, to=to), "a call of pay is under way, or in doubt")


def test_a_run_that_moves_on_meanwhile_is_refused_but_not_one_that_only_polls(bank, driver, monkeypatch):
    wait = "Wait until `size(due) > 0`, at most 1 hour."
    bank.spec("top", wait, "Pay.")
    run = driver.advance(driver.start(spec="top", inputs={}), to="plan")
    driver.step(run.id)
    check = Migration._check_conditions
    monkeypatch.setattr(Migration, "_check_conditions", lambda *given: (check(*given), driver.step(run.id)))
    bank.spec("top", wait, "Tell.")
    assert Migration(driver.reopen(), "top", person("otto")).move(run.id) == [run.id]

    driver.step(run.id)
    bank.set("due", "a")
    bank.spec("top", wait, "Grant.")
    with pytest.raises(NotAllowed, match="moved on"):
        Migration(driver.reopen(), "top", person("otto")).move(run.id)
    assert (driver.advance(run.id).exit, bank.log) == ("complete", ["tell Dec"])


def test_a_half_done_step_must_keep_the_calls_that_it_made(bank):
    bank.spec("top", "Pay and tell.", rules=["Must ask finance before they call `tell`."])
    run = bank.run()
    bank.edit("remit.yaml", "- {call: pay, with: {account: inputs.account", "- {call: pay, with: {account: inputs.memo")
    refused(bank, run, "step 1, which is another step now")


def test_what_is_private_or_sensitive_stays_so(bank):
    bank.edit("remit.yaml", """"'due'"}""", """"'due'"}, private: true""")
    bank.spec("top", ASK, goal="`size(due) == 0`")
    run = bank.run()
    bank.edit("remit.yaml", "private: true", "private: false")
    refused(bank, run, "private fact `due`")
    bank.edit("remit.yaml", "private: false", "private: true, sensitive: true")
    refused(bank, run, "`due` is now sensitive")


def test_a_tree_moves_as_one(bank, driver):
    bank.set("due", "a", "b", "c")
    each = "For each who in `due`, run [One](one.spec) with account = `who`, 1 at a time."
    bank.spec("one", "Grant.", "Pay.")
    bank.spec("top", each, rules=APPROVED)
    old = driver.decide(driver.advance(bank.run().id), "approve")
    assert bank.log == ["grant a", "pay a 100", "grant b"]
    with pytest.raises(NotAllowed, match="part of a larger run"):
        Migration(driver.deps, "one", person("otto")).move(old.waiting[0].run)
    bank.spec("one", ASK, "Grant.", "Pay.")
    refused(bank, old, "in its child")
    bank.spec("one", "Grant.", "Pay.", "Tell.")
    bank.spec("top", each, "Say hello.", Limits=["At most 3 calls of pay."])

    run = bank.migrate(old)

    assert run.exit == "complete"
    assert bank.log[3:] == ["pay b 100", "tell Dec", "grant c", "pay c 100", "tell Dec", "tell hello"]
    assert faults_in_export(driver, run) == []


def test_a_budget_that_a_parent_now_states_counts_what_its_children_spent(bank, driver):
    bank.spec("one", "Grant.", "Tell.")
    bank.spec("top", ONE, ASK, "Pay.")
    run = driver.advance(bank.run().id)
    bank.spec("top", ONE, ASK, "Pay.", Limits=["At most 2 proposals."])

    assert "has made its 2 proposals" in driver.decide(bank.migrate(run), "approve", "lea").waiting[0].text


def test_an_outside_agent_that_repeats_itself_after_a_migration_is_not_obeyed_twice(bank, driver):
    bank.spec("top", "Grant.")
    run, grant = bank.run(executor="human"), Call(tool="grant", args={"account": "A"})
    turn = steering.submit(driver.deps, run.id, person("sam"), grant)
    driver.advance(run.id)
    bank.edit("tools.py", "def grant(account: str)", "def grant(account: str, days: int = 1)")
    bank.migrate(run)

    assert steering.submit(driver.deps, run.id, person("sam"), grant) == turn


def test_an_escalation_to_a_role_that_is_gone_goes_to_the_new_owner(bank, driver):
    bank.set("refused", "pay A 100")
    bank.spec("top", "Grant.", "Pay.", front="owner: desk")
    run = bank.run()
    bank.set("refused")
    bank.edit("remit.yaml", "  desk: [lea]\n", "")
    bank.spec("top", "Grant.", "Pay.", front="owner: finance")

    assert (driver.decide(bank.migrate(run), "retry").exit, bank.log) == ("complete", ["grant A", "pay A 100"])


def test_whoever_gains_from_a_wider_version_may_not_move_to_it(bank, driver):
    sam, lea, ana = (Actor(name=name, door="web") for name in ("sam", "lea", "ana"))
    bank.spec("top", "Pay.", rules=APPROVED, front="owner: desk")
    run = bank.run()
    bank.spec("top", "Pay.", rules=["Must ask desk before they call `pay`."], front="owner: desk")
    refused(bank, run, "may allow more", sam)
    refused(bank, run, "only the person who started", ana)
    refused(bank, run, "could not approve", lea)
    bank.spec("top", "Pay.", rules=["Must ask 2 of finance before they call `pay`."], front="owner: desk")
    run = bank.migrate(run, sam)
    bank.spec("top", "Pay.", rules=APPROVED, front="owner: desk")

    with pytest.raises(NotAllowed, match="can't approve"):
        driver.decide(bank.migrate(run, person("ana")), "approve", "ana")


def test_with_publishing_on_only_the_published_version_is_moved_to(bank, driver):
    bank.spec("top", ASK)
    run = bank.run()
    bank.spec("top", ASK, "Pay.")
    bank.edit("remit.yaml", "roles:", "publishing: {approver: finance}\nroles:")
    refused(bank, run, "is not published")


def test_the_audit_finds_a_version_that_was_changed_off_the_record(bank, driver):
    bank.spec("top", ASK, "Pay.")
    old = bank.run()
    edition = driver.read(runs.get, old.id).edition
    bank.spec("top", ASK, "Tell.")
    bank.migrate(old)

    def put(edition):
        with transaction(driver.deps, old.id) as tx:
            was, tx.run.edition = tx.run.edition, edition
        return was

    right = put(edition)
    assert "`edition` disagrees" in verify_ledger(driver.deps.ledger).findings[0].problem
    put(right)


def test_a_new_precondition_binds_the_children_that_are_under_way(bank, driver):
    bank.spec("one", ASK, "Pay.")
    bank.spec("top", ONE)
    run = bank.run()
    bank.spec("top", ONE, given=["`size(barred) == 0`"])
    run = bank.migrate(run)
    bank.set("barred", "A")

    assert (driver.decide(run, "approve", "lea").state, bank.log) == ("failed", [])


def test_a_failure_that_only_the_old_version_passed_over_is_refused(bank):
    bank.spec("one", "Grant.", given=["`size(due) > 0`"])
    bank.spec("top", ONE, ASK, "Pay.", Failure=["Failed step: continue."])
    run = bank.run()
    bank.spec("top", ONE, ASK, "Pay.")
    refused(bank, run, "step 1 failed, and the new version would not have gone on")


def test_a_child_that_its_starter_may_no_longer_start_is_refused(bank):
    bank.spec("one", "Pay.")
    bank.spec("top", ASK, ONE)
    run = bank.run()
    bank.spec("one", "Pay.", front="started_by: finance")
    refused(bank, run, "sam may not start `one`")
