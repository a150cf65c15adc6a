"""Arithmetic agrees with `Decimal`, and a number that can't be kept is refused at each door."""

from decimal import ROUND_HALF_UP, Decimal, localcontext

import pytest
from hypothesis import given
from hypothesis import strategies as st

import remit.testing
from remit import InvalidProject, UsageError
from remit.expressions import Failure, evaluate
from remit.model.base import read_json
from remit.model.numbers import float_or_digits
from remit.project import Project
from remit.service import audit
from tests.support import desk as plain

LONG = "0.12345678901234567891"
money = st.integers(-(10**11), 10**11).map(lambda cents: Decimal(cents).scaleb(-2))
rates = st.integers(1, 10**6).map(lambda parts: Decimal(parts).scaleb(-6))


@given(st.lists(money, min_size=2, max_size=8), rates)
def test_it_agrees_with_decimal(amounts, rate):
    names = {"all": list(map(float, amounts)), "a": float(amounts[0]), "b": float(amounts[1]), "rate": float(rate)}
    a, b, cent = *amounts[:2], Decimal("0.01")
    with localcontext(prec=60, rounding=ROUND_HALF_UP):
        wanted = {
            "a + b": a + b,
            "a - b": a - b,
            "sum(all)": sum(amounts),
            "a % 0.07": a % Decimal("0.07"),
            "round(a * rate, 2)": (a * rate).quantize(cent),
            "round(b / 7, 2)": (b / 7).quantize(cent),
            "math.floor(a * rate)": (a * rate).to_integral("ROUND_FLOOR"),
            "a * rate / rate": a,
        }
        assert {source: Decimal(repr(evaluate(source, names))) for source in wanted} == wanted
        assert evaluate("math.abs(a * rate) <= b", names) == (abs(a * rate) <= b)


@pytest.mark.parametrize(
    "source",
    [
        "1 / 3 in [2 / 6] && size([1 / 3, 2 / 6, 0.5].distinct()) == 2",
        "1 / 3 > 0.3333333333333333 && 1 / 3 != 0.3333333333333333",
        "0.1 + 1e-30 > 0.1 && 0.1 - 1e-30 < 0.1",
        "max(1 / 3, 0.3) * 3 == 1 && -(1 / 3) < 0 && int(10 / 3) == 3 && type(1 / 3) == double",
        f"double('{LONG}') * 1e19 > 1234567890123456789 && double('{LONG}') != double('{LONG}1')",
    ],
)
def test_a_result_with_many_digits_is_still_exact(source):
    assert evaluate(source, {}) is True


@pytest.mark.parametrize("source", ["[10 / 3]", "string(10 / 3)", "123456789.01 * 0.123456789"])
def test_one_that_can_not_be_written_says_to_round_it(source):
    assert "round it" in evaluate(source, {}).reason


def test_a_number_that_keeps_growing_is_refused():
    assert isinstance(evaluate("sum(lists.range(5000).map(n, 1 / (n + 1))) > 0", {}), Failure)


def test_json_keeps_a_number_or_refuses_it():
    assert read_json(b"[19.990, 1e2, 0.30000000000000004]") == [19.99, 100, 0.1 + 0.2]
    for number in (LONG, "1e-999", "12345678901234567.89"):
        with pytest.raises(ValueError, match="more digits"):
            read_json(number.encode())
    assert [float_or_digits(text) for text in ("0.10000000000000001", LONG, "1e999")] == [0.1, LONG, "1e999"]


@pytest.fixture
def desk(tmp_path):
    return plain.Desk(tmp_path / "desk")


@pytest.mark.parametrize(
    "bullet",
    [
        f"- May call `add_note` when `1 > {LONG}`, without approval.",
        "Limits:\n- At most 1.00000000000000000001 amount in issue_refund.",
    ],
)
def test_a_spec_with_such_a_number_is_an_error(desk, bullet):
    desk.add("chat.spec", f"- May call `get_order` when `args.order_id == '{LONG}'`.\n")
    Project.find(desk.root).contract("chat")
    desk.add("chat.spec", f"\n{bullet}\n")
    with pytest.raises(InvalidProject, match="more digits"):
        Project.find(desk.root).contract("chat")


async def test_an_input_or_an_argument_is_refused_and_a_rule_is_met_to_the_cent(desk):
    desk.change("chat.spec", "- customer: text", "- customer: text\n- cap: number, optional")
    desk.change("chat.spec", "args.amount <= 50 &&", "args.amount == 0.1 * 3 &&")
    async with desk.session() as session:
        for amount in (LONG, Decimal(LONG)):
            assert "more digits" in (await plain.refund(session, amount, key=repr(amount))).message
        assert (await plain.refund(session, Decimal("0.30"))).status == "ok"
        with pytest.raises(UsageError, match="more digits"):
            await desk.client.start("chat", {"customer": "c1", "cap": LONG}, executor="session")


@pytest.mark.parametrize(("goal", "is_refused"), [("== 0.3", False), ("!= 0.3", True)])
def test_proofs_are_exact_too(desk, goal, is_refused):
    spec = f"## Where We Need to Be\n\n- `first.total == 0.1`\n- `first.total + 0.2 {goal}`\n"
    desk.write("sum.spec", spec)
    assert any(found.severity == "error" for found in Project.find(desk.root).check(["sum"])[1]) == is_refused


async def test_an_output_is_the_nearest_number(desk):
    desk.write("mean.spec", "## Where We Need to Be\n\n- `first.total > 0`\n\nOutputs:\n- third: `first.total / 3`\n")
    async with desk.session():
        assert (await desk.client.wait(await desk.client.start("mean"))).outputs == {"third": 80 / 3}


WIRES = """
from decimal import Decimal
from pathlib import Path
from typing import Annotated

from pydantic import Field

from remit import effect, read


@read
def owed(text: str) -> dict:
    return {"total": Decimal(text), "barred": Decimal("7.000000000000000001")}


@effect(changes=[])
def wire(amount: Annotated[Decimal, Field(gt=0)] | None) -> None:
    Path(__file__).with_name("sent").write_text(f"{amount:f}")
"""
WIRE = """
## Where We Need to Be

- `inputs.text != ''`

## How We Get There

1. Wire it.

Permissions:
- May call `wire` when `args.amount == double(debt.total)`, without approval.
- May not call `wire` when `args.amount == debt.barred`.
- May not call `wire` when `args.amount > 9 && args.amount < 10`.

Limits:
- At most 5,000,000,000,000,000 amount in wire.
"""


@pytest.mark.parametrize(
    ("text", "is_sent"),
    [
        *((text, True) for text in ("1234567890123456.789", "0.123456789012345678", "0.0000001234567890123456789")),
        *((text, False) for text in ("5000000000000000.01", "9.000000000000000001", "7.000000000000000001")),
        *((text, False) for text in ("-1.000000000000000001", "1." + "1" * 28)),
    ],
)
async def test_a_decimal_is_judged_and_sent_with_every_digit(tmp_path, text, is_sent):
    facts = "facts: {debt: {read: owed, with: {text: inputs.text}}}"
    yaml = f"tools: [{{python: wires.py}}]\n{facts}\nsteps: {{Wire it: {{call: wire, with: {{amount: debt.total}}}}}}"
    for name, content in {"wires.py": WIRES, "wire.spec": WIRE, "remit.yaml": yaml}.items():
        (tmp_path / name).write_text(content)
    async with remit.testing.client(tmp_path, state=tmp_path / ".remit") as client:
        run = await client.wait(await client.start("wire", {"text": text}))
    assert [file.read_text() for file in tmp_path.glob("sent")] == [text] * is_sent
    assert (run.actions[0].decision, audit.verify(tmp_path, None, ()).findings) == ("allow" if is_sent else "deny", [])
