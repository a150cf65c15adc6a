"""A run judges, shows, counts and records a call as its tool's annotations convert it."""

import pytest

from tests.support.audited import findings
from tests.support.command_line import call as remit
from tests.support.shop_project import call

TOOLS = '''

from typing import Annotated

from pydantic import AfterValidator


def _payee(text):
    if not text.strip():
        raise ValueError("it is blank")
    return text.strip().lower()


_paid = []


@read
def payments(to: Annotated[str, AfterValidator(_payee)]) -> list[str]:
    """To one payee."""
    return [one for one in _paid if one == to]


@effect
def pay(to: Annotated[str, AfterValidator(_payee)]) -> None:
    """Pays."""
    _paid.append(to)
'''
SPEC = """# Pay

## Where We Need to Be

- Paid: `size(paid_to) == 1`

## How We Get There

Permissions:
- May call `pay`, with approval from finance.
- May not call `pay` when `args.to == 'evil'`.

Limits:
- At most 1 call of pay, for each to.
"""


@pytest.fixture
def paying(driver):
    driver.shop.add("tools.py", TOOLS)
    driver.shop.change("remit.yaml", "facts:\n", "facts:\n  paid_to: {read: payments, with: {to: inputs.to}}\n")
    driver.shop.add("specs/pay.spec", SPEC)
    return lambda *script: driver.run(spec="pay", inputs={"to": "ACME"}, script=list(script))


def test_rules_approvers_limits_and_the_audit_see_the_converted_call(driver, paying):
    own_fact = call("payments", to="ACME")
    run = paying(
        own_fact, call("pay", to=" EVIL"), call("pay", to=" "), call("pay", to="Acme "), call("pay", to="ACME")
    )
    assert run.waiting[0].args == {"to": "acme"}
    run = driver.decide(run, "approve")

    made = [(one.args["to"], one.decision) for one in driver.operations(run.id)]
    assert made == [("acme", "allow"), ("evil", "deny"), (" ", "deny"), ("acme", "allow"), ("acme", "deny")]
    assert "it is blank" in driver.operations(run.id)[2].because[0]
    assert run.state == "completed"
    assert findings(driver) == []


def test_scenarios_convert_too(driver, paying):
    driver.shop.add(
        "specs/pay.test.yaml",
        "inputs: {to: x}\nscenarios: [{name: One, calls: [{call: pay, args: {to: EVIL}, expect: deny}]}]",
    )
    assert remit(driver.shop.root, "test", "pay").code == 0


def test_the_terminal_spells_out_what_cannot_be_seen(driver, paying):
    paying(call("pay", to="a\u200dc\u00adm\u3164e\u00a0\u202e\U000e0101"))
    assert r'"a\u200dc\xadm\u3164e\xa0\u202e\U000e0101"' in remit(driver.shop.root, "inbox").out


def test_a_tools_own_expressions_read_dates_in_the_projects_zone(driver):
    hour = "string(timestamp('2030-01-01T00:00:00Z').getHours())"
    declared = f'@effect(changes=[], resource="{hour}", committed_when="{hour} == \'9\'")'
    driver.shop.add("tools.py", f'\n\n{declared}\ndef ring() -> dict:\n    """Rings."""\n    return {{}}\n')
    driver.shop.add("remit.yaml", "\ntimezone: Asia/Tokyo\n")
    driver.shop.change("specs/refund.spec", "Permissions:\n", "Permissions:\n- May call `ring`, without approval.\n")

    [rung] = driver.operations(driver.run(script=[call("ring")]).id)

    assert (rung.resource, rung.outcome) == ("9", "committed")
