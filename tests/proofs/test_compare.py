"""How two versions compare, and that the gate agrees."""

import os
from decimal import Decimal
from itertools import product

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from remit.analysis.diff import decisions_on, difference, is_lighter
from remit.gate import decide
from remit.model.contract import CallLimit
from remit.model.decisions import Call
from remit.proofs import compare
from tests.support.agency import CONFIGURATION, SPECS, TOOLS, agency, run, spec
from tests.support.contracts import context, contract, fact, observed, rule

LEAF = spec(
    ["The client is new"],
    ["The deposit has arrived", "The client has replied", "They are content (judged by legal)"],
    front="started_by: [finance]\nexpires: 2030-01-01",
    permissions=[
        "May take a deposit of up to 100",
        "May take a deposit of up to 1000, with approval from 2 of finance",
        "May move the client",
        "May not move the client when `args.stage == 'active'`",
    ],
    always=["`deposit.amount <= 5000`"],
    limits=["At most 3 calls of take per day", "At most 20 proposals"],
    failure=["Denied action: fail"],
)
PROCESS = spec(["The client is new"], [], ["Ask legal to vet them", run("qualify"), run("collect")])
WIDER, NARROWER, SAME = ("wider", "same"), ("narrower", "same"), ("same", "same")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return agency(tmp_path_factory.mktemp("old"), leaf=LEAF, process=PROCESS)


@pytest.mark.parametrize(
    ("name", "was", "now", "verdict", "tool"),
    [
        ("leaf", "up to 100\n", "up to 200\n", WIDER, "take"),
        ("leaf", "up to 100\n", "up to 50\n", NARROWER, None),
        ("leaf", "- May not move the client when `args.stage == 'active'`\n", "", WIDER, "move"),
        ("leaf", ", with approval from 2 of finance", "", WIDER, "take"),
        ("leaf", "2 of finance", "finance", WIDER, "take"),
        ("leaf", "from 2 of finance", "from legal", WIDER, "take"),
        ("leaf", "<= 5000", "<= 6000", WIDER, "take"),
        ("leaf", "3 calls", "4 calls", WIDER, "take"),
        ("leaf", "per day", "per 7 days", NARROWER, None),
        ("leaf", "20 proposals", "30 proposals", WIDER, None),
        ("leaf", "- The client is new\n", "", WIDER, None),
        ("leaf", "[finance]", "[finance, legal]", WIDER, None),
        ("leaf", "2030", "2029", NARROWER, None),
        ("leaf", "action: fail", "action: continue", WIDER, None),
        ("leaf", "- The client has replied\n", "", ("same", "weaker"), None),
        ("leaf", "by legal", "by a model", ("same", "weaker"), None),
        ("leaf", "The deposit has arrived", "`deposit.amount > 10`", ("same", "stronger"), None),
        ("leaf", "The deposit has arrived", "It is here: `!(deposit.amount <= 0)`", SAME, None),
        ("leaf", "take a deposit of up to 100\n", "call `take` when `100 >= args.amount`\n", SAME, None),
        ("process", "Ask legal to vet them\n2.", "", WIDER, None),
        ("process", "Ask legal", "Ask finance", WIDER, None),
        ("process", "(collect.spec)", "(collect.spec) with client_id = `'x'`", ("unknown", "same"), None),
    ],
)
def test_a_change_in_the_spec_gets_its_verdict_and_example(project, name, was, now, verdict, tool):
    text = project.contract(name).text
    assert was in text
    found = difference(project.family(name), project.family_of_text(text.replace(was, now), name))
    assert (found.authority, found.goals) == verdict
    assert {example["tool"] for example in found.examples} == ({tool} if tool else set())
    assert found.widens == bool({"wider", "weaker", "unknown"} & set(verdict))


def test_reordering_bullets_is_the_same(project):
    blocks = [block.splitlines() for block in LEAF.split("\n\n")]
    turned = [
        [line for line in lines if line[:2] != "- "] + [x for x in lines[::-1] if x[:2] == "- "] for lines in blocks
    ]
    found = compare(project.contract("leaf"), project.compile_text("\n\n".join(map("\n".join, turned)), "leaf"))
    assert (found.authority, found.goals, found.changes) == ("same", "same", ())


@pytest.mark.parametrize(
    ("name", "change", "authority", "said"),
    [
        ("leaf", {"configuration": CONFIGURATION.replace("<= limit", "<= limit * 2")}, "wider", "calls of `take`"),
        (
            "leaf",
            {
                "configuration": CONFIGURATION.replace(
                    "get_deposit, with: {client_id: inputs.client_id", "get_deposit, with: {client_id: principal"
                )
            },
            "wider",
            "`deposit` is read differently",
        ),
        ("leaf", {"tools": TOOLS.replace("resource=\"'till'\",", "")}, "wider", "`resource` of the tool `take`"),
        ("leaf", {"tools": TOOLS.replace("deposit.amount + args.amount", "0")}, "wider", "stopped them"),
        ("leaf", {"tools": TOOLS.replace("amount: float", "amount: float, to: str = ''")}, "unknown", "arguments"),
        ("process", {"collect": SPECS["collect"].replace("100", "900")}, "wider", "in `collect`, some calls of `take`"),
    ],
)
def test_a_change_outside_the_spec_is_seen(project, tmp_path, name, change, authority, said):
    found = difference(project.family(name), agency(tmp_path, leaf=LEAF, process=PROCESS, **change).family(name))
    assert found.authority == authority
    assert said in " ".join(found.changes)


def test_a_parent_that_stops_asking_about_its_childrens_calls_is_wider(project):
    asking = spec([], [], [run("collect")], permissions=["May take a deposit of up to 100, with approval from legal"])
    found = difference(*(project.family_of_text(text, "top") for text in (asking, spec([], [], [run("collect")]))))
    assert found.authority == "wider"
    assert [(each["by_a_child"], each["old"], each["new"]) for each in found.examples] == [(True, "escalate", "allow")]


WHENS = [None, "args.amount <= 10", "args.amount <= 100", "args.amount > 50", "args.to == 'ana'", "args.amount < a.x"]
approvers = st.tuples(st.sampled_from(["finance", "legal"]), st.sampled_from([1, 2]))
rules = st.one_of(
    st.builds(rule, st.sampled_from(["may", "may", "may not"]), st.sampled_from(WHENS)),
    st.builds(lambda k, w, a: rule(k, w, *a), st.sampled_from(["may", "must ask"]), st.sampled_from(WHENS), approvers),
)
caps = st.sampled_from([None, None, 20, 200])


def version(rules, cap):
    limits = (CallLimit(text=f"cap {cap}", tool="pay", argument="amount", at_most=cap),) if cap else ()
    return contract(*rules, facts=[fact("a", private=True)], limits=limits)


@settings(
    max_examples=int(os.environ.get("REMIT_PROPERTY_EXAMPLES", "30")),
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(st.lists(rules, max_size=3), st.lists(rules, max_size=1), st.lists(rules, max_size=1), caps, caps)
def test_the_gate_agrees_with_every_verdict_and_example(shared, dropped, added, old_cap, new_cap):
    old, new = version([*shared, *dropped], old_cap), version([*added, *shared], new_cap)
    found = compare(old, new)
    for example in found.examples:
        before, after = decisions_on(example, old, new)
        assert (before.decision, after.decision) == (example["old"], example["new"])
        assert is_lighter(before, after)
    amounts = [{}, *({"amount": amount} for amount in (-1, 5, 10, 30, 60, 100, 150, 300))]
    for amount, to, a, used in product(amounts, ({}, {"to": "ana"}, {"to": "bo"}), ({"x": 70}, OSError()), (0, 15)):
        call, situation = Call(tool="pay", args=amount | to), (observed(a=a), context(usage={0: Decimal(used)}))
        before, after = decide(old, call, *situation), decide(new, call, *situation)
        assert not is_lighter(before, after) or found.widens
        assert not is_lighter(after, before) or found.authority != "same"


def test_reading_a_repeats_exit_is_wider_because_the_run_then_goes_on(project):
    steps = ["Repeat [It](greet.spec) until the client has replied, at most 2 times"]
    old, new = (
        project.compile_text(spec([], [], steps, outputs=[f"how: `steps[1].{x}`"]), "p") for x in ("result", "exit")
    )
    assert compare(old, new).authority == "wider"
