"""A mark in a private fact is looked for in all that leaves Remit, for many shapes of process."""

import json

import pytest

from remit.ledger import record, terms
from remit.model.decisions import Call, Done
from remit.model.people import Actor
from remit.runtime.commands import steering
from remit.service import inbox, proposals, runs, search
from tests.support.bank import IBAN, MARK, NOTE, PAY, spec
from tests.support.model_server import call

MODEL = "model:openai:m"
CAP = "At most 90,000,000,000 amount in pay."
READ = "May call get_account."
RUN = "Run [Child](child.spec) with iban = `acct.iban`."
THINK = "Think about it."
ASKED = "May call pay, with approval from finance."


def child(*steps, **options):
    return spec(*steps, inputs=["iban: text"], **{"goals": ["`inputs.iban != notice`"], **options})


def payer(step="Pay the input.", permission=PAY, **options):
    return child(step, executor="steps", permissions=[permission], **options)


# Each is given the executor that must not learn the mark.
BRIEFED = {
    "facts read with it": lambda who: {
        "top": spec(THINK, executor=who, goals=["`bank_again.name != notice && size(banks) == 2 && same != null`"])
    },
    "a fact that fails on it": lambda who: {"top": spec(THINK, executor=who, goals=["`branch.name != notice`"])},
    "a child's input": lambda who: {"top": spec(RUN), "child": child(THINK, executor=who)},
    "a fact read with a child's input": lambda who: {
        "top": spec(RUN),
        "child": child(THINK, executor=who, goals=["`given_bank.name != notice`"]),
    },
    "items": lambda who: {
        "top": spec("For each one in `acct.others`, run [Child](child.spec) with iban = `one`."),
        "child": child(THINK, executor=who),
    },
    "an input passed down by name": lambda who: {
        "top": spec("Run [Middle](middle.spec) with iban = `bank.name`."),
        "middle": child("Run [Child](child.spec)."),
        "child": child(THINK, executor=who),
    },
    "an output that comes back": lambda who: {
        "top": spec("Run [Finder](finder.spec).", "Run [Child](child.spec) with iban = `steps[1].outputs.iban`."),
        "finder": spec("Wait until `acct.owed > 0`, at most 1 hour.", outputs=["iban: `acct.iban`"]),
        "child": child(THINK, executor=who),
    },
    "a call's result": lambda who: {
        "top": spec("Pay them.", "Run [Child](child.spec) with iban = `paid_bank.name`.", permissions=[PAY]),
        "child": child(THINK, executor=who, goals=["`size(paid) > 0 && inputs.iban != notice`"]),
    },
    "a question about a child that failed": lambda who: {
        "top": spec(RUN, THINK, executor=who, failure=["Failed step: request clarification."]),
        "child": payer("Pay the input and balk."),
    },
    "a closing call": lambda who: {"top": spec(THINK, executor=who, goals=["It is noted.", "`notice != ''`"])},
    "a limit's sum": lambda who: {
        "top": spec("Run [Payer](payer.spec).", THINK, executor=who, permissions=[PAY], limits=[CAP]),
        "payer": spec("Pay them.", executor="steps", permissions=[PAY]),
    },
}

STEPS = {
    "arguments and results": {"top": spec("Pay them.", "Note the last result.", permissions=[PAY, NOTE])},
    "an approval": {
        "top": spec("Pay them.", permissions=[ASKED, "May not call pay when `to_bank.name == bank.name + '!'`."])
    },
    "a child's approval": {"top": spec(RUN), "child": payer(permission=ASKED, goals=["`given_bank != null`"])},
    "a refusal": {"top": spec("Pay them and refuse.", permissions=[PAY])},
    "an escalation": {"top": spec("Pay them.", "Pay them and refuse.", permissions=[PAY])},
    "an unknown outcome": {"top": spec("Pay them and drop.", permissions=[PAY])},
    "an undo that fails": {
        "top": spec(
            "Pay them.", goals=["`size(paid) == 9`"], permissions=[PAY], failure=["Verification failure: undo."]
        )
    },
    "a limit": {"top": spec("Pay them.", permissions=[PAY], limits=["At most 5 amount in pay."])},
    "a denial's comparisons": {
        "top": spec(
            "Pay them.", permissions=["May call pay when `args.amount < 5 || 5 > acct.owed || args.to == 'x'`."]
        )
    },
    "wrong arguments": {"top": spec("Note the counts.", permissions=[NOTE])},
    "a step that reads it": {"top": spec("Look the account up.", goals=["`acct.owed > 0`"], permissions=[READ])},
    "children that fail": {
        "top": spec("For each one in `acct.others`, run [Child](child.spec) with iban = `one`."),
        "child": payer("Pay the input and refuse."),
    },
    "a child that can't start": {
        "top": spec(RUN),
        "child": spec("Wait until `notice != ''`, at most 1 hour.", inputs=["iban: number"]),
    },
    "a child's output": {
        "top": spec(RUN, "Note the output.", permissions=[NOTE]),
        "child": payer(outputs=["iban: `inputs.iban`"]),
    },
    "a person's judgement": {
        "top": spec("Pay them.", permissions=[PAY], goals=["It was fair (judged by support)", "`bank != null`"])
    },
    "a handoff's evidence": {
        "top": spec(
            "Pay them.", permissions=[PAY], goals=["`bank.name == ''`"], failure=["Verification failure: fail."]
        )
    },
}


def is_recorded(bank):
    """Shows that the mark did flow, so that there is something to find."""
    return any(MARK in entry.body for run in bank.runs for entry in bank.driver.read(record.entries, run.id))


async def leaks(bank, *people):
    assert is_recorded(bank) and MARK not in bank.notifications
    for kind in search.KINDS:
        search.index_some(bank.backend.operator("cli"), kind)
    assert (index := bank.driver.read(terms.rows.where)) and [one for one in index if MARK.casefold() in one.term] == []
    return [(who, path) for who in people for path, text in (await bank.seen_by(who)).items() if MARK in text]


def begin(bank, specs):
    """Up to the executor's first turn."""
    bank.write(**specs)
    run = bank.start()
    return bank.driver.decide(run, "answer", by="sam", text="Go on") if waits_for(run, "question") else run


def waits_for(run, kind):
    return next((one for one in run.waiting if one.kind == kind), None)


def submit(bank, run_id, proposal, by="sue"):
    steering.submit(bank.driver.deps, run_id, Actor(name=by, door="test"), proposal)
    return bank.driver.advance(bank.top)


@pytest.mark.parametrize("shape", BRIEFED)
def test_a_model_is_never_sent_it(bank, provider, shape):
    provider.script(*["Done."] * 6)
    begin(bank, BRIEFED[shape](MODEL))
    sent = json.dumps(provider.requests)
    assert is_recorded(bank) and MARK not in sent and "open on Sundays" in sent


@pytest.mark.parametrize("shape", BRIEFED)
async def test_a_person_who_is_the_executor_never_sees_it(bank, shape):
    run = begin(bank, BRIEFED[shape]("human"))
    seen = await bank.seen_by("sue")
    assert "open on Sundays" in seen[f"/runs/{waits_for(run, 'task').run}/work"] and MARK not in json.dumps(seen)
    while task := waits_for(run, "task"):
        run = submit(bank, task.run, Done())
    assert await leaks(bank, "sue") == []


@pytest.mark.parametrize("shape", BRIEFED)
async def test_an_outside_agent_is_never_told_it(bank, shape):
    specs = BRIEFED[shape]("mcp")
    inner = specs["top"] if "executor:" in specs["top"] else specs["top"].replace("owner:", "executor: steps\nowner:")
    begin(bank, specs | {"top": spec("Run [Inner](inner.spec).", executor="mcp"), "inner": inner})
    agent = bank.agent()
    told = [await agent.status()]
    while told[-1]["briefing"]:
        told += [await agent.propose(Done()), await agent.status()]
    assert is_recorded(bank) and MARK not in json.dumps(told) and "open on Sundays" in json.dumps(told)


@pytest.mark.parametrize("shape", STEPS)
async def test_no_page_or_answer_of_the_api_shows_it(bank, shape):
    bank.write(**STEPS[shape])
    run = bank.start()
    # The owner is shown the most, but must see a call to say whether it happened.
    assert await leaks(bank, "sam" if waits_for(run, "unknown-outcome") else "sue") == []
    if not run.exit:
        bank.driver.cancel(run.id)
        bank.driver.advance(run.id)
        assert await leaks(bank, "sam") == []


def test_the_judge_is_never_sent_it(bank, provider):
    provider.script('{"reason": "ok", "met": true}')
    goals = ["It was fair (judged by a model)", "`size(paid) > 0 && bank.name != notice`"]
    limits = ["Provisional results are accepted.", CAP]
    run = begin(bank, {"top": spec("Pay them.", goals=goals, permissions=[PAY], limits=limits)})
    assert (run.exit, bank.paid, len(provider.requests)) == ("complete", [IBAN], 1)
    assert MARK not in json.dumps(provider.requests) and "(private)" in json.dumps(provider.requests)


def test_a_denial_does_not_say_how_much_of_a_limit_a_private_call_used(bank, provider):
    provider.script(call("pay", to="me", amount=9e10), "Done.")
    assert begin(bank, BRIEFED["a limit's sum"](MODEL)).exit == "complete"
    assert f"{CAP} (private)" in json.dumps(provider.requests) and MARK not in json.dumps(provider.requests)


def test_what_is_left_of_a_limit_does_not_give_a_private_amount_away(bank):
    run = begin(bank, BRIEFED["a limit's sum"]("human"))
    assert proposals.briefing(bank.backend.operator("cli", "sue"), run.id).left[CAP] is None


async def test_the_name_of_a_lease_is_withheld(bank):
    begin(bank, {"top": spec("Pay them and drop.", permissions=[PAY])})
    assert f"`iban:{IBAN}` was still held" in bank.start().handoff.reason
    assert await leaks(bank, "sam") == []


@pytest.mark.parametrize("holder", ["top", "child"])
async def test_in_an_open_run_a_permission_for_its_tool_gives_no_answer(bank, stored, holder):
    goals = {holder: ["`acct.owed > 0`"]}
    specs = {
        name: spec(*steps, THINK, executor="mcp", goals=goals.get(name, ["`notice != ''`"]), permissions=[READ])
        for name, steps in [("top", ["Run [Child](child.spec)."]), ("child", [])]
    }
    begin(bank, specs)
    agent, told = bank.agent(), []
    for _ in specs:
        told += [await agent.status(), await agent.propose(Call(tool="get_account", args={"account": "A"}))]
        assert told[-1] == {"status": "ok", "result": "(private)"}
        told += [await agent.status(), await agent.propose(Done())]
    assert MARK not in json.dumps(told) and "get_account" not in [tool.name for tool in agent.tools()[0]]
    assert await leaks(bank, "sam") == []


def test_in_an_open_run_an_input_that_only_a_model_could_use_is_withheld(bank, stored, provider):
    provider.script("Done.")
    begin(bank, {"top": spec(RUN), "child": spec(THINK, executor=MODEL, inputs=["iban: text"])})
    assert "(private)" in json.dumps(provider.requests) and MARK not in json.dumps(provider.requests)


async def test_a_fact_that_is_read_with_a_calls_arguments_cannot_be_pointed_at_it(bank):
    rules = ["May call note when `payee != null`, with approval from finance."]
    run = begin(bank, {"top": spec(THINK, executor="human", goals=["`acct.owed > 0`"], permissions=rules)})
    assert waits_for(submit(bank, run.id, Call(tool="note", args={"text": "A"})), "approval")
    assert await leaks(bank, "sue", "ana") == []


async def test_an_approver_sees_the_call_and_nothing_more(bank):
    run = begin(bank, STEPS["a child's approval"])
    request, seen = run.waiting[0], await bank.seen_by("ana")
    assert json.loads(seen[f"/api/requests/{request.id}"])["args"]["to"] == IBAN
    assert json.loads(seen[f"/api/runs/{request.run}"])["waiting"][0]["args"]["to"] == IBAN
    assert IBAN in seen[f"/requests/{request.id}"] and "bank of" not in json.dumps(seen)
    assert MARK not in seen[f"/api/runs/{request.run}/record?limit=200"]
    assert await leaks(bank, "sue", "olga") == []

    assert bank.driver.decide(run, "approve").exit == "complete"
    assert IBAN in (await bank.seen_by("ana"))[f"/requests/{request.id}"]
    assert await leaks(bank, "ben") == []


async def test_an_approver_who_proposed_calls_elsewhere_in_the_process_is_an_executor(bank):
    top = spec("Run [Helper](helper.spec).", "Pay them.", permissions=[ASKED])
    run = begin(bank, {"top": top, "helper": spec(THINK, executor="human")})
    run = submit(bank, waits_for(run, "task").run, Done(), by="ben")
    assert await leaks(bank, "ben") == []
    assert ("ana", f"/requests/{waits_for(run, 'approval').id}") in await leaks(bank, "ana")


@pytest.mark.parametrize(("executor", "is_shown"), [("steps", True), ("human", False)])
async def test_whoever_settles_an_unknown_outcome_sees_the_call_unless_the_work_may_be_theirs(bank, executor, is_shown):
    run = begin(bank, {"top": spec(RUN, executor=executor), "child": payer("Pay the input and drop.")})
    assert (IBAN in (await bank.seen_by("sue"))[f"/requests/{waits_for(run, 'unknown-outcome').id}"]) == is_shown


async def test_whoever_signs_off_sees_the_inputs(bank):
    run = begin(bank, {"top": spec(RUN), "child": child("Ask finance to sign off.")})
    assert await leaks(bank, "ana", "sam") == [("ana", f"/requests/{run.waiting[0].id}")]


async def test_an_operator_who_took_no_part_sees_the_calls_once_it_has_ended(bank):
    run = begin(bank, STEPS["arguments and results"])
    assert ("olga", f"/api/runs/{run.id}") in await leaks(bank, "olga")


def test_whoever_has_the_ledger_sees_the_calls_but_no_request_lists_a_private_fact(bank):
    run, operator = begin(bank, STEPS["an approval"]), bank.backend.operator("cli", "sam")
    assert "bank" in run.waiting[0].facts
    assert runs.get(operator, run.id).actions[0].args["to"] == IBAN
    assert "bank" not in inbox.get(operator, run.waiting[0].id).facts


def test_what_is_not_made_from_it_is_shown(bank):
    steps = [
        RUN,
        "Run [Child](child.spec) with iban = `steps[1].exit`.",
        "In parallel, run [One](child.spec) with iban = `other.iban` and [Two](child.spec) with iban = `acct.iban`.",
        "Pay them and succeed.",
    ]
    top = spec(*steps, permissions=[PAY], outputs=["iban: `acct.iban`"])
    run = begin(bank, {"top": top, "child": child("Wait until `notice != ''`, at most 1 hour.")})
    sam = bank.backend.signed_in(Actor(name="sam", door="test"))
    given = [runs.get(sam, f"{run.id}~{place}").inputs["iban"] for place in ("1", "2", "3.1", "3.2")]
    assert given == ["(private)", "complete", "DE44-open", "(private)"]
    assert runs.get(sam, run.id).actions[0].args == {"to": "(private)", "amount": 1, "then": "succeed"}
    assert runs.get(sam, run.id).outputs == {"iban": IBAN}  # the spec gives it out, and nobody works on this run


async def test_what_stands_after_an_amend_or_a_retry_is_shown_without_it(bank):
    steps = ("If `inputs.batch != ''`, pay them.", "Ask finance to file it.")
    bank.write(top=spec(*steps, inputs=["batch: text, default one"], permissions=[PAY]))
    run = bank.start()
    bank.driver.amend(run.id, batch="two")
    asked = bank.driver.advance(run.id)
    assert IBAN in asked.waiting[0].text and await leaks(bank, "sam", "sue") == []

    bank.driver.decide(asked, "fail", by="sue")
    bank.top = bank.driver.retry(run.id).id

    assert await leaks(bank, "sam", "sue") == []
