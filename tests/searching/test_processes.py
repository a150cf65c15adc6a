"""A short search for a history that breaks a promise. `python -m tests.searching.processes` is the long one."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from tests.searching.process_description import Call, Condition, Input, Rule, Spec, Step
from tests.searching.process_destination import Arrival
from tests.searching.process_promises import Broken
from tests.searching.process_reference import Reference
from tests.searching.processes import FORMS, HISTORIES_PER_PROJECT, open_stage, search

PROJECTS = [*(f"quick-{number}" for number in range(4)), *(f"quick-{number}{FORMS}" for number in (0, 3, 6))]
INPUTS = {"account": "A", "amount": 10, "memo": "rent"}
PAY = Call("site1", "pay", {name: Input(name) for name in INPUTS})


def test_no_history_breaks_a_promise():
    counts = Counter()
    with open_stage() as stage:
        for project in PROJECTS:
            search(stage, project, counts)

    assert counts["histories"] == len(PROJECTS) * HISTORIES_PER_PROJECT
    wanted = ["effect", "exit complete", "approval: approve", "amend", "cancel", "retry", "suspend", "publish", "crash"]
    assert [kind for kind in [*wanted, "clean-up call", "migration"] if not counts[kind]] == []


def test_the_reference_and_the_destination_load_nothing_of_remit():
    code = (
        "import sys, tests.searching.process_reference, tests.searching.process_destination;"
        "print([name for name in sys.modules if name.partition('.')[0] == 'remit'])"
    )
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True) == "[]\n"


@pytest.mark.parametrize(
    ("before", "rules", "amounts", "promise"),
    [
        ((), (), [10, 10], "made again"),
        ((), (), [20], "for the present inputs"),
        ((Step("ask", "step1"),), (), [10], "ahead of an earlier step"),
        ((), (Rule("may not", "pay", Condition("account", "A")),), [10], "whole chain"),
        ((), (Rule("must ask", "pay", role="risk"),), [10], "whole chain"),
    ],
)
def test_the_reference_objects_to_a_childs_wrong_call(before, rules, amounts, promise):
    child = Spec("part", tuple(INPUTS), (Step("calls", "step3", calls=(PAY,)),), rules=(Rule("may", "pay"),))
    top = Spec("top", tuple(INPUTS), (*before, Step("run", "step2", children=(child,))), rules=rules)
    reference = Reference(top, INPUTS, "sam")
    *right, wrong = [
        Arrival(f"operation{number}", "pay", {"site": "site1", **INPUTS, "amount": amount}, None, landed=True)
        for number, amount in enumerate(amounts)
    ]
    for arrival in right:
        reference.arrived(arrival, "r~1", at=1000)

    with pytest.raises(Broken, match=promise):
        reference.arrived(wrong, "r~1", at=1000)
