"""What a signal decides, and what it doesn't, with no Temporal."""

import json
import time

import pytest

from remit.ledger import record, requests
from remit.model.decisions import Ask, Done
from remit.model.moves import LONGEST_SIGNAL, Signal
from remit.model.people import Actor
from remit.runtime.commands import decision_codes, signals
from remit.runtime.core.codes import DECISION
from remit.service import tokens
from tests.support import command_line
from tests.support.driver import person
from tests.support.shop_project import call

PARENT = """# Refund two
## Where We Are
## Where We Need to Be
- `true`
## How We Get There
1. For each id in `['A2', 'A5']`, run [Refund](refund.spec) with order_id = `id`, amount = `400`.
"""


def codes_of(driver, request, who="ana", **options):
    actor = who if isinstance(who, Actor) else person(who)
    return driver.read(
        lambda db: decision_codes.issue(
            driver.deps, db, driver.deps.staff, requests.get(db, request.id), actor, **options
        )
    )


def reasons(driver, run):
    return [signal.why for signal in driver.show(run.id).waiting[0].uncounted_signals]


def remit(driver, *arguments):
    return command_line.call(driver.shop.root, *arguments)


def two_of_finance(driver):
    driver.shop.change("specs/refund.spec", "approval from finance", "approval from 2 of finance")


def test_two_people_approve_and_the_record_verifies_and_holds_no_code(driver):
    two_of_finance(driver)
    run = driver.run("A2", 400)
    ana, ben = (codes_of(driver, run.waiting[0], name)["approve"] for name in ("ana", "ben"))

    driver.signal(run.id, "approve", ana)
    driver.signal(run.id, "approve", ana)
    assert (driver.advance(run.id).waiting[0].approved_by, driver.shop.refunds) == (("ana",), [])
    assert "nobody counts twice" in reasons(driver, run)[0]
    for misplaced in (ben[3:], {"as": ben}, [ben]):
        driver.signal(run.id, ben, misplaced)
    driver.signal(run.id, "approve", {"code": ben, "text": f"Checked; mine was {ben}"})

    assert (driver.advance(run.id).verification, driver.shop.refunds) == ("verified", [400])
    people = [
        (entry["person"]["name"], entry["person"]["door"], entry["text"]) for entry in driver.entries(run.id, "person")
    ]
    assert people == [("ana", "signal", None), ("ben", "signal", "Checked; mine was (a code)")]
    assert remit(driver, "audit", "verify").code == 0
    kept = remit(driver, "show", run.id, "--record", "--json").out
    assert [code for code in (ana, ben) if code[-24:] in kept] == []


def flipped(code, at):
    return code[:at] + ("0" if code[at] != "0" else "1") + code[at:][1:]


WRONG = {
    "its last character": lambda mine, other: ("approve", flipped(mine["approve"], -1), "not one that Remit gave"),
    "its seal": lambda mine, other: ("approve", flipped(mine["approve"], 30), "not one that Remit gave"),
    "cut short": lambda mine, other: ("approve", mine["approve"][:25], "not one that Remit gave"),
    "made up": lambda mine, other: ("approve", "ana", "neither a decision code"),
    "approve as reject": lambda mine, other: ("reject", mine["approve"], "is for the signal `approve`"),
    "reject as approve": lambda mine, other: ("approve", mine["reject"], "is for the signal `reject`"),
    "another name": lambda mine, other: ("decision", mine["approve"], "is for the signal `approve`"),
    "another run": lambda mine, other: ("approve", other["approve"], "not for a request of this run"),
    "relabelled": lambda mine, other: ("approve", mine["approve"][:23] + other["approve"][23:], "not one that Remit"),
    "with an edit": lambda mine, other: ("approve", {"code": mine["approve"], "edits": {"amount": 401}}, "neither"),
    "with a verb": lambda mine, other: ("reject", {"code": mine["reject"], "decision": "approve"}, "neither"),
    "with a result": lambda mine, other: ("approve", {"code": mine["approve"], "result": 1}, "only with `happened`"),
    "text that is none": lambda mine, other: ("approve", {"code": mine["approve"], "text": 1}, "neither"),
    "a NUL": lambda mine, other: ("approve", {"code": mine["approve"], "text": "\0"}, "plain text"),
    "a bare name": lambda mine, other: ("approve", {"as": "ana"}, "a name alone proves nothing"),
    "nothing": lambda mine, other: ("approve", b"", "neither"),
    "no quotes": lambda mine, other: ("approve", mine["approve"].encode(), "can't be read"),
    "UTF-16": lambda mine, other: ("approve", json.dumps(mine["approve"]).encode("utf-16"), "can't be read"),
    "half a character": lambda mine, other: ("approve", {"code": mine["approve"], "text": "\ud800"}, "can't be read"),
    "two codes": lambda mine, other: ("approve", b'{"code": "", "code": "%s"}' % mine["approve"].encode(), "can't be"),
    "too large a number": lambda mine, other: ("approve", b'{"result": 1e999}', "can't be read"),
    "too deep": lambda mine, other: ("approve", b"[" * 5000 + b"]" * 5000, "can't be read"),
    "too long": lambda mine, other: ("approve", "x" * LONGEST_SIGNAL, "over 100,000 bytes"),
}


def test_a_wrong_signal_is_shown_with_its_reason_and_uses_up_no_code(driver):
    run, other = driver.run("A2", 400), driver.run("A5", 400)
    mine, others = codes_of(driver, run.waiting[0]), codes_of(driver, other.waiting[0])

    for case, make in WRONG.items():
        name, argument, reason = make(mine, others)
        driver.signal(run.id, name, argument)
        assert reason in reasons(driver, run)[-1], case
    assert (driver.entries(run.id, "person"), driver.entries(other.id, "person"), reasons(driver, other)) == (
        [],
        [],
        [],
    )

    driver.signal(run.id, "approve", mine["approve"])
    assert (driver.advance(run.id).state, driver.shop.refunds) == ("completed", [400])


def test_a_rejection_gives_its_reason_and_spends_the_other_code(driver):
    run = driver.run("A2", 400)
    mine = codes_of(driver, run.waiting[0])
    driver.signal(run.id, "reject", {"code": mine["reject"], "text": "too much"})
    driver.signal(run.id, "approve", mine["approve"])

    ended = driver.advance(run.id)
    assert (driver.shop.log, "ana rejected issue_refund: too much" in ended.handoff.reason) == ([], True)
    assert "it is decided by ana" in ended.uncounted_signals[0].why
    assert "not counted the signal `approve`" in remit(driver, "show", run.id).words


def test_a_code_is_not_for_the_call_as_edited(driver):
    two_of_finance(driver)
    run = driver.run("A2", 400)
    before = codes_of(driver, run.waiting[0], "ben")["approve"]
    driver.decide(run, "approve", edits={"amount": 300})

    driver.signal(run.id, "approve", before)

    (edited,) = driver.advance(run.id).waiting
    assert (edited.args["amount"], edited.approved_by, driver.shop.log) == (300, ("ana",), [])
    assert "it is decided" in edited.uncounted_signals[0].why


def test_the_starter_and_outsiders_get_no_code_and_the_starters_would_not_count(driver, monkeypatch):
    run = driver.run("A2", 400, by="ana")
    assert [codes_of(driver, run.waiting[0], name) for name in ("ana", " ANA", "sam")] == [{}, {}, {}]

    monkeypatch.setattr(decision_codes, "why_not", lambda *_: None)
    driver.signal(run.id, "approve", codes_of(driver, run.waiting[0])["approve"])
    assert ("ana started the run" in reasons(driver, run)[0], driver.advance(run.id).state) == (True, "escalated")


def test_a_role_is_looked_up_when_the_code_is_used(driver):
    run = driver.run("A2", 400)
    code = codes_of(driver, run.waiting[0])["approve"]
    driver.shop.change("remit.yaml", "[ana, ben, cy]", "[ben, cy]")
    driver.reopen()
    driver.signal(run.id, "approve", code)
    assert reasons(driver, run) == [f"ana can't decide {run.waiting[0].id}: it needs finance"]


def test_an_operator_by_role_stops_being_one_with_the_role(driver):
    driver.shop.change("remit.yaml", "roles:\n", "roles:\n  operators: [olga, oz]\n")
    run = driver.run(script=[Ask(text="Why?")])
    code = codes_of(driver, run.waiting[0], Actor(name="olga", door="web", operator=True))["answer"]
    driver.shop.change("remit.yaml", "[olga, oz]", "[oz]")
    driver.reopen()
    driver.signal(run.id, "answer", {"code": code, "text": "Because."})
    assert "it needs an operator" in reasons(driver, run)[0]


def test_a_code_from_a_sign_in_does_not_outlast_it(driver):
    run = driver.run("A2", 400)
    token = tokens.identify(driver.deps, tokens.issue(driver.deps, person="ana", lifetime=86_400))

    def send(*, after=lambda: None, sent_ago=0):
        code = codes_of(driver, run.waiting[0], signed_in=True)["approve"]
        driver.skip(1)
        after()
        driver.skip(1)
        driver.signal(run.id, "approve", code, sent_ago=sent_ago)

    send(after=lambda: driver.skip(15 * 60))
    send(after=lambda: tokens.end(driver.deps, token.id))
    assert [why[:25] for why in reasons(driver, run)] == ["its code has expired; one", "ana has been signed out s"]

    send(after=lambda: driver.skip(3600), sent_ago=3600)
    assert driver.advance(run.id).state == "completed"


def test_replacing_the_signing_key_ends_every_code(driver):
    run = driver.run("A2", 400)
    code = codes_of(driver, run.waiting[0])["approve"]
    driver.deps.ledger.signer.path.unlink()
    assert remit(driver, "audit", "key", "--replace", "--as", "olga").code == 0
    driver.reopen()
    driver.signal(run.id, "approve", code)
    assert "not one that Remit gave out" in reasons(driver, run)[0]


@pytest.mark.parametrize(
    ("sent", "taken", "refunds", "asked"),
    [(50, 70, [400], 1), (70, 70, [], 1), (50, 200, [], 2)],
    ids=["in time", "late", "in time, but too long ago to act on"],
)
def test_expiry_is_judged_by_when_it_was_sent(driver, sent, taken, refunds, asked):
    driver.shop.limit("Approvals expire after 60 minutes.")
    run = driver.run("A2", 400)
    code = codes_of(driver, run.waiting[0])["approve"]
    driver.skip(taken * 60)

    driver.signal(run.id, "approve", code, sent_ago=(taken - sent) * 60)

    after = driver.advance(run.id)
    assert (driver.shop.refunds, len(driver.entries(run.id, "request"))) == (refunds, asked)
    assert [signal.why.endswith("it has expired") for signal in after.uncounted_signals] == [True] * (sent > 60)


def test_a_question_is_answered_and_a_wrong_answer_is_not_quoted(driver):
    driver.shop.change("specs/refund.spec", "- amount: number", "- amount: number, asked when needed")
    run = driver.run(inputs={"order_id": "A1"})
    code = codes_of(driver, run.waiting[0], "sam")["answer"]
    driver.signal(run.id, "answer", code)
    driver.signal(run.id, "answer", {"code": code, "text": "ask Mrs Hill"})
    assert reasons(driver, run) == [
        'an answer needs its text: {"code": CODE, "text": TEXT}',
        "its text is not a valid `amount`",
    ]

    driver.signal(run.id, "answer", {"code": code, "text": "30"})
    assert (driver.advance(run.id).state, driver.shop.refunds, remit(driver, "audit", "verify").code) == (
        "completed",
        [30],
        0,
    )


def test_resolve_does_what_its_code_is_for(driver):
    driver.shop.fault("send_email", "fail after")
    run = driver.run(
        script=[
            call("issue_refund", order_id="A1", amount=30),
            call("send_email", order_id="A1", to="a1@example.com", body="Hi"),
            Done(),
        ]
    )
    mine = codes_of(driver, run.waiting[0], "olga")
    assert list(mine) == ["happened", "did-not-happen"]

    driver.signal(run.id, "approve", mine["happened"])
    driver.signal(run.id, "resolve", {"code": mine["happened"], "result": {"id": 7}})

    assert (driver.advance(run.id).state, driver.entries(run.id, "receipt")[-1]["result"]) == ("completed", {"id": 7})
    assert [entry["verb"] for entry in driver.entries(run.id, "person")] == ["happened"]


def test_a_childs_request_is_decided_through_its_own_workflow_or_one_above_it(driver):
    driver.shop.add("specs/two.spec", PARENT)
    run = driver.run(spec="two", inputs={})
    first, second = run.waiting
    assert [request.workflow_id for request in run.waiting] == [driver.show(one.run).workflow_id for one in run.waiting]
    codes = [codes_of(driver, request)["approve"] for request in run.waiting]

    driver.signal(first.run, "approve", codes[1])
    driver.signal(run.id, "reject", codes[1])
    shown = [[signal.why for signal in request.uncounted_signals] for request in driver.show(run.id).waiting]
    assert shown == [["it is not for a request of this run"], ["its code is for the signal `approve`"]]

    driver.signal(first.run, "approve", codes[0])
    driver.signal(run.id, "approve", codes[1])
    assert (driver.advance(run.id).state, driver.shop.refunds) == ("completed", [400, 400])
    assert (second.run != first.run, remit(driver, "audit", "verify").code) == (True, 0)


def test_junk_neither_grows_the_record_without_limit_nor_hides_a_real_reason(driver):
    run = driver.run("A2", 400)
    mine = codes_of(driver, run.waiting[0])
    driver.signal(run.id, "reject", mine["approve"])
    junk = [b"\xff", b"1", b'{"as": "ana"}', f'"{DECISION}{"0" * 12}_00"'.encode()]
    sizes = []
    for start in (1, 401):
        batch = [Signal(number=start + n, name=signals.NAMES[n // 4 % 4], argument=junk[n % 4]) for n in range(400)]
        signals.take(driver.deps, run.id, "first", batch, lambda _: time.time())
        sizes.append(len(driver.read(record.entries, run.id)))

    assert (sizes[0], len(driver.entries(run.id, "refused-signal"))) == (sizes[1], signals.MOST_RECORDED)
    assert (len(reasons(driver, run)), reasons(driver, run)[0]) == (10, "its code is for the signal `approve`")


def test_a_batch_that_is_delivered_again_is_taken_once(driver):
    two_of_finance(driver)
    run = driver.run("A2", 400)
    code = json.dumps(codes_of(driver, run.waiting[0])["approve"]).encode()
    batch = [Signal(number=0, name="approve"), Signal(number=2, name="approve", argument=code)]
    for _ in range(2):
        signals.take(driver.deps, run.id, "first", batch, lambda _: time.time())
    (request,) = driver.show(run.id).waiting
    assert (request.approved_by, [signal.times for signal in request.uncounted_signals]) == (("ana",), [1])


@pytest.mark.parametrize(
    ("name", "decision", "decided"),
    [
        ("decision", "approve", "approve"),
        ("approve", "approve", "approve"),
        ("reject", None, "reject"),
        ("reject", "approve", None),
        ("Rejected", "approve", None),
        ("resolve", "approve", None),
        ("approve", "reject", None),
    ],
)
def test_a_trusted_signal_counts_unless_its_name_and_body_disagree(driver, name, decision, decided):
    driver.shop.add("remit.yaml", "trust_signals: true\n")
    run = driver.run("A2", 400)
    driver.signal(
        run.id, name, {"request": run.waiting[0].id, "as": "ana"} | ({"decision": decision} if decision else {})
    )
    assert [entry["verb"] for entry in driver.entries(run.id, "person")] == [decided] * bool(decided)
    assert decided or reasons(driver, run) == [f"its name disagrees with its body, which says `{decision}`"]


def test_the_inbox_gives_codes_only_to_whoever_may_decide(driver):
    run = driver.run("A2", 400)
    listed = [remit(driver, "inbox", *words, "--json").json[0] for words in ([], ["--as", "sam"], ["--as", "ana"])]
    assert [request.get("codes") for request in listed] == [None, None, codes_of(driver, run.waiting[0])]
    assert {request["workflow_id"] for request in listed} == {run.workflow_id}
    assert DECISION not in remit(driver, "inbox").out + remit(driver, "show", run.id, "--json").out
    assert remit(driver, "inbox", "--as", "a\nb").code == 2
