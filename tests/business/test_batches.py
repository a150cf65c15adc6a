"""`For each ..., approved together`."""

import json

import pytest

from remit import Client, NotAllowed, UsageError
from remit.client.backend import backend_of
from remit.runtime.lifecycle import batches
from remit.service import audit
from remit.worker import working
from tests.support.audited import everything, rewrite
from tests.support.command_line import call
from tests.support.firm import world
from tests.support.shop_project import until

ALL = [("B1", 10), ("B2", 20), ("B3", 30)]


def listed(request):
    return [(item.number, *one.args.values()) for item in request.items for one in item.calls]


async def test_one_request_lists_the_exact_calls_and_nothing_starts_before_it_is_approved(firm):
    world.bills["B4"], world.paid = {"amount": 40}, [("B4", 40)]
    async with firm.open() as client:
        run = await firm.run("bills")
        (request,) = run.waiting
        assert listed(request) == [(1, "B1", 10), (2, "B2", 20), (3, "B3", 30)]
        assert (request.text, await client.runs(spec="bill")) == ("Approve 3 calls of pay?", [])
        for person, more in (("sam", {}), ("ana", {"strike": [4]}), ("ana", {"edits": {"amount": 1}})):
            with pytest.raises((NotAllowed, UsageError)):
                await firm.decide(run, person, **more)
        assert ((await firm.decide(run, "ana")).exit, world.paid[1:]) == ("complete", ALL)
        assert (await client.show(f"{run.id}~1.2")).actions[0].approved_by == ("ana",)
        assert (await firm.web("sam").get(f"/runs/{run.id}")).text.count(f'href="/runs/{run.id}~1.') == 4


@pytest.mark.parametrize("how", ["expire", "reject", "amend", "migrate"])
async def test_a_strike_outlasts_a_request_that_comes_to_nothing(firm, how):
    firm.ask("2 of finance")
    firm.change("bills.spec", "Inputs:", "Inputs:\n- note: text, optional")
    firm.change("bill.spec", "## Where We Need", "Inputs:\n- note: text, optional\n\n## Where We Need")
    async with firm.open() as client:
        run = await firm.decide(await firm.run("bills"), "ana", strike=[2])
        if how == "amend":
            await client.amend(run.id, {"note": "urgent"}, by="sam")
        elif how == "migrate":
            firm.limit("At most 9 calls of pay")
            await client.migrate(run.id, by="sue")
        else:
            await (client.advance("8 days") if how == "expire" else firm.decide(run, "ben", "reject"))
            run = await client.show(await client.retry((await client.wait(run.id)).id, by="sam"))
        run = await client.wait(run.id)
        assert listed(run.waiting[0]) == [(1, "B1", 10), (3, "B3", 30)]
        assert ((await firm.decide(await firm.decide(run, "ben"), "cy")).exit, world.paid) == ("complete", ALL[::2])


async def test_a_call_that_differs_when_its_turn_comes_is_asked_about_alone(firm):
    async with firm.open():
        run = await firm.run("bills")
        world.bills["B2"]["amount"] = 20.01
        run = await firm.decide(run, "ana")
        assert (world.paid, run.waiting[0].args, run.waiting[0].approved_by) == (
            ALL[:1],
            {"id": "B2", "amount": 20.01},
            (),
        )
        assert (await firm.decide(run, "ben")).exit == "complete"


async def test_an_approval_is_for_its_own_item_and_for_one_call(firm):
    firm.change("bill.spec", "- `bill.paid == 0`", "- `bill.amount > 0`")
    async with firm.open():
        run = await firm.decide(await firm.run("bills", ids=["B1", "B1"]), "ana", strike=[1])
        assert (run.exit, world.paid) == ("complete", ALL[:1])


async def test_what_either_of_two_approvers_strikes_out_is_left_out(firm):
    firm.ask("2 of finance")
    async with firm.open():
        run = await firm.decide(await firm.run("bills"), "ana", strike=[1])
        assert [item.struck_by for item in run.waiting[0].items] == ["ana", None, None]
        firm.change("remit.yaml", "[ana, ben", "[ben")
        run = await firm.decide(run, "ben", strike=[3])
        assert [item.struck_by for item in run.waiting[0].items] == ["ana", None, "ben"]
        run = await firm.decide(run, "cy")
        assert (run.exit, world.paid, "left-out" in firm.kinds(run)) == ("complete", [("B2", 20)], True)


@pytest.mark.parametrize("how", ["reject", "expire", "cancel"])
async def test_without_every_roles_yes_no_item_starts(firm, how):
    firm.add("bill.spec", "\nPermissions:\n- Must ask controller before they call `pay` when `args.amount > 25`.\n")
    async with firm.open() as client:
        run = await firm.run("bills")
        assert {one.role: len(one.items) for one in run.waiting} == {"controller": 1, "finance": 3}
        if how == "reject":
            await client.decide(next(one.id for one in run.waiting if one.role == "finance"), "reject", by="ana")
        else:
            await (client.advance("8 days") if how == "expire" else client.cancel(run.id, by="sam"))
        assert ((await client.wait(run.id)).state, world.paid, await client.inbox()) == ("failed", [], [])


async def test_someone_who_approves_a_call_for_two_roles_counts_once(firm):
    firm.change("remit.yaml", "[cora]", "[cora, ana]")
    firm.limit("At most $35 amount in pay, unless approved by controller", file="bills.spec")
    async with firm.open() as client:
        run = await firm.run("bills")
        asked = {one.role: one for one in run.waiting}
        assert listed(asked["controller"]) == [(3, "B3", 30)]
        await client.decide(asked["finance"].id, "approve", by="ana")
        run = await firm.decide(await client.wait(run.id), "ana")
        assert (world.paid, run.waiting[0].args, run.waiting[0].approved_by) == (
            ALL[:2],
            {"id": "B3", "amount": 30},
            ("ana",),
        )
        assert ((await firm.decide(run, "cora")).exit, world.paid) == ("complete", ALL)


async def test_each_named_person_gets_and_sees_only_their_own_items(firm):
    firm.ask("the budget holder")
    world.bills["B2"]["holder"] = "bea"
    async with firm.open() as client:
        run, bo, bea = await firm.run("bills"), firm.web("bo"), firm.web("bea")
        (bos,), (beas,) = [(await one.get("/api/requests")).json()["items"] for one in (bo, bea)]
        page = await bo.get(f"/requests/{bos['id']}")
        assert ("B3" in page.text, "B2" in page.text + json.dumps(bos)) == (True, False)
        for path in (f"/api/runs/{run.id}", f"/api/requests/{beas['id']}"):
            assert (await bo.get(path)).status_code == 404
        mixed = await bo.post(f"/requests/{bos['id']}", data={"verb": "reject", "strike-1": "on"})
        assert (mixed.status_code, "only when a batch is approved" in mixed.text) == (422, True)
        decided = await bo.post(
            f"/requests/{bos['id']}", data={"verb": "approve", "strike-1": "on"}, follow_redirects=True
        )
        assert "Struck out by bo" in decided.text
        answer = await bea.post(f"/api/requests/{beas['id']}/decision", json={"verb": "approve"})
        assert (answer.json()["status"], "B3" in answer.text) == ("decided", False)
        assert ((await client.wait(run.id)).exit, world.paid) == ("complete", ALL[1:])


@pytest.mark.parametrize("change", ["a removed member", "a new holder", "a suspension", "time", "a ban"])
async def test_a_batchs_yes_lapses_as_any_other_does(firm, change):
    firm.ask("the budget holder" if change == "a new holder" else "finance")
    firm.change("bill.spec", "1. Pay it.", "1. Wait 2 days.\n2. Pay it.")
    firm.add("bill.spec", "\nPermissions:\n- May not call `pay` when `has(bill.frozen)`.\n")
    firm.limit(f"Approvals expire after {1 if change == 'time' else 9} days")
    async with firm.open() as client:
        run = await firm.run("bills", ids=["B1"])
        await client.decide(run.waiting[0].id, "approve", by="bo" if change == "a new holder" else "ana")
        await client.advance("1 hour")
        world.bills["B1"] |= {"a new holder": {"holder": "bea"}, "a ban": {"frozen": True}}.get(change, {})
        if change == "a removed member":
            firm.change("remit.yaml", "[ana, ben", "[ben")
            firm.deps.current.refresh()
        if change == "a suspension":
            await client.suspend("bill")
            await client.resume("bill")
        await client.advance("2 days")
        waiting = (await client.wait(run.id)).waiting
        assert (world.paid, [one.tool for one in waiting]) == ([], [] if change == "a ban" else ["pay"])


async def test_branches_nested_steps_and_the_next_step_share_the_request(firm):
    firm.add("bill.spec", "\nPermissions:\n- May call `file_away`, with approval from finance.\n")
    firm.change("bill.spec", "1. Pay it.", "1. If `bill.amount > 15`, file it.\n2. Otherwise, wait 1 ms.\n3. Pay it.")
    (firm.root / "group.spec").write_text((firm.root / "bills.spec").read_text())
    firm.add(
        "bills.spec",
        "2. For each one in `[['B2', 'B3']]`, run [Group](group.spec) with ids = `one`, approved together.\n",
    )
    for bill in world.bills.values():
        bill["secret"] = "s"
    async with firm.open():
        run = await firm.run("bills", ids=["B1"])
        assert [[one.tool for one in item.calls] for item in run.waiting[0].items] == [
            ["pay"],
            ["file_away", "pay"] * 2,
        ]
        assert ((await firm.decide(run, "ana")).exit, len(world.paid)) == ("complete", 5)


async def test_a_retry_lists_only_what_is_still_to_do(firm):
    async with firm.open() as client:
        run = await firm.run("bills")
        world.bills["B3"]["amount"] = 31
        run = await firm.decide(await firm.decide(run, "ana", strike=[2]), "ana", "reject")
        again = await firm.decide(run, "sue", "retry")
        assert listed(again.waiting[0]) == [(3, "B3", 31)]
        assert ((await firm.decide(again, "ana")).exit, world.paid) == ("complete", [("B1", 10), ("B3", 31)])
        assert await client.inbox() == []


@pytest.mark.parametrize("how", ["amend", "migrate"])
async def test_a_correction_withdraws_the_request_and_asks_again(firm, how):
    async with firm.open() as client:
        run = await firm.run("bills")
        if how == "amend":
            await client.amend(run.id, {"ids": ["B2"]}, by="sam")
        else:
            firm.limit("At most 9 calls of pay", file="bills.spec")
            await client.migrate(run.id, by="sue")
        again = await client.wait(run.id)
        with pytest.raises(NotAllowed):
            await firm.decide(run, "ana")
        assert ((await firm.decide(again, "ana")).exit, len(world.paid)) == ("complete", 1 if how == "amend" else 3)


async def test_a_sensitive_argument_of_an_item_that_never_ran_is_redacted_and_erased(firm):
    firm.add("bill.spec", "\nPermissions:\n- May call `file_away`, with approval from finance.\n")
    firm.change("remit.yaml", "secret: bill.secret", "secret: \"'hidden-' + inputs.id\"")
    firm.change("bill.spec", "1. Pay it.", "1. File it.\n2. Pay it.")
    async with firm.open() as client:
        run = await firm.run("bills")
        (request,) = run.waiting
        await firm.decide(run, "ana", strike=[2])
        assert "hidden-B2" in json.dumps(audit.export(firm.root, run.id, redact=False))
        assert "hidden-B" not in json.dumps(audit.export(firm.root, run.id, redact=True))
        audit.erase(backend_of(client).operator("cli", "olga"), run.id)
        assert "hidden-B" not in everything(firm)
        assert (await firm.web("olga").get(f"/requests/{request.id}")).status_code == 200


@pytest.mark.parametrize(
    ("kind", "field", "value", "words"),
    [
        ("person", "struck", [1], "did not approve this call"),
        ("person", "person", {"name": "ben", "door": "cli"}, "who did not approve its batch"),
        ("batch", "args", {"1": []}, "did not approve this call"),
        ("request-closed", "status", "void", "no run above it had approved"),
    ],
)
async def test_the_audit_finds_a_call_that_its_batch_does_not_cover(firm, kind, field, value, words):
    async with firm.open(audited=False):
        run = await firm.decide(await firm.run("bills", ids=["B1"]), "ana")
        rewrite(
            firm, run.id, lambda told: next(body for one, body in told if one == kind).update({field: value}), sign=True
        )
        assert any(words in finding for finding in firm.findings())


async def test_past_its_limit_the_step_fails_before_anything_starts(firm, monkeypatch):
    monkeypatch.setattr(batches, "MOST_LISTED", 2)
    async with firm.open():
        assert ("more than 2 calls" in (await firm.run("bills")).handoff.reason, world.paid) == (True, [])


def test_a_child_whose_calls_cannot_be_known_is_a_mistake(firm):
    firm.change("bill.spec", "1. Pay it.", "1. Sort it out.")
    result = call(firm.root, "check")
    assert (result.code, "none could be listed" in result.out + result.err) == (3, True)


@pytest.mark.postgres
async def test_on_temporal_with_a_stand_in_a_due_date_and_reminders(firm, temporal, database):
    firm.ask("the budget holder")
    firm.limit("Due within 1 second", "Remind every 1 second", file="bills.spec")
    async with firm.open(Client(firm.root)) as client, working(client):
        await client.delegate("bo", to="dan", until="2090-01-01", by="bo")
        run = await firm.run("bills")
        await until(lambda: {"late", "reminder"} <= set(firm.kinds(run)))
        assert ((await firm.decide(run, "dan", strike=[2])).exit, world.paid) == ("complete", ALL[::2])


async def test_no_call_is_listed_for_an_item_whose_assumption_is_false(firm):
    firm.add("bill.spec", "\nAssume:\n- `bill.amount != 20`\n")
    async with firm.open():
        run = await firm.run("bills")
        assert listed(run.waiting[0]) == [(1, "B1", 10), (3, "B3", 30)]
        assert ((await firm.decide(run, "ana")).exit, world.paid) == ("complete", ALL[::2])
