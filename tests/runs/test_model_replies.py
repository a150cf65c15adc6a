"""What a run does with a model's replies. The provider is a scripted stand-in, spoken to over HTTP."""

import json

import pytest

from tests.support import command_line
from tests.support.driver import Driver
from tests.support.model_server import Stopped, call

REFUND = call("issue_refund", order_id="A1", amount=30)
EMAIL = call("send_email", order_id="A1", to="a1@example.com", body="Refunded.")
CUT_OFF = Stopped([REFUND, call("remit_finish", text="Done.")], "length")


@pytest.fixture
def driver(shop_files, monkeypatch, provider):
    driver = Driver(shop_files, monkeypatch)
    yield driver
    driver.close()


def run_by(driver, model="openai:local"):
    return driver.run(executor=f"model:{model}")


def told(request):
    return request["messages"][-1]["content"]


def test_a_model_is_told_of_an_unusable_reply_and_may_go_on(driver, provider):
    provider.script(CUT_OFF, [], REFUND, "send_email(order_id='A1')", [], EMAIL, "Done.")
    run = run_by(driver)
    assert (run.verification, driver.shop.refunds, run.used["tokens"]) == ("verified", [30], 7 * 120)
    assert "Your last reply was cut off" in told(provider.requests[1])
    assert "Your last reply" not in told(provider.requests[3])
    assert "held a tool call as text" in told(provider.requests[4])


@pytest.mark.parametrize(
    ("reply", "cause", "words"),
    [(CUT_OFF, "executor failure", "max_output_tokens"), (Stopped([], "content_filter"), "abstained", "refusal")],
)
def test_three_unusable_replies_end_the_run_with_nothing_done(driver, provider, reply, cause, words):
    provider.script(reply, reply, reply, REFUND)
    run = run_by(driver)
    assert (run.state, run.handoff.cause, run.used["tokens"], driver.shop.log) == ("failed", cause, 360, [])
    assert words in run.handoff.reason


@pytest.mark.parametrize("usage", [None, {"prompt_tokens": None, "completion_tokens": None}])
def test_a_token_limit_binds_on_unusable_replies_that_the_server_does_not_count(driver, provider, usage):
    driver.shop.limit("At most 200 tokens.")
    provider.usage = usage
    provider.script([], [], [])
    run = run_by(driver)
    assert (run.exit, run.tokens_estimated, len(provider.requests)) == ("budget", True, 1)
    assert "tokens (estimated), cost unknown" in command_line.call(driver.shop.root, "show", run.id).out


def test_a_reply_to_a_prompt_that_was_cut_short_ends_the_run(driver, provider):
    driver.shop.change("specs/refund.spec", "## Where We Are\n", "## Where We Are\n\n" + "Take care. " * 900 + "\n")
    provider.usage = {"prompt_tokens": 2048}
    provider.script(REFUND)
    run = run_by(driver)
    assert (run.handoff.cause, run.used["tokens"], driver.shop.log) == ("executor failure", 2068, [])
    assert "cut the prompt short" in run.handoff.reason


def test_the_same_effect_twice_in_one_reply_happens_once_and_reads_may_repeat(driver, provider):
    read = call("read_page", number=1)
    provider.script([REFUND, read, call("issue_refund", amount=30.0, order_id="A1"), read, EMAIL, EMAIL], "Done.")
    run = run_by(driver)
    assert (run.verification, driver.shop.log) == ("verified", ["refund 30", "email a1@example.com"])
    answers = [json.loads(each["content"]) for each in provider.requests[1]["messages"] if each["role"] == "tool"]
    assert [answer["status"] for answer in answers] == ["ok", "ok", "dropped", "ok", "ok", "dropped"]
    assert driver.entries(run.id, "repeat") == [{"turn": 3, "repeats": 1}, {"turn": 6, "repeats": 5}]


@pytest.mark.parametrize(("amount", "status"), [(5000, "dropped"), (30, "unmet")])
def test_finishing_in_the_same_reply_counts_only_if_its_calls_succeeded(driver, provider, amount, status):
    refund, finish = call("issue_refund", order_id="A1", amount=amount), call("remit_finish", text="Done.")
    provider.script([refund, finish], call("remit_abstain", text="No."))
    run_by(driver)
    answers = [json.loads(each["content"]) for each in provider.requests[1]["messages"] if each["role"] == "tool"]
    assert answers[-1]["status"] == status


def test_effects_that_differ_are_each_made(driver, provider):
    provider.script([call("issue_refund", order_id="A1", amount=amount) for amount in (10, 20)], EMAIL, "Done.")
    run_by(driver)
    assert driver.shop.refunds == [10, 20]


@pytest.mark.parametrize(("first_usage", "dollars"), [({}, pytest.approx(2 * 450 / 1e6)), (None, None)])
def test_a_cost_is_unknown_if_any_part_of_it_is(driver, provider, first_usage, dollars):
    def with_usage(usage, reply):
        return lambda _: setattr(provider, "usage", usage) or reply

    driver.shop.limit("At most 5 dollars of model spend.")
    provider.script(with_usage(first_usage, [REFUND, EMAIL]), with_usage({}, "Done."))
    assert run_by(driver, "openai:gpt-4o").used["dollars"] == dollars
    assert ('"dollars":null' in told(provider.requests[1])) is (dollars is None)


def test_a_models_settings_change_no_version_and_need_no_approval(driver, provider):
    configuration = driver.shop.root / "remit.yaml"
    version = driver.deps.project.contract("refund").version
    configuration.write_text(configuration.read_text() + '\nmodels:\n  "openai:local": {max_output_tokens: 400}\n')
    assert driver.reopen().project.contract("refund").version == version
    provider.script([REFUND, EMAIL], "Done.")
    run_by(driver)
    assert provider.requests[0]["max_tokens"] == 400

    configuration.write_text(configuration.read_text() + "publishing: {approver: finance}\n")
    driver.reopen()
    driver.shop.change("remit.yaml", "max_output_tokens: 400", "timeout: 20 minutes")
    assert driver.reopen().settings.models["openai:local"].timeout == 1200


def test_a_judge_that_is_cut_off_is_asked_again_and_sets_off_nothing(driver, provider):
    heard = "- The customer has heard.\n"
    driver.shop.change("specs/refund.spec", heard, f"{heard}- The email is polite (judged by a model).\n")
    driver.shop.limit("Provisional results are accepted.")
    provider.script([REFUND, EMAIL], "Done.", Stopped(["It is"], "length"), call("verdict", met=True, reason="It is."))
    run = run_by(driver)
    assert (run.verification, run.used["tokens"], len(driver.entries(run.id, "judgement"))) == ("provisional", 480, 1)
    assert "Your last reply was cut off" in told(provider.requests[3])
