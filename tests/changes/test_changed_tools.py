"""A pinned call that a changed tool still accepts is sent, and `check --open-runs` says beforehand which are."""

import pytest

from remit.gate.changed_schemas import misreading, narrowing
from remit.model.tools import ToolSpec
from remit.reports.stranding import survey

PAY = "def pay(account: str, amount: float)"
MARKED = f'@effect(changes=["log"])\n{PAY}'
UPPER = "Annotated[str, StringConstraints(to_upper=True)]"
IMPORTS = "from typing import Annotated\nfrom pydantic import Field, StringConstraints\nfrom pathlib"


def declared(text):
    return f"@effect({text})\n{PAY}"


def stranded(driver):
    return [reason.text for run in survey(driver.deps).stranded for reason in run.reasons]


CHANGES = [
    (PAY, "def pay(account: str, amount: float, note: str = 'none', at: int | None = None)", None),
    (PAY, "def pay(account: str | None, amount: Annotated[float, Field(le=100)])", None),
    (MARKED, declared('changes=["log", "due"], timeout=5, idempotent=True, resource="args.account"'), None),
    (MARKED, declared("undo=lambda result: None, lookup=lambda operation_id: None"), None),
    (PAY, "def pay(account: str, amount: float, note: str)", "`note` is missing"),
    (PAY, "def pay(account: str, amount: Annotated[float, Field(le=99)])", "`amount` must meet"),
    (MARKED, f"@read\n{PAY}", "it is now a read"),
]


def test_the_check_foretells_whether_a_call_is_sent(bank, driver):
    bank.edit("tools.py", "from pathlib", IMPORTS)
    bank.spec("top", "Ask desk to check.", "Pay.")

    for run, (old, new, why) in zip([bank.run() for _ in CHANGES], CHANGES, strict=True):
        bank.set("log")
        bank.deploy("tools.py", old, new)
        foretold = [one.reasons[0].text for one in survey(driver.deps).stranded if one.run == run.id]
        after = driver.decide(run, "approve", "lea")
        if why is None:
            assert (foretold, after.exit, bank.log) == ([], "complete", ["pay A 100"]), new
        else:
            assert (why in foretold[0], why in after.waiting[0].text, bank.log) == (True, True, []), new
            assert after.waiting[0].text.startswith("Tool changed")
        bank.edit("tools.py", new, old)


def test_a_changed_default_is_not_used_for_a_call_that_was_judged_with_the_old(bank, driver):
    bank.edit("tools.py", PAY, "def pay(account: str, amount: float, fee: int = 1)")
    bank.edit("tools.py", '"pay", account, amount', '"pay", account, amount, fee')
    bank.spec("top", "Pay.", rules=["Must ask finance before they call `pay`."])
    run = bank.run()
    bank.deploy("tools.py", "fee: int = 1", "fee: int = 50, urgent: bool = True")

    assert (driver.decide(run, "approve").exit, bank.log) == ("complete", ["pay A 100 1"])


def test_a_new_conversion_is_judged_before_it_is_used(bank, driver):
    bank.edit("tools.py", "from pathlib", IMPORTS)
    bank.spec("top", "Pay.", rules=["Must ask finance before they call `pay`."])
    run = driver.decide(bank.run(inputs={"account": "a"}), "approve", to="dispatch")
    bank.deploy("tools.py", PAY, f"def pay(account: {UPPER}, amount: float, note: str = 'none')")

    run = driver.advance(run.id)
    assert "convert the arguments that were judged" in run.waiting[0].text
    run = driver.decide(run, "retry")

    assert (run.waiting[0].args, bank.log) == ({"account": "A", "amount": 100}, [])
    assert (driver.decide(run, "approve").exit, bank.log) == ("complete", ["pay A 100"])


@pytest.mark.parametrize(
    ("was", "now"),
    [
        ("idempotent=True", "idempotent=False"),
        ("timeout=9", "idempotent=True, lookup=lambda operation_id: None, settle=0"),
        ("lookup=lambda operation_id: None, settle=0", "lookup=lambda operation_id: None"),
    ],
)
def test_a_lost_reply_is_sent_again_only_on_what_both_tools_declare(was, now, bank, driver):
    bank.edit("tools.py", MARKED, declared(was))
    bank.set("lost", "pay A 100")
    bank.spec("top", "Pay.")
    run = driver.advance(driver.start(spec="top", inputs={}), to="reconcile")
    bank.deploy("tools.py", was, now)

    assert (driver.advance(run.id).waiting[0].kind, bank.log) == ("unknown-outcome", ["pay A 100"])


def test_a_lookup_is_given_the_default_of_a_new_parameter(bank, driver):
    bank.edit("tools.py", MARKED, declared("lookup=lambda args: {'in': args['bank']}"))
    bank.set("lost", "pay A 100")
    bank.spec("top", "Pay.")
    run = driver.advance(driver.start(spec="top", inputs={}), to="reconcile")
    bank.deploy("tools.py", PAY, "def pay(account: str, amount: float, bank: str = 'main')")

    assert driver.advance(run.id).exit == "complete"
    assert driver.entries(run.id, "receipt")[-1]["result"] == {"in": "main"}


@pytest.mark.parametrize(
    ("signature", "undone"),
    [
        ("account: str, how: str = 'now'", "revoke A now"),
        ("account: str, why: str", "revoke A None"),
        ("who: str", None),
    ],
)
def test_an_undo_follows_a_changed_effect(signature, undone, bank, driver):
    bank.spec("top", "Grant.", "Ask desk to check.")
    run = bank.run()
    bank.edit("tools.py", 'args["account"])', 'args["account"], args.get("how"))')
    bank.deploy("tools.py", "def grant(account: str)", f"def grant({signature})")

    assert len(stranded(driver)) == (undone is None)
    driver.cancel(run.id, undo=True)
    driver.advance(run.id)
    assert bank.log == ["grant A", *filter(None, [undone])]


def test_an_old_run_leases_what_the_tool_names_now(bank, driver):
    bank.spec("top", "Pay.")
    run = driver.start(spec="top", inputs={})
    bank.edit("tools.py", MARKED, declared('resource="args.bank + args.account"'))
    bank.deploy("tools.py", PAY, "def pay(account: str, amount: float, bank: str = 'main')")

    driver.advance(run, to="dispatch")

    assert "mainA" in driver.leases


def test_a_tool_that_may_now_break_an_invariant_for_good_is_not_called(bank, driver):
    bank.spec("top", "Ask desk to check.", "Pay.", Always=["Nobody is barred: `size(barred) == 0`"])
    run = bank.run()
    bank.deploy("tools.py", MARKED, declared('changes=["log", "barred"]'))

    assert "may now change `barred`" in stranded(driver)[0]
    assert "may now change `barred`" in driver.decide(run, "approve", "lea").waiting[0].text


@pytest.mark.parametrize(("signature", "exit"), [("name: str, most: int = 5", "complete"), ("title: str = 'x'", None)])
def test_a_fact_is_read_with_a_changed_tool_that_takes_its_arguments(signature, exit, bank, driver):
    bank.spec("top", "Ask desk to check.", goal="`size(due) == 0`")
    run = bank.run()
    bank.deploy("tools.py", "def listed(name: str)", f"def listed({signature})")

    assert stranded(driver) == ["`listed`, for the fact `due`: `name` is not known"] * (exit is None)
    assert driver.decide(run, "approve", "lea").exit == exit


def tool(**fields):
    """As a server describes one: what a call leaves out is not sent."""
    return ToolSpec(name="it", kind="effect", parameters={"type": "object", "properties": fields})


def row(**fields):
    return {"type": "array", "items": {"type": "object", "properties": fields}}


TEXT, WHOLE, NUMBER = ({"type": kind} for kind in ("string", "integer", "number"))


@pytest.mark.parametrize(
    ("was", "now", "args", "why"),
    [
        ({"a": WHOLE}, {"a": NUMBER, "b": TEXT | {"default": "x"}}, {"a": 3}, None),
        ({"a": row(x=TEXT)}, {"a": row(x=TEXT, y=WHOLE | {"default": 1})}, {"a": [{"x": "1"}, {}]}, None),
        ({"a": TEXT, "b": TEXT}, {"a": TEXT}, {"a": "1"}, None),
        ({"a": TEXT}, {"a": NUMBER}, {"a": "30"}, "`a` would become another value"),
        ({"a": TEXT | {"default": "x"}}, {"a": TEXT | {"default": "y"}}, {}, "`a` has another default"),
        ({"a": TEXT | {"default": "x"}}, {"a": TEXT | {"default": "y"}}, {"a": "x"}, None),
        ({"a": TEXT}, {"a": TEXT | {"default": "y"}}, {}, "`a` has another default"),
        ({"a": row(x=WHOLE | {"default": 1})}, {"a": row(x=WHOLE)}, {"a": [{}]}, "`a[0].x` has another default"),
    ],
)
def test_a_servers_schema_must_read_the_call_as_it_was_judged(was, now, args, why):
    assert misreading(tool(**now), tool(**was), args) == why


@pytest.mark.parametrize(
    ("narrow", "wide"),
    [
        (WHOLE, NUMBER),
        (TEXT, {"anyOf": [TEXT, {"type": "null"}]}),
        (TEXT | {"enum": ["a"]}, TEXT | {"enum": ["a", "b"]}),
        (TEXT | {"pattern": "^a"}, TEXT),
        (NUMBER | {"maximum": 5}, NUMBER | {"maximum": 6}),
        (row(x=TEXT), row(x=TEXT, y=TEXT)),
    ],
)
def test_an_argument_whose_value_is_not_known_yet_needs_a_schema_at_least_as_wide(narrow, wide):
    assert narrowing(tool(a=wide), tool(a=narrow), ["a"]) is None
    assert narrowing(tool(a=narrow), tool(a=wide), ["a"]) == "`a` may not take every value that it did"
