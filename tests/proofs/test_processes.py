"""What `check` proves of a process, and what it says when it can't."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from remit.project import Project
from remit.proofs import prove, rule_out, theory
from tests.support.agency import agency, run, spec

NEW, QUALIFIED, SIGNED = (f"The client is {stage}" for stage in ("new", "qualified", "signed"))
PAID = "The deposit has arrived"
NEEDS, GOAL, CLASH = ["unproved-precondition"], ["unproved-goal"], ["contradiction"]
TOLERANT = ["Failed step: continue"]
EACH = "For each row in `clients`{}, run [It]({}.spec) with client_id = `row.id`"
REPEAT = "Repeat [It]({}.spec) until the client has replied, at most {} times"
EXTRA = {
    "large": spec(["`inputs.amount > 10`"], inputs=["amount: number"]),
    "early": spec(["`now < date('2030-01-01')`"]),
    "late": spec(["`now > date('2030-01-01')`"]),
    "count": spec([], [PAID], outputs=["paid: `deposit.amount + 0`", "much: `100`"], permissions=["May do anything"]),
    "known": spec(["The client exists"]),
}


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    project = agency(tmp_path_factory.mktemp("agency"), **EXTRA)
    vocabulary = project.compile_text(spec(["`account == client`"]), "all").facts

    def check(text):
        family = project.family_of_text(text, "trial")
        return prove(family[0], {each.name: each for each in family}, vocabulary)

    check.project = project
    return check


def parallel(*names):
    return "In parallel, run " + " and ".join(f"[{name}]({name}.spec)" for name in names)


CASES = {
    "each step feeds the next": (spec([NEW], [SIGNED], [run("qualify"), run("sign")]), []),
    "a goal that no step reaches": (spec([NEW], [SIGNED], [run("qualify")]), GOAL),
    "a goal that a later step undoes": (spec([NEW], [QUALIFIED], [run("qualify"), run("sign")]), GOAL),
    "an unrelated step between": (spec([NEW], [], [run("qualify"), run("collect"), run("sign")]), []),
    "a tool with no changes between": (spec([NEW], [], [run("qualify"), run("roam"), run("sign")]), NEEDS),
    "the same read under another name": (spec([NEW], [], [run("qualify"), run("tidy"), run("sign")]), NEEDS),
    "another name for what is known": (spec(["`account.stage == 'new'`"], [], [run("qualify")]), []),
    "another client": (spec([NEW], [], [run("qualify", " with client_id = `'other'`")]), NEEDS),
    "an input known to be equal": (
        spec([NEW, "`inputs.client_id == 'c1'`"], [], [run("qualify", " with client_id = `'c1'`")]),
        [],
    ),
    "a skipped If": (spec([NEW], [QUALIFIED], ["If the client has replied, " + run("qualify")]), GOAL),
    "an If that is not needed": (
        spec(["`client.stage in ['new', 'qualified']`"], [QUALIFIED], ["If the client is new, " + run("qualify")]),
        [],
    ),
    "a child that may skip": (spec(["The client exists"], [QUALIFIED], [run("qualify-if-new")]), GOAL),
    "a child that skips only when done": (
        spec(["`client.stage in ['new', 'qualified']`"], [QUALIFIED], [run("qualify-if-new")]),
        [],
    ),
    "a tolerated failure": (spec([NEW], [], [run("qualify"), run("sign")], failure=TOLERANT), NEEDS),
    "a tolerated failure, looked at": (
        spec([NEW], [], [run("qualify"), "If `steps[1].exit == 'complete'`, " + run("sign")], failure=TOLERANT),
        [],
    ),
    "a judged goal": (spec([], [], [run("review"), run("sign")]), NEEDS),
    "an assumption": (spec([], [], [run("review"), run("sign")], assume=[QUALIFIED]), []),
    "an assumption known to be false by then": (spec([NEW], [], [run("qualify"), run("start")], assume=[NEW]), NEEDS),
    "assumptions that clash": (spec([], [], [run("sign")], assume=[NEW, SIGNED]), CLASH),
    "an invariant": (spec([], [], [run("tidy"), run("known")], always=["The client exists"]), []),
    "a wait": (spec([], [PAID], ["Wait until the deposit has arrived, at most 2 days", run("welcome")]), []),
    "a wait for another field": (
        spec([NEW], [], ["Wait until the client has replied, at most 1 day", run("greet")]),
        [],
    ),
    "a wait for the same field": (
        spec([NEW], [], ["Wait until the client is signed, at most 1 day", run("greet")]),
        NEEDS,
    ),
    "a wait that may time out": (
        spec([], [], ["Wait until the deposit has arrived, at most 2 days", run("welcome")], failure=TOLERANT),
        NEEDS,
    ),
    "a person before a need": (spec([NEW], [], ["Ask legal to vet them", run("sign")]), ["left-to-a-person"]),
    "a person before a goal": (spec([NEW], [SIGNED], [run("qualify"), "Ask legal to sign"]), []),
    "a person before a swap": (spec([], [], ["Ask legal to look", run("welcome"), run("collect")]), NEEDS),
    "a person before a change": (spec([NEW], [], ["Ask legal to look", run("tidy"), run("qualify")]), NEEDS),
    "the executor's step before a goal": (
        spec([NEW], [PAID], [run("qualify"), "Take the deposit"], permissions=["May take a deposit of up to 10"]),
        [],
    ),
    "the executor's step before a need": (
        spec([NEW], [], ["Think it over", run("qualify")], permissions=["May move the client"]),
        NEEDS,
    ),
    "independent siblings": (spec([NEW], [QUALIFIED, PAID], [parallel("qualify", "collect")]), []),
    "a sibling that changes a need": (spec([NEW], [], [parallel("qualify", "greet")]), NEEDS),
    "siblings that change one thing": (spec([], [], [parallel("review", "tidy")]), ["parallel-conflict"]),
    "a sibling that changes a goal": (spec([], [PAID], [parallel("collect", "roam")]), [*GOAL, "parallel-conflict"]),
    "siblings with leases": (spec([], [], [parallel("collect", "collect")]), []),
    "a filter that gives the need": (
        spec([], [], ["For each row in `clients` where `row.due > 20`, run [It](large.spec) with amount = `row.due`"]),
        [],
    ),
    "a filter that falls short": (
        spec([], [], ["For each row in `clients` where `row.due > 5`, run [It](large.spec) with amount = `row.due`"]),
        NEEDS,
    ),
    "what is known of every item": (spec(["`files.all(f, f.stage == 'new')`"], [], [EACH.format("", "greet")]), []),
    "items that may change one another": (
        spec(["`files.all(f, f.stage == 'new')`"], [], [EACH.format("", "qualify")]),
        NEEDS,
    ),
    "goals over the collection": (
        spec([], ["`files.all(f, f.stage != 'new')`", "`size(steps[1]) > 0`"], [EACH.format("", "qualify-if-new")]),
        [],
    ),
    "a goal that the items don't touch": (spec([], [PAID], [EACH.format("", "qualify-if-new")]), GOAL),
    "a Repeat": (spec([NEW], ["The client has replied"], [REPEAT.format("greet", 3)]), []),
    "a Repeat that may run out and go on": (
        spec([NEW], ["The client has replied"], [REPEAT.format("greet", 3)], outputs=["how: `steps[1].exit`"]),
        GOAL,
    ),
    "a Repeat whose failure is tolerated": (
        spec([NEW], ["The client has replied"], [REPEAT.format("greet", 3)], failure=TOLERANT),
        GOAL,
    ),
    "a second round": (spec([NEW], [], [REPEAT.format("qualify", 2)]), NEEDS),
    "a single round": (spec([NEW], [], [REPEAT.format("qualify", 1)]), []),
    "a deadline": (spec(["`now < date('2030-01-01')`"], [], [run("early")]), NEEDS),
    "a date that has passed": (spec(["`now > date('2030-01-01')`"], [], [run("late")]), []),
    "an output": (spec([], [], [run("count"), run("large", " with amount = `steps[1].outputs.much`")]), []),
    "an output too small": (
        spec([], [], [run("count"), run("large", " with amount = `steps[1].outputs.paid`")]),
        NEEDS,
    ),
    "a goal that reverses a precondition": (spec([NEW], [SIGNED], permissions=["May move the client"]), []),
    "a reversal that nothing can make": (spec([NEW], [SIGNED], permissions=["May take a deposit of up to 5"]), CLASH),
    "preconditions that clash": (spec([NEW, SIGNED]), CLASH),
    "a goal against an invariant": (spec([], [SIGNED], always=[NEW], permissions=["May move the client"]), CLASH),
    "a step against an invariant": (spec([], [], [run("qualify")], always=[NEW]), CLASH),
    "a permission that no call meets": (
        spec(permissions=["May take a deposit of up to 5 when `args.amount > 9`"]),
        ["unusable-permission"],
    ),
    "a permission that is always overruled": (
        spec(permissions=["May take a deposit of up to 5", "May not take a deposit of up to 9"]),
        ["unusable-permission"],
    ),
    "an effect that can break an invariant": (
        spec(permissions=["May take a deposit of up to 5"], always=["`deposit.amount <= 50`"]),
        ["invariant-at-risk"],
    ),
    "an effect that can't": (
        spec(
            permissions=["May call `take` when `deposit.amount + args.amount <= 50`"], always=["`deposit.amount <= 50`"]
        ),
        [],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_check_reports_exactly(check, name):
    text, codes = CASES[name]
    found = check(text)
    assert [each.code for each in found] == codes
    assert all((each.severity == "error") == ([each.code] in (NEEDS, GOAL, CLASH)) for each in found)


def test_swapped_steps_get_a_counterexample_and_the_step_to_move(check):
    text = spec([NEW], [], [run("sign"), run("qualify")])
    first = check(text)[0]
    assert text.splitlines()[first.line - 1] == "1. Run [sign](sign.spec)"
    assert "step 1 runs `sign`, which needs `The client is qualified` (sign.spec:5)" in first.message
    assert 'For example, `client.stage` is "new", while `The client is new` holds.' in first.message
    assert first.help.startswith("step 2, `Run qualify`, establishes it: move that step earlier")
    assert "`Assume:`" in first.help and "`Ask ROLE to ...`" in first.help


def test_the_step_that_may_have_changed_the_fact_is_named(check):
    (found,) = check(spec([NEW], [], [run("qualify"), run("tidy"), run("collect"), run("sign")]))
    assert "it holds earlier, but step 2, `Run tidy`, may change `client` with the tool `edit_account`" in found.message
    assert 'For example, `client.stage` is "new"' in found.message


def test_without_a_confirmed_example_it_only_says_that_it_could_not_prove(check):
    (found,) = check(
        spec(
            ["`client.stage.lowerAscii() == 'new' && client.stage == client.stage.lowerAscii() + ''`"],
            [],
            [run("greet")],
        )
    )
    assert "could not be proved" in found.message
    assert "For example" not in found.message


def test_running_out_of_effort_proves_nothing(check, monkeypatch):
    monkeypatch.setattr(theory, "EFFORT", 1)
    (found,) = check(spec([NEW], [], [run("qualify")]))
    assert (found.code, "could not be proved" in found.message) == ("unproved-precondition", True)


def test_checking_a_project_knows_facts_that_no_spec_reads(tmp_path):
    project = agency(tmp_path, trial=spec([NEW], [], [run("tidy"), run("qualify")]))
    assert [each.code for each in project.check(["trial"])[1]] == NEEDS


def test_goals_contradict_only_the_preconditions_that_they_must_end_on_any_thread(check):
    contract = check.project.compile_text(spec([NEW, "The client exists", PAID], [SIGNED]), "trial")
    with ThreadPoolExecutor(4) as pool:
        answers = list(
            pool.map(lambda each: rule_out(contract, contract.goal_conditions, each), contract.preconditions * 4)
        )
    assert answers == [True, False, False] * 4


@pytest.mark.parametrize("order", ["21345", "12435", "12354", "123425"])
def test_the_example_lifecycle_out_of_order_gets_a_counterexample(order):
    project = Project.find(Path(__file__).parents[2] / "specs")
    lifecycle, *below = project.family("lifecycle")
    shuffled = lifecycle.model_copy(update={"steps": tuple(lifecycle.steps[int(digit) - 1] for digit in order)})
    found = prove(shuffled, {each.name: each for each in below})
    assert {each.code for each in found} == set(NEEDS)
    assert all("For example" in each.message for each in found)


def test_the_help_puts_the_safe_fix_first_and_says_where_each_goes_and_what_assuming_gives_up(check):
    (found,) = check(spec([], [], [EACH.format("", "sign")]))
    skip, parent, assume = found.help.split(". Or ")
    assert skip.startswith("in sign.spec, add `Unmet precondition: skip`")
    assert parent.startswith("in trial.spec, ") and "Assume" not in parent
    assert assume.startswith("in sign.spec, move it under `Assume:`. That gives up the check before each effect")
