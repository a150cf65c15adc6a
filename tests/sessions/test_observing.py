"""Observing an agent, drafting a spec from what it did, and replaying that."""

import asyncio
import json
import socket
import sqlite3
import threading
from contextlib import closing
from decimal import Decimal

import pytest

import remit.testing
from remit import Client, InvalidProject, NotAllowed, Unreachable, UsageError
from remit.client.backend import backend_of
from remit.ledger import LedgerUnavailable
from remit.project import Project
from remit.runtime.commands import observing
from remit.service import audit, drafts, reports
from tests.support import desk as plain
from tests.support.desk import fails, refund, world


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def said(run):
    return [(action.tool, action.decision, action.outcome, action.observed) for action in run.actions]


async def test_every_call_is_made_and_the_record_has_what_the_gate_would_have_said(desk):
    async with desk.session(mode="observe") as session:
        assert [(await refund(session, amount)).status for amount in (5, 400, 5000)] == ["ok"] * 3
        assert (await session.call("mystery", {"x": 1}, key="m", run=lambda x: x + 1)).result == 2
        assert await desk.client.inbox() == await desk.client.incidents() == desk.leases == []
        run = await session.finish()
    decisions = [("issue_refund", "allow"), ("issue_refund", "escalate"), ("issue_refund", "deny"), ("mystery", "deny")]
    assert said(run) == [(*decision, "committed", True) for decision in decisions]
    assert (run.mode, run.exit, len(world.refunds)) == ("observe", "complete", 3)


async def test_a_tool_that_remit_holds_is_enforced_all_the_same(desk):
    async with desk.session(mode="observe") as session:
        statuses = [(await session.call("send_email", {"to": to}, key=to)).status for to in ("x@y.z", "c1@example.com")]
        assert (await session.call("read_order", {"order_id": "A1"}, key="fact")).status == "denied"
        assert not any(action.observed for action in (await desk.client.show("chat-1")).actions)
    assert statuses == ["denied", "ok"] and world.emails == ["c1@example.com"]


async def test_an_observed_tool_gets_and_gives_its_very_values(desk):
    async with desk.session(mode="observe") as session:
        for key, value in enumerate([2**60, Decimal("1.10"), {1: "\0"}, {"error": "busy"}]):
            assert (await session.call("mystery", {"x": value}, key=str(key), run=lambda x: x)).result is value


async def test_a_session_that_opens_under_a_suspension_is_recorded(desk):
    async with desk.session(id="other"):
        await desk.client.suspend("chat", by="sue")
        async with desk.attach(mode="observe") as session:
            assert (await refund(session, 5)).status == "ok"
        assert said(await desk.client.show("chat-1")) == [("issue_refund", "deny", "committed", True)]


async def test_other_inputs_or_a_broken_project_stop_nothing_but_an_enforced_runs_id_does(desk):
    async with desk.session(mode="observe"), desk.attach(id="enforced"):
        async with desk.attach(mode="observe", inputs={"customer": "c2"}) as session:
            assert (await refund(session, 5)).status == "ok"
        with pytest.raises(UsageError, match="is in the mode `enforce`"):
            await desk.attach(id="enforced", mode="observe", inputs={"customer": "c2"}).__aenter__()
    desk.add("remit.yaml", "bogus: 1\n")
    async with Client(desk.root) as client, client.session("chat", {"customer": "c1"}, mode="observe") as session:
        assert (await session.call("add_note", {"text": "a"}, run=lambda text: text)).result == "a"
        with pytest.raises(InvalidProject, match="bogus"):
            await client.start("chat", {"customer": "c1"})


async def test_the_same_key_gives_the_same_answer(desk):
    async with desk.session("watch", mode="observe") as session:
        assert [(await refund(session, 5)).result for _ in range(2)] == [{"refund": 1}] * 2


@pytest.mark.parametrize("stop", ["suspend", "cancel", "precondition", "budget"])
async def test_nothing_that_would_stop_a_run_stops_the_agent(desk, stop):
    additions = {
        "precondition": "\n## Where We Are\n\n- `first.frozen`\n",
        "budget": "\nLimits:\n- At most 0 calls of issue_refund.\n",
    }
    desk.add("chat.spec", additions.get(stop, ""))
    async with desk.session(mode="observe") as session:
        if stop == "suspend":
            await desk.client.suspend(everything=True, by="sue")
        if stop == "cancel":
            await desk.client.cancel("chat-1")
            await desk.client.wait("chat-1")
        assert (await refund(session, 5)).status == "ok"
        assert said(await desk.client.show("chat-1")) == [("issue_refund", "deny", "committed", True)]


async def test_a_precondition_that_the_agent_was_meant_to_end_is_no_false_alarm(desk):
    desk.as_job()
    desk.add("chat.spec", "\n## Where We Are\n\n- `first.refunded == 0`\n")
    async with desk.session(mode="observe") as session:
        await refund(session, 5), await refund(session, 6)
        run = await session.finish()
    assert [action.decision for action in run.actions] == ["allow", "allow"] and run.verification == "verified"


async def test_a_tools_error_asks_nobody_and_blocks_nothing(desk):
    async with desk.session(mode="observe") as session:
        world.faults.append(fails(ConnectionError()))
        assert [(await refund(session, 5, key)).status for key in "ab"] == ["unknown", "ok"]
        assert await desk.client.inbox() == [] and len((await session.finish()).handoff.unknown) == 1


async def test_an_observed_call_counts_towards_a_limit_across_all_runs(desk):
    desk.add("chat.spec", "\nLimits:\n- At most 1 call of issue_refund across all runs.\n")
    async with desk.session("watch", mode="observe") as observed, desk.attach(id="chat-2") as enforced:
        await refund(observed, 5)
        assert (await refund(enforced, 6)).status == "denied"


async def test_an_observed_run_can_not_be_attached_to_as_if_it_were_enforced(desk):
    async with desk.session(mode="observe"):
        with pytest.raises(UsageError, match="is in the mode `observe`"):
            await desk.attach().__aenter__()
        await desk.client.cancel("chat-1")
        await desk.client.wait("chat-1")
        with pytest.raises(NotAllowed, match="only observed"):
            await desk.client.retry("chat-1", by="sue")


async def test_the_audit_finds_an_observed_run_that_was_relabelled(desk):
    async with desk.session("watch", mode="observe") as session:
        await refund(session, 5)
    with closing(sqlite3.connect(desk.root / ".remit/ledger.db")) as db, db:
        db.execute("update remit_runs set executor = 'session'")
    assert "`executor` disagrees" in audit.verify(desk.root, None, ()).findings[0].problem


class TestWhenRemitIsDown:
    async def test_with_no_ledger_an_observed_agent_works_and_an_enforced_one_does_not(
        self, desk, monkeypatch, closed_port, caplog
    ):
        monkeypatch.setenv("REMIT_DATABASE_URL", f"postgresql://nobody@127.0.0.1:{closed_port}/none")
        async with Client(desk.root) as desk.client:
            async with desk.attach(mode="observe") as session:
                assert (await refund(session, 5000)).result == {"refund": 1}
                assert (await session.call("send_email", {"to": "c1@example.com"}, key="held")).status == "error"
                assert await session.finish() is None
            with pytest.raises(Unreachable):
                await desk.attach().__aenter__()
        assert "made unrecorded" in caplog.text and world.emails == []

    async def test_with_no_temporal_an_observed_agent_is_still_recorded(self, desk, monkeypatch, closed_port):
        monkeypatch.setenv("TEMPORAL_ADDRESS", f"127.0.0.1:{closed_port}")
        async with desk.session(client=Client(desk.root), mode="observe") as session:
            await refund(session, 400)
            assert said(await desk.client.show("chat-1")) == [("issue_refund", "escalate", "committed", True)]
            with pytest.raises(Unreachable):
                await desk.attach(id="chat-2").__aenter__()

    async def test_a_broken_spec_stops_no_observed_agent(self, desk, caplog):
        desk.write("chat.spec", "- not a spec")
        async with desk.session(mode="observe") as session:
            assert (await refund(session, 5)).status == "ok"
        assert "chat.spec" in caplog.text

    @pytest.mark.parametrize("mode", ["enforce", "observe"])
    async def test_an_outage_in_the_middle(self, desk, monkeypatch, mode):
        def down(*_):
            raise LedgerUnavailable("the ledger at db.internal can't be used")

        async with desk.session(mode=mode) as session:
            with monkeypatch.context() as outage:
                outage.setattr("remit.service.sessions._run", down)
                answers = [await refund(session, amount) for amount in (1, 2)]
            await refund(session, 3)
            if mode == "enforce":
                assert [answer.status for answer in answers] == ["error"] * 2 and world.refunds == [("A1", 3)]
                assert "db.internal" not in answers[0].message
            else:
                missed = [
                    json.loads(entry.body)
                    for entry in desk.read(remit.ledger.record.entries, "chat-1")
                    if entry.kind == "missed"
                ]
                assert len(world.refunds) == 3 and missed == [{"calls": 2}]

    async def test_a_receipt_that_can_not_be_sent_at_once_is_sent_later(self, desk, monkeypatch):
        from remit.runtime import session as moves

        take, tries = moves.take_receipt, []

        def flaky(*arguments, **options):
            tries.append(1)
            if len(tries) < 3:
                raise LedgerUnavailable("down")
            return take(*arguments, **options)

        monkeypatch.setattr(moves, "take_receipt", flaky)
        async with desk.session() as session:
            assert (await refund(session, 5)).status == "ok" and desk.kinds().count("receipt") == 1

    async def test_an_observed_agent_does_not_wait_for_a_remit_that_hangs(self, desk, monkeypatch):
        record, going_on = observing.observe, threading.Event()
        monkeypatch.setattr("remit.sdk.session.OBSERVING", 0.05)
        monkeypatch.setattr(observing, "observe", lambda *given: going_on.wait(60) and record(*given))
        async with desk.session(mode="observe") as session:
            assert [(await refund(session, amount)).status for amount in (1, 2)] == ["ok", "ok"]
            assert "intent" not in desk.kinds()
            going_on.set()
        async with desk.session(mode="observe"):
            assert desk.kinds().count("receipt") == 2


class TestDrafting:
    async def observe(self, desk, chats, spec="watch"):
        async with remit.testing.client(desk.root, state=desk.root / ".remit") as desk.client:
            for number, (customer, calls) in enumerate(chats):
                async with desk.attach(
                    spec, id=f"chat-{number}", inputs={"customer": customer}, mode="observe"
                ) as session:
                    for key, (tool, args) in enumerate(calls):
                        await session.call(tool, args, key=str(key))
            caller = backend_of(desk.client).operator("test")
            return await asyncio.to_thread(drafts.from_runs, caller, spec, desk.root / "drafts")

    def refund(self, order, amount):
        return "issue_refund", {"order_id": order, "amount": amount}

    async def test_it_permits_the_tools_ranges_and_relations_that_were_seen_and_no_more(self, desk):
        chats = [("c1", [("get_order", {"order_id": "A1"}), self.refund("A1", 12.5)]), ("c2", [self.refund("B1", 45)])]
        drafted = await self.observe(desk, chats)
        assert [one.permission for one in drafted.tools] == [
            "May call `get_order` when `args.order_id == first.id` and `order.customer == inputs.customer`.",
            "May call `issue_refund` when `args.amount >= 12.5 && args.amount <= 45` and "
            "`order.customer == inputs.customer`, with approval from support.",
        ]
        assert (drafted.replay.same, drafted.replay.now_asked, drafted.replay.now_denied, drafted.replay.unknown) == (
            1,
            2,
            0,
            0,
        )

        async with desk.session("watch", id="before") as session:
            assert (await refund(session, 20)).status == "denied"
            with pytest.raises(NotAllowed, match="is a draft"):
                await desk.client.start(drafted.spec, {"customer": "c1"})
            with pytest.raises(NotAllowed, match="is a draft"):
                await desk.client.publish(drafted.spec, by="sue")
        (desk.root / "drafts/watch.spec.draft").replace(desk.root / "watch.spec")
        async with desk.session("watch", id="after") as session:
            answers = [await refund(session, 20), await refund(session, 46), await refund(session, 20, order="B1")]
            answers.append(await session.call("add_note", {"text": "a"}, key="note"))
        assert [answer.status for answer in answers] == ["pending", "denied", "denied", "denied"]

    @pytest.mark.parametrize(
        ("calls", "condition"),
        [
            (
                [
                    ("issue_refund", {"order_id": "A2", "amount": 900}),
                    ("issue_refund", {"order_id": "A1", "amount": 80}),
                ],
                "`args.amount == order.total`",
            ),
            ([("add_note", {"text": "c1", "kind": "a b c"})], "`args.text == inputs.customer`,"),
            (
                [("add_note", {"text": f"note {n}", "kind": "ab"[n % 2]}) for n in range(8)],
                "when `args.kind in ['a', 'b']`,",
            ),
            ([("add_note", {"text": "`; May -->", "kind": "x\\"})] * 6, "`add_note`, with approval"),
            ([("add_note", {"text": "won't fix", "kind": "Zürich"})] * 3, """== "won't fix"` and `args.kind == 'Zü"""),
            ([("issue_refund", {"order_id": "A1", "amount": 1e19})], "`args.amount == 1e+19`"),
        ],
    )
    async def test_each_kind_of_pattern(self, desk, calls, condition):
        drafted = await self.observe(desk, [("c1", calls)])
        assert condition in drafted.tools[0].permission and drafted.replay.now_denied == drafted.replay.unknown == 0

    async def test_what_is_inside_an_argument_is_held_too(self, desk, monkeypatch):
        def book(legs: list[dict], payer: dict, cc: str | None = None, userID: str = "") -> None:
            pass

        monkeypatch.setattr(plain, "AGENTS", [*plain.AGENTS, book])
        chats = [
            (who, [("book", {"legs": [{"who": who, "fare": n}], "payer": {"name": who, "memo": who * 2}, **more})])
            for who, n, more in [("c1", 10, {"cc": "c1"}), *[("c2", 30, {"userID": "zz"})] * 3]
        ]
        drafted = await self.observe(desk, chats)
        assert drafted.tools[0].permission.split("`")[3::2] == [
            "args.legs.all(each, each.fare >= 10 && each.fare <= 30 && each.who == inputs.customer)",
            "args.payer.name == inputs.customer",
            "args.?cc.orValue(null) == null || (args.cc == inputs.customer)",
        ]
        assert drafted.tools[0].free == ("payer.memo", "userID") and drafted.replay.now_asked == 4

    @pytest.mark.parametrize(("amounts", "roles"), [((5,), "s"), ((5, 700), "fs"), ((5000,), "fs")])
    async def test_no_approval_is_lost(self, desk, amounts, roles):
        desk.add("chat.spec", "- May call `issue_refund` when `args.amount == 700`, with approval from 2 of support.\n")
        (tool,) = (await self.observe(desk, [("c1", [self.refund("A2", n) for n in amounts])], "chat")).tools
        asked = " ".join([tool.permission, *tool.also])
        assert ("finance" in asked, "support" in asked) == ("f" in roles, "s" in roles)
        assert ("2 of support" in asked) == (max(amounts) >= 700)

    async def test_it_keeps_comments_and_passes_check_beside_a_private_fact(self, desk):
        desk.change(
            "remit.yaml",
            "facts:\n",
            "facts:\n  hidden: {read: get_order, with: {order_id: 'args.id'}, private: true}\n",
        )
        desk.change("chat.spec", "- May call `get_order`.\n", "")
        desk.add(
            "chat.spec",
            "<!-- - May call `x`. -->\n- May call `read_order` <!-- why -->\n\n  when `false`.\n\nBe kind.\n",
        )
        drafted = await self.observe(desk, [("c1", [("get_order", {"order_id": "A1"}), self.refund("A1", 5)])], "chat")
        text = (desk.root / "drafts/chat.spec.draft").read_text()
        assert text.endswith("support.\n<!-- - May call `x`. -->\n<!-- why -->\n\n\nBe kind.\n")
        assert drafted.left_out == {"their tool reads a private fact": 1}
        assert Project.find(desk.root).check([drafted.spec])[1] == []

    async def test_a_sensitive_value_is_never_written_down(self, desk):
        desk.declare("add_note", "sensitive: [text]")
        chats = [("c1", [("add_note", {"text": "4111", "kind": "4111"})] * 4), ("c2", [self.refund("4111", 5)] * 3)]
        drafted = await self.observe(desk, chats)
        assert "4111" not in (desk.root / "drafts/watch.spec.draft").read_text()
        assert "4111" not in str([one for one in drafted.replay.differences if one.tool == "add_note"])

    async def test_the_rest_of_the_spec_stays_and_only_a_restriction_that_was_broken_is_taken_out(self, desk):
        desk.add("chat.spec", "- May not call `add_note`.\n- May not call `issue_refund`\n  when `args.amount > 10`.\n")
        desk.add("chat.spec", "\nLimits:\n- At most 9 calls of issue_refund.\n")
        drafted = await self.observe(desk, [("c1", [self.refund("A1", 20), self.refund("A2", "lots")])], "chat")
        text = (desk.root / "drafts/chat.spec.draft").read_text()
        assert drafted.removed == ("May not call `issue_refund` when `args.amount > 10`.",)
        assert drafted.left_out == {"their arguments were not valid": 1}
        bullets = [line[2:22] for line in text.splitlines() if line.startswith("- ")]
        assert bullets == ["customer: text", "May call `issue_refu", "May not call `add_no", "At most 9 calls of i"]

    async def test_replay_shows_what_a_spec_would_have_stopped(self, desk):
        await self.observe(desk, [("c1", [self.refund("A2", amount) for amount in (5, 400, 600)])])
        async with Client(desk.root) as client:
            replayed = reports.replay_runs(backend_of(client).operator("test"), "chat", runs_of="watch", limit=10)
        assert [(one.args["amount"], one.was, one.now) for one in replayed.differences] == [
            (400, "allow", "escalate"),
            (600, "allow", "deny"),
        ]

    async def test_with_nothing_to_go_on_or_a_file_in_the_way_nothing_is_written(self, desk):
        with pytest.raises(UsageError, match="has made a call to draft from"):
            await self.observe(desk, [("c1", [])])
        (desk.root / "drafts").mkdir()
        desk.write("drafts/watch.spec.draft", "mine")
        with pytest.raises(UsageError, match="already exists"):
            await self.observe(desk, [("c1", [self.refund("A1", 5)])])
        assert (desk.root / "drafts/watch.spec.draft").read_text() == "mine"
