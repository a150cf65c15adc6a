"""Specs whose steps run other specs."""

import pytest

from remit import NotAllowed
from remit.runtime.core.dependencies import named_model
from tests.support import model_server
from tests.support.shop_project import call, until

TAG = """# Tag an order
## Where We Are
- The order is on file.
{preconditions}

Inputs:
- order_id: text
## Where We Need to Be
- The order is tagged seen.

Outputs:
- total: `order.total`
## How We Get There
1. Tag the order seen.

Permissions:
- May tag the order.
{more}
"""
PROCESS = """# A process
## Where We Are
Inputs:
- order_id: text, default A1
- amount: number, default 30
## Where We Need to Be
- {goal}
{outputs}
## How We Get There
{steps}

{more}
"""
REFUND, TAG_IT = "Run [Refund](refund.spec).", "Run [Tag](tag.spec)."
EACH = "For each one in `orders`{where}, run [Tag](tag.spec) with order_id = `one.id`, 2 at a time."


@pytest.fixture
def process(shop):
    async def run(*steps, goal="The order is on file.", outputs="", more="", child=None, wait=True, **options):
        (shop.root / "specs/tag.spec").write_text(TAG.format(**{"preconditions": "", "more": ""} | (child or {})))
        numbered = "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))
        outputs = outputs and f"\nOutputs:\n- {outputs}"
        (shop.root / "specs/process.spec").write_text(
            PROCESS.format(goal=goal, steps=numbered, outputs=outputs, more=more)
        )
        return await (shop.run if wait else shop.start)(spec="process", **{"inputs": {}} | options)

    return run


def tagged(shop):
    return [order for (order,) in shop.sql("select order_id from tags order by 1")]


async def test_steps_run_in_order_as_child_workflows(shop, process):
    run = await process(REFUND, TAG_IT, goal="The order is tagged seen.", outputs="first: `steps[1].result`")

    assert (run.verification, run.outputs) == ("verified", {"first": "verified"})
    assert shop.log == ["refund 30", "email a1@example.com", "tag seen"]
    child = await (await shop.workflow(f"{run.id}~1")).describe()
    assert (child.workflow_type, child.parent_id) == ("refund", run.workflow_id)


async def test_nothing_starts_after_a_failed_step(shop, process):
    run = await process(REFUND, TAG_IT, inputs={"order_id": "A3"})
    assert ([step.state for step in run.steps], shop.log) == (["failed", "pending"], [])
    assert "The order is delivered" in run.handoff.reason


async def test_a_parent_can_tolerate_a_failed_step(shop, process):
    more = "Failure:\n- Failed step: continue."
    run = await process(REFUND, TAG_IT, inputs={"order_id": "A3"}, more=more, outputs="first: `steps[1].exit`")
    assert (run.outputs, shop.log) == ({"first": "failure"}, ["tag seen"])


async def test_if_skips_a_step_and_fails_on_an_error(shop, process):
    run = await process(
        f"If the order is shipped, {REFUND}",
        "If the order is delivered, tag the order odd.",
        "If `order.nothing`, run [Tag](tag.spec).",
        more="Permissions:\n- May tag the order.",
    )
    assert ([step.state for step in run.steps], shop.log) == (["skipped", "done", "running"], ["tag odd"])
    assert "could not be checked" in run.waiting[0].text


async def test_for_each_maps_filters_and_reduces_in_the_collections_order(shop, process):
    shop.fault("add_tag", "hang before")
    run_id = await process(
        EACH.format(where=" where `one.status == 'delivered'`"),
        outputs="totals: `steps[1].map(s, s.outputs.total)`",
        wait=False,
    )
    await until(lambda: len(tagged(shop)) == 3)
    shop.release()

    run = await shop.client.wait(run_id)

    assert run.outputs == {"totals": [80, 900, 5000, 5000]}
    assert [item["item"]["id"] for item in shop.entries(run.id, "left-out")[0]["items"]] == ["A3"]


@pytest.mark.postgres
async def test_for_each_keeps_to_its_concurrency(shop, process):
    shop.fault("add_tag", "hang before", "hang before")
    run_id = await process(EACH.format(where=""), wait=False)
    await until(lambda: shop.log.count("hanging") == 2)
    assert (await shop.client.show(run_id)).steps[0].children == {"executing": 2, "pending": 3}
    shop.release()
    assert (await shop.client.wait(run_id)).state == "completed"


async def test_an_erroring_filter_fails_before_any_item_starts(shop, process):
    run = await process(EACH.format(where=" where `one.id == 'A1' || one.nothing`"))
    assert (run.state, shop.log) == ("failed", [])
    assert "item 2" in run.handoff.reason


async def test_a_goal_over_the_collection_is_verified_over_what_the_filter_left_out(shop, process):
    shop.change(
        "remit.yaml",
        "conditions:",
        "  all_tags: {read: order_tags, for_each: o in orders, with: {order_id: o.id}}\nconditions:",
    )
    run = await process(EACH.format(where=" where `one.id != 'A2'`"), goal="`all_tags.all(t, 'seen' in t)`")
    assert run.verification == "rejected"


async def test_one_failing_item_leaves_the_others_done_and_a_retry_runs_only_it(shop, process):
    run = await process(EACH.format(where=""), child={"preconditions": "- The order is delivered."})
    assert (tagged(shop), "order_id=A3" in run.waiting[0].text) == (["A1", "A2", "A4", "A5"], True)

    shop.sql("update orders set status = 'delivered'")

    assert ((await shop.decide(run, "retry")).state, len(shop.log)) == ("completed", 5)


async def test_a_child_with_nothing_to_do_is_skipped(shop, process):
    child = {"preconditions": "- The order is shipped.", "more": "\nFailure:\n- Unmet precondition: skip."}
    run = await process(EACH.format(where=""), child=child, outputs="exits: `steps[1].map(s, s.exit)`")
    assert run.outputs == {"exits": ["skipped", "skipped", "complete", "skipped", "skipped"]}


async def test_a_parallel_sibling_finishes_while_another_waits_for_approval(shop, process):
    run = await process(
        "In parallel, run [Refund](refund.spec) and [Tag](tag.spec).", inputs={"order_id": "A2", "amount": 400}
    )
    assert (shop.log, run.waiting[0].run) == (["tag seen"], f"{run.id}~1.1")
    assert (await shop.decide(run, "approve")).state == "completed"


async def test_repeat_stops_when_its_condition_holds_or_its_times_are_used(shop, process):
    run = await process(
        "Repeat [Tag](tag.spec) until the order is tagged seen, at most 3 times.",
        "Repeat [Tag](tag.spec) until the order is shipped, at most 2 times, 1 second apart.",
        outputs="how: `steps[2].exit`",
    )
    assert [(step.state, step.children) for step in run.steps] == [
        ("done", {"completed": 1}),
        ("exhausted", {"completed": 2}),
    ]


async def test_wait_goes_on_when_its_condition_holds(shop, process):
    run_id = await process("Wait until the order is shipped, at most 1 hour.", TAG_IT, wait=False)
    await until(lambda: shop.entries(run_id, "step"))
    assert shop.log == []
    shop.sql("update orders set status = 'shipped'")
    assert (await shop.client.wait(run_id)).state == "completed"


async def test_a_wait_that_runs_out_starts_nothing_after_it(shop, process):
    run = await process("Wait until the order is shipped, at most 1 second.", TAG_IT)
    assert (run.exit, shop.log) == ("timeout", [])


async def test_ask_waits_for_the_role_and_keeps_the_answer(shop, process):
    run = await process("Ask support to ring the customer.", outputs="said: `steps[1].result`")
    with pytest.raises(NotAllowed):
        await shop.decide(run, "answer", by="ana", text="Rang")
    assert (await shop.decide(run, "answer", by="sue", text="Rang")).outputs == {"said": "Rang"}


async def test_undo_reaches_children_newest_first(shop, process):
    run = await process(
        REFUND, TAG_IT, goal="The order is tagged never.", more="Failure:\n- Verification failure: undo."
    )
    assert (run.state, shop.log[3:]) == ("failed", ["untag seen", "void 30"])


async def test_cancel_reaches_children_and_waits_for_their_effects(shop, process):
    shop.fault("add_tag", "hang before", "hang before")
    run_id = await process(EACH.format(where=""), wait=False)
    await until(lambda: shop.log.count("hanging") == 2)

    await shop.client.cancel(run_id, undo=True)
    shop.release()

    run = await shop.ended(run_id)
    assert (run.exit, run.steps[0].children, len(run.handoff.undone), tagged(shop)) == (
        "cancelled",
        {"failed": 5},
        2,
        [],
    )


async def test_amending_a_process_voids_its_childs_approval_and_starts_the_step_again(shop, process):
    run = await process(REFUND, inputs={"order_id": "A2", "amount": 400})
    await shop.client.amend(run.id, {"amount": 40})
    with pytest.raises(NotAllowed):
        await shop.decide(run, "approve")
    assert ((await shop.ended(run.id)).state, shop.refunds) == ("completed", [40])


@pytest.mark.parametrize(
    "restriction",
    [
        "Permissions:\n- May not call `issue_refund`.",
        "Limits:\n- At most 20 amount in issue_refund.",
        "Always:\n- `refunds.total <= 20`",
    ],
)
async def test_a_child_cannot_do_what_its_parent_forbids(shop, process, restriction):
    assert ((await process(REFUND, more=restriction)).state, shop.log) == ("failed", [])


@pytest.mark.parametrize(
    "rule",
    [
        "Must ask support before they call `issue_refund`.",
        "May refund up to $50, with approval from support.",
        "May refund up to $5, with approval from support.",
    ],
)
async def test_a_child_must_ask_where_its_parent_must(shop, process, rule):
    run = await process(REFUND, more=f"Permissions:\n- {rule}")
    assert ([request.role for request in run.waiting], shop.log) == (["support"], [])


@pytest.mark.postgres
async def test_a_parents_limit_counts_all_of_its_children(shop, process):
    await process(EACH.format(where=""), more="Limits:\n- At most 3 calls of add_tag.")
    assert len(tagged(shop)) == 3


async def test_a_childs_effect_spends_its_parents_precondition(shop, process):
    (shop.root / "specs/outer.spec").write_text(
        "# Outer\n## Where We Are\n- No money has gone back.\n\nInputs:\n- order_id: text\n- amount: number\n"
        "## Where We Need to Be\n- The order is tagged paid.\n## How We Get There\n"
        "1. Run [Process](process.spec).\n2. Tag the order paid.\n\nPermissions:\n- May tag the order.\n"
    )
    (shop.root / "specs/process.spec").write_text(
        PROCESS.format(goal="The customer has heard.", outputs="", steps=f"1. {REFUND}", more="")
    )
    assert (await shop.run(spec="outer")).state == "completed"


async def test_the_executor_works_between_remits_own_steps(shop, process):
    script = [call("add_tag", order_id="A1", tag="first")]
    run = await process("Do what you think best.", TAG_IT, more="Permissions:\n- May tag the order.", script=script)
    assert (run.state, shop.log) == ("completed", ["tag first", "tag seen"])


async def test_a_process_cannot_complete_on_an_assumption_that_never_held(shop, process):
    run = await process(TAG_IT, more="Assume:\n- The order is shipped.")
    assert (run.state, "assumption" in run.handoff.reason) == ("failed", True)


async def test_a_child_has_its_own_executor(shop, process):
    shop.change("specs/refund.spec", "# Give", "---\nexecutor: script:own.jsonl\n---\n# Give")
    shop.add("own.jsonl", '{"call": "issue_refund", "args": {"order_id": "A1", "amount": 30}}\n')
    shop.add("own.jsonl", '{"call": "add_tag", "args": {"order_id": "A1", "tag": "own"}}\n')
    shop.add("own.jsonl", '{"call": "send_email", "args": {"order_id": "A1", "to": "a1@example.com", "body": ""}}\n')
    assert ((await process(REFUND)).state, shop.log[1]) == ("completed", "tag own")


@pytest.mark.parametrize(
    ("more", "verification"), [("Limits:\n- Provisional results are accepted.", "provisional"), ("", "escalated")]
)
async def test_a_provisional_result_passes_upward_as_provisional(shop, process, monkeypatch, more, verification):
    shop.add("remit.yaml", "judge: openai:judge\n")
    shop.limit("Provisional results are accepted.")
    shop.change("specs/refund.spec", "- The customer has heard.", "- The email is polite (judged by a model).")
    with model_server.ModelServer() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        named_model.cache_clear()
        server.script(model_server.call("verdict", met=True, reason="I read it"))
        assert (await process(REFUND, more=more)).verification == verification
