import pytest

from remit.model.decisions import Done
from tests.support import model_server
from tests.support.shop_project import call


def add_goal(shop, sentence):
    shop.change("specs/refund.spec", "- The customer has heard.\n", f"- The customer has heard.\n- {sentence}\n")


@pytest.fixture
def judge(shop, monkeypatch):
    from remit.runtime.core.dependencies import named_model

    with model_server.ModelServer() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        named_model.cache_clear()
        shop.add("remit.yaml", "judge: openai:judge\n")
        add_goal(shop, "The email is polite (judged by a model).")
        yield lambda met: server.script(model_server.call("verdict", met=met, reason="I read it"))


async def test_remit_makes_the_closing_call_last(shop):
    add_goal(shop, "The case is closed.")
    assert (await shop.run()).verification == "verified"
    assert shop.log == ["refund 30", "email a1@example.com", "tag closed"]


async def test_no_closing_call_is_made_while_another_goal_is_unmet(shop):
    add_goal(shop, "The case is closed.")
    await shop.run(script=[call("issue_refund", order_id="A1", amount=30), Done()])
    assert shop.log == ["refund 30"]


async def test_a_closing_call_is_verified_too_and_made_once(shop):
    add_goal(shop, "The case is closed.")
    shop.change("remit.yaml", "'closed' in tags", "'shut' in tags")
    assert (await shop.run()).verification == "rejected"
    assert shop.log.count("tag closed") == 1


@pytest.mark.parametrize(("verb", "verification"), [("approve", "verified"), ("reject", "rejected")])
async def test_a_role_judges_a_goal(shop, verb, verification):
    add_goal(shop, "The email is polite (judged by support).")
    run = await shop.run()
    assert [(request.kind, request.role) for request in run.waiting] == [("judgement", "support")]
    assert (await shop.decide(run, verb, by="sue")).verification == verification


async def test_facts_are_read_again_after_a_judgement(shop):
    add_goal(shop, "The email is polite (judged by support).")
    run = await shop.run()
    shop.sql("delete from emails")
    assert (await shop.decide(run, "approve", by="sue")).verification == "rejected"


async def test_a_models_judgement_is_provisional_where_that_is_accepted(shop, judge):
    shop.limit("Provisional results are accepted.")
    judge(True)
    run = await shop.run()
    assert (run.state, run.verification) == ("completed", "provisional")


async def test_otherwise_a_person_judges_after_the_model(shop, judge):
    judge(True)
    run = await shop.run()
    assert (run.state, run.waiting[0].kind) == ("escalated", "judgement")
    assert (await shop.decide(run, "approve")).verification == "verified"


async def test_a_models_no_rejects(shop, judge):
    judge(False)
    assert (await shop.run()).verification == "rejected"


async def test_outputs_come_from_the_facts_at_verification(shop):
    shop.change("specs/refund.spec", "## How", "Outputs:\n- paid: `refunds.total`\n\n## How")
    assert (await shop.run()).outputs == {"paid": 30}
