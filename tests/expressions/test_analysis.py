import pytest
from pydantic import BaseModel

from remit.expressions import ExpressionError, analyse, canonical, references
from tests.support.contracts import fact


class Line(BaseModel):
    price: float


class Order(BaseModel):
    status: str
    lines: list[Line]
    parent: "Order | None"
    extra: dict[str, str]


FACTS = {"order": fact("order", args={"id": "inputs.id + args.suffix"})}
VARIABLES = {"order": Order.model_json_schema(), "inputs": {"properties": {"id": {}, "amount": {}}}, "now": None}


def check(source, **bound):
    return analyse(source, facts=FACTS, variables=VARIABLES, bound=bound)


@pytest.mark.parametrize(
    ("source", "help"),
    [
        ("ordr.status", "`order`"),
        ("order.staus", "`status`"),
        ("order['staus']", "`status`"),
        ("has(order.parent.staus)", "`status`"),
        ("order.lines.filter(l, true).all(l, l.prize > 0)", "`price`"),
        ("cel.bind(first, order.lines[0], first.prize)", "`price`"),
        ("order.lines.length", "size(order.lines)"),
        ("order.status == shipped", "text needs quotes"),
        ("len(order.lines)", "`size`"),
        ("order.lines.sum()", "`sum(value)`"),
        ("round()", "1 to 2"),
        ("True", "`true`"),
        ("order.status = 'a'", "`==`"),
        ("true and false", "`&&`"),
        ("order.lines.all(true)", "items.all(item"),
        ("Order{a: 1}", "plain list or map"),
        ("(" * 500 + "1" + ")" * 500, "split"),
        ("order" + ".parent" * 2000, "split"),
        (" " * 20_000 + "1", "split"),
        ("'\ud800'", "remove"),
        ("", "such as"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_mistake_comes_with_the_way_out(source, help):
    with pytest.raises(ExpressionError) as mistake:
        check(source)
    assert help in mistake.value.help


def test_an_expression_reaches_what_its_facts_reach():
    found = check("order.extra.anything == wanted && inputs.amount > 0 && now != null", wanted="x")
    assert (found.facts, found.inputs, found.uses) == (("order",), ("amount", "id"), ("args", "now"))


def test_a_loop_variable_or_placeholder_hides_a_fact():
    assert check("[{'x': 1}].all(order, order.x > 0)").facts == check("order.x", order={}).facts == ()


def test_references_are_free_names_with_their_paths():
    found = references("a.b['c'] + math.abs(d[e.f].g) + size(h.map(x, x.y + i)) + (has(j.k) ? 1 : 0)")
    assert found == {("a", "b", "c"), ("d",), ("e", "f"), ("h",), ("i",), ("j", "k")}


def test_spelling_does_not_change_the_canonical_form_but_meaning_does():
    assert canonical("a['b']==1.0&&(c||'x' in d) // why") == canonical('a.b == 1 && (c || "x" in d)')
    assert len({canonical(source) for source in ("a - (b - c)", "a - b - c", "a == 1", "a == true", "a == '1'")}) == 5
