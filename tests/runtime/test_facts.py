import threading
from datetime import timedelta

import pytest

from remit import read
from remit.expressions import Scope
from remit.model.conditions import Each
from remit.runtime.core.facts import READS_AT_A_TIME, contradiction, observe
from remit.tools import Toolbox
from remit.tools.python import tools_of
from tests.support.contracts import NOW, context, contract, expr, fact, observed


class World:
    def __init__(self):
        self.reads, self.active, self.busiest = [], 0, 0
        lock = threading.Lock()

        @read
        def look(id: int) -> dict:
            with lock:
                self.reads.append(id)
                self.active += 1
                self.busiest = max(self.busiest, self.active)
            threading.Event().wait(0)
            with lock:
                self.active -= 1
            if id < 0:
                raise OSError("down")
            return {"id": id, "updated": "2026-03-02T11:00:00Z"}

        self.tools = Toolbox(tools_of([look]))

    def observe(self, source, *facts, **options):
        self.contract = contract(facts=facts, tools=self.tools.specs.values())
        return observe(self.contract, self.tools, context(), [expr(source)], **options)


@pytest.fixture
def world():
    return World()


FIRST, SECOND = fact("a", args={"id": "4 / 2"}), fact("b", args={"id": "a.id + 1"})


def test_only_the_facts_that_are_reached_are_read_and_in_order(world):
    facts = world.observe("b", FIRST, SECOND, fact("c", args={"id": "9"}))
    assert world.reads == [2, 3]
    assert (facts["b"].args, facts["b"].at) == ({"id": 3}, NOW)


def test_a_known_fact_is_not_read_again(world):
    assert world.observe("b", FIRST, SECOND, known=observed(a={"id": 7})).keys() == {"a", "b"}
    assert world.reads == [8]


@pytest.mark.parametrize(("source", "error"), [("-1", "down"), ("1 / 0", "divides by zero"), ("'x'", "whole number")])
def test_a_fact_that_fails_is_unknown_and_so_are_those_that_need_it(world, source, error):
    facts = world.observe("b", fact("a", args={"id": source}), SECOND)
    assert error in facts["a"].error
    assert "`a` could not be read" in facts["b"].error


def test_a_fact_that_needs_arguments_waits_for_them(world):
    payee = fact("payee", args={"id": "args.to"})
    assert world.observe("payee", payee) == {}
    assert world.observe("payee", payee, args={"to": 5})["payee"].value["id"] == 5


def test_for_each_reads_thousands_a_few_at_a_time(world):
    each = fact("rows", args={"id": "item"}, for_each=Each(name="item", of=expr("lists.range(2500)")))
    assert [row["id"] for row in world.observe("rows", each)["rows"].value] == list(range(2500))
    assert world.busiest <= READS_AT_A_TIME


def test_one_failed_item_makes_the_whole_list_unknown(world):
    each = fact("rows", args={"id": "item"}, for_each=Each(name="item", of=expr("[1, -1, 2]")))
    assert "down" in world.observe("rows", each)["rows"].error


@pytest.mark.parametrize(
    ("as_of", "age", "known"), [("a.updated", 1, False), ("now + days(1)", 0, True), ("'?'", 0, False)]
)
def test_a_sources_own_time_decides_whether_it_is_fresh(world, as_of, age, known):
    facts = world.observe("a", fact("a", args={"id": "1"}, fresh=60, as_of=expr(as_of)))
    assert facts["a"].at == NOW - timedelta(hours=age)
    assert Scope(world.contract, facts, context()).knows("a") is known


def test_sources_that_disagree_are_named(world):
    for other, expected in (("2", None), ("3", "The fact `b` contradicts `a`: `a.id == b.id` is false.")):
        facts = world.observe("b", FIRST, fact("b", args={"id": other}, agrees=expr("a.id == b.id")))
        assert contradiction(world.contract, facts, context()) == expected


def test_doubt_about_one_source_reaches_the_facts_that_rest_on_it(world):
    doubted = fact("a", args={"id": "1"}, agrees=expr("a.total == 1"))
    facts = world.observe("[b, c]", doubted, SECOND, fact("c", args={"id": "2"}, agrees=expr("c.id == b.id")))
    assert [(seen.value, "agrees" in seen.error) for seen in facts.values()] == [(None, True)] * 3
