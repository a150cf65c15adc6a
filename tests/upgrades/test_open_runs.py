"""A run that a release left open, at any point, finishes in this one and makes each write once."""

import asyncio
import json
import time
from contextlib import closing, suppress
from typing import get_args

import pytest
from sqlalchemy import Text, select, type_coerce

from remit.audit import verify_ledger
from remit.ledger import LedgerUnavailable
from remit.ledger.rows import JsonText, LedgerTable
from remit.model.decisions import Done
from remit.model.moves import Activity, ActivityInput
from remit.runtime import engine
from remit.runtime.commands import steering
from remit.runtime.handlers import dispatch
from tests.support import command_line
from tests.support.driver import Driver, person
from tests.support.shop_project import Shop, call
from tests.upgrades.recordings import HERE, RELEASE, give_known_key, keep, of_each_release, pack, paths
from tests.upgrades.situations import EMAIL, MODEL, MODELS_WORK, PROCESS, REFUND, VERDICT, add_judged_goal

pytestmark = pytest.mark.postgres
RECORDED = of_each_release("open_runs")
WHOLE = ["refund 30", "email a1@example.com"]
APPROVED = ["refund 400", "email a2@example.com"]
SCHEDULE = '{cron: "0 9 1 1 *", inputs: {order_id: A2, amount: 30}}'
TWICE = [*WHOLE, "refund 30", "email a2@example.com"]


class Killed(BaseException):
    """Nothing in Remit catches it."""


def at(move, **options):
    return lambda driver: driver.advance(driver.start(**options), to=move).id


def in_process(move):
    def pause(driver):
        driver.shop.add("specs/process.spec", PROCESS)
        return at(move, spec="process", inputs={})(driver)

    return pause


def approved(driver):
    return driver.decide(driver.run("A2", 400), "approve", to="gate").id


def unanswered(driver):
    driver.shop.fault("issue_refund", "fail after")
    return at("reconcile")(driver)


def judged(driver):
    add_judged_goal(driver.shop)
    return at("judge")(driver)


def cleaning(driver):
    driver.shop.change("specs/refund.spec", "Permissions:", "Whatever happens:\n- Tag the order seen.\n\nPermissions:")
    return at("clean")(driver)


def failing(move):
    def pause(driver):
        driver.shop.respond("Tool failure: undo.")
        driver.shop.fault("send_email", "refuse")
        return at(move)(driver)

    return pause


def killed_calling(tool, fault=None, carried=False):
    """The intent is committed and there is no receipt. With `carried`, the workflow holds one."""

    def pause(driver):
        script = [call("add_tag", order_id="A1", tag="seen")] * (tool == "add_tag") + [REFUND, EMAIL]
        run_id = driver.start(script=script)
        while driver.advance(run_id, to="dispatch").actions[-1].tool != tool:
            pass
        driver.shop.fault(tool, *filter(None, [fault]))

        def fail(*_):
            raise LedgerUnavailable("down") if carried else Killed

        with pytest.MonkeyPatch.context() as patch, suppress(Killed):
            patch.setattr(dispatch, "record_receipt", fail)
            driver.step(run_id)
        return run_id

    return pause


def submitted(driver):
    run_id = driver.start(executor="human")
    steering.submit(driver.deps, run_id, person("sue"), EMAIL)
    driver.advance(run_id, to="check")
    return run_id


def limit_used(driver):
    driver.shop.change("specs/refund.spec", "At most 50 calls", "At most 1 call")
    driver.shop.respond("Denied action: fail.")
    driver.run()
    return at("gate", order="A2")(driver)


# How to get there; every write that the shop must have had by the end; and what people say on the way.
POINTS = {
    "enter": (lambda driver: driver.start(), WHOLE, []),
    "propose": (at("propose"), WHOLE, []),
    "consult": (at("consult", executor=MODEL), WHOLE, []),
    "gate": (at("gate"), WHOLE, []),
    "gate, approved": (approved, APPROVED, []),
    "gate, with a shared limit used up": (limit_used, WHOLE, []),
    "dispatch": (at("dispatch"), WHOLE, []),
    "dispatch, sent with a lookup": (killed_calling("issue_refund"), WHOLE, []),
    "dispatch, lost with a lookup": (killed_calling("issue_refund", "fail before"), WHOLE, ["did-not-happen"]),
    "dispatch, sent with no lookup": (killed_calling("send_email"), WHOLE, ["happened"]),
    "dispatch, lost and idempotent": (killed_calling("add_tag", "fail before"), ["tag seen", *WHOLE], []),
    "record": (killed_calling("send_email", carried=True), WHOLE, []),
    "reconcile": (unanswered, WHOLE, []),
    "check": (at("check"), WHOLE, []),
    "check, and the proposal is submitted again": (submitted, WHOLE[::-1], []),
    "collect": (lambda driver: driver.run("A2", 400).id, APPROVED, ["approve"]),
    "plan": (in_process("plan"), TWICE, []),
    "gather": (in_process("gather"), TWICE, []),
    "clean": (cleaning, [*WHOLE, "tag seen"], []),
    "verify": (at("verify"), WHOLE, []),
    "judge": (judged, WHOLE, []),
    "undo": (failing("undo"), ["refund 30", "void 30"], []),
    "finish": (failing("finish"), ["refund 30", "void 30"], []),
}


def unread_keys(db):
    """Keys of stored JSON that loading drops, as it does one that was renamed with no migration."""
    unread = set()
    for column in (column for table in LedgerTable.metadata.tables.values() for column in table.c):
        if isinstance(column.type, JsonText):
            for text in filter(None, db.scalars(select(type_coerce(column, Text)))):
                loaded = column.type.process_bind_param(column.type.process_result_value(text)) or "null"
                unread |= set(paths(json.loads(text), f"{column}.")) - set(paths(json.loads(loaded), f"{column}."))
    return unread


def finish(driver, provider, point, paused):
    """Returns how it ended, and the names that it derived on the way, which destinations and Temporal have seen."""
    _, writes, verbs = POINTS[point]
    run_id, ticket = paused["ticket"]["run"], ActivityInput.model_validate(paused["ticket"])
    provider.script(*{"consult": [MODELS_WORK, "Done."], "judge": [VERDICT]}.get(point, []))
    driver.skip(paused["at"] - time.time())
    driver.admit(run_id)
    if ticket.receipt or ticket.encrypted_receipt:
        driver.results[run_id] = engine.perform(driver.deps, ticket, driver.executions[run_id])
    if driver.show(run_id).executor == "human":
        for proposal in (EMAIL, REFUND, Done()):
            steering.submit(driver.deps, run_id, person("sue"), proposal)

    run = driver.advance(run_id)
    for verb in verbs:
        if verb == "did-not-happen":
            driver.lose_worker()
        run = driver.decide(run, verb)

    assert (driver.shop.log, driver.leases, driver.inbox) == (writes, [], [])
    assert verify_ledger(driver.deps.ledger).findings == []
    family = [driver.show(member) for member in driver.results]
    return {
        "end": [run.state, run.verification, run.exit],
        "workflows": {member.id: member.workflow_id for member in family},
        "operations": [action.operation for member in family for action in member.actions],
        "seen by the shop": [sent for (sent,) in driver.shop.sql("select operation_id from refunds order by id")],
    }


@pytest.mark.parametrize(
    ("release", "point"), [(release, point) for release in RECORDED for point in RECORDED[release]]
)
def test_it_finishes_as_its_own_release_did(release, point, restore, driver, provider):
    paused = RECORDED[release][point]
    restore(paused)
    assert driver.read(unread_keys) == set()
    assert finish(driver, provider, point, paused) == paused["finished"]


@pytest.mark.parametrize("release", RECORDED)
async def test_its_schedules_keep_their_ids_and_queue(release, restore, shop):
    paused = RECORDED[release]["enter"]
    restore(paused)
    shop.change("specs/refund.spec", "# Give", f"---\nschedule: {SCHEDULE}\n---\n# Give")
    (queue,) = (workflow.partition("@")[2] for workflow in paused["finished"]["workflows"].values())

    await asyncio.to_thread(command_line.call, shop.root, "schedule", "sync")

    await shop.open(worker=False)
    temporal = await shop.backend.connection.temporal()
    assert (await temporal.get_schedule_handle(f"refund@{queue}").describe()).schedule.action.task_queue == queue


def test_there_is_a_point_at_every_move():
    assert {point.partition(",")[0] for point in POINTS} == set(get_args(Activity))
    assert RECORDED


def test_record_open_runs(recording, tmp_path, provider):
    recorded = {}
    for number, (point, (pause, _, _)) in enumerate(POINTS.items()):
        shop = Shop(tmp_path / str(number))
        give_known_key(shop.root)
        with pytest.MonkeyPatch.context() as patch, closing(Driver(shop, patch)) as driver:
            standing = driver.results[pause(driver)]
            assert standing.move.do == point.partition(",")[0]
            paused = pack(driver) | {"ticket": standing.ticket.model_dump(mode="json"), "at": time.time()}
            driver.results = {}
            driver.reopen()
            recorded[point] = paused | {"finished": finish(driver, provider, point, paused)}
    keep(HERE / f"open_runs/{RELEASE}.json.xz", recorded)
