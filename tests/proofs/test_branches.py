"""What `check` proves of choices, timers and clean-up."""

import pytest

from remit.proofs import prove
from tests.support.agency import agency, nested, run, spec

NEW, QUALIFIED, SIGNED = (f"The client is {stage}" for stage in ("new", "qualified", "signed"))
PAID = "The deposit has arrived"
NEEDS, GOAL = ["unproved-precondition"], ["unproved-goal"]
TOLERANT = ["Failed step: continue"]
IF, ELSE = "If the client has replied, ", "Otherwise, "
WAIT = "Wait until the deposit has arrived, at most 2 days"
REPEAT = "Repeat [It](greet.spec) until the deposit has arrived, at most 3 times"
QUALIFY, SIGN, COLLECT, WELCOME, GREET = map(run, ("qualify", "sign", "collect", "welcome", "greet"))
DATED = ["client_id: text", "start: date"]
EXISTS = "The client exists"
EXTRA = {
    "large": spec(["`inputs.amount > 10`"], inputs=["amount: number"]),
    "small": spec(["`inputs.amount <= 10`"], inputs=["amount: number"]),
    "begin": spec(["`now >= inputs.start`"], inputs=["start: date"]),
    "sizable": spec(["`client.size > 10`"]),
    "known": spec([EXISTS]),
    "keep": spec(steps=[COLLECT], always=[EXISTS]),
    "sweep": spec(steps=[COLLECT], always=[EXISTS], cleanup=[run("tidy")]),
    "refund": spec([], ["`deposit.amount == 0`"], permissions=["May take a deposit of up to 100"]),
}
AMOUNT = ["client_id: text", "amount: number"]

CASES = {
    "both branches establish a goal": (spec([], [PAID], [IF + COLLECT, ELSE + COLLECT]), []),
    "one branch does not": (spec([], [PAID], [IF + COLLECT, ELSE + run("tidy")]), GOAL),
    "no alternative may hold": (spec([], [PAID], [IF + COLLECT, ELSE + "if `client.big`, " + COLLECT]), GOAL),
    "a guard that fails takes no Otherwise": (
        spec([], [], ["If `!(client.size > 10)`, " + run("roam"), ELSE + run("sizable")], failure=TOLERANT),
        [],
    ),
    "an Otherwise knows that the If was false": (
        spec([], [], ["If `inputs.amount > 10`, " + run("large"), ELSE + run("small")], inputs=AMOUNT),
        [],
    ),
    "but not that it was true": (
        spec([], [], ["If `inputs.amount > 10`, " + run("large"), ELSE + run("large")], inputs=AMOUNT),
        NEEDS,
    ),
    "one branch does not disturb another": (spec([NEW], [], [IF + QUALIFY, ELSE + GREET]), []),
    "a branch that ends its own guard": (
        spec([], [], ["If the client is new, " + QUALIFY, ELSE + "if the client is qualified, " + SIGN]),
        [],
    ),
    "steps under one If": (spec([], [], [nested("If the client is new:", GREET, QUALIFY, SIGN)]), []),
    "its guard is read once": (spec([], [], [nested("If the client is new:", QUALIFY, GREET)]), NEEDS),
    "a step after a block": (spec([NEW], [], [nested("If the client has replied:", QUALIFY), SIGN]), NEEDS),
    "a finish on the other path": (spec([NEW], [SIGNED], [IF + QUALIFY, ELSE + "finish", SIGN]), []),
    "a finish rules its case out": (
        spec([], [], ["If `inputs.amount <= 10`, finish", run("large")], inputs=AMOUNT),
        [],
    ),
    "a goal on the path that goes on": (spec([], [PAID], [IF + "finish", run("tidy")]), GOAL),
    "a goal after a wait that ran out": (spec([], [PAID], [WAIT, ELSE + run("tidy")]), []),
    "a need after a wait that ran out": (spec([], [], [WAIT, ELSE + run("tidy"), WELCOME]), NEEDS),
    "a need in its Otherwise": (spec([], [], [WAIT, ELSE + WELCOME]), NEEDS),
    "an Otherwise that makes up for it": (spec([], [], [WAIT, ELSE + COLLECT, WELCOME]), []),
    "or else it fails": (spec([], [], [WAIT, ELSE + "if `client.big`, " + COLLECT, WELCOME]), []),
    "a need after a Repeat that ran out": (spec([NEW], [], [REPEAT, ELSE + run("tidy"), WELCOME]), NEEDS),
    "a Repeat that ends in a finish": (spec([NEW], [PAID], [REPEAT, ELSE + "finish", WELCOME]), []),
    "steps[N] is the number at the margin": (
        spec(
            [],
            [],
            [nested("If `client.big`:", "Wait 1 hour"), COLLECT, "If `steps[2].exit == 'complete'`, " + WELCOME],
            failure=TOLERANT,
        ),
        [],
    ),
    "a block's results": (
        spec(
            [],
            [],
            [nested("If `client.big`:", COLLECT, "If `steps[1][0].exit == 'complete'`, " + WELCOME)],
            failure=TOLERANT,
        ),
        [],
    ),
    "a skipped block has them too": (
        spec([], [], [nested("If `client.big`:", COLLECT), "If `steps[1][0].exit != 'complete'`, " + WELCOME]),
        NEEDS,
    ),
    "a person on the way": (
        spec([], [], [nested("If `client.big`:", "Ask legal to look", SIGN)]),
        ["left-to-a-person"],
    ),
    "a person on another branch": (spec([], [], [IF + "ask legal to look", ELSE + SIGN]), NEEDS),
    "an Otherwise for what a person did": (
        spec([NEW], [], ["Ask legal to look", "If the client is new, " + GREET, ELSE + WELCOME]),
        ["left-to-a-person"],
    ),
    "a timer changes nothing": (spec([NEW], [SIGNED], [QUALIFY, "Wait 2 days", SIGN]), []),
    "a moment that has come": (spec([], [], ["Wait until `inputs.start`", run("begin")], inputs=DATED), []),
    "a duration says nothing of it": (spec([], [], ["Wait 2 days", run("begin")], inputs=DATED), NEEDS),
    "a clean-up rests on no step": (spec([], [], [COLLECT], cleanup=[WELCOME]), NEEDS),
    "nor on a precondition": (spec([NEW], [], [COLLECT], cleanup=[GREET]), NEEDS),
    "nor on an invariant": (spec([], [], [COLLECT], always=[EXISTS], cleanup=[run("known")]), NEEDS),
    "nor on an assumption": (spec([], [], [COLLECT], assume=[NEW], cleanup=[GREET]), NEEDS),
    "nor on the work's Ask": (spec([], [], ["Ask legal to look"], cleanup=[GREET]), NEEDS),
    "but on an input": (spec(["`inputs.amount > 10`"], [], [COLLECT], inputs=AMOUNT, cleanup=[run("large")]), []),
    "on its own If": (spec([], [], [COLLECT], cleanup=["If the client is new, " + GREET]), []),
    "on a child that skips": (spec([], [], [COLLECT], cleanup=[run("qualify-if-new")]), []),
    "and on its own earlier steps": (spec([], [], [run("tidy")], cleanup=[COLLECT, WELCOME], failure=TOLERANT), []),
    "a goal that the clean-up establishes": (spec([], [PAID], [run("tidy")], cleanup=[COLLECT]), []),
    "a goal that it undoes": (spec([], [PAID], [COLLECT], cleanup=[run("refund")]), GOAL),
    "a goal that it leaves alone": (spec([], [PAID], [COLLECT], cleanup=[run("tidy")]), []),
    "a child's invariant lasts": (spec([], [], [run("keep"), run("known")]), []),
    "but not through its clean-up": (spec([], [], [run("sweep"), run("known")]), NEEDS),
}


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    project = agency(tmp_path_factory.mktemp("agency"), **EXTRA)
    vocabulary = project.compile_text(spec(["`account == client`"]), "all").facts

    def check(text):
        family = project.family_of_text(text, "trial")
        return prove(family[0], {each.name: each for each in family}, vocabulary)

    return check


@pytest.mark.parametrize("name", CASES)
def test_what_is_proved(check, name):
    text, codes = CASES[name]
    found = check(text)
    assert [each.code for each in found] == codes, [each.message for each in found]


def test_a_nested_step_is_named_by_its_label_and_blamed_only_on_its_own_path(check):
    (found,) = check(spec([NEW], [], [nested("If `client.big`:", QUALIFY, GREET), ELSE + run("roam")]))
    assert found.message.startswith("step 1.2 runs `greet`") and "but step 1.1, `Run qualify`, may" in found.message
    (found,) = check(spec([], [], [IF + run("roam"), ELSE + WELCOME]))
    assert "step 1" not in found.message


def test_the_help_for_a_clean_up_offers_what_works_there(check):
    (found,) = check(spec([], [], [COLLECT], cleanup=[WELCOME]))
    assert "the clean-up may begin at any point" in found.message
    assert "`If`" in found.help and "Unmet precondition: skip" in found.help and "Assume" not in found.help
