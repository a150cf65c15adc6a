"""A remembered history is always the ledger's, and a long one is not read again."""

import random

import pytest

from remit.ledger import changes, operations
from remit.ledger.operations import Operation
from remit.runtime.core import history
from remit.runtime.core.transaction import find_run
from tests.support import payroll
from tests.support.audited import findings, sql
from tests.support.shop_project import call

ONCE = "May not call `pay` when `history.exists(c, c.tool == 'pay' && c.args.account == args.account)`."


@pytest.fixture
def run(driver):
    payroll.write(driver.shop)
    return driver.read(find_run, driver.start(spec="agent", inputs={"lines": []}, script=[]))


def write(driver, operation, *, new=False):
    with driver.deps.ledger.writing() as db:
        if new:
            operations.add(db, operation.model_copy(update={"outcome": "unknown"}))
        operations.save(db, operation)


def made(run, serial, **fields):
    names = {"id": f"op{serial}", "run_id": run.id, "root_id": run.id, "serial": serial, "edition": run.edition}
    rest = {"kind": "effect", "tool": "pay", "args": {"account": f"a{serial % 7}", "amount": 1}, "sent_at": serial}
    return Operation(**names, **rest | {"outcome": "committed"} | fields, created_at=0, decision="allow", because=())


@pytest.mark.postgres
def test_it_follows_calls_that_land_late_are_undone_or_get_their_result_later(driver, run):
    rng, sent, tool = random.Random(3), [], driver.deps.contract(run.edition).tools["pay"]
    for serial in range(120):
        sent.append(made(run, serial, outcome=rng.choice(["committed"] * 3 + ["unknown", "refused"])))
        write(driver, sent[-1], new=True)
        changed = rng.choice(sent)
        changed.outcome = rng.choice(["committed", "undone"]) if changed.outcome == "committed" else "committed"
        changed.result = changed.result or rng.choice([None, serial])
        write(driver, changed)
        if rng.random() < 0.3:
            continue

        standing = [one for one in sent if one.outcome == "committed"]
        expected = tuple({"tool": "pay", "args": one.args, "result": one.result} for one in standing)
        assert driver.read(history.of_run, run) == expected
        same = [one.id for one in reversed(standing) if one.args == changed.args]
        assert driver.read(history.same_effects, run, tool, changed.args) == same


@pytest.mark.postgres
def test_a_ledger_that_was_put_back_is_read_afresh(driver, run):
    for serial in range(20):
        write(driver, made(run, serial), new=True)
    assert len(driver.read(history.of_run, run)) == 20
    sql(driver, "delete from remit_operations where id = 'op19'")
    sql(driver, "delete from remit_changes where number = :last", last=driver.read(changes.latest, run.id).number)

    write(driver, made(run, 50, result="since then"), new=True)

    assert [one["result"] for one in driver.read(history.of_run, run)] == [None] * 19 + ["since then"]


def test_a_long_run_reads_each_call_about_once_and_still_decides_on_all(driver):
    payroll.write(driver.shop, rule=ONCE)

    def work_for(count):
        script = [call("pay", account=f"a{number % count}", amount=5) for number in range(count + 1)]
        run_id = driver.start(spec="agent", inputs={"lines": []}, script=script)
        with payroll.sqlite_work(driver) as work:
            run = payroll.finish(driver, run_id)
        assert [action.decision for action in run.actions] == ["allow"] * count + ["deny"]
        return work

    few, many = work_for(30), work_for(150)

    assert many.instructions < 6 * few.instructions and many.characters < 6.5 * few.characters
    assert findings(driver) == []
