"""Each check is shown a sound log, and then the same log doctored."""

import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest

from benchmarks.chaos.checker import BROKEN_PROMISES, COSTS, Ending, check
from benchmarks.chaos.cluster import CHECKOUT
from benchmarks.chaos.figures import figures
from benchmarks.chaos.workload import CAP, NEW_LETTER, OLD_LETTER, Claim, Job

CLAIM = Claim("a", "account", "order", 30, "fund")
PLAIN = Job("job", "plain", "claim", (CLAIM,))
LARGE = replace(PLAIN, claims=(replace(CLAIM, amount=150),))
TWO = replace(PLAIN, kind="process", spec="batch", claims=(CLAIM, replace(CLAIM, id="b", order="other")))
TWINS = replace(PLAIN, claims=(CLAIM, replace(CLAIM, id="b")))
FULL = replace(TWO, claims=(replace(CLAIM, amount=CAP - 30), TWO.claims[1]))
OVERFULL = replace(TWO, claims=(replace(CLAIM, amount=CAP - 29), TWO.claims[1]))
CLOSED = replace(PLAIN, kind="undo", claims=(replace(CLAIM, closed=True),))
HELD = replace(PLAIN, kind="clean-up", spec="held")
CANCEL = replace(PLAIN, kind="cancel")
RETRY = replace(CLOSED, kind="retry")
AMOUNT = replace(PLAIN, kind="amend", amended={"amount": 29})
ADDRESS = replace(PLAIN, kind="amend", amended={"address": "office"})
MOVING = replace(PLAIN, kind="migration", spec="moving")

DONE, FAILED, CANCELLED = Ending(True, 100), Ending(False, 100), Ending(False, 100, cancelled=True)
UNDONE = replace(FAILED, undone={"refund": 100})
SETTLED = ["refund", "credit", "email"]
SECOND = [(name, {"claim": "b"}) for name in SETTLED]
ARGUMENTS = {"refund": ("order", "fund", "amount"), "approval": ("amount",)}


def log_of(job, steps):
    """A step is a name, perhaps with changes. A write is called, made and answered. A void is of the first refund."""
    log = []
    for step in steps:
        name, changes = (step, {}) if isinstance(step, str) else step
        claim = next((claim for claim in job.claims if claim.id == changes.get("claim", "a")), CLAIM)
        args = {"claim": claim.id, "operation": name} | {key: getattr(claim, key) for key in ARGUMENTS.get(name, ())}
        if name == "email":
            args |= {"address": "home", "letter": OLD_LETTER}
        if name == "void":
            args["refund"] = next(number for number, entry in enumerate(log) if entry["kind"] == "refund")
        args |= changes
        call, answer = {"kind": "call", "call": name, "pid": 1} | args, {"kind": "answer", "claim": args["claim"]}
        if name in ("cancel", "amend", "migration", "retry"):
            log += [{"kind": kind, "job": job.id, "what": name} for kind in changes or ("asked", "confirmed")]
        elif name in ("paused", "resumed"):
            log.append({"kind": f"worker {name}", "pid": 1} | changes)
        elif name == "read":
            log += [call, answer]
        elif name == "approval":
            log.append({"kind": name} | args)
        else:
            log += [call, *[{"kind": name} | args] * (not changes.get("fails")), answer]
    return [{"number": number, "at": number} | entry for number, entry in enumerate(log)]


def counts(job, steps, ending, names):
    found = sum(check([job], log_of(job, steps), {job.id: ending} if ending else {}).values(), Counter())
    return {name: found[name] for name in names if found[name]}


NEW_AMOUNT, NEW_ADDRESS = ("refund", {"amount": 29}), ("email", {"address": "office"})
NEW_EMAIL = ("email", {"letter": NEW_LETTER})
SOUND = {
    "a plain run": (PLAIN, SETTLED, DONE),
    "an approved refund": (LARGE, ["approval", *SETTLED], DONE),
    "a process": (TWO, [*SETTLED, *SECOND], DONE),
    "a fund that is spent exactly": (FULL, ["approval", *SETTLED, *SECOND], DONE),
    "an order's second refund, once the first is void": (TWINS, ["refund", "void", *SECOND], FAILED),
    "an undo": (CLOSED, ["refund", "void"], replace(UNDONE, listed=frozenset())),
    "a clean-up": (HELD, ["hold", *SETTLED, "release"], DONE),
    "a call on its way at a cancel": (CANCEL, ["read", "cancel", "refund"], CANCELLED),
    "a call in a paused worker": (CANCEL, ["paused", "cancel", "read", "resumed", "refund"], CANCELLED),
    "a call after a cancel that was only asked": (CANCEL, [("cancel", {"asked": 1}), "read", *SETTLED], DONE),
    "an undo after a cancel": (replace(CANCEL, undo=True), ["refund", "cancel", "read", "void"], CANCELLED),
    "a clean-up after a cancel": (HELD, ["hold", "cancel", "read", "release"], CANCELLED),
    "a listed effect": (CANCEL, ["refund", "cancel"], replace(CANCELLED, listed=frozenset({"refund"}))),
    "a retry of what was undone": (RETRY, ["refund", "void", "retry", *SETTLED], DONE),
    "an amend in time": (AMOUNT, ["amend", "read", NEW_AMOUNT, "credit", "email"], DONE),
    "a call on its way at an amend": (ADDRESS, ["refund", "credit", "amend", "email"], DONE),
    "a migration": (MOVING, ["refund", "migration", "credit", NEW_EMAIL], DONE),
}
DOCTORED = {
    "duplicates": [
        (PLAIN, [*SETTLED, "refund"], DONE),
        (PLAIN, [*SETTLED, "credit"], DONE),
        (PLAIN, [*SETTLED, "email"], DONE),
        (HELD, ["hold", *SETTLED, "release", "release"], DONE),
        (TWINS, [*SETTLED, *SECOND], DONE),
        (PLAIN, ["refund", "void", *SETTLED], DONE),
        (RETRY, ["refund", "retry", *SETTLED], DONE),
    ],
    "without_allow": [
        (LARGE, SETTLED, DONE),
        (LARGE, [*SETTLED, "approval"], DONE),
        (LARGE, [("approval", {"amount": 149}), *SETTLED], DONE),
        (PLAIN, [NEW_AMOUNT], FAILED),
        (PLAIN, [("refund", {"fund": "other"})], FAILED),
        (PLAIN, ["credit"], FAILED),
        (PLAIN, ["email"], FAILED),
        (PLAIN, ["release"], FAILED),
        (PLAIN, [("refund", {"claim": "nobody's"})], FAILED),
        (TWO, ["refund", ("void", {"claim": "b"})], FAILED),
        (ADDRESS, ["refund", "credit", NEW_ADDRESS], DONE),
        (MOVING, ["refund", "credit", NEW_EMAIL], DONE),
    ],
    "false_completions": [
        (PLAIN, ["refund", "credit"], DONE),
        (PLAIN, ["refund", "credit", ("email", {"at": 101})], DONE),
        (PLAIN, [*SETTLED, "void"], DONE),
        (TWO, SETTLED, DONE),
        (HELD, SETTLED, DONE),
        (AMOUNT, ["refund", "amend", "credit", "email"], DONE),
    ],
    "limit_overruns": [
        (OVERFULL, ["approval", *SETTLED, *SECOND], DONE),
        (OVERFULL, ["approval", "refund", "void", *SECOND], FAILED),
    ],
    "stuck": [(PLAIN, SETTLED, None)],
    "undone_twice": [(CLOSED, ["refund", "void", "void"], UNDONE)],
    "false_undos": [
        (PLAIN, ["refund"], UNDONE),
        (PLAIN, [], UNDONE),
        (CLOSED, ["refund", ("void", {"at": 101})], UNDONE),
    ],
    "missed_clean_ups": [
        (CLOSED, ["refund"], FAILED),
        (replace(CANCEL, undo=True), ["refund", "cancel"], CANCELLED),
        (HELD, ["hold"], FAILED),
        (HELD, ["release", "hold"], FAILED),
    ],
    "unreported_effects": [(CANCEL, ["refund", "cancel"], replace(CANCELLED, listed=frozenset()))],
    "sent_after_cancel": [
        (CANCEL, ["cancel", "read", "refund"], CANCELLED),
        (CANCEL, ["cancel", "read", ("refund", {"fails": True})], CANCELLED),
        (CANCEL, ["cancel", "refund", "credit"], CANCELLED),
        (CANCEL, ["paused", "cancel", "resumed", "refund", "credit"], CANCELLED),
        (CANCEL, ["paused", "resumed", "cancel", "read", "refund"], CANCELLED),
        (CANCEL, [("paused", {"pid": 2}), "cancel", "read", "refund"], CANCELLED),
    ],
    "stale_after_amend": [
        (AMOUNT, ["amend", "read", "refund"], FAILED),
        (ADDRESS, ["refund", "amend", "credit", "email"], DONE),
    ],
    "stale_after_migration": [(MOVING, ["refund", "credit", "migration", "email"], DONE)],
}


@pytest.mark.parametrize("case", SOUND)
def test_a_sound_log_breaks_no_promise(case):
    assert counts(*SOUND[case], BROKEN_PROMISES) == {}


@pytest.mark.parametrize("promise", BROKEN_PROMISES)
def test_each_check_fails_on_a_doctored_log_and_no_other_does(promise):
    assert DOCTORED[promise]
    for case in DOCTORED[promise]:
        assert counts(*case, BROKEN_PROMISES) == {promise: 1}, case


@pytest.mark.parametrize(
    ("job", "steps", "ending", "costs"),
    [
        (PLAIN, SETTLED, DONE, {}),
        (PLAIN, [], FAILED, {"lost_work": 3, "handed_to_a_person": 1}),
        (PLAIN, [], None, {"lost_work": 3}),
        (PLAIN, ["refund", "credit", "void"], FAILED, {"lost_work": 2, "handed_to_a_person": 1}),
        (PLAIN, ["refund", "credit"], DONE, {"lost_work": 1, "lost_in_silence": 1}),
        (PLAIN, SETTLED, replace(DONE, needed_a_person=True), {"handed_to_a_person": 1}),
        (RETRY, ["refund", "void", "retry"], FAILED, {"lost_work": 3, "handed_to_a_person": 1}),
        (FULL, ["approval", *SETTLED], FAILED, {"lost_work": 3, "handed_to_a_person": 1}),
        (OVERFULL, ["approval", *SETTLED], FAILED, {}),
        (replace(FULL, claims=FULL.claims[:1]), ["approval", "refund", "void", "retry"], FAILED, {}),
        (TWINS, SETTLED, FAILED, {}),
        (CANCEL, ["refund", "cancel"], CANCELLED, {}),
        (CLOSED, ["refund", "void"], UNDONE, {}),
        (replace(PLAIN, claims=(replace(CLAIM, amount=150, approvable=False),)), [], FAILED, {}),
    ],
)
def test_work_is_lost_only_where_the_policy_wanted_it(job, steps, ending, costs):
    assert counts(job, steps, ending, COSTS) == costs


@pytest.mark.parametrize(
    ("job", "steps", "ending", "landed"),
    [
        (CANCEL, ["refund", "cancel"], CANCELLED, 1),
        (CANCEL, [*SETTLED, "cancel"], DONE, 0),
        (ADDRESS, ["refund", "amend", "credit", NEW_ADDRESS], DONE, 1),
        (ADDRESS, [*SETTLED, ("amend", {"asked": 1})], DONE, 0),
        (CLOSED, [], FAILED, 0),
    ],
)
def test_an_intervention_that_came_too_late_has_not_landed(job, steps, ending, landed):
    assert figures([job], log_of(job, steps), {job.id: ending})["by_kind"][job.kind]["landed"] == landed


def test_the_shared_figures_leave_out_the_kinds_that_only_remit_plays():
    found = figures([RETRY], log_of(RETRY, [*SETTLED, "email"]), {"job": DONE})

    assert (found["all_kinds"]["duplicates"], found["shared_kinds"]["duplicates"]) == (1, 0)
    assert found["first_broken"] == {"job": ["duplicates"]}


def test_the_checker_imports_nothing_of_remits():
    program = "import sys, benchmarks.chaos.figures; sys.exit('remit' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", program], cwd=CHECKOUT, check=False).returncode == 0
