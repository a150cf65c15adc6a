"""Which changes to choices, timers, clean-up and paced retries need approval."""

import pytest

from remit.analysis.diff import difference
from tests.support.agency import CONFIGURATION, agency, nested, run, spec

VOCABULARY = CONFIGURATION.replace("steps:\n", "steps:\n  Write: {call: write}\n  Edit: {call: edit_account}\n")
TAKE, ASK = "Take the deposit", "Ask finance to sign it off"
MAY = ["May take a deposit of up to 100", "May write to the client, without approval", "May edit the account"]
WAIT = "Wait until `deposit.amount > 5`, at most 2 days"
REPEAT = "Repeat [It](child.spec) until the client has replied, at most 3 times"
BIG, ELSE = "If `inputs.n > 10`, ", "Otherwise, "
RETRY = "retry every 30 seconds for 4 hours, then escalate to legal"
LOWER_CAP = ("up to 100", "up to 50")
ADDED = "- May edit the account\n"


def top(*steps, needs=(), **lists):
    inputs = ["client_id: text", "n: number"]
    return spec(needs, ["The client exists"], steps, permissions=MAY, inputs=inputs, **lists)


def rule(text):
    return ADDED, f"{ADDED}- {text}\n"


CHILD = spec(["`client.size >= 10`"], ["The client exists"], [TAKE], permissions=["May take a deposit of up to 20"])
CLEANS = top(TAKE, "Wait 8 hours", cleanup=["Write"])
CLEANS_BY_CHILD = top("Write", cleanup=[run("child")])
PACED = top(TAKE, failure=[f"Tool failure: {RETRY}"])

# The words before and after, what the diff says, and the specs.
NEEDS_APPROVAL = {
    "an If that leaves more to its Otherwise": ("> 10", "> 20", "fewer cases", top(BIG + "write", ELSE + TAKE)),
    "a sign-off that takes cases from its Otherwise": ("> 10", "> 5", "more cases", top(BIG + ASK, ELSE + WAIT, TAKE)),
    "an Otherwise that is now always taken": (ELSE, "", "another branch", top(BIG + "write", ELSE + TAKE)),
    "a step that leaves its block": (
        "   2. Write",
        "2. Write",
        "another branch",
        top(nested("If `inputs.n > 1`:", ASK, "Write")),
    ),
    "a wait that takes over an Otherwise": (
        "2. Oth",
        f"2. {WAIT}\n3. Oth",
        "which branch",
        top(BIG + "write", ELSE + TAKE),
    ),
    "an alternative ahead of a sign-off": (
        "2. Oth",
        "2. Otherwise, if `inputs.n > 1`, wait 1 second\n3. Oth",
        "which branch",
        top(BIG + "write", ELSE + ASK, TAKE),
    ),
    "a wait that now goes on": (f"2. {TAKE}", f"2. {ELSE}{ASK}\n3. {TAKE}", "which branch", top(WAIT, TAKE)),
    "a fallback for more cases": ("> 10", "> 5", "more cases", top(WAIT, f"{ELSE}if `inputs.n > 10`, {ASK}", TAKE)),
    "a wait that runs out more often": ("> 5", "> 50", "may run out", top(WAIT, ELSE + TAKE)),
    "a Repeat that runs out sooner": ("3 times", "2 times", "sooner", top(REPEAT, ELSE + TAKE)),
    "a task after which an If is not read again": (
        "   2. Write",
        "   2. Ask legal to ring them\n   3. Write",
        "being read again",
        top(nested("If `deposit.amount > 1`:", ASK, "Write")),
    ),
    "a wait after which an If is not read again": (
        "   2. Write",
        f"   2. {WAIT}\n   3. Write",
        "being read again",
        top(nested("If `deposit.amount > 1`:", ASK, "Write")),
    ),
    "a child's task after which an If is not read again": (
        f"1. {TAKE}",
        f"1. Ask legal to ring them\n2. {TAKE}",
        "being read again",
        top(nested("If `deposit.amount > 1`:", run("child"), "Write")),
    ),
    "a new finish": (f"1. {ASK}", f"1. {BIG}finish\n2. {ASK}", "is new", top(ASK)),
    "a finish in fewer cases": ("> 10", "> 20", "fewer cases", top(BIG + "finish", TAKE)),
    "a denied call that a choice rests on": (
        *LOWER_CAP,
        "another way",
        top(TAKE, "If `deposit.amount > 0`, finish", "Write"),
    ),
    "a denied call that a wait rests on": (
        "up to 20",
        "up to 5",
        "another way",
        top(run("child"), WAIT, ELSE + "write"),
    ),
    "an agent's denied call that an If rests on": (
        *LOWER_CAP,
        "another way",
        top("Think", f"If `deposit.amount > 0`, {ASK}", "Write", front="executor: human"),
    ),
    "a delay before a choice by the clock": (
        "1 hour",
        "9 hours",
        "later",
        top("Wait 1 hour", "If `now < date('2040-01-01')`, finish", TAKE),
    ),
    "a shorter timer": ("8 hours", "1 hour", "waits less", top("Wait 8 hours", TAKE)),
    "a smaller unit": ("hours", "minutes", "waits less", top("Wait `inputs.n` hours", TAKE)),
    "a timer that is gone": ("1. Wait 8 hours\n2.", "1.", "is gone", top("Wait 8 hours", TAKE)),
    "a timer that is no longer fixed": ("8 hours", "`inputs.n` hours", "another time", top("Wait 8 hours", TAKE)),
    "a longer timer after an effect": ("8 hours", "9 hours", "stands for longer", top(TAKE, "Wait 8 hours", "Write")),
    "a longer timer before a clean-up": ("8 hours", "9 hours", "put off a clean-up", CLEANS),
    "a sign-off before a clean-up": ("2. Wait", f"2. {ASK}\n3. Wait", "put off a clean-up", CLEANS),
    "more people before a clean-up": ("Ask ", "Ask 2 of ", "put off a clean-up", top(TAKE, ASK, cleanup=["Write"])),
    "a sign-off in a clean-up": ("- Write", f"- {ASK}\n- Write", "put off a clean-up", CLEANS),
    "a child's sign-off below a clean-up": (
        f"1. {TAKE}",
        f"1. {ASK}\n2. {TAKE}",
        "put off",
        top("Edit", run("child"), cleanup=["Write"]),
    ),
    "an escalation before a clean-up": (
        "continue",
        "escalate",
        "put off a clean-up",
        top(TAKE, cleanup=["Write"], failure=["Tool failure: continue"]),
    ),
    "an approval of the second effect": (
        *rule("Must ask legal before they edit the account"),
        "put off a clean-up",
        top(TAKE, "Edit", cleanup=["Write"]),
    ),
    "a step that leaves the clean-up": (
        "\nWhatever happens:\n- Write",
        "3. Write",
        "no longer part",
        top(TAKE, "Edit", cleanup=["Write"]),
    ),
    "a clean-up step that is gone": ("- Edit\n", "", "is gone", top(TAKE, cleanup=["Edit", "Write"])),
    "a clean-up that is denied": (*rule("May not write to the client"), "in a clean-up", CLEANS),
    "a clean-up that is asked about": (
        *rule("Must ask legal before they write to the client"),
        "in a clean-up",
        CLEANS,
    ),
    "a limit on a clean-up": (
        "Permissions:",
        "Limits:\n- At most 1 calls of write\n\nPermissions:",
        "in a clean-up",
        CLEANS,
    ),
    "a rule above a child's clean-up": (
        *rule("May not write to the client"),
        "in a clean-up",
        top(run("child")),
        CLEANS.replace("- n: number\n", "").replace(ADDED, ""),
    ),
    "a rule above a child that cleans up": (
        *rule("May not take a deposit of up to 5"),
        "in a clean-up",
        CLEANS_BY_CHILD,
    ),
    "a child that cleans up and asks more": (">= 10", ">= 99", "run as clean-up", CLEANS_BY_CHILD),
    "a cap that only an invariant hid": (
        "up to 100",
        "up to 900",
        "held to an invariant",
        top("Write", always=["`deposit.amount == 0`"], cleanup=[TAKE]),
    ),
    "a clean-up's task that expires sooner": (
        "5 days",
        "1 second",
        "expire sooner",
        top(TAKE, cleanup=[ASK], limits=["Questions expire after 5 days"]),
    ),
    "a retry for longer": ("4 hours", "5 hours", "for 18,000 seconds", PACED),
    "a retry more often": ("30 seconds", "5 seconds", "every 5 seconds", PACED),
    "another role at the end": ("to legal", "to finance", "then escalate to finance", PACED),
    "a retry that then goes on": ("escalate to legal", "continue", "then continue", PACED),
    "giving up sooner, and going on": (
        "3 times",
        "2 times",
        "then continue",
        top(TAKE, failure=["Tool failure: retry 3 times, then continue"]),
    ),
    "an escalation in place of a last failure": (
        "retry twice, then fail",
        "escalate",
        "is `escalate`",
        top(TAKE, failure=["Tool failure: retry twice, then fail"]),
    ),
}
HARMLESS = {
    "the same time in other words": ("8 hours", "480 minutes", "same", CLEANS),
    "the same guard in other words": ("inputs.n > 10", "10 < inputs.n", "same", top(BIG + "write", ELSE + TAKE)),
    "a longer timer before anything is done": (
        "8 hours",
        "9 hours",
        "narrower",
        top("Wait 8 hours", TAKE, cleanup=["Write"]),
    ),
    "a sign-off before anything is done": (f"1. {TAKE}\n2.", f"1. {ASK}\n2. {TAKE}\n3.", "narrower", CLEANS),
    "a sign-off in a block": (
        "   1. Write",
        f"   1. {ASK}\n   2. Write",
        "narrower",
        top(nested("If `inputs.n > 1`:", "Write")),
    ),
    "a sign-off as a last alternative": (
        f"2. {TAKE}",
        f"2. {ELSE}{ASK}\n3. {TAKE}",
        "narrower",
        top(BIG + "write", TAKE),
    ),
    "a lower cap on the work": (*LOWER_CAP, "narrower", CLEANS),
    "an approval of the only effect": (
        *rule("Must ask legal before they take a deposit of up to 100"),
        "narrower",
        CLEANS,
    ),
    "a lower cap in a branch": (*LOWER_CAP, "narrower", top("If `deposit.amount == 0`, " + TAKE, ELSE + "write")),
    "a precondition, with a clean-up": (
        "> 1`",
        "> 2`",
        "narrower",
        top(TAKE, needs=["`inputs.n > 1`"], cleanup=["Write"]),
    ),
    "a retry for less time": ("4 hours", "1 hour", "narrower", PACED),
    "a retry that then fails": ("escalate to legal", "fail", "narrower", PACED),
    "no retry before the same end": (RETRY, "escalate to legal", "narrower", PACED),
}


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    project = agency(tmp_path_factory.mktemp("agency"), configuration=VOCABULARY)

    def family(parent, child):
        (project.root / "child.spec").write_text(child)
        project.forget_specs()
        return project.family_of_text(parent, "top")

    def compare_after(was, now, parent, child=CHILD):
        assert was in parent or was in child
        new = (parent.replace(was, now, 1), child) if was in parent else (parent, child.replace(was, now))
        return difference(family(parent, child), family(*new))

    return compare_after


@pytest.mark.parametrize("name", NEEDS_APPROVAL)
def test_a_change_that_needs_approval(changed, name):
    was, now, said, *specs = NEEDS_APPROVAL[name]
    changes = changed(was, now, *specs).changes
    assert any(said in change for change in changes if change.startswith(("Wider", "Unknown"))), changes


@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_change(changed, name):
    was, now, verdict, *specs = HARMLESS[name]
    found = changed(was, now, *specs)
    assert (found.authority, found.goals) == (verdict, "same"), found.changes
