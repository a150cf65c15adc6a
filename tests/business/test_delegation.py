"""Standing in for someone who is away."""

from itertools import permutations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from remit import NotAllowed
from remit.model.contract import Approver
from remit.model.people import Vote
from remit.runtime.core.seats import names_for, still_needed
from tests.support.command_line import call
from tests.support.firm import MAIL, world

LATER = "2090-01-01"


async def away(firm, person, to, until=LATER):
    await firm.client.delegate(person, to=to, until=until, by=person)


@pytest.mark.parametrize(("approver", "person"), [("finance", "ana"), ("the budget holder", "bo")])
async def test_a_stand_in_with_no_role_is_told_sees_the_request_and_decides_it(firm, approver, person):
    firm.ask(approver)
    firm.add("remit.yaml", MAIL)
    async with firm.open():
        await away(firm, person, "dan@example.com")
        run, dan = await firm.run(), firm.web("dan@example.com")
        assert "dan@example.com" in [one.to for one in firm.mail()]
        assert [one["why_not"] for one in (await dan.get("/api/requests")).json()["items"]] == [None]
        assert (await dan.post("/api/runs", json={"spec": "bill", "inputs": {"id": "B2"}})).status_code == 404
        assert (await firm.decide(run, "dan@example.com")).exit == "complete"
        assert f"standing in for {person}" in (await dan.get(f"/runs/{run.id}")).text


@pytest.mark.parametrize(
    ("delegations", "first", "second"),
    [
        ({"ana": "dan"}, "dan", "ana"),
        ({"ana": "dan"}, "ana", "dan"),
        ({"ana": "ben"}, "ben", "ben"),
        ({"ana": "dan", "ben": "dan"}, "dan", "dan"),
        ({"ana": "dan", "dan": "eve"}, "ben", "eve"),
    ],
)
async def test_nobody_counts_twice_and_nothing_is_passed_on(firm, delegations, first, second):
    firm.ask("2 of finance")
    async with firm.open():
        for person, to in delegations.items():
            await away(firm, person, to)
        run = await firm.decide(await firm.run(), first)
        with pytest.raises(NotAllowed):
            await firm.decide(run, second)
        assert (await firm.decide(run, "cy")).exit == "complete"


@pytest.mark.parametrize("step", ["1. Pay it.", "1. Ask finance to sign off.\n2. Pay it."])
@pytest.mark.parametrize(("starter", "to"), [("sam", "sam"), ("ana", "dan")])
async def test_nobody_decides_their_own_run_by_way_of_it(firm, step, starter, to):
    firm.change("bill.spec", "1. Pay it.", step)
    async with firm.open():
        await away(firm, "ana", to)
        with pytest.raises(NotAllowed):
            await firm.decide(await firm.run(by=starter), to)


async def test_a_stand_in_who_holds_a_role_too_takes_whichever_seat_is_left(firm):
    firm.ask("the budget holder")
    firm.add("bill.spec", "\nPermissions:\n- Must ask finance before they call `pay`.\n")
    async with firm.open():
        await away(firm, "bo", "ana")
        assert (await firm.decide(await firm.decide(await firm.run(), "ana"), "ben")).exit == "complete"


@pytest.mark.parametrize("how", ["it runs out", "it is ended", "it is replaced", "the member is removed"])
async def test_an_open_vote_outlasts_only_a_delegation_that_ran_out(firm, how):
    firm.ask("2 of finance")
    async with firm.open() as client:
        run = await firm.run()
        await away(firm, "ana", "dan", run.started_at.date())
        await firm.decide(run, "dan")
        if how == "it runs out":
            await client.advance("1 day")
            with pytest.raises(NotAllowed):
                await firm.decide(await firm.run(id="B2"), "dan")
        elif how == "the member is removed":
            firm.change("remit.yaml", "[ana, ben", "[ben")
        else:
            await (client.end_delegation("ana", by="ana") if how == "it is ended" else away(firm, "ana", "eve"))
        await firm.decide(run, "ben")
        assert bool(world.paid) == (how == "it runs out")


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        (f"ana --to dan --until {LATER} --as Ana", 0, "dan stands in for ana"),
        (f"ana --to dan --until {LATER}T12:00 --as olga", 0, "dan stands in for ana"),
        (f"ana --to dan --until {LATER} --as dan", 3, "can't choose"),
        (f"ana --to dan --until {LATER} --as ben", 3, "can't choose"),
        (f"ana --to olga --until {LATER} --as olga", 3, "can't choose"),
        (f"ana --to ANA --until {LATER} --as ana", 2, "another person"),
        ("ana --to dan --until 2001-01-01 --as ana", 2, "has passed"),
        ("ana --to dan --until 1/2/2090 --as ana", 2, "not a date"),
        ("ana --to dan --until 9999-12-31 --as ana", 2, "not a date"),
        ("ana --to dan --as ana", 2, "--until"),
    ],
)
def test_the_command(firm, words, code, said):
    result = call(firm.root, "delegate", *words.split())
    assert (bool(result.code), said in result.out + result.err) == (bool(code), True)
    assert len(call(firm.root, "delegations", "--json").json) == (not code)


async def test_the_page_and_the_api(firm):
    async with firm.open():
        ana, ben = firm.web("ana"), firm.web("ben")
        assert "has passed" in (await ana.post("/away", data={"to": "dan", "until": "2001-01-01"})).text
        await ana.post("/away", data={"to": "<b>dan", "until": LATER})
        assert "&lt;b&gt;dan" in (await ana.get("/away")).text
        assert (await ben.get("/api/delegations")).json() == []
        assert (await ben.post("/api/delegations/ana/end")).status_code == 403
        assert (await ana.post("/api/delegations/ana/end")).json()["to"] == "<b>dan"
        assert (await ben.post("/api/delegations/ben", json={"to": "cy", "until": LATER})).status_code == 200


NAMES = "abcd"


@given(
    st.fixed_dictionaries({name: st.sets(st.sampled_from("xy")) for name in NAMES}),
    st.dictionaries(st.sampled_from(NAMES), st.sets(st.sampled_from(NAMES)), max_size=3),
    st.lists(st.sampled_from([Approver(role="x"), Approver(role="y"), Approver(role="z", people=("a",))]), max_size=3),
)
def test_seating_agrees_with_trying_every_way(roles, voters, seats):
    votes = [
        Vote(person=name, roles=roles[name], stands_in_for={one: roles[one] for one in others - {name}}, at=0)
        for name, others in voters.items()
    ]
    filled = (
        size
        for size in range(len(seats) + 1)
        for chosen, taken in product(permutations(votes, size), permutations(seats, size))
        for names in product(*map(names_for, chosen, taken))
        if len(set(names)) == size
    )
    assert len(still_needed(seats, votes)) == len(seats) - max(filled)
