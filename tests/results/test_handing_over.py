import json

import pytest

from remit.audit.erasure import erase
from remit.errors import NotAllowed, UsageError
from remit.ledger import requests, turns
from remit.model.decisions import Call, Done
from remit.runtime.commands import steering
from remit.runtime.commands.migrating import Migration
from tests.support import model_server
from tests.support.audited import everything, findings, rewrite
from tests.support.driver import person

TAG = "If the remedy is refund, tag the order refunded"
TAGGING = {"call": "add_tag", "args": {"order_id": "A1", "tag": "refunded"}}


def values(view):
    return {one.name: one.value for one in view.results}


def told(driver, run):
    return [turn.feedback.message for turn in driver.read(turns.after, run.id, 0) if turn.proposal.kind == "done"]


def is_sound(driver):
    return not findings(driver)


def test_a_person_chooses_with_the_agents_sources_and_a_step_acts(driver, cases):
    cases.write([cases.advise, cases.choose, TAG], outputs=["chosen: `results.remedy`"])
    asked = cases.run(driver, cases.look, cases.advice, TAGGING)
    (advice,) = asked.waiting[0].results
    assert (advice.value, advice.by, advice.by_agent) == ("refund", ("a script",), True)
    assert [(one.tool, one.args, one.result["id"]) for one in advice.sources] == [
        ("get_order", {"order_id": "A1"}, "A1")
    ]

    for verb, text in [("answer", "burn"), ("answer", " "), ("approve", None)]:
        with pytest.raises(UsageError, match="the result `remedy`"):
            driver.decide(asked, verb, text=text)
    assert driver.show(asked.id).waiting == asked.waiting

    run = driver.decide(asked, "answer", text=" Refund ")
    assert (run.verification, run.outputs, len(driver.shop.log)) == ("verified", {"chosen": "refund"}, 1)
    assert is_sound(driver)


@pytest.mark.parametrize(
    ("done", "why"),
    [
        ({}, "`advice` is missing"),
        ({"results": {"advice": "burn"}}, "must be one of keep, refund"),
        ({"results": ["keep"]}, "must be an object"),
        ({"results": {"advice": "keep", "remedy": "keep"}}, "there is no result `remedy`"),
        ({"results": {"advice": "keep"}, "sources": ["read_page"]}, "no read that this run has made"),
        ({"results": {"advice": "keep"}, "sources": [{"tool": "get_order", "args": {"order_id": "A2"}}]}, "no read"),
        ({"results": {"advice": "keep"}, "sources": [7]}, "can't be read"),
    ],
)
def test_a_wrong_result_goes_back_to_the_agent(driver, cases, done, why):
    cases.write()
    run = cases.run(driver, cases.look, {"done": "", **done}, cases.advice)
    assert why in told(driver, run)[0]
    assert values(run) == {"advice": "refund"}


def test_only_a_read_that_succeeded_is_a_source(driver, cases):
    cases.write(failure=["Denied action: continue"])
    run = cases.run(driver, {"call": "get_order", "args": {"order_id": "A2"}}, TAGGING, cases.advice)
    assert (values(run), [request.kind for request in run.waiting]) == ({}, ["escalation"])
    assert "needs sources" in run.waiting[0].text


def test_named_sources_are_the_only_ones(driver, cases):
    cases.write()
    page = {"call": "read_page", "args": {"number": 1}}
    run = cases.run(driver, cases.look, page, cases.advice | {"sources": {"advice": ["read_page"]}})
    assert [source.tool for source in run.results[0].sources] == ["read_page"]


def test_an_agent_that_never_gets_it_right_is_stopped(driver, cases):
    cases.write()
    run = cases.run(driver, *[{"done": ""}] * 20)
    assert (run.exit, len(driver.entries(run.id, "refused-results"))) == ("budget", 3)


def test_a_model_is_given_the_schema_and_the_reason(driver, cases, provider):
    cases.write()
    finish = model_server.call("remit_finish", text="Late.", results={"advice": "keep"})
    provider.script(model_server.call("get_order", order_id="A1"), "Keep it.", finish)
    run = cases.run(driver, executor="model:openai:stand-in")
    offered = {tool["function"]["name"]: tool["function"]["parameters"] for tool in provider.requests[0]["tools"]}
    assert offered["remit_finish"]["properties"]["results"]["properties"]["advice"]["enum"] == ["keep", "refund"]
    assert "`advice` is missing" in json.dumps(provider.requests[2])
    assert values(run) == {"advice": "keep"}


def test_the_steps_executor_is_refused(driver, cases):
    cases.write(["Tag the order seen, giving advice", cases.choose])
    with pytest.raises(UsageError, match="can't give the result `advice`"):
        cases.run(driver, executor="steps")


@pytest.mark.parametrize("dones", [[{"a": "x"}, {"b": 2}], [{"a": "x", "b": 2}], [{"a": "x"}, {"a": "x", "b": "2"}]])
def test_steps_in_a_row_hand_over_apart_or_together(driver, cases, dones):
    cases.write(["Look, giving a", "Count, giving b"], results=["a: text", "b: integer"])
    run = cases.run(driver, *({"done": "", "results": one} for one in dones))
    assert (run.exit, values(run)) == ("complete", {"a": "x", "b": 2})


def test_a_permission_reads_a_result_once_it_is_given(driver, cases):
    permissions = ["May tag the order when `args.tag == results.tag`"]
    steps = ["Pick a tag, giving tag", "Use it"]
    cases.write(steps, results=["tag: text"], permissions=permissions, failure=["Denied action: continue"])
    change = {"done": "", "results": {"tag": "other"}}
    run = cases.run(driver, TAGGING, {"done": "", "results": {"tag": "refunded"}}, change, TAGGING)
    assert [action.decision for action in run.actions] == ["deny", "allow"]
    assert "can't be changed" in told(driver, run)[1]
    assert is_sound(driver)


@pytest.mark.parametrize(
    ("test", "exit"), [("the remedy is not keep", "failure"), ("`has(results.remedy)`", "complete")]
)
def test_a_result_that_was_skipped_is_never_true(driver, cases, test, exit):
    steps = [f"If the order is shipped, {cases.choose}", f"If {test}, tag the order refunded"]
    cases.write(steps, results=["remedy: one of keep, refund"])
    run = cases.run(driver)
    assert (run.exit, driver.shop.log) == (exit, [])
    assert exit == "complete" or "the result `remedy` has not been given" in run.handoff.reason


@pytest.mark.parametrize(
    "answer",
    [
        {"text": "amount=$1,200.50, due=2030-01-31 tags=a, b"},
        {"text": '{"amount": 1200.5, "due": "2030-01-31", "tags": ["a", "b"]}'},
        {"text": "A note", "results": {"amount": "1,200.50", "due": "2030-01-31", "tags": "a, b"}},
    ],
)
def test_several_results_are_typed_as_people_type_them(driver, cases, answer):
    results = ["amount: number", "due: date", "tags: list of text", "urgent: boolean, default no"]
    goals = ["`results.due > timestamp('2030-01-01')`", "The urgent is no"]
    cases.write(["Ask finance to fill it in, giving amount, due, tags and urgent"], results=results, goals=goals)
    asked = cases.run(driver)
    with pytest.raises(UsageError, match="name each"):
        driver.decide(asked, "answer", text="1200")
    run = driver.decide(asked, "answer", **answer)
    assert values(run) == {"amount": 1200.5, "due": "2030-01-31", "tags": ["a", "b"], "urgent": False}
    assert run.verification == "verified"


def test_a_signal_gives_a_result_and_a_wrong_one_is_not_quoted(driver, cases):
    driver.shop.add("remit.yaml", "\ntrust_signals: true\n")
    cases.write([cases.choose], results=["remedy: one of keep, refund"])
    run = cases.run(driver)
    for remedy in ("burn", "keep"):
        driver.signal(run.id, "answer", {"request": run.waiting[0].id, "as": "ana", "results": {"remedy": remedy}})
    run = driver.advance(run.id)
    assert (values(run), ["burn" in one.why for one in run.uncounted_signals]) == ({"remedy": "keep"}, [False])


def test_a_human_executors_result_is_a_persons(driver, cases):
    cases.write(goals=["The order is on file", "The advice is keep"])
    run = cases.run(driver, executor="human")
    with pytest.raises(UsageError, match="needs sources"):
        driver.decide(run, "answer", "sue", text="keep")
    for proposal in (Call(tool="get_order", args={"order_id": "A1"}), Done(results={"advice": "keep"})):
        steering.submit(driver.deps, run.id, person("sue"), proposal)
    run = driver.decide(driver.advance(run.id), "answer", text="keep")
    assert (run.verification, [one.by for one in run.results]) == ("verified", [("sue",), ("ana",)])


# A result is a claim

WHICH = {"results": ["which: text"], "limits": ["Provisional results are accepted"]}
FIND, FOUND = "Find it, giving which", {"done": "", "results": {"which": "A1"}}


@pytest.mark.parametrize(
    ("verb", "ending"), [("approve", ("complete", "provisional")), ("reject", ("failure", "rejected"))]
)
def test_a_goal_on_an_agents_result_is_put_to_a_person_and_never_verified(driver, cases, verb, ending):
    cases.write([FIND], results=["which: text"], goals=["The which is A1"])
    asked = cases.run(driver, FOUND)
    assert (asked.waiting[0].kind, values(asked.waiting[0])) == ("judgement", {"which": "A1"})
    run = driver.decide(asked, verb)
    assert (run.exit, run.verification) == ending


@pytest.mark.parametrize(("by_agent", "verification"), [(True, "provisional"), (False, "verified")])
@pytest.mark.parametrize("way", ["fact", "input", "output"])
def test_a_claim_is_followed(driver, cases, way, by_agent, verification):
    give = FIND if by_agent else "Ask finance to find it, giving which"
    if way == "fact":
        driver.shop.change(
            "remit.yaml", "facts:\n", "facts:\n  found: {read: get_order, with: {order_id: results.which}}\n"
        )
        cases.write([give], goals=["`found != null`"], **WHICH)
    elif way == "input":
        cases.write([], name="child", results=(), limits=WHICH["limits"])
        cases.write([give, "Run [Child](child.spec) with order_id = `results.which`"], **WHICH)
    else:
        front = f"executor: {cases.script(FOUND)}"
        cases.write([give], name="child", front=front, outputs=["which: `results.which`"], **WHICH)
        goals = ["`steps[1].outputs.which == 'A1'`"]
        cases.write(["Run [Child](child.spec)"], results=(), goals=goals, limits=WHICH["limits"])
    run = cases.run(driver, FOUND)
    run = run if by_agent else driver.decide(run, "answer", text="A1")
    assert (run.exit, run.verification) == ("complete", verification)


def test_a_childs_results_are_shown_to_the_person_whom_its_parent_asks(driver, cases):
    front = f"executor: {cases.script(cases.look, cases.advice)}"
    cases.write([cases.advise], name="child", front=front, results=["advice: text, with sources"])
    cases.write(["Run [Child](child.spec)", "Ask finance to sign off"], results=())
    run = cases.run(driver)
    assert [(one.name, one.run != run.id, len(one.sources)) for one in run.waiting[0].results] == [("advice", True, 1)]


# Corrections and the record


def test_an_amend_voids_results_and_the_reads_behind_them(driver, cases):
    cases.write([cases.advise, cases.choose, "Ask support to sign off"])
    run = cases.run(driver, executor="mcp")
    for proposal in (Call(tool="get_order", args={"order_id": "A1"}), Done(results={"advice": "keep"})):
        steering.submit(driver.deps, run.id, person("sue"), proposal)
    assert values(driver.decide(driver.advance(run.id), "answer", text="keep")) == {"advice": "keep", "remedy": "keep"}

    driver.amend(run.id, order_id="A2")
    driver.advance(run.id)
    steering.submit(driver.deps, run.id, person("sue"), Done(results={"advice": "keep"}, sources=["get_order"]))
    run = driver.advance(run.id)
    assert (values(run), "no read" in told(driver, run)[-1]) == ({}, True)


def test_a_step_that_read_a_void_result_is_done_again(driver, cases):
    cases.write([cases.choose, TAG, "Ask support to sign off"], results=["remedy: one of keep, refund"])
    run = driver.decide(cases.run(driver), "answer", text="keep")
    driver.amend(run.id, order_id="A2")
    run = driver.decide(driver.advance(run.id), "answer", text="refund")
    assert ([step.state for step in run.steps], len(driver.shop.log)) == (["done", "done", "running"], 1)


def test_a_retry_keeps_the_results_and_goes_on_with_the_script(driver, cases):
    cases.write([cases.advise, cases.choose, TAG])
    failed = driver.decide(cases.run(driver, cases.look, {"done": ""}, cases.advice, TAGGING), "reject")
    again = driver.retry(failed.id)
    assert [len(one.sources) for one in again.waiting[0].results] == [1]
    assert (driver.decide(again, "answer", text="refund").exit, len(driver.shop.log)) == ("complete", 1)


def test_a_result_that_repeats_a_sensitive_value_is_erased_with_it(driver, cases):
    driver.shop.change(
        "remit.yaml",
        "get_order, with: {order_id: inputs.order_id}",
        "get_order, sensitive: true, with: {order_id: inputs.order_id}",
    )
    steps = ["Find it, giving found", "Ask 2 of finance to confirm it, giving agreed"]
    cases.write(steps, results=["found: text, with sources", "agreed: text"])
    run = cases.run(driver, cases.look, {"done": "", "results": {"found": "Write to a1@example.com"}})
    run = driver.decide(driver.decide(run, "answer", text="a1@example.com"), "approve", "ben")
    assert "a1@example.com" in everything(driver)
    erase(driver.deps, run.id, person("olga"))
    assert "a1@example.com" not in everything(driver) + driver.show(run.id).model_dump_json()
    assert is_sound(driver)


def test_a_migration_keeps_what_was_given_and_asks_afresh_for_a_result_that_has_changed(driver, cases):
    cases.write()
    run = cases.run(driver, cases.look, cases.advice)
    driver.shop.change("specs/case.spec", "remedy: one of keep, refund", "remedy: one of keep, swap")
    Migration(driver.reopen(), "case", person("olga")).move(run.id)
    run = driver.decide(driver.advance(run.id), "answer", text="swap")
    assert (run.exit, values(run)) == ("complete", {"advice": "refund", "remedy": "swap"})


def test_the_audit_finds_a_source_that_was_never_read(driver, cases):
    cases.write()
    run = cases.run(driver, cases.look, cases.advice)
    rewrite(driver, run.id, lambda events: dict(events)["results"].update(sources={"advice": ["op-1"]}), sign=True)
    assert "the source op-1 is no read" in str(findings(driver))


# Several people


def test_a_task_for_several_counts_nobody_twice(driver, cases):
    driver.shop.change("remit.yaml", "support: [sam, sue]", "support: [sam, ana]")
    cases.write(["Ask 2 of finance and support to sign off"], results=())
    run = cases.run(driver)
    assert [driver.read(requests.count_open, role) for role in ("finance", "support")] == [1, 1]
    run = driver.decide(run, "approve", "ana")
    with pytest.raises(NotAllowed, match="nobody counts twice"):
        driver.decide(run, "approve", "ANA")
    run = driver.decide(run, "answer", "sam")
    assert (run.waiting[0].awaited, run.waiting[0].approved_by) == (("finance",), ("ana", "sam"))
    assert (driver.decide(run, "approve", "ben").exit, is_sound(driver)) == ("complete", True)


def test_a_role_whose_seats_are_full_cannot_stand_in_and_one_reject_fails_it(driver, cases):
    cases.write(["Ask finance and support to sign off"], results=())
    run = driver.decide(cases.run(driver), "approve", "ana")
    with pytest.raises(NotAllowed, match="it needs support"):
        driver.decide(run, "approve", "ben")
    assert driver.decide(run, "reject", "sue").exit == "failure"


def test_several_people_must_give_the_same(driver, cases):
    cases.write(["Ask 2 of finance to choose, giving remedy"], results=["remedy: one of keep, refund"])
    run = driver.decide(cases.run(driver), "answer", text="keep")
    with pytest.raises(UsageError, match='ana gave `remedy` as "keep"'):
        driver.decide(run, "answer", "ben", text="refund")
    (remedy,) = driver.decide(run, "answer", "ben", text="Keep").results
    assert (remedy.value, remedy.by) == ("keep", ("ana", "ben"))


def test_someone_who_has_left_the_role_no_longer_counts(driver, cases):
    cases.write(["Ask 2 of finance to sign off"], results=())
    run = driver.decide(cases.run(driver), "approve", "ana")
    driver.shop.change("remit.yaml", "[ana, ben, cy]", "[ben, cy]")
    driver.reopen()
    assert driver.decide(run, "approve", "ben").waiting[0].approved_by == ("ben",)


def test_a_call_ahead_of_a_sign_off_needs_all_its_people(driver, cases):
    cases.write(["Look into it", "Ask 2 of finance and support to sign off", "Deal with it"], results=())
    (request,) = cases.run(driver, TAGGING).waiting
    assert [one.label for one in request.approvers] == ["2 of finance", "support"]


def test_a_read_whose_answer_was_withheld_is_no_source(driver, cases):
    facts = "facts:\n  secret: {read: sent_emails, private: true, with: {order_id: inputs.order_id}}\n"
    driver.shop.change("remit.yaml", "facts:\n", facts)
    cases.write(goals=["`size(secret) == size(emails)`"])
    run = cases.run(driver, {"call": "sent_emails", "args": {"order_id": "A1"}}, cases.advice)
    assert ([action.outcome for action in run.actions], values(run)) == (["committed"], {})
