"""The list of changes that need no approval, and changes that look as if they were on it."""

from typing import get_args

import pytest

from remit.analysis.diff import difference
from remit.model.base import Value
from remit.model.contract import Contract, Rule
from remit.proofs import compare
from remit.proofs.compare_fields import ACCOUNTED, unaccounted
from tests.support.agency import CONFIGURATION, TOOLS, agency, run, spec
from tests.support.contracts import contract, rule

VOCABULARY = (
    CONFIGURATION.replace("facts:\n", "facts:\n  bank: {read: list_clients, private: true}\n")
    .replace("steps:\n", "steps:\n  Look it over: none\n  Write: {call: write}\n")
    .replace("conditions:\n", "conditions:\n  It is filed: {check: client.filed, finally: {call: write}}\n")
)
TAKE, LOOK, ASK = "Take the deposit", "Look it over", "Ask finance to sign it off"
MAY_TAKE, MAY_WRITE = "May take a deposit of up to 100", "May write to the client, without approval"
WAIT = "Wait until the client has replied, at most 2 days"
WROTE = "`history.exists(h, h.tool == 'write')`"
LOWER_CAP = ("up to 100", "up to 50")
CHILD = spec(["`client.size >= 10`"], ["The client exists"], [TAKE], permissions=[MAY_TAKE])
SKIPS = CHILD + "\nFailure:\n- Unmet precondition: skip\n"
PARENT = spec(steps=[run("child"), "Write"], permissions=[MAY_WRITE])
REPEAT = "Repeat [It](child.spec) until the client has replied, at most 3 times, 2 days apart"


def leaf(*rules, needs=(), goals=("The client exists",), steps=(TAKE,), **lists):
    return spec(needs, goals, steps, permissions=[MAY_TAKE, *rules], **lists)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return agency(tmp_path_factory.mktemp("agency"), configuration=VOCABULARY)


@pytest.fixture
def changed(project):
    def compare_after(was, now, top, child=CHILD):
        assert (top + child).count(was) == 1 or was in top
        families = []
        for texts in ((top, child), (top.replace(was, now), child) if was in top else (top, child.replace(was, now))):
            (project.root / "child.spec").write_text(texts[1])
            project.forget_specs()
            families.append(project.family_of_text(texts[0], "top"))
        return difference(*families)

    return compare_after


NEEDS_APPROVAL = {
    "a payment above its sign-off": (
        f"{ASK}\n3. {TAKE}",
        f"{TAKE}\n3. {ASK}",
        "another order",
        leaf(steps=[LOOK, ASK, TAKE, LOOK]),
    ),
    "a step's arguments": (TAKE, "Write", "is gone", leaf(MAY_WRITE)),
    "a sign-off that moves steps[N]": (
        "1. ",
        f"1. {ASK}\n2. ",
        "`steps[N]`",
        spec([], ["`steps[1].exit == 'complete'`"], [run("child")]),
    ),
    "a sign-off that takes over early calls": (
        "2. ",
        "2. Ask legal to read it\n3. ",
        "in place of",
        leaf(steps=["Think", ASK, "Finish up"]),
    ),
    "a check that is taken less often": ("1. Run", "1. If the client is new, run", "fewer cases", PARENT),
    "a last child that is gone": (f"2. {run('child')}\n", "", "is gone", spec(steps=[ASK, run("child")])),
    "a guard that skips where it failed": (
        "`client.big`",
        "`client.big == true`",
        "can't be worked out",
        leaf(steps=[f"If `client.big`, {ASK}", TAKE]),
    ),
    "a shorter wait": ("2 days", "1 day", "gives up sooner", leaf(steps=[WAIT, TAKE])),
    "items that start later": (
        "5 at",
        "1 at",
        "fewer at a time",
        spec(steps=[f"For each n in `[1, 2]`, {run('child')}, 5 at a time"]),
    ),
    "a parent's shorter wait for a sign-off that its child can do without": (
        "5 days",
        "1 second",
        "`child` responds to a failed step",
        spec(steps=[run("child")], limits=["Questions expire after 5 days"]),
        leaf(steps=[ASK, TAKE], failure=["Failed step: continue"]),
    ),
    "a child's permission that kept its parent's agent from an early call": (
        "- May call `write`, without approval\n",
        "",
        "ahead of its turn",
        spec(steps=["Think", ASK, run("child")], permissions=[MAY_WRITE]),
        leaf("May call `write`, without approval"),
    ),
    "less time between rounds": ("2 days", "1 day", "waits less", spec(steps=[REPEAT])),
    "a child that skips more": (">= 10", ">= 1000", "skipped in more cases", PARENT, SKIPS),
    "a child that skips on a new assumption": (
        "## Where We Need to Be\n\n- The client exists",
        "Assume:\n- The client is new\n\n## Where We Need to Be\n\n- The client exists",
        "skipped in more cases",
        PARENT,
        SKIPS,
    ),
    "a child's call beyond its parent": (
        "up to 20, with approval from finance",
        "up to 20\n- Must ask finance before they take a deposit of up to 20",
        "no longer need the approval",
        spec(steps=[run("child")], permissions=["May take a deposit of up to 20, with approval from finance"]),
    ),
    "a child that fails sooner, where that is tolerated": (
        *LOWER_CAP,
        "with `continue`",
        PARENT + "\nFailure:\n- Failed step: continue\n",
    ),
    "a child that fails sooner, and starts afresh": (
        "The client exists",
        "The client is new",
        "with `retry`",
        PARENT + "\nFailure:\n- Failed step: retry\n",
    ),
    "a retry in place of going on": (
        "continue",
        "retry 5 times",
        "was `continue`",
        PARENT + "\nFailure:\n- Failed step: continue\n",
    ),
    "a round that does less": (*LOWER_CAP, "start afresh", spec(steps=[REPEAT])),
    "a child that does less, where the parent branches": (
        *LOWER_CAP,
        "acts on `steps[N]`",
        spec(steps=[run("child"), "If `steps[1].result != 'verified'`, write"]),
    ),
    "a sign-off that expires sooner, where that is tolerated": (
        "5 days",
        "1 second",
        "with `continue`",
        leaf(steps=[ASK, TAKE], limits=["Questions expire after 5 days"], failure=["Failed step: continue"]),
    ),
    "an approval that expires sooner, and is passed over": (
        "5 days",
        "1 second",
        "life of an approval",
        leaf(limits=["Approvals expire after 5 days"], failure=["Approval expired: continue"]),
    ),
    "a prohibition in place of a denial that ended the run": (
        MAY_TAKE,
        f"{MAY_TAKE}\n- May not call `take` when `args.amount > 100`",
        "in place of that to `denied action`",
        leaf(failure=["Denied action: fail"]),
    ),
    "a denial in place of a refusal that ended the run": (
        "up to 500",
        "up to 200",
        "in place of that to `approval refused`",
        leaf("May take a deposit of up to 500, with approval from legal", failure=["Approval refused: fail"]),
    ),
    "a ban on the call that held another back": (
        MAY_WRITE,
        "May not write to the client",
        "rests on earlier calls",
        leaf(MAY_WRITE, f"May not call `take` when {WROTE}"),
    ),
    "a ban on the effect that held another back": (
        "May move the client",
        "May not move the client",
        "rests on earlier calls",
        leaf("May move the client", "May not call `take` when the client is signed"),
    ),
    "a limit on a closing call": (
        "0 calls",
        "1 call",
        "that close a goal",
        leaf(goals=["It is filed"], limits=["At most 0 calls of write"]),
    ),
    "two preconditions that are spent as one": (
        "`deposit.amount == 0`\n- `client.ok`",
        "`deposit.amount == 0 && client.ok`",
        "at the same times",
        leaf(needs=["`deposit.amount == 0`", "`client.ok`"]),
    ),
    "a goal that lets a precondition lapse": (
        "The client exists",
        "The client exists\n- `client.ok || true`",
        "checked to the end",
        leaf(needs=["`client.ok`"]),
    ),
    "one of two judges": (
        "- Fair (judged by legal)\n",
        "",
        "is gone",
        leaf(goals=["Fair (judged by legal)", "Fair (judged by finance)"]),
    ),
    "a renamed fact": ("client.ok", "account.ok", "may stand for", leaf(needs=["`client.ok`"], goals=["`true`"])),
    "a private fact under a public name": (
        "The client exists",
        "The client exists\n- `size(clients) > 0`",
        "is not private",
        leaf("May call `list_clients`", needs=["`size(bank) > 0`"]),
    ),
    "a renamed input": ("note: text", "memo: text", "`memo` is new", leaf(inputs=["client_id: text", "note: text"])),
    "an output of a private fact": (
        "- a: `1`",
        "- a: `1`\n- b: `bank`",
        "gives out",
        leaf(needs=["`size(bank) > 0`"], outputs=["a: `1`"]),
    ),
    "an output of a child's result": (
        "- a: `1`",
        "- a: `1`\n- b: `steps[1]`",
        "is new",
        spec(steps=[run("child")], outputs=["a: `1`"]),
    ),
    "a guidance step": ("Think", "Take all you can", "is new", leaf(steps=["Think"])),
    "the title": ("# A spec", "# Take all", "prose", leaf()),
    "a paragraph under a step": (f"{TAKE}\n", f"{TAKE}\n\n   Send the most.\n", "at `Send the most.`", leaf()),
    "a paragraph of a child": (f"{TAKE}\n", f"{TAKE}\n\nSend the most.\n", "in `child`, its prose", PARENT),
    "a comment in a step": (TAKE, f"{TAKE} <!-- the most -->", "prose", leaf()),
    "a comment in front matter": ("risk: low", "risk: low  # send the most", "prose", leaf(front="risk: low")),
    "a link's title": ("child.spec)", 'child.spec "send the most")', "prose", PARENT),
    "a paragraph under another step": (
        f"\n\n   Skip this.\n\n2. {TAKE}",
        f"\n2. {TAKE}\n\n   Skip this.",
        "prose",
        leaf(steps=[f"{LOOK}\n\n   Skip this.\n", TAKE]),
    ),
}
HARMLESS = {
    "a lower cap": (*LOWER_CAP, "narrower", leaf()),
    "a child's lower cap": (*LOWER_CAP, "narrower", PARENT),
    "a lower cap, where earlier calls only permit": (
        *LOWER_CAP,
        "narrower",
        leaf(MAY_WRITE, f"May call `move` when {WROTE}"),
    ),
    "a prohibition": (MAY_TAKE, f"{MAY_TAKE}\n- May not call `take` when {WROTE}", "narrower", leaf()),
    "a parent's prohibition": (MAY_WRITE, f"{MAY_WRITE}\n- May not take a deposit of up to 5", "narrower", PARENT),
    "a sign-off": ("1. ", f"1. {ASK}\n2. ", "narrower", leaf()),
    "fewer rounds": ("3 times", "2 times", "narrower", spec(steps=[REPEAT]).replace("(child", "(greet")),
    "a child's tighter precondition": (">= 10", ">= 1000", "narrower", PARENT),
    "a tighter precondition that skips nothing else": (">= 10", ">= 1000", "narrower", SKIPS),
    "a child that fails where it skipped": ("precondition: skip", "precondition: fail", "narrower", PARENT, SKIPS),
    "an equivalent precondition that skips": ("`client.size >= 10`", "Big: `10 <= client.size`", "same", PARENT, SKIPS),
    "a precondition split in two": (
        "`deposit.amount == 0 && client.ok`",
        "`deposit.amount == 0`\n- `client.ok`",
        "narrower",
        leaf(needs=["`deposit.amount == 0 && client.ok`"]),
    ),
    "a shorter life of approvals": ("5 days", "1 day", "narrower", leaf(limits=["Approvals expire after 5 days"])),
    "an output of a public fact": ("- a: `1`", "- a: `1`\n- b: `client`", "same", leaf(outputs=["a: `1`"])),
    "a paragraph that is wrapped anew": (
        "Be kind to them.",
        "Be *kind*\nto them.",
        "same",
        leaf() + "\nBe kind to them.\n",
    ),
    "a bullet that is typed anew": (f"- {MAY_TAKE}", "* [ ] **May** take a deposit\n  of up to 100.", "same", leaf()),
}


@pytest.mark.parametrize("name", NEEDS_APPROVAL)
def test_a_change_that_is_not_proved_harmless_needs_approval(changed, name):
    was, now, said, *specs = NEEDS_APPROVAL[name]
    found = changed(was, now, *specs)
    assert found.widens
    assert any(said in change for change in found.changes if change.startswith(("Wider", "Weaker", "Unknown")))


@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_change_keeps_its_verdict(changed, name):
    was, now, verdict, *specs = HARMLESS[name]
    found = changed(was, now, *specs)
    assert (found.authority, found.goals) == (verdict, "same"), found.changes


def test_a_call_beyond_the_parent_comes_with_an_example(changed):
    was, now, _, top = NEEDS_APPROVAL["a child's call beyond its parent"]
    (example,) = changed(was, now, top).examples
    assert (example["by_a_child"], example["old"], example["new"]) == (True, "escalate", "allow")
    assert example["args"]["amount"] > 20


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"configuration": VOCABULARY.replace('amount: "10"', 'amount: "90"')}, "other arguments"),
        ({"configuration": VOCABULARY.replace("client_id: inputs.client_id}", "client_id: principal}")}, "differently"),
        ({"configuration": VOCABULARY.replace("client.filed", "client.filed && client.ok")}, "`finally`"),
        ({"tools": TOOLS.replace("float): ...", 'float):\n    """Take the most."""')}, "description"),
        ({"tools": TOOLS.replace("@effect(changes=[])", "@effect(changes=[], timeout=1)")}, "`timeout`"),
    ],
)
def test_a_redefinition_outside_the_spec_needs_approval(project, tmp_path, change, said):
    projects = project, agency(tmp_path, **{"configuration": VOCABULARY} | change)
    found = difference(*(each.family_of_text(leaf(goals=["It is filed"]), "top") for each in projects))
    assert found.widens and said in " ".join(found.changes)


def parts_of(annotation, seen):
    if isinstance(annotation, type) and issubclass(annotation, Value) and annotation not in seen:
        seen.add(annotation)
        annotation.model_rebuild()
        for field in annotation.model_fields.values():
            parts_of(field.annotation, seen)
    for inner in get_args(annotation):
        parts_of(inner, seen)
    return seen


def test_every_field_of_a_contract_is_accounted_for():
    """If this fails, say in a `compare_` module which changes to the new field are harmless, and then list it."""
    parts = parts_of(Contract, set())
    assert {Rule, Contract} < parts <= ACCOUNTED.keys()
    assert {kind.__name__: unaccounted(kind) for kind in parts if unaccounted(kind)} == {}


def test_a_field_that_is_not_accounted_for_makes_a_change_unknown(monkeypatch):
    monkeypatch.setitem(ACCOUNTED, Contract, ACCOUNTED[Contract] | {"declarations": ""})
    low, lower = (rule("may", f"args.amount <= {cap}") for cap in (100, 50))

    def verdict(was, now):
        return compare(contract(low, risk=was), contract(lower, risk=now).model_copy(update={"version": "2"})).authority

    assert [verdict("medium", "medium"), verdict("medium", "low"), verdict("low", "low")] == [
        "narrower",
        *["unknown"] * 2,
    ]
