"""Approvers, judges and owners of tasks who come from a fact."""

import pytest

from remit import NotAllowed
from tests.support.command_line import call
from tests.support.firm import MAIL, world

HOLDER = "the budget holder"


def use_as(firm, duty):
    if duty == "approval":
        return firm.ask(HOLDER)
    firm.ask_nobody()
    if duty == "task":
        return firm.change("bill.spec", "1. Pay it.", f"1. Ask {HOLDER} to sign off.\n2. Pay it.")
    return firm.change("bill.spec", "- `bill.paid > 0`", f"- It was worth it (judged by {HOLDER}).")


DUTIES = pytest.mark.parametrize("duty", ["approval", "task", "judgement"])


@DUTIES
async def test_only_whom_the_fact_names_decides(firm, duty):
    use_as(firm, duty)
    world.bills["B1"]["holder"] = [" Bo ", None, "sam"]
    async with firm.open():
        run = await firm.run()
        assert [(one.kind, one.role) for one in run.waiting] == [(duty, HOLDER)]
        for person in ("ana", "olga", "sam", HOLDER):
            with pytest.raises(NotAllowed):
                await firm.decide(run, person)
        assert ((await firm.decide(run, "bo")).exit, world.paid) == ("complete", [("B1", 10)])


@DUTIES
@pytest.mark.parametrize(
    ("holder", "words"),
    [(None, "is nobody"), ("", "is nobody"), ([], "is nobody"), ("SAM", "only whoever started"), (7, "neither a name")],
)
async def test_with_nobody_to_ask_it_escalates_and_a_retry_finds_the_mended_fact(firm, duty, holder, words):
    use_as(firm, duty)
    world.bills["B1"]["holder"] = holder
    async with firm.open():
        run = await firm.run()
        assert [(one.kind, one.role) for one in run.waiting] == [("escalation", "clerks")]
        assert (words in run.waiting[0].text, len(world.paid)) == (True, duty == "judgement")
        world.bills["B1"]["holder"] = "bea"
        assert (await firm.decide(await firm.decide(run, "sue", "retry"), "bea")).exit == "complete"


@DUTIES
@pytest.mark.parametrize("how", ["at the decision", "on a wake", "within the hour"])
async def test_an_open_request_follows_the_fact(firm, duty, how):
    use_as(firm, duty)
    async with firm.open() as client:
        run = await firm.run()
        world.bills["B1"]["holder"] = "bea"
        if how != "at the decision":
            await client.advance("1 hour" if how == "within the hour" else "2 seconds")
            await (client.wake(run.id) if how == "on a wake" else client.show(run.id))
            assert (await client.wait(run.id)).waiting[0].approvers[0].people == ("bea",)
        with pytest.raises(NotAllowed, match=f"it needs {HOLDER}"):
            await firm.decide(run, "bo", "reject")
        assert (await firm.decide(run, "bea")).exit == "complete"


async def test_a_vote_does_not_outlast_the_fact_that_named_the_voter(firm):
    firm.ask(HOLDER)
    firm.add("bill.spec", "\nPermissions:\n- Must ask finance before they call `pay`.\n")
    async with firm.open():
        run = await firm.decide(await firm.run(), "bo")
        world.bills["B1"]["holder"] = "bea"
        run = await firm.decide(run, "ana")
        assert (world.paid, run.waiting[0].role) == ([], HOLDER)
        assert (await firm.decide(run, "bea")).actions[0].approved_by == ("ana", "bea")


async def test_a_request_is_withdrawn_once_the_fact_names_nobody_and_stays_while_it_is_unreadable(firm):
    firm.ask(HOLDER)
    async with firm.open() as client:
        run = await firm.run()
        world.is_down = True
        await client.advance("1 hour")
        assert (await client.wait(run.id)).waiting[0].id == run.waiting[0].id
        world.is_down, world.bills["B1"]["holder"] = False, None
        await client.advance("1 hour")
        assert [one.kind for one in (await client.wait(run.id)).waiting] == ["escalation"]


async def test_a_parent_and_its_child_each_ask_their_own_person_of_that_name(firm):
    firm.ask(HOLDER)
    firm.change("bills.spec", ", approved together.", f".\n\nPermissions:\n- Must ask {HOLDER} before they call `pay`.")
    world.bills["B2"]["holder"] = "bea"
    async with firm.open():
        run = await firm.decide(await firm.run("bills", id="B2", ids=["B1"]), "bo")
        assert world.paid == []
        assert (await firm.decide(run, "bea")).exit == "complete"


async def test_one_person_does_not_fill_their_own_seat_and_a_roles(firm):
    firm.ask(HOLDER)
    firm.add("bill.spec", "\nPermissions:\n- Must ask controller before they call `pay`.\n")
    world.bills["B1"]["holder"] = "cora"
    async with firm.open():
        assert "it takes 2 different people" in (await firm.run()).waiting[0].text


@pytest.mark.parametrize(("holder", "role", "person"), [("bo", HOLDER, "bo"), (None, "clerks", "sue")])
async def test_an_escalation_goes_to_a_named_person_or_else_to_the_owner(firm, holder, role, person):
    firm.change("bill.spec", "precondition: skip", f"precondition: escalate to {HOLDER}")
    world.paid.append(("B1", 10))
    world.bills["B1"]["holder"] = holder
    async with firm.open():
        run = await firm.run()
        assert run.waiting[0].role == role
        with pytest.raises(NotAllowed):
            await firm.decide(run, "ana", "fail")
        assert (await firm.decide(run, person, "fail")).state == "failed"


async def test_an_agent_that_gets_ahead_of_a_named_persons_sign_off_is_put_to_them(firm):
    firm.ask_nobody()
    firm.change("bill.spec", "1. Pay it.", f"1. Look into it.\n2. Ask {HOLDER} to sign off.\n3. Settle up.")
    (firm.root / "early.jsonl").write_text('{"call": "pay", "args": {"id": "B1", "amount": 10}}\n')
    async with firm.open() as client:
        run = await client.wait(await client.start("bill", {"id": "B1"}, by="sam", executor="script:early.jsonl"))
        assert (run.waiting[0].kind, run.waiting[0].approvers[0].people, world.paid) == ("approval", ("bo",), [])
        await firm.decide(run, "bo")
        assert world.paid == [("B1", 10)]


async def test_someone_with_no_role_sees_and_decides_only_what_is_theirs(firm):
    firm.ask(HOLDER)
    world.bills["B2"]["holder"] = "bea"
    async with firm.open():
        mine, other = await firm.run(), await firm.run(id="B2")
        bo, theirs = firm.web("bo"), other.waiting[0].id
        assert [one["run"] for one in (await bo.get("/api/requests")).json()["items"]] == [mine.id]
        assert [one["id"] for one in (await bo.get("/api/runs")).json()["items"]] == [mine.id]
        assert (await bo.get("/api/specs")).json() == []
        for path in (f"/api/runs/{other.id}", f"/api/requests/{theirs}", f"/requests/{theirs}", "/specs/bill"):
            assert (await bo.get(path)).status_code == 404
        assert (await bo.post(f"/api/runs/{mine.id}/cancel", json={})).status_code == 403
        assert "The budget holder: bo." in (await bo.get(f"/requests/{mine.waiting[0].id}")).text
        done = await bo.post(f"/api/requests/{mine.waiting[0].id}/decision?wait=30", json={"verb": "approve"})
        assert done.json()["exit"] == "complete"


@pytest.mark.parametrize("private", [False, True])
async def test_the_named_person_is_mailed_and_a_private_facts_name_goes_to_nobody_else(firm, private):
    firm.ask(HOLDER)
    firm.add("remit.yaml", MAIL)
    firm.change("remit.yaml", "{id: inputs.id}}", f"{{id: inputs.id}}, private: {private}}}")
    async with firm.open():
        run = await firm.run()
        assert [(one.to, one.people) for one in firm.mail()] == [("bo@example.com", () if private else ("bo",))]
        for path in (f"/api/runs/{run.id}", "/api/requests"):
            assert ('"bo"' in (await firm.web("sam").get(path)).text) != private


async def test_a_removed_members_vote_stops_counting_with_no_restart(firm):
    firm.ask("2 of finance")
    async with firm.open() as client:
        run = await firm.decide(await firm.run(), "ana")
        firm.change("remit.yaml", "[ana, ben, cy]", "[ben, cy, dee]")
        after = await firm.decide(run, "dee")
        assert (after.waiting[0].id, after.waiting[0].approved_by, world.paid) == (run.waiting[0].id, ("dee",), [])
        await client.decide(run.waiting[0].id, "approve", by="ben")
        assert (await client.wait(run.id)).actions[0].approved_by == ("dee", "ben")


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("bill.spec", "owner: clerks", f"owner: {HOLDER}", "needed outside any run"),
        ("bill.spec", "Unmet precondition: skip", f"Unknown outcome: escalate to {HOLDER}", "can't be looked up"),
        ("bill.spec", "from finance", "from the budget holdr", f"did you mean `{HOLDER}`"),
        ("bill.spec", "1. Pay it.", "1. Ask the budget holdr to sign off.", f"did you mean `{HOLDER}`"),
        ("remit.yaml", "bill.holder", "bil.holder", "remit.yaml:9"),
        ("remit.yaml", f"{HOLDER}:", "The Finance:", "could not tell"),
    ],
)
def test_mistakes(firm, file, old, new, words):
    firm.change(file, old, new)
    result = call(firm.root, "check")
    assert (result.code, words in result.out + result.err) == (3, True)
