"""A run's state changes only as the table of transitions says, and every change is on its record."""

import ast
import json
from itertools import pairwise
from pathlib import Path
from typing import get_args

import pytest
from pydantic import ValidationError

import remit
from remit.ledger import record
from remit.model.failure import RunFailure
from remit.model.progress import Progress
from remit.runtime import engine
from remit.runtime.core.transaction import transaction
from remit.runtime.lifecycle.state_machine import TRANSITIONS, Cause, IllegalTransition, transition
from tests.support import state_diagram

SOURCE = Path(remit.__file__).parent
GONE = RunFailure(cause="abandoned", reason="its workflow is gone")


def states(driver, run_id):
    bodies = (json.loads(entry.body) for entry in driver.read(record.entries, run_id))
    recorded = [body["state"] for body in bodies if "state" in body]
    return [state for before, state in pairwise([None, *recorded]) if state != before]


def pending(driver):
    return driver.start()


def ready(driver):
    return driver.advance(driver.start(), to="propose").id


def executing(driver):
    return driver.advance(driver.start(), to="check").id


def escalated(driver):
    return driver.run("A2", 400).id


def compensating(driver):
    run_id = executing(driver)
    driver.cancel(run_id, undo=True)
    return driver.advance(run_id, to="undo").id


def amend(driver, run_id):
    driver.amend(run_id, amount=20)


def reset(driver, run_id):
    driver.admit(run_id, "second")


def undo(driver, run_id):
    driver.cancel(run_id, undo=True)


def abandon(driver, run_id):
    engine.abandon(driver.deps, run_id, GONE)


def approve(driver, run_id):
    driver.decide(driver.show(run_id), "approve", to="gate")


def nothing(driver, run_id):
    pass


START = {one.__name__: one for one in (pending, ready, executing, escalated, compensating)}
BRINGS = {
    "entry_passed": nothing,
    "work_resumed": nothing,
    ("escalated", "work_resumed"): approve,
    "person_needed": reset,
    "entry_required": amend,
    "undo_started": undo,
    "goals_met": nothing,
    "ended": abandon,
}
ARROWS = [(source, cause) for cause, row in TRANSITIONS.items() for source in row.sources if source != row.target]


@pytest.mark.parametrize(("source", "cause"), ARROWS)
def test_a_real_run_takes_each_arrow_of_the_table(source, cause, driver):
    run_id = START[source](driver)
    before = states(driver, run_id)
    assert (before[0], before[-1], driver.show(run_id).state) == (TRANSITIONS["created"].target, source, source)

    BRINGS.get((source, cause), BRINGS[cause])(driver, run_id)
    run = driver.advance(run_id)

    after = states(driver, run_id)
    assert (after[len(before)], after[-1]) == (TRANSITIONS[cause].target, run.state)


def test_the_table_has_a_row_for_each_cause():
    assert tuple(TRANSITIONS) == get_args(Cause)


@pytest.mark.parametrize("options", [{}, {"executor": "human"}, {"spec": "nothing", "inputs": {}}])
def test_a_run_is_ready_once_its_entry_has_passed_and_executing_from_its_first_move(options, driver):
    driver.shop.add(
        "specs/nothing.spec", "# Rest\n## Where We Are\n## Where We Need to Be\n- `true`\n## How We Get There\n"
    )
    run_id = driver.start(**options)
    seen = [driver.show(run_id).state]
    for _ in range(2):
        driver.step(run_id)
        seen.append(driver.show(run_id).state)
    assert (seen[:2], states(driver, run_id)[:3]) == (["pending", "ready"], ["pending", "ready", "executing"])


def test_a_normal_run_is_pending_ready_executing_completed(driver):
    assert states(driver, driver.run().id) == ["pending", "ready", "executing", "completed"]


def test_a_run_whose_precondition_fails_is_never_ready(driver):
    assert states(driver, driver.run("nowhere").id) == ["pending", "failed"]


def test_a_run_that_is_cancelled_when_ready_never_executes(driver):
    driver.cancel(run_id := ready(driver))
    driver.advance(run_id)
    assert states(driver, run_id) == ["pending", "ready", "failed"]


def test_a_change_that_is_not_in_the_table_is_refused(driver):
    for run_id, cause in ((pending(driver), "goals_met"), (driver.run().id, "undo_started")):
        before = driver.show(run_id).state
        with pytest.raises(IllegalTransition), transaction(driver.deps, run_id) as tx:
            transition(tx, cause)
        assert driver.show(run_id).state == before


def changes():
    """Each attribute that the source assigns to, or changes in place, with its file."""
    for path in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
                yield path.name, ast.unparse(node)
            elif isinstance(node, ast.Attribute) and node.attr in ("append", "extend", "update", "clear", "pop"):
                yield path.name, ast.unparse(node.value)


def test_nothing_else_sets_a_runs_state():
    setting = {file for file, target in changes() if target.endswith((".state", ".ended")) and "run" in target}
    updating = [path.name for path in SOURCE.glob("ledger/*.py") if "values(state" in path.read_text()]
    assert (setting, updating) == ({"state_machine.py"}, [])


def test_each_part_of_progress_is_changed_only_by_its_own_methods():
    parts = tuple(f"progress.{part}" for part in Progress.model_fields)
    assert [
        found for found in changes() if any(part in found[1] for part in parts) and "pending." not in found[1]
    ] == []


@pytest.mark.parametrize("stored", [{"in_doubt": True}, {"sending": {"doubted": True}}])
def test_progress_with_an_unknown_key_does_not_load(stored):
    with pytest.raises(ValidationError):
        Progress.model_validate(stored)


def test_the_diagram_in_the_docs_is_the_tables():
    assert state_diagram.PAGE.read_text() == state_diagram.redrawn(), "run python -m tests.support.state_diagram"
