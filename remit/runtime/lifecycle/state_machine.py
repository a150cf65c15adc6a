"""A run's states, and which move comes next. Most moves change no state."""

from typing import Literal, NamedTuple

from remit.model import events
from remit.model.decisions import Call
from remit.model.moves import Move, State
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle import choices, moves, steps

Cause = Literal[
    "created", "entry_passed", "work_resumed", "person_needed", "entry_required", "undo_started", "goals_met", "ended"
]


class Transition(NamedTuple):
    sources: tuple[State, ...]
    target: State
    entry: type[events.Event]  # whose `state` puts it on the record
    when: str


OPEN: tuple[State, ...] = ("pending", "ready", "executing", "escalated", "compensating")
TRANSITIONS: dict[Cause, Transition] = {
    "created": Transition((), "pending", events.Admitted, "the run is admitted"),
    "entry_passed": Transition(("pending",), "ready", events.EntryChecked, "its preconditions and invariants hold"),
    "work_resumed": Transition(
        ("ready", "escalated"), "executing", events.StateChanged, "it makes its first move, or a request is settled"
    ),
    "person_needed": Transition(
        OPEN, "escalated", events.StateChanged, "it waits on a resume, or any request but a task"
    ),
    "entry_required": Transition(
        ("ready", "executing", "escalated"), "pending", events.StateChanged, "it is amended, or tries its entry again"
    ),
    "undo_started": Transition(OPEN, "compensating", events.StateChanged, "it begins to undo, or goes on undoing"),
    "goals_met": Transition(("executing",), "completed", events.Exited, "the verifier finds every goal met"),
    "ended": Transition(OPEN, "failed", events.Exited, "it ends in any other way"),
}
INITIAL = TRANSITIONS["created"].target


class IllegalTransition(Exception):
    """A fault in Remit."""


def transition(tx: RunTransaction, cause: Cause) -> None:
    """The only place that changes a run's state."""
    run, row = tx.run, TRANSITIONS[cause]
    if run.state == row.target:
        return
    if run.state not in row.sources:
        raise IllegalTransition(f"`{cause}` can't happen to a run that is {run.state}")
    run.state, run.ended = row.target, row.target not in OPEN
    if row.entry is events.StateChanged:
        tx.record(events.StateChanged(state=row.target, cause=cause))


def begin_work(tx: RunTransaction) -> None:
    if tx.run.state == "ready" and tx.progress.failures.ending is None:
        transition(tx, "work_resumed")


def next_work(tx: RunTransaction) -> Move:
    """The first of these moves that is due."""
    progress = tx.progress
    progress.failures.go_on()
    is_cleaning = progress.cleanup.is_running
    if progress.failures.undoing and not is_cleaning:
        transition(tx, "undo_started")
        return moves.undo()
    if not progress.checks.entered and not is_cleaning:
        if tx.run.state != "pending":
            progress.checks.enter_again()
        transition(tx, "entry_required")
        # An effect that was never checked may have spent a precondition.
        return moves.enter() if progress.checks.unchecked is None or progress.redo.is_due else moves.check()
    if tx.run.state == "escalated" and not progress.aside.awaits_person:
        transition(tx, "work_resumed")
    if progress.checks.unchecked is not None and not is_cleaning:
        return moves.check()
    if progress.turns.pending is not None:
        return moves.gate(pending_tool(tx))
    return _next_step(tx)


def _next_step(tx: RunTransaction) -> Move:
    place = tx.progress.place
    if tx.progress.redo.by_hand:
        return moves.verify()
    while True:  # until it has passed all the steps that are ruled out, or need no call
        before = place.position, place.assigned_until
        choices.pass_over(tx)
        if steps.executor_has_work(tx):
            return moves.propose()
        if before == (place.position, place.assigned_until):
            break
    if place.position < steps.last_step(tx):
        return moves.plan(tx.contract, place.position)
    return moves.clean() if tx.contract.outline.cleanup else moves.verify()


def pending_tool(tx: RunTransaction) -> str | None:
    """Safe to show anywhere: a name that the executor made up is not repeated."""
    proposal = tx.progress.turns.pending.proposal if tx.progress.turns.pending else None
    return proposal.tool if isinstance(proposal, Call) and proposal.tool in tx.contract.tools else None
